#include "search/cooling.h"

#include "base/numbers.h"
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

double cooling_heat(const Problem *problem, const Plan *plan)
{
    if (!plan_anneals(plan))
        return 0;
    /* A run with few steps for each stop has no time to repair what great heat undoes. */
    double steps = (double)plan->steps / MAX(plan->progress, 1e-9) / MAX(problem->stop_count, 1);
    double hot = MAX(HOT * pow(MIN(steps / AMPLE_STEPS, 1.0), HASTE_POWER), COLD);
    /* Windows lock long routes into one another, and it takes more heat to rearrange them. */
    if (problem->exact->uses.windows && plan->route_count)
        hot *= CLAMP(sqrt(planned_visits(plan) / plan->route_count / USUAL_ROUTE), 0.7, 1.5);
    double progress = plan->progress;
    if (problem->objective == OBJECTIVE_MAKESPAN) /* the polish cools again, from half way */
        progress =
            progress < POLISH_FROM ? progress / POLISH_FROM : 1 - (1 - progress) / (1 - POLISH_FROM) / 2;
    return between(hot, COLD, progress);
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

Aim cooling_makespan_aim(const Plan *plan, const Price *prices, bool at_bound)
{
    Aim aim = cooling_aim(plan);
    aim.makespan = 0;
    for (int r = 0; r < plan->route_count; r++)
        aim.makespan = MAX(aim.makespan, prices[r].duration);
    if (at_bound || (plan->stamped && plan->progress >= POLISH_FROM))
        return aim;
    aim.sharpness = between(FIRST_SHARPNESS, LAST_SHARPNESS, MIN(progress_of(plan) / POLISH_FROM, 1.0));
    /* Centred so that the routes' mean slope is 1, which keeps the temperature's meaning. */
    double slope = 0, longest = (double)aim.makespan;
    for (int r = 0; aim.makespan && r < plan->route_count; r++)
        slope += exp(aim.sharpness * ((double)prices[r].duration / longest - 1)) / plan->route_count;
    if (slope > 0)
        aim.makespan = (Ticks)(longest / (1 - log(slope) / aim.sharpness));
    return aim;
}
