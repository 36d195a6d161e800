#include "write/report.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/numbers.h"
#include "base/text.h"
#include "model/bound.h"
#include "model/words.h"
#include "read/addresses.h"
#include "write/reasons.h"

/* Extras that share a name are one item: the first of them. */
static int item_of_extra(const Problem *problem, int extra)
{
    int first = 0;
    while (strcmp(problem->extras[first].name, problem->extras[extra].name) != 0)
        first++;
    return TERM_COUNT + first;
}

static void add_step(const Problem *problem, const Step *step, Totals *totals)
{
    totals->waiting += step->wait;
    if (step->visit == RELOAD) {
        *(step->kind == STEP_BREAK ? &totals->breaks : &totals->reloading) += step->service;
        return;
    }
    totals->stops++;
    totals->priority += problem->stops[step->visit].priority;
    totals->setup += step->setup;
    totals->service += step->service;
    totals->lateness += step->lateness;
    for (int load = 0; load < problem->load_count; load++) {
        totals->delivery[load] += problem->deliveries[step->visit * problem->load_count + load];
        totals->pickup[load] += problem->pickups[step->visit * problem->load_count + load];
    }
}

static void add_evaluation(const Problem *problem, const Evaluation *evaluation, Totals *totals)
{
    totals->cost += evaluation->cost;
    for (int term = 0; term < TERM_COUNT; term++)
        totals->items[term] += evaluation->terms[term];
    for (int extra = 0; extra < problem->extra_count; extra++)
        totals->items[item_of_extra(problem, extra)] += evaluation->extras[extra];
    totals->distance += evaluation->quantities[TERM_DISTANCE];
    totals->duration += evaluation->quantities[TERM_PAID];
    totals->driving += evaluation->quantities[TERM_DRIVING];
    totals->overtime += evaluation->quantities[TERM_OVERTIME];
    totals->trips += evaluation->steps[evaluation->step_count - 1].trip + 1;
    for (int i = 0; i < evaluation->step_count; i++)
        add_step(problem, &evaluation->steps[i], totals);
    for (int i = 0; i < evaluation->break_count; i++)
        add_step(problem, &evaluation->breaks[i], totals);
}

const Site *step_site(const Problem *problem, const Step *step)
{
    for (int site = 0; step->kind == STEP_END && site < problem->site_count; site++)
        if (problem->sites[site].place == step->place)
            return &problem->sites[site];
    return step->site == NONE ? NULL : &problem->sites[step->site];
}

double step_begin(const Problem *problem, const Step *step)
{
    if (step->kind != STEP_RELOAD && step->kind != STEP_UNLOAD)
        return step->arrival + step->wait;
    Span windows = step->site == NONE ? (Span){0} : problem->sites[step->site].windows;
    for (int i = windows.first; i < windows.first + windows.count; i++)
        if (step->arrival <= problem->windows[i].close)
            return MAX(step->arrival, problem->windows[i].open);
    return step->arrival;
}

static void add_route(Report *report, Pricer *pricer, const Route *planned)
{
    const Problem *problem = report->problem;
    Evaluation evaluation = route_evaluate(pricer, planned->vehicle, planned->visits, planned->count);
    int count = evaluation.step_count + evaluation.break_count;
    Step *steps = ARENA_NEW(&report->arena, Step, count);
    for (int i = 0, taken = 0; i < evaluation.step_count; i++) {
        for (; taken < evaluation.break_count && evaluation.breaks[taken].before == i; taken++)
            steps[i + taken] = evaluation.breaks[taken];
        steps[i + taken] = evaluation.steps[i];
    }
    RouteReport *route = &report->routes[report->route_count++];
    *route = (RouteReport){planned->vehicle, .steps = steps, .step_count = count,
                           .broken = evaluation.price.broken};
    COPY(route->breaches, evaluation.breaches, RULE_COUNT);
    add_evaluation(problem, &evaluation, &route->totals);
    add_evaluation(problem, &evaluation, &report->totals);
    report->makespan = MAX(report->makespan, route->totals.duration);
    report->breach_count += __builtin_popcount(route->broken);
    for (const Step *step = steps; step < steps + count; step++)
        if (step->kind == STEP_STOP && request_of(problem, step->visit) == step->visit) {
            report->served++;
            report->moved += step_has_moved(route, step, problem);
        }
}

static int count_days(const Report *report)
{
    Names days = {0};
    for (int i = 0; i < report->route_count; i++) {
        const int *day = &problem_type(report->problem, report->routes[i].vehicle)->day;
        names_add_bytes(&days, day, sizeof *day, 0);
    }
    int count = days.count;
    names_free(&days);
    return count;
}

static void list_omissions(Report *report, const Plan *plan)
{
    const Problem *problem = report->problem;
    int *route_of = plan_route_of_stops(problem, plan);
    report->omissions = ARENA_NEW(&report->arena, Omission, problem->stop_count - report->totals.stops);
    report->stand_ins = ARENA_NEW(&report->arena, int, problem->stop_count);
    for (int stop = 0; stop < problem->stop_count; stop++) {
        report->stand_ins[stop] =
            route_of[stop] == NONE ? request_served_instead(problem, route_of, stop) : NONE;
        if (!request_is_missed(problem, route_of, stop))
            continue;
        int request = request_of(problem, stop), partner = problem->stops[stop].partner;
        bool counts =
            request_proxy(problem, request) == request && (stop == request || route_of[partner] != NONE);
        double cost = request_proxy(problem, stop) == stop ? score_unplanned_cost(problem, stop) : 0;
        report->omissions[report->omission_count++] = (Omission){stop, counts, cost, "", ""};
        report->missed += counts;
        report->totals.items[TERM_UNPLANNED] += cost;
        report->totals.cost += cost;
    }
    int second = plan_second_option(problem, route_of);
    for (RouteReport *route = report->routes; second != NONE && route < report->routes + report->route_count;
         route++)
        if (route->vehicle == plan->routes[route_of[second]].vehicle) {
            route->broken |= 1U << RULE_GROUP;
            route->breaches[RULE_GROUP] = (Breach){1, second, 0};
            report->breach_count++;
        }
    free(route_of);
}

/* Until here, items are indexed by term and extra. */
static void keep_items_that_cost(Report *report)
{
    for (int item = 0; item < MAX_ITEMS; item++) {
        if (report->totals.items[item] == 0)
            continue;
        int kept = report->item_count++;
        report->item_names[kept] =
            item < TERM_COUNT ? TERM_NAMES[item] : report->problem->extras[item - TERM_COUNT].name;
        SWAP(report->totals.items[kept], report->totals.items[item]);
        for (RouteReport *route = report->routes; route < report->routes + report->route_count; route++)
            SWAP(route->totals.items[kept], route->totals.items[item]);
    }
}

static void describe_distances(Report *report)
{
    const Problem *problem = report->problem;
    bool by_geometry = false;
    for (int i = 0; i < problem->type_count; i++) {
        bool by_matrix = problem->profiles[problem->types[i].profile].matrices[MATRIX_DISTANCE].present;
        by_geometry |= !by_matrix && problem->geometry != GEOMETRY_NONE;
        report->has_distances |= by_matrix || by_geometry;
    }
    report->is_estimate = by_geometry && problem->geometry == GEOMETRY_GLOBE;
    report->is_rounded =
        by_geometry && problem->source == SOURCE_VRPLIB && problem->geometry <= GEOMETRY_MAXIMUM;
}

/* The user's columns that no rule has read, or NULL. A re-plan reads `status`. */
static const char *list_unread_columns(Report *report)
{
    enum { MOST_NAMED = 20 };
    const Problem *problem = report->problem;
    const char *list = NULL;
    int count = 0;
    for (int column = 0; problem->source == SOURCE_CSV && column < problem->column_count; column++) {
        const char *name = problem->column_names[column];
        bool read = problem->exact->uses.begun && strcasecmp(name, "status") == 0;
        read |= problem->addresses && address_part(&report->arena, name, NULL) != NONE;
        if (!read && count++ < MOST_NAMED)
            list = text_format(&report->arena, "%s%s\"%s\"", list ? list : "", list ? ", " : "", name);
    }
    return count > MOST_NAMED ? text_format(&report->arena, "%s and %d more", list, count - MOST_NAMED)
                              : list;
}

static void add_remarks(Report *report)
{
    static const char *const ROUNDINGS[ROUNDING_COUNT] = {"unrounded", "rounded to the nearest integer",
                                                          "cut to one decimal", "rounded up"};
    const Problem *problem = report->problem;
    Arena *arena = &report->arena;
    const char **next = report->remarks, *unread = list_unread_columns(report);
    if (report->is_estimate)
        *next++ = text_format(arena, "The distances are an estimate: the great circle times %s",
                              say_number(problem->stretch).text);
    else if (report->is_rounded)
        *next++ = text_format(arena, "The distances are %s (%s)", ROUNDINGS[problem->rounding],
                              ROUNDING_NAMES[problem->rounding]);
    if (problem->estimated)
        *next++ = "The times are partly an estimate: some legs have no time by road";
    if (problem->default_wait_cost)
        *next++ = "Waiting has its default price: an hour costs what 15 km cost that vehicle; "
                  "a column wait_cost_per_hour in the fleet changes it";
    if (unread)
        *next++ = text_format(arena, "Columns carried along unread: %s", unread);
    report->remark_count = (int)(next - report->remarks);
}

Report report_routes(const Problem *problem, const Plan *plan)
{
    Report report = {.problem = problem, .bound = NAN};
    report.routes = ARENA_NEW(&report.arena, RouteReport, plan->route_count);
    Pricer *pricer = pricer_new(problem);
    int *route_of = plan_route_of_vehicles(problem, plan);
    for (int vehicle = 0; vehicle < problem->vehicle_count; vehicle++)
        if (route_of[vehicle] != NONE)
            add_route(&report, pricer, &plan->routes[route_of[vehicle]]);
    free(route_of);
    pricer_free(pricer);
    report.day_count = count_days(&report);
    list_omissions(&report, plan);
    return report;
}

Report report_new(const Problem *problem, const Plan *plan, const Run *run)
{
    Report report = report_routes(problem, plan);
    report.run = run;
    reasons_find(&report, plan);
    if (problem->objective == OBJECTIVE_MAKESPAN)
        report.bound = (double)bound_makespan(problem, plan) / problem->exact->scales.time;
    keep_items_that_cost(&report);
    describe_distances(&report);
    add_remarks(&report);
    return report;
}

void report_free(Report *report)
{
    arena_free(&report->arena);
    *report = (Report){0};
}
