/* The places in a plan where a stop could be added, and what adding it there would break and cost. */
#pragma once

#include "write/report.h"

/* Between step `at` of a tour and the next. The times are the earliest, whatever they cost. */
typedef struct {
    const Tour *tour;
    int at;
    double leg_cost;
    double trip_left_at; /* INFINITY unless its trip is under way */
    double departure, next_arrival;
    double next_deadline; /* for the hard windows from the next step on */
    double later_waiting, end;
    const double *loads_before, *loads_after; /* the trip's peaks up to the gap, and from it on */
} Gap;

typedef struct {
    Arena arena;
    const Problem *problem;
    Pricer *pricer;
    int *visits;
    Gap *gaps; /* tour by tour */
    int gap_count;
    Span *of_vehicle; /* in `gaps`; empty for an unused vehicle */
    uint64_t *curve;  /* the gaps' keys, ascending */
    Place corner;
    double cell;
    Gap *idle; /* per kind of vehicle, the gap of an empty tour; an unused vehicle's if there is one */
} Gaps;

typedef enum { SHAPE_IN_TRIP, SHAPE_TRIP_BEFORE, SHAPE_LAST_TRIP, SHAPE_COUNT } Shape;

/* One way to add a stop. */
typedef struct {
    const Gap *gap; /* NULL for no way */
    Shape shape;
    bool exact;
    unsigned broken; /* a bit for each Rule */
    double cost;     /* on top of the tour's */
    Breach breaches[RULE_COUNT];
} Way;

/* Borrows the report's tours. */
Gaps gaps_new(const Report *report);
void gaps_free(Gaps *gaps);

/* A key holds a place's position along a space-filling curve and, in its lower 32 bits, an index. */
uint64_t gaps_curve_key(const Gaps *gaps, int place, int index);
void gaps_sort_keys(uint64_t *keys, int count);
int gaps_find_on_curve(const Gaps *gaps, int stop); /* an index into the curve, up to gap_count */

/* Whether the gap is open to the stop in that shape: a trip is left, and the vehicle has neither driven past
 * the gap nor left the depot before the goods came. */
bool gap_allows(const Problem *problem, const Gap *gap, Shape shape, int stop);

/* In constant time. It overlooks the breaks between a stop's windows, and most priced rules. */
Way way_estimate(const Problem *problem, const Gap *gap, Shape shape, int stop);
/* Replaces the estimate with the truth, in time linear in the tour. */
void way_price(Gaps *gaps, Way *way, int stop);
