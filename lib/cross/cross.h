/* The steps of the CROSS exchange heuristic for the makespan (Kim, Park and Park, ICLR 2023), as rounds.
 * Everything here needs the matrices' cells, and a plan that breaks no rule. */
#pragma once

#include "cross/exchange.h"

/* The greedy start takes quadratic time. */
enum { MAX_GREEDY_STOPS = 20000 };

/* Again and again, the vehicle that has been out the shortest drives to the nearest stop that it can serve.
 * Stops that no vehicle can append stay unplanned. Too many stops are bad input.
 * A plan that has routes keeps them, and only forgets the search that made them. */
bool cross_greedy(const Problem *problem, Plan *plan, Error *error);

enum { CROSS_PERTURBATIONS = 5 }; /* as in the paper */

/* The next round's neighbourhood, which the caller frees; false if the search is over.
 *
 * It is the longest tour, and the shortest that has not been tried since the plan last changed. When all have
 * been, it is two random tours with a `heat` of 1, which asks for a perturbation and counts as one of the
 * plan's `steps`. The search is over when it is stuck after that many `perturbations`, or in a plan that
 * takes only improvements. */
bool cross_choose_extremes(const Problem *problem, const Plan *plan, int perturbations, Neighbourhood *part);

/* The same for a search that only solves each tour again: the first tour that no round has tried, alone. */
bool cross_choose_untried(const Problem *problem, const Plan *plan, Neighbourhood *part);

/* Exchanges between the neighbourhood's first two vehicles, if it has two, and then solves each of those
 * tours as a TSP. The exchange is the best from `starts` or, with heat, a random one. The caller frees the
 * patch. A start outside the stretches is bad input, and leaves nothing to free. */
bool cross_solve(const Problem *problem, const Plan *plan, const Neighbourhood *part, Starts starts,
                 Patch *patch, Error *error);
