/* Which nodes and vans a neighbourhood has. */
#include "search/subproblem/subproblem.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "search/rules.h"

enum { SLOTS = 4 * MAX_SUBPROBLEM_STOPS };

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

static int node_of(Index *index, const Subproblem *sub, int stop)
{
    return stop == NONE ? NONE : *find_slot(index, sub, stop) - 1;
}

/* What keeps a listed stop from being free, or sets it free alone. */
typedef struct {
    bool held;   /* it is begun, or on a vehicle beyond the limit */
    bool aboard; /* it is a delivery whose pickup is begun, */
    int carrier; /* by this vehicle */
} Mark;

static bool is_misplaced(const Problem *problem, int request)
{
    int partner = problem->stops[request].partner;
    return problem->stops[request].bad_position || (partner != NONE && problem->stops[partner].bad_position);
}

/* A request moves as a whole, and a group too. So all of their stops must be listed, and none held. */
static bool is_free(Subproblem *sub, Index *index, const Mark *marks, int stop)
{
    const Problem *problem = sub->problem;
    int own = request_of(problem, stop), option = own;
    bool free = !is_misplaced(problem, own);
    do {
        for (int i = 0, stops[] = {option, problem->stops[option].partner}; i < 2 && stops[i] != NONE; i++)
            free &= node_of(index, sub, stops[i]) != NONE && !marks[node_of(index, sub, stops[i])].held;
        option = request_next_option(problem, option);
    } while (free && option != own);
    return free;
}

static Mark *mark_stops(Subproblem *sub, Index *index, const Plan *plan, const Neighbourhood *part)
{
    Mark *marks = ARENA_NEW(sub->arena, Mark, sub->stop_count + 1) + 1; /* with room for NONE */
    for (int v = 0; v < part->vehicle_count; v++) {
        const Route *route = find_route(plan, part->vehicles[v]);
        int count = v < sub->van_count ? sub->problem->vehicles[part->vehicles[v]].begun.count : INT_MAX;
        for (int i = 0; i < MIN(count, route->count); i++) {
            if (!is_stop(route->visits[i]))
                continue;
            Mark *partner = &marks[node_of(index, sub, sub->problem->stops[route->visits[i]].partner)];
            *partner = (Mark){partner->held, true, route->vehicle};
            marks[node_of(index, sub, route->visits[i])].held = true;
        }
    }
    return marks;
}

static void link_requests(Subproblem *sub, Index *index)
{
    const Problem *problem = sub->problem;
    sub->options = problem->exact->uses.groups ? ARENA_NEW(sub->arena, int, sub->stop_count) : NULL;
    for (int node = 0; sub->options && node < sub->stop_count; node++) {
        int own = sub->stops[node], first = node, next = INT_MAX;
        for (int option = request_next_option(problem, own); option != own;
             option = request_next_option(problem, option)) {
            int other = node_of(index, sub, option);
            first = other == NONE ? first : MIN(first, other);
            next = other > node ? MIN(next, other) : next;
        }
        sub->options[node] = next == INT_MAX ? first : next;
    }
    sub->partners = problem->exact->uses.pairs ? ARENA_NEW(sub->arena, int, sub->stride) : NULL;
    for (int node = 0; sub->partners && node < sub->stride; node++)
        sub->partners[node] =
            node < sub->stop_count ? node_of(index, sub, problem->stops[sub->stops[node]].partner) : NONE;
}

static void list_free_stops(Subproblem *sub, Index *index, const Plan *plan, const Neighbourhood *part)
{
    const Problem *problem = sub->problem;
    int listed = sub->stop_count = MIN(part->stop_count, MAX_SUBPROBLEM_STOPS), count = 0;
    int *stops = ARENA_NEW(sub->arena, int, listed), *carriers = ARENA_NEW(sub->arena, int, listed);
    sub->stops = part->stops;
    index_stops(index, sub);
    const Mark *marks = mark_stops(sub, index, plan, part);
    for (int node = 0; node < listed; node++) {
        int stop = part->stops[node];
        bool alone = marks[node].aboard && !marks[node].held;
        if (!alone && (request_of(problem, stop) != stop || !is_free(sub, index, marks, stop)))
            continue;
        carriers[count] = alone ? marks[node].carrier : NONE;
        stops[count++] = stop;
        if (problem->stops[stop].kind != STOP_PICKUP)
            continue;
        carriers[count] = NONE;
        stops[count++] = problem->stops[stop].partner;
    }
    sub->stops = stops;
    sub->stop_count = count;
    sub->carriers = problem->exact->uses.pairs && problem->exact->uses.begun ? carriers : NULL;
    index_stops(index, sub);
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
        /* A reload stays a visit until it has a node. */
        int node = is_stop(route->visits[i]) ? node_of(index, sub, route->visits[i]) : route->visits[i];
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

/* Vans share a node where they reload at the same place for as long. `types` has a type for each such node.
 */
static int reload_node(Subproblem *sub, Van *van, Visit reload, int *types)
{
    const Problem *problem = sub->problem;
    int type = problem->vehicles[van->vehicle].type, place = visit_place(problem, type, reload),
        node = sub->first_reload;
    while (node < sub->node_count &&
           (sub->reloads[node - sub->first_reload] != reload || sub->places[node] != place ||
            problem->types[types[node - sub->first_reload]].reload_time != problem->types[type].reload_time))
        node++;
    sub->node_count = MAX(sub->node_count, node + 1);
    sub->places[node] = place;
    sub->reloads[node - sub->first_reload] = reload;
    types[node - sub->first_reload] = type;
    int known = 0;
    while (known < van->reload_count && van->reloads[known] != node)
        known++;
    van->reloads[known] = node;
    van->reload_count = MAX(van->reload_count, known + 1);
    return node;
}

/* Those that are nearest to the neighbourhood, and those that its route has. */
static void list_reloads(Subproblem *sub, Van *van, int *types)
{
    Visit near[MOST_RELOADS] = {RELOAD};
    int count = visit_cheapest_reloads(sub->problem, sub->problem->vehicles[van->vehicle].type,
                                       sub->places[0], sub->places[0], near, MOST_RELOADS);
    van->reloads = ARENA_NEW(sub->arena, int, MOST_RELOADS + van->node_count);
    for (int i = 0; i < MAX(count, 1); i++)
        reload_node(sub, van, near[i], types);
    for (int i = 0; i < van->node_count; i++)
        if (!is_stop(van->nodes[i]))
            van->nodes[i] = reload_node(sub, van, van->nodes[i], types);
}

/* Vans of a kind share the end that includes their last unloading. */
static int end_node(Subproblem *sub, const Van *van)
{
    const VehicleType *type = problem_type(sub->problem, van->vehicle);
    if (!type->unload_last || !sub->uses.unloading)
        return depot_node(sub, type->end);
    for (const Van *other = sub->vans; other < van; other++)
        if (other->kind == van->kind)
            return other->end;
    sub->places[sub->node_count] = UNLOADING;
    return sub->node_count++;
}

static void list_places(Subproblem *sub)
{
    const Problem *problem = sub->problem;
    int most_reloads = 0;
    for (const Van *van = sub->vans; van < sub->vans + sub->van_count; van++)
        most_reloads += problem->site_count ? MOST_RELOADS + van->node_count : 1;
    sub->places = ARENA_NEW(sub->arena, int, sub->first_depot + 2 * sub->van_count + most_reloads);
    sub->reloads = ARENA_NEW(sub->arena, Visit, most_reloads);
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
        van->end = end_node(sub, van);
    }
    sub->first_reload = sub->node_count;
    int *types = ARENA_NEW(sub->arena, int, most_reloads);
    for (Van *van = sub->vans; van < sub->vans + sub->van_count; van++)
        list_reloads(sub, van, types);
    sub->stride = padded(sub->node_count);
}

Subproblem subproblem_new(Arena *arena, const Problem *problem, const Plan *plan, const Neighbourhood *part,
                          Aim aim, bool verified)
{
    const Uses *uses = &problem->exact->uses;
    Subproblem sub = {.arena = arena,
                      .problem = problem,
                      .aim = aim,
                      .uses = *uses,
                      .asymmetric = problem->asymmetric,
                      .load_count = problem->load_count};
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
    link_requests(&sub, &index);
    bool has_runs = sub.first_depot > sub.stop_count;
    backhauls_recast(&sub);
    sub.verified = verified || sub.stop_count <= FEW_STOPS ||
                   !rules_allow(&sub.uses, has_runs ? IN_FROZEN_RUNS : ON_TOURS);
    subproblem_choose_tables(&sub);
    subproblem_fill_tables(&sub);
    subproblem_build(&sub);
    if (sub.backhauls)
        backhauls_build(&sub);
    sub.simple = rules_allow(&sub.uses, IN_ONE_TRIP);
    sub.reversible = !uses->windows && !uses->pairs &&
                     !(has_runs && (problem->asymmetric || !rules_allow(&sub.uses, IN_FROZEN_RUNS)));
    return sub;
}

int subproblem_visits(const Subproblem *sub, const int32_t *nodes, int count, int *visits)
{
    int written = 0;
    for (int i = 0; i < count; i++) {
        int node = nodes[i];
        if (node < sub->stop_count || node >= sub->first_depot) {
            visits[written++] =
                node < sub->stop_count ? sub->stops[node] : sub->reloads[node - sub->first_reload];
            continue;
        }
        const FrozenRun *run = &sub->runs[(node - sub->stop_count) / 2];
        bool backwards = nodes[++i] < node;
        for (int k = 0; k < run->count; k++)
            visits[written++] = run->visits[backwards ? run->count - 1 - k : k];
    }
    return written;
}

int van_reload_between(const Subproblem *sub, const Van *van, int from, int to)
{
    int best = van->reloads[0];
    double least = INFINITY;
    for (int i = 0; van->reload_count > 1 && i < van->reload_count; i++) {
        int node = van->reloads[i];
        double cost = van->length_rate * ((double)table_leg(sub, van->cost, from, node) +
                                          table_leg(sub, van->cost, node, to)) +
                      van->paid_rate * (double)van->service[node];
        best = cost < least ? node : best;
        least = MIN(least, cost);
    }
    return best;
}
