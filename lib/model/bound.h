/* A lower bound on the makespan. Needs the matrices' cells. */
#pragma once

#include "model/plan.h"

/* No plan that serves the same stops has a shorter longest route. */
Ticks bound_makespan(const Problem *problem, const Plan *plan);

/* Per stop, the least duration of any route that serves it. The caller frees them. */
Ticks *bound_solo_times(const Problem *problem);
/* The largest of those among the plan's stops: a quicker and weaker bound. */
Ticks bound_of_stops(const Ticks *solo_times, const Plan *plan);
