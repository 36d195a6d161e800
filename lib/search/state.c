#include "search/state.h"

static void locate(State *state, int index)
{
    const Tour *tour = state->tours[index];
    for (int i = 1, count = tour->count; i <= count; i++)
        state->seats[tour->nodes[i]] = index << SEAT_BITS | i;
}

static void list_absent(State *state)
{
    state->absent_count = 0;
    for (int stop = 0; stop < state->local->stop_count; stop++)
        if (state_tour_of(state, stop) == NONE && state->local->ranks[stop])
            state->absent[state->absent_count++] = stop;
}

static void list_orders(State *state)
{
    const Local *local = state->local;
    const Van *van = local->vans;
    for (int order = 0; order < ORDER_COUNT; order++)
        state->orders[order] = ARENA_NEW(local->arena, int32_t, local->stop_count);
    for (int stop = 0; stop < local->stop_count; stop++) {
        const Timing *timing = &local->timings[stop];
        float size = 0, away = (float)local_row(local, van->cost->to, stop)[van->start];
        for (int load = 0, at = stop * local->load_count; load < local->load_count; load++, at++)
            size += (float)(local->deliveries[at] + local->pickups[at]) / (float)(van->capacity[load] + 1);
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

State state_new(const Local *local, uint64_t seed)
{
    Arena *arena = local->arena;
    int vans = local->van_count, stride = local->stride, used = 0, planned = 0;
    State state = {
        .local = local,

        .random = random_seeded(seed, 0),
        .scans = scan_choose(),
        .board = board_new(local),
        .tours = ARENA_NEW(arena, Tour *, vans),
        .twins = ARENA_NEW(arena, Tour *, vans),
        .trial = tour_new(local, local->vans),
        .rooms = ARENA_NEW(arena, Load, vans),
        .seats = ARENA_NEW(arena, int32_t, stride),
        .absent = ARENA_NEW(arena, int, stride),
        .touched = ARENA_NEW(arena, int, vans),

        .is_touched = ARENA_NEW(arena, bool, vans),
        .is_loose = ARENA_NEW(arena, bool, stride),
        .loose = ARENA_NEW(arena, int, stride),
        .pressures = ARENA_NEW(arena, double, stride),
        .dearness = ARENA_NEW(arena, float, stride),
        .keys = ARENA_NEW(arena, int32_t, stride + PADDING),
        .buffer = ARENA_NEW(arena, int32_t, 4 * stride),
        .offers = ARENA_NEW(arena, Offer, vans + stride),
    };
    for (int node = 0; node < stride; node++)
        state.seats[node] = NO_SEAT;
    for (int v = 0; v < vans; v++) {
        const Van *van = &local->vans[v];
        Tour *tour = state.tours[v] = tour_new(local, van);
        state.twins[v] = tour_new(local, van);
        tour_splice(tour, 1, 1, van->nodes, van->node_count);
        tour_refresh(local, tour);
        state.rooms[v] = tour->room;
        locate(&state, v);
        for (int stop = 0; van->surcharge && !state.has_bars && stop < local->stop_count; stop++)
            state.has_bars = !local_may_serve(van, stop);
        used += tour->count > 0;
        planned += tour->count;
    }
    state.mean_tour = used ? (double)planned / used : local->stop_count;
    list_absent(&state);
    list_orders(&state);
    return state;
}

void state_loosen(State *state, int stop)
{
    state->is_loose[stop] = true;
    state->loose[state->loose_count++] = stop;
    if (state_tour_of(state, stop) == NONE) {
        state->change -= state->local->prices[stop];
        state->rank_change -= state->local->ranks[stop];
        state->pressures[stop] += state->local->ranks[stop] ? state->pressure_step : 0;
        state->pressure_change -= state->pressures[stop];
    }
}

void state_leave_out(State *state, int stop)
{
    state->change += state->local->prices[stop];
    state->rank_change += state->local->ranks[stop];
    state->pressure_change += state->pressures[stop];
}

static void end_step(State *state)
{
    for (int i = 0; i < state->touched_count; i++)
        state->is_touched[state->touched[i]] = false;
    for (int i = 0; i < state->loose_count; i++)
        state->is_loose[state->loose[i]] = false;
    state->touched_count = state->loose_count = state->gap_count = state->broken_count = 0;
    state->change = state->pressure_change = 0;
    state->rank_change = 0;
    if (state->board)
        state->board->count = 0;
}

void state_keep(State *state)
{
    for (int i = 0; i < state->loose_count; i++)
        state->seats[state->loose[i]] = NO_SEAT;
    for (int i = 0; i < state->touched_count; i++)
        locate(state, state->touched[i]);
    if (state->absent_count)
        list_absent(state);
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
