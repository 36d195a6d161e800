/* A stored plan as a checkpoint: the problem of that run, without its matrices, and its best plan. */

#include "base/numbers.h"
#include "read/matcher.h"
#include "search/construct/construct.h"
#include "stream/codec.h"
#include "stream/stream.h"

static int find_vehicle(Matcher *matcher, const Problem *old, int vehicle)
{
    return matcher_vehicle(matcher, old->vehicles[vehicle].id,
                           old->first_day ? old->first_day + problem_type(old, vehicle)->day : NONE);
}

/* Moves a route's stops and depots to their places in today's problem. A stop that is gone keeps its place if
 * `same_places`, and else is taken to lie at the one before it. */
static void move_route(Matcher *matcher, Problem *old, const Route *route, bool same_places)
{
    const Problem *problem = matcher->problem;
    int vehicle = find_vehicle(matcher, old, route->vehicle), former = vehicle - problem->vehicle_count;
    const VehicleType *today = problem_type(
        problem, former < 0
                     ? vehicle
                     : timetable_stand_in(problem, matcher->itinerary->timetable.formers.items[former]));
    VehicleType *type = &old->types[old->vehicles[route->vehicle].type];
    type->profile = today->profile;
    if (!same_places && (type->start != NONE || type->end != NONE)) {
        type->start = today->start;
        type->end = today->end;
        type->reload_at = MAX(today->reload_at, 0);
    }
    for (int i = 0, place = MAX(type->start, 0); i < route->count; i++) {
        if (!is_stop(route->visits[i]))
            continue;
        Stop *stop = &old->stops[route->visits[i]];
        int same = matcher_find_stop(matcher, stop->id, stop->kind);
        place = stop->place = same != NONE ? problem->stops[same].place : same_places ? stop->place : place;
    }
}

/* The old problem with today's places and matrices in place of its own, which were not stored. It borrows
 * from both, and owns only `exact`, which is NULL after a failure. */
static Problem with_todays_matrices(Matcher *matcher, Problem *old)
{
    const Problem *problem = matcher->problem;
    const Plan *plan = &matcher->itinerary->checkpoint;
    Problem timed = *old;
    timed.exact = NULL;
    if (!problem_has_matrices(problem) || !problem->vehicle_count)
        return timed;
    bool same_places = old->place_count == problem->place_count;
    for (const Stop *stop = old->stops; stop < old->stops + old->stop_count; stop++) {
        int same = matcher_find_stop(matcher, stop->id, stop->kind);
        same_places &= same == NONE || problem->stops[same].place == stop->place;
    }
    /* What no route uses needs only to be in range. */
    for (Stop *stop = old->stops; !same_places && stop < old->stops + old->stop_count; stop++)
        stop->place = 0;
    for (Site *site = old->sites; site < old->sites + old->site_count; site++) {
        int same = site_of_reload(matcher_reload(matcher, site->id));
        site->place = same != NONE ? problem->sites[same].place : same_places ? site->place : 0;
    }
    for (VehicleType *type = old->types; type < old->types + old->type_count; type++) {
        type->profile = 0;
        if (!same_places) {
            type->start = MIN(type->start, 0);
            type->end = MIN(type->end, 0);
            type->reload_at = MIN(type->reload_at, 0);
        }
    }
    for (int r = 0; r < plan->route_count; r++)
        move_route(matcher, old, &plan->routes[r], same_places);
    timed.places = problem->places;
    timed.sketch = problem->sketch;
    timed.place_count = problem->place_count;
    timed.profiles = problem->profiles;
    timed.profile_count = problem->profile_count;
    problem_restore(&timed, &(Error){0});
    return timed;
}

static bool has_same_ids(const Problem *old, const Problem *problem)
{
    bool same = old->stop_count == problem->stop_count && old->vehicle_count == problem->vehicle_count &&
                old->site_count == problem->site_count && old->first_day == problem->first_day;
    for (int i = 0; same && i < old->stop_count; i++)
        same =
            text_is(old->stops[i].id, problem->stops[i].id) && old->stops[i].kind == problem->stops[i].kind;
    for (int i = 0; same && i < old->vehicle_count; i++)
        same = text_is(old->vehicles[i].id, problem->vehicles[i].id) &&
               problem_type(old, i)->day == problem_type(problem, i)->day;
    for (int i = 0; same && i < old->site_count; i++)
        same = text_is(old->sites[i].id, problem->sites[i].id);
    return same;
}

static void take_break(Matcher *matcher, const Problem *old, Call call, const Step *step)
{
    call.break_id = step->pause == NONE ? "" : old->breaks[step->pause].id;
    call.arrival = step->arrival + step->wait;
    call.departure = step->departure;
    matcher_add(matcher, STEP_BREAK, call, 0, 0);
}

/* Without a pricer, the calls have no times. */
static void take_route(Matcher *matcher, const Problem *old, Pricer *pricer, const Route *route)
{
    const Vehicle *vehicle = &old->vehicles[route->vehicle];
    Evaluation timed =
        pricer ? route_evaluate(pricer, route->vehicle, route->visits, route->count) : (Evaluation){0};
    Call trip = CALL_DEFAULTS;
    trip.vehicle = find_vehicle(matcher, old, route->vehicle);
    trip.trip_start = timed.steps ? timed.steps->departure : vehicle->begun.count ? vehicle->left_at : NAN;
    matcher_begin_route(matcher, trip.vehicle, 0);
    for (int i = 0, taken = 0; i < MAX(route->count, timed.step_count - 1); i++) {
        while (taken < timed.break_count && timed.breaks[taken].before == i + 1)
            take_break(matcher, old, trip, &timed.breaks[taken++]);
        StepKind kind = i >= route->count ? STEP_END : is_stop(route->visits[i]) ? STEP_STOP : STEP_RELOAD;
        trip.trip += kind == STEP_RELOAD;
        trip.trip_start = kind == STEP_RELOAD ? NAN : trip.trip_start;
        Call call = trip;
        if (kind == STEP_STOP)
            call.stop =
                matcher_stop(matcher, old->stops[route->visits[i]].id, old->stops[route->visits[i]].kind);
        if (kind == STEP_STOP && !problem_has_matrices(matcher->problem))
            matcher_check_position(matcher, call.stop, problem_position(old, route->visits[i]));
        if (kind == STEP_RELOAD && route->visits[i] != RELOAD)
            call.reload = matcher_reload(matcher, old->sites[site_of_reload(route->visits[i])].id);
        call.arrival = timed.steps ? timed.steps[i + 1].arrival : NAN;
        call.departure = timed.steps ? timed.steps[i + 1].departure : NAN;
        matcher_add(matcher, kind, call, 0, 0);
    }
}

static void take_checkpoint(Matcher *matcher, Problem *old, bool from_run)
{
    Itinerary *itinerary = matcher->itinerary;
    itinerary->timetable.lists_breaks = true;
    matcher_count_from(matcher, old->first_day);
    Problem timed = problem_has_matrices(old) ? with_todays_matrices(matcher, old) : *old;
    Pricer *pricer = timed.exact ? pricer_new(&timed) : NULL;
    Plan driven = plan_clone(&itinerary->checkpoint);
    /* A run saves its plan before the last stage tidies it, and the drivers were given the tidy one. */
    if (pricer && itinerary->under_way && from_run)
        construct_finish(&timed, &driven, &(Score){0}, &(Error){0});
    for (int r = 0; r < driven.route_count; r++)
        take_route(matcher, old, pricer, &driven.routes[r]);
    plan_free(&driven);
    pricer_free(pricer);
    if (timed.exact != old->exact)
        exact_free(timed.exact);
    itinerary->frozen = old->exact->uses.begun;
    itinerary->resumes = has_same_ids(old, matcher->problem);
    itinerary->checkpoint.stamped = false;
    /* Its tactic was chosen for the old aim, and its other members know nothing of what is under way. */
    const Problem *today = matcher->problem;
    if (itinerary->under_way || old->objective != today->objective || old->balanced != today->balanced) {
        itinerary->checkpoint.tactic = (Tactic){0};
        plan_drop_members(&itinerary->checkpoint);
    }
    itinerary->usual_vehicles = old->replanning ? NEW(int, old->stop_count) : NULL;
    for (int stop = 0; old->replanning && stop < old->stop_count; stop++)
        itinerary->usual_vehicles[stop] = old->stops[stop].usual_vehicle;
}

bool itinerary_read_checkpoint(Matcher *matcher, const Input *input)
{
    Reader reader = reader_of_bytes(input->bytes, input->size);
    Problem old = {0};
    bool planned = false, from_run = false;
    for (Record record; !matcher->error->status && reader_next(&reader, &record, matcher->error);) {
        if (record_is(&record, "problem") && old.exact)
            error_input(matcher->error, "the stream has more than one problem");
        else if (record_is(&record, "problem"))
            unpack_problem(&record, &old, matcher->error);
        else if (record_is(&record, "plan") && old.exact)
            planned = unpack_plan(&record, &old, &matcher->itinerary->checkpoint, matcher->error);
        from_run |= record_is(&record, "round");
    }
    if (!planned)
        error_input(matcher->error, "the stream has no plan");
    if (!matcher->error->status)
        take_checkpoint(matcher, &old, from_run);
    problem_free(&old);
    reader_free(&reader);
    return !matcher->error->status;
}
