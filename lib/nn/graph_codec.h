/* A graph as fields of a record: a map for each type in its schema, under the type's name. */
#pragma once

#include "nn/graph.h"
#include "stream/record.h"

enum { MAX_GRAPH_NODES = 1 << 21 }; /* of one type */

/* Adds them to the open map. */
void pack_graph(Packer *packer, const Graph *graph, const Schema *schema);
/* Checks every length, index and value. The graph lives in the arena. */
bool unpack_graph(Fields fields, const Schema *schema, Graph *graph, Arena *arena);

/* As field_block, for indices that must be below `bound`. */
int *field_indices(Fields fields, const char *key, int *count, int bound, Arena *arena);
