#include <stdio.h>

#include "base/file.h"
#include "base/options.h"
#include "learn/cross_scorer.h"
#include "learn/ranker_records.h"
#include "nn/train.h"

static const Subject *const SUBJECTS[] = {
    &RANKER_SUBJECT,
    &CROSS_SUBJECT,
    NULL,
};

static void print_scores(Model *model, Dataset *dataset, Error *error)
{
    Tally tally;
    for (Split split = SPLIT_VALIDATION; split < SPLIT_COUNT; split++)
        if (train_assess(model, dataset, split, &tally, error) && tally.trials > 0)
            printf("%s: loss %.4f, %.1f%% right of %.0f\n", SPLIT_NAMES[split], tally_loss(tally),
                   tally_percent(tally), tally.trials);
}

int main(int argc, char **argv)
{
    Training training = {.decay = 0.05, .patience = 5, .seed = 1};
    bool assess = false;
    const Option options[] = {
        {"depth", "N", "graph convolutions", .integer = &training.depth, .low = 1, .high = MAX_DEPTH},
        {"width", "N", "channels of each", .integer = &training.width, .low = 1, .high = MAX_WIDTH},
        {"rate", "X", "learning rate at the start", .number = &training.rate, .low = 1e-9, .high = 10},
        {"epochs", "N", "most passes over the dataset", .integer = &training.epochs, .low = 1, .high = 1e5},
        {"batch", "N", "records for one update", .integer = &training.batch, .low = 1, .high = 1e6},
        {"decay", "X", "weight decay", .number = &training.decay, .high = 10},
        {"patience", "N", "stop after this many epochs without a better validation loss",
         .integer = &training.patience, .low = 1, .high = 1e5},
        {"seed", "N", "of the first weights and the order", .integer = &training.seed, .high = INT32_MAX},
        {"assess", NULL, "only score an existing model", .flag = &assess},
        {0},
    };
    const Usage usage = {
        "DATASET MODEL", 2, 2,
        "Trains a network on a dataset, writes it to MODEL, and scores it on the held-out\n"
        "problems. The dataset's records decide which network it is, and the defaults of the\n"
        "first five options. After an interruption the same command resumes.\n\n"
        "  gnn-train days.pairs days.model",
        options};
    int first = options_parse(&usage, argc, argv);
    const char *path = argv[first + 1];

    Error error = {0};
    Dataset dataset;
    Model model = {0};
    if (file_same(argv[first], path))
        error_input(&error, "%s: the model would overwrite its dataset", path);
    if (dataset_open(&dataset, argv[first], SUBJECTS, &error) &&
        (assess ? model_load(&model, dataset.subject, path, &error)
                : train_model(&model, &dataset, training, path, &error)))
        print_scores(&model, &dataset, &error);
    model_free(&model);
    dataset_close(&dataset);
    return error_report(&error);
}
