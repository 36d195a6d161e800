/* Two tours as a sparse graph whose nodes are pairs of cuts. docs/makespan.md describes the features. */
#pragma once

#include "nn/graph.h"
#include "search/moves/crossing.h"

extern const Schema CROSS_SCHEMA; /* one node type */

typedef struct {
    Graph graph;
    CutPair *pairs;   /* per node, by rising detour */
    float *best_ends; /* per node, the largest decrement along its edges */
    int count;
    float reference, unit; /* times: the least makespan along any edge, and a share of the mean leg */
} CrossGraph;

/* It lives in the arena. */
CrossGraph cross_graph_encode(const Crossing *crossing, Arena *arena);

/* The decrement that leads to a makespan, on the network's scale: relative to the reference, and compressed
 * so that hopeless starts do not dominate the loss. Finite, even for an infinite makespan. */
float cross_graph_decrement(const CrossGraph *graph, float makespan);
