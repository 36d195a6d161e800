/* A lower bound on the makespan. Needs the matrices' cells. */
#pragma once

#include "model/plan.h"

/* No plan that serves the same stops has a shorter longest route. */
Ticks bound_makespan(const Problem *problem, const Plan *plan);

/* The part of it that single stops set, in two steps. First, per stop, a time that any route through it takes
 * at least; the caller frees them. */
Ticks *bound_solo_times(const Problem *problem);
Ticks bound_of_stops(const Ticks *solo_times, const Plan *plan);
