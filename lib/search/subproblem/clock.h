/* The times along a tour. tour.c keeps the nodes, drives and trips that these need. */
#pragma once

#include "search/subproblem/tour.h"

/* Marks the tour broken if it misses a window. */
void clock_refresh(const Subproblem *sub, Tour *tour);

/* The last part of a refresh, for a van that has breaks. */
void clock_take_breaks(const Subproblem *sub, Tour *tour);

/* Much faster, after a stop was put on the edge, whose drive was `direct`. Not for the full clock, or with
 * breaks. */
void clock_push(const Subproblem *sub, Tour *tour, int edge, int32_t direct);

static ALWAYS_INLINE Segment visit_at(const Subproblem *sub, const Van *van, int node)
{
    return segment_visit(sub->timings[node].open, sub->timings[node].close, van->service[node]);
}

/* The first that is not over on arrival, or else the last, which closes when lateness begins. */
static ALWAYS_INLINE Window32 timing_window(const Timing *timing, int64_t arrival)
{
    Window32 window = {timing->open, timing->due};
    for (int w = 0; w < timing->window_count && (window = timing->windows[w]).close < arrival; w++)
        continue;
    return window;
}

/* As in a Tour: `early` and `busy` at the edge's start, and `late` at its end. */
typedef struct {
    int32_t early, busy, drive, late;
} Edge;

/* A new stop can only delay what follows it and hurry what goes before. Seen as bounds on the tour's start,
 * that updates each position by itself, so a vector can do many at once. Where a detour is quicker than the
 * direct leg, the times stay on the safe side until the next refresh. */
typedef struct {
    int32_t early, busy, late;            /* at the stop */
    int32_t added;                        /* to `busy` after it */
    int32_t earliest_start, latest_start; /* of a tour that keeps the stop's window without any waiting */
} Push;

static ALWAYS_INLINE Push push_of(Segment visit, Edge edge, int32_t in, int32_t out)
{

    Segment head = segment_join((Segment){edge.busy, edge.early, NEVER}, in, visit);
    Segment tail = segment_join(visit, out, (Segment){.latest = edge.late});
    return (Push){(int32_t)head.earliest,
                  (int32_t)head.busy,
                  (int32_t)tail.latest,
                  (int32_t)(in + tail.busy - edge.drive),
                  (int32_t)(head.earliest - head.busy),
                  (int32_t)(tail.latest - in - edge.busy)};
}
