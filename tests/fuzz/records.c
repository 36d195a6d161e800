/* A stream, read as the stages and the runner read it. Whatever is accepted is then used. */
#include <stdlib.h>

#include "model/patcher.h"
#include "pipeline/envelope.h"
#include "stream/stage.h"

static void use_plan(Stage *stage)
{
    Envelope envelope = {0};
    if (envelope_read(&envelope, &stage->record, &(Error){0})) {
        Packer stamped = {0};
        pack_envelope(&stamped, &envelope, "progress", 0.5, 0.9);
        packer_free(&stamped);
    }
    envelope_free(&envelope);
    plan_score(&stage->problem, &stage->plan, &(Score){0}, &(Error){0});
}

/* However false the patch, the patcher's plan must be sound and have the score that the patcher says. */
static void use_patch(Stage *stage)
{
    Patch patch;
    if (!unpack_patch(&stage->record, &patch, &stage->error))
        return;
    Patcher patcher;
    bool applied = patcher_open(&patcher, &stage->problem, &stage->plan, &(Error){0}) &&
                   patcher_apply(&patcher, &patch, true, &(Error){0});
    Plan plan = patcher_close(&patcher);
    Score score;
    if (applied && (!plan_check_shape(&stage->problem, &plan, &(Error){0}) ||
                    !plan_score(&stage->problem, &plan, &score, &(Error){0}) ||
                    score_compare(score, patcher.score) != 0))
        abort();
    plan_free(&plan);
    patch_free(&patch);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Stage stage = {.flags = STAGE_MATRICES, .in = reader_of_bytes(data, size)};
    for (Neighbourhood neighbourhood; stage_next(&stage);) {
        if (record_is(&stage.record, "plan"))
            use_plan(&stage);
        else if (record_is(&stage.record, "patch"))
            use_patch(&stage);
        else if (record_is(&stage.record, "neighbourhood") && stage_neighbourhood(&stage, &neighbourhood))
            neighbourhood_free(&neighbourhood);
    }
    stage.error = (Error){0};
    return stage_close(&stage);
}
