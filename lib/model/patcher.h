/* Applying a round's patches to a plan, trusting none of them. */
#pragma once

#include "model/neighbourhood.h"

typedef struct {
    const Problem *problem;
    Plan plan; /* while the patcher is open, a route may be empty */
    Score score;
    Pricer *pricer;
    Memo *memo;
    Price *prices; /* per route */
    int price_capacity;
    int *route_of_stop, *route_of_vehicle;
    /* Per stop and vehicle, the last patch that named it; per vehicle, whether one has changed it. */
    int *stop_claim, *vehicle_claim, claims;
    bool *patched;
} Patcher;

/* Copies and prices the plan. False, as bad input, if it breaks a rule. Close it either way. */
bool patcher_open(Patcher *patcher, const Problem *problem, const Plan *plan, Error *error);
/* The same, borrowing a memo that outlasts the round: most routes come back as they were last priced. */
bool patcher_open_with(Patcher *patcher, Memo *memo, const Problem *problem, const Plan *plan, Error *error);

/* False, with the reason, for a patch that is stale or untrue; the plan is then as it was. A true patch is
 * applied if it improves the score or, with `anneal`, if it serves the same priority and required stops. */
bool patcher_apply(Patcher *patcher, const Patch *patch, bool anneal, Error *reason);

/* Returns the next round's plan, which the caller owns. Its score stays in the patcher. */
Plan patcher_close(Patcher *patcher);
