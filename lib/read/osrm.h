/* What OSRM's answers have in common, whether they come from a file or from a server. */
#pragma once

#include "read/json.h"

/* In metres. Moved further to its road, a place has the travel times of some other place. */
#define MAX_SNAP 1000.0

/* The point on a road to which a position was moved, and by how many metres. */
Place osrm_waypoint(Json *json, const Value *waypoint, double *moved);
