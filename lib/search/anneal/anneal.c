#include "search/anneal/anneal.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "search/anneal/annealer.h"
#include "search/tuning.h"

static bool is_far_out(const State *state)
{
    const Subproblem *sub = state->sub;
    const Van *van = &sub->vans[MAX(state_tour_of(state, 0), 0)];
    return sub->aim.sharpness == 0 &&
           van->length_rate * (float)table_leg(sub, van->cost, 0, van->start) > FAR_OUT * state->scale;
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

/* A child has one neighbourhood in which to prove itself, so it cools there, and keeps its best state. */
static bool is_child(const Neighbourhood *part)
{
    return part->base && part->member == CHILD;
}

static void search(Annealer *annealer, const Neighbourhood *part)
{
    State *state = &annealer->state;
    const Subproblem *sub = state->sub;
    bool few = sub->stop_count <= FEW_STOPS, guided = part->heat > 0 && !few;
    annealer->now.makespan = annealer->best.makespan = annealer_makespan(annealer);
    annealer_place_unassigned(annealer);
    state->scale = ruin_scale(state);
    state->far_out = is_far_out(state);
    double temperature = part->heat * state->scale;
    int steps = part->steps, trial = (int)(THINNING_SHARE * steps);
    if (sub->aim.emptying && !few)
        steps = annealer_reduce_fleet(annealer, INT_MAX, steps, EMPTYING_HEAT * state->scale);
    else if (sub->aim.thinning && !few)
        steps -= trial - annealer_reduce_fleet(annealer, 1, trial, EMPTYING_HEAT * state->scale);
    state->pressure_step = guided && sub->aim.pressing ? PRESSURE * state->scale : 0;
    /* A route sheds stops more easily than it grows, so the run begins with too many. */
    for (int stop = 0; stop < sub->stop_count; stop++)
        state->pressures[stop] = guided ? sub->aim.appetite * sub->prices[stop] : 0;
    /* Serving fewer would be the easiest way to a shorter day, and is not what balancing is for. */
    for (int stop = 0; sub->aim.target && stop < sub->stop_count; stop++)
        if (!sub->importances[stop] && state_tour_of(state, stop) != NONE)
            state->pressures[stop] = (double)ENDLESS;
    double cooling = is_child(part) ? pow(CHILD_COOLING, 1.0 / MAX(steps, 1)) : 1;
    for (int i = 0; i < steps; i++) {
        annealer_step(annealer, few ? reheated(state, i) : temperature);
        temperature *= cooling;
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
        Price old = state_price(&annealer->state, v, van->nodes, van->node_count);
        int count = subproblem_visits(sub, snapshot->nodes + at, snapshot->counts[v], annealer->state.visits);
        Price price = route_price(annealer->state.pricer, van->vehicle, annealer->state.visits, count);
        patch->routes[patch->route_count++] =
            (Route){van->vehicle, count, .visits = CLONE(annealer->state.visits, count)};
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

static bool anneal_subproblem(const Subproblem *sub, const Neighbourhood *part, bool with_peak,
                              Outcome *outcome)
{
    /* Under a soft maximum, steps that only improve can still lengthen the longest route. */
    bool peak_is_last =
        (part->heat == 0 && sub->aim.sharpness > 0) || sub->stop_count <= FEW_STOPS || is_child(part);
    Annealer annealer = {.state = state_new(sub, (uint64_t)part->seed),
                         .peak = snapshot_new(sub),
                         .keeps_peak = peak_is_last || (with_peak && part->heat > 0)};
    snapshot_take(&annealer.peak, &annealer.state);
    if (sub->stop_count)
        search(&annealer, part);
    if (annealer.has_peak && !peak_is_last && standing_is_better(annealer.best, annealer.now))
        outcome->peak.peak = write_patch(&annealer, &annealer.peak, part, &outcome->peak);
    if (peak_is_last)
        annealer.now = annealer.best;
    else
        snapshot_take(&annealer.peak, &annealer.state);
    outcome->importance = annealer.now.importance;
    outcome->change = annealer.now.cost;
    bool legal = write_patch(&annealer, &annealer.peak, part, &outcome->last);
    state_free(&annealer.state);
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
