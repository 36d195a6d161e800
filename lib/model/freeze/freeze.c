#include "model/freeze/freeze.h"

#include <stdlib.h>

#include "model/freeze/freezer.h"

/* Seconds from a failed call to the next attempt. Without it, the cheapest retry is at once. */
static const double RETRY_PAUSE = 1800;

/* A stop that was served stays so, even if its position has since been lost. It is counted at a depot. */
static void place_served_stops(Problem *problem, Timetable *timetable, double now)
{
    for (Call *call = timetable->calls; call < timetable->calls + timetable->count; call++) {
        Stop *stop = call->stop == NONE ? NULL : &problem->stops[call->stop];
        if (!stop || !stop->bad_position)
            continue;
        bool served = call->mark == MARK_NONE ? call->arrival <= now : call->mark == MARK_DONE;
        if (served && problem->exact->depot_count) {
            stop->place = problem->exact->depots[0];
            stop->bad_position = false;
        } else {
            call->stop = NONE;
        }
    }
}

static void forget_earlier_freezing(Freezer *freezer)
{
    Problem *problem = freezer->problem;
    for (int index = 0; index < problem->stop_count; index++) {
        Stop *stop = &problem->stops[index];
        stop->delay_in = stop->delay_out = stop->aboard = 0;
        freezer->carrier[index] = NONE;
    }
    for (Vehicle *vehicle = problem->vehicles; vehicle < problem->vehicles + problem->vehicle_count;
         vehicle++) {
        vehicle->begun = (Span){0, 0};
        vehicle->settled_legs = 0;
    }
    for (int i = 0; i < problem->break_count; i++)
        problem->breaks[i].taken_before = 0;
    problem->begun_count = 0;
}

Progress find_progress(const Freezer *freezer, const Call *calls, int count)
{
    int reached = 0;
    while (reached < count && calls[reached].reached)
        reached++;
    Progress progress = {reached, reached ? calls[reached - 1].trip : INT_MIN, false};
    if (reached < count && calls[reached].trip != progress.trip && calls[reached].trip_start < freezer->now)
        return (Progress){reached + 1, calls[reached].trip, false};
    if (!reached)
        return progress;
    /* A call that is not served has no place in the route, so the route cannot go on from there freely. */
    const Call *last = &calls[reached - 1];
    bool moves_on =
        last->departure < freezer->now || !is_served(last) || last->vehicle >= freezer->fleet_size;
    if (moves_on && reached < count && calls[reached].trip == progress.trip)
        return (Progress){reached + 1, progress.trip, false};
    progress.returning = moves_on;
    return progress;
}

/* Nothing is known of a vehicle that has left the fleet but its calls. Those that it served become one trip,
 * without a depot or a cost. Returns their number. */
static int add_former_vehicle(Freezer *freezer, Call *calls, int count)
{
    Problem *problem = freezer->problem;
    Former former = freezer->timetable->formers.items[calls->vehicle - freezer->fleet_size];
    int served = 0;
    for (int i = 0; i < count; i++)
        if (is_served(&calls[i]))
            calls[served++] = calls[i];
    if (!served)
        return 0;
    const VehicleType *like = problem_type(problem, timetable_stand_in(problem, former));
    VehicleType *type = &problem->types[problem->type_count];
    *type = TYPE_DEFAULTS;
    type->day = former.day;
    type->profile = like->profile;
    type->pace = like->pace;
    type->slow_length = like->slow_length;
    type->rates[TERM_TRAVEL] = 0;
    type->max_stops = served;
    type->shift_start = calls->arrival;
    type->shift_end = calls[served - 1].departure + freezer->timetable->precision;
    for (Call *call = calls; call < calls + served; call++) {
        call->vehicle = problem->stops[call->stop].usual_vehicle = problem->vehicle_count;
        call->trip = 0;
        call->trip_start = calls->arrival;
        call->back = call->departure;
        problem->stops[call->stop].skill_cost = 0;
    }
    problem->vehicles[problem->vehicle_count++] =
        (Vehicle){.id = arena_string(&problem->arena, former.id), .type = problem->type_count++};
    problem->replanning = true;
    return served;
}

/* Each vehicle that has left gets a type of its own, because its shift and limits may have to change. */
static void add_vehicles(Freezer *freezer)
{
    Problem *problem = freezer->problem;
    Timetable *timetable = freezer->timetable;
    int kept = 0, routes = 0;
    EACH_RUN (calls, count, timetable)
        routes++;
    lists_open(freezer, routes);
    EACH_RUN (calls, count, timetable) {
        int left = count;
        if (calls->vehicle >= freezer->fleet_size) {
            left = add_former_vehicle(freezer, calls, count);
        } else if (calls->reached || calls->trip_start < freezer->now) {
            problem->types[problem->type_count] = *problem_type(problem, calls->vehicle);
            problem->vehicles[calls->vehicle].type = problem->type_count++;
            for (int i = 1; i < count; i++) /* its legs need a place, before they are timed */
                if (calls[i].trip != calls[i - 1].trip && calls[i].reload == RELOAD)
                    lists_allow_reload(freezer, calls->vehicle, RELOAD);
        }
        COPY(timetable->calls + kept, calls, left);
        kept += left;
    }
    timetable->count = kept;
}

/* The goods of a failed stop stay aboard until their trip is over. */
static void plan_retry(Freezer *freezer, const Call *call, const Call *last, Progress progress)
{
    Stop *stop = &freezer->problem->stops[call->stop];
    if (freezer->problem->source != SOURCE_VRPLIB && call->departure + RETRY_PAUSE > freezer->now)
        lists_open_no_earlier(freezer, &stop->windows, call->departure + RETRY_PAUSE);
    if (call->trip == progress.trip && !progress.returning)
        freezer->carrier[call->stop] = call->vehicle;
    else if (call->trip == progress.trip && visit_delivers(freezer->problem, call->stop))
        stop->release = MAX(stop->release, fmax(last->back, last->departure));
}

/* For vehicles that are at their depot. A break whose time has passed there is no longer due. */
static void start_no_earlier(Freezer *freezer, VehicleType *type, double time)
{
    const Problem *problem = freezer->problem;
    if (is_shift_over(type, time)) {
        type->max_stops = problem->first_day ? 0 : type->max_stops; /* on a date that is past */
        type->rates[TERM_OVERTIME] = HARD;
        type->shift_end = time;
    }
    freezer->idle |= type->shift_end < time;
    type->shift_start = CLAMP(time, type->shift_start, type->shift_end);
    while (type->breaks.count &&
           timetable_window(problem, problem->breaks[type->breaks.first].windows, time).close < time)
        type->breaks = (Span){type->breaks.first + 1, type->breaks.count - 1};
}

/* Adds one vehicle's route to the plan, and fixes what it has begun. */
static void send_off(Freezer *freezer, Call *calls, int count, Plan *plan)
{
    Problem *problem = freezer->problem;
    Progress progress = find_progress(freezer, calls, count);
    const Call *last = &calls[MAX(progress.begun - 1, 0)];
    for (Call *call = calls; call < calls + count; call++) {
        if (call->stop == NONE)
            continue;
        Stop *stop = &problem->stops[call->stop];
        if (has_failed(call)) {
            plan_retry(freezer, call, last, progress);
            call->stop = NONE;
        } else if (call->trip == progress.trip && !progress.returning &&
                   stop->release <= call->trip_start + freezer->timetable->precision) {
            stop->release = MIN(stop->release, call->trip_start);
            freezer->carrier[call->stop] = call->vehicle;
        }
    }
    Visit *visits = problem->begun + problem->begun_count;
    int length = timetable_visits(calls, count, visits);
    plan_add_route(plan, calls->vehicle, visits, length);
    if (!progress.begun)
        return;
    Vehicle *vehicle = &problem->vehicles[calls->vehicle];
    VehicleType *type = &problem->types[vehicle->type];
    vehicle->begun.first = problem->begun_count;
    if (length)
        vehicle->begun.count =
            past_keep_times(freezer, calls, progress, &plan->routes[plan->route_count - 1]);
    if (!vehicle->begun.count) { /* it served nothing that is still listed, but is out until it is back */
        type->shift_end = MAX(type->shift_end, fmax(last->back, last->departure));
        start_no_earlier(freezer, type, fmax(fmax(last->back, last->departure), freezer->now));
        return;
    }
    type->shift_start = MIN(type->shift_start, vehicle->left_at);
    visits[length] = RELOAD;
    problem->begun_count += length + 1;
}

/* Goods aboard stay with their vehicle, and goods at the depot leave it no earlier than now. A stop that
 * needs nothing from the depot may join any trip, unless it could then be served in the past. */
static void keep_from_past(Freezer *freezer)
{
    Problem *problem = freezer->problem;
    for (int type = 0; type < freezer->shared_types; type++)
        start_no_earlier(freezer, &problem->types[type], freezer->now);
    for (int index = 0; index < problem->stop_count; index++) {
        Stop *stop = &problem->stops[index];
        int vehicle = freezer->carrier[index];
        bool loaded = visit_delivers(problem, index);
        if (!freezer->idle && !loaded) {
            if (stop->kind != STOP_JOB && vehicle == NONE && stop->release <= freezer->now)
                stop->release = 0;
        } else if (vehicle != NONE &&
                   !(visit_match(problem, vehicle, index).broken & (1U << RULE_PIN | 1U << RULE_POSITION))) {
            stop->pin = (Span){vehicle, 1};
            stop->aboard |= loaded;
        } else {
            stop->release = MAX(stop->release, freezer->now);
        }
    }
}

/* Each step prices routes, so the exact values are derived again after every step that changes the problem.
 */
static bool freeze_in_stages(Freezer *freezer, Plan *plan, Error *error)
{
    Problem *problem = freezer->problem;
    Timetable *timetable = freezer->timetable;
    place_served_stops(problem, timetable, freezer->now);
    if (!problem_restore(problem, error))
        return false;
    timetable_complete(timetable, problem, freezer->now);
    forget_earlier_freezing(freezer);
    requests_repair(freezer);
    add_vehicles(freezer);
    if (!problem_restore(problem, error))
        return false;
    problem->begun = ARENA_NEW(&problem->arena, Visit, 2 * timetable->count);
    EACH_RUN (calls, count, timetable)
        send_off(freezer, calls, count, plan);
    if (!problem_restore(problem, error))
        return false;
    for (int r = 0; r < plan->route_count; r++)
        if (problem->vehicles[plan->routes[r].vehicle].begun.count)
            bind_vehicle(freezer, &plan->routes[r]);
    if (!problem_restore(problem, error) || !bind_excuse(freezer, plan, error))
        return false;
    keep_from_past(freezer);
    return problem_restore(problem, error);
}

bool freeze(Problem *problem, Timetable *timetable, double now, Plan *plan, Error *error)
{
    Freezer freezer = {.problem = problem,
                       .timetable = timetable,
                       .now = now,
                       .pricer = pricer_new(problem),
                       .fleet_size = problem->vehicle_count,
                       .shared_types = problem->type_count,
                       .carrier = NEW(int, problem->stop_count),
                       .visits = NEW(Visit, 2 * problem->stop_count),
                       .index_of = NEW(int, problem->stop_count)};
    if (!problem->vehicle_count) /* nothing could stand in for a former one */
        timetable->count = 0;
    while (plan->route_count)
        free(plan->routes[--plan->route_count].visits);
    bool ok = freeze_in_stages(&freezer, plan, error);
    plan_sort(plan);
    free(freezer.carrier);
    free(freezer.visits);
    free(freezer.index_of);
    pricer_free(freezer.pricer);
    return ok;
}
