/* The readable plan. */
#include "write/text.h"

#include "model/words.h"
#include "write/writers.h"

static void add_headings(Grid *grid, const Problem *problem)
{
    static const char *const HEADINGS[] = {"stop", "arrive", "wait", "late", "leave"};
    for (int i = 0; i < COUNT_OF(HEADINGS); i++)
        grid_add(grid, HEADINGS[i]);
    for (int load = 0; load < problem->load_count; load++)
        grid_add(grid, text_format(&grid->arena, "load%s%s", *problem->load_names[load] ? " " : "",
                                   problem->load_names[load]));
    for (int column = 0; column < problem->column_count; column++)
        grid_add(grid, problem->column_names[column]);
    grid_end_row(grid);
}

static const char *name_step(Arena *arena, const Problem *problem, const Step *step)
{
    const char *type = step_type(problem, step);
    if (step->kind == STEP_STOP) {
        const Stop *stop = &problem->stops[step->visit];
        return stop->kind == STOP_JOB ? stop->id : text_format(arena, "%s (%s)", stop->id, type);
    }
    const Site *site = step_site(problem, step);
    return site ? text_format(arena, "(%s at %s)", type, site->id) : text_format(arena, "(%s)", type);
}

static void add_step(Grid *grid, const Problem *problem, int day, const Step *step)
{
    grid_add(grid, name_step(&grid->arena, problem, step));
    grid_add(grid, step->kind != STEP_START ? say_clock_on(problem, day, step->arrival).text : "");
    grid_add(grid, step->wait > 0 ? say_duration(problem, step->wait).text : "");
    grid_add(grid, step->lateness > 0 ? say_duration(problem, step->lateness).text : "");
    grid_add(grid, step->kind != STEP_END ? say_clock_on(problem, day, step->departure).text : "");
    for (int load = 0; load < problem->load_count; load++)
        grid_add(grid, say_figure(step->load[load]).text);
    for (int column = 0; step->kind == STEP_STOP && column < problem->column_count; column++)
        grid_add(grid, stop_cell(problem, step->visit, column));
    grid_end_row(grid);
}

static void put_route(FILE *out, const Report *report, const RouteReport *route)
{
    const Problem *problem = report->problem;
    const Totals *totals = &route->totals;
    int day = problem_type(problem, route->vehicle)->day;
    fputs("Vehicle ", out);
    text_put(out, problem->vehicles[route->vehicle].id);
    if (problem->first_day)
        fprintf(out, " on %s", say_day(problem, day).text);
    fprintf(out, ": %d stop%s", totals->stops, plural(totals->stops));
    if (totals->trips > 1)
        fprintf(out, " in %d trips", totals->trips);
    if (report->has_distances)
        fprintf(out, ", distance %s", say_distance(problem, totals->distance).text);
    fprintf(out, ", duration %s, cost %s\n", say_duration(problem, totals->duration).text,
            say_total(totals->cost).text);
    Grid grid = {0};
    add_headings(&grid, problem);
    for (int i = 0; i < route->step_count; i++)
        if (route->steps[i].place != NONE || route->steps[i].kind == STEP_BREAK)
            add_step(&grid, problem, day, &route->steps[i]);
    grid_print(out, &grid, 1, grid.columns - problem->column_count);
    fputc('\n', out);
}

void write_text(FILE *out, const Report *report)
{
    for (int i = 0; i < report->route_count; i++)
        put_route(out, report, &report->routes[i]);
    write_explanation(out, report);
}
