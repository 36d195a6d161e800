/* How the search changes as a run goes on. All of it follows from the plan's stamp. */
#pragma once

#include "search/local.h"

/* For a neighbourhood of the plan; 0 if the plan takes only improvements. */
double cooling_heat(const Problem *problem, const Plan *plan);

/* `score` is the plan's. `bound` is one on its makespan, if that is the objective. */
Aim cooling_aim(const Problem *problem, const Plan *plan, Score score, Ticks bound);
