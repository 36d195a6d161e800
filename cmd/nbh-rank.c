#include "base/numbers.h"
#include "base/options.h"
#include "learn/ranker_records.h"
#include "learn/ranking.h"

static const char ABOUT[] =
    "Ranks the neighbourhoods of each group by a rule, as a baseline for gnn-rank.\n\n"
    "  age    first the one whose stops' routes were, on average, least recently tried\n"
    "  gains  the oracle: first the one that gained most in subsolve-cross --all. That tool's\n"
    "         patches are dropped, and each neighbourhood gets a new seed.\n\n"
    "  vrp-gen --stops 1000 | vrp-construct | nbh-gen | nbh-rank | subsolve-cross | vc-eval | vrp-export";

/* Unplanned stops have no route, so they do not count towards the mean. */
static void note_age(Stage *stage, int index, Packer *copy __attribute__((unused)), void *values)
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
    ((double *)values)[index] = -tried / MAX(planned, 1.0);
    neighbourhood_free(&part);
}

static void note_gain(Stage *stage, int index, Packer *copy, void *values)
{
    ranker_unpack_gain(&stage->record, (double *)values + index, &stage->error);
    int64_t seed = field_i64(record_fields(&stage->record, &stage->error), "seed");
    pack_int(copy, "seed", random_below(&(Random){(uint64_t)seed}, INT32_MAX));
}

static void copy_scores(double *scores, int count, void *values)
{
    COPY(scores, values, count);
}

int main(int argc, char **argv)
{
    int rule = 0;
    const Option options[] = {
        {"by", "RULE", "what decides", .integer = &rule, .choices = (const char *[]){"age", "gains", NULL}},
        {0},
    };
    options_parse(&(Usage){.about = ABOUT, .options = options}, argc, argv);

    double values[MAX_CANDIDATES];
    const Scoring rules[] = {
        {note_age, copy_scores, .context = values},
        {note_gain, copy_scores, .replaces = "seed", .drops = "patch", .context = values},
    };
    Stage stage = stage_open(STAGE_READS | STAGE_WRITES);
    ranking_run(&stage, rules[rule]);
    return stage_close(&stage);
}
