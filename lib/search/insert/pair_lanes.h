/* The scan of tours for a pickup with its delivery, for any vector width.
 *
 * One pass prices each edge for the pickup alone, the delivery alone, and both together. Then a loop goes
 * through the pickup's edges that could still win, and for each scans the later edges for the delivery, with
 * the times that the pickup leaves them. */
#include "search/insert/scan_lanes.h"
#include "search/subproblem/clock.h"

/* The legs between one stop and each position of a tour. */
typedef struct {
    const int32_t *to_stop, *from_stop;
} Spokes;

typedef struct {
    const Subproblem *sub;
    const Offer *offer;
    int number;   /* of the offer */
    int stops[2]; /* the pickup and the delivery; so also below */
    Spokes lengths[2], drives[2];
    float
        *costs[2]; /* per edge, of each alone: all of the pickup's, and the delivery's length; or INFINITY */
    int32_t *crowded; /* per edge, whether the load does not fit */
    int32_t spare;    /* of length, under the tour's limits */
    BestEdge best;
} PairScan;

/* Takes one row of `*scratch`, or two. */
INLINE Spokes spokes_of(const PairScan *scan, const Table *table, int stop, int32_t **scratch, bool symmetric)
{
    const Subproblem *sub = scan->sub;
    int32_t *rows[2] = {*scratch, *scratch + (symmetric ? 0 : sub->tour_room)};
    for (int side = 0; side <= !symmetric; side++, *scratch += sub->tour_room)
        for (int at = scan->offer->first; at <= scan->offer->end; at += LANES) {
            Ints legs =
                gather(table_row(sub, side ? table->from : table->to, stop), scan->offer->tour->nodes + at);
            store(rows[side] + at, least(legs, ALL(NEVER)));
        }
    return (Spokes){rows[0], rows[1]};
}

INLINE Detour detour_at(Spokes spokes, int edge)
{
    return (Detour){load(spokes.to_stop + edge), load(spokes.from_stop + edge + 1)};
}

INLINE Floats unless_broken(Floats cost, Ints excess)
{
    return (Floats)choose(excess > 0, (Ints)ALL_FLOATS(INFINITY), (Ints)cost);
}

/* The cost of a call's times, or INFINITY; by the clock. */
INLINE Floats timed(const PairScan *scan, int edge, Edges edges, Segments day, Detour drive, Call call,
                    int32_t release, Clock clock)
{
    Ints excess = {0};
    Floats cost = {0};
    if (clock == CLOCK_WINDOWS)
        excess = window_excess(edges.early, drive, call.times, edges.late);
    else if (clock != CLOCK_NONE)
        cost = time_cost(scan->offer, edge, edges, day, drive, call, release, &excess, clock == CLOCK_FULL);
    return unless_broken(cost, excess);
}

INLINE Floats timed_stop(const PairScan *scan, int which, int edge, Edges edges, Segments day, Clock clock)
{
    if (clock == CLOCK_NONE)
        return ALL_FLOATS(0.0F);
    int stop = scan->stops[which];
    int32_t release = scan->sub->timings[stop].release;
    Detour drive = detour_at(scan->drives[which], edge);
    edges = clock == CLOCK_FULL ? released(scan->offer, edges, release) : edges;
    Call call = call_of(scan->sub, scan->offer->tour->van, stop, edges.early, drive.in, clock == CLOCK_FULL);
    return timed(scan, edge, edges, day, drive, call, release, clock);
}

/* Both stops as one call, from their first windows to their last. */
INLINE Floats timed_together(const PairScan *scan, int edge, Edges edges, Segments day, Clock clock)
{
    if (clock == CLOCK_NONE)
        return ALL_FLOATS(0.0F);
    const Subproblem *sub = scan->sub;
    const Van *van = scan->offer->tour->van;
    const Timing *first = &sub->timings[scan->stops[0]], *second = &sub->timings[scan->stops[1]];
    Detour drive = {load(scan->drives[0].to_stop + edge), load(scan->drives[1].from_stop + edge + 1)};
    Ints between = ALL(MIN(table_leg(sub, van->time, scan->stops[0], scan->stops[1]), NEVER));
    Call pickup = call_of(sub, van, scan->stops[0], ALL(NEVER), drive.in, clock == CLOCK_FULL);
    Call delivery = call_of(sub, van, scan->stops[1], ALL(NEVER), between, clock == CLOCK_FULL);
    pickup.times.earliest = pickup.times.busy + first->open;
    delivery.times.earliest = delivery.times.busy + second->open;
    Segments head = segments_join((Segments){.earliest = edges.early}, drive.in, pickup.times);
    Ints excess = segments_lateness(pickup.times, between, delivery.times);
    Floats late = delivery.late_rate * FLOATS(most(head.earliest + between - delivery.due, ALL(0)));
    pickup.times = segments_join(pickup.times, between, delivery.times);
    pickup.due = least(pickup.due, pickup.times.latest);
    int32_t release = MAX(first->release, second->release);
    edges = clock == CLOCK_FULL ? released(scan->offer, edges, release) : edges;
    return unless_broken(timed(scan, edge, edges, day, drive, pickup, release, clock) + late, excess);
}

INLINE void keep_pair(PairScan *scan, Floats costs, int pickup_edge, int edge)
{
    Ints keys = ordered((Ints)costs), key = least_of_all(keys);
    float cost = ((Floats)ordered(key))[0];
    if (!(cost < scan->best.cost))
        return;
    int second = edge + least_of_all(choose(keys == key, load(LANE_NUMBERS), ALL(LANES)))[0];
    scan->best = (BestEdge){cost, scan->number, pickup_edge == NONE ? second : pickup_edge, second};
}

INLINE void scan_each_edge(PairScan *scan, Clock clock)
{
    const Offer *offer = scan->offer;
    const Tour *tour = offer->tour;
    float rate = tour->van->length_rate;
    int32_t between = MIN(table_leg(scan->sub, tour->van->cost, scan->stops[0], scan->stops[1]), NEVER);
    for (int edge = offer->first; edge < offer->end; edge += LANES) {
        Detour pickup = detour_at(scan->lengths[0], edge), delivery = detour_at(scan->lengths[1], edge);
        Ints length = load(tour->lengths + edge), barred = load(LANE_NUMBERS) - (offer->end - edge - 1);
        barred = most(barred, offer->crowded ? load(scan->crowded + edge) : ALL(0));
        Edges edges = clock ? edges_at(tour, edge, clock == CLOCK_FULL) : (Edges){0};
        Segments day = clock ? in_every_lane(tour_day(tour)) : (Segments){0};
        Ints added = pickup.in + pickup.out - length;
        Floats cost = offer->surcharge + rate * FLOATS(added) + timed_stop(scan, 0, edge, edges, day, clock);
        store(scan->costs[0] + edge, (Ints)unless_broken(cost, most(barred, added - scan->spare)));
        added = delivery.in + delivery.out - length;
        Ints hopeless = timed_stop(scan, 1, edge, edges, day, clock ? CLOCK_WINDOWS : CLOCK_NONE) == INFINITY;
        store(scan->costs[1] + edge,
              (Ints)unless_broken(rate * FLOATS(added), most(most(barred, -hopeless), added - scan->spare)));
        added = pickup.in + between + delivery.out - length;
        cost = offer->surcharge + rate * FLOATS(added) + timed_together(scan, edge, edges, day, clock);
        keep_pair(scan, unless_broken(cost, most(barred, added - scan->spare)), NONE, edge);
    }
}

/* The delivery on the edges after the pickup's, up to `end`. */
INLINE void scan_deliveries(PairScan *scan, int first, int end, Clock clock)
{
    const Subproblem *sub = scan->sub;
    const Tour *tour = scan->offer->tour;
    int32_t spare = scan->spare - (scan->lengths[0].to_stop[first] + scan->lengths[0].from_stop[first + 1] -
                                   tour->lengths[first]);
    Push push = {0};
    Segment day = {0};
    if (clock) {
        Edge at = {tour->early[first], tour->busy[first], tour->drives[first], tour->late[first + 1]};
        int32_t in = scan->drives[0].to_stop[first];
        Segment visit = visit_at(sub, tour->van, scan->stops[0]);
        int32_t setup = in > 0 ? tour->van->setup[scan->stops[0]] : 0;
        push = push_of((Segment){visit.busy + setup, visit.earliest + setup, visit.latest}, at, in,
                       scan->drives[0].from_stop[first + 1]);
        day = tour_day(tour);
        day = (Segment){day.busy + push.added, MAX(day.earliest, day.busy + push.added + push.earliest_start),
                        MAX(MIN(day.latest, (int64_t)push.latest_start), (int64_t)tour->early[0])};
    }
    for (int edge = first + 1; edge < end; edge += LANES) {
        Detour legs = detour_at(scan->lengths[1], edge);
        Ints excess = most(load(LANE_NUMBERS) - (end - edge - 1),
                           legs.in + legs.out - load(tour->lengths + edge) - spare);
        Edges edges = clock ? edges_at(tour, edge, clock == CLOCK_FULL) : (Edges){0};
        edges.busy += push.added;
        edges.early = most(edges.early, edges.busy + push.earliest_start);
        if (clock == CLOCK_FULL) /* the pickup has paid for the lateness that it causes */
            edges.punctual = most(edges.punctual, edges.early + edges.drive);
        if (clock == CLOCK_FULL && sub->max_rides)
            excess = most(excess,
                          most(edges.busy + load(scan->drives[1].to_stop + edge) - push.busy,
                               ALL(sub->timings[scan->stops[1]].open - push.late -
                                   tour->van->service[scan->stops[0]] - tour->van->setup[scan->stops[0]])) -
                              sub->max_rides[scan->stops[1]]);
        Floats cost = scan->costs[0][first] + (Floats)load(scan->costs[1] + edge) +
                      timed_stop(scan, 1, edge, edges, in_every_lane(day), clock);
        keep_pair(scan, unless_broken(cost, excess), first, edge);
    }
}

static void mark_crowded(const Subproblem *sub, const Offer *offer, int pickup, int32_t *crowded)
{
    const Tour *tour = offer->tour;
    for (int edge = offer->trip_start; edge < offer->end; edge++)
        crowded[edge] = 0;
    for (int loads = sub->load_count, load = 0; load < loads; load++) {
        Load room = tour->van->capacity[load] - sub->pickups[pickup * loads + load];
        for (int i = offer->trip_start + 1; tour->nodes[i] < sub->first_depot; i++)
            room -= sub->deliveries[tour->nodes[i] * loads + load];
        for (int edge = offer->trip_start; tour->van->overload_rate[load] == INFINITY && edge < offer->end;
             edge++) {
            room += sub->deliveries[tour->nodes[edge] * loads + load] -
                    sub->pickups[tour->nodes[edge] * loads + load];
            crowded[edge] |= room < 0;
        }
    }
}

/* Without a clock, a tour's duration is its length and its services. */
static int32_t spare_length(const PairScan *scan, Clock clock)
{
    const Tour *tour = scan->offer->tour;
    const Van *van = tour->van;
    int64_t spare = NEVER / 2;
    if (clock == CLOCK_NONE && van->longest < NEVER)
        spare = MIN(spare, van->longest - tour->duration - van->service[scan->stops[0]] -
                               van->service[scan->stops[1]]);
    for (int i = 0; i < van->limit_count; i++)
        spare = van->limits[i].table == van->cost ? MIN(spare, van->limits[i].most - tour->used[i]) : spare;
    return (int32_t)MAX(spare, (int64_t)-NEVER);
}

INLINE void scan_pair_offer(PairScan *scan, Clock clock, bool symmetric)
{
    const Offer *offer = scan->offer;
    const Van *van = offer->tour->van;
    int room = scan->sub->tour_room;
    int32_t *scratch = scan->sub->pair_rows + 3 * room;
    for (int which = 0; which < 2; which++) {
        scan->drives[which] = scan->lengths[which] =
            spokes_of(scan, van->cost, scan->stops[which], &scratch, symmetric);
        if (clock && van->time != van->cost)
            scan->drives[which] = spokes_of(scan, van->time, scan->stops[which], &scratch, symmetric);
    }
    if (offer->crowded)
        mark_crowded(scan->sub, offer, scan->stops[0], scan->crowded);
    scan->spare = spare_length(scan, clock);
    scan_each_edge(scan, clock);
    float cheapest = INFINITY; /* of the deliveries that are in reach */
    for (int edge = offer->end - 2, end = offer->end; edge >= offer->first; edge--) {
        bool blocked = offer->crowded && scan->crowded[edge + 1];
        cheapest = blocked ? INFINITY : MIN(cheapest, scan->costs[1][edge + 1]);
        end = cheapest < INFINITY ? end : edge + 1;
        if (scan->costs[0][edge] + cheapest < scan->best.cost)
            scan_deliveries(scan, edge, end, clock);
    }
}

INLINE BestEdge scan_pair_offers(const Subproblem *sub, int pickup, const Offer *offers, int count,
                                 Clock clock)
{
    PairScan scan = {sub, .stops = {pickup, sub->partners[pickup]},
                     .costs = {(float *)sub->pair_rows, (float *)sub->pair_rows + sub->tour_room},
                     .crowded = sub->pair_rows + 2 * sub->tour_room, .best.cost = INFINITY};
    for (; scan.number < count; scan.number++) {
        Offer offer = offers[scan.number];
        offer =
            clock ? narrow_by_time(sub, offer, pickup, sub->timings[scan.stops[1]].close, clock == CLOCK_FULL)
                  : offer;
        scan.offer = &offer;
        if (offer.first < offer.end)
            scan_pair_offer(&scan, clock, !sub->asymmetric);
    }
    return scan.best;
}

static TARGET BestEdge scan_pairs(const Subproblem *sub, int pickup, const Offer *offers, int count)
{
    switch (sub->clock) {
    case CLOCK_NONE:
        return scan_pair_offers(sub, pickup, offers, count, CLOCK_NONE);
    case CLOCK_WINDOWS:
        return scan_pair_offers(sub, pickup, offers, count, CLOCK_WINDOWS);
    case CLOCK_DURATIONS:
        return scan_pair_offers(sub, pickup, offers, count, CLOCK_DURATIONS);
    default:
        return scan_pair_offers(sub, pickup, offers, count, CLOCK_FULL);
    }
}
