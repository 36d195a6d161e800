#include "vroom/answer.h"

#include "model/travel.h"
#include "write/emit.h"

/* Of a route, or of all. */
typedef struct {
    double cost, setup, service, driving, waiting, distance;
    double delivery[MAX_LOADS], pickup[MAX_LOADS];
    int priority;
    Violations violations;
} Sums;

/* The clock is rounded down and the driving follows from it, so that a route's figures add up and keep its
 * windows. `before` is the whole step before this one, or NULL. */
static Step whole_step(const Step *step, const Step *before)
{
    Step whole = *step;
    whole.setup = round(step->setup);
    whole.service = round(step->service);
    whole.distance = round(step->distance);
    whole.arrival = fmax(floor(step->arrival), before ? before->departure : 0);
    whole.wait = fmax(floor(step->departure) - whole.service - whole.setup - whole.arrival, 0);
    whole.departure = whole.arrival + whole.wait + whole.setup + whole.service;
    whole.driving = before ? before->driving + whole.arrival - before->departure : 0;
    return whole;
}

static Violations violations_at(const Answer *answer, int route, int step)
{
    Violations found = answer->violations ? answer->violations[route][step] : (Violations){0};
    return (Violations){ceil(found.lead_time), floor(found.delay), found.causes};
}

static void add_violations(Violations *sum, Violations more)
{
    *sum = (Violations){sum->lead_time + more.lead_time, sum->delay + more.delay, sum->causes | more.causes};
}

/* As in VROOM, it follows from the whole figures, and per_task_hour is charged for breaks too. */
static double route_cost(const Problem *problem, const RouteReport *route, const Step *end, double work)
{
    int type = problem->vehicles[route->vehicle].type;
    const double *rates = problem->types[type].rates;
    double travel = rates[TERM_DRIVING] * end->driving + rates[TERM_DISTANCE] * end->distance;
    for (int i = 1, from = route->steps->place; i < route->step_count; i++) {
        if (route->steps[i].kind == STEP_BREAK)
            continue;
        Leg toll = {.toll = travel_leg(problem, type, from, route->steps[i].place).toll};
        travel += travel_cost(problem, type, toll) / problem->exact->scales.cost;
        from = route->steps[i].place;
    }
    return round(rates[TERM_FIXED]) + round(travel) + floor(rates[TERM_SERVICE] * work + 1e-6);
}

static void add_route(const Answer *answer, int index, Sums *sums)
{
    const Problem *problem = answer->report.problem;
    const RouteReport *route = &answer->report.routes[index];
    double work = 0;
    Step step = {0};
    for (int i = 0; i < route->step_count; i++) {
        step = whole_step(&route->steps[i], i ? &step : NULL);
        sums->setup += step.setup;
        sums->service += step.service;
        sums->waiting += step.wait;
        work += step.setup + step.service;
        add_violations(&sums->violations, violations_at(answer, index, i));
        if (step.kind != STEP_STOP)
            continue;
        sums->priority += problem->stops[step.visit].priority;
        for (int load = 0; load < problem->load_count; load++) {
            sums->delivery[load] += problem->deliveries[step.visit * problem->load_count + load];
            sums->pickup[load] += problem->pickups[step.visit * problem->load_count + load];
        }
    }
    add_violations(&sums->violations, violations_at(answer, index, route->step_count));
    sums->driving += step.driving;
    sums->distance += step.distance;
    sums->cost += route_cost(problem, route, &step, work);
}

static void put_violations(Emitter *json, Violations violations)
{
    emit_open(json, "violations", '[');
    if (violations.lead_time > 0)
        emit_violation(json, "lead_time", violations.lead_time);
    if (violations.delay > 0)
        emit_violation(json, "delay", violations.delay);
    static const int VROOMS_ORDER[] = {RULE_CAPACITY, RULE_STOP_LIMIT, RULE_SKILL,    RULE_PAIR,
                                       RULE_BREAK,    RULE_DRIVING,    CAUSE_MAX_LOAD};
    for (int i = 0; violations.causes; i++) {
        int cause = i < COUNT_OF(VROOMS_ORDER) ? VROOMS_ORDER[i] : __builtin_ctz(violations.causes);
        if (violations.causes >> cause & 1)
            emit_violation(json, cause == CAUSE_MAX_LOAD ? "max_load" : RULE_CAUSES[cause], 0);
        violations.causes &= ~(1U << cause);
    }
    emit_close(json, ']');
}

static void put_sums(Emitter *json, const Answer *answer, const Sums *sums)
{
    int loads = answer->report.problem->load_count;
    emit_number(json, "cost", sums->cost);
    if (loads) {
        emit_numbers(json, "delivery", sums->delivery, loads);
        emit_numbers(json, "amount", sums->delivery, loads);
        emit_numbers(json, "pickup", sums->pickup, loads);
    }
    emit_number(json, "setup", sums->setup);
    emit_number(json, "service", sums->service);
    emit_number(json, "duration", sums->driving);
    emit_number(json, "waiting_time", sums->waiting);
    emit_number(json, "priority", sums->priority);
    if (answer->has_distances)
        emit_number(json, "distance", sums->distance);
    put_violations(json, sums->violations);
}

static void put_summary(Emitter *json, const Answer *answer)
{
    Sums sums = {0};
    for (int route = 0; route < answer->report.route_count; route++)
        add_route(answer, route, &sums);
    emit_open(json, "summary", '{');
    emit_number(json, "routes", answer->report.route_count);
    emit_number(json, "unassigned", answer->report.omission_count);
    put_sums(json, answer, &sums);
    emit_open(json, "computing_times", '{');
    emit_number(json, "loading", floor(1000 * answer->loading));
    emit_number(json, "solving", floor(1000 * answer->solving));
    emit_number(json, "routing", floor(1000 * answer->routing));
    emit_close(json, '}');
    emit_close(json, '}');
}

/* With every digit, as a client may look its places up by their coordinates. */
static void put_location(Emitter *json, Place at)
{
    emit_open(json, "location", '[');
    emit_exact(json, NULL, at.x);
    emit_exact(json, NULL, at.y);
    emit_close(json, ']');
}

/* Beside a matrix, a place shows only the coordinates that its own task or vehicle came with. */
static void put_place(Emitter *json, const Answer *answer, int place, Place own)
{
    Place at = answer->indexed ? own : answer->report.problem->places[place];
    if (!isnan(at.x))
        put_location(json, at);
    if (answer->indexed)
        emit_number(json, "location_index", place);
}

static void put_task(Emitter *json, const Problem *problem, int stop)
{
    emit_text(json, "type", STOP_KIND_NAMES[problem->stops[stop].kind]);
    emit_id(json, "id", problem, problem->stops[stop].id);
    emit_description(json, problem->column_count ? stop_cell(problem, stop, 0) : NULL);
}

static void put_identity(Emitter *json, const Answer *answer, const RouteReport *route, const Step *step)
{
    const Problem *problem = answer->report.problem;
    if (step->kind == STEP_STOP) {
        put_task(json, problem, step->visit);
        emit_id(json, "job", problem, problem->stops[step->visit].id);
    } else {
        emit_text(json, "type", step_type(problem, step));
    }
    if (step->kind == STEP_BREAK) {
        emit_id(json, "id", problem, problem->breaks[step->pause].id);
        emit_description(json, problem->breaks[step->pause].description);
        return;
    }
    const Step *shown = step_with_place(step);
    put_place(json, answer, shown->place, step_own_position(problem, route->vehicle, shown));
}

static void put_route(Emitter *json, const Answer *answer, int index)
{
    const Problem *problem = answer->report.problem;
    const RouteReport *route = &answer->report.routes[index];
    Sums sums = {0};
    add_route(answer, index, &sums);
    emit_open(json, NULL, '{');
    emit_id(json, "vehicle", problem, problem->vehicles[route->vehicle].id);
    emit_description(json, problem->vehicles[route->vehicle].description);
    put_sums(json, answer, &sums);
    emit_open(json, "steps", '[');
    Step step = {0};
    for (int i = 0; i < route->step_count; i++) {
        step = whole_step(&route->steps[i], i ? &step : NULL);
        emit_open(json, NULL, '{');
        put_identity(json, answer, route, &route->steps[i]);
        emit_number(json, "setup", step.setup);
        emit_number(json, "service", step.service);
        emit_number(json, "waiting_time", step.wait);
        if (problem->load_count)
            emit_numbers(json, "load", step.load, problem->load_count);
        emit_number(json, "arrival", step.arrival);
        emit_number(json, "duration", step.driving);
        if (answer->has_distances)
            emit_number(json, "distance", step.distance);
        put_violations(json, violations_at(answer, index, i));
        emit_close(json, '}');
    }
    emit_close(json, ']');
    if (answer->report.shapes)
        emit_line(json, "geometry", route->shape.points, route->shape.count);
    emit_close(json, '}');
}

void answer_write(FILE *out, const Answer *answer)
{
    const Report *report = &answer->report;
    Emitter json = {.out = out};
    emit_open(&json, NULL, '{');
    emit_number(&json, "code", 0);
    put_summary(&json, answer);
    emit_open(&json, "unassigned", '[');
    for (int i = 0; i < report->omission_count; i++) {
        const Stop *stop = &report->problem->stops[report->omissions[i].stop];
        emit_open(&json, NULL, '{');
        put_task(&json, report->problem, report->omissions[i].stop);
        put_place(&json, answer, stop->place, (Place){stop->x, stop->y, 0});
        emit_close(&json, '}');
    }
    emit_close(&json, ']');
    emit_open(&json, "routes", '[');
    for (int route = 0; route < report->route_count; route++)
        put_route(&json, answer, route);
    emit_close(&json, ']');
    emit_close(&json, '}');
    fputc('\n', out);
}

void answer_write_failure(FILE *out, int code, const char *message)
{
    Emitter json = {.out = out};
    emit_open(&json, NULL, '{');
    emit_number(&json, "code", code);
    emit_text(&json, "error", message);
    emit_close(&json, '}');
    fputc('\n', out);
}
