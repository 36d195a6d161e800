/* One round of the CROSS exchange heuristic for the makespan (Kim, Park and Park, ICLR 2023). */
#pragma once

#include "search/moves/exchange.h"

/* Exchanges between the neighbourhood's first two vehicles, if it has two, and then anneals each of those
 * tours alone. The exchange is the best from `starts` or, with heat, a random one.
 *
 * Resets the arena, which is scratch space. The plan is sorted by vehicle, and breaks no rule. The caller
 * frees the patch, also after a failure. A start outside the stretches is bad input. */
bool cross_step(Arena *arena, const Problem *problem, const Plan *plan, const Neighbourhood *part,
                Starts starts, Patch *patch, Error *error);
