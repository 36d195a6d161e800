#include "model/timetable.h"

#include <stdlib.h>

#include "base/numbers.h"

int timetable_run(const Timetable *timetable, int first)
{
    int end = first;
    while (end < timetable->count && timetable->calls[end].vehicle == timetable->calls[first].vehicle)
        end++;
    return end - first;
}

int timetable_visits(const Call *calls, int count, int *visits)
{
    int length = 0, trip = 0;
    for (const Call *call = calls; call < calls + count; call++) {
        if (call->stop == NONE)
            continue;
        if (length && call->trip != trip)
            visits[length++] = call->reload;
        visits[length++] = call->stop;
        trip = call->trip;
    }
    return length;
}

int timetable_stand_in(const Problem *problem, const char *id)
{
    enum { MOST_COMPARED = 1000 };
    int best = 0, longest = 0;
    for (int vehicle = 0; vehicle < MIN(problem->vehicle_count, MOST_COMPARED); vehicle++) {
        int shared = 0;
        while (id[shared] && id[shared] == problem->vehicles[vehicle].id[shared])
            shared++;
        best = shared > longest ? vehicle : best;
        longest = MAX(longest, shared);
    }
    return best;
}

Window timetable_window(const Problem *problem, int stop, double arrival)
{
    Span span = problem->stops[stop].windows;
    int i = 0;
    while (i + 1 < span.count && problem->windows[span.first + i].close * (1 + 1e-13) + 1e-9 < arrival)
        i++;
    return span.count ? problem->windows[span.first + i] : (Window){0, INFINITY};
}

/* Goes through one vehicle's times in order, and chooses between the stated ones and those of our steps. */
typedef struct {
    const Problem *problem;
    double now, precision;
    double clock;   /* the last time chosen */
    double stated;  /* the last time stated */
    bool overtaken; /* a stated time came before an earlier one: a delay was typed in, and not carried on */
    bool shortcut;  /* a cancelled stop lay ahead, so the stated times include a detour that is not made */
} Reckoning;

static double choose(Reckoning *reckoning, double stated, double ours)
{
    reckoning->overtaken |= stated < reckoning->stated - reckoning->precision;
    reckoning->stated = fmax(reckoning->stated, stated);
    if (isnan(stated) || fabs(stated - ours) <= reckoning->precision)
        reckoning->clock = ours;
    else if (reckoning->shortcut && !reckoning->overtaken)
        reckoning->clock = MIN(stated, ours);
    else if (reckoning->overtaken || stated > reckoning->now) /* no fact, but it may know of a delay */
        reckoning->clock = MAX(stated, ours);
    else
        reckoning->clock = stated;
    return reckoning->clock;
}

/* Here and below, `step` is the call's own, or NULL for a stop that the problem no longer has. */
static double leg_into(const Step *step)
{
    return step ? step->arrival - step[-1].departure : 0;
}

static double time_trip_start(Reckoning *reckoning, const Call *call, const Step *step)
{
    double stated = call->trip_start;
    if (isnan(stated) && !isnan(call->arrival))
        stated = MAX(call->arrival - leg_into(step), MIN(reckoning->stated, call->arrival));
    const Step *depot = step ? step - 1 : NULL;
    double ours = reckoning->clock + (depot ? depot->service : 0);
    if (depot && (depot->trip == 0 || depot->wait > 0))
        ours = MAX(ours, depot->departure);
    return choose(reckoning, stated, ours);
}

/* A row that was moved up by hand has the times of its old place. They say only that it is still to come. */
static void forget_moved_times(Call *calls, int count, double soon)
{
    for (Call *call = calls; call + 1 < calls + count; call++)
        if (call->arrival > soon && !(call->departure < call->arrival) && call[1].arrival < call->arrival) {
            call->arrival = soon;
            call->departure = NAN;
        }
}

/* `leg` is how long the drive to it should take. */
static void time_call(Reckoning *reckoning, Call *call, const Step *step, double leg)
{
    double ours = call->arrival = choose(reckoning, call->arrival, reckoning->clock + leg);
    if (step)
        ours = MAX(ours, timetable_window(reckoning->problem, call->stop, ours).open) + step->setup +
               step->service;
    call->departure = choose(reckoning, call->departure, ours);
}

/* Returns the number of calls that are left. */
static int fill_times(Reckoning *reckoning, Call *calls, int count, const Step *steps)
{
    int kept = 0, trip = 0;
    double trip_start = NAN, leg_home = 0;
    bool off_route = false; /* the last call has no step, so the next step's leg starts elsewhere */
    for (int i = 0; i < count; i++) {
        Call call = calls[i];
        if (call.stop == NONE && isnan(call.arrival))
            continue;
        while (call.stop != NONE && steps->visit != call.stop)
            steps++;
        const Step *step = call.stop == NONE ? NULL : steps;
        if (isnan(trip_start) || call.trip != trip) {
            if (kept && calls[kept - 1].trip == trip)
                calls[kept - 1].back = choose(reckoning, calls[kept - 1].back, reckoning->clock + leg_home);
            trip_start = time_trip_start(reckoning, &call, step);
            trip = call.trip;
            off_route = false;
            leg_home = 0;
        }
        if (!step && call.arrival > reckoning->now && call.mark != MARK_DONE) {
            reckoning->clock = MAX(reckoning->clock, reckoning->now);
            reckoning->shortcut = true;
            continue;
        }
        call.trip_start = trip_start;
        bool trust = off_route && !reckoning->shortcut && !isnan(call.arrival);
        time_call(reckoning, &call, step, trust ? 0 : leg_into(step));
        calls[kept++] = call;
        off_route = !step;
        if (step && step[1].visit == RELOAD)
            leg_home = leg_into(step + 1);
    }
    if (kept && calls[kept - 1].trip == trip)
        calls[kept - 1].back = choose(reckoning, calls[kept - 1].back, reckoning->clock + leg_home);
    return kept;
}

/* Moves times back until they ascend and none is after `limit`. */
static void cap_times(Call *calls, int count, double limit, double reload_time)
{
    for (Call *call = calls + count; call-- > calls;) {
        if (call == calls + count - 1 || call->trip != call[1].trip)
            limit = call->back = fmin(call->back, limit);
        limit = call->departure = MIN(call->departure, limit);
        limit = call->arrival = MIN(call->arrival, limit);
        if (call == calls || call->trip != call[-1].trip) {
            call->trip_start = MIN(call->trip_start, limit);
            limit = MAX(call->trip_start - reload_time, 0.0);
        }
    }
    for (int i = 1; i < count; i++)
        if (calls[i].trip == calls[i - 1].trip)
            calls[i].trip_start = calls[i - 1].trip_start;
}

/* Whether the stop's window has yet to open, so that a vehicle which is there can only be waiting. */
static bool is_shut(const Reckoning *reckoning, const Call *call)
{
    return call->stop != NONE && call->departure > reckoning->now &&
           timetable_window(reckoning->problem, call->stop, call->arrival).open > reckoning->now;
}

/* Puts the reached calls first, and returns their number. Waiting at a stop does not count for a vehicle that
 * has since left the fleet, or has done a later stop. */
static int sort_reached(const Reckoning *reckoning, Call *calls, int count, bool former)
{
    bool done_later = false;
    for (Call *call = calls + count; call-- > calls;) {
        done_later |= call->mark == MARK_DONE;
        bool arrived = call->arrival <= reckoning->now && (former || call->trip_start < reckoning->now);
        bool gave_up = (former || done_later) && is_shut(reckoning, call);
        call->reached = (arrived && !gave_up) || (call->mark != MARK_NONE && done_later);
    }
    Call *ahead = NEW(Call, count);
    int reached = 0, ahead_count = 0;
    for (int i = 0; i < count; i++)
        *(calls[i].reached ? &calls[reached++] : &ahead[ahead_count++]) = calls[i];
    COPY(calls + reached, ahead, ahead_count);
    free(ahead);
    return reached;
}

/* For a vehicle that is ahead of its times: all that is known is that it has made the reached calls by now.
 * Drops the calls of earlier trips that it has passed over, and returns the number that are left. */
static int hurry(const Reckoning *reckoning, Call *calls, int count, int reached, double reload_time)
{
    Call *last = &calls[reached - 1];
    double leg_home = fmax(last->back - last->departure, 0);
    cap_times(calls, reached, MAX(reckoning->now - reckoning->precision, 0.0), reload_time);
    last->departure = reckoning->now;
    last->back = reckoning->now + leg_home;
    int kept = reached;
    for (const Call *call = last + 1; call < calls + count; call++) {
        if (call->trip < last->trip)
            continue;
        calls[kept] = *call;
        calls[kept++].trip_start = call->trip == last->trip ? last->trip_start : INFINITY;
    }
    return kept;
}

static int complete_route(const Timetable *timetable, Reckoning reckoning, Pricer *pricer, Call *calls,
                          int count)
{
    const Problem *problem = reckoning.problem;
    int former = calls->vehicle - problem->vehicle_count, *visits = NEW(int, 2 * count);
    int vehicle = former < 0 ? calls->vehicle : timetable_stand_in(problem, timetable->former_ids[former]);
    const Step *steps = route_evaluate(pricer, vehicle, visits, timetable_visits(calls, count, visits)).steps;
    free(visits);
    double reload_time = former < 0 ? problem_type(problem, vehicle)->reload_time : 0;
    reckoning.precision = former < 0 ? timetable->precision : 0;
    forget_moved_times(calls, count, reckoning.now + 2 * timetable->precision);
    count = fill_times(&reckoning, calls, count, steps);
    cap_times(calls, count, MAX_MAGNITUDE, reload_time);
    int reached = sort_reached(&reckoning, calls, count, former >= 0);
    if (reached && calls[reached - 1].mark != MARK_NONE && calls[reached - 1].departure > reckoning.now)
        count = hurry(&reckoning, calls, count, reached, reload_time);
    return count;
}

void timetable_complete(Timetable *timetable, const Problem *problem, double now)
{
    Pricer *pricer = pricer_new(problem);
    int kept = 0;
    for (int first = 0, count; first < timetable->count; first += count) {
        Call *calls = timetable->calls + first;
        count = timetable_run(timetable, first);
        int left = complete_route(timetable, (Reckoning){problem, .now = now}, pricer, calls, count);
        COPY(timetable->calls + kept, calls, left);
        kept += left;
    }
    timetable->count = kept;
    pricer_free(pricer);
}
