#include "read/start.h"

#include <stdlib.h>

#include "base/decimal.h"
#include "base/numbers.h"
#include "model/freeze/freeze.h"
#include "model/words.h"
#include "read/draft.h"

/* The progress at which a re-plan starts: cool enough to improve the plan without rebuilding it. */
static const double GENTLE = 0.5;

/* The vehicle that gets the credit for a stop that is done, and was on no route. */
static const char UNKNOWN_VEHICLE[] = "(unknown)";

static void lay_routes(const Timetable *timetable, const Problem *problem, Plan *plan)
{
    Visit *visits = NEW(Visit, 2 * timetable->count);
    for (int first = 0, count; first < timetable->count; first += count) {
        const Call *calls = timetable->calls + first;
        count = timetable_run(timetable, first);
        if (calls->vehicle != NONE && calls->vehicle < problem->vehicle_count)
            plan_add_route(plan, calls->vehicle, visits, timetable_visits(calls, count, visits));
    }
    free(visits);
}

/* For a plan that came with its problem, and has no times of its own. */
static void list_calls(const Plan *plan, const Problem *problem, Timetable *timetable)
{
    timetable->calls = NEW(Call, problem->stop_count);
    for (int r = 0; r < plan->route_count; r++) {
        const Route *route = &plan->routes[r];
        Call call = CALL_DEFAULTS;
        call.vehicle = route->vehicle;
        for (int i = 0; i < route->count; i++) {
            if (is_stop(call.stop = route->visits[i])) {
                timetable->calls[timetable->count++] = call;
            } else {
                call.trip++;
                call.reload = route->visits[i];
            }
        }
    }
}

bool start_from(const Itinerary *itinerary, Problem *problem, Plan *plan, Error *error)
{
    plan_free(plan);
    if (itinerary->resumes)
        *plan = plan_clone(&itinerary->checkpoint);
    else
        lay_routes(&itinerary->timetable, problem, plan);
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

/* Per stop, the greater of its marks in the plan and in the stops' own column. The new plan carries that
 * column along, so `failed` there becomes STATUS_RETRY: a later re-plan must not take it for news. The caller
 * frees the result. */
static Mark *gather_marks(Itinerary *itinerary, Problem *problem, bool retry)
{
    Mark *marks = NEW(Mark, problem->stop_count);
    for (int column = 0; column < problem->column_count; column++) {
        if (!text_among(problem->column_names[column], "status"))
            continue;
        for (int stop = 0; stop < problem->stop_count; stop++) {
            const char **cell =
                &problem->cells[(size_t)stop * (size_t)problem->column_count + (size_t)column];
            Mark mark = itinerary_mark(itinerary, *cell);
            marks[stop] = MAX(marks[stop], mark);
            *cell = retry && mark == MARK_FAILED ? STATUS_RETRY : *cell;
        }
    }
    const Timetable *timetable = &itinerary->timetable;
    for (const Call *call = timetable->calls; call < timetable->calls + timetable->count; call++)
        if (call->stop != NONE)
            marks[call->stop] = MAX(marks[call->stop], call->mark);
    return marks;
}

/* As Call.vehicle. An earlier re-plan may have named it already. */
static int unknown_vehicle(Timetable *timetable, const Problem *problem, double now)
{
    Former unknown = {UNKNOWN_VEHICLE, problem->first_day ? (int)MIN(now / DAY, 9999.0) : 0};
    int former = 0;
    while (former < timetable->formers.count && !(text_is(timetable->formers.items[former].id, unknown.id) &&
                                                  timetable->formers.items[former].day == unknown.day))
        former++;
    if (former == timetable->formers.count)
        PUSH(timetable->formers, unknown);
    return problem->vehicle_count + former;
}

/* A delivery that is done was picked up. If the plan does not have the two in one trip, it says nothing of
 * how. */
static void mark_pickups(Timetable *timetable, const Problem *problem, Mark *marks)
{
    Call **call_of = timetable_index(timetable, problem);
    for (int stop = 0; stop < problem->stop_count; stop++) {
        if (problem->stops[stop].kind != STOP_DELIVERY || marks[stop] != MARK_DONE)
            continue;
        marks[problem->stops[stop].partner] = MARK_DONE;
        Call *pickup = call_of[problem->stops[stop].partner], *delivery = call_of[stop];
        if (timetable_ride_together(problem->vehicle_count, pickup, delivery))
            continue;
        if (pickup)
            pickup->stop = NONE;
        if (delivery)
            delivery->stop = NONE;
    }
    free(call_of);
}

/* Gives each call its stop's mark. A stop that is done without one gets a call that ends now. */
static void apply_marks(Timetable *timetable, const Problem *problem, Mark *marks, double now)
{
    mark_pickups(timetable, problem, marks);
    Call *calls = NEW(Call, timetable->count + problem->stop_count);
    int count = 0, unknown = unknown_vehicle(timetable, problem, now);
    for (int pass = 0; pass < 2; pass++) { /* the unknown vehicle's calls go last, to meet its new ones */
        for (const Call *call = timetable->calls; call < timetable->calls + timetable->count; call++) {
            if (call->vehicle == NONE || (call->vehicle == unknown) != pass)
                continue;
            calls[count++] = *call;
            if (call->stop != NONE) {
                calls[count - 1].mark = marks[call->stop];
                marks[call->stop] = MARK_NONE;
            }
        }
    }
    for (int deliveries = 0; deliveries < 2; deliveries++)
        for (int stop = 0; stop < problem->stop_count; stop++)
            if (marks[stop] == MARK_DONE && (problem->stops[stop].kind == STOP_DELIVERY) == deliveries)
                calls[count++] =
                    (Call){unknown, stop, UNKNOWN_TRIP, RELOAD, MARK_DONE, now, now, now, now, true, NULL};
    free(timetable->calls);
    timetable->calls = calls;
    timetable->count = count;
}

/* A pin to a vehicle that has left the fleet is harmless only once its stop is served. */
static bool check_lost_pins(const Problem *problem, Error *error)
{
    bool *begun = NEW(bool, problem->stop_count);
    for (const Vehicle *vehicle = problem->vehicles; vehicle < problem->vehicles + problem->vehicle_count;
         vehicle++)
        for (int i = vehicle->begun.first; i < vehicle->begun.first + vehicle->begun.count; i++)
            if (is_stop(problem->begun[i]))
                begun[problem->begun[i]] = true;
    for (int stop = 0; problem->lost_pins && stop < problem->stop_count; stop++)
        if (problem->lost_pins[stop] && !begun[stop])
            error_input(
                error,
                "stop %.80s is not served yet, and the fleet has no vehicle \"%.80s\"; clear or change its `vehicle`",
                problem->stops[stop].id, problem->lost_pins[stop]);
    free(begun);
    return !error->status;
}

bool start_freeze(Itinerary *itinerary, double now, Problem *problem, Plan *plan, Error *error)
{
    Timetable *timetable = &itinerary->timetable;
    Mark *marks = gather_marks(itinerary, problem, true);
    apply_marks(timetable, problem, marks, now);
    free(marks);
    if (itinerary->odd_status)
        problem_warn(problem,
                     "a status such as \"%s\" is neither done nor failed, so the plan's times decide",
                     itinerary->odd_status);
    for (const Call *call = timetable->calls; call < timetable->calls + timetable->count; call++) {
        if (call->vehicle < problem->vehicle_count || call->stop == NONE || call->mark ||
            !isnan(call->arrival))
            continue;
        problem_warn(
            problem,
            "the plan has no times for vehicle %.80s, which has left the fleet, so what it has served "
            "is an estimate; mark its stops as done or failed",
            timetable->formers.items[call->vehicle - problem->vehicle_count].id);
        break;
    }
    timetable->precision = problem->source == SOURCE_VRPLIB ? 1e-3 : 1;
    return freeze(problem, timetable, now, plan, error) && check_lost_pins(problem, error);
}

/* Without --now nothing is frozen, and what has happened would be planned again. */
static bool check_nothing_begun(const char *path, Itinerary *itinerary, Problem *problem, Error *error)
{
    if (itinerary->frozen)
        return error_input(error, "%s has vehicles under way; give --now again", path);
    Mark *marks = gather_marks(itinerary, problem, false);
    for (int stop = 0; stop < problem->stop_count && !problem->exact->uses.begun; stop++)
        if (marks[stop] == MARK_DONE)
            error_input(error,
                        "stop %.80s has the status done; give the time as --now, or it would be served again",
                        problem->stops[stop].id);
    free(marks);
    return !error->status;
}

/* A clock time after a date, which a problem of several days needs. A date alone is its midnight. */
static bool read_moment(const char *text, const char *folded, const Problem *problem, double *now,
                        Error *error)
{
    TypedDate typed;
    size_t dated = typed_date(folded, &typed);
    const char *clock = folded + dated + (dated ? strspn(folded + dated, "t ,") : 0);
    *now = dated && !*clock ? 0 : typed_clock(clock);
    if (isnan(*now))
        return error_input(error, "--now: \"%.40s\" is not a clock time such as 10:30", text);
    bool several_days = false;
    for (int type = 0; type < problem->type_count; type++)
        several_days |= problem->types[type].day > 0;
    if (!problem->first_day || (!dated && !several_days)) {
        *now += is_after_midnight(night_of(problem), *now) ? DAY : 0;
        return true;
    }
    int date = dated ? itinerary_date(problem, typed) : NONE;
    *now = MAX(*now + (double)(date - problem->first_day) * DAY, 0.0);
    return date != NONE || error_input(error, "--now: \"%.40s\" must say which day, as in \"%s 10:30\"", text,
                                       say_date(problem, 0).text);
}

/* That, or a number in the units of a JSON or VRPLIB file. */
static bool read_now(const char *text, const Problem *problem, double *now, Error *error)
{
    const char *end = problem->source == SOURCE_CSV ? NULL : decimal_scan(text, now);
    if (end && !*end)
        return (*now >= 0 && *now <= MAX_MAGNITUDE) ||
               error_input(error, "--now: %.40s is not from 0 to 1e12", text);
    if (problem->source == SOURCE_VRPLIB ||
        (problem->source == SOURCE_JSON && !problem->first_day && night_of(problem).open > DAY))
        return error_input(error, "--now: \"%.40s\" must be a number, like the input's times", text);
    Arena scratch = {0};
    bool ok = read_moment(text, text_fold(&scratch, text), problem, now, error);
    arena_free(&scratch);
    return ok;
}

/* --encoding is for a plan that the planner's spreadsheet has saved again. Our own is ASCII, or has UTF-8's
 * byte-order mark, whatever the stops' encoding. */
static bool open_start(const ImportOptions *options, Input *input, Error *error)
{
    if (!options->encoding || text_is(options->start, "-"))
        return input_open(options->start, input, error);
    if (input_open(options->start, input, &(Error){0}) &&
        (input_format(input) != FORMAT_CSV || text_is_ascii(input->bytes, input->size)))
        return true;
    input_close(input);
    return input_open_sheet(options->start, options->encoding, input, error);
}

static bool read_start(const ImportOptions *options, Itinerary *itinerary, Problem *problem, Plan *plan,
                       Error *error)
{
    Input input;
    bool ok =
        open_start(options, &input, error) &&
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
    Itinerary itinerary = {.under_way = options->now != NULL};
    bool ok = !options->now || read_now(options->now, problem, &now, error);
    if (ok && options->start)
        ok = read_start(options, &itinerary, problem, plan, error);
    else if (ok && options->now)
        list_calls(plan, problem, &itinerary.timetable);
    if (ok && itinerary.timetable.formers.count)
        note(
            "%s: the input does not have some of its vehicles, such as \"%.80s\"; what they have not served is "
            "planned anew",
            options->start, itinerary.timetable.formers.items[0].id);
    if (ok && options->now && itinerary.bad_past.status)
        ok = error_input(error, "%s: %s", options->start, itinerary.bad_past.message);
    if (ok && options->now)
        ok = start_freeze(&itinerary, now, problem, plan, error);
    else if (ok && options->start)
        ok = check_nothing_begun(options->start, &itinerary, problem, error);
    itinerary_free(&itinerary);
    return ok;
}
