/* A request is what is served or left out as one: a job, or a pickup with its delivery. Its first stop stands
 * for it. The requests of a group are options, of which one is served. */
#pragma once

#include "model/exact.h"

static inline int request_of(const Problem *problem, int stop)
{
    return problem->stops[stop].kind == STOP_DELIVERY ? problem->stops[stop].partner : stop;
}

/* Going on from any request leads through its group, and back to it. */
static inline int request_next_option(const Problem *problem, int request)
{
    return problem->exact->next_option ? problem->exact->next_option[request] : request;
}

/* The option whose priority and price count when a group is left out. */
static inline int request_proxy(const Problem *problem, int request)
{
    return problem->exact->proxy ? problem->exact->proxy[request] : request;
}

/* Another request of the stop's group that is served, or NONE. `route_of` is NONE for each unplanned stop. */
static inline int request_served_instead(const Problem *problem, const int *route_of, int stop)
{
    int own = request_of(problem, stop), option = request_next_option(problem, own);
    while (option != own && route_of[option] == NONE)
        option = request_next_option(problem, option);
    return option == own ? NONE : option;
}

/* Whether it is missed: on no route, with nothing served in its place. */
static inline bool request_is_missed(const Problem *problem, const int *route_of, int stop)
{
    return route_of[stop] == NONE && request_served_instead(problem, route_of, stop) == NONE;
}

/* For exact_new. */
void request_link_groups(const Problem *problem, Exact *exact);
