/* A plan as people read it: timed, loaded and priced by term, in the input's units. Every output is written
 * from one of these. */
#pragma once

#include <stdio.h>

#include "model/plan.h"
#include "model/shapes.h"
#include "write/run.h"

/* The model's terms, then the named extras. */
enum { MAX_ITEMS = TERM_COUNT + MAX_EXTRAS };
enum { MAX_REMARKS = 4 };

/* Sums over a route, or over the plan. */
typedef struct {
    double cost;
    double items[MAX_ITEMS]; /* the cost, as Report.item_names splits it */
    double distance;
    double duration; /* from leaving to return: driving, setup, service, reloading, breaks and waiting */
    double driving, setup, service, reloading, breaks, waiting;
    double lateness, overtime;
    double delivery[MAX_LOADS], pickup[MAX_LOADS];
    int stops, trips, priority;
} Totals;

/* The roads that a route follows. A leg whose roads are not known is a straight line. */
typedef struct {
    const Point *points;
    int count;          /* 0 unless the report has shapes */
    const int *reached; /* per step: the index of the point where the vehicle stops for it; for a break, that
                           of the step before */
} RouteShape;

typedef struct {
    int vehicle;
    Totals totals;
    const Step *steps; /* from the start to the end, with the breaks in their places */
    int step_count;
    unsigned broken; /* a bit for each hard Rule; only a plan from outside breaks any */
    Breach breaches[RULE_COUNT];
    RouteShape shape;
} RouteReport;

typedef struct {
    int stop;
    bool counts;        /* one stop counts for a pair or a group, and bears its cost */
    double cost;        /* of leaving it out; 0 if it is required */
    const char *rule;   /* one of the words in docs/outputs.md: "capacity", "window", "price", ... */
    const char *reason; /* a sentence that begins with that word; may hold users' text */
} Omission;

/* Borrows the problem and the run. */
typedef struct {
    Arena arena;
    const Problem *problem;
    const Run *run;       /* NULL unless vrp-run made the plan */
    const Shapes *shapes; /* NULL unless the routes follow roads */
    RouteReport *routes;  /* by vehicle */
    int route_count;
    Omission *omissions; /* in the input's order */
    int omission_count;
    int served, missed; /* as users count: a pair is one, and so is a group */
    int day_count;      /* the days on which some vehicle is out */
    int *stand_ins;     /* per stop: the option of its group that is served in its place, or NONE */
    int breach_count;   /* over all routes and rules */
    int item_count;     /* only terms that cost something in this plan */
    const char *item_names[MAX_ITEMS];
    Totals totals;      /* its cost includes that of the omissions */
    double makespan;    /* the longest route's duration */
    double bound;       /* no plan that serves these stops has a shorter makespan; NAN unless the objective */
    int moved;          /* stops and pairs on another vehicle than in the plan that a re-plan started from */
    bool has_distances; /* false if the input gives only times */
    bool is_rounded;    /* distances are computed by Problem.rounding, which the user may choose */
    bool is_estimate;   /* distances are great circles times Problem.stretch */
    /* Sentences, without their full stop, on what the user may not expect of the plan: rounded or estimated
     * travel, a default price, unread columns. They may hold users' text. */
    const char *remarks[MAX_REMARKS];
    int remark_count;
} Report;

/* The plan must be of sound shape, and may break rules. Needs the matrices' cells. */
Report report_new(const Problem *problem, const Plan *plan, const Run *run);
/* Only the routes and the omissions, without the time that finding their reasons takes. */
Report report_routes(const Problem *problem, const Plan *plan);
void report_add_shapes(Report *report, const Shapes *shapes); /* borrows them */
void report_free(Report *report);

/* As JSON's steps name it. */
static inline const char *step_type(const Problem *problem, const Step *step)
{
    return step->kind == STEP_STOP ? STOP_KIND_NAMES[problem->stops[step->visit].kind]
                                   : STEP_KIND_NAMES[step->kind];
}

static inline bool step_has_moved(const RouteReport *route, const Step *step, const Problem *problem)
{
    int usual = step->visit == RELOAD ? NONE : problem->stops[step->visit].usual_vehicle;
    return usual != NONE && usual != route->vehicle;
}

/* Where it reloads, unloads or ends; NULL if that is no site. */
const Site *step_site(const Problem *problem, const Step *step);
/* The step whose place it shows: for the open start or end of a route, the nearest that has one. */
static inline const Step *step_with_place(const Step *step)
{
    int direction = step->kind == STEP_START ? 1 : -1;
    while (step->place == NONE)
        step += direction;
    return step;
}

/* The coordinates that its stop or vehicle came with beside a matrix's index; x is NAN if there are none. */
static inline Place step_own_position(const Problem *problem, int vehicle, const Step *step)
{
    const VehicleType *type = problem_type(problem, vehicle);
    if (step->kind == STEP_STOP)
        return (Place){problem->stops[step->visit].x, problem->stops[step->visit].y, 0};
    if (step->site != NONE)
        return (Place){NAN, 0, 0};
    return step->kind == STEP_END || type->start == NONE ? (Place){type->end_x, type->end_y, 0}
                                                         : (Place){type->start_x, type->start_y, 0};
}

/* Sets, for the Rule of each Limit, whether the route has passed it by this step. */
static inline void step_mark_limits(const VehicleType *type, const Step *step, bool passed[RULE_COUNT])
{
    for (int i = 0; i < LIMIT_COUNT; i++)
        passed[LIMITS[i].rule] =
            (LIMITS[i].quantity == TERM_DISTANCE ? step->distance : step->driving) > *type_limit(type, i);
}

/* When its work begins. A reload may wait both before that, for a site to open, and after it, for goods. */
double step_begin(const Problem *problem, const Step *step);

/* In one of the user's own columns. */
static inline const char *stop_cell(const Problem *problem, int stop, int column)
{
    return problem->cells[(size_t)stop * (size_t)problem->column_count + (size_t)column];
}
