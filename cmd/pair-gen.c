#include "base/options.h"
#include "learn/labelling.h"
#include "nn/train.h"

static const char ABOUT[] =
    "Turns neighbourhoods with graphs and gains into a dataset for gnn-train. Every two of a group\n"
    "make a pair, unless they gained the same. Of ten problems, one is for validation and one for\n"
    "testing. If the neighbourhoods have ranks, it also says how often those were right.\n\n"
    "  vrp-gen --stops 1000 --count 3 | vrp-construct | nbh-gen | subsolve-cross --all |\n"
    "    graph-encode | pair-gen > days.pairs";

static void report(const Labelling *totals)
{
    int64_t all = totals->pairs + totals->ties;
    note("%d problems, %lld groups, %lld pairs; %.1f%% were ties and are dropped", totals->problems,
         (long long)totals->groups, (long long)totals->pairs,
         all ? 100 * (double)totals->ties / (double)all : 0);
    for (Split split = 0; split < SPLIT_COUNT; split++)
        if (totals->ranks[split].trials > 0)
            note("%s: the ranks are %.1f%% right of %.0f", SPLIT_NAMES[split],
                 tally_percent(totals->ranks[split]), totals->ranks[split].trials);
}

int main(int argc, char **argv)
{
    bool quiet = false;
    const Option options[] = {
        {"quiet", NULL, "no counts on stderr", .flag = &quiet},
        {0},
    };
    options_parse(&(Usage){.about = ABOUT, .options = options}, argc, argv);

    Stage stage = stage_open(STAGE_READS | STAGE_WRITES);
    Labelling totals = labelling_run(&stage);
    if (!quiet && !stage.error.status)
        report(&totals);
    return stage_close(&stage);
}
