/* The first plan of the CROSS exchange heuristic (Kim, Park and Park, ICLR 2023). */
#pragma once

#include "model/plan.h"

enum { MAX_GREEDY_STOPS = 20000 }; /* it takes quadratic time */

/* Again and again, the vehicle that has been out the shortest drives to the nearest stop that it can serve.
 * Stops that no vehicle can append stay unplanned. Too many stops are bad input.
 * A plan that has routes keeps them, and only forgets the search that made them. */
bool construct_greedy(const Problem *problem, Plan *plan, Error *error);
