/* What the parts of the annealing share. */
#pragma once

#include "search/moves/moves.h"

/* How a state compares, as a Score does. All but the makespan count from the state that it began in. */
typedef struct {
    int64_t importance;
    double makespan, cost;
    Ticks duration; /* only in a verified search */
} Standing;

/* Every tour's nodes, one after the other. */
typedef struct {
    int32_t *nodes;
    int *counts;
} Snapshot;

typedef struct {
    State state;
    Standing now, best;
    Snapshot peak;
    bool keeps_peak, has_peak;
    double doubt; /* a running share of the promising steps that turned out to break a rule */
} Annealer;

bool standing_is_better(Standing a, Standing b);

Snapshot snapshot_new(const Subproblem *sub);
void snapshot_take(Snapshot *snapshot, const State *state);

/* Of the tours, under a soft maximum; else 0. */
double annealer_makespan(const Annealer *annealer);

/* One ruin and recreation, which is kept if the temperature allows it. */
void annealer_step(Annealer *annealer, double temperature);

/* Ends a step that was made by other means, and keeps it if it breaks no rule. */
bool annealer_keep_if_legal(Annealer *annealer);

/* Gives every unassigned stop that fits a place. */
void annealer_place_unassigned(Annealer *annealer);

/* Empties up to `most` tours, one after another, for as long as the others can take its stops. Returns the
 * steps that are left. */
int annealer_reduce_fleet(Annealer *annealer, int most, int steps, double temperature);
