/* One step of the search, from its ruin to its verdict. */
#include <string.h>

#include "search/anneal/annealer.h"
#include "search/tuning.h"

static double true_cost(const Subproblem *sub, const Tour *tour)
{
    const Aim *aim = &sub->aim;
    Price price = tour->price;
    if (aim->sharpness > 0)
        return soft_maximum(sub, (double)price.duration / sub->time_unit);
    return (double)price.cost + (price.used ? sub->vehicle_cost + tour->van->thrift : 0) +
           aim->target_rate * (double)MAX(price.duration - aim->target, 0);
}

/* Replaces the step's change by the true one. False if it breaks a rule. */
static bool verify(Annealer *annealer)
{
    State *state = &annealer->state;
    const Subproblem *sub = state->sub;
    for (int i = 0; i < state->touched_count; i++) {
        Tour *tour = state->tours[state->touched[i]];
        const Tour *old = state->twins[state->touched[i]];
        bool same = tour->count == old->count &&
                    memcmp(tour->nodes, old->nodes, (size_t)(tour->count + 1) * sizeof *tour->nodes) == 0;
        tour->price = same ? old->price : state_price(state, state->touched[i], tour->nodes + 1, tour->count);
        if (tour->price.broken || (sub->aim.sharpness == 0 && tour->price.duration > sub->aim.makespan))
            return false;
        state->change += (true_cost(sub, tour) - true_cost(sub, old)) - (tour->cost - old->cost);
    }
    return true;
}

bool standing_is_better(Standing a, Standing b)
{
    if (a.importance != b.importance)
        return a.importance < b.importance;
    if (a.makespan != b.makespan)
        return a.makespan < b.makespan;
    return fabs(a.cost - b.cost) < 0.5 ? a.duration < b.duration
                                       : a.cost < b.cost; /* a Cost is a whole number */
}

double annealer_makespan(const Annealer *annealer)
{
    const State *state = &annealer->state;
    double longest = 0;
    for (int v = 0; state->sub->aim.sharpness > 0 && v < state->sub->van_count; v++) {
        const Tour *tour = state->tours[v];
        longest = MAX(longest, (double)(state->sub->verified ? tour->price.duration : tour->duration));
    }
    return longest;
}

Snapshot snapshot_new(const Subproblem *sub)
{
    return (Snapshot){ARENA_NEW(sub->arena, int32_t, 2 * sub->node_count),
                      ARENA_NEW(sub->arena, int, sub->van_count)};
}

void snapshot_take(Snapshot *snapshot, const State *state)
{
    for (int v = 0, at = 0; v < state->sub->van_count; at += snapshot->counts[v++]) {
        snapshot->counts[v] = state->tours[v]->count;
        COPY(snapshot->nodes + at, state->tours[v]->nodes + 1, snapshot->counts[v]);
    }
}

static void keep(Annealer *annealer)
{
    State *state = &annealer->state;
    annealer->now.importance += state->importance_change;
    annealer->now.cost += state->change;
    for (int i = 0; state->sub->verified && i < state->touched_count; i++)
        annealer->now.duration +=
            state->tours[state->touched[i]]->price.duration - state->twins[state->touched[i]]->price.duration;
    state_keep(state);
    if (!annealer->keeps_peak)
        return;
    annealer->now.makespan = annealer_makespan(annealer);
    if (standing_is_better(annealer->now, annealer->best)) {
        annealer->best = annealer->now;
        annealer->has_peak = true;
        snapshot_take(&annealer->peak, state);
    }
}

static bool is_legal(Annealer *annealer)
{
    return annealer->state.sub->verified ? verify(annealer) : !annealer->state.broken_count;
}

static bool opens_a_tour(const State *state)
{
    int more = 0;
    for (int i = 0; i < state->touched_count; i++)
        more += (state->tours[state->touched[i]]->count > 0) - (state->twins[state->touched[i]]->count > 0);
    return more > 0;
}

static bool try_step(Annealer *annealer, double allowance)
{
    State *state = &annealer->state;
    /* With few stops, nothing is decided by the 32-bit sums. */
    bool few = state->sub->stop_count <= FEW_STOPS;
    if (few && state_chance(state, RANDOM_RUIN_RATE))
        ruin_at_random(state);
    else
        ruin(state);
    if (!reconnect(state) && !few)
        return false;
    if (few && state_chance(state, SCATTER_RATE))
        scatter(state);
    else if (!recreate(state, few ? INFINITY : allowance))
        return false;
    if (state->emptying ? opens_a_tour(state) : state->importance_change > 0)
        return false;
    bool legal = is_legal(annealer);
    if (!few && !state->careful && state->change != 0)
        annealer->doubt += DOUBT_WEIGHT * (!legal - annealer->doubt);
    state->broken_count = 0; /* that is settled */
    return legal && !is_lost(state, allowance);
}

void annealer_step(Annealer *annealer, double temperature)
{
    State *state = &annealer->state;
    state->careful = annealer->doubt > MOST_DOUBT && state_coin(state);
    if (try_step(annealer, -temperature * log(random_unit(&state->random))))
        keep(annealer);
    else
        state_undo(state);
}

bool annealer_keep_if_legal(Annealer *annealer)
{
    bool legal = is_legal(annealer);
    if (legal)
        keep(annealer);
    else
        state_undo(&annealer->state);
    return legal;
}

/* All in one step. */
static bool place_all(Annealer *annealer, bool careful)
{
    State *state = &annealer->state;
    for (int stop = 0; stop < state->sub->stop_count; stop++)
        if (state_is_left_out(state, stop))
            state_remove(state, stop);
    if (!state->removed_count)
        return true;
    state->careful = careful;
    recreate_plainly(state);
    state->careful = false;
    return annealer_keep_if_legal(annealer);
}

void annealer_place_unassigned(Annealer *annealer)
{
    State *state = &annealer->state;
    if (!place_all(annealer, false))
        place_all(annealer, true);
    /* Only a matrix can make a way through other stops quicker than the direct one. */
    for (int failures = 0;
         state->sub->has_matrix && state->unassigned_count > 1 && failures < MOST_FAILED_CHAINS;) {
        int stop = state->unassigned[random_below(&state->random, state->unassigned_count)];
        int tour = random_below(&state->random, state->sub->van_count);
        failures += !insert_chain(state, stop, tour) || !annealer_keep_if_legal(annealer);
    }
}
