/* The log of a run's rounds: for the `run` record, for --trace and for --replay. */
#pragma once

#include "base/file.h"
#include "pipeline/envelope.h"
#include "pipeline/spool.h"

typedef struct {
    int problem;     /* from 0 */
    double seconds;  /* since the command began */
    double progress; /* the round's stamp */
    double cost;     /* of the best plan after it */
} TraceRow;

/* Starts zeroed. */
typedef struct {
    Spool rows;
    Output file;
    Error error; /* a log that cannot be kept does not stop the run */
} Trace;

bool trace_open(Trace *trace, const char *path, Error *error); /* optional: also log to this file */
void trace_add(Trace *trace, TraceRow row, int round, const Envelope *current, const Envelope *best);
/* The `trace` field of a `run` record, from this extent of the rows. */
void pack_trace(Packer *packer, Trace *trace, Extent rows);
bool trace_commit(Trace *trace, Error *error);
void trace_free(Trace *trace);

/* Starts zeroed. The caller frees `rows`. */
typedef struct {
    TraceRow *rows;
    int count, capacity;
} Replay;

/* From the text of a --trace file or of a plan in JSON. Failures are bad input naming the line. */
bool replay_parse(Replay *replay, const char *text, size_t size, Error *error);
bool replay_load(Replay *replay, const char *path, Error *error);
