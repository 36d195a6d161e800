/* Which nodes and vans a neighbourhood has. */
#include "search/subproblem/subproblem.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "search/rules.h"

enum {
    SLOTS = 4 * MAX_SUBPROBLEM_STOPS,
    PENDING_RELOAD = -1,
};

/* The node of each free stop, by open addressing: an array over all stops would cost more than the search. */
typedef struct {
    int16_t nodes[SLOTS]; /* one above the node; 0 is empty */
} Index;

static int16_t *find_slot(Index *index, const Subproblem *sub, int stop)
{
    unsigned slot = (unsigned)stop * 2654435761U >> 19;
    while (index->nodes[slot] && sub->stops[index->nodes[slot] - 1] != stop)
        slot = (slot + 1) % SLOTS;
    return &index->nodes[slot];
}

static const Route *find_route(const Plan *plan, int vehicle)
{
    static const Route EMPTY = {0};
    int low = 0, high = plan->route_count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (plan->routes[middle].vehicle < vehicle)
            low = middle + 1;
        else
            high = middle;
    }
    return low < plan->route_count && plan->routes[low].vehicle == vehicle ? &plan->routes[low] : &EMPTY;
}

static void index_stops(Index *index, const Subproblem *sub)
{
    *index = (Index){0};
    for (int node = 0; node < sub->stop_count; node++)
        *find_slot(index, sub, sub->stops[node]) = (int16_t)(node + 1);
}

/* A listed stop is not free if it is begun, on a vehicle beyond the limit, or nowhere. */
static void list_free_stops(Subproblem *sub, Index *index, const Plan *plan, const Neighbourhood *part)
{
    sub->stop_count = MIN(part->stop_count, MAX_SUBPROBLEM_STOPS);
    sub->stops = ARENA_NEW(sub->arena, int, sub->stop_count);
    COPY(sub->stops, part->stops, sub->stop_count);
    index_stops(index, sub);
    bool *held = ARENA_NEW(sub->arena, bool, sub->stop_count + 1);
    for (int v = 0; v < part->vehicle_count; v++) {
        const Route *route = find_route(plan, part->vehicles[v]);
        int count = v < sub->van_count ? sub->problem->vehicles[part->vehicles[v]].begun.count : INT_MAX;
        for (int i = 0; i < MIN(count, route->count); i++)
            held[*find_slot(index, sub, route->visits[i])] = true;
    }
    int kept = 0;
    for (int node = 0; node < sub->stop_count; node++)
        if (!held[node + 1] && !sub->problem->stops[sub->stops[node]].bad_position)
            sub->stops[kept++] = sub->stops[node];
    if (kept < sub->stop_count) {
        sub->stop_count = kept;
        index_stops(index, sub);
    }
}

static void add_run(Subproblem *sub, Van *van, const int *visits, int count)
{
    sub->runs[(sub->first_depot - sub->stop_count) / 2] =
        (FrozenRun){visits, count, sub->problem->vehicles[van->vehicle].type};
    van->nodes[van->node_count++] = sub->first_depot++;
    van->nodes[van->node_count++] = sub->first_depot++;
}

/* A run ends with its trip, except that whole frozen trips in a row are one run. */
static int run_end(Subproblem *sub, Index *index, const Route *route, int first)
{
    bool whole = first == 0 || !is_stop(route->visits[first - 1]);
    int end = first, last_reload = NONE;
    for (; end < route->count && !*find_slot(index, sub, route->visits[end]); end++) {
        if (is_stop(route->visits[end]))
            continue;
        if (!whole)
            return end;
        last_reload = end;
    }
    return last_reload == NONE ? end : last_reload;
}

static void list_route(Subproblem *sub, Index *index, Van *van, const Route *route)
{
    int begun = sub->problem->vehicles[van->vehicle].begun.count;
    van->nodes = ARENA_NEW(sub->arena, int, 2 * route->count);
    for (int i = 0, end; i < route->count; i = end) {
        int node = !is_stop(route->visits[i]) ? PENDING_RELOAD : *find_slot(index, sub, route->visits[i]) - 1;
        end = i + 1;
        if (!is_stop(route->visits[i]) || node >= 0) {
            van->nodes[van->node_count++] = node;
        } else {
            end = run_end(sub, index, route, i);
            add_run(sub, van, route->visits + i, end - i);
        }
        if (i < begun)
            van->begun = van->node_count;
    }
    van->begun += begun > route->count; /* it is on its way back, so a reload comes next */
}

static int depot_node(Subproblem *sub, int place)
{
    int node = sub->first_depot;
    while (node < sub->node_count && sub->places[node] != place)
        node++;
    sub->places[node] = place;
    sub->node_count = MAX(sub->node_count, node + 1);
    return node;
}

static int reload_node(Subproblem *sub, const Van *van)
{
    const VehicleType *type = problem_type(sub->problem, van->vehicle);
    for (const Van *other = sub->vans; other < van; other++) {
        const VehicleType *known = problem_type(sub->problem, other->vehicle);
        if (known->reload_at == type->reload_at && known->reload_time == type->reload_time)
            return other->reload;
    }
    sub->places[sub->node_count] = type->reload_at;
    return sub->node_count++;
}

static void list_places(Subproblem *sub)
{
    const Problem *problem = sub->problem;
    sub->places = ARENA_NEW(sub->arena, int, sub->first_depot + 3 * sub->van_count);
    for (int node = 0; node < sub->stop_count; node++)
        sub->places[node] = problem->stops[sub->stops[node]].place;
    for (int node = sub->stop_count; node < sub->first_depot; node += 2) {
        const FrozenRun *run = &sub->runs[(node - sub->stop_count) / 2];
        sub->places[node] = problem->stops[run->visits[0]].place;
        sub->places[node + 1] = problem->stops[run->visits[run->count - 1]].place;
    }
    sub->node_count = sub->first_depot;
    for (Van *van = sub->vans; van < sub->vans + sub->van_count; van++) {
        van->start = depot_node(sub, problem_type(problem, van->vehicle)->start);
        van->end = depot_node(sub, problem_type(problem, van->vehicle)->end);
    }
    sub->first_reload = sub->node_count;
    for (Van *van = sub->vans; van < sub->vans + sub->van_count; van++) {
        van->reload = reload_node(sub, van);
        for (int i = 0; i < van->node_count; i++)
            if (van->nodes[i] == PENDING_RELOAD)
                van->nodes[i] = van->reload;
    }
    sub->stride = padded(sub->node_count);
}

Subproblem subproblem_new(Arena *arena, const Problem *problem, const Plan *plan, const Neighbourhood *part,
                          Aim aim, bool verified)
{
    const Uses *uses = &problem->exact->uses;
    Subproblem sub = {.arena = arena, .problem = problem, .aim = aim, .load_count = problem->load_count};
    Index index;
    sub.van_count = MIN(part->vehicle_count, MAX_SUBPROBLEM_VEHICLES);
    sub.vans = ARENA_NEW(arena, Van, sub.van_count);
    list_free_stops(&sub, &index, plan, part);
    sub.first_depot = sub.stop_count;
    sub.runs = ARENA_NEW(arena, FrozenRun, 3 * (sub.stop_count + sub.van_count));
    for (int v = 0; v < sub.van_count; v++) {
        Van *van = &sub.vans[v];
        van->vehicle = part->vehicles[v];
        van->kind = problem->exact->kind_of[van->vehicle];
        sub.mixed |= van->kind != sub.vans[0].kind;
        list_route(&sub, &index, van, find_route(plan, van->vehicle));
    }
    list_places(&sub);
    bool has_runs = sub.first_depot > sub.stop_count;
    sub.verified = verified || sub.stop_count <= FEW_STOPS ||
                   !rules_allow(problem, has_runs ? IN_FROZEN_RUNS : ON_TOURS);
    subproblem_choose_tables(&sub);
    subproblem_fill_tables(&sub);
    subproblem_build(&sub);
    sub.simple = rules_allow(problem, IN_ONE_TRIP);
    sub.reversible =
        !uses->windows && !(has_runs && (problem->asymmetric || !rules_allow(problem, IN_FROZEN_RUNS)));
    return sub;
}

int subproblem_visits(const Subproblem *sub, const int32_t *nodes, int count, int *visits)
{
    int written = 0;
    for (int i = 0; i < count; i++) {
        int node = nodes[i];
        if (node < sub->stop_count || node >= sub->first_depot) {
            visits[written++] = node < sub->stop_count ? sub->stops[node] : RELOAD;
            continue;
        }
        const FrozenRun *run = &sub->runs[(node - sub->stop_count) / 2];
        bool backwards = nodes[++i] < node;
        for (int k = 0; k < run->count; k++)
            visits[written++] = run->visits[backwards ? run->count - 1 - k : k];
    }
    return written;
}
