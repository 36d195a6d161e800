/* What the parts of route_price share, and what it leaves behind for route_evaluate. Private to lib/model. */
#pragma once

#include "model/breaks.h"
#include "model/route.h"
#include "model/travel.h"

struct Pricer {
    const Problem *problem;
    int capacity;
    const Visit *visits; /* those that were priced: the route's, and then its last unloading if it has one */
    int count;
    bool unloads;
    Visit *unloading; /* room for those */
    int *places;      /* the start, each visit, the end */
    Leg *legs;        /* into each visit and the end */
    Event *events;    /* likewise */
    unsigned *barred; /* likewise; see Breaks */
    int *indices;     /* per stop, where it last was among the visits; only with pairs */
    Breaks breaks;
    Step *steps, *break_steps;
    int break_step_capacity;
    Schedule schedule;
    int64_t quantities[RATE_COUNT];
    Load overloads[MAX_LOADS]; /* summed over the trips */
    double skill_cost;         /* in the input's units */
    Breach *breaches;          /* NULL unless an evaluation wants them */
    unsigned broken;
};

static inline void pricer_breach(Pricer *pricer, Rule rule, double excess, int stop, int load)
{
    if (pricer->breaches && (!(pricer->broken >> rule & 1) || excess > pricer->breaches[rule].excess))
        pricer->breaches[rule] = (Breach){excess, is_stop(stop) ? stop : NONE, load};
    pricer->broken |= 1U << rule;
}

static inline void pricer_check_limit(Pricer *pricer, Rule rule, int64_t value, int64_t limit, double scale)
{
    if (value > limit)
        pricer_breach(pricer, rule, (double)(value - limit) / scale, NONE, 0);
}

/* Where the stop's partner is among the visits, or NONE. */
static inline int pricer_partner(const Pricer *pricer, int stop)
{
    int partner = pricer->problem->stops[stop].partner, index = pricer->indices[partner];
    return index < pricer->count && pricer->visits[index] == partner ? index : NONE;
}

/* What is aboard on the edge, given what was on the one before. */
Load pricer_load_on(const Pricer *pricer, int edge, int load, Load before);

/* Schedules the visits, once their legs are known, and checks the rules of time. */
void pricer_keep_time(Pricer *pricer, int vehicle);
