/* When a vehicle leaves, and when it is where. Private to lib/model. */
#pragma once

#include "model/exact.h"

/* Something that starts within a window: a service, or leaving the depot again. */
typedef struct {
    Ticks lead;                 /* from the start of the event before it, without waiting */
    Ticks open, close;          /* of its first and last window */
    double late_cost;           /* Cost per tick, or HARD */
    const ExactWindow *windows; /* NULL unless there are several */
    Ticks start;                /* set by schedule_route */
    Ticks patience;             /* scratch: the delay in leaving from which its lateness grows */
} Event;

typedef struct {
    Ticks leave, end, waiting, overtime;
    double late_cost;
    bool late, too_long; /* a hard window, or a hard shift or duration, is broken */
} Schedule;

/* The last event is the route's end. It leaves at the earliest time of least cost from `earliest` to
 * `latest`; with `briefest`, at the one of shortest duration among those. */
Schedule schedule_route(const ExactType *type, Event *events, int count, Ticks earliest, Ticks latest,
                        bool briefest);
