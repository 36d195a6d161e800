#include "stream/patch_stage.h"

#include <stdlib.h>

#include "model/patcher.h"

enum { NAMED_REFUSALS = 5 };

typedef struct {
    bool improving;
    bool open; /* a plan has come, and the next is still owed */
    Patcher patcher;
    Memo memo;
    Patch *patches;
    int patch_count, patch_capacity, peak_count;
    int64_t refusals;
} Round;

static void apply_patches(Round *round, Patcher *patcher, bool peaks, bool anneal)
{
    for (int i = 0; i < round->patch_count; i++) {
        Error reason = {0};
        if (round->patches[i].peak == peaks && !patcher_apply(patcher, &round->patches[i], anneal, &reason) &&
            ++round->refusals <= NAMED_REFUSALS)
            note("round %d: refused patch %d: %s", patcher->plan.round, i + 1, reason.message);
    }
}

/* The best that the round saw: each neighbourhood at its peak, else at its end if that is an improvement. */
static Plan join_peaks(Round *round, Score *score)
{
    Patcher best;
    patcher_open_with(&best, &round->memo, round->patcher.problem, &round->patcher.plan, &(Error){0});
    apply_patches(round, &best, true, false);
    for (int i = 0; i < round->patch_count; i++)
        if (!round->patches[i].peak) /* refused where a peak took its vehicles, which is no fault */
            patcher_apply(&best, &round->patches[i], false, &(Error){0});
    *score = best.score;
    return patcher_close(&best);
}

static void settle(Stage *stage)
{
    Round *round = stage->context;
    if (!round->open)
        return;
    Score peak_score = {0};
    Plan peak = round->peak_count ? join_peaks(round, &peak_score) : (Plan){0};
    apply_patches(round, &round->patcher, false, !round->improving && plan_anneals(&round->patcher.plan));
    Plan next = patcher_close(&round->patcher);
    peak.steps = next.steps;
    if (round->peak_count && score_compare(peak_score, round->patcher.score) < 0)
        pack_plan(&stage->out, &stage->problem, &peak, &peak_score);
    pack_plan(&stage->out, &stage->problem, &next, &round->patcher.score);
    plan_free(&peak);
    plan_free(&next);
    while (round->patch_count)
        patch_free(&round->patches[--round->patch_count]);
    round->peak_count = 0;
    round->open = false;
}

static void finish_problem(Stage *stage)
{
    settle(stage);
    memo_free(&((Round *)stage->context)->memo);
}

static void take_plan(Stage *stage, Round *round)
{
    settle(stage);
    round->open = true;
    if (!patcher_open_with(&round->patcher, &round->memo, &stage->problem, &stage->plan, &stage->error))
        error_within(&stage->error, "the plan of round %d", stage->plan.round);
}

static void take_patch(Stage *stage, Round *round)
{
    Patch patch;
    if (!round->open) {
        error_input(&stage->error, "a patch record comes after the end of its round");
    } else if (unpack_patch(&stage->record, &patch, &stage->error)) {
        APPEND(round->patches, round->patch_count, round->patch_capacity, patch);
        round->peak_count += patch.peak;
    }
}

static void take_mark(Stage *stage, const Round *round)
{
    bool done = field_flag(record_fields(&stage->record, &stage->error), "done"), owed = round->open;
    settle(stage);
    if (owed)
        pack_round_mark(&stage->out, stage->plan.round + 1, done);
    else
        stage_pass(stage);
}

/* A neighbourhood has served its purpose, unless it was measured for a dataset. */
static bool is_spent(Stage *stage)
{
    return record_is(&stage->record, "neighbourhood") &&
           !field_find(record_fields(&stage->record, &stage->error), "gains");
}

void patch_stage_run(Stage *stage, bool improving)
{
    Round round = {.improving = improving};
    stage->context = &round;
    stage->before_next_problem = finish_problem;
    while (stage_next(stage)) {
        if (record_is(&stage->record, "plan"))
            take_plan(stage, &round);
        else if (record_is(&stage->record, "patch"))
            take_patch(stage, &round);
        else if (record_is(&stage->record, "round"))
            take_mark(stage, &round);
        else if (!is_spent(stage))
            stage_pass(stage);
    }
    if (stage->error.status) /* release the round, without judging what may be half of it */
        while (round.patch_count)
            patch_free(&round.patches[--round.patch_count]);
    finish_problem(stage);
    free(round.patches);
    if (round.refusals > NAMED_REFUSALS)
        note("refused %lld patches in all", (long long)round.refusals);
    stage->context = NULL;
}
