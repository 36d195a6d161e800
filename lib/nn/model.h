/* A network, and its file. Its subject is what it predicts: see Subject. See docs/training.md. */
#pragma once

#include "nn/gnn.h"
#include "stream/stream.h"

typedef struct Subject Subject;

typedef struct {
    const Subject *subject;
    const char *variant; /* the subject's name for how its inputs are encoded */
    int depth, width;
    Parameters parameters;
    const char **features; /* every input, in order */
    int feature_count, feature_capacity;
    void *network; /* the subject's layers */
    Arena arena;
} Model;

/* Sums over examples. Loss and accuracy are reported as shares of `weight` and of `trials`. */
typedef struct {
    double loss, weight, hits, trials;
} Tally;

/* One kind of network, as training sees it. lib/learn defines them. */
struct Subject {
    const char *record;              /* the type of its datasets' records */
    int depth, width, epochs, batch; /* defaults; a batch is a number of records */
    double rate;
    /* Given variant, depth and width: adds the parameters and the features, and sets `network`, which lives
     * in the model's arena. False, as bad input, for an unknown variant. */
    bool (*build)(Model *model, Error *error);
    /* Adds one record to the tally and, with `learn`, its loss's gradients to the model's. The record is not
     * checked yet: false, as bad input, if it is malformed. `scratch` is reset between calls. */
    bool (*evaluate)(Model *model, const Record *record, bool learn, Tally *tally, Arena *scratch,
                     Error *error);
};

/* For Subject.build: names the schema's features. */
void model_add_schema(Model *model, const Schema *schema);

/* Both fill a model that the caller frees even after a failure, which is bad input. */
bool model_create(Model *model, const Subject *subject, const char *variant, int depth, int width, int seed,
                  Error *error);
/* Checks the version, the subject, the features' order and every shape, and names the first difference. */
bool model_load(Model *model, const Subject *subject, const char *path, Error *error);
bool model_save(const Model *model, const char *path, Error *error); /* atomically */
void model_free(Model *model);

/* The same for a `model` record. pack_model leaves it open, for more fields and pack_end. */
void pack_model(Packer *packer, const Model *model);
bool unpack_model(const Record *record, const Subject *subject, Model *model, Error *error);

/* Whether a record's `variant` and `features` are the model's; if not, it names the difference. */
bool model_fits(const Model *model, const Record *record, Error *error);
bool model_fits_variant(const Model *model, Fields fields);

/* A block of `count` finite numbers, copied to `values`. */
bool field_floats(Fields fields, const char *key, float *values, int count);

/* Files that hold one record. The record that is read lasts as long as the reader, which the caller frees
 * even after a failure. Writing ends the stream, and frees the packer. */
bool record_load(Reader *reader, Record *record, const char *path, Error *error);
bool record_save(Packer *packer, const char *path, Error *error);
