#include "learn/features.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "model/nearby.h"
#include "model/travel.h"
#include "model/visit.h"

enum { SAMPLED_LEGS = 500, STOPS_IN_A_DAY = 50 };

static double or_one(double unit)
{
    return unit > 0 ? unit : 1;
}

Position features_position(const Features *features, int place)
{
    const Place *at = &features->problem->sketch[place];
    return (Position){(float)CLAMP((at->x - features->origin.x) / features->length, -1e9, 1e9),
                      (float)CLAMP((at->y - features->origin.y) / features->length, -1e9, 1e9)};
}

float features_time_of_day(const Features *features, float time)
{
    return CLAMP(time / features->day, 0.0F, 1.0F);
}

static float time_span(const Features *features, double time)
{
    return (float)CLAMP(time / features->time, -1e9, 1e9);
}

static void find_near_stops(Features *features)
{
    const Problem *problem = features->problem;
    Nearby nearby = nearby_new(problem, NULL, problem->stop_count);
    Walk walk = {0};
    /* In the tree's order, so that each search finds the last one's boxes in the cache. */
    for (int i = 0; i < problem->stop_count; i++) {
        int s = nearby.stops[i].index;
        int found[NEAR_STOPS + 1], *near = features->stops[s].near, kept = 0;
        int count =
            nearby_find(&walk, &nearby, problem->sketch[problem->stops[s].place], NEAR_STOPS + 1, found);
        for (int n = 0; n < count && kept < NEAR_STOPS; n++)
            if (found[n] != s)
                near[kept++] = found[n];
        while (kept < NEAR_STOPS)
            near[kept++] = NONE;
    }
    walk_free(&walk);
    nearby_free(&nearby);
}

/* Sets the units to the mean leg between near stops, over a sample of stops and of vehicles. */
static void choose_scale(Features *features)
{
    const Problem *problem = features->problem;
    const Exact *exact = problem->exact;
    double length = 0, time = 0, cost = 0, legs = 0;
    for (int s = 0; s < problem->stop_count; s += 1 + problem->stop_count / SAMPLED_LEGS)
        for (int n = 0; n < NEAR_STOPS && features->stops[s].near[n] != NONE; n++) {
            legs++;
            int from = problem->stops[s].place, to = problem->stops[features->stops[s].near[n]].place;
            const Place *a = &problem->sketch[from], *b = &problem->sketch[to];
            length += hypot(a->x - b->x, a->y - b->y);
            if (!problem->vehicle_count)
                continue;
            int type = problem->vehicles[s % problem->vehicle_count].type;
            Leg leg = travel_leg(problem, type, from, to);
            time += (double)(leg.time + exact->visits[s].service);
            cost += travel_cost(problem, type, leg) + exact->types[type].rates[TERM_PAID] * (double)leg.time;
        }
    features->length = or_one(length / or_one(legs));
    features->time = or_one(time / exact->scales.time / or_one(legs));
    features->cost = or_one(cost / exact->scales.cost / or_one(legs));
    if (problem->stop_count)
        features->origin = problem->sketch[problem->stops[0].place];
}

static void choose_day(Features *features)
{
    const Problem *problem = features->problem;
    double first_open = INFINITY, last_close = -INFINITY;
    for (const Window *window = problem->windows; window < problem->windows + problem->window_count;
         window++) {
        first_open = MIN(first_open, window->open);
        last_close = isfinite(window->close) ? MAX(last_close, window->close) : last_close;
    }
    for (int type = 0; !problem->window_count && type < problem->type_count; type++)
        first_open = MIN(first_open, problem->types[type].shift_start);
    features->first_open = isfinite(first_open) ? first_open : 0;
    features->day =
        last_close > first_open ? MAX(time_span(features, last_close - first_open), 1.0F) : STOPS_IN_A_DAY;
}

Features features_open(const Problem *problem)
{
    Features features = {problem, .stops = NEW(StopFeatures, problem->stop_count),
                         .pricer = pricer_new(problem)};
    features.of_vehicles = NEW(RouteFeatures, features.vehicle_count = problem->vehicle_count);
    find_near_stops(&features);
    choose_scale(&features);
    choose_day(&features);
    for (int s = 0; s < problem->stop_count; s++)
        features.stops[s].position = features_position(&features, problem->stops[s].place);
    for (int s = 0; s < problem->stop_count; s++) {
        StopFeatures *stop = &features.stops[s];
        for (int n = 0; n < NEAR_STOPS && stop->near[n] != NONE; n++)
            stop->spacing +=
                position_distance(stop->position, features.stops[stop->near[n]].position) / NEAR_STOPS;
        Span span = problem->stops[s].windows;
        stop->open = -INFINITY;
        stop->close = INFINITY;
        if (span.count) {
            stop->open = time_span(&features, problem->windows[span.first].open - features.first_open);
            stop->close = time_span(&features, problem->windows[span.first + span.count - 1].close -
                                                   features.first_open);
        }
    }
    return features;
}

/* Notes what comes before and after each stop. It is done for every route, as the detours of one route's
 * stops depend on those of the routes near it. */
static void link_stops(Features *features, const Route *route)
{
    const Problem *problem = features->problem;
    int type = problem->vehicles[route->vehicle].type;
    for (int i = 0; i < route->count; i++) {
        if (!is_stop(route->visits[i]))
            continue;
        StopFeatures *stop = &features->stops[route->visits[i]];
        int next = i + 1 < route->count ? route->visits[i + 1] : RELOAD;
        stop->previous = i ? MAX(route->visits[i - 1], NONE) : NONE;
        stop->last = !is_stop(next);
        stop->before = i ? visit_place(problem, type, route->visits[i - 1]) : problem->types[type].start;
        stop->after = i + 1 < route->count
                          ? visit_place(problem, type, next)
                          : travel_end(problem, type, problem->stops[route->visits[i]].place);
    }
}

static void forget_route(RouteFeatures *route)
{
    free(route->visits);
    free(route->trips);
    *route = (RouteFeatures){0};
}

void features_set_plan(Features *features, const Plan *plan, const int *route_of_stops)
{
    free((void *)features->routes);
    free(features->route_of_vehicles);
    features->plan = plan;
    features->route_of_stops = route_of_stops;
    features->route_of_vehicles = plan_route_of_vehicles(features->problem, plan);
    features->routes = NEW(RouteFeatures *, plan->route_count);
    for (int vehicle = 0; vehicle < features->vehicle_count; vehicle++) {
        RouteFeatures *known = &features->of_vehicles[vehicle];
        int index = features->route_of_vehicles[vehicle];
        const Route *route = index == NONE ? &(Route){0} : &plan->routes[index];
        if (route->count == known->count &&
            (!route->count || memcmp(route->visits, known->visits, (size_t)route->count * sizeof(int)) == 0))
            continue;
        forget_route(known);
        known->visits = CLONE(route->visits, route->count);
        known->count = route->count;
        if (route->count)
            link_stops(features, route);
    }
}

/* The length that a visit to `position` adds between two places, of which one may be the open end of a route.
 */
static float detour_between(const Features *features, int before, Position position, int after)
{
    if (before == NONE || after == NONE)
        return before == after ? 0
                               : position_distance(position, features_position(features, MAX(before, after)));
    Position from = features_position(features, before), to = features_position(features, after);
    return position_distance(from, position) + position_distance(position, to) - position_distance(from, to);
}

static void find_foreign_stops(const Features *features, StopFeatures *stop, int route)
{
    stop->foreign_count = 0;
    stop->saving = 0;
    for (int n = 0; n < NEAR_STOPS && stop->near[n] != NONE; n++) {
        int other_route = features->route_of_stops[stop->near[n]];
        if (other_route == route || other_route == NONE)
            continue;
        const StopFeatures *other = &features->stops[stop->near[n]];
        int place = features->problem->stops[stop->near[n]].place;
        float added = MIN(detour_between(features, other->before, stop->position, place),
                          detour_between(features, place, stop->position, other->after));
        stop->foreigners[stop->foreign_count++] =
            (ForeignStop){stop->near[n], MAX(stop->detour - added, 0.0F)};
        stop->saving = MAX(stop->saving, stop->detour - added);
    }
}

/* The largest share over all kinds of load, up to 2. */
static float share_of_capacity(const Problem *problem, const VehicleType *type, const double *loads)
{
    double share = 0;
    for (int load = 0; load < problem->load_count; load++)
        if (type->capacity[load] > 0)
            share = MAX(share, loads[load] / type->capacity[load]);
    return (float)MIN(share, 2.0);
}

static StopFeatures *encode_stop(Features *features, const Step *step, const VehicleType *type)
{
    const Problem *problem = features->problem;
    StopFeatures *stop = &features->stops[step->visit];
    double late_cost = step->lateness > 0 ? step->lateness * problem->stops[step->visit].late_cost : 0;
    stop->detour = detour_between(features, stop->before, stop->position, stop->after);
    stop->arrival = time_span(features, step->arrival + step->wait - features->first_open);
    stop->wait = time_span(features, step->wait);
    stop->slack =
        isfinite(stop->close) ? CLAMP((stop->close - stop->arrival) / features->day, 0.0F, 1.0F) : 1;
    stop->late_cost = squash(late_cost / features->cost);
    stop->load = share_of_capacity(problem, type, problem->deliveries + step->visit * problem->load_count);
    stop->time_in = time_span(features, step->driving - step[-1].driving);
    stop->time_out = time_span(features, step[1].driving - step->driving);
    return stop;
}

/* The trip from `start` to the next step that is no stop. Adds its stops to the route's sums. */
static void encode_trip(TripFeatures *trip, Features *features, const VehicleType *type,
                        const Evaluation *evaluation, const Step *start, RouteRow *sums)
{
    *trip = (TripFeatures){.node = NONE, .row.open = 1};
    TripRow *row = &trip->row;
    const Step *end = start + 1;
    for (; is_stop(end->visit); end++) {
        StopFeatures *stop = encode_stop(features, end, type);
        stop->trip = trip;
        trip->centre = (Position){trip->centre.x + stop->position.x, trip->centre.y + stop->position.y};
        row->open = MIN(row->open, features_time_of_day(features, stop->open));
        row->close = MAX(row->close, features_time_of_day(features, stop->close));
        row->fill = MAX(row->fill, share_of_capacity(features->problem, type, end->load));
        sums->detour += stop->detour;
        sums->worst_detour = MAX(sums->worst_detour, stop->detour);
        sums->spacing += stop->spacing;
        sums->slack += stop->slack;
        sums->leg += stop->previous >= 0
                         ? position_distance(stop->position, features->stops[stop->previous].position)
                         : 0;
    }
    float stops = (float)(end - start - 1);
    double route_time =
        evaluation->steps[evaluation->step_count - 1].arrival - evaluation->steps[0].departure;
    trip->centre = (Position){trip->centre.x / stops, trip->centre.y / stops};
    trip->leave = time_span(features, start->departure - features->first_open);
    trip->end = time_span(features, end->arrival - features->first_open);
    trip->duration_share = (float)((end->arrival - start->departure) / or_one(route_time));
    trip->cost_share =
        (float)((end->distance - start->distance) / or_one(evaluation->quantities[TERM_DISTANCE]));
    row->stops = squash(stops / 10);
    row->duration = squash((trip->end - trip->leave) / 10);
    row->cost = squash(trip->cost_share * evaluation->cost / features->cost / 10);
    row->fill = MAX(row->fill, share_of_capacity(features->problem, type, start->load));
    row->capacity = squash(stops / MAX(row->fill, 0.01F) / 10);
}

/* Turns the sums that encode_trip left in the row into features. */
static void average_stops(RouteRow *row, float stops)
{
    row->stretch = squash(row->leg / MAX(row->spacing, 0.01F));
    row->stops = squash(stops / 10);
    row->slack /= stops;
    row->detour = squash(3 * row->detour / stops);
    row->worst_detour = squash(row->worst_detour);
    row->spacing = squash(3 * row->spacing / stops);
    row->leg = squash(3 * row->leg / stops);
}

static void encode_costs(RouteRow *row, const Features *features, const VehicleType *type,
                         const Evaluation *evaluation, double stops)
{
    double cost = features->cost * stops, paid = evaluation->quantities[TERM_PAID];
    double leave = evaluation->steps[0].departure,
           end = evaluation->steps[evaluation->step_count - 1].arrival;
    double penalties = evaluation->terms[TERM_OVERTIME] + evaluation->terms[TERM_OVERLOAD] +
                       evaluation->terms[TERM_LATENESS] + evaluation->terms[TERM_SKILLS];
    double allowed = MIN(type->max_duration, type->shift_end - type->shift_start);
    row->distance = squash(evaluation->quantities[TERM_DRIVING] / features->time / stops);
    row->duration = squash((end - leave) / features->time / 10);
    row->cost = squash(evaluation->cost / cost);
    row->fixed_cost = squash(evaluation->terms[TERM_FIXED] / cost);
    row->penalties = squash(10 * penalties / cost);
    row->wait = squash(10 * evaluation->quantities[TERM_WAITING] / features->time / stops);
    row->spare_time = (float)CLAMP(1 - paid / or_one(allowed), -1.0, 1.0);
}

/* Ages are in search steps per stop of the problem, which mean the same at any size and on any clock. */
static void encode_history(RouteRow *row, const Features *features, const Route *route)
{
    const Plan *plan = features->plan;
    double effort = (double)plan->steps / features->problem->stop_count,
           per_round = effort / MAX(plan->round, 1);
    row->untried = route->tried == 0;
    row->settled = route->tried > route->changed;
    row->since_tried = squash(per_round * (plan->round - route->tried));
    row->since_changed = squash(per_round * (plan->round - route->changed));
    row->fruitless = squash(per_round * (route->tried - route->changed));
    row->sweeps = squash(effort / 10);
}

/* What follows from the route alone. */
static void encode_route(RouteFeatures *result, Features *features, const Route *route)
{
    const VehicleType *type = problem_type(features->problem, route->vehicle);
    RouteRow *row = &result->row;
    Evaluation evaluation = route_evaluate(features->pricer, route->vehicle, route->visits, route->count);
    int trips = evaluation.steps[evaluation.step_count - 2].trip + 1;
    result->trips = NEW(TripFeatures, trips);
    for (const Step *step = evaluation.steps; step < evaluation.steps + evaluation.step_count - 1; step++) {
        if (step->kind != STEP_START && step->kind != STEP_RELOAD)
            continue;
        TripFeatures *trip = &result->trips[step->trip];
        encode_trip(trip, features, type, &evaluation, step, row);
        trip->next = step->trip + 1 < trips ? trip + 1 : NULL;
        result->centre.x += trip->centre.x / (float)trips;
        result->centre.y += trip->centre.y / (float)trips;
        row->fill = MAX(row->fill, trip->row.fill);
        row->least_fill = step->trip ? MIN(row->least_fill, trip->row.fill) : row->fill;
    }
    result->stop_count = route->count + 1 - trips;
    row->trips = squash(trips - 1);
    average_stops(row, (float)result->stop_count);
    encode_costs(row, features, type, &evaluation, result->stop_count);
}

/* What changes with the other routes. */
static void encode_foreign_stops(RouteFeatures *result, Features *features, int index)
{
    float saving = 0, foreign = 0, stops = (float)result->stop_count;
    for (int i = 0; i < result->count; i++) {
        if (!is_stop(result->visits[i]))
            continue;
        StopFeatures *stop = &features->stops[result->visits[i]];
        stop->trip->route = index;
        find_foreign_stops(features, stop, index);
        saving += stop->saving;
        foreign += (float)stop->foreign_count / NEAR_STOPS;
    }
    result->row.saving = squash(10 * saving / stops);
    result->row.foreign = foreign / stops;
}

const RouteFeatures *features_of_route(Features *features, int index)
{
    if (features->routes[index])
        return features->routes[index];
    const Route *route = &features->plan->routes[index];
    RouteFeatures *result = features->routes[index] = &features->of_vehicles[route->vehicle];
    if (!result->trips)
        encode_route(result, features, route);
    encode_foreign_stops(result, features, index);
    encode_history(&result->row, features, route);
    return result;
}

void features_close(Features *features)
{
    free(features->stops);
    free(features->route_of_vehicles);
    free((void *)features->routes);
    for (int vehicle = 0; vehicle < features->vehicle_count; vehicle++)
        forget_route(&features->of_vehicles[vehicle]);
    free(features->of_vehicles);
    pricer_free(features->pricer);
    *features = (Features){0};
}
