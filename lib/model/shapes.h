/* How a plan looks on the ground: the roads that its legs follow, and the map around them. */
#pragma once

#include "model/line.h"

/* From one place's nearest road to the other's, for the vehicles of one profile. */
typedef struct {
    int profile, from, to;
    Span points;
} LegShape;

/* Those up to FEATURE_COAST are lines, a lake is a ring, and the rest are named points. A coast has the land
 * on its left. */
typedef enum {
    FEATURE_MOTORWAY,
    FEATURE_MAIN_ROAD,
    FEATURE_STREET,
    FEATURE_SERVICE_ROAD,
    FEATURE_PATH,
    FEATURE_FERRY,
    FEATURE_RIVER,
    FEATURE_COAST,
    FEATURE_LAKE,
    FEATURE_CITY,
    FEATURE_TOWN,
    FEATURE_DISTRICT,
    FEATURE_VILLAGE,
    FEATURE_HAMLET,
    FEATURE_KINDS
} FeatureKind;

typedef struct {
    int kind;
    const char *name; /* may be empty; it comes from a file that anyone can edit */
    Span points;
} Feature;

/* Starts zeroed. */
typedef struct {
    LIST(LegShape) legs; /* in the order that shapes_sort gives */
    LIST(Feature) features;
    Line points;
    Arena names;
} Shapes;

/* Copies the points, but for those within `tolerance` metres of the line through the others. */
Span shapes_add_line(Shapes *shapes, const Point *points, int count, double tolerance);
void shapes_sort(Shapes *shapes);
/* In Shapes.points; none if the leg is not known. */
Span shapes_leg(const Shapes *shapes, int profile, int from, int to);
void shapes_free(Shapes *shapes); /* and zeroes them */
