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

/* Other aims depend on the whole plan, and a re-plan is to stay near its start. */
static bool aims_at_cost(const Problem *problem)
{
    return problem->objective == OBJECTIVE_COST && !problem->balanced && !problem->replanning &&
           !problem->exact->uses.begun;
}

/* Very large plans would take longer to pass on than to search. */
static bool allows_population(const Problem *problem, const Plan *plan)
{
    return aims_at_cost(problem) && problem->stop_count >= FEWEST_BRED_STOPS &&
           problem->stop_count <= MOST_BRED_STOPS && plan->route_count >= FEWEST_BRED_ROUTES;
}

/* The run's steps, as a multiple of those from which a population pays. One plan goes on improving for longer
 * where it is large, or has no windows. */
static double ampleness(const Problem *problem, double steps)
{
    double enough = problem->exact->uses.windows ? BREEDING_STEPS : UNTIMED_BREEDING_STEPS;
    return steps / problem->stop_count / enough / MAX(problem->stop_count / BREEDING_STOPS, 1.0);
}

static int usual_members(const Plan *plan, double steps, double ample, int workers)
{
    double members = CLAMP(FEWEST_MEMBERS * sqrt(MAX(ample, 1.0)), (double)workers, (double)MAX_MEMBERS);
    double rounds = steps * plan->round / MAX((double)plan->steps, 1.0);
    /* Each must have the turns for a smooth cooling. */
    return (int)CLAMP(FOUNDING * rounds * workers / FEWEST_TURNS, 1.0, members);
}

int tactics_list(const Problem *problem, const Plan *plan, double steps, int workers, Tactic *tactics)
{
    double ample = ampleness(problem, steps), heat = tactics_heat(problem, plan);
    int members = allows_population(problem, plan) && ample >= OFFERED_BREEDING
                      ? usual_members(plan, steps, ample, workers)
                      : 1;
    bool breeds = ample >= MAX(workers / FEWEST_MEMBERS, 1.0); /* as each worker needs a member */
    tactics[0] = (Tactic){steps, heat, breeds ? members : 1};
    /* The others are only for runs like those that the shipped ranker has learnt from. */
    if (!aims_at_cost(problem) || steps / problem->stop_count > MOST_RANKED_STEPS)
        return 1;
    int count = 1;
    for (int i = 0, powers[] = {-1, 1, -2, 2}; i < COUNT_OF(powers); i++)
        tactics[count++] = (Tactic){steps, heat * pow(HEAT_STEP, powers[i]), tactics->members};
    for (int i = 0; members > 1 && i < 3; i++)
        tactics[count++] = (Tactic){steps, tactics[i].heat, breeds ? 1 : members};
    return count;
}
