/* Choosing the integer units of a problem. Private to lib/model. */
#pragma once

#include "model/exact.h"

/* Sets exact->scales and exact->move_cost. Needs exact->points and the sketch. */
void scales_choose(const Problem *problem, Exact *exact);

/* A type's rate for a term with the extras on the same basis, in the input's units. */
double scales_full_rate(const Problem *problem, const VehicleType *type, int term);
