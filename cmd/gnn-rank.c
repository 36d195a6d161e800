#include <stdlib.h>

#include "base/options.h"
#include "learn/ranker_records.h"
#include "learn/ranking.h"
#include "pipeline/shipped.h"

static const char ABOUT[] =
    "Ranks the neighbourhoods of each group by their graphs. A network compares all pairs,\n"
    "and the one with the most wins gets rank 0.\n\n"
    "  vrp-gen --stops 1000 | vrp-construct | nbh-gen | graph-encode | gnn-rank |\n"
    "    subsolve-cross | vc-eval | vrp-export";

typedef struct {
    Model model;
    float *embeddings; /* of a group */
    Arena scratch;
} Network;

static void embed(Stage *stage, int index, Packer *copy __attribute__((unused)), void *context)
{
    Network *network = context;
    const Ranker *ranker = network->model.network;
    Graph graph;
    arena_reset(&network->scratch);
    if (!index && !field_find(record_fields(&stage->record, &stage->error), "graph") &&
        ranker_is_of_tactics(&network->model))
        return; /* the tactic is chosen, and there is nothing to compare */
    if (ranker_unpack_graph(&stage->record, &network->model, &graph, &network->scratch, &stage->error))
        ranker_embed(ROW(network->embeddings, index, ranker->width), &graph, ranker,
                     &network->model.parameters, &network->scratch);
}

static void compare(double *scores, int count, void *context)
{
    Network *network = context;
    ranker_score(scores, network->embeddings, count, network->model.network, &network->model.parameters,
                 &network->scratch);
}

int main(int argc, char **argv)
{
    const char *path = NULL;
    const Option options[] = {
        {"model", "FILE", "from gnn-train, in place of the shipped one", .text = &path},
        {0},
    };
    options_parse(&(Usage){.about = ABOUT, .options = options}, argc, argv);

    Stage stage = stage_open(STAGE_READS | STAGE_WRITES);
    Network network = {0};
    Arena paths = {0};
    const char *shipped = shipped_path(&paths, "models/ranker.model");
    if (model_load(&network.model, &RANKER_SUBJECT, path ? path : shipped, &stage.error)) {
        network.embeddings = NEW(float, MAX_CANDIDATES *((const Ranker *)network.model.network)->width);
        ranking_run(&stage, (Scoring){embed, compare, .context = &network});
    }
    arena_free(&paths);
    free(network.embeddings);
    arena_free(&network.scratch);
    model_free(&network.model);
    return stage_close(&stage);
}
