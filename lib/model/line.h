/* Lines on the globe, such as a road. */
#pragma once

#include "base/list.h"
#include "model/problem.h"

/* Longitude and latitude in OpenStreetMap's own unit. */
#define POINTS_PER_DEGREE 1e7
#define METRES_PER_POINT 0.0111195 /* northwards */
typedef struct {
    int32_t x, y;
} Point;
typedef LIST(Point) Line;

/* Drops the points that lie within `metres` of the line through the others. Returns how many are left. */
int line_simplify(Point *points, int count, double metres);

/* Google's encoded polyline with five decimals, as in VROOM's `geometry`. The caller frees it. */
char *line_encode(const Point *points, int count);
/* Appends the points of one with six decimals, as routing servers give them. False if it is malformed. */
bool line_decode(const char *text, Line *line);

static inline Point point_of(Place place)
{
    return (Point){(int32_t)lround(remainder(place.x, 360) * POINTS_PER_DEGREE),
                   (int32_t)lround(place.y * POINTS_PER_DEGREE)};
}

static inline Place place_of(Point point)
{
    return (Place){point.x / POINTS_PER_DEGREE, point.y / POINTS_PER_DEGREE, 0};
}

/* A flat map in metres east and north of an origin, which is true enough for some tens of kilometres. */
typedef struct {
    Point origin;
    double across; /* metres per point eastwards */
} Plane;

static inline Plane plane_at(Point origin)
{
    return (Plane){origin, METRES_PER_POINT * cos(origin.y * (M_PI / 180 / POINTS_PER_DEGREE))};
}

static inline Place plane_place(Plane plane, Point point)
{
    return (Place){((double)point.x - plane.origin.x) * plane.across,
                   ((double)point.y - plane.origin.y) * METRES_PER_POINT, 0};
}

static inline double plane_metres(Plane plane, Point a, Point b)
{
    double x = ((double)a.x - b.x) * plane.across, y = ((double)a.y - b.y) * METRES_PER_POINT;
    return sqrt(x * x + y * y);
}

static inline double points_apart(Point a, Point b)
{
    return plane_metres(plane_at(a), a, b);
}

static inline Point point_between(Point a, Point b, double share)
{
    return (Point){(int32_t)lround(a.x + share * ((double)b.x - a.x)),
                   (int32_t)lround(a.y + share * ((double)b.y - a.y))};
}

/* The share of the way from a to b at which the origin is nearest, and how near it is. */
static inline double segment_foot(Place a, Place b, double *metres)
{
    double dx = b.x - a.x, dy = b.y - a.y, along = -(a.x * dx + a.y * dy), square = dx * dx + dy * dy;
    double share = along <= 0 ? 0 : along >= square ? 1 : along / square;
    double x = a.x + share * dx, y = a.y + share * dy;
    *metres = sqrt(x * x + y * y);
    return share;
}
