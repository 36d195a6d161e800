#include "model/population.h"

#include <stdlib.h>

#include "base/numbers.h"

/* Two plans resemble each other if they differ less than this share of the first members' differences. It
 * falls to none as the run goes on, so the members explore apart and then close in. */
static const double RESEMBLANCE = 0.35;

int *population_links(const Problem *problem, const Plan *plan)
{
    enum { UNPLANNED = -2 };
    int *links = NEW(int, 2 * problem->stop_count);
    for (int i = 0; i < 2 * problem->stop_count; i++)
        links[i] = UNPLANNED;
    for (const Route *route = plan->routes; route < plan->routes + plan->route_count; route++)
        for (int i = 0; i < route->count; i++) {
            if (!is_stop(route->visits[i]))
                continue;
            int before = i ? MAX(route->visits[i - 1], NONE) : NONE;
            int after = i + 1 < route->count ? MAX(route->visits[i + 1], NONE) : NONE;
            links[2 * route->visits[i]] = MIN(before, after);
            links[2 * route->visits[i] + 1] = MAX(before, after);
        }
    return links;
}

/* Fills, for each member, the share of the stops at which it differs from `other`. Returns their mean. */
static double measure_differences(const Problem *problem, const Plan *plan, const Plan *other, double *shares)
{
    int *links = population_links(problem, other);
    double sum = 0;
    for (int member = 0; member < population_size(plan); member++) {
        int *own = population_links(problem, population_member(plan, member)), count = 0;
        for (int stop = 0; stop < problem->stop_count; stop++)
            count += population_differs_at(links, own, stop);
        sum += shares[member] = (double)count / problem->stop_count;
        free(own);
    }
    free(links);
    return sum / population_size(plan);
}

static Score score_of(const Plan *plan, Score score, int member)
{
    return member ? plan->others[member - 1].score : score;
}

int population_leader(const Plan *plan, Score score)
{
    int leader = 0;
    for (int member = 1; member < population_size(plan); member++)
        if (score_compare(score_of(plan, score, member), score_of(plan, score, leader)) < 0)
            leader = member;
    return leader;
}

/* The member takes the other's routes and score, and the other the member's. */
static void trade(Plan *plan, Score *score, int member, Member *other)
{
    Plan *own = member ? &plan->others[member - 1].plan : plan;
    SWAP(own->routes, other->plan.routes);
    SWAP(own->route_count, other->plan.route_count);
    SWAP(own->route_capacity, other->plan.route_capacity);
    SWAP(*(member ? &plan->others[member - 1].score : score), other->score);
}

/* The member that the child replaces, or NONE. */
static int choose_loser(const Problem *problem, Plan *plan, Score score, const Member *child)
{
    double shares[MAX_MEMBERS], mean = measure_differences(problem, plan, &child->plan, shares);
    plan->spread = plan->spread > 0 ? plan->spread : mean;
    int nearest = 0, worst = 0;
    Score worst_score = score;
    bool resembles = false;
    for (int member = 0; member < population_size(plan); member++) {
        Score own = score_of(plan, score, member);
        bool alike = shares[member] <= RESEMBLANCE * plan->spread * (1 - plan->progress);
        if (alike && score_compare(child->score, own) >= 0)
            return NONE;
        resembles |= alike;
        nearest = shares[member] < shares[nearest] ? member : nearest;
        worst = score_compare(own, worst_score) > 0 ? member : worst;
        worst_score = worst == member ? own : worst_score;
    }
    return resembles ? nearest : score_compare(child->score, worst_score) < 0 ? worst : NONE;
}

/* A member's score is only what its record says, so it is priced before it leads. */
void population_promote(const Problem *problem, Plan *plan, Score *score)
{
    for (Member *other = plan->others; other < plan->others + plan->other_count; other++) {
        if (score_compare(other->score, *score) >= 0)
            continue;
        if (!plan_score(problem, &other->plan, &other->score, &(Error){0}))
            other->score.priority = INT64_MAX;
        else if (score_compare(other->score, *score) < 0)
            trade(plan, score, 0, other);
    }
}

bool population_admit(const Problem *problem, Plan *plan, Score *score, const Patch *patch, bool anneal,
                      Error *reason)
{
    if (patch->member > population_size(plan) || patch->member == MAX_MEMBERS)
        return error_input(reason, "there is no member number %d", patch->member);
    Member new = {0};
    for (const Route *route = patch->routes; route < patch->routes + patch->route_count; route++)
        plan_add_route(&new.plan, route->vehicle, route->visits, route->count);
    plan_sort(&new.plan);
    bool honest =
        plan_check_shape(problem, &new.plan, reason) && plan_score(problem, &new.plan, &new.score, reason);
    if (honest) {
        plan->steps += patch->steps;
        int member = patch->member == CHILD ? choose_loser(problem, plan, *score, &new) : patch->member;
        if (member == population_size(plan)) {
            plan->others = memory_resize(plan->others, (size_t)member, sizeof *plan->others);
            plan->others[plan->other_count++] = (Member){0};
        } else if (member != NONE && !anneal &&
                   score_compare(new.score, score_of(plan, *score, member)) >= 0) {
            member = NONE;
        }
        if (member != NONE)
            trade(plan, score, member, &new);
        if (patch->member == CHILD)
            population_promote(problem, plan, score);
    }
    plan_free(&new.plan);
    return honest;
}
