/* Where each vehicle was and when, according to a stored plan. */
#pragma once

#include "base/list.h"
#include "model/plan.h"

/* What a planner says of a stop. Of two marks the greater holds. */
typedef enum { MARK_NONE, MARK_FAILED, MARK_DONE } Mark;

/* One vehicle's call at one stop. A time is NAN where the plan does not state it. */
typedef struct {
    int vehicle;  /* from Problem.vehicle_count on, one of Timetable.formers */
    int stop;     /* NONE if the problem no longer has it */
    int trip;     /* rises where the vehicle reloads */
    Visit reload; /* that begins its trip */
    Mark mark;
    double trip_start, arrival, departure;
    double back;  /* when it reaches the depot or site, if this call ends a trip */
    bool reached; /* by now; set by timetable_complete */
    /* Not NULL for a break, which has no stop and lasts from `arrival` to `departure`. */
    const char *break_id;
} Call;
enum { UNKNOWN_TRIP = INT_MAX }; /* of a call that was done, and was on no route */
#define CALL_DEFAULTS          \
    ((Call){.vehicle = NONE,   \
            .stop = NONE,      \
            .reload = RELOAD,  \
            .trip_start = NAN, \
            .arrival = NAN,    \
            .departure = NAN,  \
            .back = NAN})

/* A vehicle that has left the fleet. */
typedef struct {
    const char *id;
    int day;
} Former;

typedef struct {
    const char *id; /* may be "" */
    int trip;
    double start, end;
    double wait; /* before it, if that is known */
} TimedBreak;

typedef struct {
    Call *calls; /* each vehicle's together, in order */
    int count;
    LIST(Former) formers;
    double precision;  /* the times were rounded to this */
    bool lists_breaks; /* so a route that has times and no break took none */
    /* Set by timetable_complete, which takes the breaks out of the calls. */
    LIST(TimedBreak) breaks;
    Span *breaks_of; /* per vehicle of the fleet */
} Timetable;

void timetable_free(Timetable *timetable);

/* The number of calls, from `first`, that are of one vehicle. */
int timetable_run(const Timetable *timetable, int first);

/* The stops of the calls, with a reload between trips. `visits` has room for 2 * count. Returns their number.
 */
int timetable_visits(const Call *calls, int count, Visit *visits);

/* The vehicle of the fleet that is most like this one by day and id. Its speed and shift stand in for unknown
 * ones. */
int timetable_stand_in(const Problem *problem, Former former);

/* Gives every call all of its times, in ascending order, and says which calls are reached by `now`. Those
 * come first. A stated time up to `now` is kept, and the others follow from it. Calls at stops that the
 * problem no longer has are left out unless they are reached. */
void timetable_complete(Timetable *timetable, const Problem *problem, double now);

/* Of a list of windows, the one that a vehicle which arrives then is served in or is late for. */
Window timetable_window(const Problem *problem, Span windows, double arrival);

/* Whether a vehicle may wait at the stop although it is open: at a pickup, to keep the ride short. */
static inline bool timetable_may_linger(const Problem *problem, int stop)
{
    return problem->stops[stop].kind == STOP_PICKUP &&
           problem->stops[problem->stops[stop].partner].max_ride < INFINITY;
}

/* Whether two calls, which may be NULL, are in this order in one trip. A vehicle that has left the fleet has
 * just one. */
static inline bool timetable_ride_together(int fleet_size, const Call *pickup, const Call *delivery)
{
    return pickup && delivery && pickup < delivery && pickup->vehicle == delivery->vehicle &&
           (pickup->trip == delivery->trip || pickup->vehicle >= fleet_size);
}

/* Per stop, a vehicle's call at it or NULL. The caller frees the result. */
Call **timetable_index(const Timetable *timetable, const Problem *problem);
