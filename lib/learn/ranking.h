/* The neighbourhood ranker as a subject, and its records. See docs/training.md. */
#pragma once

#include "learn/dataset.h"
#include "learn/ranker.h"

/* Its models' `network` is a Ranker. */
extern const Subject RANKING_SUBJECT;

/* A neighbourhood record's `graph`, which must be of the model's variant. It lives in the arena. */
bool ranking_unpack_graph(const Record *record, const Model *model, Graph *graph, Arena *arena, Error *error);

/* An untrained model of that graph's variant. The caller frees it, even after a failure. */
bool ranking_blank_model(const Record *record, Model *model, Error *error);

/* The mean of a neighbourhood record's `gains`, per step. */
bool ranking_unpack_gain(const Record *record, double *gain, Error *error);

/* A `pairs` record: a group's graphs and their labelled pairs. What is read lives in the arena. */
typedef struct {
    int count;
    Graph *graphs;
    Pairs pairs;
} RankingExample;
void ranking_pack_example(Packer *packer, const Model *model, Split split, RankingExample example);
bool ranking_unpack_example(const Record *record, const Model *model, RankingExample *example, Arena *arena,
                            Error *error);
