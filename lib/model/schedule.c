#include "model/schedule.h"

#include "model/segment.h"

/* How much later a vehicle could leave than it does in one schedule. */
typedef struct {
    Ticks legal;        /* without missing a hard window */
    Ticks same_windows; /* and still use the same window at every stop */
    Ticks punctual;     /* without adding lateness */
} Leeway;

static Schedule drive(const ExactType *type, Event *events, int count, Ticks leave, Leeway *leeway)
{
    Schedule schedule = {.leave = leave};
    Leeway room = {ENDLESS, ENDLESS, ENDLESS};
    Segment day = segment_visit(leave, ENDLESS, 0);
    for (Event *event = events; event < events + count; event++) {
        const ExactWindow *window = event->windows;
        while (window && window->close < day.earliest + event->lead && window->close < event->close)
            window++;
        day = segment_join(day, event->lead, segment_visit(window ? window->open : event->open, ENDLESS, 0));
        event->start = day.earliest;
        schedule.waiting = day.earliest - leave - day.busy;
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
    return (type->rates[TERM_PAID] + type->rates[TERM_WAITING]) * (double)schedule->waiting + overtime +
           schedule->late_cost;
}

static bool is_better(const ExactType *type, const Schedule *a, const Schedule *b, bool briefest)
{
    if (a->too_long || b->too_long)
        return a->overtime < b->overtime;
    double cost = time_cost(type, a), other = time_cost(type, b), noise = 1e-12 * other;
    return cost < other - noise || (briefest && cost <= other + noise && a->waiting < b->waiting);
}

Schedule schedule_route(const ExactType *type, Event *events, int count, Ticks earliest, Ticks latest,
                        bool briefest)
{
    Leeway leeway, unused;
    Schedule first = drive(type, events, count, earliest, &leeway), best = first;
    bool haste_pays = briefest || type->rates[TERM_PAID] + type->rates[TERM_WAITING] > 0;
    if (latest <= earliest)
        return first;
    /* One turn for each choice of windows, as later departures push stops into their next ones. */
    Ticks driven = earliest;
    while (!first.late && best.waiting > 0 && (haste_pays || best.overtime > 0)) {
        Ticks delay = best_delay(type, events, count, &first, leeway, briefest);
        Schedule delayed = delay ? drive(type, events, count, first.leave + delay, &unused) : first;
        driven = delayed.leave;
        if (first.leave == earliest || is_better(type, &delayed, &best, briefest))
            best = delayed;
        if (leeway.same_windows >= MIN(first.waiting, leeway.legal))
            break;
        first = drive(type, events, count, driven = first.leave + leeway.same_windows + 1, &leeway);
    }
    return driven == best.leave ? best : drive(type, events, count, best.leave, &unused);
}
