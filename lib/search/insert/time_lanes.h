/* What a stop does to a tour's times, on a vector of edges. */
#pragma once

#include "search/insert/lanes.h"
#include "search/subproblem/subproblem.h"

/* The legs into and out of the stop. */
typedef struct {
    Ints in, out;
} Detour;

/* Above 0 where the stop misses its window, or makes a later one miss its own. */
INLINE Ints window_excess(const Timing *timing, int32_t service, Ints early, Detour drive, Ints late)
{
    Ints start = most(early + drive.in, ALL(timing->open));
    return most(start - timing->close, start + service + drive.out - late);
}

/* A tour's time without waiting, its earliest return and its latest departure. */
typedef struct {
    Ints busy, finish, leave;
} Day;

/* As in a Tour. */
typedef struct {
    Ints busy, drive, punctual;
} Edges;

/* As in a Van. */
typedef struct {
    Ints longest, shift_end, max_duration;
    Floats paid_rate, wait_rate, overtime_rate;
} Terms;

/* With a stop that begins at `start` and by `due`. `onward` is the time from then to the edge's end. */
INLINE Day day_with_stop(Day day, Edges edges, Ints in, Ints start, int32_t due, Ints onward)
{
    Ints rest = onward + (day.busy - edges.busy - least(edges.drive, ALL(NEVER)));
    Ints leave = least(edges.punctual - onward, ALL(due)) - in - edges.busy;
    return (Day){edges.busy + in + rest, most(day.finish, start + rest), least(day.leave, leave)};
}

INLINE Ints duration_of(Day day)
{
    return most(day.busy, day.finish - day.leave);
}

INLINE Ints overtime_of(Day day, Terms terms)
{
    return most(most(day.finish - terms.shift_end, duration_of(day) - terms.max_duration), ALL(0));
}

/* In paid time, waiting and overtime. */
INLINE Floats added_time_cost(Day before, Day after, Terms terms)
{
    return (terms.paid_rate + terms.wait_rate) * FLOATS(duration_of(after) - duration_of(before)) -
           terms.wait_rate * FLOATS(after.busy - before.busy) +
           terms.overtime_rate * FLOATS(overtime_of(after, terms) - overtime_of(before, terms));
}
