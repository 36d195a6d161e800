/* A plan: the routes, and the little that the search remembers from round to round. */
#pragma once

#include "model/memo.h"
#include "model/request.h"

typedef struct {
    int vehicle;
    int count;
    Visit *visits;      /* the route owns them */
    int changed, tried; /* the last round that changed it, and that searched it */
} Route;

enum { MAX_MEMBERS = 64 };

/* How a run searches. It is chosen once, and holds to the run's end. All is 0 until then. */
typedef struct {
    double steps; /* that the run was expected to have */
    double heat;  /* a factor on its first temperature */
    int members;  /* of its population; 1 for a single plan */
} Tactic;

/* Starts zeroed. */
typedef struct {
    Route *routes; /* none is empty, and no vehicle has two */
    int route_count, route_capacity;
    int round;      /* 0 for a first plan */
    int seed;       /* of the run */
    int64_t steps;  /* of search, so far */
    double resume;  /* the progress, 0 to 1, at which a run from this plan takes up the annealing */
    Cost cheapest;  /* of a balanced run's plans, until it turned to balancing; 0 before its first round */
    bool balancing; /* it has turned */
    /* The runner's stamp: how far the run is, 0 to 1. Without one, and at 1, only improvements are kept. */
    bool stamped;
    double progress;
    double polish; /* the progress from which the runner goes on from its best plan; 0 if it never does */
    Tactic tactic;
    struct Member *others; /* the other members of its population; see model/population.h */
    int other_count;
    double spread; /* how much they differed when they began to breed; 0 before */
} Plan;

/* Lower is better, field by field. */
typedef struct {
    int64_t priority; /* of the stops left out; goods that are aboard count for more than any sum of these */
    int64_t
        missing; /* required stops left out; one that the start plan served counts for more than all others */
    int64_t vehicles; /* that are used; 0 unless they are the objective */
    Ticks makespan;   /* likewise, or the plan is to be balanced */
    Cost cost;
    Ticks duration; /* the routes' time out, which decides between plans of equal cost */
} Score;

typedef struct Member {
    Plan plan; /* only its routes */
    Score score;
} Member;

int score_compare(Score a, Score b);

/* The parts of a score: a stop that is left out, a route, and two parts together. A request loses all at its
 * first stop. Each request of a group loses what the whole group does, which a plan's score counts once. */
Score score_unplanned(const Problem *problem, int stop);
Score score_route(const Problem *problem, Price price);
Score score_join(Score a, Score b);
Score score_without(Score whole, Score part); /* keeps the makespan */

/* The price in that loss, in the input's units. */
double score_unplanned_cost(const Problem *problem, int stop);

/* What leaving the stop out adds to a score's first two fields, as one number that compares like them in sums
 * over fewer than `most_stops`, which is at most 4,096. 0 for an optional stop without priority. */
int64_t score_importance(const Problem *problem, int stop, int64_t most_stops);

/* Appends a copy of the visits as the vehicle's route, unless there are none. */
void plan_add_route(Plan *plan, int vehicle, const Visit *visits, int count);
void plan_sort(Plan *plan); /* by vehicle */
void plan_tidy(Plan *plan); /* drops the routes that an edit left empty, and sorts */
Plan plan_clone(const Plan *plan);
void plan_drop_members(Plan *plan);
void plan_free(Plan *plan); /* and zeroes it */

static inline bool plan_anneals(const Plan *plan)
{
    return plan->stamped && plan->progress < 1;
}

/* A balanced run first looks for the cheapest plan, and from this progress on for the least makespan within
 * its budget. */
static const double BALANCING_FROM = 0.5;

static inline bool plan_is_balancing(const Problem *problem, const Plan *plan)
{
    return problem->balanced && plan->stamped && plan->progress >= BALANCING_FROM;
}

static inline bool plan_is_within_budget(const Problem *problem, const Plan *plan, Score score)
{
    return !plan->cheapest ||
           (double)score.cost <= (double)plan->cheapest * (1 + problem->balance) * (1 + 1e-12);
}

/* Whether the indices exist, no trip is empty, and no stop or vehicle appears twice. Failures are bad input.
 */
bool plan_check_shape(const Problem *problem, const Plan *plan, Error *error);
bool plan_check_route(const Problem *problem, const Route *route, Error *error); /* its indices and trips */

/* The rest needs a plan of sound shape. */

/* A served request that is not the first of its group to be, or NONE. `route_of` is plan_route_of_stops. */
int plan_second_option(const Problem *problem, const int *route_of);

/* Per stop or vehicle, the index in plan->routes of its route, or NONE. The caller frees it. */
int *plan_route_of_stops(const Problem *problem, const Plan *plan);
int *plan_route_of_vehicles(const Problem *problem, const Plan *plan);

/* Prices the plan from scratch. False, as bad input naming the vehicle, if it breaks a hard rule. */
bool plan_score(const Problem *problem, const Plan *plan, Score *score, Error *error);
/* The same, keeping each route's price; and the same for one route. `memo` may be NULL. */
bool plan_price(Memo *memo, const Problem *problem, const Plan *plan, Price *prices, Score *score,
                Error *error);
bool plan_price_route(Memo *memo, Pricer *pricer, const Problem *problem, const Route *route, Price *price,
                      Error *error);
