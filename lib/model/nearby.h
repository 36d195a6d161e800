/* Finding the stops near a point of the problem's sketch, with a k-d tree. */
#pragma once

#include "base/heap.h"
#include "model/problem.h"

typedef struct {
    float x, y;
    int index;
} NearbyStop;

typedef struct {
    float low_x, low_y, high_x, high_y;
    int first, count;
} Box;

typedef struct {
    NearbyStop *stops;
    Box *boxes; /* box i holds boxes 2i and 2i + 1; the root is 1 */
    int first_leaf;
    Place origin;
} Nearby;

/* Of the listed stops, or of all if `stops` is NULL. */
Nearby nearby_new(const Problem *problem, const int *stops, int count);
void nearby_free(Nearby *nearby);

/* Visits the leaves, a few stops each, from the nearest on. Starts zeroed, and keeps its memory between
 * walks. */
typedef struct {
    const Nearby *nearby;
    float x, y;
    Heap boxes;    /* by squared distance */
    uint32_t salt; /* decides between equally near boxes, so that not all walks at one address meet the same
                      stops */
} Walk;

void walk_start(Walk *walk, const Nearby *nearby, Place from);
/* NULL if no leaf is left whose squared distance is below `within`. */
const Box *walk_next(Walk *walk, float within);
void walk_free(Walk *walk);

/* Fills `found` with the stops nearest to `from`, the nearest first, and returns their number. */
enum { MOST_FOUND = 64 };
int nearby_find(Walk *walk, const Nearby *nearby, Place from, int wanted, int *found);
