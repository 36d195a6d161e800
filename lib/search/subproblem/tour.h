/* A van's route through a subproblem, with the sums that let an insertion be judged in constant time.
 *
 * Position 0 is the start and position count + 1 the end. Edge i leads from position i to the next. */
#pragma once

#include "search/subproblem/trip.h"

typedef struct {
    const Van *van;
    int count, trip_count, stop_count;
    bool broken;
    Load room; /* in the first load, on its emptiest trip; ENDLESS if that sets no limit */
    int64_t length, service, setup, duration;
    int64_t used[LIMIT_COUNT]; /* of each of its van's limits */
    int32_t overtime;
    double surcharge, overload, lateness; /* costs; the first is for skills and moves */
    double linear;                        /* its whole cost, or under a soft maximum its duration */
    double cost;                          /* what the search minimises */
    Price price;                          /* in a verified search, once it is accepted */

    int32_t *nodes;
    int32_t *lengths; /* per edge, in the van's cost table; less BARRED if the edge is sealed */
    Trip *trips;

    /* With a clock. */
    int32_t *drives; /* per edge */
    int32_t *early;  /* the earliest departure */
    int32_t *late;   /* the latest arrival that breaks no window */
    int32_t *busy;   /* the time up to the departure, without waiting */

    /* With the full clock; otherwise `punctual` is `late`. */
    int32_t *punctual;    /* the latest arrival that adds no lateness, and keeps every stop in its window */
    float *late_rates;    /* the price of arriving after that */
    int32_t *ride_slacks; /* per edge, the time that the rides over it have to spare; NULL without them */
} Tour;

/* Empty, with room for any route. */
Tour *tour_new(const Subproblem *sub, const Van *van);
/* The full clock's `punctual`, `late_rates` and `ride_slacks` are left out: any change renews them. */
void tour_copy(const Subproblem *sub, Tour *to, const Tour *from);

/* After any change to `nodes` and `count`: drops empty trips, and derives all the rest. */
void tour_refresh(const Subproblem *sub, Tour *tour);

/* Puts the stop on the edge, at a place that the scan allows. */
void tour_insert(const Subproblem *sub, Tour *tour, int edge, int stop);

/* Takes out the free stops from `first` up to `end`. After the last cut, tour_close must follow. */
void tour_cut(const Subproblem *sub, Tour *tour, int first, int end);
void tour_close(const Subproblem *sub, Tour *tour);

/* Replaces the positions from `first` up to `end` with the nodes. A refresh must follow. */
void tour_splice(Tour *tour, int first, int end, const int32_t *nodes, int count);

/* What the search minimises, for a tour's `linear`. */
double soft_maximum(const Subproblem *sub, double linear);

/* The whole tour, with a clock. It leaves as late as adds no lateness. */
static inline Segment tour_day(const Tour *tour)
{
    int end = tour->count + 1;
    return (Segment){tour->busy[end], tour->early[end], MAX(tour->punctual[0], tour->early[0])};
}

/* 1 for a pickup, -1 for its delivery, and 0 for any other node. */
static inline int tour_boarding(const Subproblem *sub, int node)
{
    int partner = sub->partners[node];
    return partner == NONE ? 0 : partner > node ? 1 : -1;
}

/* Whether a visit may go on the edge: it is neither driven nor frozen. */
static inline bool tour_is_open(const Tour *tour, int edge)
{
    return edge >= tour->van->begun && tour->lengths[edge] >= 0;
}

/* Whether the tour may be split there: the edge is open, and no pair rides over it. */
bool tour_can_cut(const Subproblem *sub, const Tour *tour, int edge);

static ALWAYS_INLINE void tour_copy_block(int32_t *to, const int32_t *from)
{
    int32_t block[PADDING];
    __builtin_memcpy(block, from, sizeof block);
    __builtin_memcpy(to, block, sizeof block);
}

/* Moves the entries from `first` up to `end` on by one. Whole blocks from the back need no call and few
 * branches; what they drag along is padding. */
static ALWAYS_INLINE void tour_make_room(int32_t *cells, int first, int end)
{
    for (int at = first + (end - first - 1) / PADDING * PADDING; at >= first; at -= PADDING)
        tour_copy_block(cells + at + 1, cells + at);
}
