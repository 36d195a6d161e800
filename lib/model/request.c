#include "model/request.h"

#include <stdlib.h>

/* What a request loses if it is left out, in the order of a Score. */
static void list_losses(const Problem *problem, int request, double losses[4])
{
    for (int i = 0, stops[] = {request, problem->stops[request].partner}; i < 2 && stops[i] != NONE; i++) {
        const Stop *stop = &problem->stops[stops[i]];
        losses[0] += stop->aboard;
        losses[1] += stop->priority;
        if (problem_requires(problem, stops[i]))
            losses[2] += 1 + 2 * (stop->usual_vehicle != NONE);
        else
            losses[3] += stop->unplanned_cost;
    }
}

static bool outranks(const Problem *problem, int one, int other)
{
    double a[4] = {0}, b[4] = {0};
    list_losses(problem, one, a);
    list_losses(problem, other, b);
    int field = 0;
    while (field < 3 && a[field] == b[field])
        field++;
    return a[field] > b[field];
}

void request_link_groups(const Problem *problem, Exact *exact)
{
    if (!exact->uses.groups)
        return;
    int *next = exact->next_option = ARENA_NEW(&exact->arena, int, problem->stop_count);
    int *proxies = NEW(int, problem->stop_count); /* per group, one above the stop */
    exact->proxy = ARENA_NEW(&exact->arena, int, problem->stop_count);
    for (int stop = 0; stop < problem->stop_count; stop++) {
        next[stop] = exact->proxy[stop] = stop;
        int group = problem->stops[stop].kind == STOP_DELIVERY ? NONE : problem->stops[stop].group;
        int proxy = group == NONE ? NONE : proxies[group] - 1;
        if (proxy != NONE) {
            next[stop] = next[proxy];
            next[proxy] = stop;
        }
        if (group != NONE && (proxy == NONE || outranks(problem, stop, proxy)))
            proxies[group] = stop + 1;
    }
    for (int stop = 0; stop < problem->stop_count; stop++)
        if (problem->stops[stop].group != NONE && problem->stops[stop].kind != STOP_DELIVERY)
            exact->proxy[stop] = proxies[problem->stops[stop].group] - 1;
    free(proxies);
}
