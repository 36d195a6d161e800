#include "nn/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"

static void add_feature(Model *model, const char *owner, const char *name)
{
    APPEND(model->features, model->feature_count, model->feature_capacity,
           text_format(&model->arena, "%s.%s", owner, name));
}

void model_add_schema(Model *model, const Schema *schema)
{
    for (const NodeType *type = schema->nodes; type < schema->nodes + MAX_NODE_TYPES; type++)
        for (int i = 0; type->name && i < type->width; i++)
            add_feature(model, type->name, type->features[i]);
    for (const EdgeType *type = schema->edges; type < schema->edges + MAX_EDGE_TYPES; type++) {
        for (int i = 0; type->name && i < type->width; i++)
            add_feature(model, type->name, type->features[i]);
        if (type->name)
            add_feature(model, type->name, "present");
    }
}

bool model_create(Model *model, const Subject *subject, const char *variant, int depth, int width, int seed,
                  Error *error)
{
    *model = (Model){.subject = subject, .depth = depth, .width = width};
    model->parameters.random = random_seeded((uint64_t)seed, 0);
    model->variant = arena_string(&model->arena, variant);
    return subject->build(model, error);
}

void model_free(Model *model)
{
    parameters_free(&model->parameters);
    free((void *)model->features);
    arena_free(&model->arena);
    *model = (Model){0};
}

void pack_model(Packer *packer, const Model *model)
{
    pack_begin(packer, "model");
    pack_text(packer, "subject", model->subject->record);
    pack_text(packer, "variant", model->variant);
    pack_int(packer, "depth", model->depth);
    pack_int(packer, "width", model->width);
    pack_texts(packer, "features", model->features, model->feature_count);
    pack_texts(packer, "tensors", model->parameters.tensors, model->parameters.tensor_count);
    pack_block(packer, "values", BLOCK_F32, model->parameters.values, (size_t)model->parameters.count);
}

static bool expect_texts(Fields fields, const char *key, const char *const *expected, int expected_count)
{
    Arena arena = {0};
    int count = ANY_COUNT;
    const char **found = field_texts(fields, key, &count, &arena);
    for (int i = 0; fields_ok(fields) && (i < count || i < expected_count); i++)
        if (i == count || i == expected_count || strcmp(found[i], expected[i]) != 0)
            error_input(fields.error, "%s record: entry %d of '%s' is '%s', but should be '%s'", fields.name,
                        i + 1, key, i < count ? found[i] : "", i < expected_count ? expected[i] : "");
    arena_free(&arena);
    return fields_ok(fields);
}

bool model_fits_variant(const Model *model, Fields fields)
{
    Arena arena = {0};
    const char *variant = field_text(fields, "variant", &arena);
    if (strcmp(variant, model->variant) != 0)
        error_input(fields.error, "the model is for the variant '%s', not '%s'", model->variant, variant);
    arena_free(&arena);
    return fields_ok(fields);
}

bool model_fits(const Model *model, const Record *record, Error *error)
{
    Fields fields = record_fields(record, error);
    return model_fits_variant(model, fields) &&
           expect_texts(fields, "features", model->features, model->feature_count);
}

bool field_floats(Fields fields, const char *key, float *values, int count)
{
    const char *bytes = field_block_bytes(fields, key, BLOCK_F32, &count);
    if (!bytes)
        return false;
    COPY(values, bytes, count);
    int infinite = 0;
    for (int i = 0; i < count; i++)
        infinite |= !(fabsf(values[i]) < INFINITY);
    return !infinite || field_invalid(fields, key, "has a value that is not finite");
}

bool unpack_model(const Record *record, const Subject *subject, Model *model, Error *error)
{
    *model = (Model){0};
    if (!record_is(record, "model"))
        return error_input(error, "holds a %s record, not a model", record->type);
    Arena arena = {0};
    Fields fields = record_fields(record, error);
    const char *trained_on = field_text(fields, "subject", &arena);
    const char *variant = field_text(fields, "variant", &arena);
    int depth = field_int(fields, "depth", 1, MAX_DEPTH), width = field_int(fields, "width", 1, MAX_WIDTH);
    if (strcmp(trained_on, subject->record) != 0)
        error_input(error, "the model was trained on '%s' records, not '%s'", trained_on, subject->record);
    bool ok = fields_ok(fields) && model_create(model, subject, variant, depth, width, 0, error) &&
              model_fits(model, record, error) &&
              expect_texts(fields, "tensors", model->parameters.tensors, model->parameters.tensor_count) &&
              field_floats(fields, "values", model->parameters.values, model->parameters.count);
    arena_free(&arena);
    return ok;
}

bool record_load(Reader *reader, Record *record, const char *path, Error *error)
{
    Contents contents;
    *reader = (Reader){.fd = -1};
    if (!file_read(path, MAX_RECORD_BYTES, &contents, error))
        return false;
    *reader = reader_of_bytes(contents.bytes, contents.size);
    free(contents.bytes);
    if (reader_next(reader, record, error))
        return true;
    error_input(error, "holds no record");
    return error_within(error, "%s", path);
}

bool record_save(Packer *packer, const char *path, Error *error)
{
    Output output;
    pack_end_mark(packer);
    bool opened = output_open(&output, path, error);
    if (opened)
        (void)fwrite(packer->bytes.data, 1, packer->bytes.size, output.stream);
    packer_free(packer);
    return opened && output_commit(&output, error);
}

bool model_load(Model *model, const Subject *subject, const char *path, Error *error)
{
    Reader reader;
    Record record;
    *model = (Model){0};
    bool ok = record_load(&reader, &record, path, error) &&
              (unpack_model(&record, subject, model, error) || error_within(error, "%s", path));
    reader_free(&reader);
    return ok;
}

bool model_save(const Model *model, const char *path, Error *error)
{
    Packer packer = {0};
    pack_model(&packer, model);
    pack_end(&packer);
    return record_save(&packer, path, error);
}
