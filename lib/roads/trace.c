/* Following a plan's legs along the roads. */
#include <stdlib.h>

#include "model/route.h"
#include "model/travel.h"
#include "roads/cache.h"
#include "roads/source.h"

static const double LEG_TOLERANCE = 1; /* metres */

/* In the order in which they are driven. */
static void list_legs(const Problem *problem, const Plan *plan, int profile, Shapes *shapes)
{
    Pricer *pricer = pricer_new(problem);
    for (const Route *route = plan->routes; route < plan->routes + plan->route_count; route++) {
        if (problem_type(problem, route->vehicle)->profile != profile)
            continue;
        Evaluation evaluation = route_evaluate(pricer, route->vehicle, route->visits, route->count);
        for (const Step *step = evaluation.steps + 1; step < evaluation.steps + evaluation.step_count; step++)
            if (step[-1].place != NONE && step->place != NONE && step[-1].place != step->place &&
                !travel_leg(problem, problem->vehicles[route->vehicle].type, step[-1].place, step->place)
                     .unreachable)
                PUSH(shapes->legs, (LegShape){profile, step[-1].place, .to = step->place});
    }
    pricer_free(pricer);
}

static void trace_on_map(const Router *router, const Snap *snaps, LegShape *legs, int count, Line *line)
{
    Tracer tracer = {0};
    for (LegShape *leg = legs; leg < legs + count; leg++) {
        leg->points.first = line->count;
        router_trace(router, &tracer, &snaps[leg->from], &snaps[leg->to], line);
        leg->points.count = line->count - leg->points.first;
    }
    tracer_free(&tracer);
}

static bool trace_profile(Roads *roads, const Problem *problem, const Plan *plan, int profile, Shapes *shapes,
                          Error *error)
{
    int first = shapes->legs.count;
    list_legs(problem, plan, profile, shapes);
    int count = shapes->legs.count - first;
    RoadSource source;
    if (count && !problem->profiles[profile].matrices[MATRIX_DURATION].present)
        return error_input(error, "the plan was not made with road times");
    if (!count || !source_open(roads, problem, profile, &source, error))
        return !count;
    Arena arena = {0};
    Line line = {0};
    LegShape *legs = shapes->legs.items + first;
    const Place *places = source_places(problem, &arena);
    if (source.server) {
        server_trace(&source, places, legs, count, &line, error);
    } else {
        Snap *snaps = router_snap(&source.router, places, source_depots(problem, &arena),
                                  problem->place_count, MAX_SNAP);
        trace_on_map(&source.router, snaps, legs, count, &line);
        free(snaps);
    }
    for (LegShape *leg = legs; leg < legs + count && line.count; leg++)
        leg->points =
            shapes_add_line(shapes, line.items + leg->points.first, leg->points.count, LEG_TOLERANCE);
    free(line.items);
    arena_free(&arena);
    return !error->status;
}

bool roads_trace(Roads *roads, const Problem *problem, const Plan *plan, Shapes *shapes, Error *error)
{
    for (int profile = 0; profile < problem->profile_count; profile++)
        if (!trace_profile(roads, problem, plan, profile, shapes, error))
            return false;
    shapes_sort(shapes);
    if (!roads_open(roads, error))
        return false;
    if (roads->prepared)
        backdrop_add(&roads->prepared->map, shapes);
    return true;
}
