/* Whether latitudes and longitudes make sense. Private to lib/read. */
#pragma once

#include "model/problem.h"

bool is_on_globe(Place place);
double globe_metres(Place a, Place b);

/* Warns on stderr if latitudes and longitudes look swapped, and refuses a lone place at 0, 0. */
bool globe_check(const Problem *problem, Error *error);
