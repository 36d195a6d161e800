/* The state that the phases of a run share. */
#pragma once

#include "pipeline/blame.h"
#include "pipeline/display.h"
#include "pipeline/trace.h"

/* One problem of the start stages' stream. The extents are of the spool. */
typedef struct {
    int64_t size;
    bool done;       /* the start said that no round would help */
    Extent head;     /* its `problem` record */
    Extent problem;  /* that and its matrices */
    Extent preamble; /* those and any records of other types that came with them */
    Extent plan;     /* its first plan */
} Job;

typedef struct {
    const char *path;
    off_t size;
    char hex[65]; /* SHA-256 */
} Hash;

typedef struct {
    Pipeline *pipeline;
    double began, deadline; /* INFINITY without --time */
    double patience;
    Signals signals;
    int input, output; /* for the first stage of all, and the last */

    Spool spool;
    Job *jobs;
    int job_count, job_capacity;

    Chain loop, finish;
    Lineup lineup;   /* of the running loop */
    Envelope best;   /* of the current job */
    double progress; /* the latest stamp */
    int64_t rounds, kept;

    Trace trace;
    Replay replay;
    int replayed;
    Display display;
    Hash *hashes;
    int hash_count, hash_capacity;

    Error error;    /* ends the search; as bad input, the whole run */
    bool explained; /* the stage that refused the input has said why */
    Error refusal;  /* of the finish stages: there is no result */
    Error lapse;    /* does not end the search, but shows in the exit status */
} Runner;

/* Whether the search may go on. */
static inline bool runner_searching(const Runner *runner)
{
    bool unheard = runner->finish.started && runner->finish.input < 0;
    return !runner->error.status && !runner->refusal.status && !runner->signals.interrupt && !unheard;
}

/* Records the failure of a stage as the run's or, if `may_be_users`, perhaps as bad input. */
bool runner_blame(Runner *runner, Chain *chain, bool may_be_users, Error *error);

/* One chain_wait on a chain outside the loop, which may overrun --time as long as it works. */
bool runner_wait(Runner *runner, Chain *chain, Watch *watch, Error *error);

/* start.c: runs the start stages to their end, and makes a job of each problem. */
void start_run(Runner *runner);

/* loop.c: leaves the job's best plan in runner->best, which is its first if the search is over. */
void loop_run(Runner *runner, int job);
void loop_end(Runner *runner);

/* checkpoint.c: saves runner->best if --checkpoint asks for it. A failure is a lapse. */
void checkpoint_save(Runner *runner, const Job *job);
/* When the finish stages have failed: puts runner->best somewhere safe, and says where. */
void checkpoint_rescue(Runner *runner, const Job *job);

/* finish.c: the finish stages start when they first get something. Failures go to runner->refusal. */
void finish_hash_inputs(Runner *runner);
void finish_take_record(Runner *runner, const Record *record);
void finish_take_best(Runner *runner, int job, Extent trace);
void finish_end(Runner *runner);
