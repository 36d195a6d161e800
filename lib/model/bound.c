#include "model/bound.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "model/travel.h"

/* Limits on the work. A problem that needs more legs than these gets a weaker bound, from service times
 * alone. */
static const double MOST_LEGS = 4e6;
static const double MOST_ROW_LEGS = 2.5e7; /* for legs by the row, which are faster */

static int type_of_kind(const Problem *problem, int kind)
{
    return problem->vehicles[exact_first_of_kind(problem, kind)].type;
}

static Ticks leg_time(const Problem *problem, int type, int from, int to, bool backwards)
{
    Leg leg = backwards ? travel_leg(problem, type, to, from) : travel_leg(problem, type, from, to);
    return leg.unreachable ? ENDLESS : leg.time;
}

/* With a matrix or with rounded distances, a way through other places can be quicker than the direct leg. */
static bool direct_is_quickest(const Problem *problem, int type)
{
    const Matrix *matrices = problem->profiles[problem->types[type].profile].matrices;
    bool rounded = problem->rounding == ROUNDING_NINT || problem->rounding == ROUNDING_DIMACS;
    return !matrices[MATRIX_DISTANCE].present && !matrices[MATRIX_DURATION].present &&
           !matrices[MATRIX_COST].present && !rounded;
}

/* Per place, the least driving time from the start or, backwards, to the end. */
static void quickest_times(const Problem *problem, int type, bool backwards, Ticks *times)
{
    int count = problem->place_count,
        depot = backwards ? problem->types[type].end : problem->types[type].start;
    for (int place = 0; place < count; place++) {
        times[place] = depot == ANY_DEPOT ? ENDLESS : leg_time(problem, type, depot, place, backwards);
        for (int i = 0; depot == ANY_DEPOT && i < problem->exact->depot_count; i++)
            times[place] = MIN(times[place], leg_time(problem, type, problem->exact->depots[i], place, true));
    }
    if (direct_is_quickest(problem, type))
        return;
    bool *settled = NEW(bool, count);
    for (int from = NONE, left = count; left > 0; left--) { /* Dijkstra's method */
        int next = NONE;
        for (int place = 0; place < count; place++) {
            if (settled[place])
                continue;
            if (from != NONE)
                times[place] =
                    MIN(times[place], times[from] + leg_time(problem, type, from, place, backwards));
            next = next == NONE || times[place] < times[next] ? place : next;
        }
        settled[from = next] = true;
    }
    free(settled);
}

Ticks *bound_solo_times(const Problem *problem)
{
    const Exact *exact = problem->exact;
    Ticks *solo = NEW(Ticks, problem->stop_count), *there = NEW(Ticks, 2 * problem->place_count);
    Ticks *back = there + problem->place_count;
    double places = problem->place_count, legs = 0;
    for (int kind = 0; kind < exact->kind_count; kind++) {
        legs += places * (direct_is_quickest(problem, type_of_kind(problem, kind)) ? 2 : places);
    }
    for (int stop = 0; stop < problem->stop_count; stop++)
        solo[stop] = legs <= MOST_LEGS ? ENDLESS : exact->uses.crews ? 0 : exact->visits[stop].service;
    for (int kind = 0; legs <= MOST_LEGS && kind < exact->kind_count; kind++) {
        int vehicle = exact_first_of_kind(problem, kind), type = problem->vehicles[vehicle].type;
        quickest_times(problem, type, false, there);
        quickest_times(problem, type, true, back);
        for (int stop = 0; stop < problem->stop_count; stop++) {
            int place = problem->stops[stop].place;
            Ticks time = there[place] + visit_for(problem, type, stop).service + back[place];
            if (visit_is_allowed(problem, vehicle, stop))
                solo[stop] = MIN(solo[stop], time);
        }
    }
    free(there);
    return solo;
}

Ticks bound_of_stops(const Ticks *solo_times, const Plan *plan)
{
    Ticks bound = 0;
    for (const Route *route = plan->routes; route < plan->routes + plan->route_count; route++)
        for (int i = 0; i < route->count; i++)
            if (is_stop(route->visits[i]) && solo_times[route->visits[i]] < ENDLESS)
                bound = MAX(bound, solo_times[route->visits[i]]);
    return bound;
}

/* Per place, the quickest leg to another place by any vehicle; all 0 if there are too many to look at. */
static double *shortest_legs(const Problem *problem, Arena *arena)
{
    const Exact *exact = problem->exact;
    int count = problem->place_count, *places = ARENA_NEW(arena, int, count);
    double *shortest = ARENA_NEW(arena, double, count), *row = ARENA_NEW(arena, double, count);
    if ((double)count * count * exact->kind_count > MOST_ROW_LEGS)
        return shortest;
    for (int place = 0; place < count; place++) {
        places[place] = place;
        shortest[place] = INFINITY;
    }
    Points points = geometry_points(problem, places, count, arena);
    for (int kind = 0; kind < exact->kind_count; kind++)
        for (int from = 0; from < count; from++) {
            double factor =
                travel_row(problem, type_of_kind(problem, kind), from, &points, (double[]){0, 1, 0}, row);
            row[from] = INFINITY;
            for (int to = 0; to < count; to++)
                shortest[to] = MIN(shortest[to], factor * row[to]);
        }
    return shortest;
}

/* The least total time, shared evenly among the vehicles: each stop's service, and the shortest leg into each
 * place that is visited, unless a vehicle may start there. */
static Ticks mean_work(const Problem *problem, const Plan *plan)
{
    Arena arena = {0};
    double *shortest = shortest_legs(problem, &arena), work = 0;
    bool open_start = false;
    for (const VehicleType *type = problem->types; type < problem->types + problem->type_count; type++) {
        open_start |= type->start == NONE;
        shortest[MAX(type->start, 0)] = 0;
    }
    for (const Route *route = plan->routes; route < plan->routes + plan->route_count; route++)
        for (int i = 0; i < route->count; i++) {
            if (!is_stop(route->visits[i]))
                continue;
            const ExactVisit *stop = &problem->exact->visits[route->visits[i]];
            work += problem->exact->uses.crews ? 0 : (double)stop->service;
            work += open_start || isinf(shortest[stop->place]) ? 0 : MAX(shortest[stop->place] - 1, 0.0);
            shortest[stop->place] = 0;
        }
    arena_free(&arena);
    return (Ticks)(work / problem->vehicle_count);
}

Ticks bound_makespan(const Problem *problem, const Plan *plan)
{
    Ticks *solo_times = bound_solo_times(problem), bound = bound_of_stops(solo_times, plan);
    free(solo_times);
    return plan->route_count ? MAX(bound, mean_work(problem, plan)) : 0;
}
