/* The scan of tours, for any vector width. */
#pragma once

#include "search/insert/scan.h"
#include "search/insert/time_lanes.h"

enum { EDGE_BITS = 16 };

/* In a symmetric table one lookup serves both legs of all lanes but the last. */
INLINE Detour detour(const Subproblem *sub, const Table *table, int stop, const int32_t *nodes,
                     bool symmetric)
{
    Ints in = gather(table_row(sub, table->to, stop), nodes);
    return (Detour){in, symmetric ? SHUFFLE(in, in, NEXT_LANES)
                                  : gather(table_row(sub, table->from, stop), nodes + 1)};
}

INLINE Edges edges_at(const Tour *tour, int edge, bool full)
{
    return (Edges){
        load(tour->early + edge),        load(tour->busy + edge),
        load(tour->drives + edge),       load(tour->late + edge + 1),
        load(tour->punctual + edge + 1), full ? (Floats)load(tour->late_rates + edge + 1) : (Floats){0}};
}

INLINE Segments in_every_lane(Segment segment)
{
    return (Segments){ALL((int32_t)segment.busy), ALL((int32_t)segment.earliest),
                      ALL((int32_t)segment.latest)};
}

/* The edges, if their trip waits for goods that are released then. */
INLINE Edges released(const Offer *offer, Edges edges, int32_t release)
{
    edges.early = most(edges.early, edges.busy + (release - offer->tour->busy[offer->trip_start]));
    return edges;
}

/* The call_cost on the offer's edges, which are `released`. */
INLINE Floats time_cost(const Offer *offer, int edge, Edges edges, Segments before, Detour drive, Call call,
                        int32_t release, Ints *excess, bool full)
{
    const Tour *tour = offer->tour;
    const Van *van = tour->van;
    Terms terms = {ALL(van->longest),          ALL(van->shift_end),        ALL(van->max_duration),
                   ALL_FLOATS(van->paid_rate), ALL_FLOATS(van->wait_rate), ALL_FLOATS(van->overtime_rate)};
    if (full && tour->ride_slacks)
        *excess = most(*excess, drive.in + call.times.busy + drive.out - least(edges.drive, ALL(NEVER)) -
                                    load(tour->ride_slacks + edge));
    return call_cost(call, drive, edges, before, ALL(MAX(tour->early[0], offer->trip_start ? 0 : release)),
                     terms, excess, van->paid_rate + van->wait_rate + van->overtime_rate > 0, full);
}

/* Above 0 where the stop takes the tour past one of its limits. `added` is in the van's cost table. */
INLINE Ints limit_excess(const Subproblem *sub, const Tour *tour, int stop, int edge, Ints added,
                         bool symmetric)
{
    Ints excess = {0};
    for (int i = 0; i < tour->van->limit_count; i++) {
        const Table *table = tour->van->limits[i].table;
        Ints more = added;
        if (table != tour->van->cost) {
            Detour legs = detour(sub, table, stop, tour->nodes + edge, symmetric);
            Ints cells = load(tour->nodes + edge) * sub->stride + load(tour->nodes + edge + 1);
            more = legs.in + legs.out - (tour->count ? gather(table->from, (const int32_t *)&cells) : ALL(0));
        }
        excess = most(excess, more - (int32_t)CLAMP(tour->van->limits[i].most - tour->used[i],
                                                    (int64_t)-NEVER, (int64_t)NEVER));
    }
    return excess;
}

/* Drops the edges at both ends of the offer that begin after `close`, end before the stop can be done or,
 * with `full`, are too late for its budget. That needs no legs, and looking those up is the slow part. */
INLINE Offer narrow_by_time(const Subproblem *sub, Offer offer, int stop, int32_t close, bool full)
{
    const Tour *tour = offer.tour;
    int32_t done = sub->timings[stop].open + tour->van->service[stop];
    int first = INT_MAX, end = 0;
    for (int edge = offer.first; edge < offer.end; edge += LANES) {
        Edges edges = edges_at(tour, edge, full);
        Ints excess = most(edges.early - close, done - edges.late);
        if (full)
            excess = most(excess, -(least_lateness(&sub->timings[stop], done, edges.early, edges.punctual,
                                                   edges.late_rate) > offer.budget));
        unsigned open = signs(most(excess - 1, load(LANE_NUMBERS) - (offer.end - edge)));
        first = MIN(first, open ? edge + __builtin_ctz(open) : INT_MAX);
        end = open ? edge + 32 - __builtin_clz(open) : end;
    }
    offer.first = first;
    offer.end = end;
    return offer;
}

/* Per lane, the best so far. */
typedef struct {
    Ints costs, codes;
} Best;

INLINE void keep_best(Best *best, Floats cost, Ints excess, Ints code)
{
    Ints key = most(ordered((Ints)cost), choose(excess > 0, ALL(INT32_MAX), ALL(INT32_MIN)));
    best->codes = choose(key < best->costs, code, best->codes);
    best->costs = least(key, best->costs);
}

INLINE void scan_offer(Best *best, const Subproblem *sub, int stop, const Offer *offer, int number,
                       Clock clock, bool symmetric)
{
    const Tour *tour = offer->tour;
    const Van *van = tour->van;
    const Timing *timing = &sub->timings[stop];
    int step = LANES - symmetric;
    int32_t longest = NEVER;
    if (clock == CLOCK_NONE && van->longest < NEVER)
        longest = (int32_t)MAX(van->longest - tour->duration - van->service[stop], (int64_t)-BARRED / 2);
    for (int edge = offer->first; edge < offer->end; edge += step) {
        Ints lanes = load(LANE_NUMBERS), code = lanes + (number << EDGE_BITS | edge);
        Detour legs = detour(sub, van->cost, stop, tour->nodes + edge, symmetric), drive = legs;
        Ints added = legs.in + legs.out - load(tour->lengths + edge);
        Ints excess = most(lanes - (MIN(offer->end - edge, step) - 1), added - longest);
        if (van->limit_count)
            excess = most(excess, limit_excess(sub, tour, stop, edge, added, symmetric));
        Floats cost = offer->surcharge + van->length_rate * FLOATS(added);
        if (clock != CLOCK_NONE && van->time != van->cost)
            drive = detour(sub, van->time, stop, tour->nodes + edge, symmetric);
        if (clock == CLOCK_WINDOWS)
            excess = most(excess, window_excess(load(tour->early + edge), drive,
                                                visit_lanes(timing->open, timing->close, van->service[stop]),
                                                load(tour->late + edge + 1)));
        if (clock >= CLOCK_DURATIONS) {
            bool full = clock == CLOCK_FULL;
            Edges edges = edges_at(tour, edge, full);
            edges = full ? released(offer, edges, timing->release) : edges;
            drive = bounded(drive);
            cost += time_cost(offer, edge, edges, in_every_lane(tour_day(tour)), drive,
                              call_of(sub, van, stop, edges.early, drive.in, full), timing->release, &excess,
                              full);
        }
        keep_best(best, cost, excess, code);
    }
}

INLINE BestEdge scan_offers(const Subproblem *sub, int stop, const Offer *offers, int count, Clock clock,
                            bool symmetric)
{
    Best best = {(Ints)((Floats){0} + INFINITY), {0}};
    const Timing *timing = &sub->timings[stop];
    for (int i = 0; i < count; i++) {
        Offer offer =
            clock ? narrow_by_time(sub, offers[i], stop, timing->close, clock == CLOCK_FULL) : offers[i];
        scan_offer(&best, sub, stop, &offer, i, clock, symmetric);
    }
    Ints cost = least_of_all(best.costs);
    int code = least_of_all(choose(best.costs == cost, best.codes, ALL(INT32_MAX)))[0];
    return (BestEdge){((Floats)ordered(cost))[0], code >> EDGE_BITS, code & ((1 << EDGE_BITS) - 1), 0};
}

static TARGET BestEdge scan_tours(const Subproblem *sub, int stop, const Offer *offers, int count)
{
    bool symmetric = !sub->asymmetric;
    switch (sub->clock) {
    case CLOCK_NONE:
        return scan_offers(sub, stop, offers, count, CLOCK_NONE, symmetric);
    case CLOCK_WINDOWS:
        return scan_offers(sub, stop, offers, count, CLOCK_WINDOWS, symmetric);
    case CLOCK_DURATIONS:
        return scan_offers(sub, stop, offers, count, CLOCK_DURATIONS, symmetric);
    default:
        return scan_offers(sub, stop, offers, count, CLOCK_FULL, symmetric);
    }
}
