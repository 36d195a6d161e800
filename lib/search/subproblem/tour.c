#include "search/subproblem/tour.h"

#include <stddef.h>
#include <string.h>

#include "model/segment.h"
#include "search/subproblem/clock.h"
#include "search/tuning.h"

Tour *tour_new(const Subproblem *sub, const Van *van)
{
    int size = sub->tour_room;
    int arrays = sub->clock == CLOCK_NONE ? 2 : sub->clock < CLOCK_FULL ? 6 : 7;
    Tour *tour = ARENA_NEW(sub->arena, Tour, 1);
    int32_t *cells = ARENA_NEW(sub->arena, int32_t, arrays * size);
    int32_t **fields[] = {&tour->nodes, &tour->lengths, &tour->drives,  &tour->early,
                          &tour->late,  &tour->busy,    &tour->punctual};
    for (int i = 0; i < arrays; i++)
        *fields[i] = cells + i * size;
    if (sub->clock == CLOCK_FULL)
        tour->late_rates = ARENA_NEW(sub->arena, float, size);
    else
        tour->punctual = tour->late;
    tour->trips = ARENA_NEW(sub->arena, Trip, sub->most_trips);
    tour->ride_slacks = sub->max_rides ? ARENA_NEW(sub->arena, int32_t, size) : NULL;
    tour->van = van;
    return tour;
}

VECTORISED void tour_copy(const Subproblem *sub, Tour *to, const Tour *from)
{
    memcpy(to, from, offsetof(Tour, nodes));
    to->trips[0] = from->trips[0];
    COPY(to->trips + 1, from->trips + 1, from->trip_count - 1);
    for (int at = 0, size = from->count + 2; at < size; at += PADDING) {
        tour_copy_block(to->nodes + at, from->nodes + at);
        tour_copy_block(to->lengths + at, from->lengths + at);
        if (sub->clock == CLOCK_NONE)
            continue;
        tour_copy_block(to->drives + at, from->drives + at);
        tour_copy_block(to->early + at, from->early + at);
        tour_copy_block(to->late + at, from->late + at);
        tour_copy_block(to->busy + at, from->busy + at);
    }
}

void tour_splice(Tour *tour, int first, int end, const int32_t *nodes, int count)
{
    COPY(tour->nodes + first + count, tour->nodes + end, tour->count + 2 - end);
    COPY(tour->nodes + first, nodes, count);
    tour->count += count - (end - first);
}

double soft_maximum(const Subproblem *sub, double linear)
{
    if (sub->aim.sharpness == 0)
        return linear;
    double longest = MAX((double)sub->aim.makespan / sub->time_unit, 1.0);
    double power = sub->aim.sharpness * (linear / longest - 1);
    /* Straight from some point on, so that a route far too long cannot swamp the others' digits. */
    double rise = power < STRAIGHT_FROM ? exp(power) : exp(STRAIGHT_FROM) * (power - STRAIGHT_FROM + 1);
    return longest / sub->aim.sharpness * rise + LENGTH_SHARE * linear;
}

/* A reload that came from another van's tour may not be one of this van's. */
static int own_reload(const Subproblem *sub, const Van *van, int node)
{
    int own = van->reloads[0];
    for (int i = 1; i < van->reload_count; i++)
        own = sub->reloads[van->reloads[i] - sub->first_reload] == sub->reloads[node - sub->first_reload]
                  ? van->reloads[i]
                  : own;
    return own;
}

static void drop_empty_trips(const Subproblem *sub, Tour *tour)
{
    int32_t *nodes = tour->nodes;
    int kept = 0;
    for (int i = 1; i <= tour->count; i++)
        if (nodes[i] < sub->first_depot)
            nodes[++kept] = nodes[i];
        else if (nodes[kept] < sub->first_depot)
            nodes[++kept] = own_reload(sub, tour->van, nodes[i]);
    tour->count = kept - (nodes[kept] >= sub->first_reload);
}

static int64_t sum_legs(const Subproblem *sub, const Tour *tour, const Table *table, int32_t *legs)
{
    const int32_t *nodes = tour->nodes, *cells = table->from;
    int64_t sum = 0;
    for (int i = 0, count = tour->count, stride = sub->stride; i <= count; i++)
        sum += legs[i] = count ? cells[nodes[i] * stride + nodes[i + 1]] : 0;
    return sum;
}

static void travel(const Subproblem *sub, Tour *tour)
{
    const Van *van = tour->van;
    for (int i = 0; i < van->limit_count; i++) {
        tour->used[i] = sum_legs(sub, tour, van->limits[i].table, tour->lengths);
        tour->broken |= tour->used[i] > van->limits[i].most;
    }
    tour->length = sum_legs(sub, tour, van->cost, tour->lengths);
    tour->broken |= tour->length >= BARRED;
    if (sub->clock && van->time == van->cost)
        COPY(tour->drives, tour->lengths, tour->count + 1);
    else if (sub->clock)
        sum_legs(sub, tour, van->time, tour->drives);
    for (int i = 1; sub->first_depot > sub->stop_count && i < tour->count; i++)
        tour->lengths[i] -= is_frozen_edge(sub, tour->nodes[i], tour->nodes[i + 1]) ? BARRED : 0;
}

static void list_trips(const Subproblem *sub, Tour *tour)
{
    Trip *trip = tour->trips;
    trip->first = 0;
    for (int i = 1; sub->uses.trips && i <= tour->count; i++) {
        if (tour->nodes[i] < sub->first_reload)
            continue;
        if (trip + 1 == tour->trips + tour->van->max_trips) {
            tour->broken = true;
            break;
        }
        trip->end = i;
        (++trip)->first = i;
    }
    trip->end = tour->count + 1;
    tour->trip_count = (int)(trip - tour->trips) + 1;
}

static void check_order(const Subproblem *sub, Tour *tour)
{
    for (Trip *trip = tour->trips; trip < tour->trips + tour->trip_count; trip++) {
        int last = trip->end - 1, first = trip->first + 1;
        while (last > trip->first && !node_has_any(sub, sub->deliveries, tour->nodes[last]))
            last--;
        while (first < trip->end && !node_has_any(sub, sub->pickups, tour->nodes[first]))
            first++;
        trip->last_delivery = last;
        trip->first_pickup = first;
        tour->broken |= first < last || (tour->van->deliveries_first == COLLECT_AFTER_SOME_DELIVERY &&
                                         last == trip->first && first < trip->end);
    }
}

/* Needs each trip's peaks. */
static ALWAYS_INLINE void weigh(const Subproblem *sub, Tour *tour)
{
    const Van *van = tour->van;
    bool limited = sub->load_count && van->overload_rate[0] == INFINITY && !sub->uses.pickups;
    tour->room = limited ? -1 : ENDLESS;
    tour->overload = 0;
    if (van->deliveries_first)
        check_order(sub, tour);
    for (const Trip *trip = tour->trips; trip < tour->trips + tour->trip_count; trip++) {
        for (int load = 0; load < sub->load_count; load++) {
            Load excess = trip->peak[load] - van->capacity[load];
            if (excess > 0 && van->overload_rate[load] == INFINITY)
                tour->broken = true;
            else if (excess > 0)
                tour->overload += van->overload_rate[load] * (double)excess;
        }
        tour->room = MAX(tour->room, van->capacity[0] - trip->peak[0]);
    }
}

static void carry(const Subproblem *sub, Tour *tour)
{
    for (Trip *trip = tour->trips; trip < tour->trips + tour->trip_count; trip++)
        trip_weigh(sub, tour->nodes, trip);
    weigh(sub, tour);
}

static void serve(const Subproblem *sub, Tour *tour)
{
    const Van *van = tour->van;
    int64_t service = 0;
    int stops = 0;
    for (int i = 1; i <= tour->count; i++) {
        service += van->service[tour->nodes[i]];
        stops += sub->weights[tour->nodes[i]];
    }
    tour->service = service;
    for (int t = 1; t < tour->trip_count; t++)
        tour->surcharge -= (double)van->refund_rate * van->service[tour->nodes[tour->trips[t].first]];
    tour->stop_count = stops;
    tour->broken |= stops > van->max_stops;
    for (int i = 1; van->surcharge && i <= tour->count; i++) {
        if (van->surcharge[tour->nodes[i]] == INFINITY)
            tour->broken = true;
        else
            tour->surcharge += van->surcharge[tour->nodes[i]];
    }
}

static ALWAYS_INLINE void time_tour(Tour *tour)
{
    const Van *van = tour->van;
    int end = tour->count + 1;
    tour->duration = segment_duration(tour_day(tour));
    int32_t past_shift = tour->count ? tour->early[end] - van->shift_end : 0;
    tour->overtime = MAX(MAX(past_shift, (int32_t)tour->duration - van->max_duration), 0);
    tour->broken |= tour->count && tour->early[end] > van->latest_end;
}

static ALWAYS_INLINE void total(const Subproblem *sub, Tour *tour)
{
    const Van *van = tour->van;
    double linear = (double)van->fixed + van->length_rate * (double)tour->length +
                    van->service_rate * (double)(tour->service + tour->setup) + tour->surcharge +
                    tour->overload + tour->lateness;
    if (sub->clock)
        time_tour(tour);
    else
        tour->duration = van->time == van->cost ? tour->length + tour->service : 0;
    if (sub->clock >= CLOCK_DURATIONS)
        linear += van->paid_rate * (double)tour->duration + van->overtime_rate * (double)tour->overtime +
                  van->wait_rate * (double)(tour->duration - tour->busy[tour->count + 1]);
    tour->broken |= tour->duration > van->longest && van->longest < NEVER;
    tour->linear = tour->count ? linear : 0;
    tour->cost = sub->aim.sharpness > 0 ? soft_maximum(sub, tour->linear) : tour->linear;
}

void tour_refresh(const Subproblem *sub, Tour *tour)
{
    tour->nodes[0] = tour->van->start;
    if (sub->uses.trips)
        drop_empty_trips(sub, tour);
    tour->nodes[tour->count + 1] = tour->van->end;
    tour->broken = false;
    tour->surcharge = 0;
    travel(sub, tour);
    list_trips(sub, tour);
    carry(sub, tour);
    serve(sub, tour);
    if (sub->clock)
        clock_refresh(sub, tour);
    total(sub, tour);
}

bool tour_can_cut(const Subproblem *sub, const Tour *tour, int edge)
{
    int aboard = 0;
    for (int i = 1; sub->partners && i <= edge; i++)
        aboard += tour_boarding(sub, tour->nodes[i]);
    return edge >= tour->van->begun && tour->lengths[edge] >= 0 && !aboard;
}

static ALWAYS_INLINE void split_edge(const Subproblem *sub, const Tour *tour, const Table *table,
                                     int32_t *legs, int edge)
{
    int stop = tour->nodes[edge + 1];
    tour_make_room(legs, edge + 1, tour->count + 1);
    legs[edge] = table_row(sub, table->to, stop)[tour->nodes[edge]];
    legs[edge + 1] = table_leg(sub, table, stop, tour->nodes[edge + 2]);
}

static ALWAYS_INLINE void load_stop(const Subproblem *sub, Tour *tour, int edge, int stop)
{
    Trip *trip = tour->trips + tour->trip_count - 1;
    for (trip->end++; trip->first > edge; trip->end++)
        (trip--)->first++;
    trip_add_load(sub, tour->nodes, trip, stop);
    weigh(sub, tour);
}

VECTORISED void tour_insert(const Subproblem *sub, Tour *tour, int edge, int stop)
{
    const Van *van = tour->van;
    for (int i = 0, from = tour->nodes[edge], to = tour->nodes[edge + 1]; i < van->limit_count; i++) {
        const Table *table = van->limits[i].table;
        tour->used[i] += (int64_t)table_leg(sub, table, from, stop) + table_leg(sub, table, stop, to) -
                         (tour->count ? table_leg(sub, table, from, to) : 0);
        tour->broken |= tour->used[i] > van->limits[i].most; /* the scan of pairs does not see every limit */
    }
    tour_make_room(tour->nodes, edge + 1, ++tour->count + 1);
    tour->nodes[edge + 1] = stop;
    if (tour->broken) {
        tour_refresh(sub, tour);
        return;
    }
    tour->length -= tour->lengths[edge];
    split_edge(sub, tour, van->cost, tour->lengths, edge);
    tour->length += tour->lengths[edge] + tour->lengths[edge + 1];
    tour->service += van->service[stop];
    tour->surcharge += van->surcharge ? van->surcharge[stop] : 0;
    tour->stop_count++;
    load_stop(sub, tour, edge, stop);
    if (sub->clock) {
        int32_t direct = tour->drives[edge];
        split_edge(sub, tour, van->time, tour->drives, edge);
        if (sub->clock == CLOCK_FULL || van->break_count)
            clock_refresh(sub, tour);
        else
            clock_push(sub, tour, edge, direct);
    }
    total(sub, tour);
}

/* Moves the entries from `end` up to `last` back to `first`. */
static ALWAYS_INLINE void close_up(int32_t *cells, int first, int end, int last)
{
    for (; end <= last; first += PADDING, end += PADDING)
        tour_copy_block(cells + first, cells + end);
}

/* The trip keeps the peaks that it had without pickups; with them, tour_close weighs it again. */
static ALWAYS_INLINE void unload(const Subproblem *sub, Tour *tour, Trip *trip, int first, int end)
{
    for (int load = 0; !sub->uses.pickups && load < sub->load_count; load++) {
        Load sum = 0;
        for (int i = first; i < end; i++)
            sum += sub->deliveries[tour->nodes[i] * sub->load_count + load];
        trip->peak[load] -= sum;
    }
    trip->end -= end - first;
    while (++trip < tour->trips + tour->trip_count) {
        trip->first -= end - first;
        trip->end -= end - first;
    }
}

static ALWAYS_INLINE void shorten_limits(const Subproblem *sub, Tour *tour, int first, int end)
{
    for (int k = 0; k < tour->van->limit_count; k++) {
        const Table *table = tour->van->limits[k].table;
        tour->used[k] += table_leg(sub, table, tour->nodes[first - 1], tour->nodes[end]);
        for (int i = first; i <= end; i++)
            tour->used[k] -= table_leg(sub, table, tour->nodes[i - 1], tour->nodes[i]);
    }
}

VECTORISED void tour_cut(const Subproblem *sub, Tour *tour, int first, int end)
{
    Trip *trip = tour->trips;
    while (!tour->broken && trip->end < end)
        trip++;
    /* Its sums are kept up to date, unless a trip is emptied: `broken` then asks for a refresh. */
    if (tour->broken || trip->end - trip->first - 1 == end - first) {
        tour->broken = true;
        tour_splice(tour, first, end, NULL, 0);
        return;
    }
    const Van *van = tour->van;
    int last = tour->count + 1, from = tour->nodes[first - 1], to = tour->nodes[end];
    int64_t length = tour->lengths[first - 1], service = 0;
    for (int i = first; i < end; i++) {
        length += tour->lengths[i];
        service += van->service[tour->nodes[i]];
    }
    for (int i = first; van->surcharge && i < end; i++)
        tour->surcharge -= van->surcharge[tour->nodes[i]];
    unload(sub, tour, trip, first, end);
    shorten_limits(sub, tour, first, end);
    tour->count -= end - first;
    tour->stop_count -= end - first;
    tour->service -= service;
    close_up(tour->nodes, first, end, last);
    close_up(tour->lengths, first, end, last);
    tour->lengths[first - 1] = table_leg(sub, van->cost, from, to);
    tour->length += tour->lengths[first - 1] - length;
    if (!sub->clock)
        return;
    close_up(tour->drives, first, end, last);
    tour->drives[first - 1] = table_leg(sub, van->time, from, to);
}

void tour_close(const Subproblem *sub, Tour *tour)
{
    if (tour->broken) {
        tour_refresh(sub, tour);
        return;
    }
    tour->broken = tour->length >= BARRED;
    for (int i = 0; i < tour->van->limit_count; i++)
        tour->broken |= tour->used[i] > tour->van->limits[i].most;
    if (sub->uses.pickups)
        carry(sub, tour);
    else
        weigh(sub, tour);
    if (sub->clock)
        clock_refresh(sub, tour);
    total(sub, tour);
}
