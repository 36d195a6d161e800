/* Which tours a round works on. */
#include <stdlib.h>

#include "base/numbers.h"
#include "base/random.h"
#include "cross/cross.h"

/* All that the vehicle has not begun or, if that is too much, a random stretch of it. */
static void add_route(Neighbourhood *part, const Problem *problem, const Route *route, Random *random)
{
    int first = MIN(problem->vehicles[route->vehicle].begun.count, route->count);
    int size = MIN(route->count - first, (int)MAX_STRETCH);
    first += random_below(random, route->count - first - size + 1);
    part->vehicles[part->vehicle_count++] = route->vehicle;
    for (int i = first; i < first + size; i++)
        if (route->visits[i] != RELOAD)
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
    add_route(&part, problem, first, random);
    if (second)
        add_route(&part, problem, second, random);
    return part;
}

static Random round_random(const Plan *plan)
{
    return random_seeded((uint64_t)plan->seed, (uint64_t)plan->round);
}

/* With one route they are the same. */
static void find_extremes(const Problem *problem, const Plan *plan, const Route **longest,
                          const Route **shortest)
{
    Pricer *pricer = pricer_new(problem);
    Ticks most = -1, least = ENDLESS;
    *longest = *shortest = plan->routes;
    for (const Route *route = plan->routes; route < plan->routes + plan->route_count; route++) {
        Ticks duration = route_price(pricer, route->vehicle, route->visits, route->count).duration;
        if (duration > most) {
            most = duration;
            *longest = route;
        }
        if (duration <= least) {
            least = duration;
            *shortest = route;
        }
    }
    pricer_free(pricer);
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

static bool is_stuck(const Plan *plan, const Route *longest)
{
    for (int r = 0; r < plan->route_count; r++)
        if (plan->routes[r].changed == plan->round)
            return false;
    return plan->round > 0 && longest->tried == plan->round;
}

bool cross_choose_extremes(const Problem *problem, const Plan *plan, int perturbations, Neighbourhood *part)
{
    if (!plan->route_count)
        return false;
    Random random = round_random(plan);
    const Route *longest, *shortest;
    find_extremes(problem, plan, &longest, &shortest);
    if (!is_stuck(plan, longest)) {
        Route spare = {.vehicle = random_spare(problem, plan, &random)};
        const Route *partner = spare.vehicle != NONE ? &spare : shortest != longest ? shortest : NULL;
        *part = part_of(problem, plan, longest, partner, &random);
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

bool cross_choose_untried(const Problem *problem, const Plan *plan, Neighbourhood *part)
{
    Random random = round_random(plan);
    for (int r = 0; r < plan->route_count; r++)
        if (!plan->routes[r].tried) {
            *part = part_of(problem, plan, &plan->routes[r], NULL, &random);
            return true;
        }
    return false;
}
