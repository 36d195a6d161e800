/* A plan that was edited, or a day that went wrong, can part a pickup from its delivery or serve two options
 * of a group. No route may do either. */
#include <stdlib.h>

#include "model/freeze/freezer.h"
#include "model/request.h"

static int kind_of(const Freezer *freezer, const Call *call)
{
    return call->stop == NONE ? STOP_JOB : freezer->problem->stops[call->stop].kind;
}

/* A call that has lost its stop stays if it is reached, since its time has passed. */
static void drop_empty_calls(Timetable *timetable)
{
    int kept = 0;
    for (const Call *call = timetable->calls; call < timetable->calls + timetable->count; call++) {
        Call *before = kept ? &timetable->calls[kept - 1] : NULL;
        if (call->stop != NONE || call->reached)
            timetable->calls[kept++] = *call;
        else if (before && before->vehicle == call->vehicle && before->trip == call->trip)
            before->back = call->back;
    }
    timetable->count = kept;
}

/* Leaves only those halves of pairs whose parcel has been picked up. */
static void drop_halves(Freezer *freezer)
{
    const Stop *stops = freezer->problem->stops;
    Call **call_of = timetable_index(freezer->timetable, freezer->problem);
    for (int stop = 0; stop < freezer->problem->stop_count; stop++) {
        if (stops[stop].kind != STOP_PICKUP)
            continue;
        Call *pickup = call_of[stop], *delivery = call_of[stops[stop].partner];
        bool together = timetable_ride_together(freezer->fleet_size, pickup, delivery);
        if (together && has_failed(pickup) && has_failed(delivery)) /* one status for both means the later */
            pickup->mark = MARK_NONE;
        if (delivery && (!together || has_failed(pickup)))
            delivery->stop = NONE;
        if (pickup && !together && (!pickup->reached || stops[stops[stop].partner].bad_position))
            pickup->stop = NONE;
    }
    free(call_of);
    drop_empty_calls(freezer->timetable);
}

/* Where the trip of a call ends, or else its last known stop. `time` is when the vehicle is there. */
static int end_of_trip(const Freezer *freezer, const Call *call, const Call *end, double *time)
{
    const Problem *problem = freezer->problem;
    bool former = call->vehicle >= freezer->fleet_size;
    int trip = call->trip, place = problem->stops[call->stop].place;
    for (; call < end && (former ? call->reached && trip != UNKNOWN_TRIP : call->trip == trip); call++) {
        place = call->stop == NONE ? place : problem->stops[call->stop].place;
        *time = former ? 0 : fmax(call->back, call->departure);
    }
    if (former)
        return place;
    const VehicleType *type = problem_type(problem, end[-1].vehicle);
    int depot = call < end ? visit_place(problem, problem->vehicles[call->vehicle].type, call->reload)
                : type->end == ANY_DEPOT ? type->start
                                         : type->end;
    return depot == NONE ? place : depot;
}

/* The parcel's vehicle cannot deliver it any more, so its pickup is planned again, from where it now lies. */
static void strand(Freezer *freezer, Call *call, const Call *end)
{
    Problem *problem = freezer->problem;
    Stop *pickup = &problem->stops[call->stop];
    double time = 0;
    pickup->place = end_of_trip(freezer, call, end, &time);
    pickup->x = NAN;
    pickup->windows = lists_window(freezer, (Window){MIN(time, MAX_MAGNITUDE), INFINITY});
    pickup->aboard = true;
    problem->stops[pickup->partner].max_ride = INFINITY;
    problem_warn(
        problem,
        "%.80s was picked up and not delivered; it is to be collected %s. Make that its pickup before the next re-plan",
        pickup->id,
        call->vehicle >= freezer->fleet_size ? "at the last stop of its vehicle, which has left the fleet"
                                             : "where its trip ends");
    call->stop = NONE;
}

/* A parcel aboard whose delivery failed or is not in the trip gets a new one, at the end of the trip.
 * Returns the number of calls that it has put into `out`. */
static int redeliver_parcels(Freezer *freezer, Call *calls, int count, Call **call_of, Call *out)
{
    Progress progress = find_progress(freezer, calls, count);
    bool former = calls->vehicle >= freezer->fleet_size;
    int added = 0, end = 0;
    while (end < count && (end < progress.begun || calls[end].trip == progress.trip))
        end++;
    for (Call *call = calls; call < calls + end; call++) {
        if (kind_of(freezer, call) != STOP_PICKUP || !is_served(call))
            continue;
        int stop = freezer->problem->stops[call->stop].partner;
        const Call *delivery = call_of[stop];
        if (delivery && !has_failed(delivery) && (delivery->reached || !former))
            continue;
        if (former || call->trip != progress.trip || progress.returning) {
            strand(freezer, call, calls + count);
            continue;
        }
        Call *again = &out[end + added++];
        *again = calls[end - 1];
        again->stop = stop;
        again->mark = MARK_NONE;
        again->reached = false;
    }
    COPY(out, calls, end);
    COPY(out + end + added, calls + end, count - end);
    return count + added;
}

static void repair_pairs(Freezer *freezer)
{
    Timetable *timetable = freezer->timetable;
    drop_halves(freezer);
    Call **call_of = timetable_index(freezer->timetable, freezer->problem),
         *repaired = NEW(Call, 2 * timetable->count);
    int total = 0;
    EACH_RUN (calls, count, timetable)
        total += redeliver_parcels(freezer, calls, count, call_of, repaired + total);
    free(call_of);
    free(timetable->calls);
    timetable->calls = repaired;
    timetable->count = total;
}

/* A begun option is its group's. A second one that is begun leaves the group, and any other its route. */
static void repair_groups(Freezer *freezer)
{
    Problem *problem = freezer->problem;
    int *chosen = NEW(int, problem->stop_count); /* per group, one above the request */
    for (int begun = 1; begun >= 0; begun--)
        EACH_RUN (calls, count, freezer->timetable) {
            bool former = calls->vehicle >= freezer->fleet_size;
            int end = begun ? find_progress(freezer, calls, count).begun : count;
            for (Call *call = calls; call < calls + end; call++) {
                Stop *stop = call->stop == NONE ? NULL : &problem->stops[call->stop];
                if (!stop || stop->group == NONE || has_failed(call) || (former && !call->reached))
                    continue;
                int own = request_of(problem, call->stop) + 1, *option = &chosen[stop->group];
                if (!*option || *option == own)
                    *option = own;
                else if (!begun)
                    call->stop = NONE;
                else
                    stop->group = problem->stops[stop->partner == NONE ? call->stop : stop->partner].group =
                        NONE;
            }
        }
    free(chosen);
    drop_empty_calls(freezer->timetable);
}

void requests_repair(Freezer *freezer)
{
    if (freezer->problem->exact->uses.pairs)
        repair_pairs(freezer);
    if (freezer->problem->exact->uses.groups)
        repair_groups(freezer);
}
