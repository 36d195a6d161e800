/* A part of a plan to optimise again, and the result of doing so. */
#pragma once

#include "model/plan.h"

enum { CHILD = -1 }; /* as a member: a new plan, which must earn its place in the population */

/* Its `stops` may move between its `vehicles`, or in and out of the plan. The other stops on those vehicles'
 * routes stay in their frozen runs. Two neighbourhoods overlap if they share a vehicle or a stop. */
typedef struct {
    int round;  /* of the plan that it is a part of */
    int group;  /* candidates of one group compete for one pick */
    int rank;   /* within the group, 0 for the most promising; NONE until a ranker sets it */
    int anchor; /* the stop that it was grown from */
    int seed;
    int steps;   /* of search to spend on it */
    double heat; /* the temperature, relative to its own distances; 0 keeps only improvements */
    int vehicle_count, stop_count;
    int *vehicles; /* nearest first, then the spare ones */
    int *stops;    /* on those vehicles' routes, or unplanned */
    Tactic tactic; /* for the run, if this one is picked; or zeroed */
    Plan *
        base; /* NULL, or the routes that it is a part of in the place of the plan's; some may break a rule */
    int member; /* with a base: the one of the population that the result replaces, or CHILD */
} Neighbourhood;

void neighbourhood_free(Neighbourhood *neighbourhood);

enum { UNPRICED = -1 }; /* the cost of a patch that predicts none */

/* New routes for some vehicles. */
typedef struct {
    int round;     /* of the plan that it applies to */
    Route *routes; /* one for each vehicle that was searched; an empty one frees the vehicle */
    int route_count;
    int *dropped; /* the stops that were on those routes and now are on none */
    int dropped_count;
    Cost cost;     /* of its routes, as the search predicts it */
    int64_t steps; /* spent on it */
    double gain;   /* what it saves, in the input's units; a required stop counts as a large price */
    /* The best state that annealing passed through. It may become the run's best plan, but the run goes on
     * from the other patches. */
    bool peak;
    Tactic tactic; /* its neighbourhood's */
    bool whole;    /* its routes are all those of a plan, for the population, */
    int member;    /* as in its neighbourhood */
} Patch;

void patch_free(Patch *patch);
