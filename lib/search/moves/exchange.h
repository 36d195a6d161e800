/* The search for the CROSS exchange that most shortens the longer of two tours. */
#pragma once

#include "search/moves/crossing.h"

/* Where the exchange may start. Every cut is within its tour's stretch. */
typedef struct {
    const CutPair *pairs; /* NULL for anywhere */
    int count;
} Starts;

/* False if no exchange helps. One that it returns has been priced, and breaks no rule.
 *
 * For routes of one trip it is the best there is, but for the rounding of the subproblem's legs. But where
 * rules that the crossing cannot see, such as windows, refute candidate after candidate, it stops after
 * pricing MAX_PRICED_VISITS visits and returns the best so far. */
enum { MAX_PRICED_VISITS = 20000000 };
bool exchange_find(Crossing *crossing, Starts starts, Exchange *best);

/* For each of the given starts, the least makespan that the crossing shows for any exchange from it, even if
 * that is no improvement; INFINITY if there is none. */
void exchange_rate_starts(Crossing *crossing, Starts starts, float *makespans);
