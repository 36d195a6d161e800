/* From solved neighbourhoods to the ranker's dataset. */
#pragma once

#include "learn/ranker.h"
#include "nn/dataset.h"
#include "stream/stage.h"

/* Every two of the `count` gains that differ, weighted by the difference over the mean of all such. Equal
 * gains are a tie, and make no pair. The pairs live in the arena. */
Pairs pairs_label(const double *gains, int count, Arena *arena);

/* How many of the pairs the scores put in the right order, higher being better. A tie counts half. */
double pairs_agreement(const Pairs *pairs, const double *scores);

typedef struct {
    int problems;
    int64_t groups, pairs, ties;
    /* Where the neighbourhoods came with ranks: how many of the pairs those put in the right order. */
    Tally ranks[SPLIT_COUNT];
} Labelling;

/* Reads neighbourhoods with graphs and gains and writes a `pairs` record for each group
 * that has a pair. The problems are not passed on. It holds one group at a time. */
Labelling labelling_run(Stage *stage);
