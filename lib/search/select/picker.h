/* What pick.c and spares.c share. */
#pragma once

#include "base/random.h"
#include "model/nearby.h"
#include "search/select/pick.h"
#include "search/tuning.h"

struct Picker {
    const Problem *problem;
    Nearby nearby;
    Walk walk;
    /* Per stop and vehicle, the last neighbourhood that took it, and the last round in which a first
     * candidate did. Both count on for ever, so nothing is cleared. */
    int64_t *stop_taken, *vehicle_taken, *stop_claimed, *vehicle_claimed, serial, round;
    int *kind_cursors; /* per kind, how many of its vehicles are known not to be spare */
    int *stops, *vehicles;
    int *by_time; /* the stops by the end of their windows; NULL until they are needed */

    const Plan *plan;
    PickOptions options;
    int *route_of_stops, *route_of_vehicles;
    int *unassigned, unassigned_count; /* unplanned, and more than optional */
    Random random;
};

static inline const Route *picker_route_of(const Picker *picker, int stop)
{
    return picker->route_of_stops[stop] == NONE ? NULL : &picker->plan->routes[picker->route_of_stops[stop]];
}

static inline bool picker_is_unassigned(const Picker *picker, int stop)
{
    return !picker_route_of(picker, stop) && !picker->problem->stops[stop].bad_position &&
           (picker->options.placing || problem_requires(picker->problem, stop) ||
            picker->problem->stops[stop].priority || picker->problem->stops[stop].aboard);
}

/* Whether the vehicle is allowed at the stop, large enough, and at work while it is open. */
bool picker_suits(const Problem *problem, int vehicle, int stop);

/* Adds idle vehicles to the neighbourhood, and claims them. */
void picker_claim_spares(Picker *picker, Neighbourhood *part);
