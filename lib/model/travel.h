/* Getting from one place to another. Needs the matrices' cells, where the profile has matrices. */
#pragma once

#include "model/exact.h"
#include "model/geometry.h"

/* All 0 if it is unreachable. */
typedef struct {
    Length distance;
    Ticks time;
    int64_t toll; /* the cell of the profile's cost matrix */
    bool unreachable;
} Leg;

static inline Leg travel_join(Leg a, Leg b)
{
    return (Leg){a.distance + b.distance, a.time + b.time, a.toll + b.toll, a.unreachable || b.unreachable};
}

/* For a vehicle of `type`. A leg from or to NONE is free, and `to` may be ANY_DEPOT. */
Leg travel_leg(const Problem *problem, int type, int from, int to);

/* The legs along `places`, which has count + 1 entries. Much faster than one call each. */
void travel_legs(const Problem *problem, int type, const int *places, int count, Leg *legs);

/* For the legs from one place to many, the sum of distance, time and toll by `weights`, unrounded, and
 * INFINITY if unreachable. Returns a factor above 0 that the row is still to be multiplied by. */
double travel_row(const Problem *problem, int type, int from, const Points *to, const double weights[3],
                  double *row);

/* What the leg adds to the cost of a route, waiting and paid time aside. */
double travel_cost(const Problem *problem, int type, Leg leg);

/* Where a vehicle of `type` ends after the place `last`: a place, or NONE. */
int travel_end(const Problem *problem, int type, int last);
