#include "search/construct/complete.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "model/fit.h"
#include "model/geometry.h"
#include "search/tuning.h"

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

typedef struct {
    const Problem *problem;
    Plan *plan;
    Pricer *pricer;
    int *doors;
    int *route_of;
    Visit *scratch[2];
    int64_t work; /* the visits that may still be priced */
} Tidier;

static Score score_of(Tidier *tidier, const Route *routes, int count, bool *legal)
{
    Score score = {0};
    for (const Route *route = routes; route < routes + count; route++) {
        Price price = route_price(tidier->pricer, route->vehicle, route->visits, route->count);
        score = score_join(score, score_route(tidier->problem, price));
        *legal &= !price.broken && plan_check_route(tidier->problem, route, &(Error){0});
        tidier->work -= route->count;
    }
    return score;
}

/* Takes the `new` routes in place of those at `indices` if they are no worse, and save at least `saving` of
 * time out. Legs are rounded one by one, so equal costs may differ in their last digits. */
static bool take_if_free(Tidier *tidier, const int *indices, const Route *new, int count, Ticks saving)
{
    Route old[2] = {tidier->plan->routes[indices[0]], tidier->plan->routes[indices[count - 1]]};
    bool legal = true;
    Score before = score_of(tidier, old, count, &legal), after = score_of(tidier, new, count, &legal);
    Ticks noise = before.duration / 1000000000;
    if (!legal || after.cost > before.cost + before.cost / 1000000000 ||
        after.makespan > before.makespan + noise ||
        after.duration > before.duration + (saving ? -saving - noise : noise))
        return false;
    for (int i = 0; i < count; i++) {
        Route *route = &tidier->plan->routes[indices[i]];
        free(route->visits);
        route->visits = CLONE(new[i].visits, route->count = new[i].count);
        for (int k = 0; k < route->count; k++)
            if (is_stop(route->visits[k]))
                tidier->route_of[route->visits[k]] = indices[i];
    }
    return true;
}

static int door_of(const Tidier *tidier, Visit visit)
{
    return is_stop(visit) ? tidier->doors[tidier->problem->stops[visit].place] : NONE;
}

/* The stop and those that its route serves at the same door without driving on. */
static Span call_of(const Tidier *tidier, int stop)
{
    const Route *route = &tidier->plan->routes[tidier->route_of[stop]];
    int first = 0, door = door_of(tidier, stop);
    while (route->visits[first] != stop)
        first++;
    int end = first + 1;
    while (first > 0 && door_of(tidier, route->visits[first - 1]) == door)
        first--;
    while (end < route->count && door_of(tidier, route->visits[end]) == door)
        end++;
    return (Span){first, end - first};
}

/* Moves the call of one stop to just before or after that of another at the same door. */
static bool join_calls(Tidier *tidier, int moving, int staying, bool after)
{
    int indices[] = {tidier->route_of[moving], tidier->route_of[staying]},
        count = 1 + (indices[0] != indices[1]);
    const Route *from = &tidier->plan->routes[indices[0]];
    Span call = call_of(tidier, moving), target = call_of(tidier, staying);
    tidier->work -= call.first + call.count + target.first + target.count;
    if (count == 1 && call.first == target.first)
        return true;
    Route new[2];
    for (int i = 0; i < count; i++) {
        const Route *old = &tidier->plan->routes[indices[i]];
        new[i] = (Route){old->vehicle, .visits = tidier->scratch[i]};
        for (int k = 0; k <= old->count; k++) {
            if (i == count - 1 && k == target.first + after * target.count) {
                COPY(new[i].visits + new[i].count, from->visits + call.first, call.count);
                new[i].count += call.count;
            }
            if (k < old->count && (i || k < call.first || k >= call.first + call.count))
                new[i].visits[new[i].count++] = old->visits[k];
        }
    }
    return take_if_free(tidier, indices, new, count, 0);
}

static void join_doors(Tidier *tidier)
{
    const Problem *problem = tidier->problem;
    int *last = NEW(int, problem->place_count),
        *earlier = NEW(int, problem->stop_count); /* each one above the stop */
    for (int stop = 0; stop < problem->stop_count; stop++) {
        if (tidier->route_of[stop] == NONE)
            continue;
        earlier[stop] = last[door_of(tidier, stop)];
        last[door_of(tidier, stop)] = stop + 1;
        bool joined = false;
        for (int other = earlier[stop] - 1, tries = 0;
             !joined && other != NONE && tries < TIDY_NEIGHBOURS && tidier->work > 0;
             other = earlier[other] - 1, tries++)
            joined = join_calls(tidier, stop, other, true) || join_calls(tidier, stop, other, false) ||
                     join_calls(tidier, other, stop, false) || join_calls(tidier, other, stop, true);
    }
    free(last);
    free(earlier);
}

void complete_tidily(const Problem *problem, Plan *plan)
{
    Arena arena = {0};
    Tidier tidier = {problem,
                     plan,
                     pricer_new(problem),
                     geometry_doors(problem, &arena),
                     plan_route_of_stops(problem, plan),
                     {ARENA_NEW(&arena, Visit, 2 * problem->stop_count),
                      ARENA_NEW(&arena, Visit, 2 * problem->stop_count)},
                     TIDY_WORK};
    join_doors(&tidier);
    for (int r = 0; problem->exact->uses.windows && r < plan->route_count; r++) {
        Route reversed = {plan->routes[r].vehicle, plan->routes[r].count, .visits = tidier.scratch[0]};
        for (int i = 0; i < reversed.count; i++)
            reversed.visits[i] = plan->routes[r].visits[reversed.count - 1 - i];
        take_if_free(&tidier, &r, &reversed, 1, 1);
    }
    plan_tidy(plan);
    pricer_free(tidier.pricer);
    free(tidier.route_of);
    arena_free(&arena);
}
