/* timetable_complete: the times that a plan states, merged with those that the problem gives. */
#include <stdlib.h>

#include "base/numbers.h"
#include "model/freeze/timetable.h"

/* Goes through one vehicle's times in order, and chooses between the stated ones and those of our steps. */
typedef struct {
    const Problem *problem;
    Timetable *timetable;
    double now, precision;
    Evaluation ours; /* of the route; without breaks if the plan states those */
    int next_break;  /* in Timetable.breaks: the first that is on no leg yet */
    double clock;    /* the last time chosen */
    double stated;   /* the last time stated */
    bool overtaken;  /* a stated time came before an earlier one: a delay was typed in, and not carried on */
    bool shortcut;   /* a cancelled stop lay ahead, so the stated times include a detour that is not made */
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
    return step ? step->driving - step[-1].driving : 0;
}

/* For a plan that states no breaks: ours on the way to the step, unless the stated times have no room. */
static void assume_breaks(Reckoning *reckoning, const Step *step, int trip, double room)
{
    const Evaluation *ours = &reckoning->ours;
    for (int i = 0; i < ours->break_count; i++) {
        const Step *pause = &ours->breaks[i];
        if (ours->steps + pause->before != step || (room -= pause->service) < -2 * reckoning->precision)
            continue;
        const char *id = pause->pause == NONE ? "" : reckoning->problem->breaks[pause->pause].id;
        PUSH(reckoning->timetable->breaks,
             (TimedBreak){id, trip, pause->departure - pause->service, pause->departure, pause->wait});
    }
}

/* Takes the trip's next breaks that are over by `stated`, none of them before the clock. Returns when the
 * last one ends, plus what is then left of the leg. */
static double take_breaks(Reckoning *reckoning, int trip, double leg, double stated)
{
    double clock = reckoning->clock;
    for (; reckoning->next_break < reckoning->timetable->breaks.count; reckoning->next_break++) {
        TimedBreak *pause = &reckoning->timetable->breaks.items[reckoning->next_break];
        if (pause->trip > trip || pause->end > stated + reckoning->precision)
            break;
        double late = MAX(clock - pause->start, 0.0);
        leg -= CLAMP(pause->start - pause->wait - clock, 0.0, leg);
        pause->start += late;
        clock = pause->end += late;
    }
    return clock + leg;
}

/* Returns the arrival. `leg` is how long the drive should take. */
static double drive(Reckoning *reckoning, const Step *step, int trip, double leg, double stated)
{
    assume_breaks(reckoning, step, trip, stated - reckoning->clock - leg);
    return choose(reckoning, stated, take_breaks(reckoning, trip, leg, stated));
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
    for (Call *call = calls, *next = calls; call < calls + count; call = next) {
        for (next++; next < calls + count && next->break_id;)
            next++;
        if (next < calls + count && !call->break_id && call->arrival > soon &&
            !(call->departure < call->arrival) && next->arrival < call->arrival) {
            call->arrival = soon;
            call->departure = NAN;
        }
    }
}

static void time_call(Reckoning *reckoning, Call *call, const Step *step, double leg)
{
    const Problem *problem = reckoning->problem;
    double ours = call->arrival = drive(reckoning, step, call->trip, leg, call->arrival);
    if (step && timetable_may_linger(problem, call->stop) && step->wait > 0)
        ours = MAX(ours, step->arrival + step->wait);
    if (step)
        ours = MAX(ours, timetable_window(problem, problem->stops[call->stop].windows, ours).open) +
               step->setup + step->service;
    call->departure = choose(reckoning, call->departure, ours);
}

/* `home` is the step that ends the trip, or NULL if none of its stops has one. */
static void end_trip(Reckoning *reckoning, Call *last, int trip, const Step *home)
{
    if (last && last->trip == trip)
        last->back = drive(reckoning, home, trip, leg_into(home), last->back);
}

/* Returns the number of calls that are left. */
static int fill_times(Reckoning *reckoning, Call *calls, int count)
{
    const Step *steps = reckoning->ours.steps, *home = NULL;
    Call *last = NULL; /* that is kept */
    int trip = 0;
    double trip_start = NAN;
    bool off_route = false; /* the last call has no step, so the next step's leg starts elsewhere */
    for (int i = 0; i < count; i++) {
        Call call = calls[i];
        if (call.break_id && call.departure >= call.arrival)
            PUSH(reckoning->timetable->breaks,
                 (TimedBreak){call.break_id, call.trip, call.arrival, call.departure, 0});
        if (call.break_id || (call.stop == NONE && isnan(call.arrival)))
            continue;
        while (call.stop != NONE && steps->visit != call.stop)
            steps++;
        const Step *step = call.stop == NONE ? NULL : steps;
        if (isnan(trip_start) || call.trip != trip) {
            end_trip(reckoning, last, trip, home);
            trip_start = time_trip_start(reckoning, &call, step);
            trip = call.trip;
            off_route = false;
            home = NULL;
        }
        if (!step && call.arrival > reckoning->now && call.mark != MARK_DONE) {
            reckoning->clock = MAX(reckoning->clock, reckoning->now);
            reckoning->shortcut = true;
            continue;
        }
        call.trip_start = trip_start;
        bool trust = off_route && !reckoning->shortcut && !isnan(call.arrival);
        time_call(reckoning, &call, step, trust ? 0 : leg_into(step));
        *(last = last ? last + 1 : calls) = call;
        off_route = !step;
        home = step && step[1].kind != STEP_STOP ? step + 1 : home;
    }
    end_trip(reckoning, last, trip, home);
    if (home && home->kind == STEP_UNLOAD)
        assume_breaks(reckoning, home + 1, trip, NAN);
    take_breaks(reckoning, INT_MAX, 0, NAN);
    return last ? (int)(last - calls) + 1 : 0;
}

/* How long the reload before the call's trip takes at least. */
static double reload_time(const Problem *problem, const Call *call)
{
    if (call->vehicle >= problem->vehicle_count)
        return 0;
    int site = site_of_reload(call->reload);
    return problem_type(problem, call->vehicle)->reload_time +
           (site == NONE ? 0 : problem->sites[site].service);
}

/* Moves times back until they ascend and none is after `limit`. */
static void cap_times(const Problem *problem, Call *calls, int count, double limit)
{
    for (Call *call = calls + count; call-- > calls;) {
        if (call == calls + count - 1 || call->trip != call[1].trip)
            limit = call->back = fmin(call->back, limit);
        limit = call->departure = MIN(call->departure, limit);
        limit = call->arrival = MIN(call->arrival, limit);
        if (call == calls || call->trip != call[-1].trip) {
            call->trip_start = MIN(call->trip_start, limit);
            limit = MAX(call->trip_start - reload_time(problem, call), 0.0);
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
           timetable_window(reckoning->problem, reckoning->problem->stops[call->stop].windows, call->arrival)
                   .open > reckoning->now;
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
static int hurry(const Reckoning *reckoning, Call *calls, int count, int reached)
{
    Call *last = &calls[reached - 1];
    double leg_home = fmax(last->back - last->departure, 0);
    cap_times(reckoning->problem, calls, reached, MAX(reckoning->now - reckoning->precision, 0.0));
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

static bool states_breaks(const Timetable *timetable, const Call *calls, int count)
{
    bool states = false;
    for (const Call *call = calls; call < calls + count; call++)
        states |= !isnan(call->arrival) && (timetable->lists_breaks || call->break_id);
    return states;
}

static int complete_route(Reckoning reckoning, Pricer *pricer, Call *calls, int count)
{
    const Problem *problem = reckoning.problem;
    Timetable *timetable = reckoning.timetable;
    int former = calls->vehicle - problem->vehicle_count;
    Visit *visits = NEW(Visit, 2 * count);
    int vehicle = former < 0 ? calls->vehicle : timetable_stand_in(problem, timetable->formers.items[former]);
    reckoning.ours = route_evaluate(pricer, vehicle, visits, timetable_visits(calls, count, visits));
    free(visits);
    if (states_breaks(timetable, calls, count))
        reckoning.ours.break_count = 0;
    reckoning.precision = former < 0 ? timetable->precision : 0;
    int first_break = reckoning.next_break = timetable->breaks.count;
    forget_moved_times(calls, count, reckoning.now + 2 * timetable->precision);
    count = fill_times(&reckoning, calls, count);
    if (former < 0)
        timetable->breaks_of[vehicle] = (Span){first_break, timetable->breaks.count - first_break};
    cap_times(problem, calls, count, MAX_MAGNITUDE);
    int reached = sort_reached(&reckoning, calls, count, former >= 0);
    if (reached && calls[reached - 1].mark != MARK_NONE && calls[reached - 1].departure > reckoning.now)
        count = hurry(&reckoning, calls, count, reached);
    return count;
}

void timetable_complete(Timetable *timetable, const Problem *problem, double now)
{
    Pricer *pricer = pricer_new(problem);
    int kept = 0;
    timetable->breaks_of = NEW(Span, problem->vehicle_count);
    for (int first = 0, count; first < timetable->count; first += count) {
        Call *calls = timetable->calls + first;
        count = timetable_run(timetable, first);
        int left = complete_route((Reckoning){problem, timetable, .now = now}, pricer, calls, count);
        COPY(timetable->calls + kept, calls, left);
        kept += left;
    }
    timetable->count = kept;
    pricer_free(pricer);
}
