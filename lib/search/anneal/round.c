#include "search/anneal/round.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "base/parallel.h"
#include "model/bound.h"
#include "search/select/cooling.h"

void workers_free(Workers *pool)
{
    for (int i = 0; pool->arenas && i < pool->count; i++)
        arena_free(&pool->arenas[i]);
    free(pool->arenas);
    free(pool->solo_times);
    *pool = (Workers){.count = pool->count};
}

typedef struct {
    int group, rank, index;
} Entry;

static int by_group_and_rank(const void *a, const void *b)
{
    const Entry *one = a, *other = b;
    if (one->group != other->group)
        return COMPARE(one->group, other->group);
    return one->rank != other->rank ? COMPARE(one->rank, other->rank) : one->index - other->index;
}

/* Marks the part's vehicles and stops, unless one is marked already. */
static bool claim(bool *vehicles, bool *stops, const Neighbourhood *part)
{
    for (int i = 0; i < part->vehicle_count; i++)
        if (vehicles[part->vehicles[i]])
            return false;
    for (int i = 0; i < part->stop_count; i++)
        if (stops[part->stops[i]])
            return false;
    for (int i = 0; i < part->vehicle_count; i++)
        vehicles[part->vehicles[i]] = true;
    for (int i = 0; i < part->stop_count; i++)
        stops[part->stops[i]] = true;
    return true;
}

int round_choose(const Problem *problem, const Neighbourhood *parts, int count, int *chosen)
{
    Entry *entries = NEW(Entry, count);
    bool *claimed = NEW(bool, problem->vehicle_count + problem->stop_count);
    int taken = 0;
    for (int i = 0; i < count; i++)
        entries[i] = (Entry){parts[i].group, parts[i].rank == NONE ? INT_MAX : parts[i].rank, i};
    qsort(entries, (size_t)count, sizeof *entries, by_group_and_rank);
    for (const Entry *entry = entries; entry < entries + count; entry++)
        if ((!taken || parts[chosen[taken - 1]].group != entry->group) &&
            (parts[entry->index].base ||
             claim(claimed, claimed + problem->vehicle_count, &parts[entry->index])))
            chosen[taken++] = entry->index;
    free(entries);
    free(claimed);
    return taken;
}

typedef struct {
    Workers *pool;
    const Problem *problem;
    const Plan *plan;
    const Neighbourhood *parts;
    int copies;
    Aim aim;
    Outcome *outcomes;
} Round;

/* The base without the routes that break a rule. The caller frees it. */
static Plan legal_routes(const Problem *problem, const Plan *base)
{
    Plan plan = {0};
    Pricer *pricer = pricer_new(problem);
    for (const Route *route = base->routes; route < base->routes + base->route_count; route++)
        if (!route_price(pricer, route->vehicle, route->visits, route->count).broken)
            plan_add_route(&plan, route->vehicle, route->visits, route->count);
    pricer_free(pricer);
    plan_sort(&plan);
    return plan;
}

/* Its patch also has the routes that were not searched. */
static Outcome anneal_base(Arena *arena, const Round *round, const Neighbourhood *part)
{
    const Problem *problem = round->problem;
    Plan base = legal_routes(problem, part->base);
    Aim aim = round->aim;
    aim.thinning = cooling_is_thinning(problem, round->plan, part->member, base.route_count);
    Outcome outcome = anneal(arena, problem, &base, part, aim, false);
    Patch *patch = &outcome.last;
    int *route_of = plan_route_of_vehicles(problem, &base);
    for (const Route *route = patch->routes; route < patch->routes + patch->route_count; route++) {
        if (route_of[route->vehicle] != NONE)
            base.routes[route_of[route->vehicle]].count = 0;
        plan_add_route(&base, route->vehicle, route->visits, route->count);
    }
    free(route_of);
    plan_tidy(&base);
    patch_free(patch);
    *patch = (Patch){part->round,          base.routes,   base.route_count,      .cost = UNPRICED,
                     .steps = part->steps, .whole = true, .member = part->member};
    return outcome;
}

static void solve_one(void *context, int item, int worker)
{
    Round *round = context;
    Neighbourhood part = round->parts[item / round->copies];
    part.seed ^= (int)((unsigned)(item % round->copies) * 2654435761U >> 1);
    /* Peaks of several neighbourhoods together are seldom a run's best plan; that of the whole often is. */
    bool whole = part.stop_count == round->problem->stop_count;
    Arena *arena = &round->pool->arenas[worker];
    round->outcomes[item] = part.base ? anneal_base(arena, round, &part)
                                      : anneal(arena, round->problem, round->plan, &part, round->aim, whole);
    round->outcomes[item].last.tactic = part.tactic;
}

static bool aim_at_makespan(Workers *pool, const Problem *problem, const Plan *plan, Aim *aim, Error *error)
{
    Price *prices = NEW(Price, plan->route_count);
    Score score;
    bool ok = plan_price(NULL, problem, plan, prices, &score, error);
    pool->solo_times = pool->solo_times ? pool->solo_times : bound_solo_times(problem);
    Ticks bound = bound_of_stops(pool->solo_times, plan), rounding = bound / 1000000000;
    if (ok)
        *aim =
            cooling_makespan_aim(problem, plan, prices, !score.missing && score.makespan <= bound + rounding);
    free(prices);
    return ok;
}

Outcome *round_solve(Workers *pool, const Problem *problem, const Plan *plan, const Neighbourhood *parts,
                     int count, int copies, Error *error)
{
    Aim aim = cooling_aim(problem, plan);
    Score score;
    if (plan_is_balancing(problem, plan)) {
        if (!plan_score(problem, plan, &score, error))
            return NULL;
        aim = cooling_balance_aim(problem, plan, score);
    }
    if (problem->objective == OBJECTIVE_MAKESPAN && !aim_at_makespan(pool, problem, plan, &aim, error))
        return NULL;
    pool->arenas = pool->arenas ? pool->arenas : NEW(Arena, pool->count);
    Round round = {pool, problem, plan, parts, copies, aim, NEW(Outcome, count * copies)};
    parallel_for(count * copies, pool->count, solve_one, &round);
    return round.outcomes;
}

const Outcome *round_best_copy(const Outcome *copies, int count)
{
    const Outcome *best = copies;
    for (const Outcome *copy = copies + 1; copy < copies + count; copy++)
        if (copy->importance < best->importance ||
            (copy->importance == best->importance && copy->change < best->change))
            best = copy;
    return best;
}

void round_free(Outcome *outcomes, int count)
{
    for (int i = 0; outcomes && i < count; i++) {
        patch_free(&outcomes[i].last);
        patch_free(&outcomes[i].peak);
    }
    free(outcomes);
}
