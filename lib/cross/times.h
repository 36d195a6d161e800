/* Tables of driving times in single precision. They only screen moves: route_price decides. */
#pragma once

#include "base/numbers.h"
#include "base/vectorised.h"
#include "model/problem.h"

enum { LANES = 8 };

static inline int whole_lanes(int count)
{
    return (count + LANES - 1) & -LANES; /* in this form the compiler sees that a loop needs no remainder */
}

static inline __attribute__((always_inline)) float least_lane(const float lanes[LANES])
{
    float half[LANES / 2];
    for (int lane = 0; lane < LANES / 2; lane++)
        half[lane] = MIN(lanes[lane], lanes[lane + LANES / 2]);
    return MIN(MIN(half[0], half[2]), MIN(half[1], half[3]));
}

/* Each may be NONE, and a destination may be ANY_DEPOT. */
typedef struct {
    const int *places;
    int count;
} PlaceList;

/* Ticks for a vehicle of `type` from each row's place to each column's or, if `inward`, from each column's to
 * each row's; INFINITY where there is no road. A row has whole_lanes(columns.count) cells, none of them NAN.
 * The caller frees the table. */
float *times_table(const Problem *problem, int type, PlaceList rows, PlaceList columns, bool inward);
