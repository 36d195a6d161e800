#include "read/start.h"

#include <stdlib.h>

#include "base/decimal.h"
#include "base/numbers.h"
#include "read/draft.h"

/* Half way through the annealing, the search mends a plan without melting it. */
static const double GENTLE = 0.5;

static void lay_routes(const Itinerary *itinerary, Plan *plan)
{
    int *visits = NEW(int, 2 * itinerary->count), count = 0, trip = 0;
    for (int i = 0; i < itinerary->count; i++) {
        const Visit *visit = &itinerary->visits[i];
        if (visit->stop != NONE && visit->vehicle != NONE) {
            if (count && visit->trip != trip)
                visits[count++] = RELOAD;
            visits[count++] = visit->stop;
            trip = visit->trip;
        }
        if (i + 1 == itinerary->count || visit[1].vehicle != visit->vehicle) {
            plan_add_route(plan, visit->vehicle, visits, count);
            count = 0;
        }
    }
    free(visits);
    plan_sort(plan);
}

bool start_from(const Itinerary *itinerary, Problem *problem, Plan *plan, Error *error)
{
    plan_free(plan);
    if (itinerary->resumes)
        *plan = plan_clone(&itinerary->checkpoint);
    else
        lay_routes(itinerary, plan);
    if (!plan_check_shape(problem, plan, error))
        return false;
    problem->replanning = itinerary->resumes ? itinerary->usual_vehicles != NULL : plan->route_count > 0;
    if (!itinerary->resumes && problem->replanning)
        plan->resume = GENTLE;
    int *route_of = plan_route_of_stops(problem, plan);
    for (int stop = 0; stop < problem->stop_count; stop++)
        problem->stops[stop].usual_vehicle =
            !problem->replanning || (!itinerary->resumes && route_of[stop] == NONE) ? NONE
            : itinerary->resumes ? itinerary->usual_vehicles[stop]
                                 : plan->routes[route_of[stop]].vehicle;
    free(route_of);
    return problem_finish(problem, error);
}

/* A clock time, or a number in the units of a JSON or VRPLIB file. */
static bool read_now(const char *text, const Problem *problem, double *now, Error *error)
{
    const char *end = problem->source == SOURCE_CSV ? NULL : decimal_scan(text, now);
    if (end && !*end)
        return (*now >= 0 && *now <= MAX_MAGNITUDE) ||
               error_input(error, "--now: %.40s is not from 0 to 1e12", text);
    Window night = night_of(problem);
    if (problem->source == SOURCE_VRPLIB || (problem->source == SOURCE_JSON && night.open > DAY))
        return error_input(error, "--now: \"%.40s\" must be a number, like the input's times", text);
    Arena scratch = {0};
    *now = typed_clock(text_fold(&scratch, text));
    arena_free(&scratch);
    *now += is_after_midnight(night, *now) ? DAY : 0;
    return !isnan(*now) || error_input(error, "--now: \"%.40s\" is not a clock time such as 10:30", text);
}

static bool read_start(const char *path, Itinerary *itinerary, Problem *problem, Plan *plan, Error *error)
{
    Input input;
    bool ok =
        input_open(path, &input, error) &&
        ((itinerary_read(&input, problem, itinerary, error) && start_from(itinerary, problem, plan, error)) ||
         error_within(error, "%s", input.path));
    input_close(&input);
    return ok;
}

bool start_apply(const ImportOptions *options, Problem *problem, Plan *plan, bool planned, Error *error)
{
    if (options->now && !options->start && !planned)
        return error_input(error, "--now needs a plan to freeze; give --start FILE");
    double now = 0;
    Itinerary itinerary = {0};
    bool ok = !options->now || read_now(options->now, problem, &now, error);
    if (ok && options->start)
        ok = read_start(options->start, &itinerary, problem, plan, error);
    if (ok && itinerary.frozen && !options->now)
        ok = error_input(error, "%s has vehicles under way; give --now again", options->start);
    if (ok && options->now)
        ok = start_freeze(&itinerary, now, problem, plan, error);
    itinerary_free(&itinerary);
    return ok;
}
