/* Apart from the rest, so that a tool that only checks needs no map library. */
#include "roads/roads.h"

/* The first address among the pickups, or among the other stops, if none of them has a position. A stop
 * without one among others that have one is merely left out. */
static const char *first_of_unplaced(const Problem *problem, bool pickups)
{
    const char *address = NULL;
    for (const Stop *stop = problem->stops; stop < problem->stops + problem->stop_count; stop++) {
        if ((stop->kind == STOP_PICKUP) != pickups)
            continue;
        if (!stop->bad_position)
            return NULL;
        if (!address && *problem->addresses[stop->place])
            address = problem->addresses[stop->place];
    }
    return address;
}

bool roads_check_addresses(const Problem *problem, Error *error)
{
    if (!problem->addresses)
        return true;
    const char *address = first_of_unplaced(problem, false);
    address = address ? address : first_of_unplaced(problem, true);
    for (int i = 0; i < problem->site_count; i++)
        if (*problem->addresses[problem->sites[i].place])
            address = problem->addresses[problem->sites[i].place];
    for (int i = 0; i < problem->type_count; i++)
        if (problem->types[i].start >= 0 && *problem->addresses[problem->types[i].start])
            address = problem->addresses[problem->types[i].start];
    return !address ||
           error_input(error,
                       "\"%.200s\" is an address without a position; give --map with an OpenStreetMap "
                       "extract of the area, or the columns lat and lon",
                       address);
}
