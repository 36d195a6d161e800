#include "search/construct/complete.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "model/fit.h"

typedef struct {
    int64_t importance;
    Ticks close; /* of a hard window, so that the stops which can be late anywhere come last */
    int stop;
} Candidate;

static int by_urgency(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    if (a->importance != b->importance)
        return COMPARE(b->importance, a->importance);
    return a->close != b->close ? COMPARE(a->close, b->close) : a->stop - b->stop;
}

void complete_stops(const Problem *problem, Plan *plan)
{
    int *route_of = plan_route_of_stops(problem, plan), count = 0;
    Candidate *candidates = NEW(Candidate, problem->stop_count);
    for (int stop = 0; stop < problem->stop_count; stop++) {
        const ExactVisit *visit = &problem->exact->visits[stop];
        int64_t importance =
            request_is_missed(problem, route_of, stop) ? score_importance(problem, stop, 2) : 0;
        if (importance)
            candidates[count++] =
                (Candidate){importance, visit->late_cost == HARD ? visit->close : ENDLESS, stop};
    }
    qsort(candidates, (size_t)count, sizeof *candidates, by_urgency);
    /* The last pass adds nothing, so it sees the plan just as a report will. */
    plan_sort(plan);
    for (int before = INT_MAX; count && count < before; plan_sort(plan)) {
        Fitter *fitter = fitter_new(problem, plan);
        before = count;
        count = 0;
        for (const Candidate *candidate = candidates; candidate < candidates + before; candidate++) {
            if (!request_is_missed(problem, route_of, candidate->stop))
                continue;
            if (fitter_add(fitter, candidate->stop, plan))
                route_of[candidate->stop] = 0; /* any route will do */
            else
                candidates[count++] = *candidate;
        }
        fitter_free(fitter);
    }
    free(candidates);
    free(route_of);
}
