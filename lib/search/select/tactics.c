#include "search/select/tactics.h"

#include "base/numbers.h"
#include "search/tuning.h"

double tactics_heat(const Problem *problem, const Plan *plan)
{
    double heat = problem->exact->uses.windows ? 1 : UNTIMED_HEAT, visits = 0, optional = 0;
    if (problem->objective == OBJECTIVE_MAKESPAN || problem->replanning)
        return MILD_HEAT;
    for (int r = 0; r < plan->route_count; r++)
        visits += (double)plan->routes[r].count / plan->route_count;
    /* Windows lock long routes into one another, and it takes more heat to rearrange them. */
    if (problem->exact->uses.windows && plan->route_count)
        heat *= CLAMP(sqrt(visits / USUAL_ROUTE), LEAST_ROUTE_HEAT, MOST_ROUTE_HEAT);
    /* Heat dissolves routes of optional stops, and they seldom grow back. */
    for (int stop = 0; problem->exact->uses.optional_stops && stop < problem->stop_count; stop++)
        optional += problem_requires(problem, stop) ? 0 : 1.0 / problem->stop_count;
    heat *= pow(OPTIONAL_HEAT, optional);
    if (problem->exact->uses.windows && problem_has_rate(problem, TERM_FIXED))
        heat *= FIXED_HEAT;
    return problem_has_rate(problem, TERM_PAID) ? heat * PAID_HEAT : heat;
}

/* Other aims depend on the whole plan, and a re-plan is to stay near its start. Very large plans would take
 * longer to pass on than to search. */
static bool allows_population(const Problem *problem, const Plan *plan)
{
    return problem->objective == OBJECTIVE_COST && !problem->balanced && !problem->replanning &&
           problem->stop_count >= FEWEST_BRED_STOPS && problem->stop_count <= MOST_BRED_STOPS &&
           plan->route_count >= FEWEST_BRED_ROUTES;
}

/* For a run that has `ample` times the steps from which a population pays. */
static int usual_members(const Plan *plan, double steps, double ample, int workers)
{
    double members = CLAMP(FEWEST_MEMBERS * sqrt(MAX(ample, 1.0)), (double)workers, (double)MAX_MEMBERS);
    /* Each must have the rounds for a smooth cooling. */
    double turns = FOUNDING * workers * steps * plan->round / MAX((double)plan->steps, 1.0);
    return (int)CLAMP(turns / FEWEST_TURNS, 1.0, members);
}

/* Only for runs like those that the shipped ranker has learnt from. */
static bool has_rivals(const Problem *problem, double effort)
{
    return problem->objective == OBJECTIVE_COST && !problem->balanced && !problem->replanning &&
           effort <= MOST_RANKED_STEPS;
}

int tactics_list(const Problem *problem, const Plan *plan, double steps, int workers, Tactic *tactics)
{
    double effort = steps / problem->stop_count, heat = tactics_heat(problem, plan);
    /* One plan goes on improving for longer where it is large, or has no windows. */
    double ample = effort / (problem->exact->uses.windows ? BREEDING_STEPS : UNTIMED_BREEDING_STEPS) /
                   MAX(problem->stop_count / BREEDING_STOPS, 1.0);
    int members =
        allows_population(problem, plan) && 3 * ample >= 1 ? usual_members(plan, steps, ample, workers) : 1;
    bool breeds = ample >= MAX(workers / FEWEST_MEMBERS, 1.0); /* as each worker needs a member */
    int count = 0;
    for (int i = 0, powers[] = {0, -1, 1, -2, 2}; i < (has_rivals(problem, effort) ? COUNT_OF(powers) : 1);
         i++)
        tactics[count++] = (Tactic){steps, heat * pow(HEAT_STEP, powers[i]), breeds ? members : 1};
    for (int i = 0; count > 1 && members > 1 && i < 3; i++)
        tactics[count++] = (Tactic){steps, tactics[i].heat, breeds ? 1 : members};
    return count;
}
