/* A run of visits, summed up so that two runs can be joined in constant time (Vidal and others 2014).
 * Whatever times or loads a route does so with these joins. */
#pragma once

#include "base/numbers.h"
#include "model/exact.h"

/* Defines a segment's times for one type of number: 64 bits here, and vector lanes in the search.
 *
 *   busy      its driving and work, without any waiting
 *   earliest  the earliest time at which it can end
 *   latest    the latest time at which it can begin and keep its windows
 *
 * `drive` is the leg from the end of the first segment to the start of the second. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_SEGMENT(Segment, segment, Number, larger, smaller, QUALIFIERS)                      \
    typedef struct {                                                                               \
        Number busy, earliest, latest;                                                             \
    } Segment;                                                                                     \
                                                                                                   \
    /* One visit, whose work starts between `open` and `close`. */                                 \
    QUALIFIERS Segment segment##_visit(Number open, Number close, Number work)                     \
    {                                                                                              \
        return (Segment){work, open + work, close};                                                \
    }                                                                                              \
                                                                                                   \
    QUALIFIERS Segment segment##_join(Segment a, Number drive, Segment b)                          \
    {                                                                                              \
        return (Segment){a.busy + drive + b.busy, larger(a.earliest + drive + b.busy, b.earliest), \
                         smaller(a.latest, b.latest - drive - a.busy)};                            \
    }                                                                                              \
                                                                                                   \
    /* Above 0 if joining them misses a window, by that much. */                                   \
    QUALIFIERS Number segment##_lateness(Segment a, Number drive, Segment b)                       \
    {                                                                                              \
        return a.earliest + drive - b.latest;                                                      \
    }                                                                                              \
                                                                                                   \
    /* With the waiting that no choice of departure avoids. */                                     \
    QUALIFIERS Number segment##_duration(Segment whole)                                            \
    {                                                                                              \
        return larger(whole.busy, whole.earliest - whole.latest);                                  \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_SEGMENT(Segment, segment, int64_t, MAX, MIN, static inline)

/* One kind of load over some visits of one trip. Starts zeroed. */
typedef struct {
    Load delivered; /* aboard from the trip's start */
    Load change;    /* from before its first visit to after its last */
    Load rise;      /* the most that the load is ever above what it was before the first visit */
} LoadSegment;

static inline LoadSegment load_visit(Load delivery, Load pickup)
{
    return (LoadSegment){delivery, pickup - delivery, MAX(pickup - delivery, (Load)0)};
}

static inline LoadSegment load_of_stop(const Problem *problem, int stop, int load)
{
    int at = stop * problem->load_count + load;
    return load_visit(problem->exact->deliveries[at], problem->exact->pickups[at]);
}

static inline LoadSegment load_join(LoadSegment a, LoadSegment b)
{
    return (LoadSegment){a.delivered + b.delivered, a.change + b.change, MAX(a.rise, a.change + b.rise)};
}

/* The same as joining one visit to it, in fewer steps. */
static inline LoadSegment load_then(LoadSegment a, Load delivery, Load pickup)
{
    Load change = a.change + pickup - delivery;
    return (LoadSegment){a.delivered + delivery, change, MAX(a.rise, change)};
}

/* The most that is aboard at once, if the segment is a whole trip. */
static inline Load load_peak(LoadSegment trip)
{
    return trip.delivered + trip.rise;
}
