#include "base/numbers.h"
#include "base/options.h"
#include "learn/contest.h"
#include "learn/ranking.h"

static const char ABOUT[] =
    "Ranks the neighbourhoods of each group by a rule, as a baseline for gnn-rank.\n\n"
    "  age    first the one whose stops' routes were, on average, least recently tried\n"
    "  gains  the oracle: first the one that gained most in subsolve-cross --all. That tool's\n"
    "         patches are dropped, and each neighbourhood gets a new seed.\n\n"
    "  vrp-gen --stops 1000 | vrp-construct | nbh-gen | nbh-rank | subsolve-cross | vc-eval | vrp-export";

/* An unplanned stop has no history, and no say. */
static void note_age(Stage *stage, int index, Packer *copy __attribute__((unused)), void *merits)
{
    Neighbourhood part;
    if (!stage_neighbourhood(stage, &part))
        return;
    double tried = 0, planned = 0;
    for (int i = 0; i < part.stop_count; i++) {
        int route = stage->route_of_stops[part.stops[i]];
        tried += route == NONE ? 0 : stage->plan.routes[route].tried;
        planned += route != NONE;
    }
    ((double *)merits)[index] = -tried / MAX(planned, 1.0);
    neighbourhood_free(&part);
}

static void note_gain(Stage *stage, int index, Packer *copy, void *merits)
{
    ranking_unpack_gain(&stage->record, (double *)merits + index, &stage->error);
    int64_t seed = field_i64(record_fields(&stage->record, &stage->error), "seed");
    pack_int(copy, "seed", random_below(&(Random){(uint64_t)seed}, INT32_MAX));
}

static void recall(double *scores, int count, void *merits)
{
    COPY(scores, merits, count);
}

int main(int argc, char **argv)
{
    int rule = 0;
    const Option options[] = {
        {"by", "RULE", "what decides", .integer = &rule, .choices = (const char *[]){"age", "gains", NULL}},
        {0},
    };
    options_parse(&(Usage){.about = ABOUT, .options = options}, argc, argv);

    double merits[MAX_RIVALS];
    const Judge judges[] = {
        {note_age, recall, .context = merits},
        {note_gain, recall, .replaces = "seed", .drops = "patch", .context = merits},
    };
    Stage stage = stage_open(STAGE_READS | STAGE_WRITES);
    contest_rank(&stage, judges[rule]);
    return stage_close(&stage);
}
