#include "search/select/extremes.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "base/random.h"
#include "search/subproblem/subproblem.h"

/* All that the vehicle has not begun or, if that is more than `most`, a random stretch of it. */
static void add_route(Neighbourhood *part, const Problem *problem, const Route *route, int most,
                      Random *random)
{
    int first = MIN(problem->vehicles[route->vehicle].begun.count, route->count);
    int size = MIN(route->count - first, most);
    first += random_below(random, route->count - first - size + 1);
    part->vehicles[part->vehicle_count++] = route->vehicle;
    for (int i = first; i < first + size; i++)
        if (route->visits[i] >= 0)
            part->stops[part->stop_count++] = route->visits[i];
}

/* `second` may be NULL. */
static Neighbourhood part_of(const Problem *problem, const Plan *plan, const Route *first,
                             const Route *second, Random *random)
{
    Neighbourhood part = {.round = plan->round,
                          .rank = NONE,
                          .anchor = first->visits[0],
                          .seed = random_below(random, INT_MAX),
                          .vehicles = NEW(int, 2),
                          .stops = NEW(int, first->count + (second ? second->count : 0))};
    int others = second ? MIN(second->count, MAX_SUBPROBLEM_STOPS / 2) : 0;
    add_route(&part, problem, first, MAX_SUBPROBLEM_STOPS - others, random);
    if (second)
        add_route(&part, problem, second, MAX_SUBPROBLEM_STOPS - part.stop_count, random);
    return part;
}

static Random round_random(const Plan *plan)
{
    return random_seeded((uint64_t)plan->seed, (uint64_t)plan->round);
}

static Ticks *new_durations(const Problem *problem, const Plan *plan)
{
    Pricer *pricer = pricer_new(problem);
    Ticks *durations = NEW(Ticks, plan->route_count);
    for (int r = 0; r < plan->route_count; r++) {
        const Route *route = &plan->routes[r];
        durations[r] = route_price(pricer, route->vehicle, route->visits, route->count).duration;
    }
    pricer_free(pricer);
    return durations;
}

/* The longest route, and the shortest other one that no round has tried since round `since`, or NULL. */
static void find_extremes(const Problem *problem, const Plan *plan, int since, const Route **longest,
                          const Route **shortest)
{
    Ticks *durations = new_durations(problem, plan);
    int most = 0, least = NONE;
    for (int r = 0; r < plan->route_count; r++)
        if (durations[r] > durations[most])
            most = r;
    for (int r = 0; r < plan->route_count; r++)
        if (r != most && plan->routes[r].tried <= since && (least == NONE || durations[r] < durations[least]))
            least = r;
    *longest = &plan->routes[most];
    *shortest = least == NONE ? NULL : &plan->routes[least];
    free(durations);
}

/* A vehicle without a route, or NONE. */
static int random_spare(const Problem *problem, const Plan *plan, Random *random)
{
    int *route_of = plan_route_of_vehicles(problem, plan), spare = NONE;
    for (int vehicle = 0, seen = 0; vehicle < problem->vehicle_count; vehicle++)
        if (route_of[vehicle] == NONE && random_below(random, ++seen) == 0)
            spare = vehicle;
    free(route_of);
    return spare;
}

static int last_change(const Plan *plan)
{
    int last = 0;
    for (int r = 0; r < plan->route_count; r++)
        last = MAX(last, plan->routes[r].changed);
    return last;
}

bool select_extremes(const Problem *problem, const Plan *plan, int perturbations, Neighbourhood *part)
{
    if (!plan->route_count)
        return false;
    Random random = round_random(plan);
    int since = last_change(plan);
    const Route *longest, *shortest;
    find_extremes(problem, plan, since, &longest, &shortest);
    bool fresh = longest->tried <= since;
    Route spare = {.vehicle = fresh ? random_spare(problem, plan, &random) : NONE};
    if (fresh || shortest) {
        *part = part_of(problem, plan, longest, spare.vehicle != NONE ? &spare : shortest, &random);
        return true;
    }
    if (plan->steps >= perturbations || plan->route_count < 2 || !plan_anneals(plan))
        return false;
    int first = random_below(&random, plan->route_count);
    int second = (first + 1 + random_below(&random, plan->route_count - 1)) % plan->route_count;
    *part = part_of(problem, plan, &plan->routes[first], &plan->routes[second], &random);
    part->heat = 1;
    part->steps = 1;
    return true;
}

bool select_untried(const Problem *problem, const Plan *plan, Neighbourhood *part)
{
    Random random = round_random(plan);
    for (int r = 0; r < plan->route_count; r++)
        if (!plan->routes[r].tried) {
            *part = part_of(problem, plan, &plan->routes[r], NULL, &random);
            return true;
        }
    return false;
}
