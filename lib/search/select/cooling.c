#include "search/select/cooling.h"

#include "base/numbers.h"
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

/* How far the current cooling is, from 0 to 1. A run that is long for its problem settles in one valley well
 * before its end, so it cools several times, and then polishes the best plan. */
static double phase(const Problem *problem, const Plan *plan)
{
    double stops = MAX((double)problem->stop_count, FEWEST_CYCLE_STOPS);
    double cycles = steps_per_stop(problem, plan) / (CYCLE_STEPS * stops * MAX(stops / CYCLE_STOPS, 1.0));
    cycles = exp2(floor(log2(MAX(cycles, 1.0)))); /* few values, as the number of steps is a forecast */
    if (cycles == 1 && problem->objective != OBJECTIVE_MAKESPAN)
        return plan->progress;
    if (plan->progress < POLISH_FROM)
        return fmod(cycles * plan->progress / POLISH_FROM, 1);
    return 1 - (1 - plan->progress) / (1 - POLISH_FROM) / 2;
}

double cooling_heat(const Problem *problem, const Plan *plan)
{
    if (!plan_anneals(plan))
        return 0;
    /* A run with few steps for each stop has no time to repair what great heat undoes. */
    double ample = rules_allow(problem, BY_SAVINGS) && problem->objective == OBJECTIVE_COST ? SAVINGS_STEPS
                                                                                            : AMPLE_STEPS;
    double hot = MAX(HOT * pow(MIN(steps_per_stop(problem, plan) / ample, 1.0), HASTE_POWER), COLD);
    /* Windows lock long routes into one another, and it takes more heat to rearrange them. */
    if (problem->exact->uses.windows && plan->route_count)
        hot *= CLAMP(sqrt(planned_visits(plan) / plan->route_count / USUAL_ROUTE), LEAST_ROUTE_HEAT,
                     MOST_ROUTE_HEAT);
    return between(hot, COLD, phase(problem, plan));
}

static double progress_of(const Plan *plan)
{
    return plan->stamped ? plan->progress : 1;
}

Aim cooling_aim(const Plan *plan)
{
    double left = 1 - progress_of(plan) / GUIDED_UNTIL;
    return (Aim){.makespan = ENDLESS, .appetite = APPETITE * MAX(left, 0.0), .pressing = left > 0};
}

Aim cooling_makespan_aim(const Problem *problem, const Plan *plan, const Price *prices, bool at_bound)
{
    Aim aim = cooling_aim(plan);
    aim.makespan = 0;
    for (int r = 0; r < plan->route_count; r++)
        aim.makespan = MAX(aim.makespan, prices[r].duration);
    if (at_bound || (plan->stamped && plan->progress >= POLISH_FROM))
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
