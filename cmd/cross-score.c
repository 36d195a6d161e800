#include <stdlib.h>

#include "base/options.h"
#include "learn/cross_scorer.h"
#include "pipeline/shipped.h"
#include "stream/stage.h"

typedef struct {
    Model model;
    int top, problems;
    bool label;
    Arena scratch;
} Scorer;

static void score(Stage *stage, Scorer *scorer, const Neighbourhood *part)
{
    arena_reset(&scorer->scratch);
    plan_sort(&stage->plan);
    Crossing *crossing = crossing_open(&scorer->scratch, &stage->problem, &stage->plan, part);
    if (scorer->label) {
        stage_pass(stage);
        cross_label(&stage->out, &scorer->model, dataset_split(scorer->problems - 1), crossing,
                    &scorer->scratch);
    } else {
        Starts starts = cross_score(&scorer->model, crossing, scorer->top, &scorer->scratch);
        pack_begin_copy(&stage->out, &stage->record, (const char *[]){"starts", NULL});
        pack_block(&stage->out, "starts", BLOCK_I32, starts.pairs, 2 * (size_t)starts.count);
        pack_end(&stage->out);
    }
    crossing_close(crossing);
}

int main(int argc, char **argv)
{
    Scorer scorer = {.top = CROSS_TOP};
    Arena paths = {0};
    const char *shipped = shipped_path(&paths, "models/cross.model");
    const char *path = shipped;
    const Option options[] = {
        {"model", "FILE", "from gnn-train, in place of the shipped one", .text = &path},
        {"top", "K", "start pairs to keep", .integer = &scorer.top, .low = 1, .high = 1000},
        {"label", NULL, "use no model, and add exactly labelled examples for gnn-train",
         .flag = &scorer.label},
        {0},
    };
    const Usage usage = {
        .about = "Adds to each neighbourhood of two tours the cuts at which a graph network expects\n"
                 "the best CROSS exchange to start.\n\n"
                 "  vrp-gen --recipe mtsp | vrp-construct --method greedy | nbh-gen --method extremes |\n"
                 "    cross-score | subsolve-cross --method cross | vc-eval | vrp-export",
        .options = options};
    options_parse(&usage, argc, argv);

    Stage stage = stage_open(STAGE_READS | STAGE_WRITES | STAGE_MATRICES);
    if (scorer.label)
        scorer.model = cross_model_blank();
    else
        model_load(&scorer.model, &CROSS_SUBJECT, path, &stage.error);
    while (stage_next(&stage)) {
        Neighbourhood part = {0};
        scorer.problems += record_is(&stage.record, "problem");
        if (record_is(&stage.record, "neighbourhood") && stage_neighbourhood(&stage, &part) &&
            part.vehicle_count >= 2 && part.heat == 0)
            score(&stage, &scorer, &part);
        else
            stage_pass(&stage);
        neighbourhood_free(&part);
    }
    model_free(&scorer.model);
    arena_free(&scorer.scratch);
    arena_free(&paths);
    return stage_close(&stage);
}
