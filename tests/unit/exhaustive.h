/* The best score of a tiny problem, from every route of every vehicle. pricing.c vouches for the prices. */
#pragma once

#include "model/plan.h"

enum { EXHAUSTIVE_STOPS = 7, SETS = 1 << EXHAUSTIVE_STOPS };
static const Score IMPOSSIBLE = {.priority = INT32_MAX};

typedef struct {
    const Problem *problem;
    Pricer *pricer;
    Ticks longest; /* routes may take; each then counts as just that long. NONE lets their durations count. */
    int vehicle, visits[2 * EXHAUSTIVE_STOPS];
    Score best[SETS]; /* per set of stops, of the vehicle's routes */
} Enumeration;

static inline void keep_better(Score *best, Score score)
{
    if (score_compare(score, *best) < 0)
        *best = score;
}

static inline void extend_route(Enumeration *all, int count, int set)
{
    /* No further visit can mend these. */
    const unsigned final = 1U << RULE_POSITION | 1U << RULE_PIN | 1U << RULE_SKILL | 1U << RULE_CAPACITY | 1U << RULE_TRIPS |
                           1U << RULE_STOP_LIMIT | 1U << RULE_WINDOW;
    Price price = route_price(all->pricer, all->vehicle, all->visits, count);
    Score score = score_route(all->problem, price);
    if (all->longest != NONE && score.makespan <= all->longest)
        score.makespan = all->longest;
    if (!price.broken)
        keep_better(&all->best[set], score);
    for (int stop = 0; !(price.broken & final) && stop < all->problem->stop_count; stop++) {
        if (set >> stop & 1)
            continue;
        all->visits[count] = stop;
        extend_route(all, count + 1, set | 1 << stop);
        if (count == 0)
            continue;
        all->visits[count] = RELOAD;
        all->visits[count + 1] = stop;
        extend_route(all, count + 2, set | 1 << stop);
    }
}

static inline Score share_out(Enumeration *all)
{
    const Problem *problem = all->problem;
    int everything = (1 << problem->stop_count) - 1;
    Score best[SETS] = {{0}}; /* per set of stops, from leaving them out and from the vehicles so far */
    for (int set = 1; set <= everything; set++)
        best[set] = score_join(best[set & (set - 1)], score_unplanned(problem, __builtin_ctz((unsigned)set)));
    for (all->vehicle = 0; all->vehicle < problem->vehicle_count; all->vehicle++) {
        for (int set = 0; set <= everything; set++)
            all->best[set] = IMPOSSIBLE;
        extend_route(all, 0, 0);
        for (int set = everything; set >= 0; set--) {
            best[set] = score_join(best[set], all->best[0]);
            for (int own = set; own; own = (own - 1) & set)
                keep_better(&best[set], score_join(best[set & ~own], all->best[own]));
        }
    }
    return best[everything];
}

/* The first pass finds the least makespan, and the second the least cost within it. */
static inline Score exhaustive_score(const Problem *problem)
{
    Enumeration all = {.problem = problem, .pricer = pricer_new(problem), .longest = NONE};
    Score score = share_out(&all);
    if (problem->objective == OBJECTIVE_MAKESPAN) {
        all.longest = score.makespan;
        score = share_out(&all);
    }
    pricer_free(all.pricer);
    return score;
}
