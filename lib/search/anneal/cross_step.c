#include "search/anneal/cross_step.h"

#include <stdlib.h>

#include "base/random.h"
#include "search/anneal/anneal.h"
#include "search/tuning.h"

/* False if it finds no exchange that keeps the rules. */
static bool random_exchange(Crossing *crossing, Random *random, Exchange *exchange)
{
    for (int attempt = 0; attempt < PERTURBATION_TRIES; attempt++) {
        int moved = 0;
        for (int t = 0; t < 2; t++) {
            int a = random_below(random, crossing->sizes[t] + 1);
            int b = random_below(random, crossing->sizes[t] + 1);
            exchange->start.cut[t] = MIN(a, b);
            exchange->end.cut[t] = MAX(a, b);
            moved += a != b;
        }
        if (moved && crossing_price(crossing, *exchange) < ENDLESS)
            return true;
    }
    return false;
}

static bool check_starts(const Crossing *crossing, Starts starts, Error *error)
{
    for (int i = 0; i < starts.count; i++)
        for (int t = 0; t < 2; t++)
            if (starts.pairs[i].cut[t] < 0 || starts.pairs[i].cut[t] > crossing->sizes[t])
                return error_input(error, "neighbourhood record: starts has a cut outside its tour");
    return true;
}

static void replace_route(Route *route, const Route *by)
{
    free(route->visits);
    *route = (Route){by->vehicle, by->count, .visits = CLONE(by->visits, by->count)};
}

/* Solves the order of the route's `movable` stops again. */
static void reorder(Arena *arena, const Problem *problem, const bool *movable, Route *route, Ticks makespan,
                    int effort, int seed)
{
    Neighbourhood alone = {.seed = seed,
                           .heat = TOUR_HEAT,
                           .vehicle_count = 1,
                           .vehicles = &route->vehicle,
                           .stops = NEW(int, route->count)};
    for (int i = 0; i < route->count; i++)
        if (route->visits[i] >= 0 && movable[route->visits[i]])
            alone.stops[alone.stop_count++] = route->visits[i];
    alone.steps = effort * alone.stop_count;
    Outcome outcome = anneal(arena, problem, &(Plan){.routes = route, .route_count = 1}, &alone,
                             (Aim){.sharpness = 1, .makespan = makespan}, true);
    const Patch *best = outcome.peak.peak ? &outcome.peak : &outcome.last;
    if (best->gain > 0 && !best->dropped_count)
        replace_route(route, best->routes);
    patch_free(&outcome.peak);
    patch_free(&outcome.last);
    free(alone.stops);
}

/* Sets the patch's cost, and returns the duration of its longest route. */
static Ticks price_patch(Pricer *pricer, Patch *patch)
{
    Ticks makespan = 0;
    patch->cost = 0;
    for (const Route *route = patch->routes; route < patch->routes + patch->route_count; route++) {
        Price price = route_price(pricer, route->vehicle, route->visits, route->count);
        patch->cost += price.cost;
        makespan = MAX(makespan, price.duration);
    }
    return makespan;
}

/* Replaces the patch's two routes, unless it finds no exchange. */
static bool exchange_routes(Crossing *crossing, const Neighbourhood *part, Starts starts, Patch *patch,
                            Error *error)
{
    Random random = random_seeded((uint64_t)part->seed, 0);
    Exchange exchange;
    if (!check_starts(crossing, starts, error))
        return false;
    if (part->heat > 0 ? random_exchange(crossing, &random, &exchange)
                       : exchange_find(crossing, starts, &exchange)) {
        crossing_price(crossing, exchange);
        for (int t = 0; t < 2; t++)
            replace_route(&patch->routes[t], &crossing->results[t]);
    }
    return true;
}

bool cross_step(Arena *arena, const Problem *problem, const Plan *plan, const Neighbourhood *part,
                Starts starts, Patch *patch, Error *error)
{
    int count = MIN(part->vehicle_count, 2);
    *patch = (Patch){
        .round = part->round, .routes = NEW(Route, count), .route_count = count, .steps = part->steps};
    for (int t = 0; t < count; t++) {
        Route *route = &patch->routes[t];
        for (int r = 0; r < plan->route_count; r++)
            if (plan->routes[r].vehicle == part->vehicles[t])
                *route = plan->routes[r];
        route->vehicle = part->vehicles[t];
        route->visits = CLONE(route->visits, route->count);
    }
    Pricer *pricer = pricer_new(problem);
    Ticks before = price_patch(pricer, patch);
    bool ok = true, *movable = NEW(bool, problem->stop_count);
    for (int i = 0; i < part->stop_count; i++)
        movable[part->stops[i]] = true;

    if (count == 2) {
        arena_reset(arena);
        Crossing *crossing = crossing_open(arena, problem, plan, part);
        ok = exchange_routes(crossing, part, starts, patch, error);
        crossing_close(crossing);
    }
    /* A route that was tried, and has not been replaced, has been reordered already. */
    for (int t = 0; ok && t < count; t++)
        if (patch->routes[t].count > 1 && (!patch->routes[t].tried || count == 1))
            reorder(arena, problem, movable, &patch->routes[t], before,
                    count == 1 ? LONE_TOUR_EFFORT : TOUR_EFFORT, part->seed);

    patch->gain = (double)(before - price_patch(pricer, patch)) / problem->exact->scales.time;
    pricer_free(pricer);
    free(movable);
    return ok;
}
