/* The search loop without streams, failing the test at the first patch that is untrue. */
#pragma once

#include "check.h"
#include "model/patcher.h"
#include "sample.h"
#include "search/anneal/round.h"
#include "search/construct/construct.h"
#include "search/select/cooling.h"
#include "search/select/pick.h"

typedef struct {
    const Problem *problem;
    Plan plan, best;
    Score score, best_score;
    int reruns;
} Solving;

#define assert_done(call, error)             \
    do {                                     \
        if (!(call))                         \
            fail_msg("%s", (error).message); \
    } while (0)

/* Takes the patcher's plan, which must be whole and have the score that the patcher has kept up. */
static inline Plan solving_close(Solving *solving, Patcher *patcher)
{
    Error error = {0};
    Score score = {0};
    Plan plan = patcher_close(patcher);
    assert_done(plan_check_shape(solving->problem, &plan, &error), error);
    assert_done(plan_score(solving->problem, &plan, &score, &error), error);
    assert_int_equal(score_compare(score, patcher->score), 0);
    if (score_compare(score, solving->best_score) < 0) {
        plan_free(&solving->best);
        solving->best = plan_clone(&plan);
        solving->best_score = score;
    }
    return plan;
}

/* Owns `start`, which may be empty or break rules. */
static inline Solving solving_open(const Problem *problem, Plan start)
{
    Error error = {0};
    Solving solving = {problem, .plan = start};
    assert_done(construct(problem, &solving.plan, 1, &solving.score, &error), error);
    assert_done(plan_check_shape(problem, &solving.plan, &error), error);
    assert_done(plan_score(problem, &solving.plan, &solving.best_score, &error), error);
    assert_int_equal(score_compare(solving.score, solving.best_score), 0);
    solving.best = plan_clone(&solving.plan);
    return solving;
}

static inline void solving_apply(Patcher *patcher, const Patch *patch, bool anneal)
{
    Error error = {0};
    Score before = patcher->score;
    assert_true(patch->cost != UNPRICED);
    assert_done(patcher_apply(patcher, patch, anneal, &error), error);
    /* The patcher passes over a true patch that serves less, and then marks none of its vehicles. */
    assert_true(!anneal || !patch->route_count || patcher->patched[patch->routes[0].vehicle]);
    assert_true(anneal || score_compare(patcher->score, before) <= 0);
}

/* A tour leaves as late as adds no lateness. The best time can be later still, where paid time is dearer than
 * lateness or a stop has a later window; the tour's cost and duration are then only upper bounds. */
static inline bool knows_best_departure(const Uses *uses)
{
    return !uses->durations || !(uses->lateness || uses->more_windows);
}

static inline bool has_frozen_stops(const Neighbourhood *part, const Patch *patch)
{
    int frozen = 0;
    for (const Route *route = patch->routes; route < patch->routes + patch->route_count; route++)
        for (int i = 0; i < route->count; i++) {
            frozen += is_stop(route->visits[i]);
            for (int k = 0; k < part->stop_count; k++)
                frozen -= part->stops[k] == route->visits[i];
        }
    return frozen > 0;
}

/* The sum of all steps' changes, each of them in 32 bits, is what the patch changes. A frozen run is timed
 * once, for the vehicle that has it, so with windows its cost on another is only an estimate. So is the
 * waiting after a detour that is quicker than the direct leg, which only the random matrices have. */
static inline void solving_compare_change(const Problem *problem, const Neighbourhood *part,
                                          const Outcome *outcome, Cost before, Cost after)
{
    const Uses *uses = &problem->exact->uses;
    double change = (double)(after - before);
    if (problem->objective == OBJECTIVE_COST && knows_best_departure(uses) &&
        fabs(outcome->change - change) >
            MAX(2e-5 * (double)(before + after), 1e-4 * problem->exact->scales.cost) &&
        !(uses->windows &&
          ((uses->durations && problem->asymmetric) || has_frozen_stops(part, &outcome->last))))
        fail_msg("the search changed the cost by %.0f, and counted %.0f", change, outcome->change);
}

static inline void solving_round(Solving *solving, Workers *pool, const Neighbourhoods *parts)
{
    const Problem *problem = solving->problem;
    Error error = {0};
    Patcher patcher;
    Outcome *outcomes = round_solve(pool, problem, &solving->plan, parts->items, parts->count, 1, &error);
    assert_done(outcomes, error);
    for (int i = 0; i < parts->count; i++) {
        if (!outcomes[i].peak.peak)
            continue;
        assert_done(patcher_open(&patcher, problem, &solving->plan, &error), error);
        solving_apply(&patcher, &outcomes[i].peak, true);
        Plan peak = solving_close(solving, &patcher);
        plan_free(&peak);
    }
    assert_done(patcher_open(&patcher, problem, &solving->plan, &error), error);
    for (int i = 0; i < parts->count; i++) {
        assert_true(outcomes[i].last.route_count || !parts->items[i].vehicle_count);
        Cost before = patcher.score.cost;
        solving->reruns += outcomes[i].reruns;
        solving_apply(&patcher, &outcomes[i].last, plan_anneals(&solving->plan));
        if (cooling_aim(problem, &solving->plan).thrift == 0) /* or it counts fixed costs for more */
            solving_compare_change(problem, &parts->items[i], &outcomes[i], before, patcher.score.cost);
    }
    plan_free(&solving->plan);
    solving->plan = solving_close(solving, &patcher);
    solving->score = patcher.score;
    round_free(outcomes, parts->count);
}

/* As `vrp-run solve --rounds`. A 0 in `size` or `effort` is the default. */
static inline void solving_run(Solving *solving, int rounds, int size, double effort)
{
    Picker *picker = picker_new(solving->problem);
    Workers pool = {.count = 1};
    Neighbourhoods parts = {0};
    PickOptions options = {.workers = 1, .candidates = 1, .size = size, .effort = effort, .heat = 1};
    for (int round = 1; round <= rounds; round++) {
        solving->plan.stamped = true;
        solving->plan.progress = (double)round / rounds;
        picker_pick(picker, &solving->plan, options, &parts);
        solving_round(solving, &pool, &parts);
        neighbourhoods_clear(&parts);
    }
    free(parts.items);
    workers_free(&pool);
    picker_free(picker);
}

static inline void solving_free(Solving *solving)
{
    plan_free(&solving->plan);
    plan_free(&solving->best);
}
