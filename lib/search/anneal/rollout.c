#include "search/anneal/rollout.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "model/patcher.h"
#include "search/anneal/round.h"
#include "search/select/pick.h"
#include "search/tuning.h"

typedef struct {
    const Problem *problem;
    Picker *picker;
    Workers pool;
    Memo memo;
    Plan plan, best;
    Score score; /* of the best */
} Run;

static void ignore_refusal(void *context __attribute__((unused)), int patch __attribute__((unused)),
                           const Error *reason __attribute__((unused)))
{
}

static void keep_if_best(Run *run, const Plan *plan, Score score)
{
    if (score_compare(score, run->score) > 0)
        return;
    plan_free(&run->best);
    run->best = plan_clone(plan);
    run->score = score;
}

static void run_round(Run *run)
{
    Neighbourhoods parts = {0};
    PickOptions options = {.workers = 1, .candidates = 1, .heat = 1, .tactics = TACTICS_BY_RULE};
    picker_pick(run->picker, &run->plan, options, &parts);
    Outcome *outcomes =
        round_solve(&run->pool, run->problem, &run->plan, parts.items, parts.count, 1, &(Error){0});
    Patch *patches = NEW(Patch, 2 * parts.count);
    int count = 0;
    for (int i = 0; outcomes && i < parts.count; i++) {
        if (outcomes[i].peak.peak)
            patches[count++] = outcomes[i].peak;
        patches[count++] = outcomes[i].last;
    }
    Patcher patcher;
    patcher_open_with(&patcher, &run->memo, run->problem, &run->plan, &(Error){0});
    RoundResult result = patcher_end_round(&patcher, patches, count, false, ignore_refusal, NULL);
    if (result.has_peak)
        keep_if_best(run, &result.peak, result.peak_score);
    keep_if_best(run, &result.next, result.score);
    plan_free(&run->plan);
    plan_free(&result.peak);
    run->plan = result.next;
    free(patches);
    round_free(outcomes, parts.count);
    neighbourhoods_clear(&parts);
    free(parts.items);
}

static double worth(const Problem *problem, Score score)
{
    double own = problem->objective == OBJECTIVE_MAKESPAN ? (double)score.makespan : (double)score.cost;
    return log(MAX(own, 1.0)) + STOP_WORTH * (double)score.missing / problem->stop_count;
}

static double rollout(const Problem *problem, const Plan *plan, Tactic tactic, int seed)
{
    Run run = {problem, picker_new(problem), {.count = 1}, .plan = plan_clone(plan)};
    run.plan.tactic = tactic;
    run.plan.seed = seed;
    run.best = plan_clone(&run.plan);
    plan_score(problem, plan, &run.score, &(Error){0});
    double before = worth(problem, run.score), progress = 0, steps = (double)plan->steps;
    for (double last = steps / MAX(plan->round, 1); progress < 1;) {
        /* As the runner stamps: where the round will end, and 1 for the last that fits. */
        double next = steps + 2.5 * last >= tactic.steps ? 1 : (steps + last) / tactic.steps;
        if (progress < 1 - LAST_COOLING && next >= 1 - LAST_COOLING) {
            plan_free(&run.plan);
            run.plan = plan_clone(&run.best);
        }
        run.plan.stamped = true;
        run.plan.progress = progress = MAX(progress, next);
        int64_t counted = run.plan.steps;
        run_round(&run);
        steps += last = MAX((double)(run.plan.steps - counted), 1.0);
    }
    picker_free(run.picker);
    workers_free(&run.pool);
    memo_free(&run.memo);
    plan_free(&run.plan);
    plan_free(&run.best);
    return 100 * (before - worth(problem, run.score));
}

typedef struct {
    const Problem *problem;
    const Plan *plan;
    const Neighbourhood *parts;
    int repeats;
    double *gains;
} Batch;

static void roll_out_one(void *context, int item, int worker __attribute__((unused)))
{
    Batch *batch = context;
    const Neighbourhood *part = &batch->parts[item / batch->repeats];
    if (part->tactic.members)
        batch->gains[item] =
            rollout(batch->problem, batch->plan, part->tactic, part->seed ^ item % batch->repeats);
}

void rollouts(const Problem *problem, const Plan *plan, const Neighbourhood *parts, int count, int repeats,
              int workers, double *gains)
{
    parallel_for(count * repeats, workers, roll_out_one, &(Batch){problem, plan, parts, repeats, gains});
}
