#include "search/select/cooling.h"

#include "base/numbers.h"
#include "base/random.h"
#include "search/rules.h"
#include "search/tuning.h"

static double between(double first, double last, double progress)
{
    return first * pow(last / first, progress);
}

static double planned_visits(const Plan *plan)
{
    double visits = 0;
    for (int r = 0; r < plan->route_count; r++)
        visits += plan->routes[r].count;
    return visits;
}

static double steps_per_stop(const Problem *problem, const Plan *plan)
{
    return (double)plan->steps / MAX(plan->progress, 1e-9) / MAX(problem->stop_count, 1);
}

static double polish_from(const Plan *plan)
{
    return plan->polish > 0 && plan->polish < 1 ? plan->polish : 1 - LAST_COOLING;
}

/* How far the current cooling is, from 0 to 1. A run that is long for its problem settles in one valley well
 * before its end, so it cools several times, and then polishes the best plan. */
static double phase(const Problem *problem, const Plan *plan)
{
    if (problem->objective == OBJECTIVE_VEHICLES)
        return MAX(plan->progress - EMPTYING_UNTIL, 0.0) / (1 - EMPTYING_UNTIL);
    if (problem->balanced && !plan_is_balancing(problem, plan))
        return plan->progress / BALANCING_FROM;
    if (problem->balanced)
        return BALANCING_PHASE +
               (1 - BALANCING_PHASE) * (plan->progress - BALANCING_FROM) / (1 - BALANCING_FROM);
    double stops = MAX((double)problem->stop_count, FEWEST_CYCLE_STOPS);
    double cycles = steps_per_stop(problem, plan) / (CYCLE_STEPS * stops * MAX(stops / CYCLE_STOPS, 1.0));
    cycles = exp2(floor(log2(MAX(cycles, 1.0)))); /* few values, as the number of steps is a forecast */
    if (cycles == 1 && problem->objective != OBJECTIVE_MAKESPAN)
        return plan->progress;
    double polish = polish_from(plan);
    if (plan->progress < polish)
        return fmod(cycles * plan->progress / polish, 1);
    return 1 - (1 - plan->progress) / (1 - polish) / 2;
}

static bool pays_for_time(const Problem *problem)
{
    for (const VehicleType *type = problem->types; type < problem->types + problem->type_count; type++)
        if (type->rates[TERM_PAID] > 0)
            return problem->objective == OBJECTIVE_COST;
    return false;
}

double cooling_heat(const Problem *problem, const Plan *plan)
{
    if (!plan_anneals(plan))
        return 0;
    /* A run with few steps for each stop has no time to repair what great heat undoes. */
    double ample =
        rules_allow_savings(problem) && problem->objective == OBJECTIVE_COST ? SAVINGS_STEPS : AMPLE_STEPS;
    double hot = MAX(HOT * pow(MIN(steps_per_stop(problem, plan) / ample, 1.0), HASTE_POWER), COLD);
    /* Windows lock long routes into one another, and it takes more heat to rearrange them. */
    if (problem->exact->uses.windows && plan->route_count)
        hot *= CLAMP(sqrt(planned_visits(plan) / plan->route_count / USUAL_ROUTE), LEAST_ROUTE_HEAT,
                     MOST_ROUTE_HEAT);
    /* The scale is that of short legs, and paid time makes a step's cost swing further. */
    if (pays_for_time(problem))
        hot *= PAID_HEAT;
    return between(hot, COLD, phase(problem, plan));
}

static double progress_of(const Plan *plan)
{
    return plan->stamped ? plan->progress : 1;
}

bool cooling_is_emptying(const Problem *problem, const Plan *plan)
{
    return problem->objective == OBJECTIVE_VEHICLES && plan->stamped && plan->progress < EMPTYING_UNTIL;
}

Aim cooling_aim(const Problem *problem, const Plan *plan)
{
    double left = 1 - progress_of(plan) / GUIDED_UNTIL;
    return (Aim){.makespan = ENDLESS,
                 .appetite = APPETITE * MAX(left, 0.0),
                 .pressing = left > 0,
                 .emptying = cooling_is_emptying(problem, plan)};
}

Aim cooling_makespan_aim(const Problem *problem, const Plan *plan, const Price *prices, bool at_bound)
{
    Aim aim = cooling_aim(problem, plan);
    aim.makespan = 0;
    for (int r = 0; r < plan->route_count; r++)
        aim.makespan = MAX(aim.makespan, prices[r].duration);
    if (at_bound || (plan->stamped && plan->progress >= polish_from(plan)))
        return aim;
    aim.sharpness = between(FIRST_SHARPNESS, LAST_SHARPNESS, plan->stamped ? phase(problem, plan) : 1);
    /* Centred so that the routes' mean slope is 1, which keeps the temperature's meaning. */
    double slope = 0, longest = (double)aim.makespan;
    for (int r = 0; aim.makespan && r < plan->route_count; r++)
        slope += exp(aim.sharpness * ((double)prices[r].duration / longest - 1)) / plan->route_count;
    if (slope > 0)
        aim.makespan = (Ticks)(longest / (1 - log(slope) / aim.sharpness));
    return aim;
}

/* While the plan is within its budget, the target is below its longest route; otherwise above. The run hovers
 * at the edge, and keeps the best plan that is within. */
Aim cooling_balance_aim(const Problem *problem, const Plan *plan, Score score)
{
    Aim aim = cooling_aim(problem, plan);
    Random random = random_seeded((uint64_t)plan->seed, (uint64_t)plan->round);
    double left = MAX(1 - progress_of(plan), 0.0) / (1 - BALANCING_FROM);
    double share = between(LEAST_TIGHTENING, MOST_TIGHTENING, left * random_unit(&random));
    aim.target = MAX((Ticks)((double)score.makespan *
                             (plan_is_within_budget(problem, plan, score) ? 1 - share : 1 + share)),
                     1);
    aim.target_rate = TARGET_RATE * (double)MAX(score.cost, 1) / (double)MAX(score.duration, 1);
    return aim;
}
