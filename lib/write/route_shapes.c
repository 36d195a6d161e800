/* Joining the shapes of legs into those of routes. */
#include <stdlib.h>

#include "write/report.h"

static void add_point(Line *line, Point point)
{
    if (!line->count || line->items[line->count - 1].x != point.x ||
        line->items[line->count - 1].y != point.y)
        PUSH(*line, point);
}

static void add_place(Line *line, const Problem *problem, int place)
{
    if (place != NONE && fabs(problem->places[place].x) <= 360 && fabs(problem->places[place].y) <= 90)
        add_point(line, point_of(problem->places[place]));
}

static void shape_route(Report *report, RouteReport *route)
{
    const Problem *problem = report->problem;
    int profile = problem_type(problem, route->vehicle)->profile;
    int *reached = ARENA_NEW(&report->arena, int, route->step_count);
    Line line = {0};
    for (int i = 1, from = route->steps[0].place; i < route->step_count; i++) {
        int to = route->steps[i].place;
        reached[i] = reached[i - 1];
        if (route->steps[i].kind == STEP_BREAK)
            continue;
        Span leg = shapes_leg(report->shapes, profile, from, to);
        for (int k = 0; k < leg.count; k++)
            add_point(&line, report->shapes->points.items[leg.first + k]);
        if (!leg.count && from != NONE && to != NONE && from != to) {
            add_place(&line, problem, from);
            add_place(&line, problem, to);
        }
        reached[i] = line.count ? line.count - 1 : 0;
        from = to;
    }
    for (int i = 0; !line.count && i < route->step_count; i++) /* it never moves */
        add_place(&line, problem, route->steps[i].place);
    route->shape =
        (RouteShape){ARENA_CLONE(&report->arena, line.items, line.count, line.count), line.count, reached};
    free(line.items);
}

void report_add_shapes(Report *report, const Shapes *shapes)
{
    report->shapes = shapes;
    for (int i = 0; i < report->route_count; i++)
        shape_route(report, &report->routes[i]);
}
