/* The times, loads and rates of a local problem's nodes and vans. */
#include "base/numbers.h"
#include "model/travel.h"
#include "search/local.h"

enum { PRIORITY_RANK = 2 * MAX_LOCAL_STOPS }; /* one point of priority outranks any number of stops */

/* The share of driving that counts beside a tour's duration, to tell equally long tours apart. */
static const float TIE_BREAK = 0.001F;

static int32_t to_local(const Local *local, Ticks ticks, bool up)
{
    Ticks unit = (Ticks)local->time_unit;
    return ticks < 0 ? -!up : (int32_t)MIN((ticks + (up ? unit - 1 : 0)) / unit, (Ticks)NEVER);
}

/* A time that must pass, and one that must not be passed. */
static int32_t local_need(const Local *local, Ticks ticks)
{
    return CLAMP(to_local(local, ticks, !local->verified), 0, HORIZON);
}

static int32_t local_limit(const Local *local, Ticks ticks)
{
    /* A soft window that closed before the first shift still counts all of its lateness. */
    return ticks < 0 ? -MIN(to_local(local, -ticks, true), HORIZON) : to_local(local, ticks, local->verified);
}

static Timing local_timing(const Local *local, const ExactStop *stop)
{
    bool soft = stop->late_cost != HARD;
    int32_t due = local_limit(local, stop->close - local->origin);
    Timing timing = {.open = local_need(local, stop->open - local->origin),
                     .close = soft ? NEVER : due,
                     .due = due,
                     .release = local_need(local, stop->release - local->origin)};
    if (soft && local->aim.sharpness == 0)
        timing.late_rate = (float)(stop->late_cost * local->time_unit);
    if (stop->open == stop->close && due >= 0) /* rounding must not shut a window */
        timing.open = MIN(timing.open, due);
    return timing;
}

static void add_loads(Local *local, int delivered_at, int picked_up_at, int stop)
{
    const Exact *exact = local->problem->exact;
    for (int loads = local->load_count, load = 0; load < loads; load++) {
        local->deliveries[delivered_at * loads + load] += exact->deliveries[stop * loads + load];
        local->pickups[picked_up_at * loads + load] += exact->pickups[stop * loads + load];
    }
}

static void describe_stop(Local *local, int node)
{
    const Problem *problem = local->problem;
    int stop = local->stops[node];
    Timing *timing = &local->timings[node];
    Span windows = problem->stops[stop].windows;
    Score loss = score_unplanned(problem, stop);
    local->weights[node] = 1;
    local->ranks[node] = (int)(loss.priority * PRIORITY_RANK + loss.missing);
    local->prices[node] = (double)loss.cost;
    add_loads(local, node, node, stop);
    *timing = local_timing(local, &problem->exact->stops[stop]);
    if (windows.count < 2)
        return;
    LocalWindow *list = ARENA_NEW(local->arena, LocalWindow, windows.count);
    for (int i = 0; i < windows.count; i++) {
        const ExactWindow *window = &problem->exact->windows[windows.first + i];
        list[i] = (LocalWindow){local_need(local, window->open - local->origin),
                                local_limit(local, window->close - local->origin)};
    }
    timing->windows = list;
    timing->window_count = windows.count;
}

/* The run's first node gets one window and one service that stand for all of its stops (Vidal and others
 * 2013). Returns that service: all of its time but the driving. */
static Ticks describe_run(Local *local, int node)
{
    const Problem *problem = local->problem;
    const Run *run = &local->runs[(node - local->stop_count) / 2];
    ExactStop whole = {.close = ENDLESS, .late_cost = HARD};
    Ticks elapsed = 0, service = 0;
    bool first_trip = true;
    for (int i = 0, before = NONE; i < run->count; i++) {
        ExactStop stop = {.close = ENDLESS,
                          .service = problem->exact->types[run->type].reload_time,
                          .place = problem->types[run->type].reload_at};
        first_trip &= run->visits[i] != RELOAD;
        if (run->visits[i] != RELOAD) {
            stop = problem->exact->stops[run->visits[i]];
            local->weights[node]++;
        }
        if (first_trip) {
            add_loads(local, node, node + 1, run->visits[i]);
            whole.release = MAX(whole.release, stop.release);
        }
        if (problem->exact->uses.windows) {
            elapsed += travel_leg(problem, run->type, before, stop.place).time;
            Ticks wait = MAX(stop.open - elapsed - whole.close, 0);
            whole.open = MAX(whole.open, stop.open - elapsed) - wait;
            if (stop.late_cost == HARD)
                whole.close = MIN(whole.close, stop.close - elapsed);
            stop.service += wait;
        }
        elapsed += stop.service;
        service += stop.service;
        before = stop.place;
    }
    local->timings[node] = local_timing(local, &whole);
    return service;
}

static void describe_tasks(const Local *local, Van *van, const int32_t *shared)
{
    const Problem *problem = local->problem;
    int crew = problem_type(problem, van->vehicle)->crew;
    for (const Van *other = local->vans; other < van; other++)
        if (!problem->exact->uses.crews || problem_type(problem, other->vehicle)->crew == crew) {
            van->service = other->service;
            van->setup = other->setup;
            return;
        }
    int32_t *service = ARENA_NEW(local->arena, int32_t, 2 * local->node_count);
    int32_t *setup = service + local->node_count;
    COPY(service, shared, local->node_count);
    for (int node = 0; node < local->stop_count; node++) {
        Task task = route_task(problem, crew, local->stops[node]);
        service[node] = local_need(local, task.service);
        setup[node] = local_need(local, task.setup);
    }
    van->service = service;
    van->setup = setup;
}

static float surcharge_of(const Local *local, int vehicle, int visit)
{
    const Problem *problem = local->problem;
    if (visit == RELOAD)
        return 0;
    const Stop *stop = &problem->stops[visit];
    double cost =
        route_has_skills(problem, vehicle, visit) ? 0 : stop->skill_cost * problem->exact->scales.cost;
    if (cost == HARD || !route_fits_pin(problem, vehicle, visit))
        return INFINITY;
    if (stop->usual_vehicle != NONE && stop->usual_vehicle != vehicle)
        cost += (double)problem->exact->move_cost;
    return local->aim.sharpness > 0 ? 0 : (float)cost;
}

static void describe_matches(const Local *local, Van *van)
{
    for (const Van *other = local->vans; other < van; other++)
        if (other->kind == van->kind) {
            van->surcharge = other->surcharge;
            return;
        }
    float *surcharge = ARENA_NEW(local->arena, float, local->node_count);
    for (int node = 0; node < local->stop_count; node++)
        surcharge[node] = surcharge_of(local, van->vehicle, local->stops[node]);
    for (int node = local->stop_count; node < local->first_depot; node += 2) {
        const Run *run = &local->runs[(node - local->stop_count) / 2];
        for (int i = 0; i < run->count; i++)
            surcharge[node] += surcharge_of(local, van->vehicle, run->visits[i]);
    }
    van->surcharge = surcharge;
}

static void describe_limits(const Local *local, Van *van)
{
    const Problem *problem = local->problem;
    const Vehicle *vehicle = &problem->vehicles[van->vehicle];
    const ExactType *type = &problem->exact->types[vehicle->type];
    Ticks start = vehicle->begun.count ? exact_round(vehicle->left_at * problem->exact->scales.time)
                                       : type->shift_start;
    van->max_stops = problem->types[vehicle->type].max_stops;
    van->max_trips = problem->types[vehicle->type].max_trips;
    van->capacity = type->capacity;
    van->shift_start = local_need(local, start - local->origin);
    van->latest_start = vehicle->begun.count ? van->shift_start : NEVER;
    van->shift_end = local_limit(local, type->shift_end - local->origin);
    van->max_duration = local_limit(local, type->max_duration);
    van->longest = local->aim.sharpness > 0 ? NEVER : local_limit(local, local->aim.makespan);
    if (type->rates[TERM_OVERTIME] == HARD)
        van->longest = MIN(van->longest, van->max_duration);
    van->max_driving = type->max_driving < ENDLESS ? local_limit(local, type->max_driving) : ENDLESS;
    van->max_distance = van->distance ? type->max_distance / (Length)van->distance->unit : ENDLESS;
}

static void describe_rates(const Local *local, Van *van)
{
    const ExactType *type = &local->problem->exact->types[local->problem->vehicles[van->vehicle].type];
    double unit = local->time_unit, share = local->aim.sharpness > 0 ? 0 : 1;
    van->fixed = (float)(share * type->rates[TERM_FIXED]);
    van->length_rate = (float)(share * van->length_rate * van->cost->unit);
    van->service_rate = (float)(share * type->rates[TERM_SERVICE] * unit);
    van->reload_refund = van->service_rate * (float)van->service[van->reload];
    van->paid_rate = (float)(share > 0 ? type->rates[TERM_PAID] * unit : 1);
    van->wait_rate = (float)(share * type->rates[TERM_WAITING] * unit);
    van->hard_shift = type->rates[TERM_OVERTIME] == HARD;
    van->overtime_rate = van->hard_shift ? 0 : (float)(share * type->rates[TERM_OVERTIME] * unit);
    for (int load = 0; load < local->load_count; load++)
        van->overload_rate[load] =
            (float)(type->overload_cost[load] == HARD ? HARD : share * type->overload_cost[load]);
    if (local->clock < CLOCK_DURATIONS) { /* nobody is paid for waiting */
        van->length_rate += van->paid_rate;
        van->service_rate += van->paid_rate;
        van->paid_rate = van->wait_rate = 0;
    } else if (local->aim.sharpness > 0) {
        van->length_rate = TIE_BREAK;
    }
    /* Where driving is free, short routes still make room. One Cost a cell is far below any real price. */
    if (van->length_rate == 0)
        van->length_rate = 1;
}

void local_describe(Local *local)
{
    const Problem *problem = local->problem;
    Arena *arena = local->arena;
    int count = local->node_count;
    int32_t *service = ARENA_NEW(arena, int32_t, count);
    local->weights = ARENA_NEW(arena, int, count);
    local->timings = ARENA_NEW(arena, Timing, count);
    local->deliveries = ARENA_NEW(arena, Load, count * MAX(local->load_count, 1));
    local->pickups = ARENA_NEW(arena, Load, count * MAX(local->load_count, 1));
    local->ranks = ARENA_NEW(arena, int, local->stop_count);
    local->prices = ARENA_NEW(arena, double, local->stop_count);
    for (int node = 0; node < count; node++)
        local->timings[node] = (Timing){.close = NEVER, .due = NEVER};
    for (int node = 0; node < local->stop_count; node++)
        describe_stop(local, node);
    for (int node = local->stop_count; node < local->first_depot; node += 2)
        service[node] = local_need(local, describe_run(local, node));
    for (const Van *van = local->vans; van < local->vans + local->van_count; van++)
        service[van->reload] =
            local_need(local, problem->exact->types[problem->vehicles[van->vehicle].type].reload_time);
    for (Van *van = local->vans; van < local->vans + local->van_count; van++) {
        describe_tasks(local, van, service);
        describe_limits(local, van);
        describe_rates(local, van);
        if (problem->exact->uses.matching)
            describe_matches(local, van);
    }
}
