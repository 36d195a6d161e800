/* The one definition of what a route costs and which rules it breaks.
 *
 * A route is a vehicle and its visits: stops, with a reload between two trips. No trip is empty. Its breaks
 * and its last unloading follow from those, and are not listed. */
#pragma once

#include "model/visit.h"

typedef struct {
    unsigned broken; /* a bit for each hard Rule that it breaks */
    bool used;       /* the route is not empty */
    Cost cost;       /* with Exact.move_cost for each moved stop; meaningless if a rule is broken */
    Ticks leave, duration;
} Price;

enum { TIME_RULES = 1 << RULE_WINDOW | 1 << RULE_SHIFT | 1 << RULE_RIDE | 1 << RULE_BREAK };

/* Scratch space, for one thread. Borrows the problem, which must outlive it. */
typedef struct Pricer Pricer;
Pricer *pricer_new(const Problem *problem);
void pricer_free(Pricer *pricer); /* accepts NULL */

/* An empty route costs nothing. Linear time. `broken` may name only some of several broken rules, and one of
 * TIME_RULES may stand for another. */
Price route_price(Pricer *pricer, int vehicle, const Visit *visits, int count);

/* The rest is for people, in the input's units. */

typedef enum { STEP_START, STEP_STOP, STEP_RELOAD, STEP_UNLOAD, STEP_BREAK, STEP_END } StepKind;

typedef struct {
    int kind;   /* a StepKind */
    int visit;  /* the stop; RELOAD for any other kind */
    int site;   /* of a reload or an unloading; NONE at the vehicle's own depot, and for other kinds */
    int pause;  /* of a break: its index in Problem.breaks, or NONE for one that fell due */
    int before; /* of a break: the index of the step that it is on the way to */
    int place;  /* NONE at the open start or end of a route, and for a break */
    int trip;   /* from 0; a reload belongs to the trip that it begins */
    double arrival, wait, setup, service, departure; /* the time of a reload or a break is its service */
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
    double cost; /* their sum; a broken rule adds nothing */
    /* Both lists are the pricer's, until its next use. The steps are the start, one for each visit, the last
     * unloading if there is one, and the end; none for an empty route. */
    int step_count, break_count;
    const Step *steps, *breaks;
} Evaluation;

/* Also for a route that breaks rules: it then carries on, late or overloaded. */
Evaluation route_evaluate(Pricer *pricer, int vehicle, const Visit *visits, int count);
