#include "learn/labelling.h"

#include <math.h>

#include "learn/ranker_records.h"
#include "learn/ranking.h"

/* Sums of the same gains in another order differ in their last digits. */
static bool beats(double gain, double other)
{
    return gain - other > 1e-9 * (fabs(gain) + fabs(other));
}

Pairs pairs_label(const double *gains, int count, Arena *arena)
{
    int most = count * (count - 1) / 2;
    Pairs pairs = {0, ARENA_NEW(arena, int, most), ARENA_NEW(arena, int, most),
                   ARENA_NEW(arena, float, most)};
    double sum = 0;
    for (int a = 0; a < count; a++)
        for (int b = 0; b < count; b++)
            if (beats(gains[a], gains[b])) {
                pairs.better[pairs.count] = a;
                pairs.worse[pairs.count++] = b;
                sum += gains[a] - gains[b];
            }
    for (int p = 0; p < pairs.count; p++)
        pairs.weights[p] = (float)((gains[pairs.better[p]] - gains[pairs.worse[p]]) / sum * pairs.count);
    return pairs;
}

double pairs_agreement(const Pairs *pairs, const double *scores)
{
    double agreed = 0;
    for (int p = 0; p < pairs->count; p++) {
        double better = scores[pairs->better[p]], worse = scores[pairs->worse[p]];
        agreed += beats(better, worse) ? 1 : beats(worse, better) ? 0 : 0.5;
    }
    return agreed;
}

typedef struct {
    Labelling totals;
    Model blank; /* of the first graph's variant */
    Graph graphs[MAX_CANDIDATES];
    double gains[MAX_CANDIDATES], scores[MAX_CANDIDATES];
    bool ranked;
    Arena arena; /* of the group */
} Labeller;

static void enter(Stage *stage, int index, void *context)
{
    Labeller *labeller = context;
    const Record *record = &stage->record;
    Error *error = &stage->error;
    Fields fields = record_fields(record, error);
    if (!labeller->blank.subject && !ranker_blank_model(record, &labeller->blank, error))
        return;
    ranker_unpack_graph(record, &labeller->blank, &labeller->graphs[index], &labeller->arena, error);
    ranker_unpack_gain(record, &labeller->gains[index], error);
    labeller->ranked = field_find(fields, "rank") && (labeller->ranked || !index);
    labeller->scores[index] = labeller->ranked ? -field_int(fields, "rank", 0, INT32_MAX) : 0;
}

/* The gains of tactics compare between problems, so one on which they hardly differ counts for little. A
 * freak run must not outweigh all others. */
static void weigh_by_percent(Pairs *pairs, const double *gains)
{
    for (int p = 0; p < pairs->count; p++)
        pairs->weights[p] = (float)fmin(gains[pairs->better[p]] - gains[pairs->worse[p]], 3);
}

static void label(Stage *stage, int count, void *context)
{
    Labeller *labeller = context;
    Labelling *totals = &labeller->totals;
    Split split = dataset_split(totals->problems - 1);
    Pairs pairs = pairs_label(labeller->gains, count, &labeller->arena);
    if (ranker_is_of_tactics(&labeller->blank))
        weigh_by_percent(&pairs, labeller->gains);
    totals->groups++;
    totals->pairs += pairs.count;
    totals->ties += count * (count - 1) / 2 - pairs.count;
    if (labeller->ranked) {
        totals->ranks[split].hits += pairs_agreement(&pairs, labeller->scores);
        totals->ranks[split].trials += pairs.count;
    }
    if (pairs.count)
        ranker_pack_example(&stage->out, &labeller->blank, split,
                            (RankerExample){count, labeller->graphs, pairs});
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
    ranking_each_group(stage, (GroupHandler){enter, label, count_problems, &labeller});
    stage->flags = flags;
    model_free(&labeller.blank);
    arena_free(&labeller.arena);
    return labeller.totals;
}
