/* Solving a round's neighbourhoods, on threads. */
#pragma once

#include "search/anneal/anneal.h"

/* Scratch space, and what is known of one problem. Set `count` and zero the rest. */
typedef struct {
    int count;
    Arena *arenas;
    Ticks *solo_times; /* see model/bound.h */
} Workers;

void workers_free(Workers *pool); /* frees its memory; call it before another problem too */

/* Each group's best-ranked candidate that overlaps none chosen before. Fills `chosen` with their indices, and
 * returns how many. */
int round_choose(const Problem *problem, const Neighbourhood *parts, int count, int *chosen);

/* Solves each of the parts `copies` times, with different seeds. The plan is sorted by vehicle. The caller
 * frees the outcomes, [part][copy], and their patches. NULL, with the error, if the plan breaks a rule. */
Outcome *round_solve(Workers *pool, const Problem *problem, const Plan *plan, const Neighbourhood *parts,
                     int count, int copies, Error *error);

/* The copy to go on from. */
const Outcome *round_best_copy(const Outcome *copies, int count);
void round_free(Outcome *outcomes, int count);
