#include "model/schedule.h"

#include "model/segment.h"

/* How much later a vehicle could leave than it does in one schedule. */
typedef struct {
    Ticks legal;        /* without missing a hard window */
    Ticks same_windows; /* and still use the same window at every stop */
    Ticks punctual;     /* without adding lateness */
} Leeway;

static Schedule drive_once(const Leaving *leaving, Event *events, int count, Ticks leave, Leeway *leeway)
{
    const ExactType *type = leaving->type;
    Schedule schedule = {.leave = leave};
    Leeway room = {leaving->latest - leave, ENDLESS, ENDLESS};
    Segment day = segment_visit(leave, ENDLESS, 0);
    for (Event *event = events; event < events + count; event++) {
        day = segment_join(day, event->drive, segment_visit(event->hold, ENDLESS, 0));
        const ExactWindow *window = event->windows;
        while (window && window->close < day.earliest && window->close < event->close)
            window++;
        event->start = day.earliest = MAX(day.earliest, window ? window->open : event->open);
        event->busy = day.busy;
        schedule.waiting = day.earliest - leave - day.busy;
        day = segment_join(day, event->work, segment_visit(event->release, ENDLESS, 0));
        if (window && window->close < event->close)
            room.same_windows = MIN(room.same_windows, schedule.waiting + window->close - event->start);
        Ticks slack = event->close - event->start;
        event->patience = schedule.waiting + MAX(slack, 0);
        if (event->late_cost == HARD) {
            schedule.late |= slack < 0;
            room.legal = MIN(room.legal, event->patience);
            event->patience = ENDLESS;
        } else if (slack < 0) {
            schedule.late_cost -= event->late_cost * (double)slack;
        }
        room.punctual = MIN(room.punctual, event->patience);
    }
    schedule.end = day.earliest;
    schedule.overtime =
        MAX(0, MAX(schedule.end - type->shift_end, schedule.end - leave - type->max_duration));
    schedule.too_long = schedule.overtime > type->max_overtime;
    *leeway = room;
    return schedule;
}

/* Puts off each pickup whose ride would be too long by the waiting in it. Returns whether it did so for any,
 * and sets `excess` to the worst that no putting off can mend. */
static bool hold_pickups(Event *events, int count, Ticks *excess)
{
    bool held = false;
    for (const Event *delivery = events; delivery < events + count; delivery++) {
        Event *pickup = &events[delivery - events - delivery->pickup];
        Ticks over = delivery->start - pickup->start - pickup->work - delivery->max_ride;
        if (!delivery->pickup || over <= 0)
            continue;
        *excess = MAX(
            *excess, pickup->past ? over : delivery->busy - pickup->busy - pickup->work - delivery->max_ride);
        pickup->hold = pickup->past ? 0 : pickup->start + over;
        held = true;
    }
    return held;
}

/* The earliest times for that departure. Holding a pickup can lengthen other rides, so it goes on until none
 * is too long. That ends, because no ride is too long without its waiting. */
static Schedule drive(const Leaving *leaving, Event *events, int count, Ticks leave, Leeway *leeway)
{
    for (int i = 0; leaving->rides && i < count; i++)
        events[i].hold = 0;
    Schedule schedule = drive_once(leaving, events, count, leave, leeway);
    while (leaving->rides && !schedule.late && hold_pickups(events, count, &schedule.ride_excess) &&
           !schedule.ride_excess)
        schedule = drive_once(leaving, events, count, leave, leeway);
    schedule.late |= schedule.ride_excess > 0;
    return schedule;
}

/* Leaving later, by up to the waiting, shortens the day and does not move its end. The cost is convex in the
 * delay: walk along its corners while it falls. */
static Ticks best_delay(const ExactType *type, const Event *events, int count, const Schedule *schedule,
                        Leeway leeway, bool briefest)
{
    Ticks most = MIN(schedule->waiting, MIN(leeway.legal, leeway.same_windows));
    Ticks in_overtime = schedule->overtime - MAX(schedule->end - type->shift_end, 0);
    Ticks needed = CLAMP(schedule->overtime - type->max_overtime, 0, in_overtime); /* at any price */
    for (Ticks delay = needed, corner; delay < most; delay = MIN(corner, most)) {
        double slope = -type->rates[TERM_PAID] - type->rates[TERM_WAITING];
        corner = delay < in_overtime ? in_overtime : ENDLESS;
        if (delay < in_overtime)
            slope -= type->rates[TERM_OVERTIME];
        if (delay < leeway.punctual)
            corner = MIN(corner, leeway.punctual);
        for (int i = 0; i < count && delay >= leeway.punctual; i++) {
            if (events[i].patience <= delay)
                slope += events[i].late_cost;
            else
                corner = MIN(corner, events[i].patience);
        }
        double noise =
            1e-12 * (type->rates[TERM_PAID] + type->rates[TERM_WAITING]); /* of rates that cancel */
        if (briefest ? slope > noise : slope >= -noise)
            return delay;
    }
    return most;
}

static double time_cost(const ExactType *type, const Schedule *schedule)
{
    double overtime = schedule->overtime ? type->rates[TERM_OVERTIME] * (double)schedule->overtime : 0;
    return type->rates[TERM_PAID] * (double)(schedule->end - schedule->leave) +
           type->rates[TERM_WAITING] * (double)schedule->waiting + overtime + schedule->late_cost;
}

bool schedule_is_better(const Leaving *leaving, const Schedule *a, const Schedule *b)
{
    if (a->late != b->late)
        return b->late;
    if (a->too_long || b->too_long)
        return a->overtime < b->overtime;
    double cost = time_cost(leaving->type, a), other = time_cost(leaving->type, b), noise = 1e-12 * other;
    return cost < other - noise ||
           (leaving->briefest && cost <= other + noise && a->end - a->leave < b->end - b->leave);
}

bool schedule_wants_haste(const Leaving *leaving, const Schedule *schedule)
{
    return leaving->briefest || leaving->type->rates[TERM_PAID] + leaving->type->rates[TERM_WAITING] > 0 ||
           schedule->overtime > 0;
}

Schedule schedule_route(const Leaving *leaving, Event *events, int count)
{
    Leeway leeway, unused;
    Schedule first = drive(leaving, events, count, leaving->earliest, &leeway), best = first;
    /* One turn for each choice of windows, as later departures push stops into their next ones. */
    Ticks driven = first.leave;
    while (leaving->latest > leaving->earliest && !first.late && best.waiting > 0 &&
           schedule_wants_haste(leaving, &best)) {
        Ticks delay = best_delay(leaving->type, events, count, &first, leeway, leaving->briefest);
        Schedule delayed = delay ? drive(leaving, events, count, first.leave + delay, &unused) : first;
        driven = delayed.leave;
        if (first.leave == leaving->earliest || schedule_is_better(leaving, &delayed, &best))
            best = delayed;
        if (leeway.same_windows >= MIN(first.waiting, leeway.legal))
            break;
        first = drive(leaving, events, count, driven = first.leave + leeway.same_windows + 1, &leeway);
    }
    if (driven != best.leave)
        best = drive(leaving, events, count, best.leave, &unused);
    best.legal_until = first.late ? first.leave - 1 : first.leave + leeway.legal;
    return best;
}
