#include "learn/labelling.h"

#include "learn/contest.h"
#include "learn/pairs.h"
#include "learn/ranking.h"

typedef struct {
    Labelling totals;
    Model blank; /* of the first graph's variant */
    Graph graphs[MAX_RIVALS];
    double gains[MAX_RIVALS], merits[MAX_RIVALS];
    bool ranked;
    Arena arena; /* of the group */
} Labeller;

static void enter(Stage *stage, int index, void *context)
{
    Labeller *labeller = context;
    const Record *record = &stage->record;
    Error *error = &stage->error;
    Fields fields = record_fields(record, error);
    if (!labeller->blank.subject && !ranking_blank_model(record, &labeller->blank, error))
        return;
    ranking_unpack_graph(record, &labeller->blank, &labeller->graphs[index], &labeller->arena, error);
    ranking_unpack_gain(record, &labeller->gains[index], error);
    labeller->ranked = field_find(fields, "rank") && (labeller->ranked || !index);
    labeller->merits[index] = labeller->ranked ? -field_int(fields, "rank", 0, INT32_MAX) : 0;
}

static void label(Stage *stage, int count, void *context)
{
    Labeller *labeller = context;
    Labelling *totals = &labeller->totals;
    Split split = dataset_split(totals->problems - 1);
    Pairs pairs = pairs_label(labeller->gains, count, &labeller->arena);
    totals->groups++;
    totals->pairs += pairs.count;
    totals->ties += count * (count - 1) / 2 - pairs.count;
    if (labeller->ranked) {
        totals->ranks[split].hits += pairs_agreement(&pairs, labeller->merits);
        totals->ranks[split].trials += pairs.count;
    }
    if (pairs.count)
        ranking_pack_example(&stage->out, &labeller->blank, split,
                             (RankingExample){count, labeller->graphs, pairs});
    arena_reset(&labeller->arena);
}

static void count_problems(Stage *stage, void *context)
{
    ((Labeller *)context)->totals.problems += record_is(&stage->record, "problem");
}

Labelling labelling_run(Stage *stage)
{
    Labeller labeller = {0};
    int flags = stage->flags;
    stage->flags &= ~STAGE_WRITES; /* which passes problems on */
    contest_each_group(stage, (Groups){enter, label, count_problems, &labeller});
    stage->flags = flags;
    model_free(&labeller.blank);
    arena_free(&labeller.arena);
    return labeller.totals;
}
