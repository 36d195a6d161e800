/* What a stop does to a tour's times, on a vector of edges. The scans of tours and of the board share it. */
#pragma once

#include "model/segment.h"
#include "search/insert/lanes.h"
#include "search/subproblem/subproblem.h"

DEFINE_SEGMENT(Segments, segments, Ints, most, least, INLINE)

/* The legs into and out of the stop. */
typedef struct {
    Ints in, out;
} Detour;

/* As in a Tour: `early` and `busy` at each edge's start, and the last three at its end. */
typedef struct {
    Ints early, busy, drive, late, punctual;
    Floats late_rate;
} Edges;

/* As in a Van. */
typedef struct {
    Ints longest, shift_end, max_duration;
    Floats paid_rate, wait_rate, overtime_rate;
} Terms;

INLINE Segments visit_lanes(int32_t open, int32_t close, int32_t service)
{
    return segments_visit(ALL(open), ALL(close), ALL(service));
}

/* By how much the visit makes the vehicle later than `limit` at the edge's end. */
INLINE Ints delay_past(Ints early, Detour drive, Segments visit, Ints limit)
{
    Segments head = segments_join((Segments){.earliest = early}, drive.in, visit);
    return segments_lateness(head, drive.out, (Segments){.latest = limit});
}

/* Above 0 where the visit misses its window, or makes a later one miss its own. */
INLINE Ints window_excess(Ints early, Detour drive, Segments visit, Ints late)
{
    return most(segments_lateness((Segments){.earliest = early}, drive.in, visit),
                delay_past(early, drive, visit, late));
}

/* The whole tour with the visit. `day` bounds both halves, since a visit only adds to what they must keep. */
INLINE Segments day_with(Segments day, Edges edges, Detour drive, Segments visit)
{
    Segments head = {edges.busy, edges.early, day.latest};
    Segments tail = {day.busy - edges.busy - least(edges.drive, ALL(NEVER)), day.earliest, edges.punctual};
    return segments_join(segments_join(head, drive.in, visit), drive.out, tail);
}

INLINE Ints overtime_of(Segments day, Terms terms)
{
    return most(most(day.earliest - terms.shift_end, segments_duration(day) - terms.max_duration), ALL(0));
}

/* In paid time, waiting and overtime. */
INLINE Floats added_time_cost(Segments before, Segments after, Terms terms)
{
    return (terms.paid_rate + terms.wait_rate) *
               FLOATS(segments_duration(after) - segments_duration(before)) -
           terms.wait_rate * FLOATS(after.busy - before.busy) +
           terms.overtime_rate * FLOATS(overtime_of(after, terms) - overtime_of(before, terms));
}

/* A visit on offer. `due` is the time after which it costs `late_rate`; its segment has the hard close. */
typedef struct {
    Segments times;
    Ints due;
    float late_rate;
} Call;

/* The stop, for a vehicle that leaves for it at `early`. With `full`, it takes the first window that is not
 * over by then, and its setup is spent unless the leg into it takes no time. */
INLINE Call call_of(const Subproblem *sub, const Van *van, int stop, Ints early, Ints in, bool full)
{
    const Timing *timing = &sub->timings[stop];
    int last = full ? timing->window_count - 1 : NONE;
    Ints open = ALL(last > 0 ? timing->windows[last].open : timing->open), close = ALL(timing->close);
    for (int w = last - 1; w >= 0; w--) {
        Ints over = early + in > timing->windows[w].close;
        open = choose(over, open, ALL(timing->windows[w].open));
        close = choose(over, close, ALL(timing->windows[w].close));
    }
    Ints work = ALL(van->service[stop]) + (full ? (in > 0) & van->setup[stop] : ALL(0));
    return (Call){segments_visit(open, close, work), least(close, ALL(timing->due)), timing->late_rate};
}

/* What the call adds in lateness, paid time, waiting and overtime to the day `before`, which begins no
 * earlier than `start`. Raises `excess` above 0 where it breaks a rule. */
INLINE Floats call_cost(Call call, Detour drive, Edges edges, Segments before, Ints start, Terms terms,
                        Ints *excess, bool priced, bool full)
{
    *excess = most(*excess, window_excess(edges.early, drive, call.times, edges.late));
    call.times.latest = full ? call.due : call.times.latest;
    Segments after = day_with(before, edges, drive, call.times);
    after.latest = full ? most(after.latest, start) : after.latest;
    *excess = most(*excess, segments_duration(after) - terms.longest);
    Floats cost = priced ? added_time_cost(before, after, terms) : (Floats){0};
    if (!full)
        return cost;
    Ints own = segments_lateness((Segments){.earliest = edges.early}, drive.in, call.times);
    return cost + call.late_rate * FLOATS(most(own, ALL(0))) +
           edges.late_rate * FLOATS(most(delay_past(edges.early, drive, call.times, edges.punctual), ALL(0)));
}

/* What lateness costs on each edge even without a detour, for a stop that is `done` no earlier than that. */
INLINE Floats least_lateness(const Timing *timing, int32_t done, Ints early, Ints punctual, Floats late_rate)
{
    return timing->late_rate * FLOATS(most(early - timing->due, ALL(0))) +
           late_rate * FLOATS(most(done - punctual, ALL(0)));
}

/* Keeps the sums of a few unreachable legs from overflowing. */
INLINE Detour bounded(Detour drive)
{
    return (Detour){least(drive.in, ALL(NEVER)), least(drive.out, ALL(NEVER))};
}
