/* What the stages that compare neighbourhoods share: the loop over groups, and passing them on ranked. */
#pragma once

#include "learn/ranker.h"
#include "stream/stage.h"

/* The neighbourhoods of a group come one after another. */
typedef struct {
    /* Looks at the stage's record, which is candidate `index` of its group. A failure goes into the stage. */
    void (*enter)(Stage *stage, int index, void *context);
    /* Called after the last of a group of `count`. */
    void (*close)(Stage *stage, int count, void *context);
    /* Gets every other record. */
    void (*other)(Stage *stage, void *context);
    void *context;
} GroupHandler;

/* Reads the stage's input to its end. */
void ranking_each_group(Stage *stage, GroupHandler handler);

typedef struct {
    /* As above. May add fields to `copy`, the record that is passed on. */
    void (*enter)(Stage *stage, int index, Packer *copy, void *context);
    /* Fills scores[count]. The highest gets rank 0; of equal ones, the earlier ranks first. */
    void (*score)(double *scores, int count, void *context);
    const char *replaces; /* a field that `enter` adds anew, or NULL */
    const char *drops;    /* a type of record that is not passed on, or NULL */
    void *context;
} Scoring;

/* Passes the stage's input on, with a `rank` in each neighbourhood. */
void ranking_run(Stage *stage, Scoring scoring);
