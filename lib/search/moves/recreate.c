#include "base/vectorised.h"
#include "search/insert/insert.h"
#include "search/moves/moves.h"
#include "search/tuning.h"

/* Puts each key after as many as are smaller. That needs no branches, so for a few keys it beats a real sort.
 */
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

/* Stops that outrank others take the room first. Where room is short, so do those that cannot be late. */
static int64_t precedence(const Subproblem *sub, int stop, bool hard_first)
{
    return 2 * sub->importances[stop] + (hard_first && sub->timings[stop].close < NEVER);
}

static void order_removed(State *state, bool by_importance)
{
    /* NONE is at random. The last five need a clock. */
    static const int ORDERS[] = {NONE,      NONE,     NONE,     NONE,     LARGEST, LARGEST,
                                 FARTHEST,  FARTHEST, FARTHEST, FARTHEST, NEAREST, NEAREST,
                                 NARROWEST, EARLIEST, EARLIEST, LATEST,   LATEST};
    const Subproblem *sub = state->sub;
    int order = ORDERS[random_below(&state->random, COUNT_OF(ORDERS) - (sub->clock ? 0 : 5))];
    int first = state->removed[0], count = state->removed_count;
    if (state_chance(state, DEAREST_RATE)) {
        for (int i = 0; i < count; i++) {
            float noise = 0.5F + (float)random_unit(&state->random);
            state->keys[i] = state_key(-state->dearness[state->removed[i]] * noise, state->removed[i]);
        }
        sort_keys(state->removed, state->keys, count);
    } else if (order == NONE) {
        random_shuffle(&state->random, state->removed, count);
    } else {
        for (int i = 0; i < count; i++)
            state->keys[i] = state->orders[order][state->removed[i]];
        sort_keys(state->removed, state->keys, count);
    }
    /* The unassigned stop that the ruin began with goes first, to take another's place. */
    if (state->unassigned_count && state_chance(state, UNASSIGNED_FIRST_RATE))
        for (int i = 1; i < count; i++)
            if (state->removed[i] == first)
                SWAP(state->removed[i], state->removed[0]);
    const Uses *uses = &sub->uses;
    bool hard_first = uses->lateness && state->unassigned_count;
    if (!(uses->priorities || uses->optional_stops || hard_first) ||
        (state_chance(state, ANY_ORDER_RATE) && !by_importance))
        return;
    for (int i = 1; i < count; i++)
        for (int k = i; k > 0 && precedence(sub, state->removed[k], hard_first) >
                                     precedence(sub, state->removed[k - 1], hard_first);
             k--)
            SWAP(state->removed[k], state->removed[k - 1]);
}

bool is_lost(const State *state, double allowance)
{
    if (state->emptying) /* only the pressures decide, so one hard stop may push several easy ones out */
        return state->importance_change >= 0 &&
               (state->pressure_change != 0 ? state->pressure_change > 0 : state->change > allowance);
    return state->importance_change > 0 || (state->importance_change == 0 && !state->broken_count &&
                                            state->change + state->pressure_change > allowance);
}

/* The request of the stop's group that is cheapest to serve; any, if none can be. */
static int cheapest_option(State *state, int stop, Reach reach)
{
    const Subproblem *sub = state->sub;
    int best = stop, option = stop, size = 0;
    double least = INFINITY;
    do {
        double cost = sub->options[stop] == stop ? 0 : insert_find(state, option, reach).cost;
        bool lucky = least == INFINITY && random_below(&state->random, ++size) == 0;
        best = cost < least || lucky ? option : best;
        least = MIN(least, cost);
    } while ((option = sub->options[option]) != stop);
    return best;
}

/* A third of all steps put every stop back where it was. The board's rounding hides the difference to the
 * rare step that gains next to nothing. Far out, such steps are what packs the vans. */
static bool seems_unchanged(const State *state)
{
    const Board *board = state->board;
    return board && board->count && !state->far_out && fabs(state->change) <= 1e-4 * board->scanned &&
           !state->importance_change;
}

/* The most that the next insertion may cost before the step is lost. */
static float budget_of(const State *state, double allowance)
{
    bool by_cost = !state->emptying && !state->importance_change && !state->broken_count &&
                   state->sub->aim.sharpness == 0;
    return by_cost ? (float)(allowance - state->change - state->pressure_change) : INFINITY;
}

bool recreate(State *state, double allowance)
{
    const Subproblem *sub = state->sub;
    bool optional = sub->uses.optional_stops;
    order_removed(state, false);
    Reach usual =
        state_chance(state, sub->mixed ? MIXED_WIDE_RATE : WIDE_RATE) || state->wide ? ALL : TOUCHED;
    /* A new route, or a group of optional stops, pays only once several stops have joined. */
    bool opening = state_chance(state, sub->mixed ? MIXED_OPENING_RATE : OPENING_RATE);
    double greed = optional && state_chance(state, GREED_RATE) ? pow(random_unit(&state->random), -2) : 1;
    for (int i = 0; i < state->removed_count && !is_lost(state, allowance); i++, opening = false) {
        int stop = state->removed[i];
        state->budget = budget_of(state, allowance);
        bool worth_leaving_board = sub->importances[stop] || !state->board,
             unassigned = state_tour_of(state, stop) == NONE;
        Reach reach = opening ? IDLE : unassigned && worth_leaving_board ? ALL : usual;
        int option = sub->options ? cheapest_option(state, stop, reach) : stop;
        Placement placement = insert_find(state, option, reach);
        if (placement.cost == INFINITY && reach != ALL &&
            (worth_leaving_board || placement.tour != THE_BOARD))
            placement = insert_find(state, option, ALL);
        double worth =
            sub->importances[stop] || opening ? INFINITY : sub->prices[stop] + state->pressures[stop];
        state->dearness[stop] +=
            (float)DEARNESS_WEIGHT *
            ((float)MIN(fabs(placement.cost), MOST_DEARNESS * state->scale) - state->dearness[stop]);
        if (placement.cost < worth * greed)
            insert_take(state, option, placement);
        else
            state_leave_out(state, stop);
        greed = 1 + (greed - 1) * GREED_DECAY;
    }
    if (is_lost(state, allowance) || (seems_unchanged(state) && !state_chance(state, LEVEL_RATE)))
        return false;
    insert_commit(state);
    if (sub->uses.sites)
        choose_sites(state, false);
    return true;
}

void recreate_plainly(State *state)
{
    const Subproblem *sub = state->sub;
    order_removed(state, true);
    for (int i = 0; i < state->removed_count; i++) {
        int stop = state->removed[i];
        int option = sub->options ? cheapest_option(state, stop, ALL) : stop;
        Placement placement = insert_find(state, option, ALL);
        if (placement.cost < (sub->importances[stop] ? INFINITY : sub->prices[stop]))
            insert_take(state, option, placement);
        else
            state_leave_out(state, stop);
    }
}

static void scatter_one(State *state, int stop, int index, int edge, bool new_trip)
{
    Tour *tour = state_edit(state, index, true);
    const Van *van = tour->van;
    int32_t partner = node_partner(state->sub, stop),
            reload = van->reloads[random_below(&state->random, van->reload_count)];
    bool reloads = tour->trip_count < van->max_trips && (new_trip || state_chance(state, SCATTER_TRIP_RATE));
    bool reloads_first = new_trip || state_coin(state);
    int last = edge;
    while (partner != NONE && last < tour->count && tour->nodes[last + 1] < state->sub->stop_count &&
           state_coin(state))
        last++;
    tour_splice(tour, last + 1, last + 1, &reload, reloads && !reloads_first);
    tour_splice(tour, last + 1, last + 1, &partner, partner != NONE);
    tour_splice(tour, edge + 1, edge + 1, &stop, 1);
    tour_splice(tour, edge + 1, edge + 1, &reload, reloads && reloads_first);
    state_refresh(state, index);
}

void scatter(State *state)
{
    const Subproblem *sub = state->sub;
    int index = random_below(&state->random, sub->van_count);
    for (int i = 0; i < state->removed_count; i++) {
        if (state_chance(state, SCATTER_TOUR_RATE))
            index = random_below(&state->random, sub->van_count);
        const Tour *tour = state->tours[index];
        int stop = state->removed[i], edge = random_below(&state->random, tour->count + 1);
        bool returning = tour->van->begun > tour->count; /* only a new trip can follow */
        edge = returning ? tour->count : MAX(edge, tour->van->begun);
        if (!(returning || tour_is_open(tour, edge)) ||
            state_chance(state,
                         state_tour_of(state, stop) == NONE ? SCATTER_STAY_OUT_RATE : SCATTER_DROP_RATE)) {
            state_leave_out(state, stop);
            continue;
        }
        for (int turns = sub->options ? random_below(&state->random, FEW_STOPS) : 0; turns; turns--)
            stop = sub->options[stop];
        scatter_one(state, stop, index, edge, returning);
    }
}
