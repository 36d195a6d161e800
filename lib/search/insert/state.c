#include "search/insert/state.h"

#include "search/tuning.h"

static void locate(State *state, int index)
{
    const Tour *tour = state->tours[index];
    for (int i = 1, count = tour->count; i <= count; i++)
        state->seats[tour->nodes[i]] = index << SEAT_BITS | i;
    for (int i = 1; state->time_weight > 0 && i <= tour->count; i++)
        state->times[tour->nodes[i]] = tour->early[i];
}

static void hide_options(State *state, int request)
{
    const Subproblem *sub = state->sub;
    int served = state_served_option(state, request), option = request;
    do {
        state->hidden[option] = option != served && state_tour_of(state, served) != NONE ? INT32_MAX : 0;
        if (node_partner(sub, option) != NONE)
            state->hidden[node_partner(sub, option)] = state->hidden[option];
    } while ((option = sub->options[option]) != request);
}

static void list_unassigned(State *state)
{
    state->unassigned_count = 0;
    for (int stop = 0; stop < state->sub->stop_count; stop++)
        if (state_is_left_out(state, stop) && state->sub->importances[stop])
            state->unassigned[state->unassigned_count++] = stop;
}

static void list_orders(State *state)
{
    const Subproblem *sub = state->sub;
    const Van *van = sub->vans;
    for (int order = 0; order < ORDER_COUNT; order++)
        state->orders[order] = ARENA_NEW(sub->arena, int32_t, sub->stop_count);
    for (int stop = 0; stop < sub->stop_count; stop++) {
        const Timing *timing = &sub->timings[stop];
        float size = 0, away = (float)(sub->backhauls ? table_leg(sub, van->cost, stop, van->start)
                                                      : table_row(sub, van->cost->to, stop)[van->start]);
        for (int load = 0, at = stop * sub->load_count; load < sub->load_count; load++, at++)
            size += (float)(sub->deliveries[at] + sub->pickups[at]) / (float)(van->capacity[load] + 1);
        float values[ORDER_COUNT] = {-size,
                                     -away,
                                     away,
                                     (float)(timing->due - timing->open),
                                     (float)timing->open,
                                     (float)-timing->due};
        for (int order = 0; order < ORDER_COUNT; order++)
            state->orders[order][stop] = state_key(values[order], stop);
    }
}

void state_set_tour(State *state, int tour, const int32_t *nodes, int count)
{
    Tour *own = state->tours[tour];
    own->count = 0;
    tour_splice(own, 1, 1, nodes, count);
    tour_refresh(state->sub, own);
    state->rooms[tour] = own->room;
    if (state->sub->verified)
        own->price = state_price(state, tour, nodes, count);
}

void state_locate(State *state)
{
    const Subproblem *sub = state->sub;
    for (int node = 0; node < sub->stride; node++)
        state->seats[node] = NO_SEAT;
    for (int v = 0; v < sub->van_count; v++)
        locate(state, v);
    for (int stop = 0; state->hidden && stop < sub->stop_count; stop++)
        if (node_request(sub, stop) == stop && sub->options[stop] <= stop)
            hide_options(state, stop);
    list_unassigned(state);
}

Price state_price(State *state, int van, const int32_t *nodes, int count)
{
    int visits = subproblem_visits(state->sub, nodes, count, state->visits);
    return route_price(state->pricer, state->sub->vans[van].vehicle, state->visits, visits);
}

static int most_visits(const Subproblem *sub)
{
    int count = 2 * sub->node_count;
    for (int run = 0; run < (sub->first_depot - sub->stop_count) / 2; run++)
        count += sub->runs[run].count;
    return count;
}

void state_free(State *state)
{
    pricer_free(state->pricer);
}

/* TIME_WEIGHT in cells of the first van's cost table, for each of its time table. */
static float time_weight_of(const Subproblem *sub)
{
    double length = 0, time = 0;
    for (int stop = 1; sub->uses.windows && stop < MIN(sub->stop_count, SCALE_SAMPLES); stop++) {
        length += MIN(table_leg(sub, sub->vans->cost, stop - 1, stop), HORIZON);
        time += MIN(table_leg(sub, sub->vans->time, stop - 1, stop), HORIZON);
    }
    return time > 0 ? (float)(TIME_WEIGHT * length / time) : 0;
}

State state_new(const Subproblem *sub, uint64_t seed)
{
    Arena *arena = sub->arena;
    int vans = sub->van_count, stride = sub->stride, used = 0, planned = 0;
    State state = {
        .sub = sub,

        .random = random_seeded(seed, 0),
        .scans = scan_choose(),
        .board = board_new(sub),
        .tours = ARENA_NEW(arena, Tour *, vans),
        .twins = ARENA_NEW(arena, Tour *, vans),
        .trial = tour_new(sub, sub->vans),
        .pricer = pricer_new(sub->problem),
        .visits = ARENA_NEW(arena, Visit, most_visits(sub)),
        .hidden = sub->options ? ARENA_NEW(arena, int32_t, stride) : NULL,
        .rooms = ARENA_NEW(arena, Load, vans),
        .seats = ARENA_NEW(arena, int32_t, stride),
        .times = ARENA_NEW(arena, int32_t, stride),
        .time_weight = time_weight_of(sub),
        .unassigned = ARENA_NEW(arena, int, stride),
        .touched = ARENA_NEW(arena, int, vans),

        .is_touched = ARENA_NEW(arena, bool, vans),
        .is_removed = ARENA_NEW(arena, bool, stride),
        .removed = ARENA_NEW(arena, int, stride),
        .pressures = ARENA_NEW(arena, double, stride),
        .dearness = ARENA_NEW(arena, float, stride),

        .budget = INFINITY,
        .keys = ARENA_NEW(arena, int32_t, stride + PADDING),
        .buffer = ARENA_NEW(arena, int32_t, 2 * (stride + vans)),
        .offers = ARENA_NEW(arena, Offer, vans + stride),
    };
    for (int v = 0; v < vans; v++) {
        const Van *van = &sub->vans[v];
        Tour *tour = state.tours[v] = tour_new(sub, van);
        state.twins[v] = tour_new(sub, van);
        state_set_tour(&state, v, van->nodes, van->node_count);
        for (int stop = 0; van->surcharge && !state.has_bars && stop < sub->stop_count; stop++)
            state.has_bars = !van_may_serve(van, stop);
        used += tour->count > 0;
        planned += tour->count;
    }
    state.mean_tour = used ? (double)planned / used : sub->stop_count;
    state_locate(&state);
    list_orders(&state);
    return state;
}

/* With its partner, and all of its group. */
static inline void mark_removed(State *state, int request, bool removed)
{
    const Subproblem *sub = state->sub;
    int option = request;
    do {
        state->is_removed[option] = removed;
        if (node_partner(sub, option) != NONE)
            state->is_removed[node_partner(sub, option)] = removed;
    } while ((option = node_next_option(sub, option)) != request);
}

void state_remove(State *state, int stop)
{
    if (state->is_removed[stop])
        return;
    stop = node_request(state->sub, stop);
    mark_removed(state, stop, true);
    state->removed[state->removed_count++] = stop;
    if (state_tour_of(state, stop) == NONE) {
        state->change -= state->sub->prices[stop];
        state->importance_change -= state->sub->importances[stop];
        state->pressures[stop] += state->sub->importances[stop] ? state->pressure_step : 0;
        state->pressure_change -= state->pressures[stop];
    }
}

void state_leave_out(State *state, int stop)
{
    state->change += state->sub->prices[stop];
    state->importance_change += state->sub->importances[stop];
    state->pressure_change += state->pressures[stop];
}

static void end_step(State *state)
{
    for (int i = 0; i < state->touched_count; i++)
        state->is_touched[state->touched[i]] = false;
    for (int i = 0; i < state->removed_count; i++)
        mark_removed(state, state->removed[i], false);
    state->touched_count = state->removed_count = state->gap_count = state->broken_count = 0;
    state->change = state->pressure_change = 0;
    state->importance_change = 0;
    state->wide = false;
    state->budget = INFINITY;
    if (state->board)
        state->board->count = 0;
}

void state_keep(State *state)
{
    for (const int *stop = state->removed; stop < state->removed + state->removed_count; stop++) {
        state->seats[*stop] = NO_SEAT;
        if (node_partner(state->sub, *stop) != NONE)
            state->seats[node_partner(state->sub, *stop)] = NO_SEAT;
    }
    for (int i = 0; i < state->touched_count; i++)
        locate(state, state->touched[i]);
    for (int i = 0; state->hidden && i < state->removed_count; i++)
        hide_options(state, state->removed[i]);
    if (state->unassigned_count || state->emptying)
        list_unassigned(state);
    end_step(state);
}

void state_undo(State *state)
{
    for (int i = 0; i < state->touched_count; i++) {
        int tour = state->touched[i];
        SWAP(state->tours[tour], state->twins[tour]);
        state->rooms[tour] = state->tours[tour]->room;
    }
    end_step(state);
}
