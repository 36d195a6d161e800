#include "base/vectorised.h"
#include "search/moves.h"
#include "search/spot.h"
#include "search/tuning.h"

/* Each key's place is the number of smaller ones: no branches, which pays at this size. */
VECTORISED static void sort_keys(int *restrict stops, int32_t *restrict keys, int count)
{
    for (int i = 0; i < PADDING; i++)
        keys[count + i] = INT32_MAX;
    for (int i = 0; i < count; i++) {
        int place = 0;
        for (int k = 0; k < padded(count); k++)
            place += keys[k] < keys[i];
        stops[place] = keys[i] & KEY_STOP;
    }
}

static void order_loose(State *state, bool by_rank)
{
    /* NONE is at random. The last five need a clock. */
    static const int ORDERS[] = {NONE,      NONE,     NONE,     NONE,     LARGEST, LARGEST,
                                 FARTHEST,  FARTHEST, FARTHEST, FARTHEST, NEAREST, NEAREST,
                                 NARROWEST, EARLIEST, EARLIEST, LATEST,   LATEST};
    const Local *local = state->local;
    int order = ORDERS[random_below(&state->random, COUNT_OF(ORDERS) - (local->clock ? 0 : 5))];
    int first = state->loose[0], count = state->loose_count;
    if (state_chance(state, DEAREST_RATE)) {
        for (int i = 0; i < count; i++) {
            float noise = 0.5F + (float)random_unit(&state->random);
            state->keys[i] = state_key(-state->dearness[state->loose[i]] * noise, state->loose[i]);
        }
        sort_keys(state->loose, state->keys, count);
    } else if (order == NONE) {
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
    if (!(uses->priorities || uses->optional_stops) || (state_chance(state, 0.2) && !by_rank))
        return;
    for (int i = 1; i < count; i++)
        for (int k = i; k > 0 && local->ranks[state->loose[k]] > local->ranks[state->loose[k - 1]]; k--)
            SWAP(state->loose[k], state->loose[k - 1]);
}

static bool is_lost(const State *state, double allowance)
{
    return state->rank_change > 0 || (state->rank_change == 0 && !state->broken_count &&
                                      state->change + state->pressure_change > allowance);
}

/* A third of all steps put every stop back where it was. The board's rounding hides the difference to the
 * rare step that gains next to nothing. */
static bool seems_unchanged(const State *state)
{
    const Board *board = state->board;
    return board && board->count && fabs(state->change) <= 1e-4 * board->scanned && !state->rank_change;
}

bool recreate(State *state, double allowance)
{
    const Local *local = state->local;
    bool optional = local->problem->exact->uses.optional_stops;
    order_loose(state, false);
    Reach usual = state_chance(state, local->mixed ? MIXED_WIDE_RATE : WIDE_RATE) ? ALL : TOUCHED;
    /* A new route, or a group of optional stops, pays only once several stops have joined. */
    bool opening = state_chance(state, local->mixed ? MIXED_OPENING_RATE : OPENING_RATE);
    double greed = optional && state_chance(state, GREED_RATE) ? pow(random_unit(&state->random), -2) : 1;
    for (int i = 0; i < state->loose_count && !is_lost(state, allowance); i++, opening = false) {
        int stop = state->loose[i];
        bool worth_leaving_board = local->ranks[stop] || !state->board,
             absent = state_tour_of(state, stop) == NONE;
        Reach reach = opening ? IDLE : absent && worth_leaving_board ? ALL : usual;
        Spot spot = spot_find(state, stop, reach);
        if (spot.cost == INFINITY && reach != ALL && (worth_leaving_board || spot.tour != ON_BOARD))
            spot = spot_find(state, stop, ALL);
        double worth =
            local->ranks[stop] || opening ? INFINITY : local->prices[stop] + state->pressures[stop];
        state->dearness[stop] +=
            0.1F * ((float)MIN(fabs(spot.cost), 20 * state->scale) - state->dearness[stop]);
        if (spot.cost < worth * greed)
            spot_take(state, stop, spot);
        else
            state_leave_out(state, stop);
        greed = 1 + (greed - 1) * GREED_DECAY;
    }
    if (is_lost(state, allowance) || (seems_unchanged(state) && !state_chance(state, LEVEL_RATE)))
        return false;
    spot_settle(state);
    return true;
}

void recreate_plainly(State *state)
{
    const Local *local = state->local;
    order_loose(state, true);
    for (int i = 0; i < state->loose_count; i++) {
        int stop = state->loose[i];
        Spot spot = spot_find(state, stop, ALL);
        if (spot.cost < (local->ranks[stop] ? INFINITY : local->prices[stop]))
            spot_take(state, stop, spot);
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
        state_refresh(state, index);
    }
}
