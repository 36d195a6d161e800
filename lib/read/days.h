/* Several days in one problem. Private to lib/read.
 *
 * A reader gives each stop, site and vehicle type its times from the midnight of its own date, if it has one.
 * days_spread then puts them all on one clock, and repeats for each day what has no date.
 * A date is a number of days since 1970, or NONE. */
#pragma once

#include "read/draft.h"

enum { MAX_DAYS = 180 }; /* from the first date to the last; more is likely a slip in a year */

typedef struct {
    int date;         /* of its windows */
    bool confined;    /* to that date, also where it has no window, or one that is open at an end */
    int release_date; /* NONE for the same */
    bool deadline;    /* its first window has no opening, so an earlier day will do */
} Dating;
#define UNDATED ((Dating){.date = NONE, .release_date = NONE})

/* Per vehicle type. */
typedef struct {
    int date, count;
    Span vehicles;     /* those of its id, of which the first `count` work */
    int next;          /* the next type with that id, or NONE */
    bool first;        /* no earlier type has that id */
    unsigned days_off; /* a bit for each weekday, from Sunday; it counts only without a date */
} Duty;

/* Lives in the draft's scratch arena. */
typedef struct {
    Draft *draft;
    Dating *stops, *sites; /* UNDATED until the reader sets them */
    Duty *duties;
} Days;

Days days_open(Draft *draft, int stops, int sites, int types); /* with room for so many */

/* As draft_vehicles, but an id may come again with another date. One without a date stands for the days that
 * no other has. `most` is the largest count that the id has on any date. */
VehicleType *days_add_vehicles(Days *days, const char *id, int count, int most, int date);

/* For when all is read, before draft_close. Does nothing without dates. It replaces the problem's windows,
 * breaks, types and vehicles; the vehicles of one id stay together, so that a pin holds on every day. */
bool days_spread(Days *days);
