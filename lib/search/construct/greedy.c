#include "search/construct/greedy.h"

#include <stdlib.h>

#include "model/travel.h"

typedef struct {
    int *visits, count, capacity;
    Ticks elapsed; /* ENDLESS once it can take no more */
} Driver;

typedef struct {
    const Problem *problem;
    Pricer *pricer;
    Driver *drivers;
    int *unassigned, unassigned_count;
} Greedy;

static int last_place(const Problem *problem, int vehicle, const Driver *driver)
{
    if (!driver->count)
        return problem_type(problem, vehicle)->start;
    int last = driver->visits[driver->count - 1];
    return last < 0 ? problem_type(problem, vehicle)->reload_at : problem->stops[last].place;
}

static bool can_append(Greedy *greedy, int vehicle, int stop)
{
    Driver *driver = &greedy->drivers[vehicle];
    RESERVE(driver->visits, driver->capacity, driver->count + 1);
    driver->visits[driver->count] = stop;
    return !route_price(greedy->pricer, vehicle, driver->visits, driver->count + 1).broken;
}

/* The index of the nearest unassigned stop, or NONE; if `legal`, among those that break no rule. */
static int nearest(Greedy *greedy, int vehicle, bool legal, Ticks *time)
{
    const Problem *problem = greedy->problem;
    int from = last_place(problem, vehicle, &greedy->drivers[vehicle]), found = NONE;
    *time = ENDLESS;
    for (int i = 0; i < greedy->unassigned_count; i++) {
        int stop = greedy->unassigned[i];
        Leg leg = travel_leg(problem, problem->vehicles[vehicle].type, from, problem->stops[stop].place);
        if (leg.time < *time && (!legal || can_append(greedy, vehicle, stop))) {
            *time = leg.time;
            found = i;
        }
    }
    return found;
}

static bool drive_on(Greedy *greedy, int vehicle)
{
    Driver *driver = &greedy->drivers[vehicle];
    Ticks time;
    int index = nearest(greedy, vehicle, false, &time);
    if (!can_append(greedy, vehicle, greedy->unassigned[index]))
        index = nearest(greedy, vehicle, true, &time);
    if (index == NONE)
        return false;
    int stop = greedy->unassigned[index];
    greedy->unassigned[index] = greedy->unassigned[--greedy->unassigned_count];
    APPEND(driver->visits, driver->count, driver->capacity, stop);
    driver->elapsed += time + greedy->problem->exact->visits[stop].service;
    return true;
}

static bool ends_in_reload(const Driver *driver)
{
    return driver->count && driver->visits[driver->count - 1] < 0;
}

static void take_turn(Greedy *greedy, int vehicle)
{
    Driver *driver = &greedy->drivers[vehicle];
    if (drive_on(greedy, vehicle))
        return;
    const Problem *problem = greedy->problem;
    int type = problem->vehicles[vehicle].type;
    if (!driver->count || ends_in_reload(driver) || problem->types[type].max_trips == 1) {
        driver->elapsed = ENDLESS;
        return;
    }
    Leg back =
        travel_leg(problem, type, last_place(problem, vehicle, driver), problem->types[type].reload_at);
    driver->elapsed += back.time + problem->exact->types[type].reload_time;
    APPEND(driver->visits, driver->count, driver->capacity, RELOAD);
}

static void start_from_begun(Greedy *greedy)
{
    const Problem *problem = greedy->problem;
    bool *begun = NEW(bool, problem->stop_count);
    for (int vehicle = 0; vehicle < problem->vehicle_count; vehicle++) {
        Driver *driver = &greedy->drivers[vehicle];
        Span span = problem->vehicles[vehicle].begun;
        for (int i = span.first; i < span.first + span.count; i++) {
            APPEND(driver->visits, driver->count, driver->capacity, problem->begun[i]);
            if (problem->begun[i] >= 0)
                begun[problem->begun[i]] = true;
        }
    }
    for (int stop = 0; stop < problem->stop_count; stop++)
        if (!begun[stop])
            greedy->unassigned[greedy->unassigned_count++] = stop;
    free(begun);
}

/* NONE when every vehicle is full. */
static int least_busy(const Greedy *greedy)
{
    int found = NONE;
    for (int vehicle = 0; vehicle < greedy->problem->vehicle_count; vehicle++)
        if (greedy->drivers[vehicle].elapsed < (found == NONE ? ENDLESS : greedy->drivers[found].elapsed))
            found = vehicle;
    return found;
}

bool construct_greedy(const Problem *problem, Plan *plan, Error *error)
{
    plan->steps = 0;
    for (int r = 0; r < plan->route_count; r++)
        plan->routes[r].changed = plan->routes[r].tried = 0;
    if (plan->route_count)
        return true;
    if (problem->stop_count > MAX_GREEDY_STOPS || problem->vehicle_count > MAX_GREEDY_STOPS)
        return error_input(error, "the greedy start takes at most %d stops and as many vehicles; use solve",
                           MAX_GREEDY_STOPS);
    Greedy greedy = {problem, pricer_new(problem), NEW(Driver, problem->vehicle_count),
                     NEW(int, problem->stop_count), 0};
    start_from_begun(&greedy);
    for (int vehicle; greedy.unassigned_count && (vehicle = least_busy(&greedy)) != NONE;)
        take_turn(&greedy, vehicle);
    for (int vehicle = 0; vehicle < problem->vehicle_count; vehicle++) {
        Driver *driver = &greedy.drivers[vehicle];
        plan_add_route(plan, vehicle, driver->visits, driver->count - ends_in_reload(driver));
        free(driver->visits);
    }
    pricer_free(greedy.pricer);
    free(greedy.drivers);
    free(greedy.unassigned);
    return true;
}
