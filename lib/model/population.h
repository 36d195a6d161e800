/* A run that has the time keeps several plans, and makes new ones of their routes. The plan itself is member
 * 0, and carries the others. */
#pragma once

#include "model/neighbourhood.h"

static inline int population_size(const Plan *plan)
{
    return 1 + plan->other_count;
}

static inline const Plan *population_member(const Plan *plan, int member)
{
    return member ? &plan->others[member - 1].plan : plan;
}

/* [stop][2]: the stops before and after it, the lower first. A depot is NONE, and an unplanned stop has a
 * mark of its own. The caller frees the result. */
int *population_links(const Problem *problem, const Plan *plan);

/* Whether the stop has other neighbours in one plan than in the other. */
static inline bool population_differs_at(const int *links, const int *others, int stop)
{
    return links[2 * stop] != others[2 * stop] || links[2 * stop + 1] != others[2 * stop + 1];
}

/* Prices a patch that is a whole plan. It replaces the member that it names, if it is better or with
 * `anneal`. A child replaces the member that it most resembles if it beats it, or else the worst; the best
 * member then becomes the plan, with its `score`. False, with the reason, for a patch that is untrue. */
bool population_admit(const Problem *problem, Plan *plan, Score *score, const Patch *patch, bool anneal,
                      Error *reason);

/* The member with the best score, given the plan's own. */
int population_leader(const Plan *plan, Score score);

/* The best member changes places with the plan, and its score with `score`. */
void population_promote(const Problem *problem, Plan *plan, Score *score);
