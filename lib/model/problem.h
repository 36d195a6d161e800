/* A routing problem, in the input's own values.
 *
 * Times are seconds and distances metres, except that a VRPLIB file keeps its own unit for both.
 * Every rate is per one such unit. INFINITY means "no limit" in a limit and "hard" in a price.
 *
 * A reader starts from a zeroed Problem, adds stops and types made from STOP_DEFAULTS and TYPE_DEFAULTS,
 * and calls problem_finish. From then on the problem is const. */
#pragma once

#include <limits.h>
#include <math.h>
#include <stdint.h>

#include "base/error.h"
#include "base/memory.h"

enum {
    MAX_STOPS = 1000000,
    MAX_VEHICLES = 1000000,
    MAX_PLACES = MAX_STOPS + 3 * MAX_VEHICLES, /* with room for the sites */
    MAX_MATRIX_PLACES = 20000,
    MAX_PROFILES = 64,
    MAX_LOADS = 8,
    MAX_EXTRAS = 8,
    MAX_SKILLS = 100000,
    MAX_PRIORITY = 100,
    MAX_GROUP = 100, /* alternatives in one group */
    MAX_BREAKS = 16, /* of one vehicle */
    MAX_SITES = 10000,
};
#define MAX_MAGNITUDE 1e12 /* of any finite coordinate, time, load, limit or price */

enum { MINUTE = 60, HOUR = 3600, DAY = 24 * HOUR, KILOMETRE = 1000 };

#define HARD INFINITY
enum {
    NONE = -1,      /* no place, vehicle or stop; as a vehicle's start or end, an open route */
    ANY_DEPOT = -2, /* as a vehicle's end: the start of any vehicle, whichever is cheapest to reach */
};

/* An index into the table of what a vehicle can do, Exact.visits: a stop or, below 0, a reload. */
typedef int Visit;
enum { RELOAD = -1 }; /* at the vehicle's own depot */

static inline bool is_stop(Visit visit)
{
    return visit >= 0;
}

/* The visit of a reload at one of Problem.sites, and back. The site of RELOAD is NONE. */
static inline Visit reload_at_site(int site)
{
    return RELOAD - 1 - site;
}

static inline int site_of_reload(Visit visit)
{
    return RELOAD - 1 - visit;
}

/* `count` entries of one of the problem's lists, from `first`. */
typedef struct {
    int first, count;
} Span;

/* On the globe, x is the longitude and y the latitude, in degrees. x is NAN where the position is unknown. */
typedef struct {
    double x, y, z;
} Place;

/* Bounds the start of service; both ends count. */
typedef struct {
    double open, close;
} Window;

/* How places give distances. ATT and GEO are TSPLIB's, with their own rounding. */
typedef enum {
    GEOMETRY_NONE,
    GEOMETRY_EUCLID,
    GEOMETRY_MANHATTAN,
    GEOMETRY_MAXIMUM,
    GEOMETRY_ATT,
    GEOMETRY_GEO,
    GEOMETRY_GLOBE, /* great circle in metres */
} Geometry;
typedef enum { ROUNDING_EXACT, ROUNDING_NINT, ROUNDING_DIMACS, ROUNDING_CEIL, ROUNDING_COUNT } Rounding;
typedef enum { OBJECTIVE_COST, OBJECTIVE_MAKESPAN, OBJECTIVE_VEHICLES } Objective;
typedef enum { SOURCE_VRPLIB, SOURCE_CSV, SOURCE_JSON } Source;
/* The words for each, as records and options spell them; NULL-terminated. */
extern const char *const GEOMETRY_NAMES[], *const ROUNDING_NAMES[], *const OBJECTIVE_NAMES[],
                                                                        *const SOURCE_NAMES[];

/* A square table over all places, row by row. An entry is worth cell / 10^decimals; see model/matrix.h. */
#define UNREACHABLE UINT32_MAX
enum { MAX_OUTLIERS = 4 };
typedef struct {
    bool present;
    int decimals;    /* -3 to 12 */
    uint32_t top;    /* the largest cell but UNREACHABLE; set by problem_finish */
    uint32_t *cells; /* from malloc; NULL in a stage that keeps no matrices */
    /* While it is filled: values that dwarf the rest, and are kept apart. 0 is a free place. */
    double outliers[MAX_OUTLIERS];
    int outlier_count;
} Matrix;

typedef enum { MATRIX_DISTANCE, MATRIX_DURATION, MATRIX_COST, MATRIX_KINDS } MatrixKind;

/* Distance is from the matrix, else from the geometry, else 0. Driving time is the vehicle's pace times the
 * duration matrix, else times the distance. A cost matrix is charged on top of the vehicle's rates. */
typedef struct {
    const char *name;
    Matrix matrices[MATRIX_KINDS];
} Profile;

/* The terms of the virtual cost. The first RATE_COUNT are a vehicle's rate times a quantity of its route. */
typedef enum {
    TERM_FIXED,    /* 1 for a used vehicle */
    TERM_DISTANCE, /* driven */
    TERM_DRIVING,  /* time on the road */
    TERM_TRAVEL,   /* the sum over the profile's cost matrix */
    TERM_SERVICE,  /* setup and service time */
    TERM_PAID,     /* time from leaving to return */
    TERM_WAITING,  /* on top of paid time */
    TERM_OVERTIME, /* the larger of the time past the shift's end and past max_duration; may be HARD */
    TERM_OVERLOAD,
    TERM_LATENESS,
    TERM_SKILLS,
    TERM_UNPLANNED,
    TERM_COUNT,
    RATE_COUNT = TERM_OVERTIME + 1
} Term;
extern const char *const TERM_NAMES[];

/* The hard rules that a route can break. */
typedef enum {
    RULE_BEGUN, /* it does not start with what the vehicle has begun */
    RULE_POSITION,
    RULE_PIN,
    RULE_SKILL,
    RULE_GROUP, /* two stops of one group are served; only a whole plan can show it */
    RULE_PAIR,  /* a pickup and its delivery are not in that order in one trip */
    RULE_SITE,  /* the vehicle may not reload there */
    RULE_UNREACHABLE,
    RULE_CAPACITY,
    RULE_ORDER, /* of deliveries and collections */
    RULE_TRIPS,
    RULE_STOP_LIMIT,
    RULE_DISTANCE,
    RULE_DRIVING,
    RULE_WINDOW,
    RULE_SHIFT, /* past the shift's end, or out for longer than max_duration */
    RULE_RIDE,  /* the route keeps its times only without the limits on rides, */
    RULE_BREAK, /* or only without its breaks */
    RULE_COUNT
} Rule;
extern const char *const RULE_NAMES[];            /* as users read them: "travel time", "stop limit" */
extern const char *const RULE_CAUSES[RULE_COUNT]; /* as JSON's violations name them; NULL for a delay */

/* A further rate, such as CO2 per metre, reported under its own name. Two may share a name. */
typedef struct {
    const char *name;
    int basis; /* the Term whose quantity it prices, below TERM_OVERTIME */
} Extra;

/* A pair is two stops. Its load is the first one's `pickups`, and again the second one's `deliveries`. Both
 * are required or neither is; the priority and the price of leaving the pair out are the sums of theirs. */
typedef enum { STOP_JOB, STOP_PICKUP, STOP_DELIVERY, STOP_KIND_COUNT } StopKind;
extern const char *const STOP_KIND_NAMES[], *const STEP_KIND_NAMES[]; /* as JSON has them; NULL-terminated */

typedef struct {
    const char *id;
    int place;
    int kind;    /* a StopKind */
    int partner; /* the other stop of its pair, or NONE */
    int group;   /* of the jobs and pairs with the same number, below the number of stops, one is served; or
                    NONE */
    int priority;
    int last_day;    /* no vehicle of a later day serves it, whatever lateness costs; or NONE */
    double max_ride; /* for a delivery: from leaving the pickup to its own start */
    double service;
    double setup;          /* before the service, unless the vehicle comes from the same place */
    double release;        /* its trip leaves the depot no earlier */
    double late_cost;      /* per unit of time past the last window; or HARD */
    double skill_cost;     /* once, if the vehicle lacks any of the skills; or HARD */
    double unplanned_cost; /* HARD makes it required */
    Span windows;          /* in Problem.windows: ascending and disjoint; none means any time */
    Span skills;           /* in Problem.skills */
    Span pin;              /* in Problem.vehicles: those that may serve it; none means all */
    Span task_times;       /* in Problem.task_times */
    int usual_vehicle;     /* in the plan that a re-plan starts from; or NONE */
    /* For a begun stop: how much longer than the travel times say its vehicle took to drive to it, and from
     * it to the depot. Negative if it was quicker. */
    double delay_in, delay_out;
    /* Flags, as wide as the records' columns. */
    int bad_position; /* its place is unknown or cannot be right, so no vehicle may serve it */
    int aboard;  /* its goods are on a vehicle under way, so it outranks every stop whose goods are not */
    double x, y; /* its own position, for outputs, where it shares a place with others; else x is NAN */
} Stop;
#define STOP_DEFAULTS               \
    ((Stop){.partner = NONE,        \
            .group = NONE,          \
            .last_day = NONE,       \
            .max_ride = INFINITY,   \
            .late_cost = HARD,      \
            .skill_cost = HARD,     \
            .unplanned_cost = HARD, \
            .usual_vehicle = NONE,  \
            .x = NAN})

/* Replaces a stop's own times for the vehicles of one crew (VROOM's vehicle `type`). */
typedef struct {
    int crew;
    double service, setup;
} TaskTime;

/* A hub, tip or yard at which a trip can end and the next begin. */
typedef struct {
    const char *id;
    int place;
    Span windows;   /* in Problem.windows; hard */
    double service; /* on top of the vehicle's reload time */
} Site;

/* A break in a window. It is taken at a stop or on the road, and route_price chooses where. */
typedef struct {
    const char *id, *description; /* may be "" */
    /* Unless it is 0, the break is not due for a vehicle that leaves once its window has opened, or is back
     * by the time that it closes. It then has just one window. */
    int skippable;
    Span windows;     /* in Problem.windows; they bound its start, and none means any time */
    int taken_before; /* if a vehicle under way has taken it: the number of the step that came next; else 0 */
    double duration;
    double max_load[MAX_LOADS];
} Break;
#define BREAK_DEFAULTS ((Break){.id = "", .description = "", .max_load = {[0 ... MAX_LOADS - 1] = INFINITY}})

/* When a trip may collect. The backhaul problem also forbids a trip that only collects. */
typedef enum {
    COLLECT_ANY_TIME,
    COLLECT_AFTER_DELIVERIES,
    COLLECT_AFTER_SOME_DELIVERY,
    COLLECTING_COUNT
} Collecting;

/* What vehicles can share. Readers need not merge equal types. */
typedef struct {
    int start, end; /* places, or NONE; the end may be ANY_DEPOT */
    int reload_at;  /* the place of its own reloads, or NONE if it reloads only at sites */
    int profile;
    int crew;                 /* or NONE */
    int max_trips, max_stops; /* INT_MAX for no limit */
    int deliveries_first;     /* a Collecting */
    int unload_last;   /* a flag: what its last trip collects is unloaded, as in a reload, before the end */
    int day;           /* on which it works, from Problem.first_day */
    Span skills;       /* in Problem.skills */
    Span reload_sites; /* in Problem.site_lists */
    Span breaks;       /* in Problem.breaks, in the order in which they are taken */
    double pace;       /* see Profile */
    /* Short legs are slow, as they keep to small streets: an estimated leg of length d takes as long as
     * d + sqrt(slow_length * d) would at the pace. 0 for a steady pace; no use with matrices. */
    double slow_length;
    double speed; /* as the fleet states it, or 0; vrp-roads makes it a cap on a leg's average */
    double shift_start, shift_end, max_duration;
    double max_overtime; /* the hard cap on overtime that has a price */
    double max_driving, max_distance;
    double reload_time;
    /* A break of `rest_time` falls due after so much driving, or so much driving and work at stops and sites,
     * since the start or the last break of that length. */
    double rest_time, rest_after_driving, rest_after_work;
    /* For outputs, as in a Stop: its own positions where it shares places with others; else each x is NAN. */
    double start_x, start_y, end_x, end_y;
    double rates[RATE_COUNT];
    double extra_rates[MAX_EXTRAS];
    double capacity[MAX_LOADS];
    double overload_cost[MAX_LOADS]; /* per unit above capacity at a trip's peak; or HARD */
} VehicleType;
#define TYPE_DEFAULTS                                                    \
    ((VehicleType){.start = NONE,                                        \
                   .end = NONE,                                          \
                   .reload_at = NONE,                                    \
                   .crew = NONE,                                         \
                   .max_trips = 1,                                       \
                   .max_stops = INT_MAX,                                 \
                   .pace = 1,                                            \
                   .shift_end = INFINITY,                                \
                   .max_duration = INFINITY,                             \
                   .max_overtime = INFINITY,                             \
                   .rest_after_driving = INFINITY,                       \
                   .rest_after_work = INFINITY,                          \
                   .max_driving = INFINITY,                              \
                   .max_distance = INFINITY,                             \
                   .start_x = NAN,                                       \
                   .end_x = NAN,                                         \
                   .rates = {[TERM_TRAVEL] = 1, [TERM_OVERTIME] = HARD}, \
                   .capacity = {[0 ... MAX_LOADS - 1] = INFINITY},       \
                   .overload_cost = {[0 ... MAX_LOADS - 1] = HARD}})

/* A vehicle type's cap on a quantity that adds up over a route's legs. */
typedef struct {
    Rule rule;
    int quantity; /* a Term */
    size_t field; /* its offset in VehicleType */
} Limit;
enum { LIMIT_COUNT = 2 };
extern const Limit LIMITS[LIMIT_COUNT];

static inline double *type_limit(const VehicleType *type, int limit)
{
    return (double *)((const char *)type + LIMITS[limit].field);
}

/* The key of the type's limit on a Term, as JSON has it; NULL if it has none. */
const char *type_limit_on(const VehicleType *type, int quantity);

typedef struct {
    const char *id;
    const char *description; /* may be NULL */
    int type;
    /* In Problem.begun: the visits that it has made or is driving to, with which its route must start.
     * A final reload means that it is on its way back: anything more is a new trip. A later trip that
     * it has begun takes no goods that are released after those of its first stop. */
    Span begun;
    double left_at;   /* if it has begun */
    int settled_legs; /* so many of its legs have no breaks but those that it has taken */
} Vehicle;

/* Every pointer but `exact` and the matrices' cells points into `arena`, or at something that outlives it. */
typedef struct Problem {
    Arena arena;
    const char *name;
    int source;       /* a Source. In a VRPLIB problem, place i is the file's node i + 1. */
    int objective;    /* an Objective */
    int geometry;     /* a Geometry */
    int rounding;     /* a Rounding, for EUCLID, MANHATTAN and MAXIMUM */
    double stretch;   /* multiplies the geometry's distance: a unit conversion, a detour factor, or 1 */
    bool numeric_ids; /* JSON output writes ids as numbers */
    bool replanning;  /* stops have usual vehicles, and moving one away must save something */
    bool leave_early; /* of its cheapest schedules a vehicle takes the earliest, not the one with least time
                         out */

    /* With `balanced`, the goal is the least makespan among the plans that cost at most this share more than
     * the cheapest. */
    bool balanced;
    double balance;
    int first_day; /* the date at whose midnight time is 0, in days since 1970; 0 if there are no dates */

    /* What outputs tell the user about how the input was read. */
    bool estimated;          /* some cells of the matrices are estimates, not road times */
    bool default_wait_cost;  /* the fleet states no price of time, so waiting got one */
    bool numbered;           /* the stops' ids are their rows' numbers; known only to the reader */
    char separator, decimal; /* of a CSV input, for the plan to come back in; 0 for the usual ones */
    int warning_count;
    const char **warnings; /* see problem_warn */

    int place_count, stop_count, type_count, vehicle_count, profile_count;
    Place *places;
    const char **addresses; /* per place: what vrp-roads is to look up, or ""; NULL if there is none */
    Stop *stops;
    VehicleType *types;
    Vehicle *vehicles;
    Profile *profiles; /* at least one */

    int load_count;
    const char **load_names;      /* "" for a plain `demand` */
    double *deliveries, *pickups; /* [stop][load] */

    int window_count, skill_count, task_time_count, begun_count;
    Window *windows;
    int *skills; /* indices into skill_names */
    TaskTime *task_times;
    Visit *begun;

    int site_count, site_list_count, break_count;
    Site *sites;
    int *site_lists; /* indices into sites */
    Break *breaks;

    int skill_name_count, extra_count, column_count;
    const char **skill_names;
    Extra *extras;
    const char **column_names; /* the user's own columns, carried into the output */
    const char **cells;        /* [stop][column] */
    /* Per stop, while a re-plan is read: the vehicle that it is pinned to if the fleet lacks it, else NULL.
     * NULL if there is no such stop. */
    const char **lost_pins;

    /* Set by problem_finish. */
    Place *sketch;       /* per place: a flat map on which near places are near, even without coordinates */
    bool asymmetric;     /* some matrix differs from its transpose */
    struct Exact *exact; /* see model/exact.h */
} Problem;

/* Checks every index and range, then derives the sketch and the exact values. Failures are bad input;
 * a reader gives better messages by checking first. May be called again after a change. */
bool problem_finish(Problem *problem, Error *error);

/* The same for a problem that was finished before it was stored: it needs no matrix cells. */
bool problem_restore(Problem *problem, Error *error);

void problem_free(Problem *problem); /* accepts a zeroed or unfinished problem, and zeroes it */

/* Says it on stderr, and keeps it for the page. */
void problem_warn(Problem *problem, const char *format, ...) PRINTF_LIKE(2);

bool problem_has_matrices(const Problem *problem);
bool problem_has_rate(const Problem *problem, Term term); /* in some vehicle type */

/* Where outputs show the stop. */
static inline Place problem_position(const Problem *problem, int index)
{
    const Stop *stop = &problem->stops[index];
    return isnan(stop->x) ? problem->places[stop->place] : (Place){stop->x, stop->y, 0};
}

static inline const VehicleType *problem_type(const Problem *problem, int vehicle)
{
    return &problem->types[problem->vehicles[vehicle].type];
}

/* Whether both take the same time over every leg. */
static inline bool types_drive_alike(const VehicleType *a, const VehicleType *b)
{
    return a->profile == b->profile && a->pace == b->pace && a->slow_length == b->slow_length;
}

/* Whether a plan that leaves the stop out ranks below any that serves it. */
static inline bool problem_requires(const Problem *problem, int stop)
{
    return problem->objective == OBJECTIVE_MAKESPAN || problem->stops[stop].unplanned_cost == HARD;
}
