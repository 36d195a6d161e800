/* Where and when a vehicle takes its breaks. Private to lib/model. */
#pragma once

#include "model/schedule.h"

/* One break that is taken. */
typedef struct {
    int edge;       /* on the way to this event */
    int index;      /* among the type's breaks, or NONE for one that fell due */
    Ticks from, to; /* it may be taken anywhere between so much of the leg's driving */
    ExactWindow window;
} Pause;

/* Scratch space, and the result. Starts zeroed. */
typedef struct {
    Pause *pauses; /* in the order of the day */
    int pause_count, pause_capacity;
    Ticks excess;     /* by which they are taken too late; at least 1 if one is taken with too much aboard */
    unsigned *barred; /* per edge, a bit for each of the type's breaks that the load on it forbids; or NULL */

    bool rests, rides; /* the route is long enough for a break to fall due; it has limits on rides */
    Ticks *ride_room;  /* per edge, the longest break that the rides over it can bear */
    int ride_room_capacity;
    struct Link *links;
    int link_count, link_capacity;
    Event *events;
    int event_capacity;
} Breaks;

void breaks_free(Breaks *breaks);

/* As schedule_route, with the type's breaks. With hard windows, and no breaks that fall due, no other choice
 * of places is better. If the schedule is late, its times hold only with `thorough`. */
Schedule breaks_schedule(Breaks *breaks, const Leaving *leaving, Event *events, int count, bool thorough);
