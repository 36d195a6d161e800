#include "vroom/plan_mode.h"

#include <stdlib.h>

#include "model/travel.h"
#include "vroom/eta.h"

/* One vehicle's route, from a start to an end whether or not those are given. The lists have an entry a step.
 */
typedef struct {
    const Problem *problem;
    int vehicle;
    Arena *arena;
    int count;
    Step *steps;
    Eta *etas; /* in Ticks */
    Leg *legs; /* that lead to the steps; none to a break */
    Violations *violations;
} GivenRoute;

static Window in_ticks(const Problem *problem, Window window)
{
    double scale = problem->exact->scales.time;
    return (Window){round(window.open * scale), round(window.close * scale)};
}

static void set_windows(const GivenRoute *route, Eta *eta, const Window *windows, int count)
{
    Window *scaled = ARENA_NEW(route->arena, Window, count);
    for (int i = 0; i < count; i++)
        scaled[i] = in_ticks(route->problem, windows[i]);
    eta->windows = scaled;
    eta->window_count = count;
}

/* `from` is the place of the last step that has one. Returns this step's, or `from` for a break. */
static int add_step(GivenRoute *route, const GivenStep *given, int from)
{
    const Problem *problem = route->problem;
    const VehicleType *type = problem_type(problem, route->vehicle);
    int type_index = problem->vehicles[route->vehicle].type, index = route->count++;
    double scale = problem->exact->scales.time;
    Step *step = &route->steps[index];
    Eta *eta = &route->etas[index];
    *step = (Step){given->kind, .visit = RELOAD, .site = NONE, .pause = NONE, .place = NONE};
    *eta = (Eta){.bounds = in_ticks(problem, given->service), .is_break = given->kind == STEP_BREAK};
    if (given->kind == STEP_BREAK) {
        const Break *pause = &problem->breaks[step->pause = given->index];
        set_windows(route, eta, problem->windows + pause->windows.first, pause->windows.count);
        eta->work = round(pause->duration * scale);
        step->service = eta->work / scale;
        return from;
    }
    if (given->kind == STEP_STOP) {
        const Stop *stop = &problem->stops[step->visit = given->index];
        ExactVisit visit = visit_for(problem, type_index, step->visit);
        set_windows(route, eta, problem->windows + stop->windows.first, stop->windows.count);
        eta->work = (double)visit_work(problem, &visit, from);
        step->service = (double)visit.service / scale;
        step->setup = (eta->work - (double)visit.service) / scale;
        step->place = stop->place;
    } else {
        bool starts = given->kind == STEP_START;
        set_windows(route, eta,
                    &(Window){starts ? type->shift_start : 0, starts ? INFINITY : type->shift_end}, 1);
        step->place = starts ? type->start : type->end;
    }
    route->legs[index] = travel_leg(problem, type_index, from, step->place);
    eta->drive = (double)route->legs[index].time;
    return step->place;
}

static bool list_steps(GivenRoute *route, const GivenStep *given, int count, Error *error)
{
    int place = NONE;
    if (given->kind != STEP_START)
        place = add_step(route, &(GivenStep){.kind = STEP_START, .service = {0, INFINITY}}, place);
    for (int i = 0; i < count; i++) {
        if ((given[i].kind == STEP_START && i > 0) || (given[i].kind == STEP_END && i + 1 < count))
            return error_input(error, "its steps have a start or an end in their middle");
        place = add_step(route, &given[i], place);
    }
    if (given[count - 1].kind != STEP_END)
        add_step(route, &(GivenStep){.kind = STEP_END, .service = {0, INFINITY}}, place);
    for (int i = 0; i < route->count; i++)
        if (route->legs[i].unreachable)
            return error_input(error, "there is no way to its step %d", i + (given->kind == STEP_START));
    return true;
}

/* The vehicle drives as far as it can before a break. */
static void fill_times(const GivenRoute *route)
{
    const Scales *scales = &route->problem->exact->scales;
    double clock = route->etas->start, driving = 0, distance = 0; /* the last two at the last place */
    double driven = 0;                                            /* of the leg */
    for (int i = 0, next = 0; i < route->count; i++) {
        const Eta *eta = &route->etas[i];
        while (next < i || route->etas[next].is_break)
            next++;
        Leg leg = route->legs[next];
        double more = fmin((double)leg.time - driven, eta->start - clock), miss = eta_miss(eta, eta->start);
        driven += more;
        double share = leg.time ? driven / (double)leg.time : !eta->is_break;
        Step *step = &route->steps[i];
        step->arrival = (clock + more) / scales->time;
        step->departure = (clock = eta->start + eta->work) / scales->time;
        step->driving = (driving + driven) / scales->time;
        step->distance = (distance + share * (double)leg.distance) / scales->length;
        route->violations[i] =
            (Violations){fmax(-miss, 0) / scales->time, .delay = fmax(miss, 0) / scales->time};
        if (!eta->is_break) {
            driving += driven;
            distance += (double)leg.distance;
            driven = 0;
        }
    }
}

/* It leaves with the deliveries of its jobs. */
static void fill_loads(const GivenRoute *route, int load)
{
    const Problem *problem = route->problem;
    const double *deliveries = problem->deliveries + load, *pickups = problem->pickups + load;
    double aboard = 0;
    for (const Step *step = route->steps; step < route->steps + route->count; step++)
        if (step->kind == STEP_STOP && problem->stops[step->visit].kind == STOP_JOB)
            aboard += deliveries[step->visit * problem->load_count];
    for (int i = 0; i < route->count; i++) {
        Step *step = &route->steps[i];
        if (step->kind == STEP_STOP)
            aboard +=
                pickups[step->visit * problem->load_count] - deliveries[step->visit * problem->load_count];
        step->load[load] = aboard;
        if (aboard > problem_type(problem, route->vehicle)->capacity[load])
            route->violations[i].causes |= 1U << RULE_CAPACITY;
        if (step->kind == STEP_BREAK && aboard > problem->breaks[step->pause].max_load[load])
            route->violations[i].causes |= 1U << CAUSE_MAX_LOAD;
    }
}

/* `step_of` is 0 for every stop, before and after. */
static void find_causes(const GivenRoute *route, int *step_of)
{
    const Problem *problem = route->problem;
    const VehicleType *type = problem_type(problem, route->vehicle);
    unsigned taken = 0;
    for (int i = 0; i < route->count; i++)
        if (route->steps[i].kind == STEP_STOP)
            step_of[route->steps[i].visit] = i;
    for (int i = 0, tasks = 0; i < route->count; i++) {
        const Step *step = &route->steps[i];
        bool broken[RULE_COUNT] = {0};
        step_mark_limits(type, step, broken);
        taken |= step->kind == STEP_BREAK ? 1U << (step->pause - type->breaks.first) : 0;
        if (step->kind == STEP_STOP) {
            const Stop *stop = &problem->stops[step->visit];
            int other = stop->partner == NONE ? NONE : step_of[stop->partner];
            broken[RULE_PAIR] = other != NONE && (!other || (other < i) == (stop->kind == STOP_PICKUP));
            broken[RULE_SKILL] = visit_match(problem, route->vehicle, step->visit).broken >> RULE_SKILL & 1;
            broken[RULE_STOP_LIMIT] = ++tasks > type->max_stops;
        }
        for (int cause = 0; cause < RULE_COUNT; cause++)
            route->violations[i].causes |= (unsigned)broken[cause] << cause;
    }
    if (__builtin_popcount(taken) < type->breaks.count)
        route->violations[route->count].causes = 1U << RULE_BREAK;
    for (int i = 0; i < route->count; i++)
        if (route->steps[i].kind == STEP_STOP)
            step_of[route->steps[i].visit] = 0;
}

static bool add_route(Answer *answer, const GivenStep *given, int count, int *step_of, Error *error)
{
    Report *report = &answer->report;
    Arena *arena = &report->arena;
    GivenRoute route = {report->problem,
                        given->vehicle,
                        arena,
                        .steps = ARENA_NEW(arena, Step, count + 2),
                        .etas = ARENA_NEW(arena, Eta, count + 2),
                        .legs = ARENA_NEW(arena, Leg, count + 2),
                        .violations = ARENA_NEW(arena, Violations, count + 3)};
    if (!list_steps(&route, given, count, error) || !eta_choose(route.etas, route.count, error))
        return error_within(error, "vehicle %.80s", report->problem->vehicles[given->vehicle].id);
    fill_times(&route);
    for (int load = 0; load < report->problem->load_count; load++)
        fill_loads(&route, load);
    find_causes(&route, step_of);
    answer->violations[report->route_count] = route.violations;
    report->routes[report->route_count++] =
        (RouteReport){given->vehicle, .steps = route.steps, .step_count = route.count};
    return true;
}

bool plan_mode_report(const VroomRequest *request, Answer *answer, Error *error)
{
    const Problem *problem = &request->problem;
    const GivenStep *steps = request->steps.items;
    Report *report = &answer->report;
    *report = (Report){.problem = problem};
    report->routes = ARENA_NEW(&report->arena, RouteReport, problem->vehicle_count);
    report->omissions = ARENA_NEW(&report->arena, Omission, problem->stop_count);
    answer->violations = ARENA_NEW(&report->arena, Violations *, problem->vehicle_count);
    int *step_of = ARENA_NEW(&report->arena, int, problem->stop_count);
    for (int first = 0, end = 0; first < request->steps.count; first = end) {
        while (end < request->steps.count && steps[end].vehicle == steps[first].vehicle)
            end++;
        if (!add_route(answer, steps + first, end - first, step_of, error))
            return false;
    }
    int *route_of = plan_route_of_stops(problem, &request->plan);
    for (int stop = 0; stop < problem->stop_count; stop++)
        if (route_of[stop] == NONE)
            report->omissions[report->omission_count++].stop = stop;
    free(route_of);
    return true;
}
