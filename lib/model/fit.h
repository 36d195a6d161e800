/* Where an unplanned stop fits into a plan, or what is in its way. Construction adds the stops that this
 * finds a place for, and the reports explain the rest with it, so the two agree. */
#pragma once

#include "model/insertion.h"

/* An insertion without additions stands for none. */
typedef struct {
    bool allowed;       /* some vehicle may serve the stop, on one of its days */
    bool worthwhile;    /* `best` is exact, and better than leaving the stop out */
    Insertion best;     /* the cheapest that breaks no rule */
    Insertion obstacle; /* without one: of those that break the fewest rules, by the cheapest rule to break */
    /* The obstacle is `alone` if no vehicle could serve the stop even by itself. */
    Insertion other; /* the same for the next rule, if it is the only one broken */
} Fit;

/* Borrows the problem and the plan. The work for all of the plan's unplanned stops is linear in the size of
 * the problem: on a large plan, only the insertions nearest to each are tried. */
typedef struct Fitter Fitter;
Fitter *fitter_new(const Problem *problem, const Plan *plan);
void fitter_free(Fitter *fitter);

/* For these two, the stop is the first of its request. */
Fit fitter_explain(Fitter *fitter, int stop);

/* Adds the stop to `plan`, the one that the fitter borrows, if it finds that worthwhile. */
bool fitter_add(Fitter *fitter, int stop, Plan *plan);
