/* Growing one neighbourhood from its anchor. */
#include <stdlib.h>

#include "base/numbers.h"
#include "search/select/picker.h"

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
            if (picker->stop_taken[stop] != picker->serial &&
                !(exclusive && picker_has_claimed(picker, stop)) &&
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
            if (picker_has_claimed(picker, stop) || (left <= 0 && !picker_route_of(picker, stop)))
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
