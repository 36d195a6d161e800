/* The features of a plan's stops, trips and routes that do not depend on the neighbourhood.
 *
 * Lengths, times and costs are in the problem's own scale: 1 is what a leg between near stops typically
 * takes. Times of day count from the first window's opening. Positions are those of the sketch. */
#pragma once

#include "learn/variant.h"
#include "model/plan.h"

enum { NEAR_STOPS = 6 };

typedef struct {
    float x, y;
} Position;

typedef struct TripFeatures {
    TripRow row; /* the encoder adds the position */
    Position centre;
    float leave, end;
    float duration_share, cost_share; /* of its route */
    int route;                        /* in the plan */
    const struct TripFeatures *next;  /* on the route, or NULL */
    int node;                         /* for the encoder: NONE between graphs */
} TripFeatures;

typedef struct {
    RouteRow row; /* the encoder adds what depends on the neighbourhood */
    Position centre;
    int stop_count;
    Visit *visits; /* a copy, to see when the route changes and the rest is out of date */
    int count;
    TripFeatures *trips; /* NULL until it is first asked for */
} RouteFeatures;

/* A near stop on another route, and the length that moving beside it would save, if any. */
typedef struct {
    int stop;
    float saving;
} ForeignStop;

typedef struct {
    /* Of the problem. */
    Position position;
    int near[NEAR_STOPS]; /* NONE past the last */
    float spacing;        /* the mean distance to those */
    float open, close;    /* may be infinite */
    /* Of the plan, after features_of_route for the stop's route. */
    ForeignStop foreigners[NEAR_STOPS];
    int foreign_count;
    float saving; /* the largest of the foreigners' */
    float detour, arrival, wait, slack, late_cost, load;
    int before, after;       /* places, or NONE */
    int previous;            /* the stop before it, or NONE at the start of a trip */
    bool last;               /* of its trip */
    float time_in, time_out; /* of the legs */
    TripFeatures *trip;
} StopFeatures;

typedef struct {
    const Problem *problem;
    double length, time, cost, first_open; /* the scale, in the input's values */
    float day;                             /* from the first opening to the last closing */
    Place origin;
    StopFeatures *stops;
    Pricer *pricer;
    const Plan *plan;
    const int *route_of_stops;
    int *route_of_vehicles;
    RouteFeatures **routes; /* per route of the plan; NULL until asked for */
    RouteFeatures *of_vehicles;
    int vehicle_count; /* a copy, as the problem may be freed before features_close */
} Features;

/* Borrows the problem, with its matrices. */
Features features_open(const Problem *problem);
/* Borrows both until the next call. */
void features_set_plan(Features *features, const Plan *plan, const int *route_of_stops);
/* Works out a route of the plan, with its trips and stops, when first asked. */
const RouteFeatures *features_of_route(Features *features, int index);
TacticRow features_of_tactic(const Features *features, Tactic tactic);
void features_close(Features *features); /* accepts a zeroed one */

Position features_position(const Features *features, int place);
/* A time of day as a feature: 0 at the first opening, 1 at the last closing. */
float features_time_of_day(const Features *features, float time);

static inline float position_distance(Position a, Position b)
{
    return sqrtf((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

/* A signed logarithm, for a quantity that spans orders of magnitude. It is finite for any input. */
static inline float squash(double value)
{
    float size = fabs(value) < 1e4 ? (float)fabs(value) : 1e4F;
    return copysignf(0.5F * logf(1 + size), value < 0 ? -1 : 1);
}
