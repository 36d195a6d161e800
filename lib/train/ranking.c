#include "train/ranking.h"

#include <math.h>
#include <stdio.h>

#include "base/numbers.h"
#include "learn/variant.h"
#include "train/graph_codec.h"

typedef struct {
    char text[16];
} Key;

static Key graph_key(int index)
{
    Key key;
    (void)snprintf(key.text, sizeof key.text, "%d", index);
    return key;
}

static const Schema *schema_of(const Model *model)
{
    return &((const Ranker *)model->network)->gnn.schema;
}

static bool build(Model *model, Error *error)
{
    int variant = variant_find(model->variant);
    if (variant < 0)
        return error_input(error, "there is no variant '%s'", model->variant);
    Schema schema = variant_schema(variant);
    Ranker *ranker = model->network = ARENA_NEW(&model->arena, Ranker, 1);
    *ranker = ranker_new(&model->parameters, &schema, model->depth, model->width);
    model_add_schema(model, &schema);
    return true;
}

bool ranking_unpack_graph(const Record *record, const Model *model, Graph *graph, Arena *arena, Error *error)
{
    Fields fields = record_fields(record, error);
    if (!field_find(fields, "graph"))
        return field_invalid(fields, "graph", "is missing; graph-encode adds it");
    fields = field_map(fields, "graph");
    return model_fits_variant(model, fields) && unpack_graph(fields, schema_of(model), graph, arena);
}

bool ranking_unpack_gain(const Record *record, Gain *gain, Error *error)
{
    Fields fields = record_fields(record, error);
    if (!field_find(fields, "gains"))
        return field_invalid(fields, "gains", "is missing; subsolve-cross --all adds it");
    *gain = (Gain){.repeats = ANY_COUNT};
    double steps = MAX(field_int(fields, "steps", 0, INT32_MAX), 1);
    const char *gains = field_block_bytes(fields, "gains", BLOCK_F64, &gain->repeats);
    for (int i = 0; i < gain->repeats; i++) {
        double one;
        memory_copy(&one, gains + (size_t)i * sizeof one, sizeof one);
        int in_half = (gain->repeats + 1 - i % 2) / 2;
        gain->mean += one / steps / gain->repeats;
        gain->halves[i % 2] += one / steps / in_half;
        if (!(fabs(one) < 1e100))
            field_invalid(fields, "gains", "has a value that is out of range");
    }
    return gain->repeats ? fields_ok(fields) : field_invalid(fields, "gains", "is empty");
}

void ranking_pack_example(Packer *packer, const Model *model, Split split, const Graph *graphs, int count,
                          const Pairs *pairs)
{
    pack_begin_example(packer, model, split);
    pack_int(packer, "count", count);
    pack_begin_map(packer, "graphs");
    for (int g = 0; g < count; g++) {
        pack_begin_map(packer, graph_key(g).text);
        pack_graph(packer, &graphs[g], schema_of(model));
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

static bool study(Model *model, const Record *record, bool learn, Tally *tally, Arena *scratch, Error *error)
{
    Fields fields = record_fields(record, error), list = field_map(fields, "graphs");
    int count = field_int(fields, "count", 2, MAX_RIVALS);
    Graph *graphs = ARENA_NEW(scratch, Graph, count);
    for (int g = 0; g < count; g++)
        if (!unpack_graph(field_map(list, graph_key(g).text), schema_of(model), &graphs[g], scratch))
            return false;
    Pairs pairs;
    if (!unpack_pairs(fields, count, &pairs, scratch))
        return false;
    float *logits = ARENA_NEW(scratch, float, pairs.count);
    tally->loss +=
        ranker_study(logits, graphs, count, &pairs, model->network, &model->parameters, learn, scratch);
    for (int p = 0; p < pairs.count; p++) {
        tally->weight += pairs.weights[p];
        tally->hits += logits[p] > 0 ? 1 : logits[p] < 0 ? 0 : 0.5;
        tally->trials++;
    }
    return true;
}

const Subject RANKING_SUBJECT = {
    "pairs", .depth = 2, .width = 32, .epochs = 12, .batch = 8, .rate = 0.005, .build = build, .study = study,
};
