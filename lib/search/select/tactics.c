#include "search/select/tactics.h"

#include "base/numbers.h"
#include "search/tuning.h"

static bool has_rate(const Problem *problem, Term term)
{
    for (const VehicleType *type = problem->types; type < problem->types + problem->type_count; type++)
        if (type->rates[term] > 0)
            return problem->objective == OBJECTIVE_COST;
    return false;
}

double tactics_heat(const Problem *problem, const Plan *plan)
{
    double heat = 1, visits = 0;
    for (int r = 0; r < plan->route_count; r++)
        visits += (double)plan->routes[r].count / plan->route_count;
    /* Windows lock long routes into one another, and it takes more heat to rearrange them. */
    if (problem->exact->uses.windows && plan->route_count)
        heat *= CLAMP(sqrt(visits / USUAL_ROUTE), LEAST_ROUTE_HEAT, MOST_ROUTE_HEAT);
    if (problem->exact->uses.windows && has_rate(problem, TERM_FIXED))
        heat *= FIXED_HEAT;
    return has_rate(problem, TERM_PAID) ? heat * PAID_HEAT : heat;
}

/* Other aims depend on the whole plan, and a re-plan is to stay near its start. */
static bool allows_population(const Problem *problem, const Plan *plan)
{
    return problem->objective == OBJECTIVE_COST && !problem->balanced && !problem->replanning &&
           problem->stop_count >= FEWEST_BRED_STOPS && plan->route_count >= FEWEST_BRED_ROUTES;
}

static int members_by_rule(const Problem *problem, double steps, int workers)
{
    if (FORCE_MEMBERS > 0)
        return (int)FORCE_MEMBERS;
    double effort = steps / problem->stop_count;
    if (effort < BREEDING_STEPS)
        return 1;
    int members = (int)(FEWEST_MEMBERS * sqrt(effort / BREEDING_STEPS));
    return MIN(MAX(members, workers), MAX_MEMBERS);
}

int tactics_list(const Problem *problem, const Plan *plan, double steps, int workers, Tactic *tactics)
{
    bool breeds = allows_population(problem, plan);
    tactics[0] =
        (Tactic){steps, tactics_heat(problem, plan), breeds ? members_by_rule(problem, steps, workers) : 1};
    return 1;
}
