/* Last touches to a plan that breaks no rule, by exact prices and without any search. */
#pragma once

#include "model/plan.h"

/* Makes the changes that cost nothing and that a driver would make: it serves a door's stops together, and
 * drives a route the other way round if that is less time out. */
void tidy_routes(const Problem *problem, Plan *plan);
