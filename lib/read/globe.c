#include "read/globe.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "base/text.h"
#include "model/geometry.h"

/* A bitmap of the world from Natural Earth, made by make/land-mask. The assembler skips its header. */
enum { MASK_COLUMNS = 720, MASK_ROWS = 360, SQUARES_PER_DEGREE = 2 };
__asm__(".pushsection .rodata\nLAND_MASK:\n.incbin \"lib/read/land.pbm\", 11\n.popsection");
extern const unsigned char LAND_MASK[MASK_ROWS][MASK_COLUMNS / 8] __attribute__((visibility("hidden")));

static const double TOO_FAR = 1e6; /* metres */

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

bool globe_has_land(Place place)
{
    if (!is_on_globe(place))
        return false;
    int row = MIN((int)((90 - place.y) * SQUARES_PER_DEGREE), MASK_ROWS - 1);
    int column = (int)((place.x + 180) * SQUARES_PER_DEGREE) % MASK_COLUMNS;
    return LAND_MASK[row][column / 8] >> (7 - column % 8) & 1;
}

static double degrees_apart(Place a, Place b)
{
    return fabs(a.x - b.x) + fabs(a.y - b.y);
}

static bool is_origin(Place place)
{
    return place.x == 0 && place.y == 0;
}

static Place swapped(Place place)
{
    return (Place){place.y, place.x, 0};
}

static bool lands_if_swapped(Place place)
{
    return !globe_has_land(place) && globe_has_land(swapped(place));
}

static bool has_road_times(const Problem *problem)
{
    return problem->profiles->matrices[MATRIX_DURATION].present;
}

bool globe_check(Problem *problem, Error *error)
{
    int home = problem->type_count ? problem->types->reload_at : NONE;
    home = home == NONE && problem->type_count ? problem->types->start : home;
    if (problem->geometry != GEOMETRY_GLOBE || home == NONE)
        return true;
    Place depot = problem->places[home];
    bool adrift = lands_if_swapped(depot);
    const char *first = NULL;
    int count = 0;
    for (const Stop *stop = problem->stops; stop < problem->stops + problem->stop_count; stop++) {
        Place place = problem->places[stop->place];
        double away = degrees_apart(place, depot);
        if (!has_road_times(problem) && away > 10 && is_origin(depot))
            return error_input(
                error, "the depot is at latitude 0, longitude 0, where a failed address search puts it");
        bool nearer = away > 2 && degrees_apart(swapped(place), depot) < away / 4;
        if ((nearer || (adrift && lands_if_swapped(place))) && !count++)
            first = stop->id;
    }
    if (count)
        problem_warn(
            problem,
            "warning: latitude and longitude look swapped for %s%d of the %d stops, such as \"%.80s\"",
            adrift ? "the depot, or for " : "", count, problem->stop_count, first);
    return true;
}

typedef struct {
    Place *places;
    int count;
} Depots;

/* Rounded to a tenth of a degree, so that a fleet that starts from its drivers' homes has few. */
static Depots depots_of(const Problem *problem)
{
    Depots depots = {NEW(Place, 2 * problem->type_count), 0};
    Names seen = {0};
    for (int i = 0; i < 2 * problem->type_count; i++) {
        int index = i % 2 ? problem->types[i / 2].end : problem->types[i / 2].start;
        if (index < 0 || isnan(problem->places[index].x))
            continue;
        Place *next = &depots.places[depots.count];
        *next =
            (Place){rint(problem->places[index].x * 10) / 10, rint(problem->places[index].y * 10) / 10, 0};
        depots.count += names_add_bytes(&seen, next, sizeof *next, depots.count) == depots.count;
    }
    names_free(&seen);
    return depots;
}

static bool has_depot_within(Depots depots, Place place, double metres)
{
    enum { LONGEST_DEGREE = 112000, SHORTEST_DEGREE_OF_LATITUDE = 110000 };
    for (const Place *depot = depots.places; depot < depots.places + depots.count; depot++)
        if (degrees_apart(*depot, place) * LONGEST_DEGREE <= metres ||
            (fabs(depot->y - place.y) * SHORTEST_DEGREE_OF_LATITUDE <= metres &&
             globe_metres(*depot, place) <= metres))
            return true;
    return false;
}

void globe_mark_positions(Problem *problem)
{
    /* Beside JSON's matrices a location is only a label. */
    if (problem->geometry != GEOMETRY_GLOBE || has_road_times(problem))
        return;
    Depots depots = depots_of(problem);
    bool endless = depots.count > 0;
    for (const VehicleType *type = problem->types; type < problem->types + problem->type_count; type++)
        endless &= type->shift_end == INFINITY && type->max_duration == INFINITY;
    /* No land is this near to 0, 0, so the day is a made-up one around that point. */
    bool around_origin = has_depot_within(depots, (Place){0}, TOO_FAR / 2);
    for (Stop *stop = problem->stops; stop < problem->stops + problem->stop_count; stop++) {
        Place place = problem->places[stop->place];
        stop->bad_position |= (is_origin(place) && !around_origin) ||
                              (endless && !isnan(place.x) && !has_depot_within(depots, place, TOO_FAR));
    }
    free(depots.places);
}
