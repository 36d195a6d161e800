/* A neighbourhood as a small, dense problem of its own, in 32-bit numbers that fit the cache.
 *
 * Its nodes are the free stops, then the two ends of each frozen run, then depots, then reloads.
 * Times count from the earliest shift, in a unit that is a power of ten of ticks. Costs are Costs. */
#pragma once

#include "base/numbers.h"
#include "model/neighbourhood.h"

enum {
    MAX_SUBPROBLEM_STOPS = 2048, /* further stops of a neighbourhood stay where they are */
    MAX_SUBPROBLEM_VEHICLES = 256,
    FEW_STOPS = 12,      /* so few that exact pricing of every step costs little */
    MOST_VAN_BREAKS = 3, /* that tours know of; route_price knows all */
    PAIR_ROWS = 11,
    BREAK_ROWS = 4 * (MOST_VAN_BREAKS + 2),
    UNLOADING = -3,    /* as the place of an end node: by way of the last unloading */
    PADDING = 16,      /* readable entries after an array's last, for whole vectors */
    HORIZON = 1 << 27, /* no leg or time is larger */
    NEVER = 1 << 28,   /* no limit */
    BARRED = 1 << 29,  /* an unreachable leg; a few of these can be added without overflow */
};

/* How much of the time of day the search must follow. */
typedef enum {
    CLOCK_NONE,      /* a tour lasts as long as its legs and services */
    CLOCK_WINDOWS,   /* one hard window a stop, and nothing else */
    CLOCK_DURATIONS, /* the same, and a limit or a price on the time from leaving to return */
    CLOCK_FULL,
} Clock;

/* What a run works on at some point of its progress. */
typedef struct {
    double sharpness; /* above 0: a soft maximum of the durations, and no cost */
    Ticks makespan;   /* of the plan. Without sharpness, a limit on every route; or ENDLESS. */
    double appetite;  /* optional stops count for this share more than their price */
    double thrift;    /* from 1 to 0: how far vehicles count for more than they cost; see thrift.c */
    bool hasty;       /* see cooling_is_hasty */
    bool pressing;    /* required stops that are left out push ever harder for a place */
    bool emptying;    /* it tries to do without one vehicle after another */
    bool thinning;    /* it begins with a short try to do without one */
    Ticks target;     /* above 0: each tick that a route lasts longer costs `target_rate` */
    double target_rate;
} Aim;

/* A weighted sum of each leg's distance, time and toll. */
typedef struct {
    int type; /* of a vehicle that drives these legs */
    double distance, time, toll;
    double unit;
    int32_t *from, *to; /* from[a * stride + b] and to[b * stride + a]; one array if it is symmetric */
} Table;

typedef struct {
    int32_t open, close;
} Window32;

typedef struct {
    int32_t open, close; /* close is NEVER if lateness has a price */
    int32_t due, release;
    float late_rate;
    int window_count; /* 0 unless there are several */
    const Window32 *windows;
} Timing;

/* A frozen stretch of a route. The edge between its two nodes is sealed. */
typedef struct {
    const int *visits;
    int count, type;
} FrozenRun;

typedef struct {
    int32_t open, close, duration; /* its first and last time */
    bool skippable;
} VanBreak;

/* One of LIMITS, in the units of its table. */
typedef struct {
    const Table *table;
    int64_t most;
} VanLimit;

/* A vehicle, as the subproblem sees it. */
typedef struct {
    int vehicle, kind;
    int start, end, *reloads, reload_count; /* nodes; it has at least one reload, also if it makes one trip */
    int begun;                              /* no visit may come before this position */
    int max_stops, max_trips;
    int deliveries_first;           /* a Collecting */
    const Table *cost, *time;       /* `time` is NULL if no rule needs it */
    const int32_t *service, *setup; /* per node */
    const float *surcharge;         /* per node, INFINITY if it may not serve it; or NULL */
    const Load *capacity;
    int32_t shift_start, latest_start, shift_end, max_duration;
    int32_t latest_end, longest; /* the hard limits on its end and its duration */
    int break_count;
    VanBreak breaks[MOST_VAN_BREAKS];
    int32_t rest_time, rest_after_driving, rest_after_work; /* no time if no rest falls due */
    int limit_count;
    VanLimit limits[LIMIT_COUNT]; /* only those that it has */
    float fixed, length_rate, service_rate, paid_rate, wait_rate, overtime_rate;

    float thrift;                   /* the part of `fixed` that only guides the search */
    float refund_rate;              /* a reload is timed as a service, but not charged as one */
    float overload_rate[MAX_LOADS]; /* or INFINITY */
    int *nodes, node_count;         /* of its route in the plan, without the start and end */
} Van;

typedef struct {
    Arena *arena;
    const Problem *problem;
    Aim aim;
    Uses uses; /* the problem's, less those that `backhauls` stands for */
    bool asymmetric;
    int backhauls; /* a Collecting, if barred legs keep the order of deliveries and collections; see
                      backhauls.c */
    Clock clock;
    /* Rounding is to the safe side, so what is legal here is legal. With `verified` it is to the other side,
     * and route_price decides. */
    bool verified;
    bool simple;     /* a tour is one trip, which has room for a stop on all of its edges or on none */
    bool reversible; /* a stretch may be driven backwards */
    bool has_matrix; /* some legs come from a matrix */
    bool mixed;      /* the vehicles are of several kinds */

    int stop_count, first_depot, first_reload, node_count, stride;
    int *stops; /* per free stop, its index in the problem */
    /* Per node, and NULL without pairs: the other stop of its pair, or NONE. A delivery whose pickup is begun
     * stands alone. */
    int *partners;
    int *carriers; /* per free stop, the vehicle that has such a delivery aboard, or NONE; NULL if there can
                      be none */
    int *options;  /* per request, the next of its group in a ring that ascends; NULL without groups */
    int32_t *max_rides;              /* per node; NULL without them */
    Visit *reloads;                  /* per node from `first_reload` */
    int32_t *pair_rows, *break_rows; /* scratch for one tour at a time: so many rows of `tour_room` */
    int tour_room, most_trips;       /* of any tour */
    FrozenRun *runs;
    int *places, *doors, *weights; /* per node; a weight is its number of stops; no doors without setups */
    Timing *timings;
    int load_count;
    Load *deliveries, *pickups; /* [node][load] */

    /* Per free stop, what leaving it out loses: see score_importance; and in cost. */
    int64_t *importances;
    double *prices;

    int van_count, table_count;
    Van *vans;
    Table *tables;       /* their cells are evenly spaced in one array */
    double vehicle_cost; /* in each van's fixed cost, where vehicles are the objective: more than any routes
                            cost */
    double time_unit;
    Ticks origin;
} Subproblem;

/* Allocates from the arena, and borrows the problem and the plan, which is sorted by vehicle. */
Subproblem subproblem_new(Arena *arena, const Problem *problem, const Plan *plan, const Neighbourhood *part,
                          Aim aim, bool verified);

/* Turns nodes back into visits, and returns their number. */
int subproblem_visits(const Subproblem *sub, const int32_t *nodes, int count, int *visits);

/* Rounded up to whole vectors. */
static inline int padded(int count)
{
    return (count + PADDING - 1) & -PADDING;
}

static inline const int32_t *table_row(const Subproblem *sub, const int32_t *cells, int node)
{
    return cells + node * sub->stride;
}

static inline int32_t table_leg(const Subproblem *sub, const Table *table, int from, int to)
{
    return table_row(sub, table->from, from)[to];
}

/* What the stop costs on this van, wherever in its route. INFINITY if the van may not serve it. */
static inline float van_surcharge(const Van *van, int stop)
{
    return van->service_rate * (float)van->service[stop] + (van->surcharge ? van->surcharge[stop] : 0);
}

static inline bool van_may_serve(const Van *van, int stop)
{
    return !van->surcharge || van->surcharge[stop] < INFINITY;
}

static inline int node_partner(const Subproblem *sub, int node)
{
    return sub->partners ? sub->partners[node] : NONE;
}

/* The first stop of its request. A pickup comes before its delivery among the nodes. */
static inline int node_request(const Subproblem *sub, int node)
{
    int partner = node_partner(sub, node);
    return partner != NONE && partner < node ? partner : node;
}

static inline int node_next_option(const Subproblem *sub, int request)
{
    return sub->options ? sub->options[request] : request;
}

/* The van's reload that is most on the way between two nodes. */
int van_reload_between(const Subproblem *sub, const Van *van, int from, int to);

/* `amounts` is the deliveries or the pickups. */
static inline bool node_has_any(const Subproblem *sub, const Load *amounts, int node)
{
    bool any = false;
    for (int load = 0; load < sub->load_count; load++)
        any |= amounts[node * sub->load_count + load] > 0;
    return any;
}

static inline bool is_frozen_edge(const Subproblem *sub, int from, int to)
{
    int run = from - sub->stop_count;
    return run >= 0 && from < sub->first_depot && to - sub->stop_count == (run ^ 1);
}

/* The steps of subproblem_new, in order, after the nodes are listed. */
void subproblem_choose_tables(Subproblem *sub); /* and the clock and the units */
void subproblem_fill_tables(Subproblem *sub);
void subproblem_build(Subproblem *sub); /* the nodes and the vans */
void thrift_build(Subproblem *sub);     /* a part of that */
void backhauls_recast(Subproblem *sub); /* before the tables */
void backhauls_build(Subproblem *sub);  /* last, if it did */
