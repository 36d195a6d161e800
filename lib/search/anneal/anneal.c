#include "search/anneal/anneal.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "search/moves/moves.h"
#include "search/tuning.h"

/* How a state compares, as a Score does. */
typedef struct {
    int64_t importance;
    double makespan, cost;
    Ticks duration; /* only in a verified search */
} Standing;

/* Every tour's nodes, one after the other. */
typedef struct {
    int32_t *nodes;
    int *counts;
} Snapshot;

typedef struct {
    State state;
    Pricer *pricer;
    int *visits; /* scratch, for the longest possible route */
    Standing now, best;
    Snapshot peak;
    bool keeps_peak, has_peak;
} Annealer;

static Price price_nodes(Annealer *annealer, int van, const int32_t *nodes, int count)
{
    const Subproblem *sub = annealer->state.sub;
    int visits = subproblem_visits(sub, nodes, count, annealer->visits);
    return route_price(annealer->pricer, sub->vans[van].vehicle, annealer->visits, visits);
}

static double true_cost(const Subproblem *sub, Price price)
{
    return sub->aim.sharpness > 0 ? soft_maximum(sub, (double)price.duration / sub->time_unit)
                                  : (double)price.cost;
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
        tour->price =
            same ? old->price : price_nodes(annealer, state->touched[i], tour->nodes + 1, tour->count);
        if (tour->price.broken || (sub->aim.sharpness == 0 && tour->price.duration > sub->aim.makespan))
            return false;
        state->change +=
            (true_cost(sub, tour->price) - true_cost(sub, old->price)) - (tour->cost - old->cost);
    }
    return true;
}

static bool step(Annealer *annealer, double allowance)
{
    State *state = &annealer->state;
    const Subproblem *sub = state->sub;
    /* With few stops, nothing is decided by the 32-bit sums. */
    bool few = sub->stop_count <= FEW_STOPS;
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
    if (state->importance_change > 0 || (sub->verified ? !verify(annealer) : state->broken_count > 0))
        return false;
    return state->importance_change < 0 || state->change + state->pressure_change <= allowance;
}

static bool is_better(Standing a, Standing b)
{
    if (a.importance != b.importance)
        return a.importance < b.importance;
    if (a.makespan != b.makespan)
        return a.makespan < b.makespan;
    return fabs(a.cost - b.cost) < 0.5 ? a.duration < b.duration
                                       : a.cost < b.cost; /* a Cost is a whole number */
}

static double longest_tour(const State *state)
{
    double longest = 0;
    for (int v = 0; state->sub->aim.sharpness > 0 && v < state->sub->van_count; v++) {
        const Tour *tour = state->tours[v];
        longest = MAX(longest, (double)(state->sub->verified ? tour->price.duration : tour->duration));
    }
    return longest;
}

static Snapshot snapshot_new(const Subproblem *sub)
{
    return (Snapshot){ARENA_NEW(sub->arena, int32_t, 2 * sub->node_count),
                      ARENA_NEW(sub->arena, int, sub->van_count)};
}

static void take_snapshot(Snapshot *snapshot, const State *state)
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
    annealer->now.makespan = longest_tour(state);
    if (is_better(annealer->now, annealer->best)) {
        annealer->best = annealer->now;
        annealer->has_peak = true;
        take_snapshot(&annealer->peak, state);
    }
}

/* Ends a step that only adds stops. */
static bool keep_if_legal(Annealer *annealer)
{
    State *state = &annealer->state;
    bool legal = state->sub->verified ? verify(annealer) : !state->broken_count;
    if (legal)
        keep(annealer);
    else
        state_undo(state);
    return legal;
}

/* Offers a place to every unassigned stop, all in one step. */
static void place_unassigned(Annealer *annealer)
{
    State *state = &annealer->state;
    for (int stop = 0; stop < state->sub->stop_count; stop++)
        if (state_tour_of(state, stop) == NONE)
            state_remove(state, stop);
    if (!state->removed_count)
        return;
    recreate_plainly(state);
    keep_if_legal(annealer);
}

/* Only a matrix can make a way through other stops quicker than the direct one. */
static void place_chains(Annealer *annealer)
{
    State *state = &annealer->state;
    const Subproblem *sub = state->sub;
    for (int failures = 0; sub->has_matrix && state->unassigned_count > 1 && failures < MOST_FAILED_CHAINS;) {
        int stop = state->unassigned[random_below(&state->random, state->unassigned_count)];
        int tour = random_below(&state->random, sub->van_count);
        failures += !insert_chain(state, stop, tour) || !keep_if_legal(annealer);
    }
}

static bool is_far_out(const State *state)
{
    const Subproblem *sub = state->sub;
    const Van *van = &sub->vans[MAX(state_tour_of(state, 0), 0)];
    return sub->aim.sharpness == 0 &&
           van->length_rate * (float)table_leg(sub, van->cost, van->start, 0) > FAR_OUT * state->scale;
}

/* A few stops have few plans, but deep valleys between them. So the heat returns again and again, to what the
 * routes cost, and the best state is kept. */
static double reheated(const State *state, int step)
{
    double cost = 0, left = 1 - (double)(step % REHEAT_STEPS) / REHEAT_STEPS;
    for (int v = 0; v < state->sub->van_count; v++)
        cost += state->tours[v]->cost;
    return cost * left * left * left * left;
}

static void search(Annealer *annealer, const Neighbourhood *part)
{
    State *state = &annealer->state;
    const Subproblem *sub = state->sub;
    for (int v = 0; sub->verified && v < sub->van_count; v++)
        state->tours[v]->price = price_nodes(annealer, v, state->tours[v]->nodes + 1, state->tours[v]->count);
    annealer->now.makespan = annealer->best.makespan = longest_tour(state);
    place_unassigned(annealer);
    place_chains(annealer);
    double scale = state->scale = ruin_scale(state), temperature = part->heat * scale;
    state->far_out = is_far_out(state);
    bool guided = part->heat > 0 && sub->stop_count > FEW_STOPS;
    state->pressure_step = guided && sub->aim.pressing ? PRESSURE * scale : 0;
    /* A route sheds stops more easily than it grows, so the run begins with too many. */
    for (int stop = 0; guided && stop < sub->stop_count; stop++)
        state->pressures[stop] = sub->aim.appetite * sub->prices[stop];
    for (int i = 0; i < part->steps; i++) {
        if (sub->stop_count <= FEW_STOPS)
            temperature = reheated(state, i);
        if (step(annealer, -temperature * log(random_unit(&state->random))))
            keep(annealer);
        else
            state_undo(state);
    }
}

/* What a required stop counts for in a patch's gain: more than serving it alone usually costs. */
static double worth_of_stop(const Patch *patch, int served)
{
    return STOP_WORTH * (double)patch->cost / MAX(served, 1);
}

/* False, with nothing to free, if the snapshot breaks a rule. */
static bool write_patch(Annealer *annealer, const Snapshot *snapshot, const Neighbourhood *part, Patch *patch)
{
    const Subproblem *sub = annealer->state.sub;
    int *served = ARENA_NEW(sub->arena, int, sub->node_count), served_count = 0;
    *patch = (Patch){.round = part->round,
                     .routes = NEW(Route, sub->van_count),
                     .dropped = NEW(int, sub->stop_count),
                     .steps = part->steps};
    Cost before = 0;
    Ticks longest = 0, longest_before = 0;
    bool legal = true;
    for (int v = 0, at = 0; v < sub->van_count; at += snapshot->counts[v++]) {
        const Van *van = &sub->vans[v];
        Price old = price_nodes(annealer, v, van->nodes, van->node_count);
        int count = subproblem_visits(sub, snapshot->nodes + at, snapshot->counts[v], annealer->visits);
        Price price = route_price(annealer->pricer, van->vehicle, annealer->visits, count);
        patch->routes[patch->route_count++] =
            (Route){van->vehicle, count, .visits = CLONE(annealer->visits, count)};
        legal &= !price.broken && (sub->aim.sharpness > 0 || price.duration <= sub->aim.makespan);
        patch->cost += price.cost;
        before += old.cost;
        longest = MAX(longest, price.duration);
        longest_before = MAX(longest_before, old.duration);
        served_count += count;
        for (int i = 0; i < van->node_count; i++)
            served[van->nodes[i]]--;
        for (int i = 0; i < snapshot->counts[v]; i++)
            served[snapshot->nodes[at + i]]++;
    }
    double gain = (double)(before - patch->cost);
    for (int stop = 0; stop < sub->stop_count; stop++) {
        gain +=
            served[stop] * (sub->importances[stop] ? worth_of_stop(patch, served_count) : sub->prices[stop]);
        if (served[stop] < 0)
            patch->dropped[patch->dropped_count++] = sub->stops[stop];
    }
    const Scales *scales = &sub->problem->exact->scales;
    patch->gain =
        sub->aim.sharpness > 0 ? (double)(longest_before - longest) / scales->time : gain / scales->cost;
    if (!legal)
        patch_free(patch);
    return legal;
}

static int most_visits(const Subproblem *sub)
{
    int count = 2 * sub->node_count;
    for (int run = 0; run < (sub->first_depot - sub->stop_count) / 2; run++)
        count += sub->runs[run].count;
    return count;
}

static bool anneal_subproblem(const Subproblem *sub, const Neighbourhood *part, bool with_peak,
                              Outcome *outcome)
{
    /* Under a soft maximum, steps that only improve can still lengthen the longest route. */
    bool peak_is_last = (part->heat == 0 && sub->aim.sharpness > 0) || sub->stop_count <= FEW_STOPS;
    Annealer annealer = {.state = state_new(sub, (uint64_t)part->seed),
                         .pricer = pricer_new(sub->problem),
                         .visits = ARENA_NEW(sub->arena, int, most_visits(sub)),
                         .peak = snapshot_new(sub),
                         .keeps_peak = peak_is_last || (with_peak && part->heat > 0)};
    take_snapshot(&annealer.peak, &annealer.state);
    if (sub->stop_count)
        search(&annealer, part);
    if (annealer.has_peak && !peak_is_last && is_better(annealer.best, annealer.now))
        outcome->peak.peak = write_patch(&annealer, &annealer.peak, part, &outcome->peak);
    if (peak_is_last)
        annealer.now = annealer.best;
    else
        take_snapshot(&annealer.peak, &annealer.state);
    outcome->importance = annealer.now.importance;
    outcome->change = annealer.now.cost;
    bool legal = write_patch(&annealer, &annealer.peak, part, &outcome->last);
    pricer_free(annealer.pricer);
    return legal;
}

Outcome anneal(Arena *arena, const Problem *problem, const Plan *plan, const Neighbourhood *part, Aim aim,
               bool with_peak)
{
    Outcome outcome = {.last.round = part->round};
    /* Where the 32-bit sums hid a broken rule, it starts again and prices every step. */
    for (int verified = 0; part->vehicle_count && verified < 2; verified++) {
        arena_reset(arena);
        patch_free(&outcome.peak);
        Subproblem sub = subproblem_new(arena, problem, plan, part, aim, verified);
        if (anneal_subproblem(&sub, part, with_peak, &outcome))
            break;
        outcome.reruns++;
    }
    return outcome;
}
