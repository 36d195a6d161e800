#include "search/select/pick.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "search/rules.h"
#include "search/select/cooling.h"
#include "search/select/picker.h"
#include "search/select/tactics.h"
#include "search/tuning.h"

void neighbourhoods_clear(Neighbourhoods *parts)
{
    while (parts->count)
        neighbourhood_free(&parts->items[--parts->count]);
}

static int by_close(const void *a, const void *b, void *stops)
{
    int one = *(const int *)a, other = *(const int *)b;
    Ticks difference = ((const ExactVisit *)stops)[one].close - ((const ExactVisit *)stops)[other].close;
    return difference ? COMPARE(difference, 0) : one - other;
}

static int *sort_by_time(const Problem *problem)
{
    int *stops = NEW(int, problem->stop_count);
    for (int stop = 0; stop < problem->stop_count; stop++)
        stops[stop] = stop;
    qsort_r(stops, (size_t)problem->stop_count, sizeof *stops, by_close, problem->exact->visits);
    return stops;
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

static bool is_claimed(const Picker *picker, int stop)
{
    const Route *route = picker_route_of(picker, stop);
    return (route ? picker->vehicle_claimed[route->vehicle] : picker->stop_claimed[stop]) == picker->round;
}

/* Whether the stop waits and may outrank others, so that it can claim all of one vehicle's room. */
static bool may_displace(const Picker *picker, int stop)
{
    const Problem *problem = picker->problem;
    return !picker_route_of(picker, stop) &&
           (problem->stops[stop].priority || problem->stops[stop].aboard ||
            (problem->exact->uses.optional_stops && problem_requires(problem, stop)));
}

/* With its partner, and all of its group. */
static void take_stop(Picker *picker, Neighbourhood *part, Visit visit)
{
    const Problem *problem = picker->problem;
    if (!is_stop(visit))
        return;
    for (int stop = request_of(problem, visit); picker->stop_taken[stop] != picker->serial;
         stop = request_next_option(problem, stop))
        for (int i = 0, stops[] = {stop, problem->stops[stop].partner}; i < 2 && stops[i] != NONE; i++) {
            picker->stop_taken[stops[i]] = picker->serial;
            part->stops[part->stop_count++] = stops[i];
        }
}

/* Takes the stop with its vehicle and, unless its route is long, with the whole route. */
void picker_take(Picker *picker, Neighbourhood *part, int stop)
{
    const Route *route = picker_route_of(picker, stop);
    if (route && picker->vehicle_taken[route->vehicle] != picker->serial) {
        if (part->vehicle_count == MOST_ROUTES)
            return;
        picker->vehicle_taken[route->vehicle] = picker->serial;
        part->vehicles[part->vehicle_count++] = route->vehicle;
        double share = part->vehicle_count == 1 && may_displace(picker, part->anchor) ? 1 : LONG_ROUTE;
        for (int i = 0; route->count <= share * picker->options.size && i < route->count; i++)
            take_stop(picker, part, route->visits[i]);
    }
    take_stop(picker, part, stop);
}

/* Takes stops outwards from the anchor. With `choosy`, only those on routes that could serve the anchor. */
void picker_gather(Picker *picker, Neighbourhood *part, int size, bool exclusive, bool choosy)
{
    const Problem *problem = picker->problem;
    const NearbyStop *near = picker->nearby.stops;
    int seen = 0;
    picker->walk.salt = (uint32_t)part->anchor;
    walk_start(&picker->walk, &picker->nearby, problem->sketch[problem->stops[part->anchor].place]);
    for (const Box *leaf; part->stop_count < size && seen / WALK_LIMIT < picker->options.size &&
                          (leaf = walk_next(&picker->walk, INFINITY));
         seen += leaf->count)
        for (int i = leaf->first; i < leaf->first + leaf->count && part->stop_count < size; i++) {
            int stop = near[i].index;
            const Route *route = picker_route_of(picker, stop);
            if (picker->stop_taken[stop] != picker->serial && !(exclusive && is_claimed(picker, stop)) &&
                (!choosy || (route && picker_suits(problem, route->vehicle, part->anchor))))
                picker_take(picker, part, stop);
        }
}

static bool has_long_timed_routes(const Problem *problem)
{
    return problem->exact->uses.windows &&
           problem->stop_count > LONG_ROUTE * PART_STOPS * problem->vehicle_count;
}

static int first_closing_by(const Picker *picker, Ticks time)
{
    int low = 0, high = picker->problem->stop_count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (picker->problem->exact->visits[picker->by_time[middle]].close < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* On a long route, the place for a narrow window is among the stops that are near it in time. Each way, it
 * goes on to a planned one, so that an edge is free. */
static void gather_by_time(Picker *picker, Neighbourhood *part)
{
    if (!picker->by_time)
        picker->by_time = sort_by_time(picker->problem);
    const ExactVisit *anchor = &picker->problem->exact->visits[part->anchor];
    int first = first_closing_by(picker, anchor->open), end = first_closing_by(picker, anchor->close + 1);
    for (int way = -1; end - first <= picker->options.size && way <= 1; way += 2) {
        int left = picker->options.size / 3;
        bool planned = false;
        for (int i = (first + end) / 2; i >= 0 && i < picker->problem->stop_count && (left > 0 || !planned);
             i += way, left--) {
            int stop = picker->by_time[i];
            if (is_claimed(picker, stop) || (left <= 0 && !picker_route_of(picker, stop)))
                continue;
            picker_take(picker, part, stop);
            planned |= picker_route_of(picker, stop) != NULL;
        }
    }
}

/* Where no vehicle is near or idle, the end of the nearest route can still come over. */
static void fetch_route(Picker *picker, Neighbourhood *part)
{
    const Problem *problem = picker->problem;
    const Plan *plan = picker->plan;
    Place at = problem->sketch[problem->stops[part->anchor].place];
    double least = INFINITY;
    int nearest = NONE;
    for (const Route *route = plan->routes; route < plan->routes + plan->route_count; route++) {
        if (!route->count || picker->vehicle_claimed[route->vehicle] == picker->round)
            continue;
        int last = route->visits[route->count - 1];
        Place end = problem->sketch[problem->stops[last].place];
        double distance = hypot(end.x - at.x, end.y - at.y);
        if (distance < least) {
            least = distance;
            nearest = last;
        }
    }
    if (nearest != NONE)
        picker_take(picker, part, nearest);
}

static void claim(Picker *picker, const Neighbourhood *part)
{
    for (int i = 0; i < part->vehicle_count; i++)
        picker->vehicle_claimed[part->vehicles[i]] = picker->round;
    for (int i = 0; i < part->stop_count; i++)
        picker->stop_claimed[part->stops[i]] = picker->round;
}

Neighbourhood picker_open_part(Picker *picker, int anchor)
{
    Neighbourhood part = {
        .rank = NONE, .anchor = anchor, .vehicles = picker->vehicles, .stops = picker->stops};
    picker->serial++;
    picker_take(picker, &part, anchor);
    return part;
}

void picker_close_part(Picker *picker, Neighbourhood *part)
{
    part->seed = random_below(&picker->random, INT_MAX);
    /* The same for all, so that the workers end together. */
    double steps = picker->options.effort * MIN(picker->options.size, 2 * part->stop_count);
    part->steps = (int)MIN(ceil(steps), 1e9);
    part->vehicles = CLONE(part->vehicles, part->vehicle_count);
    part->stops = CLONE(part->stops, part->stop_count);
}

/* A group's further candidates share the spare vehicles of its `leader`, and may overlap anything. */
Neighbourhood picker_grow(Picker *picker, int anchor, const Neighbourhood *leader)
{
    const PickOptions *options = &picker->options;
    Neighbourhood part = picker_open_part(picker, anchor);
    if (has_long_timed_routes(picker->problem) && !options->by_place && !leader &&
        picker_is_unassigned(picker, anchor))
        gather_by_time(picker, &part);
    if (!picker_route_of(picker, anchor) || random_below(&picker->random, CHOOSY_ONE_IN) == 0)
        picker_gather(picker, &part, options->size / 3, !leader, true);
    picker_gather(picker, &part, options->size, !leader, false);
    if (!leader) {
        picker_claim_spares(picker, &part);
        if (!part.vehicle_count)
            fetch_route(picker, &part);
        claim(picker, &part);
    }
    for (int i = 0; leader && i < leader->vehicle_count; i++)
        if (picker->route_of_vehicles[leader->vehicles[i]] == NONE)
            part.vehicles[part.vehicle_count++] = leader->vehicles[i];
    picker_close_part(picker, &part);
    return part;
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

/* The least recently tried of `rivals` unclaimed stops, or NONE. */
int picker_choose_anchor(Picker *picker, int rivals)
{
    int anchor = NONE;
    bool for_unassigned = picker->unassigned_count && random_below(&picker->random, UNASSIGNED_ONE_IN) == 0;
    for (int tries = 0; tries < ANCHOR_TRIES && rivals; tries++) {
        int stop = for_unassigned && tries < ANCHOR_RIVALS
                       ? draw_unassigned(picker)
                       : random_below(&picker->random, picker->problem->stop_count);
        if (is_claimed(picker, stop))
            continue;
        if (for_unassigned && tries < ANCHOR_RIVALS)
            return stop;
        if (anchor == NONE || last_tried(picker, stop) < last_tried(picker, anchor))
            anchor = stop;
        rivals--;
    }
    return anchor;
}

/* Roughly how much longer a step takes than on a plain day. Slow steps get short rounds, because the
 * temperature falls only between rounds, and a round that passes the deadline is lost. */
double picker_slowness(const Problem *problem, const Plan *plan)
{
    const Uses *uses = &problem->exact->uses;
    double route = (double)problem->stop_count / MAX(plan->route_count, 1);
    double factor =
        (uses->pairs ? 1 + route / PAIRED_ROUTE : 1) * (rules_allow(uses, ON_TOURS) ? 1 : PRICED_SLOWNESS);
    return MIN(factor, MOST_SLOWNESS);
}

/* Cuts the plan evenly, and gives each worker the same number of pieces. */
void picker_fill_defaults(PickOptions *options, const Problem *problem, const Plan *plan)
{
    int stops = problem->stop_count, routes = plan->route_count, size = options->size;
    if (!size) {
        size = (int)(stops > LONG_ROUTE * PART_STOPS * MAX(routes, 1) && routes ? STRETCH_STOPS
                     : cooling_is_emptying(problem, plan)                       ? EMPTYING_STOPS
                                                                                : PART_STOPS);
        int pieces = MAX((stops + size / 2) / size, 1),
            most = MIN(stops / FEWEST_STOPS, routes / FEWEST_ROUTES);
        pieces = MAX(pieces, MIN(options->workers, most));
        size = options->groups || options->placing ? MIN(size, stops) : (stops + pieces - 1) / pieces;
    }
    options->size = CLAMP(size, 1, MIN(stops, MAX_SUBPROBLEM_STOPS));
    if (!options->groups) {
        int pieces = MAX((stops + options->size / 2) / options->size, 1), workers = options->workers;
        int most = problem->exact->uses.windows ? TIMED_GROUPS_A_WORKER : GROUPS_A_WORKER;
        int each = CLAMP((int)(PART_COVER * pieces) / workers, 1, most);
        options->groups = MIN(each * workers, pieces);
    }
    if (options->effort > 0)
        return;
    double slow = picker_slowness(problem, plan);
    /* A tiny round would be all overhead. With several workers it costs more, as all wait for the last. */
    options->effort =
        MAX(PART_EFFORT / slow, MIN(FEWEST_STEPS / slow, (double)MOST_EFFORT * stops) / options->size);
    /* An attempt to empty a route is lost when its round ends, so these grow long. */
    if (cooling_is_emptying(problem, plan))
        options->effort =
            MAX(options->effort, (double)plan->steps * MIN(EMPTYING_SHARE / MAX(plan->progress, 1e-9), 1.0) /
                                     options->groups / options->size);
    else if (options->workers > 1 && stops > FEWEST_STOPS)
        options->effort *= CLAMP(AMPLE_GROUPS * options->workers / options->groups, 1.0, MOST_TEAM_EFFORT);
}

static void pick_leaders(Picker *picker, int rivals, Neighbourhoods *leaders)
{
    const PickOptions *options = &picker->options;
    for (int i = 0; i < (options->placing ? picker->unassigned_count : options->groups); i++) {
        int anchor = options->placing ? picker->unassigned[i] : picker_choose_anchor(picker, rivals);
        if (anchor == NONE || is_claimed(picker, anchor))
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
    options.heat = undecided ? 0 : options.heat;
    if (options.tactics != TACTICS_NONE && cooling_has_population(plan))
        picker_pick_members(picker, plan, options, parts);
    else
        pick_groups(picker, plan, options, parts);
    if (undecided && parts->count > first &&
        (options.run_steps > 0 || (plan_anneals(plan) && plan->round >= TACTIC_ROUND)))
        offer_tactics(problem, plan, options, parts, first);
}
