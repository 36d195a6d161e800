#include "model/patcher.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "model/population.h"

bool patcher_open(Patcher *patcher, const Problem *problem, const Plan *plan, Error *error)
{
    return patcher_open_with(patcher, NULL, problem, plan, error);
}

bool patcher_open_with(Patcher *patcher, Memo *memo, const Problem *problem, const Plan *plan, Error *error)
{
    *patcher = (Patcher){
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
    bool ok = plan_price(memo, problem, plan, patcher->prices, &patcher->score, error);
    patcher->first = patcher->score;
    return ok;
}

static const Route *old_route(const Patcher *patcher, int vehicle)
{
    static const Route EMPTY = {0};
    int index = patcher->route_of_vehicle[vehicle];
    return index == NONE ? &EMPTY : &patcher->plan.routes[index];
}

static bool claim_vehicles(Patcher *patcher, const Patch *patch, Error *reason)
{
    for (const Route *route = patch->routes; route < patch->routes + patch->route_count; route++) {
        if (!plan_check_route(patcher->problem, route, reason))
            return false;
        if (patcher->vehicle_claim[route->vehicle] == patcher->claims || patcher->patched[route->vehicle])
            return error_input(reason, "vehicle %s is patched twice",
                               patcher->problem->vehicles[route->vehicle].id);
        patcher->vehicle_claim[route->vehicle] = patcher->claims;
    }
    return true;
}

static bool claim_stop(Patcher *patcher, int stop, Score *score, Error *reason)
{
    int route = patcher->route_of_stop[stop];
    if (patcher->stop_claim[stop] == patcher->claims ||
        (route != NONE && patcher->vehicle_claim[patcher->plan.routes[route].vehicle] != patcher->claims))
        return error_input(reason, "it repeats stop %s", patcher->problem->stops[stop].id);
    patcher->stop_claim[stop] = patcher->claims;
    if (route == NONE)
        *score = score_without(*score, score_unplanned(patcher->problem, stop));
    return true;
}

/* Every stop of the old routes must be on a new one or declared dropped. Updates the score's unplanned stops.
 */
static bool claim_stops(Patcher *patcher, const Patch *patch, Score *score, Error *reason)
{
    for (const Route *route = patch->routes; route < patch->routes + patch->route_count; route++)
        for (int i = 0; i < route->count; i++)
            if (is_stop(route->visits[i]) && !claim_stop(patcher, route->visits[i], score, reason))
                return false;
    for (int i = 0; i < patch->dropped_count; i++) {
        int stop = patch->dropped[i];
        if (stop < 0 || stop >= patcher->problem->stop_count || patcher->route_of_stop[stop] == NONE)
            return error_input(reason, "it drops stop number %d, which is on no route", stop);
        if (!claim_stop(patcher, stop, score, reason))
            return false;
        *score = score_join(*score, score_unplanned(patcher->problem, stop));
    }
    for (int r = 0; r < patch->route_count; r++) {
        const Route *old = old_route(patcher, patch->routes[r].vehicle);
        for (int i = 0; i < old->count; i++)
            if (is_stop(old->visits[i]) && patcher->stop_claim[old->visits[i]] != patcher->claims)
                return error_input(reason, "it loses stop %s", patcher->problem->stops[old->visits[i]].id);
    }
    return true;
}

/* A request that the patch adds must take the place of its group's other one.  */
static bool check_groups(const Patcher *patcher, const Patch *patch, Error *reason)
{
    const Problem *problem = patcher->problem;
    bool *dropped = NEW(bool, problem->stop_count), ok = true;
    for (int i = 0; i < patch->dropped_count; i++)
        dropped[patch->dropped[i]] = true;
    for (const Route *route = patch->routes; route < patch->routes + patch->route_count; route++)
        for (const Visit *visit = route->visits; ok && visit < route->visits + route->count; visit++)
            for (int other = is_stop(*visit) ? request_next_option(problem, *visit) : *visit;
                 ok && other != *visit; other = request_next_option(problem, other))
                if (!dropped[other] &&
                    (patcher->route_of_stop[other] != NONE || patcher->stop_claim[other] == patcher->claims))
                    ok = error_input(reason, "it serves stop %s with another of its group",
                                     problem->stops[*visit].id);
    free(dropped);
    return ok;
}

static bool price_routes(Patcher *patcher, const Patch *patch, Price *prices, Score *score, Error *reason)
{
    Score routes = {0};
    for (int r = 0; r < patch->route_count; r++) {
        if (!plan_price_route(patcher->memo, patcher->pricer, patcher->problem, &patch->routes[r], &prices[r],
                              reason))
            return false;
        routes = score_join(routes, score_route(patcher->problem, prices[r]));
        int old = patcher->route_of_vehicle[patch->routes[r].vehicle];
        if (old != NONE)
            *score = score_without(*score, score_route(patcher->problem, patcher->prices[old]));
    }
    if (patch->cost != UNPRICED && routes.cost != patch->cost)
        return error_input(reason, "its routes cost %lld, not %lld", (long long)routes.cost,
                           (long long)patch->cost);
    score->makespan = 0;
    for (int r = 0; patcher->problem->objective == OBJECTIVE_MAKESPAN && r < patcher->plan.route_count; r++)
        if (patcher->vehicle_claim[patcher->plan.routes[r].vehicle] != patcher->claims)
            score->makespan = MAX(score->makespan, patcher->prices[r].duration);
    *score = score_join(*score, routes);
    return true;
}

static void replace_route(Patcher *patcher, const Route *new, Price price)
{
    Plan *plan = &patcher->plan;
    int *index = &patcher->route_of_vehicle[new->vehicle];
    if (*index == NONE) {
        *index = plan->route_count;
        APPEND(plan->routes, plan->route_count, plan->route_capacity, (Route){.vehicle = new->vehicle});
        RESERVE(patcher->prices, patcher->price_capacity, plan->route_count);
    }
    Route *route = &plan->routes[*index];
    patcher->prices[*index] = price;
    patcher->patched[new->vehicle] = true;
    route->tried = plan->round + 1;
    if (route->count == new->count &&
        (!new->count || memcmp(route->visits, new->visits, (size_t) new->count * sizeof(int)) == 0))
        return;
    free(route->visits);
    route->visits = CLONE(new->visits, new->count);
    route->count = new->count;
    route->changed = route->tried;
    for (int i = 0; i < new->count; i++)
        if (is_stop(new->visits[i]))
            patcher->route_of_stop[new->visits[i]] = *index;
}

static void accept_or_pass(Patcher *patcher, const Patch *patch, const Price *prices, Score score,
                           bool anneal)
{
    Score bar = patcher->score;
    if (anneal)
        bar.vehicles = bar.makespan = INT64_MAX;
    bool accepted = score_compare(score, bar) < 0;
    patcher->plan.steps += patch->steps;
    for (int r = 0; r < patch->route_count; r++) {
        int old = patcher->route_of_vehicle[patch->routes[r].vehicle];
        if (accepted)
            replace_route(patcher, &patch->routes[r], prices[r]);
        else if (old != NONE)
            patcher->plan.routes[old].tried = patcher->plan.round + 1;
    }
    for (int i = 0; accepted && i < patch->dropped_count; i++)
        patcher->route_of_stop[patch->dropped[i]] = NONE;
    if (accepted)
        patcher->score = score;
}

static bool is_current(const Patch *patch, int round, Error *reason)
{
    return patch->round == round ||
           error_input(reason, "it is for round %d, and this is round %d", patch->round, round);
}

bool patcher_apply(Patcher *patcher, const Patch *patch, bool anneal, Error *reason)
{
    if (!is_current(patch, patcher->plan.round, reason))
        return false;
    patcher->claims++;
    Score score = patcher->score;
    Price *prices = NEW(Price, patch->route_count);
    bool honest = claim_vehicles(patcher, patch, reason) && claim_stops(patcher, patch, &score, reason) &&
                  (!patcher->problem->exact->uses.groups || check_groups(patcher, patch, reason)) &&
                  price_routes(patcher, patch, prices, &score, reason);
    if (honest)
        accept_or_pass(patcher, patch, prices, score, anneal);
    free(prices);
    return honest;
}

/* Notes the least cost, from which the budget for balancing counts. It starts anew when more is served. */
static void keep_cheapest(Patcher *patcher)
{
    Plan *plan = &patcher->plan;
    Score first = patcher->first, last = patcher->score;
    plan->cheapest = plan->cheapest ? plan->cheapest : first.cost;
    plan->balancing |= plan_is_balancing(patcher->problem, plan);
    if (last.priority != first.priority || last.missing != first.missing ||
        (!plan->balancing && last.cost < plan->cheapest))
        plan->cheapest = last.cost;
}

Plan patcher_close(Patcher *patcher)
{
    if (patcher->problem->balanced && patcher->plan.stamped)
        keep_cheapest(patcher);
    Plan plan = patcher->plan;
    plan_tidy(&plan);
    plan.round++;
    plan.stamped = false;
    pricer_free(patcher->pricer);
    free(patcher->prices);
    free(patcher->route_of_stop);
    free(patcher->route_of_vehicle);
    free(patcher->stop_claim);
    free(patcher->vehicle_claim);
    free(patcher->patched);
    *patcher = (Patcher){.score = patcher->score};
    return plan;
}

/* Makes a plan of the best state that each neighbourhood passed through or, without one, of its last state
 * if that is an improvement. */
static void join_peaks(const Patcher *round, const Patch *patches, int count, Refusal *refused, void *context,
                       RoundResult *result)
{
    Patcher best;
    patcher_open_with(&best, round->memo, round->problem, &round->plan, &(Error){0});
    for (int i = 0; i < count; i++) {
        Error reason = {0};
        if (patches[i].peak && !patcher_apply(&best, &patches[i], false, &reason))
            refused(context, i, &reason);
    }
    for (int i = 0; i < count; i++)
        if (!patches[i].peak &&
            !patches[i].whole) /* refused where a peak took its vehicles, which is no fault */
            patcher_apply(&best, &patches[i], false, &(Error){0});
    result->peak_score = best.score;
    result->peak = patcher_close(&best);
}

/* While the members are annealed apart, the plan need not be the best of them. The runner sees only plans, so
 * a member that this round has put in the lead is shown to it as a peak. */
static void show_leader(const Problem *problem, const Patch *patches, int count, RoundResult *result)
{
    int leader = population_leader(&result->next, result->score);
    for (int i = 0; leader && !result->has_peak && i < count; i++) {
        if (!patches[i].whole || patches[i].member != leader)
            continue;
        result->has_peak = true;
        result->peak = plan_clone(&result->next);
        result->peak_score = result->score;
        population_promote(problem, &result->peak, &result->peak_score);
    }
}

/* A round that searches the plan alone ends the population. */
static void admit_members(const Problem *problem, const Patch *patches, int count, bool anneal,
                          Refusal *refused, void *context, RoundResult *result)
{
    bool alone = count > 0;
    for (int i = 0; i < count; i++) {
        Error reason = {0};
        if (patches[i].tactic.members)
            result->next.tactic = result->peak.tactic = patches[i].tactic;
        if (!patches[i].whole)
            continue;
        alone = false;
        if (!is_current(&patches[i], result->next.round - 1, &reason) ||
            !population_admit(problem, &result->next, &result->score, &patches[i], anneal, &reason))
            refused(context, i, &reason);
    }
    if (alone)
        plan_drop_members(&result->next);
    plan_drop_members(&result->peak);
    show_leader(problem, patches, count, result);
}

RoundResult patcher_end_round(Patcher *patcher, const Patch *patches, int count, bool improving,
                              Refusal *refused, void *context)
{
    RoundResult result = {0};
    bool anneal = !improving && plan_anneals(&patcher->plan);
    for (int i = 0; i < count; i++)
        result.has_peak |= patches[i].peak;
    if (result.has_peak)
        join_peaks(patcher, patches, count, refused, context, &result);
    for (int i = 0; i < count; i++) {
        Error reason = {0};
        if (!patches[i].peak && !patches[i].whole && !patcher_apply(patcher, &patches[i], anneal, &reason))
            refused(context, i, &reason);
    }
    result.score = patcher->score;
    const Problem *problem = patcher->problem;
    result.next = patcher_close(patcher);
    admit_members(problem, patches, count, anneal, refused, context, &result);
    result.has_peak &= score_compare(result.peak_score, result.score) < 0;
    result.peak.steps = result.next.steps;
    if (result.has_peak && !result.next.balancing)
        result.next.cheapest = MIN(result.next.cheapest, result.peak.cheapest);
    return result;
}
