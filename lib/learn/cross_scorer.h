/* The network of Neuro CROSS exchange (Kim, Park and Park, ICLR 2023). For a start pair it predicts the best
 * decrement of the makespan over all end pairs. docs/makespan.md says how it differs from the paper's. */
#pragma once

#include "learn/cross_graph.h"
#include "nn/dataset.h"
#include "search/moves/exchange.h"

enum { CROSS_TOP = 10 }; /* the paper's K, at which training counts hits */

/* Its records are `crossing`s. A hit is a best start among the CROSS_TOP highest predictions. */
extern const Subject CROSS_SUBJECT;

/* An untrained model, which only names the features of new examples. The caller frees it. */
Model cross_model_blank(void);

/* Up to `top` start pairs, the most promising first. They live in the arena. */
Starts cross_score(const Model *model, const Crossing *crossing, int top, Arena *arena);

/* The same by any value per node in place of the network's, the highest first. */
Starts cross_top_starts(const CrossGraph *graph, const float *values, int top, Arena *arena);

/* Packs a `crossing` record with every node's exact decrement, unless no exchange helps. */
void cross_label(Packer *packer, const Model *model, Split split, Crossing *crossing, Arena *scratch);
