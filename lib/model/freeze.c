#include "model/freeze.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "model/relax.h"

/* Seconds from a failed call to the next attempt. Without it, the cheapest retry is at once. */
static const double RETRY_PAUSE = 1800;

typedef struct {
    Problem *problem;
    Timetable *timetable;
    double now;
    Pricer *pricer;
    int fleet_size;   /* the vehicles after these have left the fleet */
    int shared_types; /* the types after these belong to one vehicle each */
    int *carrier;     /* per stop: the vehicle that has left the depot for it, or NONE */
    bool idle;        /* some vehicle could set out in the past, if no release held it back */
} Freezer;

static bool is_served(const Call *call)
{
    return call->reached && call->stop != NONE && call->mark != MARK_FAILED;
}

static bool has_goods(const Problem *problem, int stop)
{
    bool any = false;
    for (int load = 0; load < problem->load_count; load++)
        any |= problem->deliveries[stop * problem->load_count + load] > 0;
    return any;
}

/* A stop that was served stays so, even if its position has since been lost. It is counted at a depot. */
static void settle_bad_positions(Problem *problem, Timetable *timetable, double now)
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

static void *grown(Arena *arena, const void *items, int count, int more, size_t size)
{
    void *room = arena_new(arena, (size_t)count + (size_t)more, size);
    memory_copy(room, items, (size_t)count * size);
    return room;
}

/* Forgets an earlier freezing, and makes room in the problem's lists for what this one adds. */
static void make_room(Freezer *freezer)
{
    Problem *problem = freezer->problem;
    const Timetable *timetable = freezer->timetable;
    int routes = 0, windows = 0;
    for (int first = 0; first < timetable->count; first += timetable_run(timetable, first))
        routes++;
    for (int index = 0; index < problem->stop_count; index++) {
        Stop *stop = &problem->stops[index];
        windows += MAX(stop->windows.count, 1);
        stop->delay_in = stop->delay_out = stop->aboard = 0;
        freezer->carrier[index] = NONE;
    }
    for (int vehicle = 0; vehicle < problem->vehicle_count; vehicle++)
        problem->vehicles[vehicle].begun = (Span){0, 0};
    Arena *arena = &problem->arena;
    problem->windows = grown(arena, problem->windows, problem->window_count, windows, sizeof(Window));
    problem->types = grown(arena, problem->types, problem->type_count, routes, sizeof(VehicleType));
    problem->vehicles = grown(arena, problem->vehicles, problem->vehicle_count, routes, sizeof(Vehicle));
    problem->begun = ARENA_NEW(arena, int, 2 * timetable->count);
    problem->begun_count = 0;
}

/* Nothing is known of a vehicle that has left the fleet but its calls. Those that it served become one trip,
 * without a depot or a cost. Returns their number. */
static int add_former_vehicle(Freezer *freezer, Call *calls, int count)
{
    Problem *problem = freezer->problem;
    const char *id = freezer->timetable->former_ids[calls->vehicle - freezer->fleet_size];
    int served = 0;
    for (int i = 0; i < count; i++)
        if (is_served(&calls[i]))
            calls[served++] = calls[i];
    if (!served)
        return 0;
    const VehicleType *like = problem_type(problem, timetable_stand_in(problem, id));
    VehicleType *type = &problem->types[problem->type_count];
    *type = TYPE_DEFAULTS;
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
        (Vehicle){.id = arena_text(&problem->arena, id, strlen(id)), .type = problem->type_count++};
    problem->replanning = true;
    return served;
}

/* Each vehicle that has left gets a type of its own, because its shift and limits may have to change. */
static void add_vehicles(Freezer *freezer)
{
    Problem *problem = freezer->problem;
    Timetable *timetable = freezer->timetable;
    int kept = 0;
    for (int first = 0, count; first < timetable->count; first += count) {
        Call *calls = timetable->calls + first;
        int left = count = timetable_run(timetable, first);
        if (calls->vehicle >= freezer->fleet_size) {
            left = add_former_vehicle(freezer, calls, count);
        } else if (calls->reached || calls->trip_start < freezer->now) {
            problem->types[problem->type_count] = *problem_type(problem, calls->vehicle);
            problem->vehicles[calls->vehicle].type = problem->type_count++;
        }
        COPY(timetable->calls + kept, calls, left);
        kept += left;
    }
    timetable->count = kept;
}

static void open_no_earlier(Problem *problem, Stop *stop, double time)
{
    Span old = stop->windows;
    stop->windows.first = problem->window_count;
    for (int i = 0; i < MAX(old.count, 1); i++) {
        Window window = old.count ? problem->windows[old.first + i] : (Window){0, INFINITY};
        window.open = CLAMP(MIN(time, MAX_MAGNITUDE), window.open, window.close);
        if (window.close >= time || i >= old.count - 1)
            problem->windows[problem->window_count++] = window;
    }
    stop->windows.count = problem->window_count - stop->windows.first;
}

/* How far one vehicle has got. */
typedef struct {
    int begun;      /* the number of its calls that it has reached or set out for */
    int trip;       /* the last that has started */
    bool returning; /* it has left that trip's last stop */
} Progress;

static Progress find_progress(const Freezer *freezer, const Call *calls, int count)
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

/* What is left of a difference between two times, without the noise of arithmetic. */
static double significant(const Freezer *freezer, double difference)
{
    return fabs(difference) > 1e-3 * freezer->timetable->precision ? difference : 0;
}

/* Makes the stop take the time that the call took. `step` is how long we thought it would. */
static void keep_call_times(Freezer *freezer, const Call *call, const Step *step)
{
    Problem *problem = freezer->problem;
    Stop *stop = &problem->stops[call->stop];
    Window window = timetable_window(problem, call->stop, call->arrival);
    double work = step->setup + step->service, due = MAX(call->arrival, window.open);
    double start = MIN(MAX(call->departure - work, call->arrival), due);
    bool early = significant(freezer, due - start) > 0;
    if (early || stop->windows.count > 1) {
        window.open = early ? start : window.open;
        stop->windows = (Span){problem->window_count, 1};
        problem->windows[problem->window_count++] = window;
    }
    if (significant(freezer, call->departure - start - work) != 0) {
        stop->setup = MIN(step->setup, call->departure - start);
        stop->service = MAX(call->departure - start - stop->setup, 0.0);
        stop->task_times = (Span){0, 0};
    }
}

/* By how much the drive into the step, from one time to the other, was longer than we thought. */
static double delay_of(const Freezer *freezer, const Step *step, double from, double to)
{
    return significant(freezer, to - from - (step->driving - step[-1].driving));
}

/* Makes the steps of the route, which starts with the begun calls, keep the times of those calls. Calls
 * without a stop have no step: their time goes into the delay of the next leg. Returns the number of visits
 * that are begun. */
static int keep_times(Freezer *freezer, const Call *calls, Progress progress, const Route *route)
{
    Problem *problem = freezer->problem;
    const Step *steps = route_evaluate(freezer->pricer, route->vehicle, route->visits, route->count).steps;
    const Step *step = steps;
    const Call *previous = NULL;
    double back = NAN; /* from the last trip that is over */
    for (const Call *call = calls; call < calls + progress.begun; call++) {
        back = call > calls && call->trip != call[-1].trip ? call[-1].back : back;
        if (call->stop == NONE)
            continue;
        Stop *stop = &problem->stops[call->stop];
        bool reloaded = previous && call->trip != previous->trip;
        if (!previous)
            problem->vehicles[route->vehicle].left_at = call->trip_start;
        if (reloaded)
            problem->stops[previous->stop].delay_out = delay_of(freezer, ++step, previous->departure, back);
        double set_out = previous && !reloaded ? previous->departure : call->trip_start;
        stop->delay_in = delay_of(freezer, ++step, set_out, call->arrival);
        keep_call_times(freezer, call, step);
        /* The release of a later trip's first stop records when it left, and keeps out later goods. */
        stop->release = reloaded ? call->trip_start : MIN(stop->release, call->trip_start);
        freezer->carrier[call->stop] = route->vehicle;
        previous = call;
    }
    if (previous && progress.returning)
        problem->stops[previous->stop].delay_out =
            delay_of(freezer, ++step, previous->departure, calls[progress.begun - 1].back);
    return (int)(step - steps);
}

/* The goods of a failed stop stay aboard until their trip is over. */
static void plan_retry(Freezer *freezer, const Call *call, const Call *last, Progress progress)
{
    Stop *stop = &freezer->problem->stops[call->stop];
    if (freezer->problem->source != SOURCE_VRPLIB && call->departure + RETRY_PAUSE > freezer->now)
        open_no_earlier(freezer->problem, stop, call->departure + RETRY_PAUSE);
    if (call->trip == progress.trip && !progress.returning)
        freezer->carrier[call->stop] = call->vehicle;
    else if (call->trip == progress.trip && has_goods(freezer->problem, call->stop))
        stop->release = MAX(stop->release, fmax(last->back, last->departure));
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
        if (call->reached && call->mark == MARK_FAILED) {
            plan_retry(freezer, call, last, progress);
            call->stop = NONE;
        } else if (call->trip == progress.trip && !progress.returning &&
                   stop->release <= call->trip_start + freezer->timetable->precision) {
            stop->release = MIN(stop->release, call->trip_start);
            freezer->carrier[call->stop] = call->vehicle;
        }
    }
    int *visits = problem->begun + problem->begun_count, length = timetable_visits(calls, count, visits);
    plan_add_route(plan, calls->vehicle, visits, length);
    if (!progress.begun)
        return;
    Vehicle *vehicle = &problem->vehicles[calls->vehicle];
    VehicleType *type = &problem->types[vehicle->type];
    if (length)
        vehicle->begun.count = keep_times(freezer, calls, progress, &plan->routes[plan->route_count - 1]);
    if (!vehicle->begun.count) { /* it served nothing that is still listed, but is out until it is back */
        type->shift_start = MAX(type->shift_start, fmax(last->back, freezer->now));
        type->shift_end = MAX(type->shift_end, type->shift_start);
        return;
    }
    type->shift_start = MIN(type->shift_start, vehicle->left_at);
    visits[length] = RELOAD;
    vehicle->begun.first = problem->begun_count;
    problem->begun_count += length + 1;
}

/* Of the route's first `count` visits, with the way home. */
static Evaluation evaluate_prefix(Freezer *freezer, const Route *route, int count)
{
    count = MIN(count, route->count);
    Evaluation evaluation = route_evaluate(freezer->pricer, route->vehicle, route->visits,
                                           count - (route->visits[count - 1] == RELOAD));
    evaluation.price.broken &= ~(1U << RULE_BEGUN);
    return evaluation;
}

/* Where roads are one-way or a detour is quicker, turning home may break a rule that carrying on does not.
 * The vehicle is then bound to carry on. */
static void extend_begun(Freezer *freezer, const Route *route)
{
    Problem *problem = freezer->problem;
    Span *begun = &problem->vehicles[route->vehicle].begun;
    if (!begun->count)
        return;
    unsigned whole = evaluate_prefix(freezer, route, route->count).price.broken;
    unsigned avoidable = whole ? ~whole & 1U << RULE_UNREACHABLE : ~0U;
    int from = begun->count;
    while (evaluate_prefix(freezer, route, begun->count).price.broken & avoidable)
        begun->count++;
    const Step *steps = evaluate_prefix(freezer, route, route->count).steps;
    double left = problem->vehicles[route->vehicle].left_at;
    for (int i = 0; i < MIN(begun->count, route->count); i++) {
        if (route->visits[i] == RELOAD)
            continue;
        Stop *stop = &problem->stops[route->visits[i]];
        if (i && route->visits[i - 1] == RELOAD)
            left = stop->release = i < from ? stop->release : MAX(steps[i].departure, freezer->now);
        stop->release = MIN(stop->release, left);
        freezer->carrier[route->visits[i]] = route->vehicle;
    }
    if (begun->count > route->count || route->visits[begun->count - 1] == RELOAD) {
        const VehicleType *type = problem_type(problem, route->vehicle);
        const Step *last = &steps[begun->count - 1];
        double back = type->end == type->reload_at ? last[1].arrival : last->departure;
        freezer->idle |= last->trip + 1 < type->max_trips && back < freezer->now;
    }
}

/* What has happened cannot be against the rules, so they give way as far as it needs. */
static bool excuse_begun(Freezer *freezer, const Route *route, Error *error)
{
    Problem *problem = freezer->problem;
    int count = problem->vehicles[route->vehicle].begun.count;
    if (!count)
        return true;
    Evaluation evaluation = evaluate_prefix(freezer, route, count);
    const char *id = problem->vehicles[route->vehicle].id;
    if (evaluation.price.broken >> RULE_UNREACHABLE & 1)
        return error_input(error, "--now: vehicle %.80s has begun a route with a leg that is unreachable",
                           id);
    if (!evaluation.price.broken)
        return true;
    if (route->vehicle < freezer->fleet_size)
        problem_warn(
            problem,
            "vehicle %.80s has already broken a hard rule (%s), which gives way for what it has begun", id,
            RULE_NAMES[__builtin_ctz(evaluation.price.broken)]);
    relax_rules(problem, route->vehicle, &evaluation);
    return true;
}

/* Goods aboard stay with their vehicle, and goods at the depot leave it no earlier than now. A stop without
 * goods may join any trip, unless it could then be served in the past. */
static void keep_from_past(Freezer *freezer)
{
    Problem *problem = freezer->problem;
    for (VehicleType *type = problem->types; type < problem->types + freezer->shared_types; type++) {
        if (type->rates[TERM_OVERTIME] == HARD) /* a shift that is over keeps no time in the past */
            type->shift_end = MAX(type->shift_end, freezer->now);
        freezer->idle |= type->shift_end < freezer->now;
        type->shift_start = CLAMP(freezer->now, type->shift_start, type->shift_end);
    }
    for (int index = 0; index < problem->stop_count; index++) {
        Stop *stop = &problem->stops[index];
        if (!freezer->idle && !has_goods(problem, index))
            continue;
        int vehicle = freezer->carrier[index];
        if (vehicle != NONE &&
            !(visit_match(problem, vehicle, index).broken & (1U << RULE_PIN | 1U << RULE_POSITION))) {
            stop->pin = (Span){vehicle, 1};
            stop->aboard = has_goods(problem, index);
        } else {
            stop->release = MAX(stop->release, freezer->now);
        }
    }
}

/* Each stage prices routes, so it needs the exact values of what the stage before has changed. */
static bool freeze_in_stages(Freezer *freezer, Plan *plan, Error *error)
{
    Problem *problem = freezer->problem;
    Timetable *timetable = freezer->timetable;
    settle_bad_positions(problem, timetable, freezer->now);
    if (!problem_restore(problem, error))
        return false;
    timetable_complete(timetable, problem, freezer->now);
    make_room(freezer);
    add_vehicles(freezer);
    if (!problem_restore(problem, error))
        return false;
    for (int first = 0, count; first < timetable->count; first += count)
        send_off(freezer, timetable->calls + first, count = timetable_run(timetable, first), plan);
    if (!problem_restore(problem, error))
        return false;
    for (int r = 0; r < plan->route_count; r++)
        extend_begun(freezer, &plan->routes[r]);
    if (!problem_restore(problem, error))
        return false;
    for (int r = 0; r < plan->route_count; r++)
        if (!excuse_begun(freezer, &plan->routes[r], error))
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
                       .carrier = NEW(int, problem->stop_count)};
    if (!problem->vehicle_count) /* nothing could stand in for a former one */
        timetable->count = 0;
    while (plan->route_count)
        free(plan->routes[--plan->route_count].visits);
    bool ok = freeze_in_stages(&freezer, plan, error);
    plan_sort(plan);
    free(freezer.carrier);
    pricer_free(freezer.pricer);
    return ok;
}
