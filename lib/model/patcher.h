/* Applying a round's patches to a plan, trusting none of them. */
#pragma once

#include "model/neighbourhood.h"

typedef struct {
    const Problem *problem;
    Plan plan;          /* while the patcher is open, a route may be empty */
    Score first, score; /* when it was opened, and now */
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

/* What a round comes to. The caller frees both plans. */
typedef struct {
    Plan next;
    Score score;
    bool has_peak; /* the patches' peaks together, or another member, are better than `next` */
    Plan peak;
    Score peak_score;
} RoundResult;

/* Applies a round's patches and closes the patcher. With `improving`, none is kept that makes the plan worse.
 * `refused` hears of each that is stale or untrue. */
typedef void Refusal(void *context, int patch, const Error *reason);
RoundResult patcher_end_round(Patcher *patcher, const Patch *patches, int count, bool improving,
                              Refusal *refused, void *context);
