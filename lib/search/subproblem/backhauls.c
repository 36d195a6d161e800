/* Where all vans deliver first and every stop delivers or collects, the two loads are never aboard together.
 * The collections then count as further kinds of load, and a leg from a collection to a delivery as
 * unreachable. What is left is a problem of capacities alone, which the board can serve. */
#include "search/rules.h"
#include "search/subproblem/subproblem.h"

void backhauls_recast(Subproblem *sub)
{
    const Problem *problem = sub->problem;
    Uses rest = sub->uses;
    rest.pickups = rest.deliveries_first = false;
    bool suits = sub->uses.deliveries_first && rules_allow(&rest, ON_BOARD | IN_ONE_TRIP | ON_PLAIN_CLOCK) &&
                 !rest.intricate_breaks && 2 * sub->load_count <= MAX_LOADS &&
                 sub->first_depot == sub->stop_count;
    int collecting = problem_type(problem, sub->vans->vehicle)->deliveries_first;
    for (const Van *van = sub->vans; van < sub->vans + sub->van_count; van++)
        suits &= problem_type(problem, van->vehicle)->deliveries_first == collecting;
    for (int node = 0; suits && node < sub->stop_count; node++)
        suits = visit_delivers(problem, sub->stops[node]) || visit_collects(problem, sub->stops[node]);
    if (!suits || !collecting)
        return;
    sub->uses = rest;
    sub->backhauls = collecting;
    sub->asymmetric = true;
}

static void bar_leg(Subproblem *sub, int from, int to)
{
    for (Table *table = sub->tables; table < sub->tables + sub->table_count; table++)
        table->from[from * sub->stride + to] = table->to[to * sub->stride + from] = BARRED;
}

static void bar_legs(Subproblem *sub)
{
    int *deliveries = ARENA_NEW(sub->arena, int, sub->stop_count), count = 0;
    for (int node = 0; node < sub->stop_count; node++)
        if (node_has_any(sub, sub->deliveries, node))
            deliveries[count++] = node;
    for (int node = 0; node < sub->stop_count; node++) {
        if (!node_has_any(sub, sub->pickups, node))
            continue;
        for (int i = 0; i < count; i++)
            bar_leg(sub, node, deliveries[i]);
        for (int depot = sub->first_depot;
             sub->backhauls == COLLECT_AFTER_SOME_DELIVERY && !node_has_any(sub, sub->deliveries, node) &&
             depot < sub->first_reload;
             depot++)
            bar_leg(sub, depot, node);
    }
}

void backhauls_build(Subproblem *sub)
{
    int loads = sub->load_count;
    bar_legs(sub);
    Load *amounts = ARENA_NEW(sub->arena, Load, 2 * loads * sub->node_count);
    for (int node = 0; node < sub->node_count; node++) {
        COPY(amounts + 2 * loads * node, sub->deliveries + loads * node, loads);
        COPY(amounts + 2 * loads * node + loads, sub->pickups + loads * node, loads);
    }
    sub->deliveries = amounts;
    sub->pickups = ARENA_NEW(sub->arena, Load, 2 * loads * sub->node_count);
    sub->load_count = 2 * loads;
    for (Van *van = sub->vans; van < sub->vans + sub->van_count; van++) {
        Load *capacity = ARENA_NEW(sub->arena, Load, 2 * loads);
        for (int load = 0; load < 2 * loads; load++) {
            capacity[load] = van->capacity[load % loads];
            van->overload_rate[load] = INFINITY;
        }
        van->capacity = capacity;
    }
}
