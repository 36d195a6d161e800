/* A stack of heterogeneous graph convolutions, each followed by a ReLU.
 *
 * A layer is one general convolution (You, Ying and Leskovec 2020) per edge type, averaged: PyTorch
 * Geometric's HeteroConv(aggr="mean") of GeneralConv(aggr="mean", skip_linear=True). All of that is linear,
 * so we average before we multiply, and a node type costs one product. Its input row is the node itself and
 * then, for each edge type into it, the mean source node, the mean edge features, and 1 if it has any such
 * edge. */
#pragma once

#include "nn/graph.h"

enum { MAX_DEPTH = 8, MAX_WIDTH = 512 };

typedef struct {
    Schema schema;
    int depth, width;
    Linear layers[MAX_DEPTH][MAX_NODE_TYPES];
} Gnn;

/* What the backward pass needs of a forward one, per node type. */
typedef struct {
    float *nodes[MAX_NODE_TYPES]; /* the result: [count][width] */
    float *inputs[MAX_DEPTH][MAX_NODE_TYPES], *outputs[MAX_DEPTH][MAX_NODE_TYPES];
    float *shares[MAX_EDGE_TYPES]; /* per target node, 1 / the number of its edges */
} GnnPass;

Gnn gnn_new(Parameters *parameters, const Schema *schema, int depth, int width);

/* The pass lives in the arena. */
void gnn_forward(GnnPass *pass, const Graph *graph, const Gnn *gnn, const Parameters *parameters,
                 Arena *arena);
/* d_nodes is shaped like pass->nodes, and is overwritten. */
void gnn_backward(float *const *d_nodes, const GnnPass *pass, const Graph *graph, const Gnn *gnn,
                  Parameters *parameters, Arena *arena);
