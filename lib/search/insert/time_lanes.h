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

/* As in a Tour: `early` and `busy` at each edge's start, `late` and `punctual` at its end. */
typedef struct {
    Ints early, busy, drive, late, punctual;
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

/* Keeps the sums of a few unreachable legs from overflowing. */
INLINE Detour bounded(Detour drive)
{
    return (Detour){least(drive.in, ALL(NEVER)), least(drive.out, ALL(NEVER))};
}
