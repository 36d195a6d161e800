#include "search/pick.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/random.h"
#include "search/cooling.h"
#include "search/nearby.h"
#include "search/tuning.h"

enum {
    MOST_ROUTES = 100,
    MOST_SPARES = 100,
    MOST_SPECIALISTS = 50, /* further spares, for waiting stops that no other suits */
    MOST_KINDS = 10,       /* of spare vehicles in a neighbourhood */
    KIND_SAMPLE = 128,     /* are compared to choose them */
    PLACING_KINDS = 3,     /* among which a first plan's share of them is split */
    GROUPS_A_WORKER = 48,  /* more would make rounds too coarse for the clock */
    FEWEST_STOPS = 70,     /* that are worth a worker of their own */
    FEWEST_STEPS = 2000,
    MOST_EFFORT = 40,
    ANCHOR_TRIES = 64,
    WALK_LIMIT = 20, /* times the size: stops looked at for one neighbourhood */
};

struct Picker {
    const Problem *problem;
    Nearby nearby;
    Walk walk;
    /* Per stop and vehicle, the last neighbourhood that took it, and the last round in which a first
     * candidate did. Both count on for ever, so nothing is cleared. */
    int64_t *stop_taken, *vehicle_taken, *stop_claimed, *vehicle_claimed, serial, round;
    int *kind_cursors; /* per kind, how many of its vehicles are known not to be spare */
    int *stops, *vehicles;

    const Plan *plan;
    PickOptions options;
    int *route_of_stops, *route_of_vehicles;
    int *waiting, waiting_count; /* unplanned, and more than optional */
    Random random;
};

void parts_clear(Parts *parts)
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
    picker->waiting = NEW(int, stops);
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
    free(picker->waiting);
    free(picker->vehicles);
    free(picker);
}

static const Route *route_of(const Picker *picker, int stop)
{
    return picker->route_of_stops[stop] == NONE ? NULL : &picker->plan->routes[picker->route_of_stops[stop]];
}

static bool is_claimed(const Picker *picker, int stop)
{
    const Route *route = route_of(picker, stop);
    return (route ? picker->vehicle_claimed[route->vehicle] : picker->stop_claimed[stop]) == picker->round;
}

static bool is_waiting(const Picker *picker, int stop)
{
    return !route_of(picker, stop) && (picker->options.placing || problem_requires(picker->problem, stop) ||
                                       picker->problem->stops[stop].priority);
}

/* Whether the stop waits and may outrank others, so that it can claim all of one vehicle's room. */
static bool may_displace(const Picker *picker, int stop)
{
    const Problem *problem = picker->problem;
    return !route_of(picker, stop) &&
           (problem->stops[stop].priority ||
            (problem->exact->uses.optional_stops && problem_requires(problem, stop)));
}

/* Whether the vehicle is allowed at the stop, large enough, and at work while it is open. */
static bool suits(const Problem *problem, int vehicle, int stop)
{
    const ExactType *type = &problem->exact->types[problem->vehicles[vehicle].type];
    const ExactStop *times = &problem->exact->stops[stop];
    for (int load = 0, at = stop * problem->load_count; load < problem->load_count; load++, at++)
        if (type->overload_cost[load] == HARD &&
            MAX(problem->exact->deliveries[at], problem->exact->pickups[at]) > type->capacity[load])
            return false;
    return route_fits_pin(problem, vehicle, stop) &&
           (problem->stops[stop].skill_cost != HARD || route_has_skills(problem, vehicle, stop)) &&
           (times->late_cost != HARD || type->shift_start <= times->close) &&
           (type->rates[TERM_OVERTIME] != HARD || times->open <= type->shift_end);
}

static void take_stop(Picker *picker, Neighbourhood *part, int stop)
{
    if (stop != RELOAD && picker->stop_taken[stop] != picker->serial) {
        picker->stop_taken[stop] = picker->serial;
        part->stops[part->stop_count++] = stop;
    }
}

/* Takes the stop with its vehicle and, unless its route is long, with the whole route. */
static void take(Picker *picker, Neighbourhood *part, int stop)
{
    const Route *route = route_of(picker, stop);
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
static void gather(Picker *picker, Neighbourhood *part, int size, bool exclusive, bool choosy)
{
    const Problem *problem = picker->problem;
    const Pin *pins = picker->nearby.pins;
    int seen = 0;
    walk_start(&picker->walk, &picker->nearby, problem->sketch[problem->stops[part->anchor].place]);
    for (const Box *leaf; part->stop_count < size && seen / WALK_LIMIT < picker->options.size &&
                          (leaf = walk_next(&picker->walk, INFINITY));
         seen += leaf->count)
        for (int i = leaf->first; i < leaf->first + leaf->count && part->stop_count < size; i++) {
            int stop = pins[i].stop;
            const Route *route = route_of(picker, stop);
            if (picker->stop_taken[stop] != picker->serial && !(exclusive && is_claimed(picker, stop)) &&
                (!choosy || (route && suits(problem, route->vehicle, part->anchor))))
                take(picker, part, stop);
        }
}

/* The kind's first vehicle that is idle and unclaimed, or NONE. */
static int first_spare(Picker *picker, int kind)
{
    const Exact *exact = picker->problem->exact;
    for (int *cursor = &picker->kind_cursors[kind]; *cursor < exact->kinds[kind].count; ++*cursor) {
        int vehicle = exact->kind_vehicles[exact->kinds[kind].first + *cursor];
        if (picker->route_of_vehicles[vehicle] == NONE && picker->vehicle_claimed[vehicle] != picker->round)
            return vehicle;
    }
    return NONE;
}

typedef struct {
    double remoteness;
    int kind;
} Choice;

static int by_remoteness(const void *a, const void *b)
{
    const Choice *one = a, *other = b;
    return one->remoteness != other->remoteness ? COMPARE(one->remoteness, other->remoteness)
                                                : one->kind - other->kind;
}

/* The kinds that have a spare vehicle: first those that suit the anchor, and roughly the nearest first. */
static int rank_kinds(Picker *picker, int anchor, Choice *choices)
{
    const Problem *problem = picker->problem;
    const Stop *stop = &problem->stops[anchor];
    int kinds = problem->exact->kind_count, count = 0;
    int first =
        stop->pin.count ? problem->exact->kind_of[stop->pin.first] : random_below(&picker->random, kinds);
    for (int i = 0; i < kinds && count < KIND_SAMPLE; i++) {
        int kind = (first + i) % kinds, vehicle = first_spare(picker, kind);
        if (vehicle == NONE)
            continue;
        int start = problem_type(problem, vehicle)->start;
        Place at = problem->sketch[stop->place], home = start == NONE ? at : problem->sketch[start];
        double distance = hypot(at.x - home.x, at.y - home.y) + 1e-9;
        distance *= (1 + random_unit(&picker->random)) * (suits(problem, vehicle, anchor) ? 1 : 1e30);
        choices[count++] = (Choice){distance, kind};
    }
    qsort(choices, (size_t)count, sizeof *choices, by_remoteness);
    return count;
}

/* Two of each near kind, and the neighbourhood's share of the idle fleet for the stops that wait. */
static void claim_spares(Picker *picker, Neighbourhood *part)
{
    const Problem *problem = picker->problem;
    Choice choices[KIND_SAMPLE];
    int kinds = rank_kinds(picker, part->anchor, choices), waiting = 0, taken = 0;
    for (int i = 0; i < part->stop_count; i++)
        waiting += is_waiting(picker, part->stops[i]);
    double idle = problem->vehicle_count - picker->plan->route_count;
    int share = waiting ? (int)MIN(ceil(idle * waiting / picker->waiting_count), (double)waiting) : 0;
    int each = 2 + share;
    if (problem->objective == OBJECTIVE_MAKESPAN)
        each += part->vehicle_count;
    /* A first plan needs vehicles everywhere, so no neighbourhood may hold more than its share. */
    int most = MOST_SPARES;
    if (picker->options.placing && waiting < picker->waiting_count) {
        most = (int)MIN(ceil(idle * waiting / picker->waiting_count), (double)most);
        each = MIN(each, (most - 1) / CLAMP(kinds, 1, PLACING_KINDS) + 1);
    }
    for (int i = 0; i < kinds && (i < MOST_KINDS || taken < share); i++)
        for (int k = 0, vehicle;
             k < each && taken < most && (vehicle = first_spare(picker, choices[i].kind)) != NONE; k++) {
            picker->vehicle_claimed[vehicle] = picker->round;
            part->vehicles[part->vehicle_count++] = vehicle;
            taken++;
        }
}

/* The nearest kinds may all be wrong for a stop that waits. */
static void claim_specialists(Picker *picker, Neighbourhood *part)
{
    const Problem *problem = picker->problem;
    for (int i = 0, tries = 0; i < part->stop_count && tries < MOST_SPECIALISTS; i++) {
        int stop = part->stops[i], kinds = problem->exact->kind_count;
        bool suited = !is_waiting(picker, stop);
        for (int v = 0; !suited && v < part->vehicle_count; v++)
            suited = suits(problem, part->vehicles[v], stop);
        tries += !suited;
        for (int kind = 0; !suited && kind < kinds; kind++) {
            int vehicle = first_spare(picker, kind);
            if ((suited = vehicle != NONE && suits(problem, vehicle, stop))) {
                picker->vehicle_claimed[vehicle] = picker->round;
                part->vehicles[part->vehicle_count++] = vehicle;
            }
        }
    }
}

static void claim(Picker *picker, const Neighbourhood *part)
{
    for (int i = 0; i < part->vehicle_count; i++)
        picker->vehicle_claimed[part->vehicles[i]] = picker->round;
    for (int i = 0; i < part->stop_count; i++)
        picker->stop_claimed[part->stops[i]] = picker->round;
}

/* A group's further candidates share the spare vehicles of its `leader`, and may overlap anything. */
static Neighbourhood grow(Picker *picker, int anchor, int group, const Neighbourhood *leader)
{
    const PickOptions *options = &picker->options;
    Neighbourhood part = {picker->plan->round,   group, NONE, anchor, .vehicles = picker->vehicles,
                          .stops = picker->stops};
    picker->serial++;
    take(picker, &part, anchor);
    if (!route_of(picker, anchor) || random_below(&picker->random, 4) == 0)
        gather(picker, &part, options->size / 3, !leader, true);
    gather(picker, &part, options->size, !leader, false);
    if (!leader) {
        claim(picker, &part);
        claim_spares(picker, &part);
        claim_specialists(picker, &part);
    }
    for (int i = 0; leader && i < leader->vehicle_count; i++)
        if (picker->route_of_vehicles[leader->vehicles[i]] == NONE)
            part.vehicles[part.vehicle_count++] = leader->vehicles[i];
    part.seed = random_below(&picker->random, INT_MAX);
    /* The same for all, so that the workers end together. */
    double steps = options->effort * MIN(options->size, 2 * part.stop_count);
    part.steps = (int)MIN(ceil(steps), 1e9);
    part.heat = options->heat * cooling_heat(picker->problem, picker->plan);
    part.vehicles = CLONE(part.vehicles, part.vehicle_count);
    part.stops = CLONE(part.stops, part.stop_count);
    return part;
}

static int last_tried(const Picker *picker, int stop)
{
    return route_of(picker, stop) ? route_of(picker, stop)->tried : picker->plan->round - 1;
}

static int urgency(const Problem *problem, int stop)
{
    return 2 * problem->stops[stop].priority + problem_requires(problem, stop);
}

/* The most urgent first, and otherwise as they were. */
static void sort_waiting(Picker *picker)
{
    int firsts[2 * MAX_PRIORITY + 2] = {0}, count = picker->waiting_count;
    COPY(picker->stops, picker->waiting, count);
    for (int i = 0; i < count; i++)
        firsts[urgency(picker->problem, picker->stops[i])]++;
    for (int level = 0, left = count; level < COUNT_OF(firsts); level++)
        firsts[level] = left -= firsts[level];
    for (int i = 0; i < count; i++)
        picker->waiting[firsts[urgency(picker->problem, picker->stops[i])]++] = picker->stops[i];
}

/* With priorities, the first ten get as many turns as the next ninety. */
static int draw_waiting(Picker *picker)
{
    int count = picker->waiting_count;
    if (!picker->problem->exact->uses.priorities)
        return picker->waiting[random_below(&picker->random, count)];
    int index = (int)pow(count + 1, random_unit(&picker->random)) - 1;
    return picker->waiting[MIN(index, count - 1)];
}

/* The least recently tried of `rivals` unclaimed stops, or NONE. */
static int choose_anchor(Picker *picker, int rivals)
{
    int anchor = NONE;
    bool for_waiting = picker->waiting_count && random_below(&picker->random, 3) == 0;
    for (int tries = 0; tries < ANCHOR_TRIES && rivals; tries++) {
        int stop = for_waiting && tries < 4 ? draw_waiting(picker)
                                            : random_below(&picker->random, picker->problem->stop_count);
        if (is_claimed(picker, stop))
            continue;
        if (for_waiting && tries < 4)
            return stop;
        if (anchor == NONE || last_tried(picker, stop) < last_tried(picker, anchor))
            anchor = stop;
        rivals--;
    }
    return anchor;
}

/* Cuts the plan evenly, and gives each worker the same number of pieces. */
static void fill_defaults(PickOptions *options, const Problem *problem, const Plan *plan)
{
    int stops = problem->stop_count, routes = plan->route_count, size = options->size;
    if (!size) {
        size = (int)(stops > LONG_ROUTE * PART_STOPS * MAX(routes, 1) && routes ? STRETCH_STOPS : PART_STOPS);
        int pieces = MAX((stops + size / 2) / size, 1), most = MIN(stops / FEWEST_STOPS, routes / 4);
        pieces = MAX(pieces, MIN(options->workers, most));
        size = options->groups || options->placing ? MIN(size, stops) : (stops + pieces - 1) / pieces;
    }
    options->size = CLAMP(size, 1, MIN(stops, MAX_LOCAL_STOPS));
    if (!options->groups) {
        int pieces = MAX((stops + options->size / 2) / options->size, 1), workers = options->workers;
        int most =
            problem->exact->uses.windows ? GROUPS_A_WORKER / 3 : GROUPS_A_WORKER; /* its steps are slower */
        int each = CLAMP((int)(PART_COVER * pieces) / workers, 1, most);
        options->groups = MIN(each * workers, pieces);
    }
    if (options->effort > 0)
        return;
    /* A tiny round would be all overhead. With several workers it costs more, as all wait for the last. */
    options->effort = MAX(PART_EFFORT, MIN(FEWEST_STEPS, MOST_EFFORT * stops) / (double)options->size);
    if (options->workers > 1 && stops > FEWEST_STOPS)
        options->effort *= CLAMP(6.0 * options->workers / options->groups, 1.0, 2.0);
}

static void pick_leaders(Picker *picker, int rivals, Parts *leaders)
{
    const PickOptions *options = &picker->options;
    for (int i = 0; i < (options->placing ? picker->waiting_count : options->groups); i++) {
        int anchor = options->placing ? picker->waiting[i] : choose_anchor(picker, rivals);
        if (anchor != NONE && !is_claimed(picker, anchor))
            APPEND(leaders->items, leaders->count, leaders->capacity,
                   grow(picker, anchor, leaders->count, NULL));
    }
}

void picker_pick(Picker *picker, const Plan *plan, PickOptions options, Parts *parts)
{
    const Problem *problem = picker->problem;
    if (!problem->stop_count || !problem->vehicle_count)
        return;
    int rivals = options.groups ? 1 : 4;
    fill_defaults(&options, problem, plan);
    picker->plan = plan;
    picker->options = options;
    picker->round++;
    picker->random = random_seeded((uint64_t)plan->seed, (uint64_t)plan->round);
    picker->route_of_stops = plan_route_of_stops(problem, plan);
    picker->route_of_vehicles = plan_route_of_vehicles(problem, plan);
    memset(picker->kind_cursors, 0, (size_t)problem->exact->kind_count * sizeof(int));
    picker->waiting_count = 0;
    for (int stop = 0; stop < problem->stop_count; stop++)
        if (is_waiting(picker, stop))
            picker->waiting[picker->waiting_count++] = stop;
    if (options.placing || problem->exact->uses.priorities) {
        random_shuffle(&picker->random, picker->waiting, picker->waiting_count);
        sort_waiting(picker);
    }

    Parts leaders = {0};
    pick_leaders(picker, rivals, &leaders);
    for (int group = 0; group < leaders.count; group++) {
        APPEND(parts->items, parts->count, parts->capacity, leaders.items[group]);
        for (int i = 1; i < options.candidates; i++) {
            int anchor = random_below(&picker->random, problem->stop_count);
            APPEND(parts->items, parts->count, parts->capacity,
                   grow(picker, anchor, group, &leaders.items[group]));
        }
    }
    free(leaders.items);
    free(picker->route_of_stops);
    free(picker->route_of_vehicles);
}
