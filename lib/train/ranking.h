/* The neighbourhood ranker as a subject, and its records. See docs/training.md. */
#pragma once

#include "learn/ranker.h"
#include "train/dataset.h"

/* Its models' `network` is a Ranker. */
extern const Subject RANKING_SUBJECT;

/* A neighbourhood record's `graph`, which must be of the model's variant. It lives in the arena. */
bool ranking_unpack_graph(const Record *record, const Model *model, Graph *graph, Arena *arena, Error *error);

/* The mean of a neighbourhood record's `gains`, per step: of all repeats, and of the even and the odd ones.
 * The last two are equal if there is one repeat. */
typedef struct {
    double mean, halves[2];
    int repeats;
} Gain;
bool ranking_unpack_gain(const Record *record, Gain *gain, Error *error);

/* One example: a group's graphs and their labelled pairs. */
void ranking_pack_example(Packer *packer, const Model *model, Split split, const Graph *graphs, int count,
                          const Pairs *pairs);
