/* Where each vehicle was and when, according to a stored plan. */
#pragma once

#include "model/plan.h"

/* What a planner says of a stop. Of two marks the greater holds. */
typedef enum { MARK_NONE, MARK_FAILED, MARK_DONE } Mark;

/* One vehicle's call at one stop. A time is NAN where the plan does not state it. */
typedef struct {
    int vehicle;  /* from Problem.vehicle_count on, one of Timetable.former_ids */
    int stop;     /* NONE if the problem no longer has it */
    int trip;     /* rises where the vehicle reloads */
    Visit reload; /* that begins its trip */
    Mark mark;
    double trip_start, arrival, departure;
    double back;  /* when it reaches the depot, if this call ends a trip */
    bool reached; /* by now; set by timetable_complete */
} Call;
#define CALL_DEFAULTS          \
    ((Call){.vehicle = NONE,   \
            .stop = NONE,      \
            .reload = RELOAD,  \
            .trip_start = NAN, \
            .arrival = NAN,    \
            .departure = NAN,  \
            .back = NAN})

typedef struct {
    Call *calls; /* each vehicle's together, in order */
    int count;
    const char **former_ids; /* of the vehicles that have left the fleet */
    int former_count;
    double precision; /* the times were rounded to this */
} Timetable;

/* The number of calls, from `first`, that are of one vehicle. */
int timetable_run(const Timetable *timetable, int first);

/* The stops of the calls, with a reload between trips. `visits` has room for 2 * count. Returns their number.
 */
int timetable_visits(const Call *calls, int count, int *visits);

/* The vehicle of the fleet whose id is most like this one. Its speed and shift stand in for unknown ones. */
int timetable_stand_in(const Problem *problem, const char *id);

/* Gives every call all of its times, in ascending order, and says which calls are reached by `now`. Those
 * come first. A stated time up to `now` is kept, and the others follow from it. Calls at stops that the
 * problem no longer has are left out unless they are reached. */
void timetable_complete(Timetable *timetable, const Problem *problem, double now);

/* The window in which a stop is served by a vehicle that arrives then. */
Window timetable_window(const Problem *problem, int stop, double arrival);
