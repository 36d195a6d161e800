/* When a vehicle leaves, and when it is where. Private to lib/model. */
#pragma once

#include "model/exact.h"

/* Something that starts within a window: a visit, a break or the route's end. */
typedef struct {
    Ticks drive;                /* from the event before it */
    Ticks open, close;          /* of its first and last window */
    double late_cost;           /* Cost per tick, or HARD */
    const ExactWindow *windows; /* NULL unless there are several */
    Ticks work, release;        /* how long it takes, and the earliest time at which it is over */
    Ticks max_ride;             /* since the end of an earlier event, */
    int pickup;                 /* which is so many before it; 0 for none */
    bool past;                  /* it has happened, so it cannot be put off */

    Ticks start;    /* set by schedule_route */
    Ticks busy;     /* scratch: the time up to its start, without waiting */
    Ticks hold;     /* scratch: it waits until then, so that its ride is short enough */
    Ticks patience; /* scratch: the delay in leaving from which its lateness grows */
} Event;

typedef struct {
    Ticks leave, end, waiting, overtime;
    double late_cost;
    bool late, too_long; /* a hard window or ride, or the cap on the shift or duration, is broken */
    Ticks ride_excess;
    Ticks legal_until; /* the latest departure that keeps the hard windows, if any waiting is left */
} Schedule;

/* What a vehicle may choose of a schedule. */
typedef struct {
    const ExactType *type;
    Ticks earliest, latest; /* of its departure */
    bool briefest;          /* of the cheapest departures, it takes one with the least time out */
    bool rides;             /* it keeps the events' limits on those */
    int settled_legs;       /* see Vehicle */
} Leaving;

/* The last event is the route's end. Of departures that are equally good it takes the earliest. */
Schedule schedule_route(const Leaving *leaving, Event *events, int count);

bool schedule_is_better(const Leaving *leaving, const Schedule *a, const Schedule *b);

/* Whether a shorter day would be a better one. */
bool schedule_wants_haste(const Leaving *leaving, const Schedule *schedule);
