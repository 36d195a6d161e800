/* The network that tells the better of two neighbourhoods (Bahovska, section 3.3): graph convolutions, mean
 * and maximum per node type, subtraction, normalisation and two linear layers.
 *
 * Both sides share the weights, so each graph is embedded once. The logit of a against b is
 * head(a - b) - head(b - a), so the order of the two does not matter. */
#pragma once

#include <stdbool.h>

#include "nn/gnn.h"

enum { MAX_CANDIDATES = 256 }; /* in one group */

typedef struct {
    Gnn gnn;
    int width; /* of an embedding */
    Norm norm;
    Linear hidden, verdict;
} Ranker;

/* Indices of graphs in one group, and how much it matters to tell them apart. */
typedef struct {
    int count;
    int *better, *worse;
    float *weights;
} Pairs;

Ranker ranker_new(Parameters *parameters, const Schema *schema, int depth, int width);

void ranker_embed(float *embedding, const Graph *graph, const Ranker *ranker, const Parameters *parameters,
                  Arena *scratch);

/* Compares all pairs of embeddings[count][width]. A score is the number of wins; a fraction breaks ties in
 * favour of the surer wins. */
void ranker_score(double *scores, const float *embeddings, int count, const Ranker *ranker,
                  const Parameters *parameters, Arena *scratch);

/* Returns the weighted sum of the pairs' cross-entropies, and with `learn` adds its gradients. A pair's logit
 * is positive if the network gets it right. */
double ranker_loss(float *logits, const Graph *graphs, int count, const Pairs *pairs, const Ranker *ranker,
                   Parameters *parameters, bool learn, Arena *scratch);
