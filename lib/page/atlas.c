#include "page/atlas.h"

#include <stdlib.h>

#include "model/geometry.h"

bool atlas_is_globe(const Problem *problem)
{
    return problem->geometry == GEOMETRY_GLOBE || problem->geometry == GEOMETRY_GEO;
}

/* To about ten metres, which is finer than TSPLIB's minutes. */
static double degrees(double radians)
{
    return round(radians * 180 / M_PI * 1e4) / 1e4;
}

Place atlas_position(const Problem *problem, int place)
{
    if (place < 0)
        return (Place){.x = NAN};
    Place at = problem->places[place];
    if (problem->geometry == GEOMETRY_GEO) {
        at = geometry_point(GEOMETRY_GEO, at);
        at = (Place){.x = degrees(at.x), .y = degrees(at.y)};
    }
    if (!atlas_is_globe(problem))
        return at;
    return fabs(at.y) <= 90 ? (Place){.x = remainder(at.x, 360), .y = at.y} : (Place){.x = NAN};
}

int *atlas_depots(const Problem *problem, int *count)
{
    bool *listed = NEW(bool, problem->place_count);
    int *depots = NULL, capacity = 0;
    *count = 0;
    for (const VehicleType *type = problem->types; type < problem->types + problem->type_count; type++) {
        const int places[] = {type->start, type->reload_at, type->end};
        for (int i = 0; i < COUNT_OF(places); i++) {
            if (places[i] < 0 || listed[places[i]])
                continue;
            listed[places[i]] = true;
            APPEND(depots, *count, capacity, places[i]);
        }
    }
    free(listed);
    return depots;
}
