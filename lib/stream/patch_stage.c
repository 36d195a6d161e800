#include "stream/patch_stage.h"

#include <stdlib.h>

#include "model/patcher.h"

enum { NAMED_REFUSALS = 5 };

typedef struct {
    bool improving;
    bool open; /* a plan has come, and the next is still owed */
    int number;
    Patcher patcher;
    Memo memo;
    Patch *patches;
    int patch_count, patch_capacity;
    int64_t refusals;
} Round;

static void name_refusal(void *context, int patch, const Error *reason)
{
    Round *round = context;
    if (++round->refusals <= NAMED_REFUSALS)
        note("round %d: refused patch %d: %s", round->number, patch + 1, reason->message);
}

static void end_round(Stage *stage)
{
    Round *round = stage->context;
    if (!round->open)
        return;
    RoundResult result = patcher_end_round(&round->patcher, round->patches, round->patch_count,
                                           round->improving, name_refusal, round);
    if (result.has_peak)
        pack_plan(&stage->out, &stage->problem, &result.peak, &result.peak_score);
    pack_plan(&stage->out, &stage->problem, &result.next, &result.score);
    plan_free(&result.peak);
    plan_free(&result.next);
    while (round->patch_count)
        patch_free(&round->patches[--round->patch_count]);

    round->open = false;
}

static void finish_problem(Stage *stage)
{
    end_round(stage);
    memo_free(&((Round *)stage->context)->memo);
}

static void take_plan(Stage *stage, Round *round)
{
    end_round(stage);
    round->open = true;
    round->number = stage->plan.round;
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
    }
}

static void take_mark(Stage *stage, const Round *round)
{
    bool done = field_flag(record_fields(&stage->record, &stage->error), "done"), owed = round->open;
    end_round(stage);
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
