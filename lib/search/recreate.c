#include "base/numbers.h"
#include "base/vectorised.h"
#include "search/moves.h"
#include "search/tuning.h"

enum { MOST_REFUSALS = 6 };

/* A way to serve a stop. With `own_trip`, the edge ends a trip, or is BEFORE_ALL. */
typedef struct {
    double cost;
    int tour, edge;
    bool own_trip;
} Spot;
enum { BEFORE_ALL = -1 };

/* The tours that a stop is offered to. It nearly always ends up in one that the step has touched. */
typedef enum { TOUCHED, ALL, IDLE } Reach;

/* Each key's place is the number of smaller ones: no branches, which pays at this size. */
VECTORISED static void sort_keys(int *restrict stops, int32_t *restrict keys, int count)
{
    int padded = (count + PADDING - 1) & -PADDING;
    for (int i = 0; i < PADDING; i++)
        keys[count + i] = INT32_MAX;
    for (int i = 0; i < count; i++) {
        int place = 0;
        for (int k = 0; k < padded; k++)
            place += keys[k] < keys[i];
        stops[place] = keys[i] & KEY_STOP;
    }
}

static void order_loose(State *state)
{
    const Local *local = state->local;
    double weights[] = {W_SIZE,
                        W_FAR,
                        W_NEAR,
                        local->clock ? W_WIDTH : 0,
                        local->clock ? W_TIME : 0,
                        local->clock ? W_TIME : 0},
           sum = 4;
    for (int i = 0; i < 6; i++)
        sum += weights[i];
    double dice = random_unit(&state->random) * sum;
    int order = 5;
    while (order >= 0 && (dice -= weights[order]) > 0)
        order--;
    int first = state->loose[0], count = state->loose_count;
    if (order == NONE) {
        random_shuffle(&state->random, state->loose, count);
    } else {
        for (int i = 0; i < count; i++)
            state->keys[i] = state->orders[order][state->loose[i]];
        sort_keys(state->loose, state->keys, count);
    }
    /* A stop that waits for a place goes first, to take another's. */
    if (state->absent_count && state_chance(state, 0.7))
        for (int i = 1; i < count; i++)
            if (state->loose[i] == first)
                SWAP(state->loose[i], state->loose[0]);
    /* Stops that outrank others take the room first. */
    const Uses *uses = &local->problem->exact->uses;
    if (!(uses->priorities || uses->optional_stops) || state_chance(state, 0.2))
        return;
    for (int i = 1; i < count; i++)
        for (int k = i; k > 0 && local->ranks[state->loose[k]] > local->ranks[state->loose[k - 1]]; k--)
            SWAP(state->loose[k], state->loose[k - 1]);
}

/* A delivery rides up to its stop and a pickup from there on, so the edges that have room are in a row. */
static void narrow_by_load(const Local *local, Offer *offer, const Trip *trip, int stop, int load)
{
    const Tour *tour = offer->tour;
    const Load *deliveries = local->deliveries + load, *pickups = local->pickups + load;
    int loads = local->load_count;
    Load room = tour->van->capacity[load];
    for (int i = trip->first + 1; i < trip->end; i++)
        room -= deliveries[tour->nodes[i] * loads];
    for (int edge = trip->first; edge < trip->end; edge++) {
        room += deliveries[tour->nodes[edge] * loads] - pickups[tour->nodes[edge] * loads];
        if (room < deliveries[stop * loads])
            offer->end = MIN(offer->end, edge);
        if (room < pickups[stop * loads])
            offer->first = MAX(offer->first, edge + 1);
    }
}

static bool fits_trip(const Local *local, Offer *offer, const Trip *trip, int stop)
{
    const Tour *tour = offer->tour;
    const Van *van = tour->van;
    for (int load = 0, at = stop * local->load_count; load < local->load_count; load++, at++) {
        Load amount = MAX(local->deliveries[at], local->pickups[at]);
        Load excess = MIN(trip->peak[load] + amount - van->capacity[load], amount);
        if (excess <= 0)
            continue;
        if (van->overload_rate[load] < INFINITY)
            offer->surcharge += van->overload_rate[load] * (float)excess;
        else if (local->problem->exact->uses.pickups)
            narrow_by_load(local, offer, trip, stop, load);
        else
            return false;
    }
    if (local->clock == CLOCK_FULL && local->timings[stop].release > tour->early[trip->first]) {
        int32_t arrival = local->timings[stop].release - van->service[tour->nodes[trip->first]];
        if (arrival > tour->late[trip->first])
            return false;
        offer->surcharge +=
            tour->late_rates[trip->first] * (float)MAX(arrival - tour->punctual[trip->first], 0);
    }
    return offer->first < offer->end;
}

static int list_offers(State *state, int stop, Reach reach)
{
    const Local *local = state->local;
    const Load *rooms = state->rooms, amount = local->deliveries[stop * local->load_count];
    int32_t *roomy = state->buffer;
    int roomy_count = 0, count = 0, idle_kind = NONE;
    for (int i = 0, end = reach == TOUCHED ? state->touched_count : local->van_count; i < end; i++) {
        int tour = roomy[roomy_count] = reach == TOUCHED ? state->touched[i] : i;
        roomy_count += rooms[tour] >= amount;
    }
    for (int i = 0; i < roomy_count; i++) {

        const Tour *tour = state->tours[roomy[i]];
        const Van *van = tour->van;
        float surcharge = van->service_rate * (float)van->service[stop];
        surcharge += van->surcharge ? van->surcharge[stop] : 0;
        if ((tour->count ? reach == IDLE : van->kind == idle_kind) || surcharge == INFINITY ||
            tour->stop_count >= van->max_stops)
            continue;
        if (!tour->count) {
            idle_kind = van->kind;
            surcharge += van->fixed;
        }
        if (local->plain) {
            state->offers[count++] = (Offer){tour, 0, tour->count + 1, 0, surcharge};
            continue;
        }
        for (const Trip *trip = tour->trips; trip < tour->trips + tour->trip_count; trip++) {
            state->offers[count] =
                (Offer){tour, MAX(trip->first, van->begun), trip->end, trip->first, surcharge};
            count += fits_trip(local, &state->offers[count], trip, stop);
        }
    }
    return count;
}

static Opening cheapest_opening(const State *state, int stop, int count)
{
    const Local *local = state->local;

    if (local->aim.sharpness == 0)
        return state->scan(local, stop, state->offers, count);
    Opening best = {.cost = INFINITY};
    for (int i = 0; i < count; i++) {
        const Tour *tour = state->offers[i].tour;
        Opening opening = state->scan(local, stop, &state->offers[i], 1);
        float cost = (float)(tour_bend(local, tour->linear + opening.cost) - tour->cost);
        if (cost < best.cost)
            best = (Opening){cost, i, opening.edge};
    }
    return best;
}

static bool keeps_road_limits(const Local *local, const Tour *tour, int edge, int stop)
{
    const Van *van = tour->van;
    return (!van->distance ||
            tour->distance + tour_detour(local, van->distance, tour, edge, stop) <= van->max_distance) &&
           (van->max_driving == ENDLESS ||
            tour->driving + tour_detour(local, van->time, tour, edge, stop) <= van->max_driving);
}

/* Now and then it blinks, and takes the next best. */
static Spot cheapest_edge(State *state, int stop, Reach reach)
{
    const Local *local = state->local;
    int count = list_offers(state, stop, reach), blinks = 0;
    int32_t *hidden[MOST_REFUSALS];
    Spot spot = {.cost = INFINITY};
    while (count) {
        Opening opening = cheapest_opening(state, stop, count);
        if (opening.cost == INFINITY)
            break;
        const Tour *tour = state->offers[opening.offer].tour;
        if (!keeps_road_limits(local, tour, opening.edge, stop)) {
            state->offers[opening.offer] = state->offers[--count];
            continue;
        }
        spot = (Spot){opening.cost, (int)(tour->van - local->vans), opening.edge, false};
        if (blinks == MOST_REFUSALS || tour->broken ||
            !state_chance(state, local->verified ? 0.1 : BLINK_RATE))
            break;
        *(hidden[blinks++] = &tour->lengths[opening.edge]) -= BARRED;
    }
    while (blinks)
        *hidden[--blinks] += BARRED;
    return spot;
}

static void add_trip(const Local *local, Tour *tour, int edge, int stop)
{
    int32_t visits[] = {tour->van->reload, stop, tour->van->reload};
    int position = MAX(edge, 0) + 1;
    tour_splice(tour, position, position, visits + (edge == BEFORE_ALL), 2);
    tour_refresh(local, tour);
}

/* About the least that a trip for the stop alone adds to the tour's `linear`; INFINITY if it cannot fit. */
static double own_trip_bound(const Local *local, const Tour *tour, int edge, int stop)
{
    const Van *van = tour->van;
    const Timing *timing = &local->timings[stop];
    int32_t way[] = {tour->nodes[MAX(edge, 0)], van->reload, stop, van->reload,
                     tour->nodes[MAX(edge, 0) + 1]};
    const int32_t *from = way + (edge == BEFORE_ALL), *to = from + 3;
    if (edge == BEFORE_ALL)
        way[1] = van->start;
    else
        way[3] = way[4];
    int64_t length = -tour->lengths[MAX(edge, 0)], busy = 0, clock = 0, lateness = 0;
    for (const int32_t *at = from; at < to; at++)
        length += local_leg(local, van->cost, at[0], at[1]);
    if (local->clock) {
        busy = -tour->drives[MAX(edge, 0)];
        clock = tour->early[MAX(edge, 0)];
        for (const int32_t *at = from; at < to; at++) {
            int32_t leg = local_leg(local, van->time, at[0], at[1]),
                    work = at + 1 < to ? van->service[at[1]] : 0;
            clock = at[1] == stop ? MAX(MAX(clock, (int64_t)timing->release) + leg, (int64_t)timing->open)
                                  : clock + leg;
            if (at[1] == stop && clock > timing->close)
                return INFINITY;
            lateness += at[1] == stop ? MAX(clock - timing->due, 0) : 0;
            clock += work;
            busy += leg + work;
        }
        if (clock > tour->late[MAX(edge, 0) + 1] || tour->busy[tour->count + 1] + busy > van->longest)
            return INFINITY;
        busy = MAX(tour->busy[tour->count + 1] + busy - tour->duration, 0);
    }
    return van->length_rate * (double)length + van->paid_rate * (double)busy +
           timing->late_rate * (double)lateness + (van->surcharge ? van->surcharge[stop] : 0);
}

static void try_own_trip(State *state, int stop, Spot spot, Spot *best)
{
    const Tour *tour = state->tours[spot.tour];

    tour_copy(state->local, state->trial, tour);
    add_trip(state->local, state->trial, spot.edge, stop);
    spot.cost = state->trial->cost - tour->cost;
    if (!state->trial->broken && spot.cost < best->cost)
        *best = spot;
}

/* A trip for the stop alone is seldom the cheapest way, so only the most promising one is priced. */
static void try_own_trips(State *state, int stop, Reach reach, Spot *best)
{
    const Local *local = state->local;
    Spot promising = {best->cost, NONE, 0, true};
    for (int i = 0; i < (reach == TOUCHED ? state->touched_count : local->van_count); i++) {
        int index = reach == TOUCHED ? state->touched[i] : i;
        const Tour *tour = state->tours[index];
        const Van *van = tour->van;
        if (!tour->count || tour->broken || tour->trip_count >= van->max_trips ||
            tour->stop_count >= van->max_stops)
            continue;
        /* No detour by way of the depot is much shorter than the legs between it and the stop. */
        if (local->aim.sharpness == 0 &&
            van->length_rate * (float)local_leg(local, van->cost, stop, van->reload) >= promising.cost)
            continue;
        for (int t = van->begun ? 0 : -1; t < tour->trip_count; t++) {
            Spot spot = {0, index, t < 0 ? BEFORE_ALL : tour->trips[t].end - 1, true};
            if (spot.edge + 1 < van->begun)
                continue;
            spot.cost =
                tour_bend(local, tour->linear + own_trip_bound(local, tour, spot.edge, stop)) - tour->cost;
            if (local->stop_count <= FEW_STOPS)
                try_own_trip(state, stop, spot, best);
            else if (spot.cost < promising.cost)
                promising = spot;
        }
    }
    if (promising.tour != NONE)
        try_own_trip(state, stop, promising, best);
}

static Spot cheapest_spot(State *state, int stop, Reach reach)
{
    Spot spot = cheapest_edge(state, stop, reach);
    if (state->local->problem->exact->uses.trips)
        try_own_trips(state, stop, reach, &spot);
    return spot;
}

static void place(State *state, int stop, Spot spot)
{
    Tour *tour = state_edit(state, spot.tour, true);
    if (spot.own_trip)
        add_trip(state->local, tour, spot.edge, stop);
    else
        tour_insert(state->local, tour, spot.edge, stop);
    state_edited(state, spot.tour);
}

static bool is_lost(const State *state, double allowance)
{
    return state->rank_change > 0 || (state->rank_change == 0 && !state->broken_count &&
                                      state->change + state->pressure_change > allowance);
}

bool recreate(State *state, double allowance)
{
    const Local *local = state->local;
    const Uses *uses = &local->problem->exact->uses;
    order_loose(state);
    /* A new route, or a group of optional stops, pays only once several stops have joined. */
    bool opening = state_chance(state, OPENING_RATE * (local->mixed ? 5 : 1));

    Reach usual = state_chance(state, local->aim.sharpness > 0 ? WIDE_M
                                      : local->mixed           ? MIXED_WIDE
                                                               : WIDE_RATE)
                      ? ALL
                      : TOUCHED;
    double greed = uses->optional_stops && state_chance(state, GREED_RATE)
                       ? pow(random_unit(&state->random), -GREED)
                       : 1;
    for (int i = 0; i < state->loose_count && !is_lost(state, allowance); i++, opening = false) {
        int stop = state->loose[i];
        if (!uses->optional_stops && !state->broken_count && !state->rank_change &&
            state->change + FORESIGHT * state->scale * (state->loose_count - i) > allowance)
            return false;
        Reach reach = opening ? IDLE : state_tour_of(state, stop) == NONE ? ALL : usual;

        Spot spot = cheapest_spot(state, stop, reach);

        if (reach != ALL && spot.cost == INFINITY)
            spot = cheapest_spot(state, stop, ALL);

        if (spot.cost < (local->ranks[stop] || opening
                             ? INFINITY
                             : (local->prices[stop] + state->pressures[stop]) * greed))
            place(state, stop, spot);
        else
            state_leave_out(state, stop);
        greed = 1 + (greed - 1) * GREED_DECAY;
    }
    return !is_lost(state, allowance);
}

void recreate_plainly(State *state)
{
    const Local *local = state->local;
    order_loose(state);
    for (int i = 0; i < state->loose_count; i++) {
        int stop = state->loose[i];
        Spot spot = cheapest_spot(state, stop, ALL);
        if (spot.cost < (local->ranks[stop] ? INFINITY : local->prices[stop]))
            place(state, stop, spot);
        else
            state_leave_out(state, stop);
    }
}

void scatter(State *state)
{
    const Local *local = state->local;
    int index = random_below(&state->random, local->van_count);
    for (int i = 0; i < state->loose_count; i++) {
        if (state_chance(state, 0.4))
            index = random_below(&state->random, local->van_count);
        const Tour *tour = state->tours[index];
        int stop = state->loose[i], edge = random_below(&state->random, tour->count + 1);
        bool returning = tour->van->begun > tour->count; /* only a new trip can follow */
        edge = returning ? tour->count : MAX(edge, tour->van->begun);
        if (!(returning || tour_can_cut(tour, edge)) ||
            state_chance(state, state_tour_of(state, stop) == NONE ? 0.3 : 0.1)) {
            state_leave_out(state, stop);
            continue;
        }
        int32_t visits[] = {tour->van->reload, stop, tour->van->reload};
        int extra = tour->trip_count < tour->van->max_trips && (returning || state_chance(state, 0.3));
        tour_splice(state_edit(state, index, true), edge + 1, edge + 1,
                    visits + !(extra && (returning || state_chance(state, 0.5))), 1 + extra);
        tour_refresh(local, state->tours[index]);
        state_edited(state, index);
    }
}
