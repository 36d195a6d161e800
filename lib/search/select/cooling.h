/* How the search changes as a run goes on. All of it follows from the plan's stamp. */
#pragma once

#include "search/subproblem/subproblem.h"

/* For a neighbourhood of the plan; 0 if the plan takes only improvements. */
double cooling_heat(const Problem *problem, const Plan *plan);

/* The steps that the whole run will have, going by those so far. */
double cooling_forecast(const Plan *plan);

/* Whether the problem is large, and has few of those for each stop. */
bool cooling_is_hasty(const Problem *problem, const Plan *plan);

/* A population first anneals each of its members, and then breeds until the last cooling begins. */
bool cooling_has_population(const Plan *plan);
bool cooling_is_founding(const Plan *plan);
/* Whether a member that has so many routes is now to try to do with one fewer. */
bool cooling_is_thinning(const Problem *problem, const Plan *plan, int member, int routes);

bool cooling_is_emptying(const Problem *problem, const Plan *plan); /* see Aim */

Aim cooling_aim(const Problem *problem, const Plan *plan);
Aim cooling_balance_aim(const Problem *problem, const Plan *plan, Score score);

/* The same for the makespan, given each route's price. `at_bound` says that it cannot get shorter. */
Aim cooling_makespan_aim(const Problem *problem, const Plan *plan, const Price *prices, bool at_bound);
