/* A stored plan as a checkpoint: the problem of that run, without its matrices, and its best plan. */
#include <stdlib.h>

#include "base/numbers.h"
#include "read/matcher.h"
#include "stream/codec.h"
#include "stream/stream.h"

static bool has_matrices(const Problem *problem)
{
    return problem_chunk_count(problem) > 0;
}

/* Moves a route's stops and depots to their places in today's problem. A stop that is gone keeps its place if
 * `same_places`, and else is taken to lie at the one before it. */
static void move_route(Matcher *matcher, Problem *old, const Route *route, bool same_places)
{
    const Problem *problem = matcher->problem;
    const char *id = old->vehicles[route->vehicle].id;
    int vehicle = matcher_vehicle(matcher, id);
    const VehicleType *today =
        problem_type(problem, vehicle < problem->vehicle_count ? vehicle : timetable_stand_in(problem, id));
    VehicleType *type = &old->types[old->vehicles[route->vehicle].type];
    type->profile = today->profile;
    if (!same_places && (type->start != NONE || type->end != NONE)) {
        type->start = today->start;
        type->end = today->end;
        type->reload_at = MAX(today->reload_at, 0);
    }
    for (int i = 0, place = MAX(type->start, 0); i < route->count; i++) {
        if (route->visits[i] == RELOAD)
            continue;
        Stop *stop = &old->stops[route->visits[i]];
        int same = names_find(&matcher->stops, stop->id);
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
    if (!has_matrices(problem) || !problem->vehicle_count)
        return timed;
    bool same_places = old->place_count == problem->place_count;
    for (const Stop *stop = old->stops; stop < old->stops + old->stop_count; stop++) {
        int same = names_find(&matcher->stops, stop->id);
        same_places &= same == NONE || problem->stops[same].place == stop->place;
    }
    /* What no route uses needs only to be in range. */
    for (Stop *stop = old->stops; !same_places && stop < old->stops + old->stop_count; stop++)
        stop->place = 0;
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
    bool same = old->stop_count == problem->stop_count && old->vehicle_count == problem->vehicle_count;
    for (int i = 0; same && i < old->stop_count; i++)
        same = text_is(old->stops[i].id, problem->stops[i].id);
    for (int i = 0; same && i < old->vehicle_count; i++)
        same = text_is(old->vehicles[i].id, problem->vehicles[i].id);
    return same;
}

/* Without a pricer, the calls have no times. */
static void take_route(Matcher *matcher, const Problem *old, Pricer *pricer, const Route *route)
{
    const Vehicle *vehicle = &old->vehicles[route->vehicle];
    const Step *steps =
        pricer ? route_evaluate(pricer, route->vehicle, route->visits, route->count).steps : NULL;
    Call call = CALL_DEFAULTS;
    call.vehicle = matcher_vehicle(matcher, vehicle->id);
    call.trip_start = vehicle->begun.count ? vehicle->left_at : NAN;
    matcher_begin_route(matcher, call.vehicle, 0);
    for (int i = 0; i < route->count; i++) {
        if (route->visits[i] == RELOAD) {
            call.trip++;
            call.trip_start = NAN;
            continue;
        }
        call.stop = matcher_stop(matcher, old->stops[route->visits[i]].id);
        if (steps) {
            call.trip_start = steps[i].visit == RELOAD ? steps[i].departure : call.trip_start;
            call.arrival = steps[i + 1].arrival;
            call.departure = steps[i + 1].departure;
            call.back = steps[i + 2].visit == RELOAD ? steps[i + 2].arrival : NAN;
        }
        matcher_add(matcher, call, 0, 0);
    }
}

static void take_checkpoint(Matcher *matcher, Problem *old)
{
    Itinerary *itinerary = matcher->itinerary;
    Problem timed = has_matrices(old) ? with_todays_matrices(matcher, old) : *old;
    Pricer *pricer = timed.exact ? pricer_new(&timed) : NULL;
    for (int r = 0; r < itinerary->checkpoint.route_count; r++)
        take_route(matcher, old, pricer, &itinerary->checkpoint.routes[r]);
    pricer_free(pricer);
    if (timed.exact != old->exact)
        exact_free(timed.exact);
    itinerary->frozen = old->exact->uses.begun;
    itinerary->resumes = has_same_ids(old, matcher->problem);
    itinerary->checkpoint.stamped = false;
    itinerary->usual_vehicles = old->replanning ? NEW(int, old->stop_count) : NULL;
    for (int stop = 0; old->replanning && stop < old->stop_count; stop++)
        itinerary->usual_vehicles[stop] = old->stops[stop].usual_vehicle;
}

bool itinerary_read_checkpoint(Matcher *matcher, const Input *input)
{
    Reader reader = reader_of_bytes(input->bytes, input->size);
    Problem old = {0};
    bool planned = false;
    for (Record record; !matcher->error->status && reader_next(&reader, &record, matcher->error);) {
        if (record_is(&record, "problem") && old.exact)
            error_input(matcher->error, "the stream has more than one problem");
        else if (record_is(&record, "problem"))
            unpack_problem(&record, &old, matcher->error);
        else if (record_is(&record, "plan") && old.exact)
            planned = unpack_plan(&record, &old, &matcher->itinerary->checkpoint, matcher->error);
    }
    if (!planned)
        error_input(matcher->error, "the stream has no plan");
    if (!matcher->error->status)
        take_checkpoint(matcher, &old);
    problem_free(&old);
    reader_free(&reader);
    return !matcher->error->status;
}
