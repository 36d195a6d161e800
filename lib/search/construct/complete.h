/* Adding stops to a plan that breaks no rule, by exact prices and without any search. */
#pragma once

#include "model/plan.h"

/* Adds each required stop, and each with a priority, that fits without moving another. Afterwards none of
 * them is reported with "no obstacle". */
void complete_stops(const Problem *problem, Plan *plan);
