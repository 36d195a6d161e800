#include "learn/cross_scorer.h"

#include <string.h>

#include "nn/graph_codec.h"

static const char VARIANT[] = "cut-pairs";
static const float HUBER_KNEE = 0.5F;

typedef struct {
    Gnn gnn;
    Linear head;
} Network;

static bool build(Model *model, Error *error)
{
    if (strcmp(model->variant, VARIANT) != 0)
        return error_input(error, "the variant is '%s', but should be '%s'", model->variant, VARIANT);
    Network *network = model->network = ARENA_NEW(&model->arena, Network, 1);
    network->gnn = gnn_new(&model->parameters, &CROSS_SCHEMA, model->depth, model->width);
    network->head = linear_new(&model->parameters, "decrement", model->width, 1);
    model_add_schema(model, &CROSS_SCHEMA);
    return true;
}

/* Returns a decrement per node. */
static float *predict_forward(GnnPass *pass, const Graph *graph, const Model *model, Arena *arena)
{
    const Network *network = model->network;
    float *predictions = ARENA_NEW(arena, float, graph->nodes->count);
    gnn_forward(pass, graph, &network->gnn, &model->parameters, arena);
    linear_forward(predictions, pass->nodes[0], graph->nodes->count, network->head, &model->parameters);
    return predictions;
}

static void predict_backward(const float *slopes, const GnnPass *pass, const Graph *graph, Model *model,
                             Arena *arena)
{
    const Network *network = model->network;
    float *d_nodes[MAX_NODE_TYPES] = {
        arena_new(arena, (size_t)graph->nodes->count, (size_t)model->width * sizeof(float))};
    linear_backward(d_nodes[0], slopes, pass->nodes[0], graph->nodes->count, network->head,
                    &model->parameters);
    gnn_backward(d_nodes, pass, graph, &network->gnn, &model->parameters, arena);
}

/* The indices of the `top` highest values, highest first. `top` is at most `count`. */
static int *highest(const float *values, int count, int top, Arena *arena)
{
    int *indices = ARENA_NEW(arena, int, top + 1);
    for (int i = 0; i < count; i++) {
        int at = MIN(i, top);
        for (; at > 0 && values[i] > values[indices[at - 1]]; at--)
            indices[at] = indices[at - 1];
        indices[at] = i;
    }
    return indices;
}

static bool is_hit(const float *predictions, const float *decrements, int count, double best, Arena *arena)
{
    int top = MIN(count, (int)CROSS_TOP);
    const int *chosen = highest(predictions, count, top, arena);
    for (int i = 0; i < top; i++)
        if (decrements[chosen[i]] >= best)
            return true;
    return false;
}

static bool evaluate(Model *model, const Record *record, bool learn, Tally *tally, Arena *scratch,
                     Error *error)
{
    Fields fields = record_fields(record, error);
    Graph graph;
    if (!unpack_graph(fields, &CROSS_SCHEMA, &graph, scratch))
        return false;
    int count = graph.nodes->count;
    float *decrements = ARENA_NEW(scratch, float, count), *slopes = ARENA_NEW(scratch, float, count);
    double best = field_number(fields, "best");
    if (!field_floats(fields, "decrements", decrements, count))
        return false;

    GnnPass pass;
    const float *predictions = predict_forward(&pass, &graph, model, scratch);
    for (int node = 0; node < count; node++) {
        float miss = predictions[node] - decrements[node], slope = CLAMP(miss, -HUBER_KNEE, HUBER_KNEE);
        tally->loss += slope * (miss - slope / 2);
        slopes[node] = slope;
    }
    tally->weight += count;
    tally->hits += is_hit(predictions, decrements, count, best, scratch);
    tally->trials++;
    if (learn)
        predict_backward(slopes, &pass, &graph, model, scratch);
    return true;
}

const Subject CROSS_SUBJECT = {
    .record = "crossing",
    .depth = 2,
    .width = 24,
    .epochs = 10,
    .batch = 8,
    .rate = 0.005,
    .build = build,
    .evaluate = evaluate,
};

Model cross_model_blank(void)
{
    Model model;
    model_create(&model, &CROSS_SUBJECT, VARIANT, 1, 1, 0, &(Error){0});
    return model;
}

Starts cross_top_starts(const CrossGraph *graph, const float *values, int top, Arena *arena)
{
    top = MIN(top, graph->count);
    const int *chosen = highest(values, graph->count, top, arena);
    CutPair *pairs = ARENA_NEW(arena, CutPair, top);
    for (int i = 0; i < top; i++)
        pairs[i] = graph->pairs[chosen[i]];
    return (Starts){pairs, top};
}

Starts cross_score(const Model *model, const Crossing *crossing, int top, Arena *arena)
{
    CrossGraph graph = cross_graph_encode(crossing, arena);
    GnnPass pass;
    return cross_top_starts(&graph, predict_forward(&pass, &graph.graph, model, arena), top, arena);
}

void cross_label(Packer *packer, const Model *model, Split split, Crossing *crossing, Arena *scratch)
{
    Exchange best;
    if (!exchange_find(crossing, (Starts){0}, &best))
        return;
    /* Over all pairs, not only the graph's. Another start that ties with it is as good. */
    float least = crossing_makespan(crossing, best);
    CrossGraph graph = cross_graph_encode(crossing, scratch);
    float *labels = ARENA_NEW(scratch, float, graph.count);
    exchange_rate_starts(crossing, (Starts){graph.pairs, graph.count}, labels);
    for (int node = 0; node < graph.count; node++)
        labels[node] = cross_graph_decrement(&graph, labels[node]);

    pack_begin_example(packer, model, split);
    pack_graph(packer, &graph.graph, &CROSS_SCHEMA);
    pack_block(packer, "decrements", BLOCK_F32, labels, (size_t)graph.count);
    pack_number(packer, "best", cross_graph_decrement(&graph, least + 2 * crossing->tolerance));
    pack_end(packer);
}
