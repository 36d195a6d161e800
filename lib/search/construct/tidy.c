#include "search/construct/tidy.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "model/geometry.h"
#include "search/tuning.h"

typedef struct {
    const Problem *problem;
    Plan *plan;
    Pricer *pricer;
    int *doors;
    int *route_of;
    Visit *scratch[2];
    int64_t work; /* the visits that may still be priced */
} Tidier;

static Score score_of(Tidier *tidier, const Route *routes, int count, bool *legal)
{
    Score score = {0};
    for (const Route *route = routes; route < routes + count; route++) {
        Price price = route_price(tidier->pricer, route->vehicle, route->visits, route->count);
        score = score_join(score, score_route(tidier->problem, price));
        *legal &= !price.broken && plan_check_route(tidier->problem, route, &(Error){0});
        tidier->work -= route->count;
    }
    return score;
}

/* Takes the `new` routes in place of those at `indices` if they are no worse, and save at least `saving` of
 * time out. Legs are rounded one by one, so equal costs may differ in their last digits. */
static bool take_if_free(Tidier *tidier, const int *indices, const Route *new, int count, Ticks saving)
{
    Route old[2] = {tidier->plan->routes[indices[0]], tidier->plan->routes[indices[count - 1]]};
    bool legal = true;
    Score before = score_of(tidier, old, count, &legal), after = score_of(tidier, new, count, &legal);
    Ticks noise = before.duration / 1000000000;
    if (!legal || after.cost > before.cost + before.cost / 1000000000 ||
        after.makespan > before.makespan + noise ||
        after.duration > before.duration + (saving ? -saving - noise : noise))
        return false;
    for (int i = 0; i < count; i++) {
        Route *route = &tidier->plan->routes[indices[i]];
        free(route->visits);
        route->visits = CLONE(new[i].visits, route->count = new[i].count);
        for (int k = 0; k < route->count; k++)
            if (is_stop(route->visits[k]))
                tidier->route_of[route->visits[k]] = indices[i];
    }
    return true;
}

static int door_of(const Tidier *tidier, Visit visit)
{
    return is_stop(visit) ? tidier->doors[tidier->problem->stops[visit].place] : NONE;
}

/* The stop and those that its route serves at the same door without driving on. */
static Span call_of(const Tidier *tidier, int stop)
{
    const Route *route = &tidier->plan->routes[tidier->route_of[stop]];
    int first = 0, door = door_of(tidier, stop);
    while (route->visits[first] != stop)
        first++;
    int end = first + 1;
    while (first > 0 && door_of(tidier, route->visits[first - 1]) == door)
        first--;
    while (end < route->count && door_of(tidier, route->visits[end]) == door)
        end++;
    return (Span){first, end - first};
}

/* Moves the call of one stop to just before or after that of another at the same door. */
static bool join_calls(Tidier *tidier, int moving, int staying, bool after)
{
    int indices[] = {tidier->route_of[moving], tidier->route_of[staying]},
        count = 1 + (indices[0] != indices[1]);
    const Route *from = &tidier->plan->routes[indices[0]];
    Span call = call_of(tidier, moving), target = call_of(tidier, staying);
    tidier->work -= call.first + call.count + target.first + target.count;
    if (count == 1 && call.first == target.first)
        return true;
    Route new[2];
    for (int i = 0; i < count; i++) {
        const Route *old = &tidier->plan->routes[indices[i]];
        new[i] = (Route){old->vehicle, .visits = tidier->scratch[i]};
        for (int k = 0; k <= old->count; k++) {
            if (i == count - 1 && k == target.first + after * target.count) {
                COPY(new[i].visits + new[i].count, from->visits + call.first, call.count);
                new[i].count += call.count;
            }
            if (k < old->count && (i || k < call.first || k >= call.first + call.count))
                new[i].visits[new[i].count++] = old->visits[k];
        }
    }
    return take_if_free(tidier, indices, new, count, 0);
}

static void join_doors(Tidier *tidier)
{
    const Problem *problem = tidier->problem;
    /* A list of stops for each door. An entry is the stop's index plus 1, so that 0 ends the list. */
    int *last = NEW(int, problem->place_count), *earlier = NEW(int, problem->stop_count);
    for (int stop = 0; stop < problem->stop_count; stop++) {
        if (tidier->route_of[stop] == NONE)
            continue;
        earlier[stop] = last[door_of(tidier, stop)];
        last[door_of(tidier, stop)] = stop + 1;
        bool joined = false;
        for (int other = earlier[stop] - 1, tries = 0;
             !joined && other != NONE && tries < TIDY_NEIGHBOURS && tidier->work > 0;
             other = earlier[other] - 1, tries++)
            joined = join_calls(tidier, stop, other, true) || join_calls(tidier, stop, other, false) ||
                     join_calls(tidier, other, stop, false) || join_calls(tidier, other, stop, true);
    }
    free(last);
    free(earlier);
}

void tidy_routes(const Problem *problem, Plan *plan)
{
    Arena arena = {0};
    Tidier tidier = {problem,
                     plan,
                     pricer_new(problem),
                     geometry_doors(problem, &arena),
                     plan_route_of_stops(problem, plan),
                     {ARENA_NEW(&arena, Visit, 2 * problem->stop_count),
                      ARENA_NEW(&arena, Visit, 2 * problem->stop_count)},
                     TIDY_WORK};
    join_doors(&tidier);
    for (int r = 0; problem->exact->uses.windows && r < plan->route_count; r++) {
        Route reversed = {plan->routes[r].vehicle, plan->routes[r].count, .visits = tidier.scratch[0]};
        for (int i = 0; i < reversed.count; i++)
            reversed.visits[i] = plan->routes[r].visits[reversed.count - 1 - i];
        take_if_free(&tidier, &r, &reversed, 1, 1);
    }
    plan_tidy(plan);
    pricer_free(tidier.pricer);
    free(tidier.route_of);
    arena_free(&arena);
}
