#include "search/select/pick.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "search/select/cooling.h"
#include "search/select/picker.h"
#include "search/select/tactics.h"
#include "search/tuning.h"

void neighbourhoods_clear(Neighbourhoods *parts)
{
    while (parts->count)
        neighbourhood_free(&parts->items[--parts->count]);
}

Picker *picker_new(const Problem *problem)
{
    Picker *picker = NEW(Picker, 1);
    int stops = problem->stop_count, vehicles = problem->vehicle_count;
    picker->problem = problem;
    picker->nearby = nearby_new(problem, NULL, stops);
    picker->stop_taken = NEW(int64_t, 2 * (stops + vehicles));
    picker->stop_claimed = picker->stop_taken + stops;
    picker->vehicle_taken = picker->stop_claimed + stops;
    picker->vehicle_claimed = picker->vehicle_taken + vehicles;
    picker->kind_cursors = NEW(int, problem->exact->kind_count);
    picker->stops = NEW(int, stops);
    picker->unassigned = NEW(int, stops);
    picker->vehicles = NEW(int, MOST_ROUTES + MOST_SPARES + MOST_SPECIALISTS);
    return picker;
}

void picker_free(Picker *picker)
{
    if (!picker)
        return;
    nearby_free(&picker->nearby);
    walk_free(&picker->walk);
    free(picker->stop_taken);
    free(picker->kind_cursors);
    free(picker->stops);
    free(picker->unassigned);
    free(picker->vehicles);
    free(picker->by_time);
    free(picker);
}

static int last_tried(const Picker *picker, int stop)
{
    return picker_route_of(picker, stop) ? picker_route_of(picker, stop)->tried : picker->plan->round - 1;
}

enum { URGENCIES = 4 * (MAX_PRIORITY + 2) };

/* A stop that may be late fits anywhere, so it comes after its equals. */
static int urgency(const Problem *problem, int index)
{
    const Stop *stop = &problem->stops[index];
    return 4 * (stop->aboard ? MAX_PRIORITY + 1 : stop->priority) + 2 * problem_requires(problem, index) +
           (stop->late_cost == HARD);
}

/* The most urgent first, and otherwise as they were. */
static void sort_unassigned(Picker *picker)
{
    int firsts[URGENCIES] = {0}, count = picker->unassigned_count;
    COPY(picker->stops, picker->unassigned, count);
    for (int i = 0; i < count; i++)
        firsts[urgency(picker->problem, picker->stops[i])]++;
    for (int level = 0, left = count; level < COUNT_OF(firsts); level++)
        firsts[level] = left -= firsts[level];
    for (int i = 0; i < count; i++)
        picker->unassigned[firsts[urgency(picker->problem, picker->stops[i])]++] = picker->stops[i];
}

/* With priorities, the first ten get as many turns as the next ninety. */
static int draw_unassigned(Picker *picker)
{
    int count = picker->unassigned_count;
    if (!picker->problem->exact->uses.priorities)
        return picker->unassigned[random_below(&picker->random, count)];
    int index = (int)pow(count + 1, random_unit(&picker->random)) - 1;
    return picker->unassigned[MIN(index, count - 1)];
}

int picker_choose_anchor(Picker *picker, int rivals)
{
    int anchor = NONE;
    bool for_unassigned = picker->unassigned_count && random_below(&picker->random, UNASSIGNED_ONE_IN) == 0;
    for (int tries = 0; tries < ANCHOR_TRIES && rivals; tries++) {
        int stop = for_unassigned && tries < ANCHOR_RIVALS
                       ? draw_unassigned(picker)
                       : random_below(&picker->random, picker->problem->stop_count);
        if (picker_has_claimed(picker, stop))
            continue;
        if (for_unassigned && tries < ANCHOR_RIVALS)
            return stop;
        if (anchor == NONE || last_tried(picker, stop) < last_tried(picker, anchor))
            anchor = stop;
        rivals--;
    }
    return anchor;
}

static void pick_leaders(Picker *picker, int rivals, Neighbourhoods *leaders)
{
    const PickOptions *options = &picker->options;
    for (int i = 0; i < (options->placing ? picker->unassigned_count : options->groups); i++) {
        int anchor = options->placing ? picker->unassigned[i] : picker_choose_anchor(picker, rivals);
        if (anchor == NONE || picker_has_claimed(picker, anchor))
            continue;
        APPEND(leaders->items, leaders->count, leaders->capacity, picker_grow(picker, anchor, NULL));
        if (options->placing && !leaders->items[leaders->count - 1].vehicle_count)
            break; /* all are claimed */
    }
}

/* An option that is not served counts as on the route that serves its group. */
static int *find_routes(const Problem *problem, const Plan *plan)
{
    int *route_of = plan_route_of_stops(problem, plan);
    for (int stop = 0; problem->exact->uses.groups && stop < problem->stop_count; stop++) {
        int served = route_of[stop] == NONE ? request_served_instead(problem, route_of, stop) : NONE;
        route_of[stop] = served == NONE ? route_of[stop] : route_of[served];
    }
    return route_of;
}

void picker_begin(Picker *picker, const Plan *plan, PickOptions options)
{
    const Problem *problem = picker->problem;
    picker->plan = plan;
    picker->options = options;
    picker->round++;
    picker->route_of_stops = find_routes(problem, plan);
    picker->route_of_vehicles = plan_route_of_vehicles(problem, plan);
    memset(picker->kind_cursors, 0, (size_t)problem->exact->kind_count * sizeof(int));
    picker->unassigned_count = 0;
    for (int stop = 0; stop < problem->stop_count; stop++)
        if (picker_is_unassigned(picker, stop))
            picker->unassigned[picker->unassigned_count++] = stop;
    if (options.placing || problem->exact->uses.priorities) {
        random_shuffle(&picker->random, picker->unassigned, picker->unassigned_count);
        sort_unassigned(picker);
    }
}

void picker_end(Picker *picker)
{
    free(picker->route_of_stops);
    free(picker->route_of_vehicles);
}

static void pick_groups(Picker *picker, const Plan *plan, PickOptions options, Neighbourhoods *parts)
{
    const Problem *problem = picker->problem;
    int rivals = options.groups ? 1 : ANCHOR_RIVALS;
    double heat = options.heat * cooling_heat(problem, plan);
    picker_fill_defaults(&options, problem, plan);
    picker_begin(picker, plan, options);
    Neighbourhoods leaders = {0};
    pick_leaders(picker, rivals, &leaders);
    for (int group = 0; group < leaders.count; group++)
        for (int i = 0; i < options.candidates; i++) {
            Neighbourhood part = i ? picker_grow(picker, random_below(&picker->random, problem->stop_count),
                                                 &leaders.items[group])
                                   : leaders.items[group];
            part.round = plan->round;
            part.group = group;
            part.heat = heat;
            APPEND(parts->items, parts->count, parts->capacity, part);
        }
    free(leaders.items);
    picker_end(picker);
}

/* The first neighbourhood comes once with each tactic. */
static void offer_tactics(const Problem *problem, const Plan *plan, PickOptions options,
                          Neighbourhoods *parts, int first)
{
    Tactic tactics[MAX_TACTICS];
    double steps = options.run_steps > 0 ? options.run_steps : cooling_forecast(plan);
    int count = tactics_list(problem, plan, steps, options.workers, tactics);
    parts->items[first].tactic = tactics[0];
    for (int i = 1; options.tactics == TACTICS_OFFERED && i < count; i++) {
        Neighbourhood part = parts->items[first];
        part.vehicles = CLONE(part.vehicles, part.vehicle_count);
        part.stops = CLONE(part.stops, part.stop_count);
        part.tactic = tactics[i];
        APPEND(parts->items, parts->count, parts->capacity, part);
        COPY(parts->items + first + i + 1, parts->items + first + i, parts->count - first - i - 1);
        parts->items[first + i] = part;
    }
}

void picker_pick(Picker *picker, const Plan *plan, PickOptions options, Neighbourhoods *parts)
{
    const Problem *problem = picker->problem;
    if (!problem->stop_count || !problem->vehicle_count)
        return;
    picker->random = random_seeded((uint64_t)plan->seed, (uint64_t)plan->round);
    bool undecided = options.tactics != TACTICS_NONE && !plan->tactic.members;
    int first = parts->count;
    if (undecided && options.tactics == TACTICS_OFFERED && plan->round < TACTIC_ROUND)
        options.heat = 0; /* so that the ranker sees a plan like those that it has learnt from */
    if (options.tactics != TACTICS_NONE && cooling_has_population(plan))
        picker_pick_members(picker, plan, options, parts);
    else
        pick_groups(picker, plan, options, parts);
    if (undecided && parts->count > first &&
        (options.run_steps > 0 || (plan_anneals(plan) && plan->round >= TACTIC_ROUND)))
        offer_tactics(problem, plan, options, parts, first);
}
