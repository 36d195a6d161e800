/* The problem in 64-bit integers, which decide every comparison, so that all stages agree to the last bit.
 * Each quantity is the input's value times a power of ten that keeps at least nine digits. */
#pragma once

#include "model/problem.h"

typedef int64_t Ticks, Length, Load, Cost;
#define ENDLESS (INT64_MAX / 4) /* no limit; a few can be added without overflow */

/* Integer steps per unit of the input. */
typedef struct {
    double time, length, cost, load[MAX_LOADS];
} Scales;

typedef struct {
    Ticks open, close;
} ExactWindow;

typedef struct {
    Ticks open, close; /* of its first and its last window; they bound the start of the setup */
    Ticks service, setup, release;
    double late_cost; /* Cost per tick, or HARD */
    int place, window_count;
    const ExactWindow *windows; /* NULL unless there are several */
} ExactVisit;

typedef struct {
    Ticks duration;
    bool skippable;
    int taken_before;
    int window_count; /* at least 1 */
    const ExactWindow *windows;
    bool limits_load;
    Load max_load[MAX_LOADS];
} ExactBreak;

typedef struct {
    Ticks shift_start, shift_end, max_duration, reload_time;
    Ticks max_overtime;          /* 0 if overtime has no price */
    int64_t limits[LIMIT_COUNT]; /* as LIMITS lists them */
    double rates[RATE_COUNT];    /* Cost per step of each quantity, with the extras */
    double pace;                 /* Ticks per Length, or per cell of the duration matrix */
    double slow_length;          /* as a Length; 0 if the profile has matrices */
    double cell_length;          /* Length per cell of the distance matrix */
    Load capacity[MAX_LOADS];
    double overload_cost[MAX_LOADS]; /* Cost per Load, or HARD */
    Ticks rest_time, rest_after_driving, rest_after_work;
    bool rests; /* a break can fall due */
    int break_count;
    const ExactBreak *breaks;
    const uint64_t *skills; /* a bit for each skill name */
} ExactType;

/* The rules that a problem uses, so that it pays for no others. Only flags: search/rules.c goes through them.
 */
typedef struct {
    bool windows;      /* windows, releases or an end of shift: the time of day matters */
    bool more_windows; /* a stop has several */
    bool lateness;     /* a window is soft */
    bool durations;    /* a route's duration is limited or priced */
    bool duration_limits;
    bool overtime, overload; /* are priced */
    bool pickups, trips, releases, setups, crews;
    bool deliveries_first, pairs, rides, groups;
    bool sites, unloading; /* reloads away from home; at the end of a route */
    bool breaks, rests;    /* in windows; falling due */
    bool intricate_breaks; /* where a break is taken matters for more than the stops' hard windows */
    bool matching;         /* skills, pins or usual vehicles: it matters who serves a stop */
    bool limits;           /* of those in LIMITS */
    bool stop_limits, optional_stops, bad_positions;
    bool priorities; /* some stops outrank others */
    bool begun;      /* some vehicle is under way */
} Uses;

typedef struct Exact {
    Arena arena;
    Scales scales;
    Uses uses;
    ExactVisit *visits;   /* by Visit, so also below 0 */
    ExactWindow *windows; /* as Problem.windows */
    ExactType *types;
    /* [stop][load]. Deliveries are those from the depot: that of a pair is a negative pickup. */
    Load *deliveries, *pickups;
    /* Per job and pickup, NULL without groups: the next in its group, in a ring; and the one that loses most
     * if it is left out, which stands for the group. */
    int *next_option, *proxy;
    Cost move_cost;           /* for serving a stop by another vehicle than its usual one; never reported */
    Place *points;            /* per place, as the geometry computes with it */
    int *doors;               /* see geometry_doors; NULL without setups */
    int *depots, depot_count; /* the places where a vehicle starts */
    /* Vehicles of one kind can replace each other in any plan. */
    int kind_count;
    int *kind_of;       /* per vehicle */
    Span *kinds;        /* in kind_vehicles */
    int *kind_vehicles; /* ascending within a kind */
} Exact;

/* For problem_finish. The caller owns the result. */
Exact *exact_new(const Problem *problem);
void exact_free(Exact *exact); /* accepts NULL */

/* Integer steps per unit of the quantity that a rate multiplies; not for TERM_TRAVEL. */
static inline double scale_of(const Scales *scales, int term)
{
    return term == TERM_FIXED ? 1 : term == TERM_DISTANCE ? scales->length : scales->time;
}

/* The nearest integer to a value that is not negative, or ENDLESS. */
static inline int64_t exact_round(double value)
{
    return value < (double)ENDLESS ? (int64_t)(value + 0.5) : ENDLESS;
}

/* When the vehicle can leave or, if it is under way, when it did. */
static inline Ticks exact_start(const Problem *problem, int index)
{
    const Vehicle *vehicle = &problem->vehicles[index];
    return vehicle->begun.count ? exact_round(vehicle->left_at * problem->exact->scales.time)
                                : problem->exact->types[vehicle->type].shift_start;
}

static inline int skill_words(const Problem *problem)
{
    return (problem->skill_name_count + 63) / 64;
}

static inline int exact_first_of_kind(const Problem *problem, int kind)
{
    return problem->exact->kind_vehicles[problem->exact->kinds[kind].first];
}
