#include "search/tour.h"

#include <string.h>

#include "base/numbers.h"
#include "base/vectorised.h"
#include "search/tuning.h"

static int most_trips(const Local *local)
{
    int most = 1;
    for (int v = 0; v < local->van_count; v++)
        most = MAX(most, local->vans[v].max_trips);
    return MIN(most, local->first_depot + 1);
}

Tour *tour_new(const Local *local, const Van *van)
{
    int trips = most_trips(local), size = local->stride + 2 * PADDING + (trips > 1 ? 2 * trips : 0);
    int arrays = local->clock == CLOCK_NONE ? 2 : local->clock == CLOCK_WINDOWS ? 6 : 7;
    Tour *tour = ARENA_NEW(local->arena, Tour, 1);
    int32_t *cells = ARENA_NEW(local->arena, int32_t, arrays * size);
    int32_t **fields[] = {&tour->nodes, &tour->lengths, &tour->drives,  &tour->early,
                          &tour->late,  &tour->busy,    &tour->punctual};
    for (int i = 0; i < arrays; i++)
        *fields[i] = cells + i * size;
    if (local->clock == CLOCK_FULL)
        tour->late_rates = ARENA_NEW(local->arena, float, size);
    tour->trips = ARENA_NEW(local->arena, Trip, trips);
    tour->van = van;
    return tour;
}

/* Without the full clock's arrays: any change there is followed by a refresh. */
void tour_copy(const Local *local, Tour *to, const Tour *from)
{
    int size = from->count + 2;
    to->count = from->count;
    to->broken = from->broken;
    to->cost = from->cost;
    COPY(to->nodes, from->nodes, size);
    if (!local->plain)
        return;
    to->trip_count = from->trip_count;
    to->stop_count = from->stop_count;
    to->length = from->length;
    to->service = from->service;
    to->surcharge = from->surcharge;
    to->trips[0] = from->trips[0];
    COPY(to->lengths, from->lengths, size);
    if (local->clock == CLOCK_NONE)
        return;
    COPY(to->drives, from->drives, size);
    COPY(to->early, from->early, size);
    COPY(to->late, from->late, size);
    COPY(to->busy, from->busy, size);
}

/* Moves the entries from `first` up to `end` on by one. Whole blocks from the back need no call and few
 * branches; what they drag along is padding. */
static inline __attribute__((always_inline)) void make_room(int32_t *cells, int first, int end)
{
    for (int at = first + (end - first - 1) / PADDING * PADDING; at >= first; at -= PADDING) {
        int32_t block[PADDING];
        memcpy(block, cells + at, sizeof block);
        memcpy(cells + at + 1, block, sizeof block);
    }
}

void tour_splice(Tour *tour, int first, int end, const int32_t *nodes, int count)
{
    COPY(tour->nodes + first + count, tour->nodes + end, tour->count + 2 - end);
    COPY(tour->nodes + first, nodes, count);
    tour->count += count - (end - first);
}

double tour_bend(const Local *local, double linear)
{
    if (local->aim.sharpness == 0)
        return linear;
    double longest = MAX((double)local->aim.makespan / local->time_unit, 1.0);
    double power = local->aim.sharpness * (linear / longest - 1);
    /* Straight from some point on, so that a route far too long cannot swamp the others' digits. */
    double rise = power < 10 ? exp(power) : exp(10) * (power - 9);
    return longest / local->aim.sharpness * rise + LENGTH_SHARE * linear;
}

static void drop_empty_trips(const Local *local, Tour *tour)
{
    int32_t *nodes = tour->nodes;
    int kept = 0;
    for (int i = 1; i <= tour->count; i++)
        if (nodes[i] < local->first_depot)
            nodes[++kept] = nodes[i];
        else if (nodes[kept] < local->first_depot)
            nodes[++kept] = tour->van->reload;
    tour->count = kept - (nodes[kept] >= local->first_reload);
}

static int64_t sum_legs(const Local *local, const Tour *tour, const Table *table, int32_t *legs)
{
    const int32_t *nodes = tour->nodes, *cells = table->from;
    int64_t sum = 0;
    for (int i = 0, count = tour->count, stride = local->stride; i <= count; i++)
        sum += legs[i] = count ? cells[nodes[i] * stride + nodes[i + 1]] : 0;
    return sum;
}

static void travel(const Local *local, Tour *tour)
{
    const Van *van = tour->van;
    tour->distance = van->distance ? sum_legs(local, tour, van->distance, tour->lengths) : 0;
    if (van->time && van->time != van->cost)
        tour->driving = sum_legs(local, tour, van->time, local->clock ? tour->drives : tour->lengths);
    tour->length = sum_legs(local, tour, van->cost, tour->lengths);
    if (van->time == van->cost) {
        tour->driving = tour->length;
        COPY(tour->drives, tour->lengths, local->clock ? tour->count + 1 : 0);
    }
    tour->broken |=
        tour->length >= BARRED || tour->driving > van->max_driving || tour->distance > van->max_distance;
    for (int i = 1; local->first_depot > local->stop_count && i < tour->count; i++)
        tour->lengths[i] -= local_is_sealed(local, tour->nodes[i], tour->nodes[i + 1]) ? BARRED : 0;
}

static void list_trips(const Local *local, Tour *tour)
{
    Trip *trip = tour->trips;
    trip->first = 0;
    for (int i = 1; local->problem->exact->uses.trips && i <= tour->count; i++) {
        if (tour->nodes[i] < local->first_reload)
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

static Load peak_load(const Local *local, const Tour *tour, const Trip *trip, int load)
{
    const Load *deliveries = local->deliveries + load, *pickups = local->pickups + load;
    Load delivered = 0, change = 0, rise = 0;
    for (int i = trip->first + 1; i < trip->end; i++)
        delivered += deliveries[tour->nodes[i] * local->load_count];
    for (int i = trip->first + 1; local->problem->exact->uses.pickups && i < trip->end; i++) {
        int at = tour->nodes[i] * local->load_count;
        change += pickups[at] - deliveries[at];
        rise = MAX(rise, change);
    }
    return delivered + rise;
}

static void carry(const Local *local, Tour *tour)
{
    const Van *van = tour->van;
    bool limited =
        local->load_count && van->overload_rate[0] == INFINITY && !local->problem->exact->uses.pickups;
    tour->room = limited ? -1 : ENDLESS;
    for (Trip *trip = tour->trips; trip < tour->trips + tour->trip_count; trip++) {
        for (int load = 0; load < local->load_count; load++) {
            trip->peak[load] = peak_load(local, tour, trip, load);
            Load excess = trip->peak[load] - van->capacity[load];
            if (excess > 0 && van->overload_rate[load] == INFINITY)
                tour->broken = true;
            else if (excess > 0)
                tour->surcharge += van->overload_rate[load] * (double)excess;
        }
        tour->room = MAX(tour->room, van->capacity[0] - trip->peak[0]);
    }
}

static void serve(const Local *local, Tour *tour)
{
    const Van *van = tour->van;
    int64_t service = 0;
    int stops = 0;
    for (int i = 1; i <= tour->count; i++) {
        service += van->service[tour->nodes[i]];
        stops += local->weights[tour->nodes[i]];
    }
    tour->service = service;
    tour->surcharge -= (double)van->reload_refund * (tour->trip_count - 1);
    tour->stop_count = stops;
    tour->broken |= stops > van->max_stops;
    for (int i = 1; van->surcharge && i <= tour->count; i++) {
        if (van->surcharge[tour->nodes[i]] == INFINITY)
            tour->broken = true;
        else
            tour->surcharge += van->surcharge[tour->nodes[i]];
    }
}

static void keep_windows(const Local *local, Tour *tour)
{
    const Timing *timings = local->timings;
    const int32_t *nodes = tour->nodes, *service = tour->van->service, *drives = tour->drives;
    int32_t *early = tour->early, *late = tour->late, *busy = tour->busy;
    int count = tour->count;
    int64_t clock = early[0] = tour->van->shift_start, work = busy[0] = 0;
    int64_t latest = late[count + 1] = tour->van->shift_end;
    bool missed = false;
    /* Both ways in one loop, as each waits on its own sum. */
    for (int i = 1, k = count; i <= count; i++, k--) {
        clock = MAX(clock + drives[i - 1], (int64_t)timings[nodes[i]].open);
        missed |= clock > timings[nodes[i]].close;
        clock += service[nodes[i]];
        work += drives[i - 1] + service[nodes[i]];
        early[i] = (int32_t)MIN(clock, (int64_t)BARRED);
        busy[i] = (int32_t)MIN(work, (int64_t)NEVER);
        latest = MIN(latest - (drives[k] + service[nodes[k]]), (int64_t)timings[nodes[k]].close);
        late[k] = (int32_t)MAX(latest, (int64_t)-1);
    }
    tour->broken |= count && (missed || clock + drives[count] > late[count + 1]);
}

/* Fills `early` and `busy`, and `punctual` and `late_rates` with each stop's own. */
static void drive_forwards(const Local *local, Tour *tour)
{
    const Van *van = tour->van;
    const int32_t *nodes = tour->nodes;
    bool setups = local->problem->exact->uses.setups, missed = false;
    int64_t clock = van->shift_start, busy = 0;
    float lateness = 0;
    for (Trip *trip = tour->trips; trip < tour->trips + tour->trip_count; trip++) {
        int first = trip->first, end = trip->end;
        trip->release = 0;
        for (int i = first + 1; local->problem->exact->uses.releases && i < end; i++)
            trip->release = MAX(trip->release, local->timings[nodes[i]].release);
        clock = MAX(clock + van->service[nodes[first]], (int64_t)trip->release);
        busy += van->service[nodes[first]];
        tour->punctual[first] = first ? NEVER : van->latest_start;
        tour->late_rates[first] = 0;
        for (int i = first;;) {
            tour->early[i] = (int32_t)MIN(clock, (int64_t)BARRED);
            tour->busy[i] = (int32_t)MIN(busy, (int64_t)NEVER);
            clock += tour->drives[i];
            busy += tour->drives[i];
            if (++i == end)
                break;
            const Timing *timing = &local->timings[nodes[i]];
            LocalWindow window = {timing->open, timing->due};
            for (int w = 0; w < timing->window_count && (window = timing->windows[w]).close < clock; w++)
                continue;
            clock = MAX(clock, (int64_t)window.open);
            missed |= clock > timing->close;
            int64_t punctual = MAX(clock, (int64_t)window.close);
            lateness += timing->late_rate * (float)(punctual - window.close);
            tour->punctual[i] = (int32_t)MIN(punctual, (int64_t)NEVER);
            tour->late_rates[i] = window.close == timing->due ? timing->late_rate : 0;
            int32_t work = van->service[nodes[i]];
            if (setups && local->places[nodes[i]] != local->places[nodes[i - 1]]) {
                work += van->setup[nodes[i]];
                tour->service += van->setup[nodes[i]];
            }
            clock += work;
            busy += work;
        }
    }
    tour->early[tour->count + 1] = (int32_t)MIN(clock, (int64_t)BARRED);
    tour->busy[tour->count + 1] = (int32_t)MIN(busy, (int64_t)NEVER);
    tour->surcharge += lateness;
    tour->broken |= missed || tour->early[0] > van->latest_start;
}

static void drive_backwards(const Local *local, Tour *tour)
{
    const Van *van = tour->van;
    int end = tour->count + 1;
    int32_t late = tour->late[end] = van->hard_shift ? van->shift_end : NEVER;
    int32_t punctual = tour->punctual[end] = NEVER;
    float rate = tour->late_rates[end] = 0;
    for (int i = end - 1; i >= 0; i--) {
        const Timing *timing = &local->timings[tour->nodes[i]];
        /* From the start of the work here to the next arrival. */
        int32_t onward =
            tour->drives[i] + (i ? MAX(tour->busy[i] - tour->busy[i - 1] - tour->drives[i - 1], 0) : 0);
        late = CLAMP(late - onward, -1, timing->close);
        for (int w = timing->window_count - 1; w > 0 && late < timing->windows[w].open; w--)
            late = MIN(late, timing->windows[w - 1].close);
        punctual = MAX(punctual - onward, -1);
        rate = (tour->punctual[i] >= punctual ? rate : 0) +
               (tour->punctual[i] <= punctual ? tour->late_rates[i] : 0);
        tour->late[i] = late;
        tour->punctual[i] = punctual = MIN(punctual, tour->punctual[i]);
        tour->late_rates[i] = rate;
    }
    tour->late[0] = MIN(late, van->latest_start);
}

static void keep_time(const Local *local, Tour *tour)
{
    const Van *van = tour->van;
    int end = tour->count + 1;
    drive_forwards(local, tour);
    drive_backwards(local, tour);
    tour->duration = MAX(tour->busy[end], tour->early[end] - MAX(tour->punctual[0], tour->early[0]));
    int32_t past_shift = tour->count ? tour->early[end] - van->shift_end : 0;
    tour->overtime = MAX(MAX(past_shift, (int32_t)tour->duration - van->max_duration), 0);
    tour->broken |= van->hard_shift && past_shift > 0;
}

static inline __attribute__((always_inline)) void total(const Local *local, Tour *tour)
{
    const Van *van = tour->van;
    double linear = (double)van->fixed + van->length_rate * (double)tour->length +
                    van->service_rate * (double)tour->service + tour->surcharge;
    if (local->clock == CLOCK_FULL)
        linear += van->paid_rate * (double)tour->duration + van->overtime_rate * (double)tour->overtime +
                  van->wait_rate * (double)(tour->duration - tour->busy[tour->count + 1]);
    else
        tour->duration = van->time == van->cost ? tour->length + tour->service : 0;
    tour->broken |= tour->duration > van->longest && van->longest < NEVER;
    tour->linear = tour->count ? linear : 0;
    tour->cost = local->aim.sharpness > 0 ? tour_bend(local, tour->linear) : tour->linear;
}

void tour_refresh(const Local *local, Tour *tour)
{
    tour->nodes[0] = tour->van->start;
    if (local->problem->exact->uses.trips)
        drop_empty_trips(local, tour);
    tour->nodes[tour->count + 1] = tour->van->end;
    tour->broken = false;
    tour->surcharge = 0;
    travel(local, tour);
    list_trips(local, tour);
    carry(local, tour);
    serve(local, tour);
    if (local->clock == CLOCK_FULL) {
        keep_time(local, tour);
    } else if (local->clock == CLOCK_WINDOWS) {
        keep_windows(local, tour);
    }
    total(local, tour);
}

static inline __attribute__((always_inline)) void split_edge(const Local *local, const Tour *tour,
                                                             const Table *table, int32_t *legs, int edge)
{
    int stop = tour->nodes[edge + 1];
    make_room(legs, edge + 1, tour->count + 1);
    legs[edge] = local_row(local, table->to, stop)[tour->nodes[edge]];
    legs[edge + 1] = local_row(local, table->from, stop)[tour->nodes[edge + 2]];
}

/* A new stop can only delay what follows and hurry what goes before, so no position waits on another. Where
 * a detour is quicker than the direct leg, the times stay on the safe side until the next refresh. */
static inline __attribute__((always_inline)) void push_windows(const Local *local, Tour *tour, int edge,
                                                               int32_t direct)
{
    int32_t *restrict early = tour->early, *restrict late = tour->late, *restrict busy = tour->busy;
    const int32_t *restrict drives = tour->drives;
    int stop = tour->nodes[edge + 1];
    int32_t service = tour->van->service[stop], reached = busy[edge] + drives[edge];
    int32_t start = MAX(early[edge] + drives[edge], local->timings[stop].open);
    int32_t latest = MIN(late[edge + 1] - drives[edge + 1] - service, local->timings[stop].close);
    int32_t added = drives[edge] + service + drives[edge + 1] - direct;
    for (int at = edge + 1 + (tour->count - edge - 1) / PADDING * PADDING; at > edge; at -= PADDING) {
        int32_t new_busy[PADDING], new_early[PADDING];
        for (int i = 0; i < PADDING; i++) {
            new_busy[i] = MIN(MAX(busy[at + i] + added, 0), NEVER);
            new_early[i] = MAX(early[at + i], start - reached + new_busy[i]);
        }
        memcpy(busy + at + 1, new_busy, sizeof new_busy);
        memcpy(early + at + 1, new_early, sizeof new_early);
    }
    make_room(late, edge + 1, tour->count + 1);
    for (int at = 0; at < edge; at += PADDING)
        for (int i = at; i < at + PADDING; i++) {
            int32_t limit = latest - reached + busy[i] + drives[i];
            late[i + 1] = MIN(late[i + 1], i < edge ? limit : NEVER);
        }
    busy[edge + 1] = reached + service;
    early[edge + 1] = start + service;
    late[edge + 1] = latest;
}

VECTORISED void tour_insert(const Local *local, Tour *tour, int edge, int stop)
{
    const Van *van = tour->van;
    make_room(tour->nodes, edge + 1, ++tour->count + 1);
    tour->nodes[edge + 1] = stop;
    if (!local->plain || tour->broken) {
        tour_refresh(local, tour);
        return;
    }
    tour->length -= tour->lengths[edge];
    split_edge(local, tour, van->cost, tour->lengths, edge);
    tour->length += tour->lengths[edge] + tour->lengths[edge + 1];
    tour->service += van->service[stop];
    tour->surcharge += van->surcharge ? van->surcharge[stop] : 0;
    tour->stop_count++;
    tour->trips->end++;
    for (int load = 0; load < local->load_count; load++)
        tour->trips->peak[load] += local->deliveries[stop * local->load_count + load];
    tour->room = local->load_count ? van->capacity[0] - tour->trips->peak[0] : ENDLESS;
    if (local->clock) {
        int32_t direct = tour->drives[edge];
        split_edge(local, tour, van->time, tour->drives, edge);
        push_windows(local, tour, edge, direct);
    }
    total(local, tour);
}
