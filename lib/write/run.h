/* The `run` record: what would reproduce a plan, and how its cost fell. */
#pragma once

#include "stream/record.h"

typedef struct {
    const char **keys, **values;
    int count;
} TextMap;

/* Starts zeroed. */
typedef struct {
    Arena arena;
    const char *release, *pipeline;
    TextMap parameters, hashes;
    int rounds;
    const double *seconds, *progress, *cost; /* per round; the cost is the best so far */
} Run;

/* Replaces *run, which the caller frees even after a failure. */
bool run_unpack(const Record *record, Run *run, Error *error);
void run_free(Run *run); /* and zeroes it */
