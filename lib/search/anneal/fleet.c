/* Doing with fewer vehicles, by absence counters (Christiaens and Vanden Berghe 2020): a tour's stops become
 * unassigned, and a stop weighs more the more often it has failed to find a place. The steps seek the
 * lightest set of unassigned stops, until there is none. */
#include "search/anneal/annealer.h"
#include "search/tuning.h"

/* Whether one tour fewer could hold the goods, going by the first kind of load alone. */
static bool has_room_to_spare(const State *state)
{
    Load room = 0, least_capacity = ENDLESS;
    int used = 0;
    for (int v = 0; v < state->sub->van_count; v++) {
        const Tour *tour = state->tours[v];
        if (!tour->count)
            continue;
        room = tour->van->max_trips > 1 || state->sub->mixed ? ENDLESS : MIN(room + tour->room, ENDLESS);
        least_capacity = MIN(least_capacity, tour->van->capacity[0]);
        used++;
    }
    return used > 1 && room >= least_capacity;
}

/* The tour to empty next: one with few stops, none of them frozen; or NONE. */
static int choose_victim(State *state)
{
    int victim = NONE;
    double least = INFINITY;
    for (int v = 0; v < state->sub->van_count; v++) {
        const Tour *tour = state->tours[v];
        bool free = tour->count > 0;
        for (int i = 1; i <= tour->count; i++)
            free &= tour->nodes[i] < state->sub->stop_count || tour->nodes[i] >= state->sub->first_depot;
        double size = tour->count * (1 + random_unit(&state->random));
        victim = free && size < least ? v : victim;
        least = victim == v ? size : least;
    }
    return victim;
}

static void close_idle_tours(State *state)
{
    for (int v = 0; v < state->sub->van_count; v++)
        state->rooms[v] = state->tours[v]->count ? state->tours[v]->room : -1;
}

static bool empty_tour(Annealer *annealer, int victim, int *steps, double temperature)
{
    State *state = &annealer->state;
    int64_t importance = annealer->now.importance;
    dissolve(state, victim);
    for (int i = 0; i < state->removed_count; i++)
        state_leave_out(state, state->removed[i]);
    if (!annealer_keep_if_legal(annealer))
        return false;
    for (; *steps && annealer->now.importance > importance; --*steps) {
        close_idle_tours(state);
        annealer_step(annealer, temperature);
    }
    return annealer->now.importance <= importance;
}

int annealer_reduce_fleet(Annealer *annealer, int most, int steps, double temperature)
{
    State *state = &annealer->state;
    const Subproblem *sub = state->sub;
    Snapshot whole = snapshot_new(sub); /* the last state that served as much as the first */
    Standing standing = annealer->now;
    bool keeps_peak = annealer->keeps_peak;
    annealer->keeps_peak = false;
    state->emptying = true;
    state->pressure_step = 1;
    for (int stop = 0; stop < sub->stop_count; stop++)
        state->pressures[stop] = sub->importances[stop] > 0;
    for (int victim = NONE; victim == NONE || empty_tour(annealer, victim, &steps, temperature);) {
        snapshot_take(&whole, state);
        standing = annealer->now;
        if (!most-- || !steps || !has_room_to_spare(state) || (victim = choose_victim(state)) == NONE)
            break;
    }
    for (int v = 0, at = 0; v < sub->van_count; at += whole.counts[v++])
        state_set_tour(state, v, whole.nodes + at, whole.counts[v]);
    state_locate(state);
    state->emptying = false;
    annealer->now = standing;
    annealer->keeps_peak = keeps_peak;
    return steps;
}
