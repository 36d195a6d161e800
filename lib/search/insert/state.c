#include "search/insert/state.h"

static void locate(State *state, int index)
{
    const Tour *tour = state->tours[index];
    for (int i = 1, count = tour->count; i <= count; i++)
        state->seats[tour->nodes[i]] = index << SEAT_BITS | i;
}

static void list_unassigned(State *state)
{
    state->unassigned_count = 0;
    for (int stop = 0; stop < state->sub->stop_count; stop++)
        if (state_tour_of(state, stop) == NONE && state->sub->importances[stop])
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
        float size = 0, away = (float)table_row(sub, van->cost->to, stop)[van->start];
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
        .rooms = ARENA_NEW(arena, Load, vans),
        .seats = ARENA_NEW(arena, int32_t, stride),
        .unassigned = ARENA_NEW(arena, int, stride),
        .touched = ARENA_NEW(arena, int, vans),

        .is_touched = ARENA_NEW(arena, bool, vans),
        .is_removed = ARENA_NEW(arena, bool, stride),
        .removed = ARENA_NEW(arena, int, stride),
        .pressures = ARENA_NEW(arena, double, stride),
        .dearness = ARENA_NEW(arena, float, stride),
        .keys = ARENA_NEW(arena, int32_t, stride + PADDING),
        .buffer = ARENA_NEW(arena, int32_t, 2 * (stride + vans)),
        .offers = ARENA_NEW(arena, Offer, vans + stride),
    };
    for (int node = 0; node < stride; node++)
        state.seats[node] = NO_SEAT;
    for (int v = 0; v < vans; v++) {
        const Van *van = &sub->vans[v];
        Tour *tour = state.tours[v] = tour_new(sub, van);
        state.twins[v] = tour_new(sub, van);
        tour_splice(tour, 1, 1, van->nodes, van->node_count);
        tour_refresh(sub, tour);
        state.rooms[v] = tour->room;
        locate(&state, v);
        for (int stop = 0; van->surcharge && !state.has_bars && stop < sub->stop_count; stop++)
            state.has_bars = !van_may_serve(van, stop);
        used += tour->count > 0;
        planned += tour->count;
    }
    state.mean_tour = used ? (double)planned / used : sub->stop_count;
    list_unassigned(&state);
    list_orders(&state);
    return state;
}

void state_remove(State *state, int stop)
{
    state->is_removed[stop] = true;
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
        state->is_removed[state->removed[i]] = false;
    state->touched_count = state->removed_count = state->gap_count = state->broken_count = 0;
    state->change = state->pressure_change = 0;
    state->importance_change = 0;
    state->wide = false;
    if (state->board)
        state->board->count = 0;
}

void state_keep(State *state)
{
    for (int i = 0; i < state->removed_count; i++)
        state->seats[state->removed[i]] = NO_SEAT;
    for (int i = 0; i < state->touched_count; i++)
        locate(state, state->touched[i]);
    if (state->unassigned_count)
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
