/* The ranker's records, and how gnn-train learns from them. See docs/training.md. */
#pragma once

#include "learn/ranker.h"
#include "nn/dataset.h"

/* Its models' `network` is a Ranker. */
extern const Subject RANKER_SUBJECT;

/* A neighbourhood record's `graph`, which must be of the model's variant. It lives in the arena. */
bool ranker_unpack_graph(const Record *record, const Model *model, Graph *graph, Arena *arena, Error *error);

bool ranker_is_of_tactics(const Model *model); /* see variant_is_of_tactics */

/* An untrained model of that graph's variant. The caller frees it, even after a failure. */
bool ranker_blank_model(const Record *record, Model *model, Error *error);

/* The mean of a neighbourhood record's `gains`: per step, unless they are those of a tactic's whole runs. */
bool ranker_unpack_gain(const Record *record, double *gain, Error *error);

/* A `pairs` record: a group's graphs and their labelled pairs. What is read lives in the arena. */
typedef struct {
    int count;
    Graph *graphs;
    Pairs pairs;
} RankerExample;
void ranker_pack_example(Packer *packer, const Model *model, Split split, RankerExample example);
bool ranker_unpack_example(const Record *record, const Model *model, RankerExample *example, Arena *arena,
                           Error *error);
