/* What the steps of freezing share. Private to lib/model/freeze. */
#pragma once

#include "base/numbers.h"
#include "model/freeze/timetable.h"
#include "model/route.h"

typedef struct {
    Problem *problem;
    Timetable *timetable;
    double now;
    Pricer *pricer;
    int fleet_size;   /* the vehicles after these have left the fleet */
    int shared_types; /* the types after these belong to one vehicle each */
    int *carrier;     /* per stop: the vehicle that has left the depot for it, or NONE */
    bool idle;        /* some vehicle could set out in the past, if no release held it back */
    Visit *visits;    /* room for a route */
    int *index_of;    /* per stop: where it last was in `visits` */
    int window_room, break_room, site_room, site_list_room; /* the capacities of the problem's lists */
} Freezer;

/* How far one vehicle has got. */
typedef struct {
    int begun;      /* the number of its calls that it has reached or set out for */
    int trip;       /* the last that has started */
    bool returning; /* it has left that trip's last stop */
} Progress;

/* Declares `calls` and `count` as each vehicle's in turn. */
#define EACH_RUN(calls, count, timetable)                                                                \
    for (int first_ = 0, (count) = 0; first_ < (timetable)->count; first_ += (count))                    \
        for (Call * (calls) = ((count) = timetable_run(timetable, first_), (timetable)->calls + first_); \
             calls; (calls) = NULL)

static inline bool has_failed(const Call *call)
{
    return call->reached && call->mark == MARK_FAILED;
}

static inline bool is_served(const Call *call)
{
    return call->reached && call->stop != NONE && call->mark != MARK_FAILED;
}

static inline bool is_shift_over(const VehicleType *type, double now)
{
    return type->shift_end + (type->rates[TERM_OVERTIME] == HARD ? 0 : type->max_overtime) < now;
}

/* For a vehicle with a type of its own. */
static inline VehicleType *own_type(Freezer *freezer, int vehicle)
{
    return &freezer->problem->types[freezer->problem->vehicles[vehicle].type];
}

/* In freeze.c. */
Progress find_progress(const Freezer *freezer, const Call *calls, int count);

/* In lists.c. What the problem's lists hold may be shared, so a change is made to a copy at their end. */
void lists_open(Freezer *freezer, int more_vehicles);
Span lists_window(Freezer *freezer, Window window);
void lists_open_no_earlier(Freezer *freezer, Span *windows, double time); /* the last one stays, if closed */
void lists_admit(Freezer *freezer, Span *windows, double from,
                 double to); /* an arrival at `from` need not wait, nor is one at `to` late */
void lists_add_break(Freezer *freezer, Span *breaks,
                     Break pause); /* `breaks` is empty, or the last extended */
void lists_allow_reload(Freezer *freezer, int vehicle, Visit reload);
void lists_keep_reloads(Freezer *freezer, const Route *route, Visit also); /* and drops the others */
/* A copy of the site, which takes its place for this vehicle alone. */
Site *lists_own_site(Freezer *freezer, Route *route, int site);

/* In requests.c. Changes the calls so that each pair is whole within one trip, and each group has one option.
 */
void requests_repair(Freezer *freezer);

/* In past.c. Makes the route, which starts with the begun calls, keep their times and the breaks between
 * them. Returns the number of visits that are begun. */
int past_keep_times(Freezer *freezer, const Call *calls, Progress progress, Route *route);

/* In bind.c. Repairs what a vehicle that has begun must still do. */
void bind_vehicle(Freezer *freezer, const Route *route);
/* What has happened cannot be against the rules, so they give way as far as each vehicle is bound. */
bool bind_excuse(Freezer *freezer, Plan *plan, Error *error);

/* In relax.c. Loosens the hard rules that the evaluation of a part of the route breaks, just enough for that
 * part. That can uncover others, so it may need up to RELAXING_ROUNDS, with the problem restored in between.
 * An unreachable leg stays so. */
enum { RELAXING_ROUNDS = 5 };
void relax_rules(Freezer *freezer, Route *route, const Evaluation *evaluation, int round);
