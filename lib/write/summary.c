/* The plan in a few lines, and its cost as a table. */
#include "model/words.h"
#include "write/phrases.h"
#include "write/reasons.h"
#include "write/text.h"
#include "write/writers.h"

static void put_time(FILE *out, const Problem *problem, const char *name, double time)
{
    if (time > 0)
        fprintf(out, ", %s %s", name, say_duration(problem, time).text);
}

static void put_headline(FILE *out, const Report *report)
{
    const Problem *problem = report->problem;
    const Totals *totals = &report->totals;
    fprintf(out, "Cost %s: %d %s%s", say_total(totals->cost).text, report->served, phrase_order(problem),
            plural(report->served));
    if (report->served != totals->stops)
        fprintf(out, " at %d stop%s", totals->stops, plural(totals->stops));
    fprintf(out, " on %d route%s", report->route_count, plural(report->route_count));
    if (report->day_count > 1)
        fprintf(out, " over %d days", report->day_count);
    if (report->has_distances)
        fprintf(out, ", distance %s", say_distance(problem, totals->distance).text);
    put_time(out, problem, "waiting", totals->waiting);
    put_time(out, problem, "breaks", totals->breaks);
    put_time(out, problem, "lateness", totals->lateness);
    put_time(out, problem, "overtime", totals->overtime);
    fputc('\n', out);
}

static void put_rest(FILE *out, int count, int most)
{
    if (count > most)
        fprintf(out, "  and %d more\n", count - most);
}

static void put_moves(FILE *out, const Report *report, int most, Arena *arena)
{
    const Problem *problem = report->problem;
    fprintf(out, "%d %s%s moved between the vehicles of this fleet\n", report->moved, phrase_order(problem),
            plural(report->moved));
    int count = 0;
    for (const RouteReport *route = report->routes; route < report->routes + report->route_count; route++)
        for (const Step *step = route->steps; step < route->steps + route->step_count; step++)
            if (step_has_moved(route, step, problem) && request_of(problem, step->visit) == step->visit &&
                count++ < most)
                text_put_line(
                    out, "  ",
                    text_format(arena, "%s: from %s to %s", problem->stops[step->visit].id,
                                words_vehicle(arena, problem, problem->stops[step->visit].usual_vehicle),
                                words_vehicle(arena, problem, route->vehicle)));
    put_rest(out, count, most);
}

static void put_omissions(FILE *out, const Report *report, int most, Arena *arena)
{
    const Problem *problem = report->problem;
    text_put_line(out, "", phrase_unplanned(report).text);
    for (int i = 0, listed = 0; i < report->omission_count && listed < most; i++) {
        const Omission *omission = &report->omissions[i];
        if (!omission->counts)
            continue;
        int usual = problem->stops[omission->stop].usual_vehicle;
        const char *before =
            usual == NONE ? "" : text_format(arena, " (was on %s)", words_vehicle(arena, problem, usual));
        text_put_line(out, "  ",
                      text_format(arena, "%s%s: %s", phrase_options(arena, problem, omission->stop), before,
                                  omission->reason));
        listed++;
    }
    put_rest(out, report->missed, most);
}

static void put_breaches(FILE *out, const Report *report, int most, Arena *arena)
{
    fprintf(out, "%d hard rule%s broken\n", report->breach_count, plural(report->breach_count));
    int count = 0;
    for (const RouteReport *route = report->routes; route < report->routes + report->route_count; route++)
        for (Rule rule = 0; rule < RULE_COUNT; rule++)
            if (route->broken >> rule & 1 && count++ < most)
                text_put_line(out, "  ",
                              report_breach(arena, report->problem, route->vehicle, rule,
                                            route->breaches[rule], false));
    put_rest(out, count, most);
}

void write_summary(FILE *out, const Report *report, int most)
{
    Arena arena = {0};
    put_headline(out, report);
    const char *aim = phrase_aim(&arena, report);
    if (*aim)
        text_put_line(out, "", aim);
    for (int i = 0; i < report->remark_count; i++)
        text_put_line(out, "", report->remarks[i]);
    if (report->problem->replanning)
        put_moves(out, report, most, &arena);
    if (report->omission_count)
        put_omissions(out, report, most, &arena);
    if (report->breach_count)
        put_breaches(out, report, most, &arena);
    arena_free(&arena);
}

static void add_costs(Grid *grid, const Report *report, const char *name, const char *day,
                      const Totals *totals)
{
    grid_add(grid, name);
    grid_add(grid, day);
    grid_add(grid, say_decimal(totals->stops, 0).text);
    for (int item = 0; item < report->item_count; item++)
        grid_add(grid, totals->items[item] != 0 ? say_cost(totals->items[item]).text : "-");
    grid_add(grid, say_cost(totals->cost).text);
    grid_end_row(grid);
}

void write_explanation(FILE *out, const Report *report)
{
    Grid grid = {0};
    grid_add(&grid, "vehicle");
    grid_add(&grid, "date");
    grid_add(&grid, "stops");
    for (int item = 0; item < report->item_count; item++)
        grid_add(&grid, report->item_names[item]);
    grid_add(&grid, "cost");
    grid_end_row(&grid);
    for (const RouteReport *route = report->routes; route < report->routes + report->route_count; route++)
        add_costs(&grid, report, report->problem->vehicles[route->vehicle].id,
                  say_day(report->problem, problem_type(report->problem, route->vehicle)->day).text,
                  &route->totals);
    add_costs(&grid, report, "(total)", "", &report->totals);
    fputs("Cost by term\n", out);
    grid_print(out, &grid, 2, grid.columns);
    fputc('\n', out);
    write_summary(out, report, INT_MAX);
}
