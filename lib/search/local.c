/* Which nodes and vans a neighbourhood has. */
#include "search/local.h"

#include <stdlib.h>

#include "base/numbers.h"

enum {
    SLOTS = 4 * MAX_LOCAL_STOPS,
    PENDING_RELOAD = -1,
};

/* The node of each free stop, by open addressing: an array over all stops would cost more than the search. */
typedef struct {
    int16_t nodes[SLOTS]; /* one above the node; 0 is empty */
} Index;

static int16_t *find_slot(Index *index, const Local *local, int stop)
{
    unsigned slot = (unsigned)stop * 2654435761U >> 19;
    while (index->nodes[slot] && local->stops[index->nodes[slot] - 1] != stop)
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

static void index_stops(Index *index, const Local *local)
{
    *index = (Index){0};
    for (int node = 0; node < local->stop_count; node++)
        *find_slot(index, local, local->stops[node]) = (int16_t)(node + 1);
}

/* A listed stop is not free if it is begun, or on a vehicle beyond the limit. */
static void list_free_stops(Local *local, Index *index, const Plan *plan, const Neighbourhood *part)
{
    local->stop_count = MIN(part->stop_count, MAX_LOCAL_STOPS);
    local->stops = ARENA_NEW(local->arena, int, local->stop_count);
    COPY(local->stops, part->stops, local->stop_count);
    index_stops(index, local);
    bool *held = ARENA_NEW(local->arena, bool, local->stop_count + 1);
    for (int v = 0; v < part->vehicle_count; v++) {
        const Route *route = find_route(plan, part->vehicles[v]);
        int count = v < local->van_count ? local->problem->vehicles[part->vehicles[v]].begun.count : INT_MAX;
        for (int i = 0; i < MIN(count, route->count); i++)
            held[*find_slot(index, local, route->visits[i])] = true;
    }
    int kept = 0;
    for (int node = 0; node < local->stop_count; node++)
        if (!held[node + 1])
            local->stops[kept++] = local->stops[node];
    if (kept < local->stop_count) {
        local->stop_count = kept;
        index_stops(index, local);
    }
}

static void add_run(Local *local, Van *van, const int *visits, int count)
{
    local->runs[(local->first_depot - local->stop_count) / 2] =
        (Run){visits, count, local->problem->vehicles[van->vehicle].type};
    van->nodes[van->node_count++] = local->first_depot++;
    van->nodes[van->node_count++] = local->first_depot++;
}

/* A run ends with its trip, except that whole frozen trips in a row are one run. */
static int run_end(Local *local, Index *index, const Route *route, int first)
{
    bool whole = first == 0 || route->visits[first - 1] == RELOAD;
    int end = first, last_reload = NONE;
    for (; end < route->count && !*find_slot(index, local, route->visits[end]); end++) {
        if (route->visits[end] != RELOAD)
            continue;
        if (!whole)
            return end;
        last_reload = end;
    }
    return last_reload == NONE ? end : last_reload;
}

static void list_route(Local *local, Index *index, Van *van, const Route *route)
{
    int begun = local->problem->vehicles[van->vehicle].begun.count;
    van->nodes = ARENA_NEW(local->arena, int, 2 * route->count);
    for (int i = 0, end; i < route->count; i = end) {
        int node =
            route->visits[i] == RELOAD ? PENDING_RELOAD : *find_slot(index, local, route->visits[i]) - 1;
        end = i + 1;
        if (route->visits[i] == RELOAD || node >= 0) {
            van->nodes[van->node_count++] = node;
        } else {
            end = run_end(local, index, route, i);
            add_run(local, van, route->visits + i, end - i);
        }
        if (i < begun)
            van->begun = van->node_count;
    }
    van->begun += begun > route->count; /* it is on its way back, so a reload comes next */
}

static int depot_node(Local *local, int place)
{
    int node = local->first_depot;
    while (node < local->node_count && local->places[node] != place)
        node++;
    local->places[node] = place;
    local->node_count = MAX(local->node_count, node + 1);
    return node;
}

static int reload_node(Local *local, const Van *van)
{
    const VehicleType *type = problem_type(local->problem, van->vehicle);
    for (const Van *other = local->vans; other < van; other++) {
        const VehicleType *known = problem_type(local->problem, other->vehicle);
        if (known->reload_at == type->reload_at && known->reload_time == type->reload_time)
            return other->reload;
    }
    local->places[local->node_count] = type->reload_at;
    return local->node_count++;
}

static void list_places(Local *local)
{
    const Problem *problem = local->problem;
    local->places = ARENA_NEW(local->arena, int, local->first_depot + 3 * local->van_count);
    for (int node = 0; node < local->stop_count; node++)
        local->places[node] = problem->stops[local->stops[node]].place;
    for (int node = local->stop_count; node < local->first_depot; node += 2) {
        const Run *run = &local->runs[(node - local->stop_count) / 2];
        local->places[node] = problem->stops[run->visits[0]].place;
        local->places[node + 1] = problem->stops[run->visits[run->count - 1]].place;
    }
    local->node_count = local->first_depot;
    for (Van *van = local->vans; van < local->vans + local->van_count; van++) {
        van->start = depot_node(local, problem_type(problem, van->vehicle)->start);
        van->end = depot_node(local, problem_type(problem, van->vehicle)->end);
    }
    local->first_reload = local->node_count;
    for (Van *van = local->vans; van < local->vans + local->van_count; van++) {
        van->reload = reload_node(local, van);
        for (int i = 0; i < van->node_count; i++)
            if (van->nodes[i] == PENDING_RELOAD)
                van->nodes[i] = van->reload;
    }
    local->stride = padded(local->node_count);
}

/* Two nodes cannot tell all that happens inside a run under these rules. */
static bool runs_hide_rules(const Uses *uses)
{
    return uses->trips || uses->lateness || uses->more_windows || uses->pickups || uses->crews ||
           uses->setups || uses->begun;
}

Local local_new(Arena *arena, const Problem *problem, const Plan *plan, const Neighbourhood *part, Aim aim,
                bool verified)
{
    const Uses *uses = &problem->exact->uses;
    Local local = {.arena = arena, .problem = problem, .aim = aim, .load_count = problem->load_count};
    Index index;
    local.van_count = MIN(part->vehicle_count, MAX_LOCAL_VEHICLES);
    local.vans = ARENA_NEW(arena, Van, local.van_count);
    list_free_stops(&local, &index, plan, part);
    local.first_depot = local.stop_count;
    local.runs = ARENA_NEW(arena, Run, 3 * (local.stop_count + local.van_count));
    for (int v = 0; v < local.van_count; v++) {
        Van *van = &local.vans[v];
        van->vehicle = part->vehicles[v];
        van->kind = problem->exact->kind_of[van->vehicle];
        local.mixed |= van->kind != local.vans[0].kind;
        list_route(&local, &index, van, find_route(plan, van->vehicle));
    }
    list_places(&local);
    bool has_runs = local.first_depot > local.stop_count;
    local.verified = verified || local.stop_count <= FEW_STOPS || (has_runs && runs_hide_rules(uses));
    local_choose_tables(&local);
    local_fill_tables(&local);
    local_describe(&local);
    local.simple = !(uses->trips || uses->pickups || uses->overload || uses->releases || uses->begun);
    local.reversible = !uses->windows && !(has_runs && (problem->asymmetric || runs_hide_rules(uses)));
    return local;
}

int local_visits(const Local *local, const int32_t *nodes, int count, int *visits)
{
    int written = 0;
    for (int i = 0; i < count; i++) {
        int node = nodes[i];
        if (node < local->stop_count || node >= local->first_depot) {
            visits[written++] = node < local->stop_count ? local->stops[node] : RELOAD;
            continue;
        }
        const Run *run = &local->runs[(node - local->stop_count) / 2];
        bool backwards = nodes[++i] < node;
        for (int k = 0; k < run->count; k++)
            visits[written++] = run->visits[backwards ? run->count - 1 - k : k];
    }
    return written;
}
