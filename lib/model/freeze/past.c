/* The times and breaks of what a vehicle has begun become those that the problem gives. */
#include <string.h>

#include "model/freeze/freezer.h"

/* Goes along one vehicle's begun legs. */
typedef struct {
    Freezer *freezer;
    const Step *steps, *step; /* of its route as we would time it; the last that is kept */
    Span ahead;               /* in Timetable.breaks: those that it has not got to */
    Span planned;             /* its type's breaks, */
    unsigned stood_for;       /* with a bit for each that a taken one stands for */
    Span taken;               /* the start of its new list */
    double rest_time;         /* NAN if no break can fall due */
} Walk;

/* What is left of a difference between two times, without the noise of arithmetic. */
static double significant(const Freezer *freezer, double difference)
{
    return fabs(difference) > 1e-3 * freezer->timetable->precision ? difference : 0;
}

/* Makes the stop take the time that the call took. `step` is how long we thought it would. */
static void keep_call_times(Freezer *freezer, const Call *call, const Step *step)
{
    Problem *problem = freezer->problem;
    Stop *stop = &problem->stops[call->stop];
    Window window = timetable_window(problem, stop->windows, call->arrival);
    double work = step->setup + step->service, due = MAX(call->arrival, window.open);
    double latest = timetable_may_linger(problem, call->stop) ? MAX(window.close, due) : due;
    double start = CLAMP(call->departure - work, call->arrival, latest);
    bool off_time = significant(freezer, due - start) != 0;
    if (off_time || stop->windows.count > 1)
        stop->windows =
            lists_window(freezer, (Window){off_time ? MIN(start, window.close) : window.open, window.close});
    if (significant(freezer, call->departure - start - work) != 0) {
        stop->setup = MIN(step->setup, call->departure - start);
        stop->service = MAX(call->departure - start - stop->setup, 0.0);
        stop->task_times = (Span){0, 0};
    }
}

/* Which of the type's breaks a taken one is: that with its id, else the nearest in time. It is NONE of them
 * if it looks like a rest that fell due. */
static int identify(const Walk *walk, TimedBreak taken)
{
    const Problem *problem = walk->freezer->problem;
    double precision = walk->freezer->timetable->precision, least = INFINITY;
    int best = NONE;
    for (int i = 0; i < walk->planned.count; i++) {
        const Break *pause = &problem->breaks[walk->planned.first + i];
        Window window = timetable_window(problem, pause->windows, taken.start - precision);
        bool named = *pause->id && strcmp(pause->id, taken.id) == 0;
        bool unlike = (*pause->id && !*taken.id) || taken.start < window.open - precision ||
                      taken.end - taken.start < pause->duration - 2 * precision;
        double gap = named ? -INFINITY : MAX(MAX(window.open - taken.start, taken.start - window.close), 0.0);
        if (!(walk->stood_for >> i & 1) && (named || isnan(walk->rest_time) || !unlike) && gap < least) {
            least = gap;
            best = i;
        }
    }
    return best;
}

/* Fixes the next break on the leg into the walk's step, within the two times. Returns it as it is fixed. */
static TimedBreak keep_break(Walk *walk, double from, double to)
{
    Freezer *freezer = walk->freezer;
    double precision = freezer->timetable->precision;
    TimedBreak timed = freezer->timetable->breaks.items[walk->ahead.first];
    walk->ahead = (Span){walk->ahead.first + 1, walk->ahead.count - 1};
    Break taken = BREAK_DEFAULTS;
    double usual = walk->rest_time, duration = timed.end - timed.start;
    int which = identify(walk, timed);
    if (which != NONE) {
        const Break *pause = &freezer->problem->breaks[walk->planned.first + which];
        taken.id = pause->id;
        taken.description = pause->description;
        usual = pause->duration;
        walk->stood_for |= 1U << which;
    }
    double start = CLAMP(timed.start, from, to);
    duration = MIN(duration, to - start);
    taken.duration =
        fabs(duration - usual) <= 2 * precision ? usual : duration; /* rounding must not shorten it */
    start = CLAMP(to - taken.duration, from, start);
    taken.taken_before = (int)(walk->step - walk->steps);
    /* The window has some room, or the search's coarser clock could miss it. */
    taken.windows = lists_window(
        freezer, (Window){MIN(start, MAX_MAGNITUDE), MIN(start + 60 * precision, MAX_MAGNITUDE)});
    lists_add_break(freezer, &walk->taken, taken);
    return (TimedBreak){.start = start, .end = start + taken.duration};
}

static bool has_break_before(const Walk *walk, double time)
{
    if (!walk->ahead.count || walk->taken.count == MAX_BREAKS)
        return false;
    const TimedBreak *next = &walk->freezer->timetable->breaks.items[walk->ahead.first];
    double precision = walk->freezer->timetable->precision;
    return next->start < time - precision || next->end <= time + precision;
}

/* Goes on to the next step. Returns by how much the drive there, between the two times, was longer than we
 * thought. Time to spare before a break that ends the leg was spent waiting for it. */
static double keep_leg(Walk *walk, double from, double to)
{
    const Step *step = ++walk->step;
    double delay = to - from - (step->driving - step[-1].driving);
    bool waited = false;
    while (has_break_before(walk, to)) {
        TimedBreak pause = keep_break(walk, MIN(from, to), to);
        delay -= pause.end - pause.start;
        from = pause.end;
        waited = significant(walk->freezer, to - from) <= 0;
    }
    return significant(walk->freezer, waited ? MIN(delay, 0.0) : delay);
}

/* A site that the vehicle left sooner than its windows allow was open for it. */
static void keep_reload(Walk *walk, Route *route, double arrival, double departure)
{
    Freezer *freezer = walk->freezer;
    const Problem *problem = freezer->problem;
    int site = walk->step->site == NONE ? NONE : site_of_reload(route->visits[walk->step - walk->steps - 1]);
    if (site == NONE || isnan(arrival))
        return;
    double open = timetable_window(problem, problem->sites[site].windows, arrival).open;
    if (significant(freezer, MAX(open, arrival) + walk->step->service - departure) > 0 && open > arrival)
        lists_admit(freezer, &lists_own_site(freezer, route, site)->windows, arrival, arrival);
}

/* The place that a vehicle on its last way back is driving to stays so, as it is left no other to choose.
 * After unloading it may have taken breaks too. */
static void keep_way_home(Walk *walk, const Route *route)
{
    Freezer *freezer = walk->freezer;
    bool unloads = walk->step->kind == STEP_UNLOAD;
    if (unloads || own_type(freezer, route->vehicle)->reload_at != NONE)
        lists_keep_reloads(freezer, route, reload_at_site(walk->step->site));
    for (walk->step++; unloads && has_break_before(walk, freezer->now);)
        keep_break(walk, 0, INFINITY);
}

/* The type's breaks that are still due follow those that are taken. `free` is when the next could start. */
static void list_due_breaks(Walk *walk, int vehicle, double free, bool returning)
{
    Freezer *freezer = walk->freezer;
    Problem *problem = freezer->problem;
    double precision = freezer->timetable->precision;
    for (int i = 0; i < walk->planned.count; i++) {
        Break pause = problem->breaks[walk->planned.first + i];
        Window window = timetable_window(problem, pause.windows, free - precision);
        bool missed = window.close < free - precision;
        if (walk->stood_for >> i & 1 || (missed && returning) ||
            (pause.skippable && problem->vehicles[vehicle].left_at >= window.open))
            continue;
        if (missed)
            problem_warn(problem, "vehicle %.80s has missed a break, and takes it after its current stop",
                         problem->vehicles[vehicle].id);
        if (significant(freezer, free - window.close) > 0)
            lists_admit(freezer, &pause.windows, free, free + 2 * precision);
        lists_open_no_earlier(freezer, &pause.windows, freezer->now);
        lists_add_break(freezer, &walk->taken, pause);
    }
    own_type(freezer, vehicle)->breaks = walk->taken;
}

/* Calls without a stop have no step: their time goes into the delay of the next leg. */
int past_keep_times(Freezer *freezer, const Call *calls, Progress progress, Route *route)
{
    Problem *problem = freezer->problem;
    Vehicle *vehicle = &problem->vehicles[route->vehicle];
    const Step *steps = route_evaluate(freezer->pricer, route->vehicle, route->visits, route->count).steps;
    Walk walk = {freezer,
                 steps,
                 steps,
                 .ahead = route->vehicle < freezer->fleet_size ? freezer->timetable->breaks_of[route->vehicle]
                                                               : (Span){0},
                 .planned = problem->types[vehicle->type].breaks,
                 .rest_time = problem->exact->types[vehicle->type].rests
                                  ? problem->types[vehicle->type].rest_time
                                  : NAN};
    const Call *previous = NULL;
    double back = NAN; /* from the last trip that is over */
    for (const Call *call = calls; call < calls + progress.begun; call++) {
        back = call > calls && call->trip != call[-1].trip ? call[-1].back : back;
        if (call->stop == NONE)
            continue;
        Stop *stop = &problem->stops[call->stop];
        bool reloaded = previous && call->trip != previous->trip;
        if (!previous)
            vehicle->left_at = call->trip_start;
        if (reloaded) {
            problem->stops[previous->stop].delay_out = keep_leg(&walk, previous->departure, back);
            keep_reload(&walk, route, back, call->trip_start);
        }
        stop->delay_in =
            keep_leg(&walk, previous && !reloaded ? previous->departure : call->trip_start, call->arrival);
        keep_call_times(freezer, call, walk.step);
        /* The release of a later trip's first stop records when it left, and keeps out later goods. */
        stop->release = reloaded ? call->trip_start : MIN(stop->release, call->trip_start);
        freezer->carrier[call->stop] = route->vehicle;
        previous = call;
    }
    if (!previous)
        return 0;
    double free = previous->departure;
    if (progress.returning) {
        back = calls[progress.begun - 1].back;
        problem->stops[previous->stop].delay_out = keep_leg(&walk, previous->departure, back);
        free = fmax(back, freezer->now);
    }
    vehicle->settled_legs = (int)(walk.step - steps);
    if (progress.returning && walk.step->kind != STEP_RELOAD)
        keep_way_home(&walk, route);
    list_due_breaks(&walk, route->vehicle, free, progress.returning);
    return vehicle->settled_legs;
}
