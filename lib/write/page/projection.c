#include "write/page/projection.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "model/geometry.h"

bool projection_is_globe(const Problem *problem)
{
    return problem->geometry == GEOMETRY_GLOBE || problem->geometry == GEOMETRY_GEO;
}

/* To about ten metres, which is finer than TSPLIB's minutes. */
static double degrees(double radians)
{
    return round(radians * 180 / M_PI * 1e4) / 1e4;
}

static Place projected(const Problem *problem, Place at)
{
    if (problem->geometry == GEOMETRY_GEO) {
        at = geometry_point(GEOMETRY_GEO, at);
        at = (Place){.x = degrees(at.x), .y = degrees(at.y)};
    }
    if (!projection_is_globe(problem))
        return at;
    return fabs(at.y) <= 90 ? (Place){.x = remainder(at.x, 360), .y = at.y} : (Place){.x = NAN};
}

Place projection_position(const Problem *problem, int place)
{
    return place < 0 ? (Place){.x = NAN} : projected(problem, problem->places[place]);
}

Place projection_stop(const Problem *problem, int stop)
{
    return problem->stops[stop].bad_position ? (Place){.x = NAN}
                                             : projected(problem, problem_position(problem, stop));
}

/* By position. Places without one come first, and no two of them are the same. */
static int compare_places(const void *left, const void *right, void *places)
{
    int i = *(const int *)left, j = *(const int *)right;
    Place a = ((const Place *)places)[i], b = ((const Place *)places)[j];
    if (isnan(a.x) || isnan(b.x))
        return !isnan(a.x) ? 1 : !isnan(b.x) ? -1 : i - j;
    return a.x != b.x ? COMPARE(a.x, b.x) : COMPARE(a.y, b.y);
}

int *projection_depots(const Problem *problem, int *count)
{
    int *depots = NEW(int, 3 * problem->type_count), listed = 0;
    for (const VehicleType *type = problem->types; type < problem->types + problem->type_count; type++) {
        const int places[] = {type->start, type->reload_at, type->end};
        for (int i = 0; i < COUNT_OF(places); i++)
            if (places[i] >= 0)
                depots[listed++] = places[i];
    }
    qsort_r(depots, (size_t)listed, sizeof *depots, compare_places, problem->places);
    *count = 0;
    for (int i = 0; i < listed; i++)
        if (!*count || compare_places(&depots[*count - 1], &depots[i], problem->places) != 0)
            depots[(*count)++] = depots[i];
    return depots;
}
