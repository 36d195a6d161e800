/* What adding visits to one of a plan's routes would break and cost. */
#pragma once

#include "model/plan.h"

/* Edge i of a route leads to its visit i, and the last edge to its end. */
typedef struct {
    Visit visit;
    int edge;
} Addition;

typedef struct {
    int vehicle;
    bool alone;            /* as if the vehicle had no route */
    int count;             /* 0 for no insertion */
    Addition additions[3]; /* in the order in which they are driven */

    bool exact;
    unsigned broken; /* a bit for each Rule */
    double cost;     /* on top of the route's, in the input's units */
    Breach breaches[RULE_COUNT];
} Insertion;

/* Borrows the problem and the plan. The plan must be of sound shape, and may break rules. */
typedef struct Inserter Inserter;
Inserter *inserter_new(const Problem *problem, const Plan *plan);
void inserter_free(Inserter *inserter);

const Route *inserter_route(const Inserter *inserter, int vehicle); /* empty for an unused vehicle */
bool inserter_has_trip_left(Inserter *inserter, int vehicle);

/* Joins segments, so the time does not grow with the route. It knows loads, limits and each stop's first and
 * last time, and takes the vehicle to be allowed at the stops. */
void insertion_estimate(Inserter *inserter, Insertion *insertion);

/* The truth, in time linear in the route. */
void insertion_price(Inserter *inserter, Insertion *insertion);

/* `plan` is the one that the inserter borrows. A new route goes at its end. */
void insertion_apply(Inserter *inserter, const Insertion *insertion, Plan *plan);
