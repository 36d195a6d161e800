/* The one definition of what a route costs and which rules it breaks.
 *
 * A route is a vehicle and its visits: stops, with a RELOAD between two trips. No trip is empty. */
#pragma once

#include "model/visit.h"

typedef struct {
    unsigned broken; /* a bit for each hard Rule that it breaks */
    Cost cost;       /* with Exact.move_cost for each moved stop; meaningless if a rule is broken */
    Ticks leave, duration;
} Price;

/* Scratch space, for one thread. Borrows the problem, which must outlive it. */
typedef struct Pricer Pricer;
Pricer *pricer_new(const Problem *problem);
void pricer_free(Pricer *pricer); /* accepts NULL */

/* An empty route costs nothing. Linear time. `broken` may name only some of several broken rules. */
Price route_price(Pricer *pricer, int vehicle, const int *visits, int count);

/* The rest is for people, in the input's units. */

/* The start, a visit or the end. */
typedef struct {
    int visit; /* a stop, or RELOAD for the start, a reload and the end */
    int place; /* NONE at the open start or end of a route */
    int trip;  /* from 0; a reload belongs to the trip that it begins */
    double arrival, wait, setup, service, departure; /* a reload's time is its service; it waits after that */
    double lateness;
    double distance, driving; /* since the start */
    double load[MAX_LOADS];   /* on leaving */
} Step;

typedef struct {
    double excess; /* the worst: a time, distance or load, or a number of stops, trips or legs */
    int stop;      /* where, or NONE */
    int load;      /* which, for RULE_CAPACITY */
} Breach;

typedef struct {
    Price price; /* `broken` names every broken rule */
    Breach breaches[RULE_COUNT];
    double quantities[RATE_COUNT]; /* what each rate multiplies: distance, driving time and so on */
    double terms[TERM_COUNT], extras[MAX_EXTRAS];
    double cost;       /* their sum; a broken rule adds nothing */
    int step_count;    /* count + 2, or 0 for an empty route */
    const Step *steps; /* the pricer's, until its next use */
} Evaluation;

/* Also for a route that breaks rules: it then carries on, late or overloaded. */
Evaluation route_evaluate(Pricer *pricer, int vehicle, const int *visits, int count);
