/* The record loop that every tool shares: stdin to stdout, keeping the current problem and plan.
 *
 *     Stage stage = stage_open(STAGE_READS | STAGE_WRITES);
 *     while (stage_next(&stage)) {
 *         stage_pass(&stage);
 *         if (record_is(&stage.record, "plan"))
 *             pack_something(&stage.out, ...);
 *     }
 *     return stage_close(&stage);
 */
#pragma once

#include "stream/codec.h"
#include "stream/stream.h"

enum {
    STAGE_READS = 1,    /* records from stdin, which must not be a terminal */
    STAGE_WRITES = 2,   /* records to stdout, which must not be a terminal */
    STAGE_MATRICES = 4, /* keeps the matrices' cells, which travel and pricing need */
};

typedef struct Stage {
    int flags;
    Error error; /* any failure ends the loop */
    Reader in;
    Packer out; /* flushed whenever the stage would wait for input, and when it grows large */
    Record record;
    bool has_problem, has_plan;
    Problem problem;
    Plan plan;
    int *route_of_stops; /* of the plan */
    /* Optional: the last chance to use a problem, and to write about it, when another follows. */
    void (*before_next_problem)(struct Stage *stage);
    void *context;
} Stage;

Stage stage_open(int flags);

/* Moves to the next record; false at the end or after any failure.
 *
 * A `problem` is returned once it is whole. By then it and its matrices have been passed on, the previous
 * problem is gone, and stage.record has only its type. A `plan` is unpacked into stage.plan. A `plan`,
 * `neighbourhood` or `patch` that comes without what it refers to is an error. */
bool stage_next(Stage *stage);

/* Passes the current record on unchanged. Does nothing for a `problem`. */
void stage_pass(Stage *stage);

/* Unpacks the current record. The caller frees the result. */
bool stage_neighbourhood(Stage *stage, Neighbourhood *neighbourhood);

/* Writes a finished problem and its matrices. */
void stage_write_problem(Stage *stage, const Problem *problem);

/* Ends the output if all went well, reports a failure, frees the stage, and returns the exit status. */
int stage_close(Stage *stage);
