/* What the parts of picking share. */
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

static inline bool picker_has_claimed(const Picker *picker, int stop)
{
    const Route *route = picker_route_of(picker, stop);
    return (route ? picker->vehicle_claimed[route->vehicle] : picker->stop_claimed[stop]) == picker->round;
}

static inline bool picker_is_unassigned(const Picker *picker, int stop)
{
    return !picker_route_of(picker, stop) && !picker->problem->stops[stop].bad_position &&
           (picker->options.placing || problem_requires(picker->problem, stop) ||
            picker->problem->stops[stop].priority || picker->problem->stops[stop].aboard);
}

/* Sets the options that are left to suit the problem. */
void picker_fill_defaults(PickOptions *options, const Problem *problem, const Plan *plan);

/* Roughly how much longer a step takes than on a plain day. */
double picker_slowness(const Problem *problem, const Plan *plan);

/* All below works between these two. No stop or vehicle is claimed at first. */
void picker_begin(Picker *picker, const Plan *plan, PickOptions options);
void picker_end(Picker *picker);

/* The least recently tried of `rivals` unclaimed stops, or NONE. */
int picker_choose_anchor(Picker *picker, int rivals);

/* A whole neighbourhood, but for its round, group and heat. A group's further candidates share the spare
 * vehicles of its `leader`, and may overlap anything. */
Neighbourhood picker_grow(Picker *picker, int anchor, const Neighbourhood *leader);

/* Its parts. One neighbourhood at a time is open, and borrows its lists until it is closed. */
Neighbourhood picker_open_part(Picker *picker, int anchor);
void picker_take(Picker *picker, Neighbourhood *part, int stop);
void picker_gather(Picker *picker, Neighbourhood *part, int size, bool exclusive, bool choosy);
void picker_close_part(Picker *picker, Neighbourhood *part);

/* Whether the vehicle is allowed at the stop, large enough, and at work while it is open. */
bool picker_suits(const Problem *problem, int vehicle, int stop);

/* Adds idle vehicles to the neighbourhood, and claims them. */
void picker_claim_spares(Picker *picker, Neighbourhood *part);

/* A round of a population: a neighbourhood for each worker. */
void picker_pick_members(Picker *picker, const Plan *plan, PickOptions options, Neighbourhoods *parts);
