/* VROOM's output, with further keys for what VROOM lacks. */

#include "model/words.h"
#include "write/emit.h"
#include "write/writers.h"

/* Priced lateness is a delay too, so that a reader of VROOM's format does not take the stop for punctual. */
static void put_violations(Emitter *json, unsigned broken, double delay)
{
    emit_open(json, "violations", '[');
    if (delay > 0)
        emit_violation(json, "delay", delay);
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (broken >> rule & 1 && RULE_CAUSES[rule])
            emit_violation(json, RULE_CAUSES[rule], 0);
    emit_close(json, ']');
}

static double delay_at_end(const RouteReport *route)
{
    return route->totals.overtime +
           (route->broken >> RULE_SHIFT & 1 ? route->breaches[RULE_SHIFT].excess : 0);
}

static double delay_of(const RouteReport *route)
{
    double delay = delay_at_end(route);
    for (int i = 0; i < route->step_count - 1; i++)
        delay += route->steps[i].lateness;
    return delay;
}

/* Those of the route's broken rules that show at this step. A limit shows from where it is passed.
 * `stops` counts those up to and with the step. */
static unsigned broken_at(const Problem *problem, const RouteReport *route, const Step *step, int stops)
{
    const VehicleType *type = problem_type(problem, route->vehicle);
    bool at[RULE_COUNT] = {[RULE_TRIPS] = step->kind == STEP_RELOAD && step->trip >= type->max_trips};
    step_mark_limits(type, step, at);
    for (int load = 0; load < problem->load_count; load++)
        at[RULE_CAPACITY] |= step->load[load] > type->capacity[load] && type->overload_cost[load] == HARD;
    static const Rule OF_ONE_STOP[] = {RULE_BEGUN, RULE_UNREACHABLE, RULE_GROUP,
                                       RULE_PAIR,  RULE_ORDER,       RULE_RIDE};
    for (int i = 0; i < COUNT_OF(OF_ONE_STOP) && step->kind == STEP_STOP; i++)
        at[OF_ONE_STOP[i]] = route->breaches[OF_ONE_STOP[i]].stop == step->visit;
    at[RULE_STOP_LIMIT] = step->kind == STEP_STOP && stops > type->max_stops;
    at[RULE_SITE] =
        step->kind == STEP_RELOAD &&
        !visit_is_reload_of(problem, problem->vehicles[route->vehicle].type, reload_at_site(step->site));
    unsigned broken = step->visit == RELOAD ? 0 : visit_match(problem, route->vehicle, step->visit).broken;
    for (int rule = 0; rule < RULE_COUNT; rule++)
        broken |= (unsigned)at[rule] << rule;
    return broken & route->broken;
}

static void put_totals(Emitter *json, const Report *report, const Totals *totals)
{
    emit_number(json, "cost", totals->cost);
    emit_open(json, "costs", '{');
    for (int item = 0; item < report->item_count; item++)
        emit_number(json, report->item_names[item], totals->items[item]);
    emit_close(json, '}');
    if (report->has_distances)
        emit_number(json, "distance", totals->distance);
    emit_number(json, "duration", totals->driving);
    emit_number(json, "setup", totals->setup);
    emit_number(json, "service", totals->service + totals->breaks); /* as in VROOM */
    if (report->totals.breaks > 0)
        emit_number(json, "break_time", totals->breaks);
    emit_number(json, "waiting_time", totals->waiting);
    emit_number(json, "reload_time", totals->reloading);
    emit_number(json, "paid_time", totals->duration);
    emit_number(json, "lateness", totals->lateness);
    emit_number(json, "overtime", totals->overtime);
    emit_number(json, "trips", totals->trips);
    emit_number(json, "priority", totals->priority);
    if (report->problem->load_count) {
        emit_numbers(json, "delivery", totals->delivery, report->problem->load_count);
        emit_numbers(json, "pickup", totals->pickup, report->problem->load_count);
    }
}

static void put_summary(Emitter *json, const Report *report)
{
    const Problem *problem = report->problem;
    emit_break(json);
    emit_open(json, "summary", '{');
    put_totals(json, report, &report->totals);
    emit_number(json, "routes", report->route_count);
    emit_number(json, "unassigned", report->omission_count);
    emit_text(json, "objective", OBJECTIVE_NAMES[problem->objective]);
    emit_number(json, "makespan", report->makespan);
    if (!isnan(report->bound))
        emit_number(json, "makespan_bound", report->bound);
    if (problem->replanning)
        emit_number(json, "moved", report->moved);
    if (report->is_rounded)
        emit_text(json, "rounding", ROUNDING_NAMES[problem->rounding]);
    emit_flag(json, "estimate", report->is_estimate || problem->estimated);
    unsigned broken = 0;
    double delay = 0;
    for (const RouteReport *route = report->routes; route < report->routes + report->route_count; route++) {
        broken |= route->broken;
        delay += delay_of(route);
    }
    put_violations(json, broken, delay);
    emit_close(json, '}');
}

static void put_place(Emitter *json, const Problem *problem, int place, Place own)
{
    Place at = isnan(own.x) ? problem->places[place] : own;
    if (!isnan(at.x))
        emit_numbers(json, "location", (double[]){at.x, at.y}, 2);
    if (problem->source != SOURCE_CSV && problem_has_matrices(problem))
        emit_number(json, "location_index", place);
}

static void put_stop(Emitter *json, const Problem *problem, int stop)
{
    emit_text(json, "type", STOP_KIND_NAMES[problem->stops[stop].kind]);
    emit_id(json, "id", problem, problem->stops[stop].id);
    if (!problem->column_count)
        return;
    if (problem->source == SOURCE_CSV)
        emit_open(json, "columns", '{');
    for (int column = 0; column < problem->column_count; column++)
        if (*stop_cell(problem, stop, column))
            emit_text(json, problem->column_names[column], stop_cell(problem, stop, column));
    if (problem->source == SOURCE_CSV)
        emit_close(json, '}');
}

static void put_step(Emitter *json, const Report *report, const RouteReport *route, const Step *step,
                     int stops)
{
    const Problem *problem = report->problem;
    emit_break(json);
    emit_open(json, NULL, '{');
    if (step->visit == RELOAD)
        emit_text(json, "type", step_type(problem, step));
    else
        put_stop(json, problem, step->visit);
    if (step_has_moved(route, step, problem))
        emit_id(json, "moved_from", problem, problem->vehicles[problem->stops[step->visit].usual_vehicle].id);
    if (step->site != NONE)
        emit_id(json, "site", problem, problem->sites[step->site].id);
    const Break *pause = step->pause == NONE ? &BREAK_DEFAULTS : &problem->breaks[step->pause];
    if (*pause->id)
        emit_id(json, "id", problem, pause->id);
    emit_description(json, pause->description);
    if (step->kind != STEP_BREAK) {
        const Step *shown = step_with_place(step);
        put_place(json, problem, shown->place, step_own_position(problem, route->vehicle, shown));
    }
    emit_number(json, "arrival", step->arrival);
    emit_number(json, "waiting_time", step->wait);
    emit_number(json, "setup", step->setup);
    emit_number(json, "service", step->service);
    emit_number(json, "departure", step->departure);
    emit_number(json, "duration", step->driving);
    if (report->has_distances)
        emit_number(json, "distance", step->distance);
    if (problem->load_count)
        emit_numbers(json, "load", step->load, problem->load_count);
    put_violations(json, route->broken ? broken_at(problem, route, step, stops) : 0,
                   step == route->steps + route->step_count - 1 ? delay_at_end(route) : step->lateness);
    emit_close(json, '}');
}

static void put_route(Emitter *json, const Report *report, const RouteReport *route)
{
    const Vehicle *vehicle = &report->problem->vehicles[route->vehicle];
    emit_break(json);
    emit_open(json, NULL, '{');
    emit_id(json, "vehicle", report->problem, vehicle->id);
    if (report->problem->first_day)
        emit_text(json, "date",
                  say_date(report->problem, problem_type(report->problem, route->vehicle)->day).text);
    emit_description(json, vehicle->description);
    put_totals(json, report, &route->totals);
    put_violations(json, route->broken, delay_of(route));
    emit_open(json, "steps", '[');
    for (int i = 0, stops = 0; i < route->step_count; i++)
        put_step(json, report, route, &route->steps[i], stops += route->steps[i].kind == STEP_STOP);
    emit_close(json, ']');
    if (report->shapes)
        emit_line(json, "geometry", route->shape.points, route->shape.count);
    emit_close(json, '}');
}

static void put_omission(Emitter *json, const Problem *problem, const Omission *omission)
{
    emit_break(json);
    emit_open(json, NULL, '{');
    put_stop(json, problem, omission->stop);
    put_place(json, problem, problem->stops[omission->stop].place, problem_position(problem, omission->stop));
    emit_number(json, "cost", omission->cost);
    emit_text(json, "rule", omission->rule);
    emit_text(json, "reason", omission->reason);
    emit_close(json, '}');
}

static void put_texts(Emitter *json, const char *key, TextMap map)
{
    emit_break(json);
    emit_open(json, key, '{');
    for (int i = 0; i < map.count; i++)
        emit_text(json, map.keys[i], map.values[i]);
    emit_close(json, '}');
}

/* A replay needs every bit. */
static void put_exact_numbers(Emitter *json, const char *key, const double *values, int count)
{
    emit_break(json);
    emit_open(json, key, '[');
    for (int i = 0; i < count; i++)
        emit_exact(json, NULL, values[i]);
    emit_close(json, ']');
}

static void put_run(Emitter *json, const Run *run)
{
    emit_break(json);
    emit_open(json, "run", '{');
    emit_text(json, "release", run->release);
    emit_text(json, "pipeline", run->pipeline);
    put_texts(json, "parameters", run->parameters);
    put_texts(json, "hashes", run->hashes);
    emit_break(json);
    emit_open(json, "trace", '{');
    emit_numbers(json, "seconds", run->seconds, run->rounds);
    put_exact_numbers(json, "progress", run->progress, run->rounds);
    put_exact_numbers(json, "cost", run->cost, run->rounds);
    emit_close(json, '}');
    emit_close(json, '}');
}

void write_json(FILE *out, const Report *report)
{
    Emitter json = {.out = out};
    emit_open(&json, NULL, '{');
    emit_number(&json, "code", 0);
    emit_number(&json, "format_version", PLAN_FORMAT_VERSION);
    if (report->problem->first_day) /* times count from its midnight */
        emit_text(&json, "first_date", say_date(report->problem, 0).text);
    put_summary(&json, report);
    emit_break(&json);
    emit_open(&json, "unassigned", '[');
    for (int i = 0; i < report->omission_count; i++)
        put_omission(&json, report->problem, &report->omissions[i]);
    emit_close(&json, ']');
    emit_break(&json);
    emit_open(&json, "routes", '[');
    for (int i = 0; i < report->route_count; i++)
        put_route(&json, report, &report->routes[i]);
    emit_close(&json, ']');
    if (report->run)
        put_run(&json, report->run);
    emit_close(&json, '}');
    fputc('\n', out);
}
