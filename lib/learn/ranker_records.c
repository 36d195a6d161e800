#include "learn/ranker_records.h"

#include <math.h>
#include <stdio.h>

#include "base/numbers.h"
#include "base/text.h"
#include "learn/variant.h"
#include "nn/graph_codec.h"

static const Schema *schema_of(const Model *model)
{
    return &((const Ranker *)model->network)->gnn.schema;
}

static bool build(Model *model, Error *error)
{
    int variant = text_index(VARIANT_NAMES, model->variant);
    if (variant < 0)
        return error_input(error, "there is no variant '%s'", model->variant);
    Schema schema = variant_schema(variant);
    Ranker *ranker = model->network = ARENA_NEW(&model->arena, Ranker, 1);
    *ranker = ranker_new(&model->parameters, &schema, model->depth, model->width);
    model_add_schema(model, &schema);
    return true;
}

static Fields graph_fields(const Record *record, Error *error)
{
    Fields fields = record_fields(record, error);
    if (!field_find(fields, "graph"))
        field_invalid(fields, "graph", "is missing; graph-encode adds it");
    return field_map(fields, "graph");
}

bool ranker_unpack_graph(const Record *record, const Model *model, Graph *graph, Arena *arena, Error *error)
{
    Fields fields = graph_fields(record, error);
    return model_fits_variant(model, fields) && unpack_graph(fields, schema_of(model), graph, arena);
}

bool ranker_is_of_tactics(const Model *model)
{
    return schema_of(model)->nodes[NODE_TACTIC].name;
}

bool ranker_blank_model(const Record *record, Model *model, Error *error)
{
    Arena arena = {0};
    model_create(model, &RANKER_SUBJECT, field_text(graph_fields(record, error), "variant", &arena), 1, 1, 0,
                 error);
    arena_free(&arena);
    return !error->status;
}

bool ranker_unpack_gain(const Record *record, double *gain, Error *error)
{
    Fields fields = record_fields(record, error);
    if (!field_find(fields, "gains"))
        return field_invalid(fields, "gains", "is missing; subsolve-cross --all adds it");
    int repeats = ANY_COUNT;
    double steps = field_find(fields, "tactic") ? 1 : MAX(field_int(fields, "steps", 0, INT32_MAX), 1);
    const char *gains = field_block_bytes(fields, "gains", BLOCK_F64, &repeats);
    *gain = 0;
    for (int i = 0; i < repeats; i++) {
        double one;
        memory_copy(&one, gains + (size_t)i * sizeof one, sizeof one);
        *gain += one / steps / repeats;
        if (!(fabs(one) < 1e100))
            field_invalid(fields, "gains", "has a value that is out of range");
    }
    return repeats ? fields_ok(fields) : field_invalid(fields, "gains", "is empty");
}

void ranker_pack_example(Packer *packer, const Model *model, Split split, RankerExample example)
{
    const Pairs *pairs = &example.pairs;
    pack_begin_example(packer, model, split);
    pack_int(packer, "count", example.count);
    pack_begin_map(packer, "graphs");
    for (int g = 0; g < example.count; g++) {
        char key[16];
        snprintf(key, sizeof key, "%d", g);
        pack_begin_map(packer, key);
        pack_graph(packer, &example.graphs[g], schema_of(model));
        pack_end(packer);
    }
    pack_end(packer);
    pack_block(packer, "better", BLOCK_I32, pairs->better, (size_t)pairs->count);
    pack_block(packer, "worse", BLOCK_I32, pairs->worse, (size_t)pairs->count);
    pack_block(packer, "weights", BLOCK_F32, pairs->weights, (size_t)pairs->count);
    pack_end(packer);
}

static bool unpack_pairs(Fields fields, int count, Pairs *pairs, Arena *arena)
{
    pairs->count = ANY_COUNT;
    pairs->better = field_indices(fields, "better", &pairs->count, count, arena);
    pairs->worse = field_indices(fields, "worse", &pairs->count, count, arena);
    pairs->weights = ARENA_NEW(arena, float, pairs->count);
    field_floats(fields, "weights", pairs->weights, pairs->count);
    for (int p = 0; p < pairs->count; p++)
        if (pairs->weights[p] < 0)
            field_invalid(fields, "weights", "has a negative value");
    if (pairs->count > count * count)
        field_invalid(fields, "better", "has more pairs than the graphs make");
    return fields_ok(fields);
}

bool ranker_unpack_example(const Record *record, const Model *model, RankerExample *example, Arena *arena,
                           Error *error)
{
    Fields fields = record_fields(record, error), list = field_map(fields, "graphs");
    example->count = field_int(fields, "count", 2, MAX_CANDIDATES);
    example->graphs = ARENA_NEW(arena, Graph, example->count);
    for (int g = 0; g < example->count; g++)
        if (!unpack_graph(field_map(list, text_numeral(arena, g)), schema_of(model), &example->graphs[g],
                          arena))
            return false;
    return unpack_pairs(fields, example->count, &example->pairs, arena);
}

static bool evaluate(Model *model, const Record *record, bool learn, Tally *tally, Arena *scratch,
                     Error *error)
{
    RankerExample example;
    if (!ranker_unpack_example(record, model, &example, scratch, error))
        return false;
    Pairs pairs = example.pairs;
    float *logits = ARENA_NEW(scratch, float, pairs.count);
    tally->loss += ranker_loss(logits, example.graphs, example.count, &pairs, model->network,
                               &model->parameters, learn, scratch);
    for (int p = 0; p < pairs.count; p++) {
        tally->weight += pairs.weights[p];
        tally->hits += logits[p] > 0 ? 1 : logits[p] < 0 ? 0 : 0.5;
        tally->trials++;
    }
    return true;
}

const Subject RANKER_SUBJECT = {
    "pairs",    .depth = 2,    .width = 32,    .epochs = 12,
    .batch = 8, .rate = 0.005, .build = build, .evaluate = evaluate,
};
