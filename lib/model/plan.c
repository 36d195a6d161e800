#include "model/plan.h"

#include <stdlib.h>

#include "base/numbers.h"

int score_compare(Score a, Score b)
{
    if (a.priority != b.priority)
        return COMPARE(a.priority, b.priority);
    if (a.missing != b.missing)
        return COMPARE(a.missing, b.missing);
    if (a.vehicles != b.vehicles)
        return COMPARE(a.vehicles, b.vehicles);
    if (a.makespan != b.makespan)
        return COMPARE(a.makespan, b.makespan);
    return a.cost != b.cost ? COMPARE(a.cost, b.cost) : COMPARE(a.duration, b.duration);
}

double score_unplanned_cost(const Problem *problem, int stop)
{
    if (request_of(problem, stop) != stop || problem_requires(problem, request_proxy(problem, stop)))
        return 0;
    const Stop *first = &problem->stops[request_proxy(problem, stop)];
    return first->unplanned_cost +
           (first->partner == NONE ? 0 : problem->stops[first->partner].unplanned_cost);
}

static Score loss_among(const Problem *problem, int request, int64_t most_stops)
{
    Score loss = {.cost = exact_round(score_unplanned_cost(problem, request) * problem->exact->scales.cost)};
    if (request_of(problem, request) != request)
        return loss;
    int first = request_proxy(problem, request);
    for (int i = 0, stops[] = {first, problem->stops[first].partner}; i < 2 && stops[i] != NONE; i++) {
        const Stop *stop = &problem->stops[stops[i]];
        loss.priority += stop->priority + (stop->aboard ? MAX_PRIORITY * most_stops : 0);
        loss.missing += !problem_requires(problem, first) ? 0 : stop->usual_vehicle == NONE ? 1 : most_stops;
    }
    return loss;
}

Score score_unplanned(const Problem *problem, int stop)
{
    return loss_among(problem, stop, problem->stop_count);
}

int64_t score_importance(const Problem *problem, int stop, int64_t most_stops)
{
    Score loss = loss_among(problem, stop, most_stops);
    return loss.priority * most_stops * most_stops + loss.missing;
}

Score score_route(const Problem *problem, Price price)
{
    return (Score){.vehicles = problem->objective == OBJECTIVE_VEHICLES && price.used,
                   .makespan =
                       problem->objective == OBJECTIVE_MAKESPAN || problem->balanced ? price.duration : 0,
                   .cost = price.cost,
                   .duration = price.duration};
}

Score score_join(Score a, Score b)
{
    return (Score){a.priority + b.priority,     a.missing + b.missing, a.vehicles + b.vehicles,
                   MAX(a.makespan, b.makespan), a.cost + b.cost,       MIN(a.duration + b.duration, ENDLESS)};
}

Score score_without(Score whole, Score part)
{
    return (Score){whole.priority - part.priority, whole.missing - part.missing,
                   whole.vehicles - part.vehicles, whole.makespan,
                   whole.cost - part.cost,         whole.duration - part.duration};
}

void plan_add_route(Plan *plan, int vehicle, const Visit *visits, int count)
{
    if (count > 0)
        APPEND(plan->routes, plan->route_count, plan->route_capacity,
               (Route){.vehicle = vehicle, .count = count, .visits = CLONE(visits, count)});
}

static int by_vehicle(const void *a, const void *b)
{
    return ((const Route *)a)->vehicle - ((const Route *)b)->vehicle;
}

void plan_sort(Plan *plan)
{
    if (plan->route_count > 1)
        qsort(plan->routes, (size_t)plan->route_count, sizeof *plan->routes, by_vehicle);
}

void plan_tidy(Plan *plan)
{
    int kept = 0;
    for (int r = 0; r < plan->route_count; r++) {
        if (plan->routes[r].count)
            plan->routes[kept++] = plan->routes[r];
        else
            free(plan->routes[r].visits);
    }
    plan->route_count = kept;
    plan_sort(plan);
}

Plan plan_clone(const Plan *plan)
{
    Plan copy = *plan;
    copy.routes = CLONE(plan->routes, plan->route_count);
    copy.route_capacity = plan->route_count;
    for (int i = 0; i < plan->route_count; i++)
        copy.routes[i].visits = CLONE(plan->routes[i].visits, plan->routes[i].count);
    copy.others = plan->other_count ? CLONE(plan->others, plan->other_count) : NULL;
    for (int i = 0; i < plan->other_count; i++)
        copy.others[i].plan = plan_clone(&plan->others[i].plan);
    return copy;
}

void plan_drop_members(Plan *plan)
{
    while (plan->other_count)
        plan_free(&plan->others[--plan->other_count].plan);
    free(plan->others);
    plan->others = NULL;
}

void plan_free(Plan *plan)
{
    for (int i = 0; i < plan->route_count; i++)
        free(plan->routes[i].visits);
    free(plan->routes);
    plan_drop_members(plan);
    *plan = (Plan){0};
}

bool plan_check_route(const Problem *problem, const Route *route, Error *error)
{
    if (route->vehicle < 0 || route->vehicle >= problem->vehicle_count)
        return error_input(error, "there is no vehicle number %d", route->vehicle);
    const char *id = problem->vehicles[route->vehicle].id;
    for (int i = 0; i < route->count; i++) {
        int visit = route->visits[i];
        if (visit < RELOAD - problem->site_count || visit >= problem->stop_count)
            return error_input(error, "vehicle %s: there is no stop number %d", id, visit);
        if (!is_stop(visit) && (i == 0 || i == route->count - 1 || !is_stop(route->visits[i - 1])))
            return error_input(error, "vehicle %s has an empty trip", id);
    }
    return true;
}

static bool claim_route(const Problem *problem, const Route *route, bool *driven, bool *served, Error *error)
{
    if (!plan_check_route(problem, route, error))
        return false;
    if (route->count == 0 || driven[route->vehicle])
        return error_input(error, "vehicle %s has %s", problem->vehicles[route->vehicle].id,
                           route->count ? "two routes" : "an empty route");
    driven[route->vehicle] = true;
    for (int i = 0; i < route->count; i++) {
        int stop = route->visits[i];
        if (is_stop(stop) && served[stop])
            return error_input(error, "stop %s is visited twice", problem->stops[stop].id);
        if (is_stop(stop))
            served[stop] = true;
    }
    return true;
}

bool plan_check_shape(const Problem *problem, const Plan *plan, Error *error)
{
    bool *driven = NEW(bool, problem->vehicle_count), *served = NEW(bool, problem->stop_count), ok = true;
    for (int i = 0; ok && i < plan->route_count; i++)
        ok = claim_route(problem, &plan->routes[i], driven, served, error);
    free(driven);
    free(served);
    return ok;
}

int *plan_route_of_stops(const Problem *problem, const Plan *plan)
{
    int *route_of = NEW(int, problem->stop_count);
    for (int stop = 0; stop < problem->stop_count; stop++)
        route_of[stop] = NONE;
    for (int r = 0; r < plan->route_count; r++)
        for (int i = 0; i < plan->routes[r].count; i++)
            if (is_stop(plan->routes[r].visits[i]))
                route_of[plan->routes[r].visits[i]] = r;
    return route_of;
}

int *plan_route_of_vehicles(const Problem *problem, const Plan *plan)
{
    int *route_of = NEW(int, problem->vehicle_count);
    for (int vehicle = 0; vehicle < problem->vehicle_count; vehicle++)
        route_of[vehicle] = NONE;
    for (int r = 0; r < plan->route_count; r++)
        route_of[plan->routes[r].vehicle] = r;
    return route_of;
}

int plan_second_option(const Problem *problem, const int *route_of)
{
    for (int stop = 0; problem->exact->uses.groups && stop < problem->stop_count; stop++) {
        int other = route_of[stop] == NONE || request_of(problem, stop) != stop
                        ? NONE
                        : request_served_instead(problem, route_of, stop);
        if (other != NONE)
            return MAX(stop, other);
    }
    return NONE;
}

bool plan_price_route(Memo *memo, Pricer *pricer, const Problem *problem, const Route *route, Price *price,
                      Error *error)
{
    *price = memo_price(memo, pricer, route->vehicle, route->visits, route->count);
    return !price->broken ||
           error_input(error, "vehicle %s breaks a hard rule: %s", problem->vehicles[route->vehicle].id,
                       RULE_NAMES[__builtin_ctz(price->broken)]);
}

bool plan_price(Memo *memo, const Problem *problem, const Plan *plan, Price *prices, Score *score,
                Error *error)
{
    Pricer *pricer = pricer_new(problem);
    bool ok = true;
    *score = (Score){0};
    for (int r = 0; ok && r < plan->route_count; r++) {
        ok = plan_price_route(memo, pricer, problem, &plan->routes[r], &prices[r], error);
        *score = score_join(*score, score_route(problem, prices[r]));
    }
    int *route_of = problem->exact->uses.begun ? plan_route_of_vehicles(problem, plan) : NULL;
    for (int vehicle = 0; ok && route_of && vehicle < problem->vehicle_count; vehicle++)
        if (route_of[vehicle] == NONE)
            ok = plan_price_route(memo, pricer, problem, &(Route){.vehicle = vehicle}, &(Price){0}, error);
    free(route_of);
    route_of = plan_route_of_stops(problem, plan);
    for (int stop = 0; stop < problem->stop_count; stop++)
        if (request_is_missed(problem, route_of, stop) && request_proxy(problem, stop) == stop)
            *score = score_join(*score, score_unplanned(problem, stop));
    int second = plan_second_option(problem, route_of);
    if (ok && second != NONE)
        ok = error_input(error, "stop %s is served with another of its group", problem->stops[second].id);
    free(route_of);
    pricer_free(pricer);
    return ok;
}

bool plan_score(const Problem *problem, const Plan *plan, Score *score, Error *error)
{
    Price *prices = NEW(Price, plan->route_count);
    bool ok = plan_price(NULL, problem, plan, prices, score, error);
    free(prices);
    return ok;
}
