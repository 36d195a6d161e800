#include "search/select/crossover.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "search/tuning.h"

typedef struct {
    const Problem *problem;
    const Plan *base;
    Plan gift;   /* the donor's routes, still on its vehicles */
    bool *given; /* per stop: it or another of its group is on those */
    Plan child;
    double *losses; /* per route of the base, the share of its visits that are given */
} Crossover;

static void give_route(Crossover *cross, const Route *route)
{
    const Problem *problem = cross->problem;
    plan_add_route(&cross->gift, route->vehicle, route->visits, route->count);
    for (const Visit *visit = route->visits; visit < route->visits + route->count; visit++)
        for (int stop = is_stop(*visit) ? request_of(problem, *visit) : NONE;
             stop != NONE && !cross->given[stop]; stop = request_next_option(problem, stop)) {
            cross->given[stop] = true;
            if (problem->stops[stop].partner != NONE)
                cross->given[problem->stops[stop].partner] = true;
        }
}

static void choose_gift(Crossover *cross, const Plan *donor, const Nearby *nearby, int anchor, int stops)
{
    const Problem *problem = cross->problem;
    int *route_of = plan_route_of_stops(problem, donor);
    Walk walk = {0};
    walk_start(&walk, nearby, problem->sketch[problem->stops[anchor].place]);
    for (const Box *leaf; stops > 0 && (leaf = walk_next(&walk, INFINITY));)
        for (int i = leaf->first; i < leaf->first + leaf->count && stops > 0; i++) {
            int stop = nearby->stops[i].index;
            if (route_of[stop] == NONE || cross->given[stop])
                continue;
            give_route(cross, &donor->routes[route_of[stop]]);
            stops -= donor->routes[route_of[stop]].count;
        }
    walk_free(&walk);
    free(route_of);
}

/* The child gets the base's routes at the same indices, without the given stops and any emptied trips. */
static void keep_the_rest(Crossover *cross)
{
    for (int r = 0; r < cross->base->route_count; r++) {
        const Route *route = &cross->base->routes[r];
        plan_add_route(&cross->child, route->vehicle, route->visits, route->count);
        Route *own = &cross->child.routes[r];
        own->count = 0;
        for (const Visit *visit = route->visits; visit < route->visits + route->count; visit++)
            if (is_stop(*visit) ? !cross->given[*visit] : own->count && is_stop(own->visits[own->count - 1]))
                own->visits[own->count++] = *visit;
        own->count -= own->count && !is_stop(own->visits[own->count - 1]);
        own->changed = own->count < route->count;
        cross->losses[r] = 1 - (double)own->count / route->count;
    }
}

/* What is left of such a route is seldom worth a vehicle. */
static void dissolve_remnants(Crossover *cross)
{
    for (int r = 0; r < cross->base->route_count; r++)
        if (cross->losses[r] > DISSOLVING_LOSS)
            cross->child.routes[r].count = 0;
}

/* An idle vehicle of the kind or, failing that, the one that has lost most. The donor had enough of them. */
static int find_vehicle(const Crossover *cross, const int *route_of, int kind)
{
    const Exact *exact = cross->problem->exact;
    int best = NONE;
    for (int i = 0; i < exact->kinds[kind].count; i++) {
        int vehicle = exact->kind_vehicles[exact->kinds[kind].first + i], route = route_of[vehicle];
        if (route == NONE || !cross->child.routes[route].count)
            return vehicle;
        if (route < cross->base->route_count &&
            (best == NONE || cross->losses[route] > cross->losses[route_of[best]]))
            best = vehicle;
    }
    return best;
}

static bool has_route(const int *kind_of, const Plan *plan, const int *route_of_stops, const Route *route)
{
    int index = route_of_stops[route->visits[0]];
    return index != NONE && kind_of[plan->routes[index].vehicle] == kind_of[route->vehicle] &&
           plan->routes[index].count == route->count &&
           !memcmp(plan->routes[index].visits, route->visits, (size_t)route->count * sizeof *route->visits);
}

static void add_gift(Crossover *cross)
{
    const Problem *problem = cross->problem;
    int *route_of = plan_route_of_vehicles(problem, cross->base);
    int *route_of_stops = plan_route_of_stops(problem, cross->base);
    for (const Route *route = cross->gift.routes; route < cross->gift.routes + cross->gift.route_count;
         route++) {
        int vehicle = find_vehicle(cross, route_of, problem->exact->kind_of[route->vehicle]);
        if (route_of[vehicle] != NONE)
            cross->child.routes[route_of[vehicle]].count = 0;
        route_of[vehicle] = cross->child.route_count;
        plan_add_route(&cross->child, vehicle, route->visits, route->count);
        cross->child.routes[route_of[vehicle]].changed =
            !has_route(problem->exact->kind_of, cross->base, route_of_stops, route);
    }
    free(route_of);
    free(route_of_stops);
}

Plan crossover(const Problem *problem, const Plan *base, const Plan *donor, const Nearby *nearby, int anchor,
               int stops)
{
    Crossover cross = {problem, base, .given = NEW(bool, problem->stop_count),
                       .losses = NEW(double, base->route_count)};
    choose_gift(&cross, donor, nearby, anchor, stops);
    keep_the_rest(&cross);
    dissolve_remnants(&cross);
    add_gift(&cross);
    plan_tidy(&cross.child);
    plan_free(&cross.gift);
    free(cross.given);
    free(cross.losses);
    return cross.child;
}
