/* The plan that a run starts from. */
#pragma once

#include "model/plan.h"

/* Makes the plan, which may be empty or break rules, a legal one: takes stops off the routes that break one,
 * then finds a place for those that are left out. Fails only if what a vehicle has begun is itself illegal.
 */
bool construct(const Problem *problem, Plan *plan, int workers, Score *score, Error *error);

/* Adds the stops that a search left out though they fit, and tidies the routes. A plan that breaks a rule is
 * bad input. */
bool construct_finish(const Problem *problem, Plan *plan, Score *score, Error *error);
