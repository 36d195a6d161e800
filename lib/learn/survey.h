/* What there is to know of a plan's stops, trips and routes, whichever neighbourhood they are in.
 *
 * Lengths, times and costs are in the problem's own scale: 1 is what a leg between near stops typically
 * takes. Times of day count from the first window's opening. Positions are those of the sketch. */
#pragma once

#include "learn/variant.h"
#include "model/plan.h"

enum { NEAR_STOPS = 6 };

typedef struct {
    float x, y;
} Spot;

typedef struct TripSurvey {
    TripFeatures features; /* but for the position */
    Spot centre;
    float leave, end;
    float duration_share, cost_share; /* of its route */
    int route;                        /* in the plan */
    const struct TripSurvey *next;    /* on the route, or NULL */
    int node;                         /* for the encoder: NONE between graphs */
} TripSurvey;

typedef struct {
    RouteFeatures features; /* but for those that depend on the neighbourhood */
    Spot centre;
    int stop_count;
    int *visits, count; /* that all this is about; it is kept for as long as the vehicle's route stays so */
    TripSurvey *trips;  /* NULL until it is first asked for */
} RouteSurvey;

/* A near stop on another route, and the length that moving beside it would save, if any. */
typedef struct {
    int stop;
    float saving;
} Rival;

typedef struct {
    /* Of the problem. */
    Spot spot;
    int near[NEAR_STOPS]; /* NONE past the last */
    float spacing;        /* the mean distance to those */
    float open, close;    /* may be infinite */
    /* Of the plan, once the stop's route is surveyed. */
    Rival rivals[NEAR_STOPS];
    int rival_count;
    float saving; /* the best of theirs */
    float detour, arrival, wait, slack, late_cost, load;
    int before, after;       /* places, or NONE */
    int previous;            /* the stop before it, or NONE at the start of a trip */
    bool last;               /* of its trip */
    float time_in, time_out; /* of the legs */
    TripSurvey *trip;
} StopSurvey;

typedef struct {
    const Problem *problem;
    double length, time, cost, dawn; /* the scale, in the input's values */
    float day;                       /* from the first opening to the last closing */
    Place origin;
    StopSurvey *stops;
    Pricer *pricer;
    const Plan *plan;
    const int *route_of_stops;
    int *route_of_vehicles;
    RouteSurvey **routes; /* per route of the plan; NULL until asked for */
    RouteSurvey *of_vehicles;
    int vehicle_count; /* the problem may be gone when the survey is closed */
} Survey;

/* Borrows the problem, with its matrices. */
Survey survey_open(const Problem *problem);
/* Borrows both until the next call. */
void survey_plan(Survey *survey, const Plan *plan, const int *route_of_stops);
/* Surveys a route of the plan, with its trips and stops, when first asked. */
const RouteSurvey *survey_route(Survey *survey, int index);
void survey_close(Survey *survey); /* accepts a zeroed one */

Spot survey_spot(const Survey *survey, int place);
/* A time of day as a feature: 0 at the first opening, 1 at the last closing. */
float survey_hour(const Survey *survey, float time);

static inline float spot_distance(Spot a, Spot b)
{
    return sqrtf((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

/* Makes a feature of a quantity that spans orders of magnitude. It is finite for any input. */
static inline float squash(double value)
{
    float size = fabs(value) < 1e4 ? (float)fabs(value) : 1e4F;
    return copysignf(0.5F * logf(1 + size), value < 0 ? -1 : 1);
}
