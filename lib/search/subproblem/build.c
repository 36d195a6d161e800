/* The times, loads and rates of a subproblem's nodes and vans. */
#include "model/segment.h"
#include "model/travel.h"
#include "search/subproblem/subproblem.h"
#include "search/tuning.h"

static int32_t in_time_units(const Subproblem *sub, Ticks ticks, bool up)
{
    Ticks unit = (Ticks)sub->time_unit;
    return ticks < 0 ? -!up : (int32_t)MIN((ticks + (up ? unit - 1 : 0)) / unit, (Ticks)NEVER);
}

/* A time that must pass, and one that must not be passed. */
static int32_t round_need(const Subproblem *sub, Ticks ticks)
{
    return CLAMP(in_time_units(sub, ticks, !sub->verified), 0, HORIZON);
}

static int32_t round_limit(const Subproblem *sub, Ticks ticks)
{
    /* A soft window that closed before the first shift still counts all of its lateness. */
    return ticks < 0 ? -MIN(in_time_units(sub, -ticks, true), HORIZON)
                     : in_time_units(sub, ticks, sub->verified);
}

static Timing timing_of(const Subproblem *sub, const ExactVisit *stop)
{
    bool soft = stop->late_cost != HARD;
    int32_t due = round_limit(sub, stop->close - sub->origin);
    Timing timing = {.open = round_need(sub, stop->open - sub->origin),
                     .close = soft ? NEVER : due,
                     .due = due,
                     .release = round_need(sub, stop->release - sub->origin)};
    if (soft && sub->aim.sharpness == 0)
        timing.late_rate = (float)(stop->late_cost * sub->time_unit);
    if (stop->open == stop->close && due >= 0) /* rounding must not shut a window */
        timing.open = MIN(timing.open, due);
    return timing;
}

/* A run's first node delivers, and its second picks up. */
static void set_loads(Subproblem *sub, int first, int last, int load, LoadSegment segment)
{
    sub->deliveries[first * sub->load_count + load] = segment.delivered;
    sub->pickups[last * sub->load_count + load] = segment.delivered + segment.change;
}

static Timing timing_with_windows(const Subproblem *sub, const ExactVisit *visit)
{
    Timing timing = timing_of(sub, visit);
    if (!visit->windows)
        return timing;
    Window32 *list = ARENA_NEW(sub->arena, Window32, visit->window_count);
    for (int i = 0; i < visit->window_count; i++)
        list[i] = (Window32){round_need(sub, visit->windows[i].open - sub->origin),
                             round_limit(sub, visit->windows[i].close - sub->origin)};
    timing.windows = list;
    timing.window_count = visit->window_count;
    return timing;
}

static void build_stop(Subproblem *sub, int node)
{
    const Problem *problem = sub->problem;
    int stop = sub->stops[node];
    bool aboard = sub->carriers && sub->carriers[node] != NONE; /* nothing may outweigh it */
    sub->weights[node] = 1;
    sub->importances[node] = aboard ? 1LL << 50 : score_importance(problem, stop, 2 * MAX_SUBPROBLEM_STOPS);
    sub->prices[node] = (double)score_unplanned(problem, stop).cost;
    sub->timings[node] = timing_with_windows(sub, &problem->exact->visits[stop]);
    for (int load = 0; load < sub->load_count; load++)
        set_loads(sub, node, node, load, load_of_stop(problem, stop, load));
    if (sub->max_rides)
        sub->max_rides[node] =
            round_limit(sub, exact_round(problem->stops[stop].max_ride * problem->exact->scales.time));
}

/* The run's first node gets one window and one service that stand for all of its visits. Returns that
 * service: all of its time but the driving. */
static Ticks build_run(Subproblem *sub, int node)
{
    const Problem *problem = sub->problem;
    const FrozenRun *run = &sub->runs[(node - sub->stop_count) / 2];
    Segment time = segment_visit(0, ENDLESS, 0);
    LoadSegment loads[MAX_LOADS] = {{0}};
    Ticks driving = 0, release = 0;
    bool first_trip = true;
    for (int i = 0, before = NONE; i < run->count; i++) {
        Visit visit = run->visits[i];
        ExactVisit task = visit_for(problem, run->type, visit);
        Ticks drive =
            problem->exact->uses.windows ? travel_leg(problem, run->type, before, task.place).time : 0;
        Ticks work = visit_work(problem, &task, before);
        driving += drive;
        if (is_stop(visit)) { /* the tables of legs lack its delays */
            drive += llround(problem->stops[visit].delay_in * problem->exact->scales.time);
            work += llround(problem->stops[visit].delay_out * problem->exact->scales.time);
        }
        time = segment_join(time, drive,
                            segment_visit(task.open, task.late_cost == HARD ? task.close : ENDLESS, work));
        before = task.place;
        sub->weights[node] += is_stop(visit);
        first_trip &= is_stop(visit);
        release = first_trip ? MAX(release, task.release) : release;
        for (int load = 0; first_trip && load < sub->load_count; load++)
            loads[load] = load_join(loads[load], load_of_stop(problem, visit, load));
    }
    for (int load = 0; load < sub->load_count; load++)
        set_loads(sub, node, node + 1, load, loads[load]);
    Ticks duration = segment_duration(time);
    sub->timings[node] = timing_of(
        sub, &(ExactVisit){time.earliest - duration, time.latest, .release = release, .late_cost = HARD});
    return duration - driving;
}

static void build_tasks(const Subproblem *sub, Van *van, const int32_t *shared)
{
    const Problem *problem = sub->problem;
    int crew = problem_type(problem, van->vehicle)->crew;
    for (const Van *other = sub->vans; other < van; other++)
        if (!problem->exact->uses.crews || problem_type(problem, other->vehicle)->crew == crew) {
            van->service = other->service;
            van->setup = other->setup;
            return;
        }
    int32_t *service = ARENA_NEW(sub->arena, int32_t, 2 * sub->node_count);
    int32_t *setup = service + sub->node_count;
    COPY(service, shared, sub->node_count);
    for (int node = 0; node < sub->stop_count; node++) {
        ExactVisit task = visit_for(problem, problem->vehicles[van->vehicle].type, sub->stops[node]);
        service[node] = round_need(sub, task.service);
        setup[node] = round_need(sub, task.setup);
    }
    van->service = service;
    van->setup = setup;
}

static float surcharge_of(const Subproblem *sub, int vehicle, Visit visit)
{
    const Exact *exact = sub->problem->exact;
    Match match = is_stop(visit) ? visit_match(sub->problem, vehicle, visit) : (Match){0};
    double cost = match.skill_cost * exact->scales.cost + (match.moved ? (double)exact->move_cost : 0);
    return match.broken ? INFINITY : sub->aim.sharpness > 0 ? 0 : (float)cost;
}

static void build_matches(const Subproblem *sub, Van *van)
{
    for (const Van *other = sub->vans; other < van; other++)
        if (other->kind == van->kind) {
            van->surcharge = other->surcharge;
            return;
        }
    float *surcharge = ARENA_NEW(sub->arena, float, sub->node_count);
    for (int node = 0; node < sub->stop_count; node++)
        surcharge[node] = sub->carriers && sub->carriers[node] != NONE && sub->carriers[node] != van->vehicle
                              ? INFINITY
                              : surcharge_of(sub, van->vehicle, sub->stops[node]);
    for (int node = sub->stop_count; node < sub->first_depot; node += 2) {
        const FrozenRun *run = &sub->runs[(node - sub->stop_count) / 2];
        for (int i = 0; i < run->count; i++)
            surcharge[node] += surcharge_of(sub, van->vehicle, run->visits[i]);
    }
    van->surcharge = surcharge;
}

static void build_limits(const Subproblem *sub, Van *van)
{
    const Problem *problem = sub->problem;
    const Vehicle *vehicle = &problem->vehicles[van->vehicle];
    const ExactType *type = &problem->exact->types[vehicle->type];
    van->max_stops = problem->types[vehicle->type].max_stops;
    van->max_trips = problem->types[vehicle->type].max_trips;
    van->deliveries_first = sub->uses.deliveries_first ? problem->types[vehicle->type].deliveries_first : 0;
    van->capacity = type->capacity;
    van->shift_start = round_need(sub, exact_start(problem, van->vehicle) - sub->origin);
    van->latest_start = vehicle->begun.count ? van->shift_start : NEVER;
    van->shift_end = round_limit(sub, type->shift_end - sub->origin);
    van->max_duration = round_limit(sub, type->max_duration);
    van->latest_end = round_limit(sub, type->shift_end + type->max_overtime - sub->origin);
    van->longest = round_limit(sub, MIN(type->max_duration + type->max_overtime,
                                        sub->aim.sharpness > 0 ? ENDLESS : sub->aim.makespan));
    for (VanLimit *limit = van->limits; limit < van->limits + van->limit_count; limit++)
        limit->most = limit->most / (int64_t)limit->table->unit + sub->verified;
}

static void build_breaks(const Subproblem *sub, Van *van)
{
    const ExactType *type = &sub->problem->exact->types[sub->problem->vehicles[van->vehicle].type];
    van->break_count = MIN(type->break_count, MOST_VAN_BREAKS);
    for (int i = 0; i < van->break_count; i++) {
        const ExactBreak *pause = &type->breaks[i];
        van->breaks[i] =
            (VanBreak){round_need(sub, pause->windows->open - sub->origin),
                       round_limit(sub, pause->windows[pause->window_count - 1].close - sub->origin),
                       round_need(sub, pause->duration), pause->skippable};
    }
    van->rest_time = type->rests ? round_need(sub, type->rest_time) : 0;
    van->rest_after_driving = MAX(round_limit(sub, type->rest_after_driving), 1);
    van->rest_after_work = MAX(round_limit(sub, type->rest_after_work), 1);
}

/* The tables have the way to the end by a site. The time there, and its closing, come off the van's day. */
static void allow_for_unloading(const Subproblem *sub, Van *van)
{
    int32_t quickest = NEVER;
    int64_t last = 0;
    for (int i = 0; i < van->reload_count; i++) {
        int node = van->reloads[i];
        quickest = MIN(quickest, van->service[node]);
        last = MAX(last, (int64_t)sub->timings[node].close +
                             (van->time ? table_leg(sub, van->time, node, van->end) : 0));
    }
    for (int32_t *limits[] = {&van->shift_end, &van->latest_end, &van->max_duration, &van->longest}, i = 0;
         i < COUNT_OF(limits); i++)
        *limits[i] -= *limits[i] < NEVER ? quickest : 0;
    van->latest_end = (int32_t)MIN(last, (int64_t)van->latest_end);
}

/* Time past the target counts as overtime. */
static void aim_at_target(const Subproblem *sub, Van *van)
{
    van->max_duration = MIN(van->max_duration, round_limit(sub, sub->aim.target));
    van->overtime_rate = MAX(van->overtime_rate, (float)(sub->aim.target_rate * sub->time_unit));
}

/* No tour has as many cells as HORIZON. */
static void price_vehicles(Subproblem *sub)
{
    for (const Van *van = sub->vans; van < sub->vans + sub->van_count; van++)
        sub->vehicle_cost =
            MAX(sub->vehicle_cost,
                van->fixed + (double)HORIZON * (van->length_rate + van->paid_rate + van->wait_rate));
    for (Van *van = sub->vans; van < sub->vans + sub->van_count; van++)
        van->fixed += (float)sub->vehicle_cost;
}

static void build_rates(const Subproblem *sub, Van *van)
{
    const ExactType *type = &sub->problem->exact->types[sub->problem->vehicles[van->vehicle].type];
    double unit = sub->time_unit, share = sub->aim.sharpness > 0 ? 0 : 1;
    van->fixed = (float)(share * type->rates[TERM_FIXED]);
    van->length_rate = (float)(share * van->length_rate * van->cost->unit);
    van->service_rate = (float)(share * type->rates[TERM_SERVICE] * unit);
    van->refund_rate = van->service_rate;
    van->paid_rate = (float)(share > 0 ? type->rates[TERM_PAID] * unit : 1);
    van->wait_rate = (float)(share * type->rates[TERM_WAITING] * unit);
    van->overtime_rate =
        type->rates[TERM_OVERTIME] == HARD ? 0 : (float)(share * type->rates[TERM_OVERTIME] * unit);
    for (int load = 0; load < sub->load_count; load++)
        van->overload_rate[load] =
            (float)(type->overload_cost[load] == HARD ? HARD : share * type->overload_cost[load]);
    if (sub->clock < CLOCK_DURATIONS) { /* nobody is paid for waiting */
        van->length_rate += van->paid_rate;
        van->service_rate += van->paid_rate;
        van->paid_rate = van->wait_rate = 0;
    } else if (sub->aim.sharpness > 0) {
        van->length_rate = (float)DRIVING_SHARE;
    }
    /* Where driving is free, short routes still make room. One Cost a cell is far below any real price. */
    if (van->length_rate == 0)
        van->length_rate = 1;
}

void subproblem_build(Subproblem *sub)
{
    const Problem *problem = sub->problem;
    Arena *arena = sub->arena;
    int count = sub->node_count;
    int32_t *service = ARENA_NEW(arena, int32_t, count);
    sub->weights = ARENA_NEW(arena, int, count);
    sub->timings = ARENA_NEW(arena, Timing, count);
    sub->deliveries = ARENA_NEW(arena, Load, count * MAX(sub->load_count, 1));
    sub->pickups = ARENA_NEW(arena, Load, count * MAX(sub->load_count, 1));

    sub->importances = ARENA_NEW(arena, int64_t, sub->stop_count);
    sub->prices = ARENA_NEW(arena, double, sub->stop_count);
    for (int node = 0; node < count; node++)
        sub->timings[node] = (Timing){.close = NEVER, .due = NEVER};
    sub->max_rides = problem->exact->uses.rides ? ARENA_NEW(arena, int32_t, count) : NULL;
    sub->doors = problem->exact->doors ? ARENA_NEW(arena, int, count) : NULL;
    for (int node = 0; sub->doors && node < count; node++)
        sub->doors[node] = sub->places[node] < 0 ? NONE : problem->exact->doors[sub->places[node]];
    for (int node = 0; node < sub->stop_count; node++)
        build_stop(sub, node);
    for (int node = sub->stop_count; node < sub->first_depot; node += 2) {
        Ticks work = build_run(sub, node); /* negative if the vehicle was that much quicker than planned */
        service[node] = work < 0 ? round_limit(sub, work) : round_need(sub, work);
    }
    for (const Van *van = sub->vans; van < sub->vans + sub->van_count; van++)
        for (const int *node = van->reloads; node < van->reloads + van->reload_count; node++) {
            ExactVisit reload = visit_for(problem, problem->vehicles[van->vehicle].type,
                                          sub->reloads[*node - sub->first_reload]);
            service[*node] = round_need(sub, reload.service);
            sub->timings[*node] = timing_with_windows(sub, &reload);
        }
    for (Van *van = sub->vans; van < sub->vans + sub->van_count; van++) {
        build_tasks(sub, van, service);
        build_limits(sub, van);
        build_breaks(sub, van);
        build_rates(sub, van);
        if (sub->places[van->end] == UNLOADING)
            allow_for_unloading(sub, van);
        if (sub->aim.target)
            aim_at_target(sub, van);
        if (problem->exact->uses.matching || sub->carriers)
            build_matches(sub, van);
    }
    thrift_build(sub);
    if (problem->objective == OBJECTIVE_VEHICLES)
        price_vehicles(sub);

    int trips = 1;
    for (const Van *van = sub->vans; van < sub->vans + sub->van_count; van++)
        trips = MAX(trips, MIN(van->max_trips, sub->first_depot + 1));
    sub->most_trips = trips;
    sub->tour_room = padded(sub->stride + 2 * PADDING + 2 * (trips - 1));
    sub->pair_rows = ARENA_NEW(arena, int32_t, sub->partners ? PAIR_ROWS * sub->tour_room : 0);
    sub->break_rows =
        ARENA_NEW(arena, int32_t, problem->exact->uses.breaks ? BREAK_ROWS * sub->tour_room : 0);
}
