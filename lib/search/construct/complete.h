/* The last word on a plan, by exact prices and without any search. The plan breaks no rule. */
#pragma once

#include "model/plan.h"

/* Adds each required stop, and each with a priority, that fits without moving another. Afterwards none of
 * them is reported with "no obstacle". */
void complete_stops(const Problem *problem, Plan *plan);

/* Makes the changes that cost nothing and that a driver would make: it serves a door's stops together, and
 * drives a route the other way round if that is less time out. */
void complete_tidily(const Problem *problem, Plan *plan);
