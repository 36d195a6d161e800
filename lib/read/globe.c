#include "read/globe.h"

#include "model/geometry.h"

bool is_on_globe(Place place)
{
    /* Some maps of the Pacific count longitude on to 360. */
    return fabs(place.y) <= 90 && place.x >= -180 && place.x <= 360;
}

double globe_metres(Place a, Place b)
{
    static const Problem GLOBE = {.geometry = GEOMETRY_GLOBE, .stretch = 1};
    a = geometry_point(GEOMETRY_GLOBE, a);
    b = geometry_point(GEOMETRY_GLOBE, b);
    return geometry_distance(&GLOBE, &a, &b);
}

/* The ice and the open sea where the Americas, India and western Europe land when their axes are swapped. */
static bool is_deserted(Place place)
{
    static const struct {
        double south, north, west, east;
    } DESERTS[] = {{-90, -57, -180, 360}, {72, 90, -180, 360},  {-9, 4, 48.3, 55},
                   {-3, 11.5, 51.5, 72},  {12.9, 15, 52.3, 72}, {-9, 0.5, 44.5, 55}};
    for (int i = 0; i < COUNT_OF(DESERTS); i++)
        if (place.y > DESERTS[i].south && place.y < DESERTS[i].north && place.x > DESERTS[i].west &&
            place.x < DESERTS[i].east)
            return true;
    return false;
}

static double degrees_apart(Place a, Place b)
{
    return fabs(a.x - b.x) + fabs(a.y - b.y);
}

static bool is_origin(Place place)
{
    return place.x == 0 && place.y == 0;
}

bool globe_check(const Problem *problem, Error *error)
{
    if (problem->geometry != GEOMETRY_GLOBE || !problem->type_count)
        return true;
    Place depot = problem->places[problem->types->reload_at];
    bool estimated = !problem->profiles->matrices[MATRIX_DURATION].present;
    const char *first = NULL;
    int count = 0;
    for (const Stop *stop = problem->stops; stop < problem->stops + problem->stop_count; stop++) {
        Place place = problem->places[stop->place], swapped = {place.y, place.x, 0};
        double away = degrees_apart(place, depot);
        if (estimated && away > 10 && (is_origin(place) || is_origin(depot)))
            return error_input(
                error, "%s \"%.80s\" is at latitude 0, longitude 0, where a failed address search puts it",
                is_origin(place) ? "stop" : "the depot for stop", stop->id);
        if (((away > 2 && degrees_apart(swapped, depot) < away / 4) || is_deserted(place)) && !count++)
            first = stop->id;
    }
    if (count)
        note("warning: latitude and longitude look swapped for %s%d of the %d stops, such as \"%.80s\"",
             is_deserted(depot) ? "the depot, or for " : "", count, problem->stop_count, first);
    return true;
}
