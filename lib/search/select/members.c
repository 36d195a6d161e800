/* The neighbourhoods of a population. Each carries the whole plan that it is a part of. */
#include <stdlib.h>

#include "base/numbers.h"
#include "model/population.h"
#include "search/select/cooling.h"
#include "search/select/crossover.h"
#include "search/select/picker.h"

/* The members take turns. One that does not exist yet begins as a copy of the plan. */
static Neighbourhood anneal_member(Picker *picker, const Plan *plan, PickOptions options, int member)
{
    const Plan *own = population_member(plan, member < population_size(plan) ? member : 0);
    Plan *base = NEW(Plan, 1);
    for (const Route *route = own->routes; route < own->routes + own->route_count; route++)
        plan_add_route(base, route->vehicle, route->visits, route->count);
    picker_begin(picker, base, options);
    int anchor = picker_choose_anchor(picker, 1);
    Neighbourhood part = picker_grow(picker, anchor, NULL);
    picker_end(picker);
    part.base = base;
    part.member = member;
    return part;
}

/* A stop at which the parents differ, if one is soon found. */
static int choose_anchor(Picker *picker, const Plan *parent, const Plan *donor)
{
    const Problem *problem = picker->problem;
    int *links = population_links(problem, parent), *others = population_links(problem, donor), anchor,
        tries = 0;
    do
        anchor = random_below(&picker->random, problem->stop_count);
    while (!population_differs_at(links, others, anchor) && ++tries < ANCHOR_TRIES);
    free(links);
    free(others);
    return anchor;
}

/* The routes that have changed, the stops that have lost their place, and some more around them. */
static Neighbourhood grow_child(Picker *picker, const Plan *parent, int anchor)
{
    const Plan *child = picker->plan;
    Neighbourhood part = picker_open_part(picker, anchor);
    for (const Route *route = parent->routes; route < parent->routes + parent->route_count; route++)
        for (const Visit *visit = route->visits; visit < route->visits + route->count; visit++)
            if (is_stop(*visit) && !picker_route_of(picker, *visit))
                picker_take(picker, &part, *visit);
    for (const Route *route = child->routes; route < child->routes + child->route_count; route++)
        for (int i = 0; route->changed && i < route->count; i++)
            if (is_stop(route->visits[i]))
                picker_take(picker, &part, route->visits[i]);
    picker_gather(picker, &part, MIN(part.stop_count + (int)CHILD_MARGIN, MAX_SUBPROBLEM_STOPS), true, false);
    /* Annealing seldom gives a route up again, so most children must do without a new one. */
    if (random_unit(&picker->random) < CHILD_SPARE_RATE || !part.vehicle_count)
        picker_claim_spares(picker, &part);
    picker_close_part(picker, &part);
    return part;
}

static Neighbourhood breed(Picker *picker, const Plan *plan, PickOptions options, double effort)
{
    const Problem *problem = picker->problem;
    int size = population_size(plan), first = random_below(&picker->random, size);
    int second = (first + 1 + random_below(&picker->random, size - 1)) % size;
    const Plan *parent = population_member(plan, first), *donor = population_member(plan, second);
    int anchor = choose_anchor(picker, parent, donor);
    int stops = 1 + random_below(&picker->random, (int)MIN(MOST_GIFT, GIFT_SHARE * problem->stop_count));
    Plan *child = NEW(Plan, 1);
    *child = crossover(problem, parent, donor, &picker->nearby, anchor, stops);
    options.size = MIN(problem->stop_count, (int)PART_STOPS);
    picker_begin(picker, child, options);
    Neighbourhood part = grow_child(picker, parent, anchor);
    picker_end(picker);
    part.base = child;
    part.member = CHILD;
    part.steps = (int)MIN(ceil(effort * part.stop_count), 1e9);
    return part;
}

/* The children share their steps evenly, so that the workers end together. */
static void even_out(Neighbourhood *parts, int count)
{
    int64_t steps = 0;
    for (int i = 0; i < count; i++)
        steps += parts[i].steps;
    for (int i = 0; i < count; i++)
        parts[i].steps = (int)(steps / count);
}

void picker_pick_members(Picker *picker, const Plan *plan, PickOptions options, Neighbourhoods *parts)
{
    const Problem *problem = picker->problem;
    int size = plan->tactic.members, founded = population_size(plan);
    bool founding = cooling_is_founding(plan);
    int count = founding ? MIN(options.workers, size) : options.workers;
    int first = founded < size ? founded : (int)((int64_t)plan->round * count % size);
    double effort = options.effort > 0 ? options.effort : CHILD_EFFORT / picker_slowness(problem, plan);
    options.workers = 1;
    picker_fill_defaults(&options, problem, plan);
    for (int group = 0; group < count; group++) {
        Neighbourhood part = founding ? anneal_member(picker, plan, options, (first + group) % size)
                                      : breed(picker, plan, options, effort);
        part.round = plan->round;
        part.group = group;
        part.heat = options.heat * cooling_heat(problem, plan);
        APPEND(parts->items, parts->count, parts->capacity, part);
    }
    even_out(parts->items + parts->count - count, count);
}
