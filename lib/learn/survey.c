#include "learn/survey.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "model/nearby.h"
#include "model/travel.h"

enum { SAMPLED_LEGS = 500, STOPS_IN_A_DAY = 50 };

static double or_one(double unit)
{
    return unit > 0 ? unit : 1;
}

Spot survey_spot(const Survey *survey, int place)
{
    const Place *at = &survey->problem->sketch[place];
    return (Spot){(float)CLAMP((at->x - survey->origin.x) / survey->length, -1e9, 1e9),
                  (float)CLAMP((at->y - survey->origin.y) / survey->length, -1e9, 1e9)};
}

float survey_hour(const Survey *survey, float time)
{
    return CLAMP(time / survey->day, 0.0F, 1.0F);
}

static float time_span(const Survey *survey, double time)
{
    return (float)CLAMP(time / survey->time, -1e9, 1e9);
}

static void find_near_stops(Survey *survey)
{
    const Problem *problem = survey->problem;
    Nearby nearby = nearby_new(problem, NULL, problem->stop_count);
    Walk walk = {0};
    /* In the tree's order, so that each search finds the last one's boxes in the cache. */
    for (int pin = 0; pin < problem->stop_count; pin++) {
        int s = nearby.stops[pin].index;
        int found[NEAR_STOPS + 1], *near = survey->stops[s].near, kept = 0;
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

/* From the legs between near stops, for a sample of stops and of vehicles. */
static void choose_scale(Survey *survey)
{
    const Problem *problem = survey->problem;
    const Exact *exact = problem->exact;
    double length = 0, time = 0, cost = 0, legs = 0;
    for (int s = 0; s < problem->stop_count; s += 1 + problem->stop_count / SAMPLED_LEGS)
        for (int n = 0; n < NEAR_STOPS && survey->stops[s].near[n] != NONE; n++) {
            legs++;
            int from = problem->stops[s].place, to = problem->stops[survey->stops[s].near[n]].place;
            const Place *a = &problem->sketch[from], *b = &problem->sketch[to];
            length += hypot(a->x - b->x, a->y - b->y);
            if (!problem->vehicle_count)
                continue;
            int type = problem->vehicles[s % problem->vehicle_count].type;
            Leg leg = travel_leg(problem, type, from, to);
            time += (double)(leg.time + exact->stops[s].service);
            cost += travel_cost(problem, type, leg) + exact->types[type].rates[TERM_PAID] * (double)leg.time;
        }
    survey->length = or_one(length / or_one(legs));
    survey->time = or_one(time / exact->scales.time / or_one(legs));
    survey->cost = or_one(cost / exact->scales.cost / or_one(legs));
    if (problem->stop_count)
        survey->origin = problem->sketch[problem->stops[0].place];
}

static void choose_day(Survey *survey)
{
    const Problem *problem = survey->problem;
    double dawn = INFINITY, dusk = -INFINITY;
    for (const Window *window = problem->windows; window < problem->windows + problem->window_count;
         window++) {
        dawn = MIN(dawn, window->open);
        dusk = isfinite(window->close) ? MAX(dusk, window->close) : dusk;
    }
    for (int type = 0; !problem->window_count && type < problem->type_count; type++)
        dawn = MIN(dawn, problem->types[type].shift_start);
    survey->dawn = isfinite(dawn) ? dawn : 0;
    survey->day = dusk > dawn ? MAX(time_span(survey, dusk - dawn), 1.0F) : STOPS_IN_A_DAY;
}

Survey survey_open(const Problem *problem)
{
    Survey survey = {problem, .stops = NEW(StopSurvey, problem->stop_count), .pricer = pricer_new(problem)};
    survey.of_vehicles = NEW(RouteSurvey, survey.vehicle_count = problem->vehicle_count);
    find_near_stops(&survey);
    choose_scale(&survey);
    choose_day(&survey);
    for (int s = 0; s < problem->stop_count; s++)
        survey.stops[s].spot = survey_spot(&survey, problem->stops[s].place);
    for (int s = 0; s < problem->stop_count; s++) {
        StopSurvey *stop = &survey.stops[s];
        for (int n = 0; n < NEAR_STOPS && stop->near[n] != NONE; n++)
            stop->spacing += spot_distance(stop->spot, survey.stops[stop->near[n]].spot) / NEAR_STOPS;
        Span span = problem->stops[s].windows;
        stop->open = -INFINITY;
        stop->close = INFINITY;
        if (span.count) {
            stop->open = time_span(&survey, problem->windows[span.first].open - survey.dawn);
            stop->close =
                time_span(&survey, problem->windows[span.first + span.count - 1].close - survey.dawn);
        }
    }
    return survey;
}

/* A stop is compared with those of routes that may never be surveyed, so all need their neighbours. */
static void link_stops(Survey *survey, const Route *route)
{
    const Problem *problem = survey->problem;
    const VehicleType *type = problem_type(problem, route->vehicle);
    for (int i = 0; i < route->count; i++) {
        if (route->visits[i] == RELOAD)
            continue;
        StopSurvey *stop = &survey->stops[route->visits[i]];
        int next = i + 1 < route->count ? route->visits[i + 1] : RELOAD;
        stop->previous = i ? route->visits[i - 1] : NONE;
        stop->last = next == RELOAD;
        stop->before = stop->previous >= 0 ? problem->stops[stop->previous].place
                       : i                 ? type->reload_at
                                           : type->start;
        stop->after = !stop->last            ? problem->stops[next].place
                      : i + 1 < route->count ? type->reload_at
                                             : travel_end(problem, problem->vehicles[route->vehicle].type,
                                                          problem->stops[route->visits[i]].place);
    }
}

static void forget_route(RouteSurvey *route)
{
    free(route->visits);
    free(route->trips);
    *route = (RouteSurvey){0};
}

void survey_plan(Survey *survey, const Plan *plan, const int *route_of_stops)
{
    free((void *)survey->routes);
    free(survey->route_of_vehicles);
    survey->plan = plan;
    survey->route_of_stops = route_of_stops;
    survey->route_of_vehicles = plan_route_of_vehicles(survey->problem, plan);
    survey->routes = NEW(RouteSurvey *, plan->route_count);
    for (int vehicle = 0; vehicle < survey->vehicle_count; vehicle++) {
        RouteSurvey *known = &survey->of_vehicles[vehicle];
        int index = survey->route_of_vehicles[vehicle];
        const Route *route = index == NONE ? &(Route){0} : &plan->routes[index];
        if (route->count == known->count &&
            (!route->count || memcmp(route->visits, known->visits, (size_t)route->count * sizeof(int)) == 0))
            continue;
        forget_route(known);
        known->visits = CLONE(route->visits, route->count);
        known->count = route->count;
        if (route->count)
            link_stops(survey, route);
    }
}

/* The length that a visit to `spot` adds between two places, of which one may be the open end of a route. */
static float detour_between(const Survey *survey, int before, Spot spot, int after)
{
    if (before == NONE || after == NONE)
        return before == after ? 0 : spot_distance(spot, survey_spot(survey, MAX(before, after)));
    Spot from = survey_spot(survey, before), to = survey_spot(survey, after);
    return spot_distance(from, spot) + spot_distance(spot, to) - spot_distance(from, to);
}

static void find_rivals(const Survey *survey, StopSurvey *stop, int route)
{
    stop->rival_count = 0;
    stop->saving = 0;
    for (int n = 0; n < NEAR_STOPS && stop->near[n] != NONE; n++) {
        int other_route = survey->route_of_stops[stop->near[n]];
        if (other_route == route || other_route == NONE)
            continue;
        const StopSurvey *other = &survey->stops[stop->near[n]];
        int place = survey->problem->stops[stop->near[n]].place;
        float added = MIN(detour_between(survey, other->before, stop->spot, place),
                          detour_between(survey, place, stop->spot, other->after));
        stop->rivals[stop->rival_count++] = (Rival){stop->near[n], MAX(stop->detour - added, 0.0F)};
        stop->saving = MAX(stop->saving, stop->detour - added);
    }
}

/* Of the fullest of the loads. */
static float share_of_capacity(const Problem *problem, const VehicleType *type, const double *loads)
{
    double share = 0;
    for (int load = 0; load < problem->load_count; load++)
        if (type->capacity[load] > 0)
            share = MAX(share, loads[load] / type->capacity[load]);
    return (float)MIN(share, 2.0);
}

static StopSurvey *survey_stop(Survey *survey, const Step *step, const VehicleType *type)
{
    const Problem *problem = survey->problem;
    StopSurvey *stop = &survey->stops[step->visit];
    double late_cost = step->lateness > 0 ? step->lateness * problem->stops[step->visit].late_cost : 0;
    stop->detour = detour_between(survey, stop->before, stop->spot, stop->after);
    stop->arrival = time_span(survey, step->arrival + step->wait - survey->dawn);
    stop->wait = time_span(survey, step->wait);
    stop->slack = isfinite(stop->close) ? CLAMP((stop->close - stop->arrival) / survey->day, 0.0F, 1.0F) : 1;
    stop->late_cost = squash(late_cost / survey->cost);
    stop->load = share_of_capacity(problem, type, problem->deliveries + step->visit * problem->load_count);
    stop->time_in = time_span(survey, step->driving - step[-1].driving);
    stop->time_out = time_span(survey, step[1].driving - step->driving);
    return stop;
}

/* The trip from `start`, a visit to the depot, to the next one. Adds its stops to the route's sums. */
static void survey_trip(TripSurvey *trip, Survey *survey, const VehicleType *type, const Bill *bill,
                        const Step *start, RouteFeatures *sums)
{
    *trip = (TripSurvey){.node = NONE, .features.open = 1};
    TripFeatures *features = &trip->features;
    const Step *end = start + 1;
    for (; end->visit != RELOAD; end++) {
        StopSurvey *stop = survey_stop(survey, end, type);
        stop->trip = trip;
        trip->centre = (Spot){trip->centre.x + stop->spot.x, trip->centre.y + stop->spot.y};
        features->open = MIN(features->open, survey_hour(survey, stop->open));
        features->close = MAX(features->close, survey_hour(survey, stop->close));
        features->fill = MAX(features->fill, share_of_capacity(survey->problem, type, end->load));
        sums->detour += stop->detour;
        sums->worst_detour = MAX(sums->worst_detour, stop->detour);
        sums->spacing += stop->spacing;
        sums->slack += stop->slack;
        sums->leg += stop->previous >= 0 ? spot_distance(stop->spot, survey->stops[stop->previous].spot) : 0;
    }
    float stops = (float)(end - start - 1);
    double route_time = bill->steps[bill->step_count - 1].arrival - bill->steps[0].departure;
    trip->centre = (Spot){trip->centre.x / stops, trip->centre.y / stops};
    trip->leave = time_span(survey, start->departure - survey->dawn);
    trip->end = time_span(survey, end->arrival - survey->dawn);
    trip->duration_share = (float)((end->arrival - start->departure) / or_one(route_time));
    trip->cost_share = (float)((end->distance - start->distance) / or_one(bill->quantities[TERM_DISTANCE]));
    features->stops = squash(stops / 10);
    features->duration = squash((trip->end - trip->leave) / 10);
    features->cost = squash(trip->cost_share * bill->cost / survey->cost / 10);
    features->fill = MAX(features->fill, share_of_capacity(survey->problem, type, start->load));
    features->capacity = squash(stops / MAX(features->fill, 0.01F) / 10);
}

/* Turns the sums over the stops into features. */
static void describe_stops(RouteFeatures *features, float stops)
{
    features->stretch = squash(features->leg / MAX(features->spacing, 0.01F));
    features->stops = squash(stops / 10);
    features->slack /= stops;
    features->detour = squash(3 * features->detour / stops);
    features->worst_detour = squash(features->worst_detour);
    features->spacing = squash(3 * features->spacing / stops);
    features->leg = squash(3 * features->leg / stops);
}

static void describe_bill(RouteFeatures *features, const Survey *survey, const VehicleType *type,
                          const Bill *bill, double stops)
{
    double cost = survey->cost * stops, paid = bill->quantities[TERM_PAID];
    double leave = bill->steps[0].departure, end = bill->steps[bill->step_count - 1].arrival;
    double penalties = bill->terms[TERM_OVERTIME] + bill->terms[TERM_OVERLOAD] + bill->terms[TERM_LATENESS] +
                       bill->terms[TERM_SKILLS];
    double allowed = MIN(type->max_duration, type->shift_end - type->shift_start);
    features->distance = squash(bill->quantities[TERM_DRIVING] / survey->time / stops);
    features->duration = squash((end - leave) / survey->time / 10);
    features->cost = squash(bill->cost / cost);
    features->fixed_cost = squash(bill->terms[TERM_FIXED] / cost);
    features->penalties = squash(10 * penalties / cost);
    features->wait = squash(10 * bill->quantities[TERM_WAITING] / survey->time / stops);
    features->spare_time = (float)CLAMP(1 - paid / or_one(allowed), -1.0, 1.0);
}

/* Ages are in search steps per stop of the problem, which mean the same at any size and on any clock. */
static void describe_history(RouteFeatures *features, const Survey *survey, const Route *route)
{
    const Plan *plan = survey->plan;
    double effort = (double)plan->steps / survey->problem->stop_count,
           per_round = effort / MAX(plan->round, 1);
    features->untried = route->tried == 0;
    features->settled = route->tried > route->changed;
    features->since_tried = squash(per_round * (plan->round - route->tried));
    features->since_changed = squash(per_round * (plan->round - route->changed));
    features->fruitless = squash(per_round * (route->tried - route->changed));
    features->sweeps = squash(effort / 10);
}

/* What follows from the route alone. */
static void describe_route(RouteSurvey *result, Survey *survey, const Route *route)
{
    const VehicleType *type = problem_type(survey->problem, route->vehicle);
    RouteFeatures *features = &result->features;
    Bill bill = route_bill(survey->pricer, route->vehicle, route->visits, route->count);
    int trips = bill.steps[bill.step_count - 2].trip + 1;
    result->trips = NEW(TripSurvey, trips);
    for (const Step *step = bill.steps; step < bill.steps + bill.step_count - 1; step++) {
        if (step->visit != RELOAD)
            continue;
        TripSurvey *trip = &result->trips[step->trip];
        survey_trip(trip, survey, type, &bill, step, features);
        trip->next = step->trip + 1 < trips ? trip + 1 : NULL;
        result->centre.x += trip->centre.x / (float)trips;
        result->centre.y += trip->centre.y / (float)trips;
        features->fill = MAX(features->fill, trip->features.fill);
        features->least_fill = step->trip ? MIN(features->least_fill, trip->features.fill) : features->fill;
    }
    result->stop_count = route->count + 1 - trips;
    features->trips = squash(trips - 1);
    describe_stops(features, (float)result->stop_count);
    describe_bill(features, survey, type, &bill, result->stop_count);
}

/* What changes with the other routes. */
static void describe_rivals(RouteSurvey *result, Survey *survey, int index)
{
    float saving = 0, foreign = 0, stops = (float)result->stop_count;
    for (int i = 0; i < result->count; i++) {
        if (result->visits[i] == RELOAD)
            continue;
        StopSurvey *stop = &survey->stops[result->visits[i]];
        stop->trip->route = index;
        find_rivals(survey, stop, index);
        saving += stop->saving;
        foreign += (float)stop->rival_count / NEAR_STOPS;
    }
    result->features.saving = squash(10 * saving / stops);
    result->features.foreign = foreign / stops;
}

const RouteSurvey *survey_route(Survey *survey, int index)
{
    if (survey->routes[index])
        return survey->routes[index];
    const Route *route = &survey->plan->routes[index];
    RouteSurvey *result = survey->routes[index] = &survey->of_vehicles[route->vehicle];
    if (!result->trips)
        describe_route(result, survey, route);
    describe_rivals(result, survey, index);
    describe_history(&result->features, survey, route);
    return result;
}

void survey_close(Survey *survey)
{
    free(survey->stops);
    free(survey->route_of_vehicles);
    free((void *)survey->routes);
    for (int vehicle = 0; vehicle < survey->vehicle_count; vehicle++)
        forget_route(&survey->of_vehicles[vehicle]);
    free(survey->of_vehicles);
    pricer_free(survey->pricer);
    *survey = (Survey){0};
}
