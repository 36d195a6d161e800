#include "model/ledger.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

bool ledger_open(Ledger *ledger, const Problem *problem, const Plan *plan, Error *error)
{
    return ledger_open_with(ledger, NULL, problem, plan, error);
}

bool ledger_open_with(Ledger *ledger, Memo *memo, const Problem *problem, const Plan *plan, Error *error)
{
    *ledger = (Ledger){
        .memo = memo,
        .problem = problem,
        .plan = plan_clone(plan),
        .pricer = pricer_new(problem),
        .prices = NEW(Price, plan->route_count),
        .price_capacity = plan->route_count,
        .route_of_stop = plan_route_of_stops(problem, plan),
        .route_of_vehicle = plan_route_of_vehicles(problem, plan),
        .stop_claim = NEW(int, problem->stop_count),
        .vehicle_claim = NEW(int, problem->vehicle_count),
        .patched = NEW(bool, problem->vehicle_count),
    };
    return plan_price(memo, problem, plan, ledger->prices, &ledger->score, error);
}

static const Route *old_route(const Ledger *ledger, int vehicle)
{
    static const Route EMPTY = {0};
    int index = ledger->route_of_vehicle[vehicle];
    return index == NONE ? &EMPTY : &ledger->plan.routes[index];
}

static bool claim_vehicles(Ledger *ledger, const Patch *patch, Error *reason)
{
    for (const Route *route = patch->routes; route < patch->routes + patch->route_count; route++) {
        if (!plan_check_route(ledger->problem, route, reason))
            return false;
        if (ledger->vehicle_claim[route->vehicle] == ledger->claims || ledger->patched[route->vehicle])
            return error_input(reason, "vehicle %s is patched twice",
                               ledger->problem->vehicles[route->vehicle].id);
        ledger->vehicle_claim[route->vehicle] = ledger->claims;
    }
    return true;
}

static void add_unplanned(const Ledger *ledger, Score *score, int stop, int sign)
{
    Score part = score_unplanned(ledger->problem, stop);
    *score = score_join(*score, (Score){sign * part.priority, sign * part.missing, 0, sign * part.cost});
}

static bool claim_stop(Ledger *ledger, int stop, Score *score, Error *reason)
{
    int route = ledger->route_of_stop[stop];
    if (ledger->stop_claim[stop] == ledger->claims ||
        (route != NONE && ledger->vehicle_claim[ledger->plan.routes[route].vehicle] != ledger->claims))
        return error_input(reason, "it repeats stop %s", ledger->problem->stops[stop].id);
    ledger->stop_claim[stop] = ledger->claims;
    if (route == NONE)
        add_unplanned(ledger, score, stop, -1);
    return true;
}

/* Every stop of the old routes must be on a new one or declared dropped. Updates the score's unplanned stops.
 */
static bool claim_stops(Ledger *ledger, const Patch *patch, Score *score, Error *reason)
{
    for (const Route *route = patch->routes; route < patch->routes + patch->route_count; route++)
        for (int i = 0; i < route->count; i++)
            if (route->visits[i] != RELOAD && !claim_stop(ledger, route->visits[i], score, reason))
                return false;
    for (int i = 0; i < patch->dropped_count; i++) {
        int stop = patch->dropped[i];
        if (stop < 0 || stop >= ledger->problem->stop_count || ledger->route_of_stop[stop] == NONE)
            return error_input(reason, "it drops stop number %d, which is on no route", stop);
        if (!claim_stop(ledger, stop, score, reason))
            return false;
        add_unplanned(ledger, score, stop, 1);
    }
    for (int r = 0; r < patch->route_count; r++) {
        const Route *old = old_route(ledger, patch->routes[r].vehicle);
        for (int i = 0; i < old->count; i++)
            if (old->visits[i] != RELOAD && ledger->stop_claim[old->visits[i]] != ledger->claims)
                return error_input(reason, "it loses stop %s", ledger->problem->stops[old->visits[i]].id);
    }
    return true;
}

static bool price_routes(Ledger *ledger, const Patch *patch, Price *prices, Score *score, Error *reason)
{
    Score routes = {0};
    for (int r = 0; r < patch->route_count; r++) {
        if (!plan_price_route(ledger->memo, ledger->pricer, ledger->problem, &patch->routes[r], &prices[r],
                              reason))
            return false;
        routes = score_join(routes, score_route(ledger->problem, prices[r]));
        int old = ledger->route_of_vehicle[patch->routes[r].vehicle];
        score->cost -= old == NONE ? 0 : ledger->prices[old].cost;
    }
    if (patch->cost != UNPRICED && routes.cost != patch->cost)
        return error_input(reason, "its routes cost %lld, not %lld", (long long)routes.cost,
                           (long long)patch->cost);
    score->makespan = 0;
    for (int r = 0; ledger->problem->objective == OBJECTIVE_MAKESPAN && r < ledger->plan.route_count; r++)
        if (ledger->vehicle_claim[ledger->plan.routes[r].vehicle] != ledger->claims)
            score->makespan = MAX(score->makespan, ledger->prices[r].duration);
    *score = score_join(*score, routes);
    return true;
}

static void replace_route(Ledger *ledger, const Route *new, Price price)
{
    Plan *plan = &ledger->plan;
    int *index = &ledger->route_of_vehicle[new->vehicle];
    if (*index == NONE) {
        *index = plan->route_count;
        APPEND(plan->routes, plan->route_count, plan->route_capacity, (Route){.vehicle = new->vehicle});
        RESERVE(ledger->prices, ledger->price_capacity, plan->route_count);
    }
    Route *route = &plan->routes[*index];
    ledger->prices[*index] = price;
    ledger->patched[new->vehicle] = true;
    route->tried = plan->round + 1;
    if (route->count == new->count &&
        (!new->count || memcmp(route->visits, new->visits, (size_t) new->count * sizeof(int)) == 0))
        return;
    free(route->visits);
    route->visits = CLONE(new->visits, new->count);
    route->count = new->count;
    route->changed = route->tried;
    for (int i = 0; i < new->count; i++)
        if (new->visits[i] != RELOAD)
            ledger->route_of_stop[new->visits[i]] = *index;
}

static void settle(Ledger *ledger, const Patch *patch, const Price *prices, Score score, bool anneal)
{
    Score bar = ledger->score;
    if (anneal)
        bar.makespan = INT64_MAX;
    bool accepted = score_compare(score, bar) < 0;
    ledger->plan.steps += patch->steps;
    for (int r = 0; r < patch->route_count; r++) {
        int old = ledger->route_of_vehicle[patch->routes[r].vehicle];
        if (accepted)
            replace_route(ledger, &patch->routes[r], prices[r]);
        else if (old != NONE)
            ledger->plan.routes[old].tried = ledger->plan.round + 1;
    }
    for (int i = 0; accepted && i < patch->dropped_count; i++)
        ledger->route_of_stop[patch->dropped[i]] = NONE;
    if (accepted)
        ledger->score = score;
}

bool ledger_apply(Ledger *ledger, const Patch *patch, bool anneal, Error *reason)
{
    if (patch->round != ledger->plan.round)
        return error_input(reason, "it is for round %d, and this is round %d", patch->round,
                           ledger->plan.round);
    ledger->claims++;
    Score score = ledger->score;
    Price *prices = NEW(Price, patch->route_count);
    bool honest = claim_vehicles(ledger, patch, reason) && claim_stops(ledger, patch, &score, reason) &&
                  price_routes(ledger, patch, prices, &score, reason);
    if (honest)
        settle(ledger, patch, prices, score, anneal);
    free(prices);
    return honest;
}

Plan ledger_close(Ledger *ledger)
{
    Plan plan = ledger->plan;
    plan_tidy(&plan);
    plan.round++;
    plan.stamped = false;
    pricer_free(ledger->pricer);
    free(ledger->prices);
    free(ledger->route_of_stop);
    free(ledger->route_of_vehicle);
    free(ledger->stop_claim);
    free(ledger->vehicle_claim);
    free(ledger->patched);
    *ledger = (Ledger){.score = ledger->score};
    return plan;
}
