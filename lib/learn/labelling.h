/* From solved neighbourhoods to the ranker's dataset. */
#pragma once

#include "learn/dataset.h"
#include "stream/stage.h"

typedef struct {
    int problems;
    int64_t groups, pairs, ties;
    /* Where the neighbourhoods came with ranks: how many of the pairs those put in the right order. */
    Tally ranks[SPLIT_COUNT];
} Labelling;

/* Reads neighbourhoods with graphs and gains and writes a `pairs` record for each group
 * that has a pair. The problems are not passed on. It holds one group at a time. */
Labelling labelling_run(Stage *stage);
