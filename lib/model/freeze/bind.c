/* What a vehicle under way is bound to do: its begun visits, and then the deliveries of the parcels aboard.
 * That route must be legal, since a plan can always fall back on it. */
#include "model/freeze/freezer.h"

/* Of the route's first `count` visits, the deliveries that they lead to, and the way home. */
static Evaluation evaluate_bound(Freezer *freezer, const Route *route, int count)
{
    const Stop *stops = freezer->problem->stops;
    count = MIN(count, route->count);
    int length = count -= !is_stop(route->visits[count - 1]);
    COPY(freezer->visits, route->visits, count);
    for (int i = 0; i < route->count && (i < count || is_stop(route->visits[i])); i++) {
        Visit visit = route->visits[i];
        if (!is_stop(visit))
            continue;
        freezer->index_of[visit] = i;
        if (i >= count && stops[visit].kind == STOP_DELIVERY &&
            freezer->index_of[stops[visit].partner] < count)
            freezer->visits[length++] = visit;
    }
    Evaluation evaluation = route_evaluate(freezer->pricer, route->vehicle, freezer->visits, length);
    evaluation.price.broken &= ~(1U << RULE_BEGUN);
    return evaluation;
}

/* A begun route does not say where its next reload is. So a vehicle with sites that is on its way back can
 * make another trip only if it has one place to reload, and has not yet driven past that. */
static bool may_reload(Freezer *freezer, const VehicleType *type, const Step *next)
{
    bool sole = type->reload_sites.count + (type->reload_at != NONE) == 1;
    if (next->kind == STEP_UNLOAD)
        return sole && (next->departure >= freezer->now || next->place == type->end);
    return !type->reload_sites.count || (sole && next->kind == STEP_RELOAD);
}

/* `last` is the step of the last stop that it has left. */
static void bind_return(Freezer *freezer, const Route *route, const Step *last)
{
    VehicleType *type = own_type(freezer, route->vehicle);
    if (is_shift_over(type, freezer->now) || !may_reload(freezer, type, last + 1))
        type->max_trips = MIN(type->max_trips, last->trip + 1);
    double back =
        last[1].kind == STEP_UNLOAD || type->end == type->reload_at ? last[1].arrival : last->departure;
    freezer->idle |= last->trip + 1 < type->max_trips && back < freezer->now;
}

/* A vehicle with a choice of sites is bound to the one that it is driving to by the stop that follows. If
 * that stop no longer fits, it is left no new site to choose instead. */
static void bind_site(Freezer *freezer, const Route *route, Span *begun)
{
    unsigned excused =
        evaluate_bound(freezer, route, begun->count).price.broken | 1U << RULE_WINDOW; /* the site's */
    bool legal = !evaluate_bound(freezer, route, route->count).price.broken;
    Evaluation longer = evaluate_bound(freezer, route, begun->count + 1);
    bool late = longer.price.broken & TIME_RULES && longer.steps[begun->count + 1].lateness > 0;
    if (!legal && (late || longer.price.broken & ~excused))
        lists_keep_reloads(freezer, &(Route){route->vehicle, begun->count, .visits = route->visits},
                           route->visits[begun->count - 1]);
    else
        begun->count++;
}

/* Where roads are one-way or a detour is quicker, turning home may break a rule that carrying on does not.
 * The vehicle is then bound to carry on. */
static void extend_begun(Freezer *freezer, const Route *route, Span *begun)
{
    if (begun->count <= route->count && !is_stop(route->visits[begun->count - 1]) &&
        own_type(freezer, route->vehicle)->reload_sites.count)
        bind_site(freezer, route, begun);
    unsigned whole = evaluate_bound(freezer, route, route->count).price.broken;
    unsigned avoidable = whole ? ~whole & 1U << RULE_UNREACHABLE : ~0U;
    while (evaluate_bound(freezer, route, begun->count).price.broken & avoidable)
        begun->count++;
}

void bind_vehicle(Freezer *freezer, const Route *route)
{
    Problem *problem = freezer->problem;
    Vehicle *vehicle = &problem->vehicles[route->vehicle];
    int from = vehicle->begun.count;
    for (int i = 0; i < MIN(from, route->count); i++)
        if (!is_stop(route->visits[i])) /* whatever the fleet says now */
            lists_allow_reload(freezer, route->vehicle, route->visits[i]);
    extend_begun(freezer, route, &vehicle->begun);
    int count = vehicle->begun.count;
    const Step *steps = evaluate_bound(freezer, route, route->count).steps;
    double left = vehicle->left_at;
    for (int i = 0; i < MIN(count, route->count); i++) {
        if (!is_stop(route->visits[i]))
            continue;
        Stop *stop = &problem->stops[route->visits[i]];
        if (i && !is_stop(route->visits[i - 1]))
            left = stop->release = i < from ? stop->release : MAX(steps[i].departure, freezer->now);
        stop->release = MIN(stop->release, left);
        freezer->carrier[route->visits[i]] = route->vehicle;
        if (stop->kind != STOP_PICKUP)
            continue;
        Stop *delivery = &problem->stops[stop->partner];
        delivery->pin = (Span){route->vehicle, 1};
        delivery->aboard = true;
        delivery->release = 0;
        freezer->carrier[stop->partner] = route->vehicle;
    }
    if (count > route->count || !is_stop(route->visits[count - 1]))
        bind_return(freezer, route, &steps[count - 1]);
}

/* A stored plan's times are rounded, so one at the very end of a window may come back just past it. */
static bool is_rounding(const Freezer *freezer, const Evaluation *evaluation)
{
    unsigned broken = evaluation->price.broken;
    return broken == 1U << RULE_WINDOW &&
           evaluation->breaches[RULE_WINDOW].excess < freezer->timetable->precision;
}

/* Returns whether it has changed any rule. */
static bool excuse_route(Freezer *freezer, Route *route, int round, Error *error)
{
    Problem *problem = freezer->problem;
    const Vehicle *vehicle = &problem->vehicles[route->vehicle];
    Evaluation evaluation =
        vehicle->begun.count ? evaluate_bound(freezer, route, vehicle->begun.count) : (Evaluation){0};
    unsigned broken = evaluation.price.broken;
    if (!broken)
        return false;
    const char *rule = RULE_NAMES[__builtin_ctz(broken)];
    if (broken >> RULE_UNREACHABLE & 1)
        return error_input(error, "--now: vehicle %.80s has begun a route with a leg that is unreachable",
                           vehicle->id);
    if (round == RELAXING_ROUNDS)
        return error_input(error, "--now: vehicle %.80s has broken a rule that cannot give way (%s)",
                           vehicle->id, rule);
    if (!round && route->vehicle < freezer->fleet_size && !is_rounding(freezer, &evaluation))
        problem_warn(
            problem,
            "vehicle %.80s has already broken a hard rule (%s), which gives way for what it has begun",
            vehicle->id, rule);
    relax_rules(freezer, route, &evaluation, round);
    return true;
}

bool bind_excuse(Freezer *freezer, Plan *plan, Error *error)
{
    for (int round = 0;; round++) {
        bool any = false;
        for (int r = 0; r < plan->route_count; r++)
            any |= excuse_route(freezer, &plan->routes[r], round, error);
        if (!any || error->status || !problem_restore(freezer->problem, error))
            return !error->status;
    }
}
