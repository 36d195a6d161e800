#include "model/geometry.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "base/vectorised.h"
#include "model/exact.h"
#include "model/matrix.h"

static const double DEGREE = M_PI / 180, TSPLIB_PI = 3.141592, TSPLIB_RADIUS = 6378.388;

/* TSPLIB writes an angle as degrees.minutes. */
static double tsplib_radians(double angle)
{
    return TSPLIB_PI * (trunc(angle) + 5 * (angle - trunc(angle)) / 3) / 180;
}

static Place on_sphere(double longitude, double latitude)
{
    return (Place){cos(latitude) * cos(longitude), cos(latitude) * sin(longitude), sin(latitude)};
}

Place geometry_point(int geometry, Place place)
{
    if (geometry == GEOMETRY_GLOBE)
        return on_sphere(place.x * DEGREE, place.y * DEGREE);
    if (geometry == GEOMETRY_GEO)
        return (Place){tsplib_radians(place.x), tsplib_radians(place.y), 0};
    return place;
}

/* asin by its series, for the legs under 250 km that nearly all are. */
static const double SHORT_CHORD = 0.04;
static inline double arc_of_short_chord(double chord)
{
    double square = chord * chord / 4;
    return chord * (1 + square * (1.0 / 6 + square * (3.0 / 40 + square * (15.0 / 336))));
}

static double arc_of_chord(double chord)
{
    return chord > SHORT_CHORD ? 2 * asin(MIN(chord / 2, 1.0)) : arc_of_short_chord(chord);
}

static double unstretched(const Problem *problem, const Place *a, const Place *b)
{
    double dx = fabs(a->x - b->x), dy = fabs(a->y - b->y), dz = fabs(a->z - b->z);
    switch (problem->geometry) {
    case GEOMETRY_GLOBE:
        return EARTH_RADIUS * arc_of_chord(sqrt(dx * dx + dy * dy + dz * dz));
    case GEOMETRY_MANHATTAN:
        return geometry_round(problem->rounding, dx + dy + dz);
    case GEOMETRY_MAXIMUM:
        return geometry_round(problem->rounding, MAX(dx, MAX(dy, dz)));
    case GEOMETRY_ATT:
        return ceil(sqrt((dx * dx + dy * dy) / 10));
    case GEOMETRY_GEO: {
        double cosine = ((1 + cos(dx)) * cos(dy) - (1 - cos(dx)) * cos(a->y + b->y)) / 2;
        return a == b ? 0 : floor(TSPLIB_RADIUS * acos(CLAMP(cosine, -1.0, 1.0)) + 1);
    }
    default:
        return 0;
    }
}

double geometry_other_distance(const Problem *problem, const Place *a, const Place *b)
{
    return isnan(a->x) || isnan(b->x) ? 0 : problem->stretch * unstretched(problem, a, b);
}

Points geometry_points(const Problem *problem, const int *places, int count, Arena *arena)
{
    double *cells = ARENA_NEW(arena, double, 3 * count);
    Points points = {count, ARENA_NEW(arena, int, count), cells, cells + count, cells + 2 * count, true};
    for (int i = 0; i < count; i++) {
        points.places[i] = MAX(places[i], 0);
        Place point = problem->exact->points[points.places[i]];
        points.x[i] = point.x;
        points.y[i] = point.y;
        points.z[i] = point.z;
        points.complete &= !isnan(point.x);
    }
    return points;
}

/* Returns whether all are short chords. */
VECTORISED static bool straight_row(const Problem *problem, Place from, const Points *points,
                                    double *restrict row)
{
    const double *x = points->x, *y = points->y, *z = points->z, stretch = problem->stretch;
    int count = points->count;
    int64_t long_chords = 0;
    for (int i = 0; i < count; i++) {
        double dx = from.x - x[i], dy = from.y - y[i], dz = from.z - z[i];
        row[i] = sqrt(dx * dx + dy * dy + dz * dz);
    }
    if (problem->geometry == GEOMETRY_GLOBE) {
        for (int i = 0; i < count; i++) {
            long_chords += row[i] > SHORT_CHORD;
            row[i] = stretch * (EARTH_RADIUS * arc_of_short_chord(row[i]));
        }
    } else if (problem->rounding == ROUNDING_EXACT) {
        for (int i = 0; i < count; i++)
            row[i] *= stretch;
    } else {
        double parts = problem->rounding == ROUNDING_DIMACS ? 10 : 1, part = stretch / parts;
        double half = problem->rounding == ROUNDING_NINT ? 0.5 : 0;
        for (int i = 0; i < count; i++)
            row[i] = part * floor(row[i] * parts + half);
    }
    return !long_chords;
}

void geometry_row(const Problem *problem, int from, const Points *points, double *row)
{
    const Place *all = problem->exact->points;
    bool straight = problem->geometry == GEOMETRY_GLOBE ||
                    (problem->geometry == GEOMETRY_EUCLID && problem->rounding != ROUNDING_CEIL);
    if (straight && points->complete && !isnan(all[from].x) && straight_row(problem, all[from], points, row))
        return;
    for (int i = 0; i < points->count; i++)
        row[i] = geometry_distance(problem, &all[from], &all[points->places[i]]);
}

double geometry_diameter(const Problem *problem, const Place *points)
{
    if (problem->geometry == GEOMETRY_GEO)
        return problem->stretch * (TSPLIB_RADIUS * M_PI + 1);
    Place low = {NAN, NAN, NAN}, high = low;
    for (int i = 0; i < problem->place_count; i++) {
        Place at = points[i];
        if (isnan(at.x))
            continue;
        low = (Place){fmin(low.x, at.x), fmin(low.y, at.y), fmin(low.z, at.z)};
        high = (Place){fmax(high.x, at.x), fmax(high.y, at.y), fmax(high.z, at.z)};
    }
    return geometry_distance(problem, &low, &high);
}

Place *geometry_positions(const Problem *problem, Arena *arena)
{
    Place *positions = ARENA_NEW(arena, Place, problem->place_count), stand_in = {0};
    bool *is_bad = ARENA_NEW(arena, bool, problem->place_count);
    for (int i = 0; i < problem->stop_count; i++)
        is_bad[problem->stops[i].place] = true;
    for (int i = 0; i < problem->stop_count; i++)
        is_bad[problem->stops[i].place] &= problem->stops[i].bad_position != 0;
    for (const VehicleType *type = problem->types; type < problem->types + problem->type_count; type++)
        for (int i = 0, depots[] = {type->start, type->end, type->reload_at}; i < COUNT_OF(depots); i++)
            if (depots[i] >= 0)
                is_bad[depots[i]] = false;
    for (int i = 0; i < problem->site_count; i++)
        is_bad[problem->sites[i].place] = false;
    for (int i = problem->place_count - 1; i >= 0; i--)
        stand_in = is_bad[i] ? stand_in : problem->places[i];
    for (int i = 0; i < problem->place_count; i++)
        positions[i] = is_bad[i] ? stand_in : problem->places[i];
    return positions;
}

static int by_position(const void *left, const void *right, void *places)
{
    int one = *(const int *)left, other = *(const int *)right;
    Place a = ((const Place *)places)[one], b = ((const Place *)places)[other];
    return a.x != b.x ? COMPARE(a.x, b.x) : a.y != b.y ? COMPARE(a.y, b.y) : one - other;
}

int *geometry_doors(const Problem *problem, Arena *arena)
{
    const Place *places = problem->places;
    int *doors = ARENA_NEW(arena, int, problem->place_count), *sorted = NEW(int, problem->place_count),
        count = 0;
    for (int i = 0; i < problem->place_count; i++) {
        doors[i] = i;
        if (problem->source == SOURCE_CSV && !isnan(places[i].x))
            sorted[count++] = i;
    }
    qsort_r(sorted, (size_t)count, sizeof *sorted, by_position, problem->places);
    for (const int *at = sorted + 1; at < sorted + count; at++)
        if (places[at[0]].x == places[at[-1]].x && places[at[0]].y == places[at[-1]].y)
            doors[at[0]] = doors[at[-1]];
    free(sorted);
    return doors;
}

bool geometry_is_complete(const Problem *problem)
{
    Arena arena = {0};
    const Place *positions = geometry_positions(problem, &arena);
    bool complete = true;
    for (int i = 0; i < problem->place_count; i++)
        complete &= problem->geometry != GEOMETRY_NONE && !isnan(positions[i].x);
    arena_free(&arena);
    return complete;
}

/* The azimuthal equidistant projection about the places' centre, which the date line does not cut. */
static void sketch_globe(Problem *problem)
{
    Place sum = {0}, *sketch = problem->sketch;
    for (int i = 0; i < problem->place_count; i++) {
        sketch[i] = geometry_point(GEOMETRY_GLOBE, sketch[i]);
        sum = (Place){sum.x + sketch[i].x, sum.y + sketch[i].y, sum.z + sketch[i].z};
    }
    double longitude = atan2(sum.y, sum.x), latitude = atan2(sum.z, hypot(sum.x, sum.y));
    Place east = on_sphere(longitude + M_PI_2, 0), north = on_sphere(longitude, latitude + M_PI_2);
    Place up = on_sphere(longitude, latitude);
    for (int i = 0; i < problem->place_count; i++) {
        Place at = sketch[i];
        double x = at.x * east.x + at.y * east.y, y = at.x * north.x + at.y * north.y + at.z * north.z;
        double sine = hypot(x, y), angle = atan2(sine, at.x * up.x + at.y * up.y + at.z * up.z);
        double scale = EARTH_RADIUS * (sine > 0 ? angle / sine : 1);
        sketch[i] = (Place){x * scale, y * scale, 0};
    }
}

/* The square of the distance between two places that the sketch does not explain yet. */
static double unexplained(const Problem *problem, const Matrix *matrix, int a, int b)
{
    size_t size = (size_t)problem->place_count;
    double there = MIN(matrix->cells[(size_t)a * size + (size_t)b], matrix->top);
    double back = MIN(matrix->cells[(size_t)b * size + (size_t)a], matrix->top);
    double length = (there + back) / 2 * matrix_unit(matrix);
    double dx = problem->sketch[a].x - problem->sketch[b].x;
    return a == b ? 0 : MAX(length * length - dx * dx, 0.0);
}

static int farthest(const Problem *problem, const Matrix *matrix, int from)
{
    int best = from;
    for (int i = 0; i < problem->place_count; i++)
        if (unexplained(problem, matrix, from, i) > unexplained(problem, matrix, from, best))
            best = i;
    return best;
}

/* FastMap (Faloutsos and Lin 1995): each axis is the line through two far places. */
static void sketch_matrix(Problem *problem, const Matrix *matrix)
{
    double *along = NEW(double, problem->place_count);
    for (int axis = 0; axis < 2; axis++) {
        int a = farthest(problem, matrix, 0), b = farthest(problem, matrix, a);
        double span = unexplained(problem, matrix, a, b);
        for (int i = 0; i < problem->place_count; i++) {
            double square = unexplained(problem, matrix, a, i) + span - unexplained(problem, matrix, b, i);
            along[i] = span > 0 ? square / (2 * sqrt(span)) : 0;
        }
        for (int i = 0; i < problem->place_count; i++)
            *(axis ? &problem->sketch[i].y : &problem->sketch[i].x) = along[i];
    }
    free(along);
}

void geometry_sketch(Problem *problem)
{
    bool complete = geometry_is_complete(problem);
    problem->sketch = complete ? geometry_positions(problem, &problem->arena)
                               : ARENA_NEW(&problem->arena, Place, problem->place_count);
    if (!complete) {
        const Matrix *matrices = problem->profiles[0].matrices;
        for (int kind = 0; kind < MATRIX_KINDS; kind++)
            if (matrices[kind].cells) {
                sketch_matrix(problem, &matrices[kind]);
                break;
            }
    } else if (problem->geometry == GEOMETRY_GLOBE || problem->geometry == GEOMETRY_GEO) {
        sketch_globe(problem);
    } else {
        for (int i = 0; i < problem->place_count; i++)
            problem->sketch[i].z = 0;
    }
}
