/* The load on one trip of a tour or a board. `nodes` are those of all its trips. */
#pragma once

#include "base/vectorised.h"
#include "model/segment.h"
#include "search/subproblem/subproblem.h"

typedef struct {
    int first, end;                  /* its edges */
    int last_delivery, first_pickup; /* positions, or its start and end; only with `deliveries_first` */
    bool rises;                      /* some load is higher on the way than at the start */
    Load peak[MAX_LOADS];
} Trip;

/* Sets its peaks, and whether it rises. */
static ALWAYS_INLINE void trip_weigh(const Subproblem *sub, const int32_t *nodes, Trip *trip)
{
    const int32_t *first = nodes + trip->first + 1, *end = nodes + trip->end;
    int64_t loads = sub->load_count;
    trip->rises = false;
    for (int load = 0; load < loads; load++) {
        const Load *deliveries = sub->deliveries + load, *pickups = sub->pickups + load;
        LoadSegment sum = {0};
        if (sub->uses.pickups)
            for (const int32_t *node = first; node < end; node++)
                sum = load_then(sum, deliveries[*node * loads], pickups[*node * loads]);
        else
            for (const int32_t *node = first; node < end; node++)
                sum.delivered += deliveries[*node * loads];
        trip->peak[load] = load_peak(sum);
        trip->rises |= sum.rise > 0;
    }
}

/* The same, after the stop has joined it. */
static ALWAYS_INLINE void trip_add_load(const Subproblem *sub, const int32_t *nodes, Trip *trip, int stop)
{
    bool rises = trip->rises;
    for (int load = 0, at = stop * sub->load_count; load < sub->load_count; load++, at++) {
        trip->peak[load] += sub->deliveries[at];
        rises |= sub->uses.pickups && sub->pickups[at] > sub->deliveries[at];
    }
    if (rises)
        trip_weigh(sub, nodes, trip);
}

/* The edges of a trip on which a stop's load fits. */
typedef struct {
    int first, end;
    float overload; /* its price, at the most */
    bool crowded;   /* for a pair, whose edges are not narrowed: its load does not fit on all of them */
} Room;

/* A delivery rides up to its stop and a pickup from there on, so the edges that have room are in a row. */
void trip_narrow(const Subproblem *sub, const Van *van, const int32_t *nodes, const Trip *trip, int stop,
                 int load, Room *room);

static ALWAYS_INLINE Room trip_room(const Subproblem *sub, const Van *van, const int32_t *nodes,
                                    const Trip *trip, int stop)
{
    Room room = {trip->first, trip->end, 0, false};
    for (int load = 0, at = stop * sub->load_count; load < sub->load_count; load++, at++) {
        Load amount = MAX(sub->deliveries[at], sub->pickups[at]);
        Load excess = MIN(trip->peak[load] + amount - van->capacity[load], amount);
        if (van->overload_rate[load] < INFINITY)
            room.overload += van->overload_rate[load] * (float)MAX(excess, (Load)0);
        else if (excess > 0 && node_partner(sub, stop) != NONE)
            room.crowded = true;
        else if (excess > 0 && (trip->rises || sub->pickups[at] > sub->deliveries[at]))
            trip_narrow(sub, van, nodes, trip, stop, load, &room);
        else if (excess > 0)
            room.end = 0;
    }
    return room;
}
