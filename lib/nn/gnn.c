#include "nn/gnn.h"

#include <stdio.h>

static int node_width(const Gnn *gnn, int layer, int type)
{
    return layer ? gnn->width : gnn->schema.nodes[type].width;
}

/* The columns that an edge type takes in the input rows of a node type. */
static int message_width(const Gnn *gnn, int layer, int edge_type, int type)
{
    const EdgeType *edge = &gnn->schema.edges[edge_type];
    return edge->name && edge->to == type ? node_width(gnn, layer, edge->from) + edge->width + 1 : 0;
}

Gnn gnn_new(Parameters *parameters, const Schema *schema, int depth, int width)
{
    Gnn gnn = {.schema = *schema, .depth = depth, .width = width};
    for (int layer = 0; layer < depth; layer++)
        for (int type = 0; type < MAX_NODE_TYPES; type++) {
            if (!schema->nodes[type].name)
                continue;
            int in = node_width(&gnn, layer, type);
            for (int e = 0; e < MAX_EDGE_TYPES; e++)
                in += message_width(&gnn, layer, e, type);
            char name[64];
            (void)snprintf(name, sizeof name, "convolution%d.%s", layer + 1, schema->nodes[type].name);
            gnn.layers[layer][type] = linear_new(parameters, name, in, width);
        }
    return gnn;
}

static float *edge_shares(const Edges *edges, int targets, Arena *arena)
{
    float *shares = ARENA_NEW(arena, float, targets);
    for (int e = 0; e < edges->count; e++)
        shares[edges->to[e]]++;
    for (int node = 0; node < targets; node++)
        shares[node] = shares[node] > 0 ? 1 / shares[node] : 0;
    return shares;
}

/* Adds each edge's share of its source x[width], its features and a 1 to its target's row of y[stride]. */
VECTORISED static void gather_forward(float *y, int stride, const float *x, int width, const Edges *edges,
                                      int edge_width, const float *shares)
{
    for (int e = 0; e < edges->count; e++) {
        float *target = ROW(y, edges->to[e], stride), share = shares[edges->to[e]];
        row_add(target, ROW(x, edges->from[e], width), share, width);
        row_add(target + width, ROW(edges->features, e, edge_width), share, edge_width);
        target[width + edge_width] = 1;
    }
}

VECTORISED static void gather_backward(float *dx, int width, const float *dy, int stride, const Edges *edges,
                                       const float *shares)
{
    for (int e = 0; e < edges->count; e++)
        row_add(ROW(dx, edges->from[e], width), ROW(dy, edges->to[e], stride), shares[edges->to[e]], width);
}

/* The input rows of one node type, from the layer below in pass->nodes. */
static float *inputs_forward(const GnnPass *pass, const Graph *graph, const Gnn *gnn, int layer, int type,
                             Arena *arena)
{
    int count = graph->nodes[type].count, stride = gnn->layers[layer][type].in;
    int column = node_width(gnn, layer, type);
    float *inputs = arena_new(arena, (size_t)count, (size_t)stride * sizeof(float));
    for (int node = 0; node < count; node++)
        COPY(ROW(inputs, node, stride), ROW(pass->nodes[type], node, column), column);
    for (int e = 0; e < MAX_EDGE_TYPES; column += message_width(gnn, layer, e++, type)) {
        const EdgeType *edge = &gnn->schema.edges[e];
        if (count && message_width(gnn, layer, e, type))
            gather_forward(inputs + column, stride, pass->nodes[edge->from],
                           node_width(gnn, layer, edge->from), &graph->edges[e], edge->width,
                           pass->shares[e]);
    }
    return inputs;
}

VECTORISED static void inputs_backward(float *const *d_below, const float *d_inputs, const GnnPass *pass,
                                       const Graph *graph, const Gnn *gnn, int layer, int type)
{
    int count = graph->nodes[type].count, stride = gnn->layers[layer][type].in, column = gnn->width;
    for (int node = 0; node < count; node++)
        row_add(ROW(d_below[type], node, column), ROW(d_inputs, node, stride), 1, column);
    for (int e = 0; e < MAX_EDGE_TYPES; column += message_width(gnn, layer, e++, type))
        if (count && message_width(gnn, layer, e, type))
            gather_backward(d_below[gnn->schema.edges[e].from], gnn->width, d_inputs + column, stride,
                            &graph->edges[e], pass->shares[e]);
}

void gnn_forward(GnnPass *pass, const Graph *graph, const Gnn *gnn, const Parameters *parameters,
                 Arena *arena)
{
    *pass = (GnnPass){0};
    for (int e = 0; e < MAX_EDGE_TYPES; e++)
        if (gnn->schema.edges[e].name)
            pass->shares[e] =
                edge_shares(&graph->edges[e], graph->nodes[gnn->schema.edges[e].to].count, arena);
    for (int type = 0; type < MAX_NODE_TYPES; type++)
        pass->nodes[type] = graph->nodes[type].features;
    for (int layer = 0; layer < gnn->depth; layer++) {
        for (int type = 0; type < MAX_NODE_TYPES; type++) {
            if (!gnn->schema.nodes[type].name)
                continue;
            int count = graph->nodes[type].count;
            float *inputs = pass->inputs[layer][type] = inputs_forward(pass, graph, gnn, layer, type, arena);
            float *outputs = pass->outputs[layer][type] = ARENA_NEW(arena, float, count * gnn->width);
            linear_forward(outputs, inputs, count, gnn->layers[layer][type], parameters);
            relu_forward(outputs, count * gnn->width);
        }
        COPY(pass->nodes, pass->outputs[layer], MAX_NODE_TYPES);
    }
}

void gnn_backward(float *const *d_nodes, const GnnPass *pass, const Graph *graph, const Gnn *gnn,
                  Parameters *parameters, Arena *arena)
{
    float *d_above[MAX_NODE_TYPES], *d_below[MAX_NODE_TYPES] = {0};
    COPY(d_above, d_nodes, MAX_NODE_TYPES);
    for (int layer = gnn->depth - 1; layer >= 0; layer--) {
        for (int type = 0; layer && type < MAX_NODE_TYPES; type++)
            d_below[type] = ARENA_NEW(arena, float, graph->nodes[type].count * gnn->width);
        for (int type = 0; type < MAX_NODE_TYPES; type++) {
            if (!gnn->schema.nodes[type].name)
                continue;
            int count = graph->nodes[type].count;
            Linear linear = gnn->layers[layer][type];
            float *d_inputs =
                layer ? arena_new(arena, (size_t)count, (size_t)linear.in * sizeof(float)) : NULL;
            relu_backward(d_above[type], pass->outputs[layer][type], count * gnn->width);
            linear_backward(d_inputs, d_above[type], pass->inputs[layer][type], count, linear, parameters);
            if (layer)
                inputs_backward(d_below, d_inputs, pass, graph, gnn, layer, type);
        }
        COPY(d_above, d_below, MAX_NODE_TYPES);
    }
}
