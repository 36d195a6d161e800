/* What a vehicle does at one visit, and whether it may. */
#pragma once

#include "model/exact.h"

/* The visit's entry in Exact.visits, completed for a vehicle of `type`: its crew's times at a stop, and its
 * own place and time for a reload. */
ExactVisit visit_for(const Problem *problem, int type, Visit visit);

static inline int visit_place(const Problem *problem, int type, Visit visit)
{
    return visit == RELOAD ? problem->types[type].reload_at : problem->exact->visits[visit].place;
}

/* Setup and service, after a visit at the place `from`. The setup is spent once at a door. */
static inline Ticks visit_work(const Problem *problem, const ExactVisit *visit, int from)
{
    const int *doors = problem->exact->doors;
    return visit->service +
           (visit->setup && (from < 0 || doors[from] != doors[visit->place]) ? visit->setup : 0);
}

/* Whether the type may reload there. */
bool visit_is_reload_of(const Problem *problem, int type, Visit reload);

/* Fills `reloads` with up to `most` of the type's, the cheapest between two places first. Returns their
 * number. */
enum { MOST_RELOADS = 8 };
int visit_cheapest_reloads(const Problem *problem, int type, int from, int to, Visit *reloads, int most);

/* Whether the stop takes goods from the depot, and whether anything goes aboard there. */
bool visit_delivers(const Problem *problem, Visit visit);
bool visit_collects(const Problem *problem, Visit visit);

/* How a vehicle suits a stop, wherever in its route. */
typedef struct {
    unsigned broken;   /* a bit for each Rule that bars it */
    bool moved;        /* the stop usually has another vehicle */
    double skill_cost; /* in the input's units */
} Match;

Match visit_match(const Problem *problem, int vehicle, int stop);

static inline bool visit_is_allowed(const Problem *problem, int vehicle, int stop)
{
    return !visit_match(problem, vehicle, stop).broken;
}
