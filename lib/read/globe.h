/* Whether latitudes and longitudes make sense. Private to lib/read. */
#pragma once

#include "model/problem.h"

bool is_on_globe(Place place);
double globe_metres(Place a, Place b);

/* Whether there is land, other than polar ice, in the place's square of half a degree. */
bool globe_has_land(Place place);

/* Warns if latitudes and longitudes look swapped, and refuses a depot at 0, 0 that is far from the stops. */
bool globe_check(Problem *problem, Error *error);

/* Sets `bad_position` on the stops at 0, 0, and on those over 1,000 km from every depot if no shift has an
 * end. For a problem that has been read, and has no OSRM table yet. */
void globe_mark_positions(Problem *problem);
