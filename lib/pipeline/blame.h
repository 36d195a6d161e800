/* Which stage of a chain went wrong, and how. Each function that takes an Error fills it in as a fault that
 * names the stage and its line, and returns false. */
#pragma once

#include "pipeline/chain.h"

bool blame_failure(const Chain *chain, Error *error); /* for chain->failed */
bool blame_output(const Chain *chain, const char *why, Error *error);

/* Whether chain->failed said, by status 2, that the user's input is bad: no foreign stage fed it. */
bool blame_is_users(const Chain *chain);

/* Tells a chain that hangs from one that is slow, or short of processor time. Starts zeroed. */
typedef struct {
    bool begun;
    double cpu_seconds; /* of the chain, when the watch began */
    double next;        /* for the caller: when to look again */
} Watch;

/* Whether the chain is asleep, or has spent more than `cpu_seconds` since the first call. The first call
 * only begins the watch; later ones may take some 20 ms. */
bool watch_finds_hang(Watch *watch, const Chain *chain, double cpu_seconds);

/* Finds the stage that has held up the chain for `seconds`, by `deadline` or some 50 ms from now. The chain
 * is of no use afterwards. */
bool blame_hang(Chain *chain, double seconds, double deadline, Error *error);
