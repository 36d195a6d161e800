#include "nn/train.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

typedef struct {
    Model *model;
    Dataset *dataset;
    Training training;
    char settings[256]; /* all that decides the result */
    char *checkpoint;
    Adam adam;
    int epoch, best_epoch; /* counted from 1 */
    double best_loss;
    float *best;
} Trainer;

double tally_loss(Tally tally)
{
    return tally.weight > 0 ? tally.loss / tally.weight : 0;
}

double tally_percent(Tally tally)
{
    return tally.trials > 0 ? 100 * tally.hits / tally.trials : 0;
}

static bool evaluate(Model *model, Dataset *dataset, Split split, int index, bool learn, Tally *tally,
                     Arena *scratch, Error *error)
{
    Record record;
    arena_reset(scratch);
    return (dataset_read(dataset, split, index, &record, error) && model_fits(model, &record, error) &&
            model->subject->evaluate(model, &record, learn, tally, scratch, error)) ||
           error_within(error, "%s: %s example %d", dataset->path, SPLIT_NAMES[split], index + 1);
}

bool train_assess(Model *model, Dataset *dataset, Split split, Tally *tally, Error *error)
{
    Arena scratch = {0};
    *tally = (Tally){0};
    for (int i = 0; i < dataset->counts[split] && !error->status; i++)
        evaluate(model, dataset, split, i, false, tally, &scratch, error);
    arena_free(&scratch);
    return !error->status;
}

/* One line that rewrites itself, until the next note takes its place. */
static void show_progress(const Trainer *trainer, int percent, Tally tally)
{
    if (isatty(STDERR_FILENO))
        (void)fprintf(stderr, "\repoch %d of %d: %d%%, loss %.4f\033[K\r", trainer->epoch,
                      trainer->training.epochs, percent, tally_loss(tally));
}

static bool learn_epoch(Trainer *trainer, Tally *tally, Error *error)
{
    const Training *training = &trainer->training;
    int count = trainer->dataset->counts[SPLIT_TRAIN], *order = NEW(int, count);
    for (int i = 0; i < count; i++)
        order[i] = i;
    Random random = random_seeded((uint64_t)training->seed, (uint64_t)trainer->epoch);
    random_shuffle(&random, order, count);
    Arena scratch = {0};
    for (int i = 0; i < count && !error->status; i++) {
        evaluate(trainer->model, trainer->dataset, SPLIT_TRAIN, order[i], true, tally, &scratch, error);
        double progress = (trainer->epoch - 1 + (double)i / count) / training->epochs;
        if ((i + 1) % training->batch == 0 || i + 1 == count)
            adam_step(&trainer->adam, &trainer->model->parameters, (float)(training->rate * (1 - progress)),
                      (float)training->decay);
        if (i % (count / 20 + 1) == 0)
            show_progress(trainer, (int)(100.0 * i / count), *tally);
    }
    arena_free(&scratch);
    free(order);
    return !error->status;
}

static bool save_checkpoint(const Trainer *trainer, Error *error)
{
    Packer packer = {0};
    size_t count = (size_t)trainer->model->parameters.count;
    pack_model(&packer, trainer->model);
    pack_text(&packer, "settings", trainer->settings);
    pack_int(&packer, "epoch", trainer->epoch);
    pack_int(&packer, "best_epoch", trainer->best_epoch);
    pack_number(&packer, "best_loss", trainer->best_loss);
    pack_block(&packer, "best", BLOCK_F32, trainer->best, count);
    pack_int(&packer, "steps", trainer->adam.steps);
    pack_block(&packer, "mean", BLOCK_F32, trainer->adam.mean, count);
    pack_block(&packer, "square", BLOCK_F32, trainer->adam.square, count);
    pack_end(&packer);
    return record_save(&packer, trainer->checkpoint, error);
}

static bool unpack_checkpoint(Trainer *trainer, Fields fields)
{
    const msgpack_object *settings = field_find(fields, "settings");
    if (!settings || !object_is_text(settings, trainer->settings))
        return error_input(fields.error,
                           "is from another dataset or other options; remove it to start afresh");
    int count = trainer->model->parameters.count;
    trainer->epoch = field_int(fields, "epoch", 0, trainer->training.epochs);
    trainer->best_epoch = field_int(fields, "best_epoch", 0, trainer->epoch);
    trainer->best_loss = field_number(fields, "best_loss");
    trainer->adam.steps = field_int(fields, "steps", 0, INT32_MAX / 2);
    return field_floats(fields, "values", trainer->model->parameters.values, count) &&
           field_floats(fields, "best", trainer->best, count) &&
           field_floats(fields, "mean", trainer->adam.mean, count) &&
           field_floats(fields, "square", trainer->adam.square, count);
}

static bool resume(Trainer *trainer, Error *error)
{
    if (access(trainer->checkpoint, F_OK) != 0) {
        Output trial; /* an unwritable folder should not cost an epoch to find out */
        if (output_open(&trial, trainer->checkpoint, error))
            output_abandon(&trial);
        return !error->status;
    }
    Reader reader;
    Record record;
    if (record_load(&reader, &record, trainer->checkpoint, error)) {
        if (unpack_checkpoint(trainer, record_fields(&record, error)))
            note("resuming after epoch %d", trainer->epoch);
        else
            error_within(error, "%s", trainer->checkpoint);
    }
    reader_free(&reader);
    return !error->status;
}

static bool run_epochs(Trainer *trainer, Error *error)
{
    Parameters *parameters = &trainer->model->parameters;
    while (trainer->epoch < trainer->training.epochs &&
           trainer->epoch - trainer->best_epoch < trainer->training.patience) {
        Tally train = {0}, validation;
        trainer->epoch++;
        if (!learn_epoch(trainer, &train, error) ||
            !train_assess(trainer->model, trainer->dataset, SPLIT_VALIDATION, &validation, error))
            return false;
        if (!isfinite(train.loss + validation.loss)) {
            unlink(trainer->checkpoint);
            return error_input(error, "the loss is no longer finite; try a lower --rate");
        }
        if (tally_loss(validation) < trainer->best_loss) {
            trainer->best_loss = tally_loss(validation);
            trainer->best_epoch = trainer->epoch;
            COPY(trainer->best, parameters->values, parameters->count);
        }
        if (!save_checkpoint(trainer, error))
            return false;
        note("epoch %d of %d: train loss %.4f, %.1f%% right; validation loss %.4f, %.1f%% right",
             trainer->epoch, trainer->training.epochs, tally_loss(train), tally_percent(train),
             tally_loss(validation), tally_percent(validation));
    }
    note("keeping epoch %d", trainer->best_epoch);
    COPY(parameters->values, trainer->best, parameters->count);
    return true;
}

static Training with_defaults(Training training, const Subject *subject)
{
    training.depth = training.depth ? training.depth : subject->depth;
    training.width = training.width ? training.width : subject->width;
    training.epochs = training.epochs ? training.epochs : subject->epochs;
    training.batch = training.batch ? training.batch : subject->batch;
    training.rate = training.rate > 0 ? training.rate : subject->rate;
    return training;
}

static bool create_model(Model *model, Dataset *dataset, Training training, Error *error)
{
    Record first;
    Arena arena = {0};
    if (!dataset->counts[SPLIT_TRAIN] || !dataset->counts[SPLIT_VALIDATION]) {
        error_input(error, "needs both train and validation examples; label more problems");
    } else if (dataset_read(dataset, SPLIT_TRAIN, 0, &first, error)) {
        const char *variant = field_text(record_fields(&first, error), "variant", &arena);
        model_create(model, dataset->subject, variant, training.depth, training.width, training.seed, error);
    }
    arena_free(&arena);
    return !error->status || error_within(error, "%s", dataset->path);
}

bool train_model(Model *model, Dataset *dataset, Training training, const char *path, Error *error)
{
    *model = (Model){0};
    training = with_defaults(training, dataset->subject);
    if (!create_model(model, dataset, training, error))
        return false;
    Trainer trainer = {.model = model,
                       .dataset = dataset,
                       .training = training,
                       .checkpoint = text_format(&model->arena, "%s.resume", path),
                       .adam = adam_new(&model->parameters),
                       .best_loss = INFINITY,
                       .best = NEW(float, model->parameters.count)};
    (void)snprintf(trainer.settings, sizeof trainer.settings,
                   "dataset %016llx depth %d width %d epochs %d batch %d rate %a decay %a seed %d",
                   (unsigned long long)dataset->fingerprint, training.depth, training.width, training.epochs,
                   training.batch, training.rate, training.decay, training.seed);
    bool ok = resume(&trainer, error) && run_epochs(&trainer, error) && model_save(model, path, error);
    if (ok)
        unlink(trainer.checkpoint);
    adam_free(&trainer.adam);
    free(trainer.best);
    return ok;
}
