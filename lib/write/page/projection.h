/* Where a problem's places are on a map. */
#pragma once

#include "model/problem.h"

bool projection_is_globe(const Problem *problem);

/* On the globe x is the longitude, -180 to 180, and y the latitude. x is NAN for NONE or an unknown place. */
Place projection_position(const Problem *problem, int place);
Place projection_stop(const Problem *problem, int stop); /* the same; a stop with a bad position has none */

/* The places at which vehicles start, reload or end, one for each position. The caller frees them. */
int *projection_depots(const Problem *problem, int *count);
