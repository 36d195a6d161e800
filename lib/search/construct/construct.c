#include "search/construct/construct.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "model/patcher.h"
#include "search/anneal/round.h"
#include "search/construct/complete.h"
#include "search/construct/mend.h"
#include "search/construct/savings.h"
#include "search/construct/tidy.h"
#include "search/rules.h"
#include "search/select/pick.h"
#include "search/tuning.h"

/* Of all stops or, with `parts`, of those in the neighbourhoods. */
static int count_missed(const Problem *problem, const Plan *plan, const Neighbourhoods *parts)
{
    int *route_of = plan_route_of_stops(problem, plan), count = 0;
    for (int stop = 0; !parts && stop < problem->stop_count; stop++)
        count += request_is_missed(problem, route_of, stop);
    for (int p = 0; parts && p < parts->count; p++)
        for (int i = 0; parts->items[p].vehicle_count && i < parts->items[p].stop_count; i++)
            count += request_is_missed(problem, route_of, parts->items[p].stops[i]);
    free(route_of);
    return count;
}

static bool place_parts(Workers *pool, const Problem *problem, Plan *plan, const Neighbourhoods *parts,
                        Score *score, Error *error)
{
    Patcher patcher;
    Outcome *outcomes = round_solve(pool, problem, plan, parts->items, parts->count, 1, error);
    bool ok = patcher_open(&patcher, problem, plan, error) && outcomes;
    for (int i = 0; ok && i < parts->count; i++)
        ok = patcher_apply(&patcher, &outcomes[i].last, false, error);
    plan_free(plan);
    *plan = patcher_close(&patcher);
    *score = patcher.score;
    round_free(outcomes, parts->count);
    return ok;
}

/* A vehicle joins one neighbourhood a round, so a small fleet takes many rounds, each of which sees a part of
 * the unassigned stops. It goes on while they place a fair share of that part. */
static bool place_unassigned(const Problem *problem, Plan *plan, int workers, Score *score, Error *error)
{
    Workers pool = {.count = workers};
    Picker *picker = picker_new(problem);
    int size =
        CLAMP(problem->stop_count / MAX(problem->vehicle_count, 1) / 8, PLACING_STOPS, MOST_PLACING_STOPS);
    PickOptions options = {1,
                           .candidates = 1,
                           .size = size,
                           .effort = PLACING_STEPS / size,
                           .placing = true,
                           .by_place = problem->exact->uses.windows};
    Neighbourhoods parts = {0};
    Plan kept = *plan;
    bool ok = true;
    plan->stamped = false;
    int rounds = MAX(MOST_PLACING / MAX(problem->stop_count, 1), ASSURED_ROUNDS),
        missed = count_missed(problem, plan, NULL);
    for (int setbacks = 0; ok && rounds && setbacks < MOST_SETBACKS; rounds--, neighbourhoods_clear(&parts)) {
        picker_pick(picker, plan, options, &parts);
        int before = missed, offered = count_missed(problem, plan, &parts);
        ok = place_parts(&pool, problem, plan, &parts, score, error);
        missed = count_missed(problem, plan, NULL);
        int placed = before - missed;
        if (!missed)
            setbacks = MOST_SETBACKS;
        else if (options.by_place && 2 * placed <= offered)
            options.by_place = false;
        else if (placed <= offered / FAIR_SHARE)
            setbacks += 2 * offered > before ? MOST_SETBACKS : 1;
    }
    free(parts.items);
    for (int r = 0; r < plan->route_count; r++)
        plan->routes[r].changed = plan->routes[r].tried = MIN(plan->routes[r].tried, kept.round);
    plan->round = kept.round;
    plan->steps = kept.steps;
    picker_free(picker);
    workers_free(&pool);
    return ok;
}

bool construct(const Problem *problem, Plan *plan, int workers, Score *score, Error *error)
{

    if (!plan->route_count && problem->stop_count && rules_allow_savings(problem))
        savings_build(problem, plan);
    mend(problem, plan);
    /* Placing by neighbourhoods also improves them, which in a re-plan is only for what fits nowhere else. */
    if (problem->replanning)
        complete_stops(problem, plan);
    if (!plan_score(problem, plan, score, error))
        return false;
    if (!score->missing && (problem->replanning || !problem->exact->uses.optional_stops))
        return true;
    if (!place_unassigned(problem, plan, workers, score, error))
        return false;

    complete_stops(problem, plan);
    return plan_score(problem, plan, score, error);
}

bool construct_finish(const Problem *problem, Plan *plan, Score *score, Error *error)
{
    if (!plan_score(problem, plan, score, error))
        return false;
    tidy_routes(problem, plan);
    complete_stops(problem, plan);
    return plan_score(problem, plan, score, error);
}
