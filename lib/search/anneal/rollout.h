/* A whole run in one call, to learn what a tactic leads to. Its clock is its steps, so it is the same on any
 * machine. */
#pragma once

#include "model/neighbourhood.h"

/* For each part that offers a tactic, searches on from the plan `repeats` times, as `solve` would with one
 * worker. The plan breaks no rule. gains[part][repeat] becomes what the best plan saves, in percent of the
 * cost or the makespan; each required stop that it gains counts for several others. */
void rollouts(const Problem *problem, const Plan *plan, const Neighbourhood *parts, int count, int repeats,
              int workers, double *gains);
