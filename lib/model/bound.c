#include "model/bound.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "model/travel.h"

/* Legs that may be looked at. Beyond them a stop's bound is its service alone. */
static const double MOST_LEGS = 2e7;

static Ticks leg_time(const Problem *problem, int type, int from, int to, bool backwards)
{
    Leg leg = backwards ? travel_leg(problem, type, to, from) : travel_leg(problem, type, from, to);
    return leg.unreachable ? ENDLESS : leg.time;
}

/* Rounding, like a matrix, can make a detour quicker than the direct leg. */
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
        int type = problem->vehicles[exact->kind_vehicles[exact->kinds[kind].first]].type;
        legs += places * (direct_is_quickest(problem, type) ? 2 : places);
    }
    for (int stop = 0; stop < problem->stop_count; stop++)
        solo[stop] = legs <= MOST_LEGS ? ENDLESS : exact->uses.crews ? 0 : exact->stops[stop].service;
    for (int kind = 0; legs <= MOST_LEGS && kind < exact->kind_count; kind++) {
        int vehicle = exact->kind_vehicles[exact->kinds[kind].first], type = problem->vehicles[vehicle].type;
        quickest_times(problem, type, false, there);
        quickest_times(problem, type, true, back);
        for (int stop = 0; stop < problem->stop_count; stop++) {
            int place = problem->stops[stop].place;
            Ticks time =
                there[place] + route_task(problem, problem->types[type].crew, stop).service + back[place];
            if (route_fits_pin(problem, vehicle, stop) &&
                (problem->stops[stop].skill_cost != HARD || route_has_skills(problem, vehicle, stop)))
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
            if (route->visits[i] != RELOAD && solo_times[route->visits[i]] < ENDLESS)
                bound = MAX(bound, solo_times[route->visits[i]]);
    return bound;
}

Ticks bound_makespan(const Problem *problem, const Plan *plan)
{
    Ticks *solo_times = bound_solo_times(problem), bound = bound_of_stops(solo_times, plan);
    free(solo_times);
    return bound;
}
