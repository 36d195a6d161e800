/* What any CROSS exchange between two tours would take, in constant time each.
 *
 * Cut c of a tour lies after c visits of its stretch. An exchange is a pair of start cuts and a pair of end
 * cuts, and swaps the visits between them. A tour that receives visits then takes
 *
 *     head(start pair) + tail(end pair),
 *
 * so two tables over the pairs describe all the exchanges. Their figures are in the subproblem's unit of
 * time, and count driving and service. Waiting and setup can only add to them. They only screen exchanges:
 * route_price decides. */
#pragma once

#include "base/numbers.h"
#include "search/moves/cross.h"

enum { LANES = 8 };

static inline int whole_lanes(int count)
{
    return (count + LANES - 1) & -LANES; /* in this form the compiler sees that a loop needs no remainder */
}

typedef struct {
    int cut[2]; /* in each tour */
} CutPair;

typedef struct {
    CutPair start, end;
} Exchange;

/* A time, as a function of a pair: a part for each of its cuts, and the new leg between the tours.
 * INFINITY where the tour could receive nothing, and in the padding up to whole lanes. */
typedef struct {
    float *by_cut[2];
    float *legs;
} PairTable;

/* Where a cut lies among a tour's trips, by the tightest hard capacity. */
typedef struct {
    int trip;
    float before, after; /* what that trip delivers on each side of the cut */
} TripCut;

/* Arrays of two have an entry for each tour. */
typedef struct {
    Subproblem sub;
    Pricer *pricer;
    Stretch stretches[2]; /* each tour's first run of free stops, with the reloads in and after it */
    int sizes[2];         /* of the stretches, in visits */
    int visit_count;      /* of both whole routes */
    float durations[2];
    Ticks makespan; /* exact */

    int stride; /* of the tables of legs */
    PairTable head[2], tail[2];
    float *removed[2]; /* per cut, the leg that it removes */
    /* The tightest hard capacity: per cut the load before it, and what each vehicle has room for. */
    float *load[2], room[2];
    /* With reloads `room` is INFINITY, and these take its place; else the cuts are NULL. */
    TripCut *trip_cuts[2];
    float trip_capacity[2];
    float tolerance; /* more than the rounding error of head + tail: a millionth of the longest time */

    Tour *trials[2];
    Route results[2]; /* of the last crossing_price */
} Crossing;

/* Of the neighbourhood's first two vehicles. It lives in the arena and borrows the problem and the plan,
 * which is sorted by vehicle and breaks no rule. crossing_close frees the rest. */
Crossing *crossing_open(Arena *arena, const Problem *problem, const Plan *plan, const Neighbourhood *part);
void crossing_close(Crossing *crossing);

/* What tour `t` takes after it gives the visits between two cuts away and receives none. The first form
 * leaves out the leg that closes the gap. */
static inline float crossing_remainder_floor(const Crossing *crossing, int t, int start, int end)
{
    return crossing->head[t].by_cut[t][start] + crossing->tail[t].by_cut[t][end];
}
float crossing_remainder(const Crossing *crossing, int t, int start, int end);

static inline float crossing_leg(const Crossing *crossing, const PairTable *table, CutPair pair)
{
    return table->legs[pair.cut[0] * crossing->stride + pair.cut[1]];
}

static inline float crossing_at(const Crossing *crossing, const PairTable *table, CutPair pair)
{
    return table->by_cut[0][pair.cut[0]] + table->by_cut[1][pair.cut[1]] +
           crossing_leg(crossing, table, pair);
}

/* What tour `t` takes after an exchange that moves something; INFINITY if it gets too full. */
float crossing_duration(const Crossing *crossing, Exchange exchange, int t);

static inline float crossing_makespan(const Crossing *crossing, Exchange exchange)
{
    return MAX(crossing_duration(crossing, exchange, 0), crossing_duration(crossing, exchange, 1));
}

/* Writes the two routes that the exchange gives to `results`, and returns their exact makespan; ENDLESS if
 * one breaks a rule. The crossing still describes the tours before it. */
Ticks crossing_price(Crossing *crossing, Exchange exchange);
