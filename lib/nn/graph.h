/* A directed graph with several types of node and of edge. */
#pragma once

#include "nn/layers.h"

enum { MAX_NODE_TYPES = 4, MAX_EDGE_TYPES = 16 };

/* A type without a name is absent. `features` names its `width` values in order. */
typedef struct {
    const char *name;
    const char *const *features;
    int width;
} NodeType;

typedef struct {
    const char *name;
    const char *const *features;
    int width;
    int from, to; /* node types */
} EdgeType;

/* A list of features, as a macro that applies F to each, gives both a struct of floats and their names. So
 * the two cannot drift apart. FEATURES fills a type's `features` and `width`. */
#define AS_FIELD(name) float name;
#define AS_NAME(name) #name,
// clang-format off
#define FEATURES(...) (const char *const[]){__VA_ARGS__}, COUNT_OF(((const char *const[]){__VA_ARGS__}))
// clang-format on

typedef struct {
    NodeType nodes[MAX_NODE_TYPES];
    EdgeType edges[MAX_EDGE_TYPES];
} Schema;

typedef struct {
    int count;
    float *features; /* [count][width] */
} Nodes;

typedef struct {
    int count;
    int *from, *to;  /* nodes, counted within their types */
    float *features; /* [count][width] */
} Edges;

/* Indexed like its schema. It owns nothing: the arrays usually live in an arena. */
typedef struct {
    Nodes nodes[MAX_NODE_TYPES];
    Edges edges[MAX_EDGE_TYPES];
} Graph;
