/* Neighbourhoods as graphs. No feature depends on the problem's units, position, orientation or clock. */
#pragma once

#include "learn/features.h"
#include "model/neighbourhood.h"

/* Starts zeroed. It keeps its memory from graph to graph. */
typedef struct {
    Graph graph;
    int node_room[MAX_NODE_TYPES], edge_room[MAX_EDGE_TYPES][3];
    Arena scratch;
    int *node_of_stops, stop_room; /* 1 + the index in the neighbourhood's stops; 0 between graphs */
} Encoder;

/* The neighbourhood is of the plan that `features` was last given. The graph lasts until the encoder's next
 * use. */
const Graph *encode_neighbourhood(Encoder *encoder, Features *features, const Neighbourhood *neighbourhood,
                                  int variant);
void encoder_free(Encoder *encoder);
