/* Distances from positions, and the flat sketch of a problem's places. */
#pragma once

#include "model/problem.h"

#define EARTH_RADIUS 6371008.8 /* the mean, in metres */

/* A place as geometry_distance wants it: on the globe, a unit vector. */
Place geometry_point(int geometry, Place place);

/* No distance between two of the points is larger. */
double geometry_diameter(const Problem *problem, const Place *points);

/* The places, with a harmless position for those that only stops with a bad one use. */
Place *geometry_positions(const Problem *problem, Arena *arena);

/* Per place, the first that is the same door. Each row of a spreadsheet has a place of its own, so there the
 * position decides; other formats give one door one place. */
int *geometry_doors(const Problem *problem, Arena *arena);

/* Whether all of geometry_positions are known. */
bool geometry_is_complete(const Problem *problem);

/* Fills problem->sketch from the positions or, where some are missing, from a matrix's cells. */
void geometry_sketch(Problem *problem);

static inline double geometry_round(int rounding, double length)
{
    /* Through integers, which needs no library call. A length is below 2^63 and never negative. */
    switch (rounding) {
    case ROUNDING_NINT:
        return (double)(int64_t)(length + 0.5);
    case ROUNDING_DIMACS:
        return (double)(int64_t)(length * 10) / 10;
    case ROUNDING_CEIL:
        return (double)(int64_t)length + ((double)(int64_t)length < length);
    default:
        return length;
    }
}

/* Between two points; 0 if either is unknown. */
double geometry_other_distance(const Problem *problem, const Place *a, const Place *b);
static inline double geometry_distance(const Problem *problem, const Place *a, const Place *b)
{
    double dx = a->x - b->x, dy = a->y - b->y, dz = a->z - b->z;
    if (problem->geometry != GEOMETRY_EUCLID || isnan(dx))
        return geometry_other_distance(problem, a, b);
    return problem->stretch * geometry_round(problem->rounding, sqrt(dx * dx + dy * dy + dz * dz));
}

/* Some places, laid out for vector instructions. A place below 0 stands for place 0. */
typedef struct {
    int count;
    int *places;
    double *x, *y, *z;
    bool complete; /* each has a position */
} Points;

Points geometry_points(const Problem *problem, const int *places, int count, Arena *arena);

/* geometry_distance from one place to each of the points. */
void geometry_row(const Problem *problem, int from, const Points *points, double *row);
