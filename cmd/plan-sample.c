#include "base/options.h"
#include "stream/stage.h"

static const char ABOUT[] =
    "Thins out a run's plans, because those of neighbouring rounds teach much the same. Passes on\n"
    "the problems, and the first plan of each and every Nth after it, each with a round mark.\n\n"
    "  vrp-gen --stops 100 | vrp-construct | plan-sample --every 10 | vrp-dump";

static void pass_plan(Stage *stage, int rounds)
{
    pack_begin_copy(&stage->out, &stage->record, (const char *[]){rounds ? "progress" : NULL, NULL});
    if (rounds)
        pack_number(&stage->out, "progress", fmin((stage->plan.round + 1.0) / rounds, 1));
    pack_end(&stage->out);
    pack_round_mark(&stage->out, stage->plan.round, false);
}

int main(int argc, char **argv)
{
    int every = 10, rounds = 0;
    const Option options[] = {
        {"every", "N", "keep one plan in this many", .integer = &every, .low = 1, .high = 1e9},
        {"rounds", "N", "stamp each with its progress in a run of this length", .integer = &rounds,
         .high = 2e9},
        {0},
    };
    options_parse(&(Usage){.about = ABOUT, .options = options}, argc, argv);

    Stage stage = stage_open(STAGE_READS | STAGE_WRITES);
    for (int64_t seen = 0; stage_next(&stage);) {
        if (record_is(&stage.record, "problem"))
            seen = 0;
        if (record_is(&stage.record, "plan") && seen++ % every == 0)
            pass_plan(&stage, rounds);
    }
    return stage_close(&stage);
}
