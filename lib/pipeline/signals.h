/* The runner's clock and its signals, which it reads from a descriptor instead of being interrupted. */
#pragma once

#include <stdbool.h>

double clock_seconds(void); /* monotonic */

typedef struct {
    int fd;
    unsigned child_events; /* grows whenever some child has ended */
    int interrupt;         /* the first SIGINT, SIGTERM or SIGHUP, or 0 */
    double interrupted_at;
    bool insisted; /* another came more than a second later; `timeout` sends two at once */
} Signals;

Signals signals_open(void);
void signals_read(Signals *signals); /* never waits */
void signals_restore(void);          /* in a child, before it executes its tool */
