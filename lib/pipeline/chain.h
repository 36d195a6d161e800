/* Running commands joined by pipes, with the runner at either end or both. Nothing here blocks beyond the
 * time that it is given, so records of any size flow round a loop without deadlock.
 *
 * The runner holds both ends of every pipe until the stage there has ended well. A crash therefore brings
 * down no neighbour, and the first stage to end is the one to blame. */
#pragma once

#include "pipeline/commands.h"
#include "pipeline/signals.h"
#include "pipeline/spool.h"
#include "stream/stream.h"

typedef struct {
    Command *command;
    pid_t pid; /* and of its own process group */
    bool running;
    int status;        /* from wait */
    int input, output; /* the runner's copies of its ends of the pipes, or -1 */
    int lifeline;      /* when this closes, however the runner ends, the kernel kills the stage's group */
} Process;

/* Starts zeroed. */
typedef struct {
    Process processes[COUNT_OF(((Lineup *)0)->commands)];
    int count, running;
    bool started;
    double began;
    const Process *failed; /* the first that ended badly, or before its input did */
    Signals *signals;
    unsigned child_events;

    /* To the first stage: the extent of the spool, then the outbox. */
    int input;
    const Spool *spool;
    Extent extent;
    Packer outbox;
    size_t sent;
    bool closing; /* the input closes once all that is sent */

    Reader output; /* of the last stage */
    bool looped;   /* the runner is at both ends */
} Chain;

enum { TO_RUNNER = -1 };

/* `input` and `output` are descriptors, which stay the caller's, or TO_RUNNER. Without commands, what the
 * runner sends goes straight to `output`. Stop the chain even after a failure. */
bool chain_start(Chain *chain, const Lineup *lineup, int input, int output, Signals *signals, Error *error);

/* Sends what it can, then waits until there is news or the clock reads `until`: bytes for chain->output,
 * room for more input, a stage's end, or a signal. */
void chain_wait(Chain *chain, double until, Error *error);

bool chain_sending(const Chain *chain);
void chain_end_input(Chain *chain); /* with an `end` record, after what is waiting */
bool chain_ended(const Chain *chain);
bool chain_is_ours(const Chain *chain); /* every stage is one of the shipped tools */

/* Kills whatever still runs, waits for it, and zeroes the chain. Accepts a zeroed one. */
void chain_stop(Chain *chain);
