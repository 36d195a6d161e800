/* Optimising one neighbourhood. */
#pragma once

#include "search/subproblem/subproblem.h"

/* The caller frees both patches. Neither breaks a rule, or serves less than the plan does. */
typedef struct {
    Patch last;         /* the state that the annealing ended in; without heat, the best */
    Patch peak;         /* no routes unless it was asked for and is better than both the plan and `last` */
    int64_t importance; /* of `last`, for choosing among copies: first the lower importance, */
    double change;      /* then the lower change */
    int reruns;         /* because the 32-bit sums hid a broken rule */
} Outcome;

/* Resets the arena, which is scratch space. The plan is sorted by vehicle, and breaks no rule. The same
 * arguments give the same outcome. */
Outcome anneal(Arena *arena, const Problem *problem, const Plan *plan, const Neighbourhood *part, Aim aim,
               bool with_peak);
