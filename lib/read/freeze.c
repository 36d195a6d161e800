/* --now: what is done or under way becomes part of the problem. */
#include <stdlib.h>

#include "base/numbers.h"
#include "model/travel.h"
#include "read/start.h"

/* What the stored plan says of a stop; NAN where it is silent. */
typedef struct {
    double arrival, leaves;
    double detour; /* the arrival at the first of the dropped stops that came just before it */
} Told;

typedef struct {
    Problem *problem;
    double now, precision;
    Told *told;
    bool *settled; /* per stop: begun, or on a trip that is under way */
    bool idle;     /* some vehicle could set out in the past, if no release held it back */
    Pricer *pricer;
    Window *windows; /* the problem's, and the new ones */
    int window_count, window_capacity;
} Freezer;

static Told *listen_to(const Itinerary *itinerary, int stop_count)
{
    Told *told = NEW(Told, stop_count);
    for (int stop = 0; stop < stop_count; stop++)
        told[stop] = (Told){NAN, NAN, NAN};
    double detour = NAN;
    for (int i = 0; i < itinerary->count; i++) {
        const Visit *visit = &itinerary->visits[i];
        if (i &&
            (visit[-1].vehicle != visit->vehicle || visit[-1].trip != visit->trip || visit[-1].stop != NONE))
            detour = NAN;
        if (visit->stop == NONE)
            detour = fmin(detour, visit->arrival);
        else
            told[visit->stop] = (Told){visit->arrival, visit->leaves, detour};
    }
    return told;
}

/* The time that went into stops which are no longer listed has passed all the same. */
static void hold(Freezer *freezer, Stop *stop, double until)
{
    Span old = stop->windows;
    stop->windows.first = freezer->window_count;
    for (int i = 0; i < MAX(old.count, 1); i++) {
        Window window = old.count ? freezer->problem->windows[old.first + i] : (Window){0, INFINITY};
        window.open = CLAMP(until, window.open, window.close);
        if (window.close >= until || i >= old.count - 1)
            APPEND(freezer->windows, freezer->window_count, freezer->window_capacity, window);
    }
    stop->windows.count = freezer->window_count - stop->windows.first;
}

/* When the trip left whose first stop is step[0]: as the stored plan has it, unless today's schedule agrees.
 */
static double trip_departure(const Freezer *freezer, const Step *step)
{
    Told told = freezer->told[step->visit];
    double leg = step->driving - step[-1].driving;
    double left = isnan(told.leaves) ? fmin(told.arrival - leg, told.detour) : told.leaves;
    return fabs(left - step[-1].departure) > freezer->precision ? MAX(left, 0.0) : step[-1].departure;
}

/* Makes the route keep the stored plan's times, which an earlier --now or a dropped stop may have shaped.
 * Returns when it leaves. */
static double follow(Freezer *freezer, const Route *route)
{
    const Step *steps = route_bill(freezer->pricer, route->vehicle, route->visits, route->count).steps;
    double leaves = trip_departure(freezer, &steps[1]);
    for (const Step *step = steps + 1; leaves < freezer->now && step <= steps + route->count; step++) {
        if (step->visit == RELOAD)
            continue;
        Stop *stop = &freezer->problem->stops[step->visit];
        Told told = freezer->told[step->visit];
        if (step->trip > 0 && step[-1].visit == RELOAD && trip_departure(freezer, step) != step[-1].departure)
            stop->release = MAX(stop->release, MIN(trip_departure(freezer, step), freezer->now));
        if (told.detour < freezer->now && told.arrival > freezer->precision)
            hold(freezer, stop, told.arrival - freezer->precision);
    }
    return leaves;
}

/* For now each vehicle that has left has begun its whole route. It gets a type of its own, which keeps its
 * shift and may have to bend. */
static void send_off(Freezer *freezer, const Plan *plan)
{
    Problem *problem = freezer->problem;
    double *leaves = NEW(double, plan->route_count);
    int visits = 0;
    for (int r = 0; r < plan->route_count; r++) {
        leaves[r] = follow(freezer, &plan->routes[r]);
        visits += plan->routes[r].count + 1;
    }
    problem->windows = ARENA_NEW(&problem->arena, Window, problem->window_count = freezer->window_count);
    COPY(problem->windows, freezer->windows, freezer->window_count);
    VehicleType *types = ARENA_NEW(&problem->arena, VehicleType, problem->type_count + plan->route_count);
    COPY(types, problem->types, problem->type_count);
    problem->types = types;
    problem->begun = ARENA_NEW(&problem->arena, int, visits);
    problem->begun_count = 0;
    for (int vehicle = 0; vehicle < problem->vehicle_count; vehicle++)
        problem->vehicles[vehicle].begun = (Span){0, 0};
    for (int r = 0; r < plan->route_count; r++) {
        const Route *route = &plan->routes[r];
        Vehicle *vehicle = &problem->vehicles[route->vehicle];
        if (leaves[r] >= freezer->now)
            continue;
        vehicle->left_at = leaves[r];
        vehicle->begun = (Span){problem->begun_count, route->count};
        COPY(problem->begun + problem->begun_count, route->visits, route->count);
        problem->begun_count += route->count;
        problem->begun[problem->begun_count++] = RELOAD;
        types[problem->type_count] = types[vehicle->type];
        vehicle->type = problem->type_count++;
        types[vehicle->type].shift_start = MIN(types[vehicle->type].shift_start, vehicle->left_at);
    }
    free(leaves);
}

/* Of the route's first `count` visits, with the way home. */
static Bill bill_prefix(Freezer *freezer, const Route *route, int count)
{
    count = MIN(count, route->count);
    Bill bill = route_bill(freezer->pricer, route->vehicle, route->visits,
                           count - (route->visits[count - 1] == RELOAD));
    bill.price.broken &= ~(1U << RULE_BEGUN);
    return bill;
}

/* Where roads are one-way or a detour is quicker, turning home may break a rule that carrying on does not. */
static int count_begun(Freezer *freezer, const Route *route)
{
    Bill whole = bill_prefix(freezer, route, route->count);
    int count = 1;
    while (count <= route->count && whole.steps[count].departure < freezer->now)
        count++;
    unsigned avoidable = whole.price.broken ? ~whole.price.broken & 1U << RULE_UNREACHABLE : ~0U;
    while (bill_prefix(freezer, route, count).price.broken & avoidable)
        count++;
    return count;
}

static double widened(double limit, const Bill *bill, Rule rule)
{
    return bill->price.broken >> rule & 1 ? (limit + bill->breaches[rule].excess) * (1 + 1e-12) + 1e-6
                                          : limit;
}

/* What has happened cannot be against the rules, so they give way as far as it needs. */
static bool excuse(Freezer *freezer, const Route *route, int count, Error *error)
{
    Problem *problem = freezer->problem;
    Bill bill = bill_prefix(freezer, route, count);
    const char *id = problem->vehicles[route->vehicle].id;
    if (bill.price.broken >> RULE_UNREACHABLE & 1)
        return error_input(error, "--now: vehicle %.80s has begun a route with a leg that is unreachable",
                           id);
    if (!bill.price.broken)
        return true;
    note("vehicle %.80s has already broken a hard rule (%s), which gives way for what it has begun", id,
         RULE_NAMES[__builtin_ctz(bill.price.broken)]);
    VehicleType *type = &problem->types[problem->vehicles[route->vehicle].type];
    for (const Step *step = bill.steps; step < bill.steps + bill.step_count; step++) {
        for (int load = 0; load < problem->load_count; load++)
            if (type->overload_cost[load] == HARD)
                type->capacity[load] = MAX(type->capacity[load], step->load[load]);
        Stop *stop = step->visit == RELOAD ? NULL : &problem->stops[step->visit];
        if (stop && step->lateness > 0 && stop->late_cost == HARD)
            stop->late_cost = 0;
        if (stop && stop->skill_cost == HARD && !route_has_skills(problem, route->vehicle, step->visit))
            stop->skill_cost = 0;
        if (stop && !route_fits_pin(problem, route->vehicle, step->visit))
            stop->pin = (Span){0, 0};
    }
    type->max_trips = (int)widened(type->max_trips, &bill, RULE_TRIPS);
    type->max_stops = (int)widened(type->max_stops, &bill, RULE_STOP_LIMIT);
    type->max_distance = widened(type->max_distance, &bill, RULE_DISTANCE);
    type->max_driving = widened(type->max_driving, &bill, RULE_DRIVING);
    type->max_duration = widened(type->max_duration, &bill, RULE_SHIFT);
    type->shift_end = widened(type->shift_end, &bill, RULE_SHIFT);
    return true;
}

static bool has_goods(const Problem *problem, int stop)
{
    bool any = false;
    for (int load = 0; load < problem->load_count; load++)
        any |= problem->deliveries[stop * problem->load_count + load] > 0;
    return any;
}

/* Whether the vehicle has another trip in it, and could have been at the depot for it before now. */
static bool is_back(const Freezer *freezer, int vehicle, const Step *last)
{
    const Problem *problem = freezer->problem;
    const VehicleType *type = problem_type(problem, vehicle);
    Leg home = travel_leg(problem, problem->vehicles[vehicle].type, last->place, type->reload_at);
    return last->trip + 1 < type->max_trips &&
           last->departure + (double)home.time / problem->exact->scales.time < freezer->now;
}

/* The release of a later trip's first stop records when it left, and keeps out goods that came after. */
static void settle_trips(Freezer *freezer, const Route *route, int count)
{
    Problem *problem = freezer->problem;
    const Step *steps = bill_prefix(freezer, route, route->count).steps;
    double left = steps[0].departure;
    for (int i = 0; i < route->count; i++) {
        int visit = route->visits[i];
        if (visit == RELOAD && i + 1 >= count)
            break;
        if (visit == RELOAD) {
            left = problem->stops[route->visits[i + 1]].release = steps[i + 1].departure;
            continue;
        }
        Stop *stop = &problem->stops[visit];
        if (i < count)
            stop->release = MIN(stop->release, left);
        freezer->settled[visit] = stop->release <= left;
    }
    freezer->idle |= (count > route->count || route->visits[count - 1] == RELOAD) &&
                     is_back(freezer, route->vehicle, &steps[count - 1]);
}

/* Goods aboard stay with their vehicle, and goods at the depot leave it no earlier than now. A stop without
 * goods may join any trip, unless it could then be served in the past. */
static void keep_from_past(Freezer *freezer, const Plan *plan, int shared_types)
{
    Problem *problem = freezer->problem;
    for (VehicleType *type = problem->types; type < problem->types + shared_types; type++) {
        if (type->rates[TERM_OVERTIME] == HARD) /* a shift that is over keeps no time in the past */
            type->shift_end = MAX(type->shift_end, freezer->now);
        freezer->idle |= type->shift_end < freezer->now;
        type->shift_start = CLAMP(freezer->now, type->shift_start, type->shift_end);
    }
    int *route_of = plan_route_of_stops(problem, plan);
    for (int index = 0; index < problem->stop_count; index++) {
        Stop *stop = &problem->stops[index];
        if (!freezer->idle && !has_goods(problem, index))
            continue;
        int vehicle = freezer->settled[index] ? plan->routes[route_of[index]].vehicle : NONE;
        if (vehicle != NONE && route_fits_pin(problem, vehicle, index))
            stop->pin = (Span){vehicle, 1};
        else
            stop->release = MAX(stop->release, freezer->now);
    }
    free(route_of);
}

static bool freeze(Freezer *freezer, const Plan *plan, Error *error)
{
    Problem *problem = freezer->problem;
    int shared_types = problem->type_count;
    send_off(freezer, plan);
    if (!problem_finish(problem, error))
        return false;
    for (int r = 0; r < plan->route_count; r++) {
        const Route *route = &plan->routes[r];
        Span *begun = &problem->vehicles[route->vehicle].begun;
        if (!begun->count)
            continue;
        begun->count = count_begun(freezer, route);
        settle_trips(freezer, route, begun->count);
    }
    if (!problem_finish(problem, error))
        return false;
    for (int r = 0; r < plan->route_count; r++) {
        int count = problem->vehicles[plan->routes[r].vehicle].begun.count;
        if (count && !excuse(freezer, &plan->routes[r], count, error))
            return false;
    }
    keep_from_past(freezer, plan, shared_types);
    return problem_finish(problem, error);
}

bool start_freeze(const Itinerary *itinerary, double now, Problem *problem, const Plan *plan, Error *error)
{
    Freezer freezer = {.problem = problem,
                       .now = now,
                       .precision = itinerary->precision,
                       .told = listen_to(itinerary, problem->stop_count),
                       .settled = NEW(bool, problem->stop_count),
                       .pricer = pricer_new(problem),
                       .windows = CLONE(problem->windows, problem->window_count),
                       .window_count = problem->window_count,
                       .window_capacity = problem->window_count};
    bool ok = freeze(&freezer, plan, error);
    free(freezer.told);
    free(freezer.settled);
    free(freezer.windows);
    pricer_free(freezer.pricer);
    return ok;
}
