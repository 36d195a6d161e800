/* Apart from the rest, so that a tool that only checks needs no map library. */
#include "roads/roads.h"

/* A stop without a position among others that have one is merely left out. */
bool roads_check_addresses(const Problem *problem, Error *error)
{
    const char *address = NULL;
    bool some_placed = false;
    for (int i = 0; problem->addresses && i < problem->stop_count; i++) {
        some_placed |= !problem->stops[i].bad_position;
        if (!address && *problem->addresses[problem->stops[i].place])
            address = problem->addresses[problem->stops[i].place];
    }
    if (some_placed)
        address = NULL;
    for (int i = 0; problem->addresses && i < problem->type_count; i++)
        if (problem->types[i].start >= 0 && *problem->addresses[problem->types[i].start])
            address = problem->addresses[problem->types[i].start];
    return !address ||
           error_input(error,
                       "\"%.200s\" is an address without a position; give --map with an OpenStreetMap "
                       "extract of the area, or the columns lat and lon",
                       address);
}
