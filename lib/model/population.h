/* A run that has the time keeps several plans, and makes new ones of their routes. The plan itself is member
 * 0, and carries the others. */
#pragma once

#include "model/neighbourhood.h"

static inline int population_size(const Plan *plan)
{
    return 1 + plan->rival_count;
}

static inline const Plan *population_member(const Plan *plan, int member)
{
    return member ? &plan->rivals[member - 1].plan : plan;
}

/* Sets each stop's two neighbours on its route, as two numbers. The caller frees the result. */
int *population_links(const Problem *problem, const Plan *plan);

/* Whether the stop has other neighbours in one plan than in the other. */
static inline bool population_differs_at(const int *links, const int *others, int stop)
{
    return links[2 * stop] != others[2 * stop] || links[2 * stop + 1] != others[2 * stop + 1];
}

/* Prices a patch that is a whole plan. It replaces the member that it names. A child replaces the members
 * that it resembles if it beats them, or else the worst; the best member then becomes the plan, with its
 * `score`. False, with the reason, for a patch that is untrue. */
bool population_admit(const Problem *problem, Plan *plan, Score *score, const Patch *patch, double progress,
                      Error *reason);
