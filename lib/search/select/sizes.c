/* How large a round is: its neighbourhoods, their stops and their steps. */
#include "base/numbers.h"
#include "search/rules.h"
#include "search/select/cooling.h"
#include "search/select/picker.h"

/* Slow steps get short rounds, because the temperature falls only between rounds, and a round that passes the
 * deadline is lost. */
double picker_slowness(const Problem *problem, const Plan *plan)
{
    const Uses *uses = &problem->exact->uses;
    double route = (double)problem->stop_count / MAX(plan->route_count, 1);
    double factor =
        (uses->pairs ? 1 + route / PAIRED_ROUTE : 1) * (rules_allow(uses, ON_TOURS) ? 1 : PRICED_SLOWNESS);
    return MIN(factor, MOST_SLOWNESS);
}

/* Cuts the plan evenly. */
static int usual_size(const PickOptions *options, const Problem *problem, const Plan *plan)
{
    int stops = problem->stop_count, routes = plan->route_count;
    int size = (int)(stops > LONG_ROUTE * PART_STOPS * MAX(routes, 1) && routes           ? STRETCH_STOPS
                     : cooling_is_emptying(problem, plan)                                 ? EMPTYING_STOPS
                     : problem->exact->kind_count > 1 && !cooling_is_hasty(problem, plan) ? MIXED_PART_STOPS
                                                                                          : PART_STOPS);
    int pieces = MAX((stops + size / 2) / size, 1), most = MIN(stops / FEWEST_STOPS, routes / FEWEST_ROUTES);
    pieces = MAX(pieces, MIN(options->workers, most));
    return options->groups || options->placing ? MIN(size, stops) : (stops + pieces - 1) / pieces;
}

/* Each worker gets the same number. The temperature falls only between rounds, so a run with few `steps` gets
 * small ones, unless the plan is so large that passing it on would take much of their time. */
static int usual_groups(const PickOptions *options, const Problem *problem, double steps, double effort)
{
    int stops = problem->stop_count, workers = options->workers;
    int pieces = MAX((stops + options->size / 2) / options->size, 1);
    double most = MAX(steps / FEWEST_ROUNDS, ROUND_STEPS * stops) / (effort * options->size * workers);
    most = MIN(most, (double)(problem->exact->uses.windows ? TIMED_GROUPS_A_WORKER : GROUPS_A_WORKER));
    return MIN(MAX((int)MIN(PART_COVER * pieces / workers, most), 1) * workers, pieces);
}

void picker_fill_defaults(PickOptions *options, const Problem *problem, const Plan *plan)
{
    int stops = problem->stop_count;
    options->size = options->size ? options->size : usual_size(options, problem, plan);
    options->size = CLAMP(options->size, 1, MIN(stops, MAX_SUBPROBLEM_STOPS));
    bool paced = options->tactics != TACTICS_NONE && plan->stamped && (plan->steps || plan_anneals(plan));
    double steps = paced ? cooling_forecast(plan) : INFINITY;
    double slow = picker_slowness(problem, plan);
    double effort = options->effort > 0 ? options->effort
                                        : CLAMP(steps / stops / SWEEPS, LEAST_EFFORT, PART_EFFORT) / slow;
    options->groups = options->groups ? options->groups : usual_groups(options, problem, steps, effort);
    if (options->effort > 0)
        return;
    /* A tiny round would be all overhead. With several workers it costs more, as all wait for the last. */
    int each = MAX(options->groups / options->workers, 1);
    double fewest = MIN(FEWEST_STEPS / slow, (double)MOST_EFFORT * stops) / each;
    options->effort = MAX(effort, fewest / options->size);
    /* An attempt to empty a route is lost when its round ends, so these grow long. In a run by rounds the
     * progress does not follow the steps, and they would double without end. */
    double emptying = (double)plan->steps * MIN(EMPTYING_SHARE / MAX(plan->progress, 1e-9), 1.0) /
                      options->groups / options->size;
    if (cooling_is_emptying(problem, plan))
        options->effort = MAX(options->effort, MIN(emptying, MOST_EMPTYING_EFFORT));
    else if (options->workers > 1 && stops > FEWEST_STOPS)
        options->effort *= CLAMP(AMPLE_GROUPS * options->workers / options->groups, 1.0, MOST_TEAM_EFFORT);
}
