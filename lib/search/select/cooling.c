#include "search/select/cooling.h"

#include "base/numbers.h"
#include "base/random.h"
#include "search/rules.h"
#include "search/select/tactics.h"
#include "search/tuning.h"

static double between(double first, double last, double progress)
{
    return first * pow(last / first, progress);
}

/* A stamp is of the end of its round, whose steps are still to come. */
double cooling_forecast(const Plan *plan)
{
    return (double)plan->steps * (1 + 1.0 / MAX(plan->round, 1)) / MAX(plan->progress, 1e-9);
}

bool cooling_is_hasty(const Problem *problem, const Plan *plan)
{
    return problem->stop_count >= HASTY_STOPS && plan->stamped && plan->steps &&
           cooling_forecast(plan) < HASTY_STEPS * problem->stop_count;
}

/* Of one cooling of one plan. */
static double steps_per_stop(const Problem *problem, const Plan *plan)
{
    double share = plan->tactic.members > 1 ? FOUNDING / plan->tactic.members : 1;
    return share * cooling_forecast(plan) / MAX(problem->stop_count, 1);
}

static double polish_from(const Plan *plan)
{
    return plan->polish > 0 && plan->polish < 1 ? plan->polish : 1 - LAST_COOLING;
}

bool cooling_has_population(const Plan *plan)
{
    return plan->tactic.members > 1 && plan_anneals(plan) && plan->progress < polish_from(plan) &&
           (plan->progress < FOUNDING || plan->other_count);
}

bool cooling_is_founding(const Plan *plan)
{
    return cooling_has_population(plan) && plan->progress < FOUNDING;
}

static bool is_breeding(const Plan *plan)
{
    return cooling_has_population(plan) && !cooling_is_founding(plan);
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
    double polish = polish_from(plan), polishing = 1 - (1 - plan->progress) / (1 - polish) * POLISH_PHASE;
    if (cooling_is_founding(plan))
        return plan->progress / FOUNDING;
    if (plan->tactic.members > 1)
        return is_breeding(plan) ? 1 : plan->progress < polish ? plan->progress : polishing;
    double stops = MAX((double)problem->stop_count, FEWEST_CYCLE_STOPS);
    double cycles = steps_per_stop(problem, plan) / (CYCLE_STEPS * stops * MAX(stops / CYCLE_STOPS, 1.0));
    cycles = exp2(floor(log2(MAX(cycles, 1.0)))); /* few values, as the number of steps is a forecast */
    if (cycles == 1 && problem->objective != OBJECTIVE_MAKESPAN)
        return plan->progress;
    return plan->progress < polish ? fmod(cycles * plan->progress / polish, 1) : polishing;
}

double cooling_heat(const Problem *problem, const Plan *plan)
{
    if (!plan_anneals(plan))
        return 0;
    /* A run with few steps for each stop has no time to repair what great heat undoes. */
    double ample =
        rules_allow_savings(problem) && problem->objective == OBJECTIVE_COST ? SAVINGS_STEPS : AMPLE_STEPS;
    double factor = plan->tactic.members ? plan->tactic.heat : tactics_heat(problem, plan);
    if (is_breeding(plan))
        return factor * CHILD_HEAT;
    double hot = MAX(factor * HOT * pow(MIN(steps_per_stop(problem, plan) / ample, 1.0), HASTE_POWER), COLD);
    /* Where great heat is needed, little is gained near the cold end, so the run passes through that quickly.
     */
    double knee = MAX(QUENCH_HEAT * hot, between(hot, COLD, 1 - QUENCH)), share = phase(problem, plan);
    return share < 1 - QUENCH ? between(hot, knee, share / (1 - QUENCH))
                              : between(COLD, knee, (1 - share) / QUENCH);
}

static double progress_of(const Plan *plan)
{
    return plan->stamped ? plan->progress : 1;
}

bool cooling_is_emptying(const Problem *problem, const Plan *plan)
{
    return problem->objective == OBJECTIVE_VEHICLES && plan->stamped && plan->progress < EMPTYING_UNTIL;
}

/* Heat tends to leave a plan with one route more than it needs, and a child seldom has fewer than its
 * parents. Not with optional stops: emptying their route would just leave them out. */
bool cooling_is_thinning(const Problem *problem, const Plan *plan, int member, int routes)
{
    return cooling_is_founding(plan) && member % 2 && routes >= plan->route_count &&
           !problem->exact->uses.optional_stops && phase(problem, plan) > THINNING_FROM &&
           phase(problem, plan) < THINNING_UNTIL;
}

/* A few stops keep their best state, so they need the true costs. */
static double thrift_of(const Problem *problem, const Plan *plan)
{
    if (!plan_anneals(plan) || problem->objective != OBJECTIVE_COST ||
        problem->stop_count < FEWEST_THRIFTY_STOPS || plan_is_balancing(problem, plan))
        return 0;
    return CLAMP((THRIFT_UNTIL - phase(problem, plan)) / THRIFT_FADING, 0.0, 1.0);
}

Aim cooling_aim(const Problem *problem, const Plan *plan)
{
    double left =
        1 - (cooling_has_population(plan) ? phase(problem, plan) : progress_of(plan)) / GUIDED_UNTIL;
    return (Aim){.makespan = ENDLESS,
                 .appetite = APPETITE * MAX(left, 0.0),
                 .thrift = thrift_of(problem, plan),
                 .hasty = cooling_is_hasty(problem, plan),
                 .pressing = left > 0 || is_breeding(plan),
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
