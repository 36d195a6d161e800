/* Which tours a round of the CROSS exchange heuristic (Kim, Park and Park, ICLR 2023) works on.
 * Both functions give a neighbourhood that the caller frees, or false if the search is over. They need the
 * matrices' cells, and a plan that breaks no rule. */
#pragma once

#include "model/neighbourhood.h"

enum { CROSS_PERTURBATIONS = 5 }; /* as in the paper */

/* The longest tour, and the shortest that has not been tried since the plan last changed. When all have
 * been, it is two random tours with a `heat` of 1, which asks for a perturbation and counts as one of the
 * plan's `steps`. The search is over when it is stuck after that many `perturbations`, or in a plan that
 * takes only improvements. */
bool select_extremes(const Problem *problem, const Plan *plan, int perturbations, Neighbourhood *part);

/* For a search that only solves each tour again: the first tour that no round has tried, alone. */
bool select_untried(const Problem *problem, const Plan *plan, Neighbourhood *part);
