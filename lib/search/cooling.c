#include "search/cooling.h"

#include "base/numbers.h"
#include "search/tuning.h"

static double between(double first, double last, double progress)
{
    return first * pow(last / first, progress);
}

double cooling_heat(const Problem *problem, const Plan *plan)
{
    if (!plan_anneals(plan))
        return 0;
    /* A run with few steps for each stop has no time to repair what great heat undoes. */
    double steps = (double)plan->steps / MAX(plan->progress, 1e-9) / MAX(problem->stop_count, 1);
    double hot = MAX(HOT * pow(MIN(steps / AMPLE_STEPS, 1.0), HASTE_POWER), COLD);
    double progress = plan->progress;
    if (problem->objective == OBJECTIVE_MAKESPAN) /* the polish cools again, from half way */
        progress =
            progress < POLISH_FROM ? progress / POLISH_FROM : 1 - (1 - progress) / (1 - POLISH_FROM) / 2;
    return between(hot, COLD, pow(progress, CURVE));
}

Aim cooling_aim(const Problem *problem, const Plan *plan, Score score, Ticks bound)
{
    double progress = plan->stamped ? plan->progress : 1;
    Aim aim = {.makespan = ENDLESS,
               .appetite = APPETITE * MAX(1 - progress / APPETITE_UNTIL, 0.0),
               .pressing = progress < 0.6};
    if (problem->objective != OBJECTIVE_MAKESPAN)
        return aim;
    aim.makespan = score.makespan;
    bool at_bound = !score.missing && score.makespan - bound <= bound / 1000000000;
    if (!at_bound && (!plan->stamped || progress < POLISH_FROM))
        aim.sharpness = between(FIRST_SHARPNESS, LAST_SHARPNESS, MIN(progress / POLISH_FROM, 1.0));
    return aim;
}
