#include "search/construct/construct.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "model/patcher.h"
#include "search/anneal/round.h"
#include "search/construct/complete.h"
#include "search/construct/savings.h"
#include "search/rules.h"
#include "search/select/pick.h"
#include "search/tuning.h"

static int without_last_reload(const int *visits, int count)
{
    return count - (count && !is_stop(visits[count - 1]));
}

/* What the vehicle has begun, then the route's visits that no vehicle has begun. Returns their number. */
static int after_begun(const Problem *problem, const bool *is_begun, const Route *route, int *visits)
{
    Span begun = problem->vehicles[route->vehicle].begun;
    int count = begun.count, same = 0;
    COPY(visits, problem->begun + begun.first, count);
    while (same < MIN(count, route->count) && route->visits[same] == visits[same])
        same++;
    for (const int *visit = route->visits + same; visit < route->visits + route->count; visit++)
        if (!is_stop(*visit) ? count && is_stop(visits[count - 1]) : !is_begun[*visit])
            visits[count++] = *visit;
    return without_last_reload(visits, count);
}

/* The plan may be empty, or edited since the vehicles set out. */
static void restore_begun(const Problem *problem, Plan *plan)
{
    bool *is_begun = NEW(bool, problem->stop_count);
    int *route_of = plan_route_of_vehicles(problem, plan), *visits = NEW(int, 2 * problem->stop_count);
    for (int i = 0; i < problem->begun_count; i++)
        if (is_stop(problem->begun[i]))
            is_begun[problem->begun[i]] = true;
    for (int vehicle = 0; vehicle < problem->vehicle_count; vehicle++) {
        Route idle = {.vehicle = vehicle};
        Route *route = route_of[vehicle] == NONE ? &idle : &plan->routes[route_of[vehicle]];
        route->count = after_begun(problem, is_begun, route, visits);
        if (route == &idle) {
            plan_add_route(plan, vehicle, visits, idle.count);
            continue;
        }
        free(route->visits);
        route->visits = CLONE(visits, route->count);
    }
    free(is_begun);
    free(route_of);
    free(visits);
}

/* Appends visits, but no reload that would begin an empty trip. Returns the new count. */
static int append_visits(int *visits, int count, const int *more, int more_count)
{
    for (int i = 0; i < more_count; i++)
        if (is_stop(more[i]) || (count && is_stop(visits[count - 1])))
            visits[count++] = more[i];
    return count;
}

/* Keeps the visits that fit, in their order. It tries many at once, and half as many after a failure. */
static void mend_route(Pricer *pricer, const Problem *problem, Route *route)
{
    if (!route_price(pricer, route->vehicle, route->visits, route->count).broken)
        return;
    int *old = CLONE(route->visits, route->count), *visits = route->visits;
    int kept = MIN(problem->vehicles[route->vehicle].begun.count, route->count);
    for (int next = kept, stride = 1, work = 0; next < route->count && work < MOST_MENDING;) {
        stride = MIN(stride, route->count - next);
        int count = append_visits(visits, kept, old + next, stride);
        bool fits = !route_price(pricer, route->vehicle, visits, without_last_reload(visits, count)).broken;
        kept = fits ? count : kept;
        next += fits || stride == 1 ? stride : 0;
        stride = fits ? 2 * stride : MAX(stride / 2, 1);
        work += count;
    }
    route->count = without_last_reload(visits, kept);
    free(old);
}

static void mend(const Problem *problem, Plan *plan)
{
    Pricer *pricer = pricer_new(problem);
    for (int r = 0; r < plan->route_count; r++)
        mend_route(pricer, problem, &plan->routes[r]);
    plan_tidy(plan);
    pricer_free(pricer);
}

static int planned_stops(const Plan *plan)
{
    int count = 0;
    for (const Route *route = plan->routes; route < plan->routes + plan->route_count; route++)
        for (int i = 0; i < route->count; i++)
            count += is_stop(route->visits[i]);
    return count;
}

/* Of the stops in the neighbourhoods, how many are on no route. */
static int count_offered(const Problem *problem, const Plan *plan, const Neighbourhoods *parts)
{
    int *route_of = plan_route_of_stops(problem, plan), count = 0;
    for (const Neighbourhood *part = parts->items; part < parts->items + parts->count; part++)
        for (int i = 0; part->vehicle_count && i < part->stop_count; i++)
            count += route_of[part->stops[i]] == NONE;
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
 * the waiting stops. It goes on while they place a fair share of that part. */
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
    int rounds = MAX(MOST_PLACING / MAX(problem->stop_count, 1), ASSURED_ROUNDS);
    for (int setbacks = 0; ok && rounds && setbacks < MOST_SETBACKS; rounds--, neighbourhoods_clear(&parts)) {
        picker_pick(picker, plan, options, &parts);
        int before = planned_stops(plan), offered = count_offered(problem, plan, &parts);
        ok = place_parts(&pool, problem, plan, &parts, score, error);
        int placed = planned_stops(plan) - before;
        if (before + placed == problem->stop_count)
            setbacks = MOST_SETBACKS;
        else if (options.by_place && 2 * placed <= offered)
            options.by_place = false;
        else if (placed <= offered / FAIR_SHARE)
            setbacks += 2 * offered > problem->stop_count - before ? MOST_SETBACKS : 1;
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
    if (problem->exact->uses.begun)
        restore_begun(problem, plan);
    if (!plan->route_count && problem->stop_count && rules_allow(problem, BY_SAVINGS))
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
    complete_tidily(problem, plan);
    complete_stops(problem, plan);
    return plan_score(problem, plan, score, error);
}
