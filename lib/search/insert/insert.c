#include "search/insert/insert.h"

#include "search/tuning.h"

static void narrow_by_order(const Subproblem *sub, Offer *offer, const Trip *trip, int stop)
{
    bool delivers = node_has_any(sub, sub->deliveries, stop);
    if (delivers)
        offer->end = MIN(offer->end, trip->first_pickup);
    if (!node_has_any(sub, sub->pickups, stop))
        return;
    offer->first = MAX(offer->first, trip->last_delivery);
    if (!delivers && trip->last_delivery == trip->first &&
        offer->tour->van->deliveries_first == COLLECT_AFTER_SOME_DELIVERY)
        offer->end = 0;
}

static bool fits_trip(const Subproblem *sub, Offer *offer, const Trip *trip, int stop)
{
    const Tour *tour = offer->tour;
    const Van *van = tour->van;
    Room room = trip_room(sub, van, tour->nodes, trip, stop);
    *offer = (Offer){tour,        MAX(room.first, van->begun),      room.end,
                     trip->first, offer->surcharge + room.overload, offer->budget,
                     room.crowded};
    if (van->deliveries_first)
        narrow_by_order(sub, offer, trip, stop);
    if (sub->clock == CLOCK_FULL && sub->timings[stop].release > tour->early[trip->first]) {
        int32_t arrival = sub->timings[stop].release - van->service[tour->nodes[trip->first]];
        if (arrival > tour->late[trip->first])
            return false;
        offer->surcharge +=
            tour->late_rates[trip->first] * (float)MAX(arrival - tour->punctual[trip->first], 0);
    }
    return offer->first < offer->end;
}

static int list_offers(State *state, int stop, Reach reach)
{
    const Subproblem *sub = state->sub;
    const Load *rooms = state->rooms, amount = sub->deliveries[stop * sub->load_count];
    int32_t *roomy = state->buffer;
    int partner = node_partner(sub, stop), roomy_count = 0, count = 0, idle_kind = NONE;
    for (int i = 0, end = reach == TOUCHED ? state->touched_count : sub->van_count; i < end; i++) {
        int tour = roomy[roomy_count] = reach == TOUCHED ? state->touched[i] : i;
        roomy_count += rooms[tour] >= amount;
    }
    for (int i = 0; i < roomy_count; i++) {
        const Tour *tour = state->tours[roomy[i]];
        const Van *van = tour->van;
        float surcharge = van_surcharge(van, stop) + (partner == NONE ? 0 : van_surcharge(van, partner));
        if ((tour->count ? reach == IDLE : van->kind == idle_kind) || surcharge == INFINITY ||
            tour->stop_count + (partner != NONE) >= van->max_stops ||
            (sub->clock && tour->busy[tour->count + 1] + van->service[stop] > van->longest && !sub->verified))
            continue;
        if (!tour->count) {
            idle_kind = van->kind;
            surcharge += van->fixed;
        }
        float budget = state->budget - surcharge;
        if (budget < 0)
            continue;
        if (sub->simple && sub->load_count <= 1) {
            state->offers[count++] = (Offer){tour, 0, tour->count + 1, 0, surcharge, budget, false};
            continue;
        }
        for (const Trip *trip = tour->trips; trip < tour->trips + tour->trip_count; trip++) {
            state->offers[count] = (Offer){tour, .surcharge = surcharge, .budget = budget};
            count += fits_trip(sub, &state->offers[count], trip, stop);
        }
    }
    return count;
}

static BestEdge scan_cheapest(const State *state, int stop, int count)
{
    const Subproblem *sub = state->sub;
    BestEdge (*scan)(const Subproblem *, int, const Offer *, int) =
        node_partner(sub, stop) == NONE ? state->scans.tours : state->scans.pairs;
    if (sub->aim.sharpness == 0)
        return scan(sub, stop, state->offers, count);
    BestEdge best = {.cost = INFINITY};
    for (int i = 0; i < count; i++) {
        const Tour *tour = state->offers[i].tour;
        BestEdge found = scan(sub, stop, &state->offers[i], 1);
        float cost = (float)(soft_maximum(sub, tour->linear + found.cost) - tour->cost);
        if (cost < best.cost)
            best = (BestEdge){cost, i, found.edge, found.second};
    }
    return best;
}

void insert_into(const Subproblem *sub, Tour *tour, int stop, Placement placement)
{
    int partner = node_partner(sub, stop);
    if (!placement.own_trip) {
        if (partner != NONE) /* first, so that the load is never too high in between */
            tour_insert(sub, tour, placement.second, partner);
        tour_insert(sub, tour, placement.edge, stop);
        return;
    }
    int32_t visits[] = {placement.second, stop, partner == NONE ? placement.second : partner,
                        placement.second};
    int position = MAX(placement.edge, 0) + 1;
    tour_splice(tour, position, position, visits + (placement.edge == BEFORE_ALL), 2 + (partner != NONE));
    tour_refresh(sub, tour);
}

/* Leaves the result in `state->trial`. */
static bool is_legal(State *state, int stop, Placement placement)
{
    Tour *trial = state->trial;
    tour_copy(state->sub, trial, state->tours[placement.tour]);
    if (state->careful)
        tour_refresh(state->sub, trial); /* some of its edges may be hidden */
    insert_into(state->sub, trial, stop, placement);
    if (!state->careful || !state->sub->verified)
        return !trial->broken;
    Price price = state_price(state, placement.tour, trial->nodes + 1, trial->count);
    return !price.broken && (state->sub->aim.sharpness > 0 || price.duration <= state->sub->aim.makespan);
}

/* Now and then it passes over the best edge, for variety (a "blink" in Christiaens and Vanden Berghe 2020).
 */
static Placement cheapest_edge(State *state, int stop, Reach reach)
{
    const Subproblem *sub = state->sub;
    int count = list_offers(state, stop, reach), blinks = 0;
    int32_t *hidden[MOST_BLINKS];
    Placement placement = {.cost = INFINITY};
    while (count) {
        BestEdge found = scan_cheapest(state, stop, count);
        if (found.cost == INFINITY)
            break;
        const Tour *tour = state->offers[found.offer].tour;
        Placement next = {found.cost, (int16_t)found.edge, (int16_t)found.second,
                          (int16_t)(tour->van - sub->vans), false};
        bool legal = !state->careful || is_legal(state, stop, next);
        placement = legal ? next : placement;
        if (blinks == MOST_BLINKS ||
            (legal && (tour->broken ||
                       !state_chance(state, sub->stop_count <= FEW_STOPS ? FEW_BLINK_RATE : BLINK_RATE))))
            break;
        if (!legal && blinks % 2) /* the fault may lie with the whole tour */
            state->offers[found.offer] = state->offers[--count];
        *(hidden[blinks++] = &tour->lengths[found.edge]) -= BARRED;
    }
    while (blinks)
        *hidden[--blinks] += BARRED;
    return placement;
}

/* About the least that a trip for the stop alone adds to the tour's `linear`; INFINITY if it cannot fit. */
static double own_trip_bound(const Subproblem *sub, const Tour *tour, Placement placement, int stop)
{
    int edge = placement.edge;
    const Van *van = tour->van;
    const Timing *timing = &sub->timings[stop];
    int32_t way[] = {tour->nodes[MAX(edge, 0)], placement.second, stop, placement.second,
                     tour->nodes[MAX(edge, 0) + 1]};
    const int32_t *from = way + (edge == BEFORE_ALL), *to = from + 3;
    if (edge == BEFORE_ALL)
        way[1] = van->start;
    else
        way[3] = way[4];
    int64_t length = -tour->lengths[MAX(edge, 0)], busy = 0, lateness = 0;
    for (const int32_t *at = from; at < to; at++)
        length += table_leg(sub, van->cost, at[0], at[1]);
    if (sub->clock) {
        Segment trip = segment_visit(edge == BEFORE_ALL ? van->shift_start : tour->early[edge], NEVER, 0);
        for (const int32_t *at = from; at < to; at++) {
            int32_t leg = table_leg(sub, van->time, at[0], at[1]);
            Segment visit = segment_visit(0, NEVER, at + 1 < to ? van->service[at[1]] : 0);
            if (at[1] == stop) {
                trip.earliest = MAX(trip.earliest, (int64_t)timing->release);
                visit = segment_visit(timing->open, timing->close, visit.busy);
                if (segment_lateness(trip, leg, visit) > 0)
                    return INFINITY;
                lateness = MAX(trip.earliest + leg - timing->due, 0);
            }
            trip = segment_join(trip, leg, visit);
        }
        busy = tour->busy[tour->count + 1] + trip.busy - tour->drives[MAX(edge, 0)];
        if (trip.earliest > tour->late[MAX(edge, 0) + 1] || busy > van->longest)
            return INFINITY;
        busy = MAX(busy - tour->duration, 0);
    }
    return van->length_rate * (double)length + van->paid_rate * (double)busy +
           timing->late_rate * (double)lateness + (van->surcharge ? van->surcharge[stop] : 0);
}

static void try_own_trip(State *state, int stop, Placement placement, Placement *best)
{
    bool legal = is_legal(state, stop, placement);
    placement.cost = state->trial->cost - state->tours[placement.tour]->cost;
    if (legal && placement.cost < best->cost)
        *best = placement;
}

/* A trip for the stop alone is seldom the cheapest way, so only the most promising one is priced. */
static void try_own_trips(State *state, int stop, Reach reach, Placement *best)
{
    const Subproblem *sub = state->sub;
    Placement promising = {MIN(best->cost, (double)state->budget), .tour = NONE};
    for (int i = 0; i < (reach == TOUCHED ? state->touched_count : sub->van_count); i++) {
        int index = reach == TOUCHED ? state->touched[i] : i;
        const Tour *tour = state->tours[index];
        const Van *van = tour->van;
        if (!tour->count || tour->broken || tour->trip_count >= van->max_trips ||
            tour->stop_count >= van->max_stops)
            continue;
        /* No detour by way of the depot is much shorter than the legs between it and the stop. */
        if (sub->aim.sharpness == 0 &&
            van->length_rate *
                    (float)table_leg(sub, van->cost, stop, van_reload_between(sub, van, stop, stop)) >=
                promising.cost)
            continue;
        for (int t = van->begun ? 0 : -1; t < tour->trip_count; t++) {
            int edge = t < 0 ? BEFORE_ALL : tour->trips[t].end - 1;
            int reload = t < 0 ? van_reload_between(sub, van, stop, tour->nodes[1])
                               : van_reload_between(sub, van, tour->nodes[edge], stop);
            Placement placement = {0, (int16_t)edge, (int16_t)reload, (int16_t)index, true};
            if (placement.edge + 1 < van->begun)
                continue;
            placement.cost =
                soft_maximum(sub, tour->linear + own_trip_bound(sub, tour, placement, stop)) - tour->cost;
            if (sub->stop_count <= FEW_STOPS)
                try_own_trip(state, stop, placement, best);
            else if (placement.cost < promising.cost)
                promising = placement;
        }
    }
    if (promising.tour != NONE)
        try_own_trip(state, stop, promising, best);
}

static bool use_board(State *state)
{
    return state->board && !state->careful &&
           (state->board->count ||
            (!state->broken_count && board_lay(state->sub, state->board, state->tours, state->touched,
                                               state->touched_count, state->removed_count)));
}

void insert_commit(State *state)
{
    Board *board = state->board;
    if (!board || !board->count)
        return;
    state->change -= board->cost;
    board_clear(board, state->buffer);
    const int32_t *nodes = state->buffer;
    for (int i = 0; i < board->tour_count; nodes += board->tours[i++].count + 2) {
        int index = state->touched[i];
        if (board->tours[i].count == state->tours[index]->count)
            continue;
        Tour *tour = state_edit(state, index, false);
        tour->count = board->tours[i].count;
        COPY(tour->nodes, nodes, tour->count + 2);
        state_refresh(state, index);
    }
}

/* Kept apart, so that a search of the board does not pay for its large stack frame. */
__attribute__((noinline)) static Placement find_in_tours(State *state, int stop, Reach reach)
{
    insert_commit(state);
    Placement placement = cheapest_edge(state, stop, reach);
    if (state->sub->uses.trips)
        try_own_trips(state, stop, reach, &placement);
    return placement;
}

/* The board knows nothing of new trips. Whether one might serve the stop for less than `cost`. */
static bool own_trip_may_pay(const State *state, int stop, double cost)
{
    const Subproblem *sub = state->sub;
    for (int i = 0; i < state->touched_count; i++) {
        const Tour *tour = state->tours[state->touched[i]];
        const Van *van = tour->van;
        int reload = van->reloads[0];
        float time = van->paid_rate > 0 ? (float)table_leg(sub, van->time, stop, reload) : 0;
        float away =
            van->length_rate * (float)table_leg(sub, van->cost, stop, reload) + van->paid_rate * time;
        if (2 * away + van->paid_rate * (float)(van->service[reload] + van->service[stop]) < cost &&
            tour->trip_count < van->max_trips)
            return true;
    }
    return false;
}

Placement insert_find(State *state, int stop, Reach reach)
{
    if (reach != TOUCHED || !use_board(state))
        return find_in_tours(state, stop, reach);
    BestSlot found = board_offer(state->sub, state->board, stop, state->budget)
                         ? state->scans.board(state->sub, stop, state->board)
                         : (BestSlot){INFINITY, 0};
    double cost = (double)found.cost + state->board->base;
    if (state->sub->uses.trips && own_trip_may_pay(state, stop, MIN(cost, (double)state->budget)))
        return find_in_tours(state, stop, reach);
    return (Placement){cost, (int16_t)found.slot, 0, THE_BOARD, false};
}

void insert_take(State *state, int stop, Placement placement)
{
    if (placement.tour == THE_BOARD) {
        board_insert(state->sub, state->board, placement.edge, stop);
        state->board->cost += placement.cost;
        state->board->scanned += placement.cost - state->board->base;
        state->change += placement.cost;
        return;
    }
    insert_into(state->sub, state_edit(state, placement.tour, true), stop, placement);
    state_edited(state, placement.tour);
}
