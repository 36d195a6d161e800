/* The `plan`, `neighbourhood` and `patch` records. */
#include <stdio.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "stream/codec.h"

enum { MAX_ROUND = INT_MAX - 1 };
static const int64_t MAX_STEPS = INT64_MAX >> 2;

double plan_suggested_seconds(int stops)
{
    double size = stops;
    return MIN(MIN(0.01 + size * size / 1e4, 0.04 * pow(size + 1, 0.7)), 0.16 * sqrt(size + 1));
}

static void pack_routes(Packer *packer, const Route *routes, int count, bool with_history)
{
    size_t total = 0, size = (size_t)count;
    for (int r = 0; r < count; r++)
        total += (size_t)routes[r].count;
    int *columns = NEW(int, 4 * size + total), *visits = columns + 4 * size;
    for (size_t r = 0, at = 0; r < size; at += (size_t)routes[r++].count) {
        columns[r] = routes[r].vehicle;
        columns[size + r] = routes[r].count;
        columns[2 * size + r] = routes[r].changed;
        columns[3 * size + r] = routes[r].tried;
        COPY(visits + at, routes[r].visits, routes[r].count);
    }
    pack_block(packer, "vehicles", BLOCK_I32, columns, size);
    pack_block(packer, "lengths", BLOCK_I32, columns + size, size);
    pack_block(packer, "visits", BLOCK_I32, visits, total);
    if (with_history) {
        pack_block(packer, "changed", BLOCK_I32, columns + 2 * size, size);
        pack_block(packer, "tried", BLOCK_I32, columns + 3 * size, size);
    }
    free(columns);
}

static int *optional_column(Fields fields, const char *key, int count)
{
    int *column =
        field_find(fields, key) ? field_block(fields, key, BLOCK_I32, &count, NULL) : NEW(int, count);
    for (int i = 0; fields_ok(fields) && i < count; i++)
        if (column[i] < 0)
            field_invalid(fields, key, "is out of range");
    return column;
}

/* Sets *count to the number of routes that own their visits, even after a failure. */
static Route *unpack_routes(Fields fields, int *count)
{
    int listed = ANY_COUNT, total = ANY_COUNT, at = 0;
    int *vehicles = field_block(fields, "vehicles", BLOCK_I32, &listed, NULL);
    int *lengths = field_block(fields, "lengths", BLOCK_I32, &listed, NULL);
    Visit *visits = field_block(fields, "visits", BLOCK_I32, &total, NULL);
    int *changed = optional_column(fields, "changed", listed),
        *tried = optional_column(fields, "tried", listed);
    Route *routes = NEW(Route, listed);
    int r = 0;
    for (; fields_ok(fields) && r < listed && lengths[r] >= 0 && lengths[r] <= total - at; at += lengths[r++])
        routes[r] = (Route){vehicles[r], lengths[r], CLONE(visits + at, lengths[r]), changed[r], tried[r]};
    if (r < listed || at < total)
        field_invalid(fields, "lengths", "does not add up to the visits");
    *count = r;
    free(vehicles);
    free(lengths);
    free(visits);
    free(changed);
    free(tried);
    return routes;
}

/* Fills the routes of a zeroed plan, and checks their shape. */
static void unpack_whole(Fields fields, const Problem *problem, Plan *plan)
{
    plan->routes = unpack_routes(fields, &plan->route_count);
    plan->route_capacity = plan->route_count;
    if (fields_ok(fields) && !plan_check_shape(problem, plan, fields.error))
        error_within(fields.error, "%s record", fields.name);
}

static void pack_tactic(Packer *packer, Tactic tactic)
{
    if (!tactic.members)
        return;
    pack_begin_map(packer, "tactic");
    pack_number(packer, "steps", tactic.steps);
    pack_number(packer, "heat", tactic.heat);
    pack_int(packer, "members", tactic.members);
    pack_end(packer);
}

static double bounded(Fields fields, const char *key, double most)
{
    double value = field_number(fields, key);
    return value >= 0 && value <= most ? value : field_invalid(fields, key, "is out of range");
}

static Tactic unpack_tactic(Fields fields)
{
    Tactic tactic = {0};
    if (!field_find(fields, "tactic"))
        return tactic;
    fields = field_map(fields, "tactic");
    tactic.steps = bounded(fields, "steps", (double)MAX_STEPS);
    tactic.heat = bounded(fields, "heat", 1000);
    tactic.members = field_int(fields, "members", 1, MAX_MEMBERS);
    return tactic;
}

enum { SCORE_FIELDS = sizeof(Score) / sizeof(int64_t) };

static void pack_members(Packer *packer, const Plan *plan)
{
    if (!plan->other_count)
        return;
    pack_number(packer, "spread", plan->spread);
    pack_begin_map(packer, "members");
    for (int i = 0; i < plan->other_count; i++) {
        char key[16];
        snprintf(key, sizeof key, "%d", i + 1);
        pack_begin_map(packer, key);
        pack_block(packer, "standing", BLOCK_I64, &plan->others[i].score, SCORE_FIELDS);
        pack_routes(packer, plan->others[i].plan.routes, plan->others[i].plan.route_count, false);
        pack_end(packer);
    }
    pack_end(packer);
}

static void unpack_members(Fields fields, const Problem *problem, Plan *plan)
{
    if (!field_find(fields, "members"))
        return;
    plan->spread = bounded(fields, "spread", 1);
    Fields members = field_map(fields, "members");
    plan->others = NEW(Member, MAX_MEMBERS - 1);
    for (char key[16]; snprintf(key, sizeof key, "%d", plan->other_count + 1) &&
                       plan->other_count < MAX_MEMBERS - 1 && field_find(members, key);) {
        Member *other = &plan->others[plan->other_count++];
        Fields own = field_map(members, key);
        const char *score = field_block_bytes(own, "standing", BLOCK_I64, &(int){SCORE_FIELDS});
        if (score)
            memory_copy(&other->score, score, sizeof other->score);
        unpack_whole(own, problem, &other->plan);
    }
}

static void pack_envelope(Packer *packer, const Problem *problem, const Plan *plan, const Score *score)
{
    const Scales *scales = &problem->exact->scales;
    /* The makespan of a balanced run counts only within the budget, once that is known. */
    bool counts = !problem->balanced || (plan->balancing && plan_is_within_budget(problem, plan, *score));
    int64_t parts[] = {score->priority, score->missing,
                       counts ? score->vehicles + score->makespan : INT64_MAX, score->cost, score->duration};
    pack_block(packer, "score", BLOCK_I64, parts, COUNT_OF(parts));
    pack_number(packer, "seconds", plan_suggested_seconds(problem->stop_count));
    pack_number(packer, "cost", (double)score->cost / scales->cost);
    if (problem->objective == OBJECTIVE_MAKESPAN)
        pack_number(packer, "makespan", (double)score->makespan / scales->time);
}

void pack_plan(Packer *packer, const Problem *problem, const Plan *plan, const Score *score)
{
    pack_begin(packer, "plan");
    pack_int(packer, "round", plan->round);
    if (score)
        pack_envelope(packer, problem, plan, score);
    if (plan->stamped)
        pack_number(packer, "progress", plan->progress);
    if (plan->stamped && plan->polish > 0)
        pack_number(packer, "polish", plan->polish);
    pack_number(packer, "resume", plan->resume);
    if (problem->balanced) {
        pack_int(packer, "cheapest", plan->cheapest);
        pack_flag(packer, "balancing", plan->balancing);
    }
    pack_int(packer, "seed", plan->seed);
    pack_int(packer, "steps", plan->steps);
    pack_tactic(packer, plan->tactic);
    pack_routes(packer, plan->routes, plan->route_count, true);
    pack_members(packer, plan);
    int *stops = plan_route_of_stops(problem, plan), unplanned = 0;
    for (int stop = 0; stop < problem->stop_count; stop++)
        if (stops[stop] == NONE)
            stops[unplanned++] = stop;
    pack_block(packer, "unplanned", BLOCK_I32, stops, (size_t)unplanned);
    free(stops);
    pack_end(packer);
}

static double fraction(Fields fields, const char *key)
{
    double value = field_number_or(fields, key, 0);
    return value >= 0 && value <= 1 ? value : field_invalid(fields, key, "is not between 0 and 1");
}

static int64_t unpack_steps(Fields fields, int64_t most)
{
    int64_t steps = field_find(fields, "steps") ? field_i64(fields, "steps") : 0;
    return steps >= 0 && steps <= most ? steps : field_invalid(fields, "steps", "is out of range");
}

/* The list of unplanned stops exists so that a stage cannot lose a stop in silence. */
static bool check_unplanned(Fields fields, const Problem *problem, const Plan *plan)
{
    int count = ANY_COUNT, next = 0;
    int *listed = field_block(fields, "unplanned", BLOCK_I32, &count, NULL);
    int *route_of = plan_route_of_stops(problem, plan);
    for (int stop = 0; fields_ok(fields) && stop < problem->stop_count; stop++)
        if (route_of[stop] == NONE && (next == count || listed[next++] != stop))
            error_input(fields.error, "plan record: stop %s is neither on a route nor unplanned",
                        problem->stops[stop].id);
    if (next < count)
        field_invalid(fields, "unplanned", "lists a stop that is on a route");
    free(listed);
    free(route_of);
    return fields_ok(fields);
}

bool unpack_plan(const Record *record, const Problem *problem, Plan *plan, Error *error)
{
    Fields fields = record_fields(record, error);
    Plan new = {0};
    new.round = field_int(fields, "round", 0, MAX_ROUND);
    new.seed = field_int(fields, "seed", INT_MIN, INT_MAX);
    new.steps = unpack_steps(fields, MAX_STEPS);
    new.cheapest = field_find(fields, "cheapest") ? field_i64(fields, "cheapest") : 0;
    new.balancing = field_flag(fields, "balancing");
    new.resume = fraction(fields, "resume");
    new.stamped = field_find(fields, "progress") != NULL;
    new.progress = fraction(fields, "progress");
    new.polish = fraction(fields, "polish");
    new.tactic = unpack_tactic(fields);
    unpack_whole(fields, problem, &new);
    unpack_members(fields, problem, &new);
    bool ok = fields_ok(fields) && check_unplanned(fields, problem, &new);
    if (ok)
        SWAP(*plan, new);
    plan_free(&new);
    return ok;
}

void pack_neighbourhood(Packer *packer, const Neighbourhood *neighbourhood)
{
    pack_begin(packer, "neighbourhood");
    pack_int(packer, "round", neighbourhood->round);
    pack_int(packer, "group", neighbourhood->group);
    if (neighbourhood->rank != NONE)
        pack_int(packer, "rank", neighbourhood->rank);
    pack_int(packer, "anchor", neighbourhood->anchor);
    pack_int(packer, "seed", neighbourhood->seed);
    pack_int(packer, "steps", neighbourhood->steps);
    pack_number(packer, "heat", neighbourhood->heat);
    pack_block(packer, "vehicles", BLOCK_I32, neighbourhood->vehicles, (size_t)neighbourhood->vehicle_count);
    pack_block(packer, "stops", BLOCK_I32, neighbourhood->stops, (size_t)neighbourhood->stop_count);
    pack_tactic(packer, neighbourhood->tactic);
    if (neighbourhood->base) {
        pack_int(packer, "member", neighbourhood->member);
        pack_begin_map(packer, "base");
        pack_routes(packer, neighbourhood->base->routes, neighbourhood->base->route_count, false);
        pack_end(packer);
    }
    pack_end(packer);
}

/* A flag for each of the items below `bound`, which the caller frees. */
static bool *distinct_items(Fields fields, const char *key, const int *items, int count, int bound)
{
    bool *listed = NEW(bool, bound);
    for (int i = 0; fields_ok(fields) && i < count; i++) {
        if (items[i] < 0 || items[i] >= bound || listed[items[i]])
            field_invalid(fields, key, "has an entry that is out of range or repeated");
        else
            listed[items[i]] = true;
    }
    return listed;
}

bool unpack_neighbourhood(const Record *record, const Problem *problem, const Plan *plan,
                          const int *route_of_stops, Neighbourhood *neighbourhood, Error *error)
{
    Fields fields = record_fields(record, error);
    Neighbourhood part = {.vehicle_count = ANY_COUNT, .stop_count = ANY_COUNT};
    part.round = field_int(fields, "round", plan->round, plan->round);
    part.group = field_int(fields, "group", 0, INT_MAX);
    part.rank = field_find(fields, "rank") ? field_int(fields, "rank", 0, INT_MAX) : NONE;
    part.anchor = field_int(fields, "anchor", 0, problem->stop_count - 1);
    part.seed = field_int(fields, "seed", INT_MIN, INT_MAX);
    part.steps = field_int(fields, "steps", 0, INT_MAX);
    part.heat = bounded(fields, "heat", 1e6);
    part.tactic = unpack_tactic(fields);
    int *own_routes = NULL;
    if (field_find(fields, "base")) {
        part.member = field_int(fields, "member", CHILD, MAX_MEMBERS - 1);
        plan = part.base = NEW(Plan, 1);
        unpack_whole(field_map(fields, "base"), problem, part.base);
        route_of_stops = own_routes = fields_ok(fields) ? plan_route_of_stops(problem, plan) : NULL;
    }
    part.vehicles = field_block(fields, "vehicles", BLOCK_I32, &part.vehicle_count, NULL);
    part.stops = field_block(fields, "stops", BLOCK_I32, &part.stop_count, NULL);
    bool *has_vehicle =
        distinct_items(fields, "vehicles", part.vehicles, part.vehicle_count, problem->vehicle_count);
    free(distinct_items(fields, "stops", part.stops, part.stop_count, problem->stop_count));
    for (int i = 0; fields_ok(fields) && i < part.stop_count; i++) {
        int route = route_of_stops[part.stops[i]];
        if (route != NONE && !has_vehicle[plan->routes[route].vehicle])
            field_invalid(fields, "stops", "has a stop of a vehicle that is not listed");
    }
    free(has_vehicle);
    free(own_routes);
    if (!fields_ok(fields))
        neighbourhood_free(&part);
    *neighbourhood = part;
    return fields_ok(fields);
}

void pack_patch(Packer *packer, const Patch *patch)
{
    pack_begin(packer, "patch");
    pack_int(packer, "round", patch->round);
    pack_routes(packer, patch->routes, patch->route_count, false);
    pack_block(packer, "dropped", BLOCK_I32, patch->dropped, (size_t)patch->dropped_count);
    if (patch->cost != UNPRICED)
        pack_int(packer, "cost", patch->cost);
    pack_int(packer, "steps", patch->steps);
    pack_number(packer, "gain", patch->gain);
    pack_flag(packer, "peak", patch->peak);
    pack_tactic(packer, patch->tactic);
    if (patch->whole)
        pack_int(packer, "member", patch->member);
    pack_end(packer);
}

bool unpack_patch(const Record *record, Patch *patch, Error *error)
{
    Fields fields = record_fields(record, error);
    *patch = (Patch){.dropped_count = ANY_COUNT};
    patch->round = field_int(fields, "round", 0, MAX_ROUND);
    patch->routes = unpack_routes(fields, &patch->route_count);
    patch->dropped = field_block(fields, "dropped", BLOCK_I32, &patch->dropped_count, NULL);
    patch->cost = field_find(fields, "cost") ? field_i64(fields, "cost") : UNPRICED;
    patch->steps = unpack_steps(fields, INT_MAX);
    patch->gain = field_number_or(fields, "gain", 0);
    patch->tactic = unpack_tactic(fields);
    patch->whole = field_find(fields, "member") != NULL;
    patch->member = patch->whole ? field_int(fields, "member", CHILD, MAX_MEMBERS - 1) : 0;
    patch->peak = field_flag(fields, "peak") && !patch->whole;
    if (!fields_ok(fields))
        patch_free(patch);
    return fields_ok(fields);
}
