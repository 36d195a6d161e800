/* The one definition of what a route costs and which rules it breaks.
 *
 * A route is a vehicle and its visits: stops, with a RELOAD between two trips. No trip is empty. */
#pragma once

#include "model/exact.h"

typedef enum {
    RULE_BEGUN, /* it does not start with what the vehicle has begun */
    RULE_POSITION,
    RULE_PIN,
    RULE_SKILL,
    RULE_UNREACHABLE,
    RULE_CAPACITY,
    RULE_TRIPS,
    RULE_STOP_LIMIT,
    RULE_DISTANCE,
    RULE_DRIVING,
    RULE_WINDOW,
    RULE_SHIFT, /* past the shift's end, or out for longer than max_duration */
    RULE_COUNT
} Rule;
extern const char *const RULE_NAMES[]; /* as users read them: "travel time", "stop limit" */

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

/* Whether the vehicle has all of the stop's skills, and whether the stop's pin allows it. */
bool route_has_skills(const Problem *problem, int vehicle, int stop);
bool route_fits_pin(const Problem *problem, int vehicle, int stop);

/* The time that a crew (or NONE) spends at a stop. The stop's window bounds the start of the setup. */
typedef struct {
    Ticks setup, service;
} Task;
Task route_task(const Problem *problem, int crew, int stop);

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
} Bill;

/* Also for a route that breaks rules: it then carries on, late or overloaded. */
Bill route_bill(Pricer *pricer, int vehicle, const int *visits, int count);
