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

static inline bool serves_group(const Problem *problem, int set, int group)
{
    for (int stop = 0; group != NONE && stop < problem->stop_count; stop++)
        if (set >> stop & 1 && problem->stops[stop].group == group)
            return true;
    return false;
}

/* The broken rules that no further visit can mend. A time may be missed only on the way to the route's end,
 * or because a break is due before it. */
static inline unsigned final_rules(const Uses *uses)
{
    return 1U << RULE_POSITION | 1U << RULE_PIN | 1U << RULE_SKILL | 1U << RULE_CAPACITY | 1U << RULE_TRIPS |
           1U << RULE_STOP_LIMIT | (uses->breaks || uses->rests || uses->unloading ? 0 : 1U << RULE_WINDOW);
}

/* `open` counts the pairs that are aboard. */
static inline void extend_route(Enumeration *all, int count, int set, int open)
{
    const Problem *problem = all->problem;
    Price price = open ? (Price){.broken = 1U << RULE_PAIR}
                       : route_price(all->pricer, all->vehicle, all->visits, count);
    Score score = score_route(problem, price);
    if (all->longest != NONE && score.makespan <= all->longest)
        score.makespan = all->longest;
    if (!price.broken)
        keep_better(&all->best[set], score);
    for (int stop = 0; !(price.broken & final_rules(&problem->exact->uses)) && stop < problem->stop_count;
         stop++) {
        const Stop *next = &problem->stops[stop];
        if (set >> stop & 1 || (next->kind == STOP_DELIVERY ? !(set >> next->partner & 1)
                                                            : serves_group(problem, set, next->group)))
            continue;
        int aboard = open + (next->kind == STOP_PICKUP) - (next->kind == STOP_DELIVERY);
        all->visits[count] = stop;
        extend_route(all, count + 1, set | 1 << stop, aboard);
        for (int site = NONE; count && !open && site < problem->site_count; site++) {
            all->visits[count] = reload_at_site(site);
            all->visits[count + 1] = stop;
            if (visit_is_reload_of(problem, problem->vehicles[all->vehicle].type, all->visits[count]))
                extend_route(all, count + 2, set | 1 << stop, aboard);
        }
    }
}

static inline Score loss_of_stop(const Problem *problem, int stop)
{
    if (stop == NONE)
        return (Score){0};
    bool required = problem_requires(problem, stop);
    double price = required ? 0 : problem->stops[stop].unplanned_cost;
    return (Score){problem->stops[stop].priority, required,
                   .cost = llround(price * problem->exact->scales.cost)};
}

/* What is lost by serving just that set. A group loses as much as the dearest of its requests. */
static inline Score loss_of_rest(const Problem *problem, int set)
{
    Score total = {0}, groups[EXHAUSTIVE_STOPS] = {{0}};
    for (int i = 0; i < problem->stop_count; i++) {
        const Stop *stop = &problem->stops[i];
        if (stop->kind == STOP_DELIVERY)
            continue;
        int others = set & ~(1 << i | 1 << (stop->partner == NONE ? i : stop->partner));
        bool replaced = serves_group(problem, others, stop->group);
        if (set >> i & 1 && replaced)
            return IMPOSSIBLE;
        if (set >> i & 1 || replaced)
            continue;
        Score loss = score_join(loss_of_stop(problem, i), loss_of_stop(problem, stop->partner));
        if (stop->group == NONE)
            total = score_join(total, loss);
        else if (score_compare(loss, groups[stop->group]) > 0)
            groups[stop->group] = loss;
    }
    for (int group = 0; group < problem->stop_count; group++)
        total = score_join(total, groups[group]);
    return total;
}

static inline Score share_out(Enumeration *all)
{
    const Problem *problem = all->problem;
    int everything = (1 << problem->stop_count) - 1;
    Score best[SETS] = {{0}}, least = IMPOSSIBLE; /* per set of stops, of the vehicles so far */
    for (int set = 1; set <= everything; set++)
        best[set] = IMPOSSIBLE;
    for (all->vehicle = 0; all->vehicle < problem->vehicle_count; all->vehicle++) {
        for (int set = 0; set <= everything; set++)
            all->best[set] = IMPOSSIBLE;
        extend_route(all, 0, 0, 0);
        for (int set = everything; set >= 0; set--) {
            best[set] = score_join(best[set], all->best[0]);
            for (int own = set; own; own = (own - 1) & set)
                keep_better(&best[set], score_join(best[set & ~own], all->best[own]));
        }
    }
    for (int set = 0; set <= everything; set++)
        keep_better(&least, score_join(best[set], loss_of_rest(problem, set)));
    return least;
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
