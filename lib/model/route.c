#include <stdlib.h>

#include "base/numbers.h"
#include "model/pricer.h"
#include "model/segment.h"

enum { UNLOADING_CHOICES = 3 };

Pricer *pricer_new(const Problem *problem)
{
    Pricer *pricer = NEW(Pricer, 1);
    pricer->problem = problem;
    return pricer;
}

void pricer_free(Pricer *pricer)
{
    if (!pricer)
        return;
    free(pricer->places);
    free(pricer->legs);
    free(pricer->events);
    free(pricer->steps);
    free(pricer->unloading);
    free(pricer->barred);
    free(pricer->indices);
    free(pricer->break_steps);
    breaks_free(&pricer->breaks);
    free(pricer);
}

static void make_room(Pricer *pricer, int count)
{
    if (count + 3 <= pricer->capacity)
        return;
    RESERVE(pricer->places, pricer->capacity, count + 3);
    pricer->unloading = memory_resize(pricer->unloading, (size_t)pricer->capacity, sizeof(Visit));
    pricer->barred = memory_resize(pricer->barred, (size_t)pricer->capacity, sizeof(unsigned));
    pricer->legs = memory_resize(pricer->legs, (size_t)pricer->capacity, sizeof(Leg));
    pricer->events = memory_resize(pricer->events, (size_t)pricer->capacity, sizeof(Event));
    pricer->steps = memory_resize(pricer->steps, (size_t)pricer->capacity, sizeof(Step));
}

static void check_begun(Pricer *pricer, int vehicle, const Visit *visits, int count)
{
    Span begun = pricer->problem->vehicles[vehicle].begun;
    for (int i = 0; i < begun.count; i++) {
        int visit = pricer->problem->begun[begun.first + i];
        Visit made = i < count ? visits[i] : RELOAD;
        if (visit != made && (is_stop(visit) || is_stop(made) || i + 1 < begun.count))
            pricer_breach(pricer, RULE_BEGUN, 1, visit, 0);
    }
}

/* Returns the number of stops that have left their usual vehicle. */
static int match(Pricer *pricer, int vehicle, const Visit *visits, int count)
{
    int moved = 0;
    for (int i = 0; i < count; i++) {
        if (!is_stop(visits[i]))
            continue;
        Match match = visit_match(pricer->problem, vehicle, visits[i]);
        moved += match.moved;
        pricer->skill_cost += match.skill_cost;
        for (unsigned rules = match.broken; rules; rules &= rules - 1)
            pricer_breach(pricer, (Rule)__builtin_ctz(rules), 1, visits[i], 0);
    }
    return moved;
}

/* Returns the cost of overload. */
static double carry(Pricer *pricer, const ExactType *type, const Visit *visits, int count, int load)
{
    const Exact *exact = pricer->problem->exact;
    LoadSegment trip = {0};
    Load over = 0;
    for (int i = 0; i <= count; i++) {
        if (i < count && is_stop(visits[i])) {
            trip = load_join(trip, load_of_stop(pricer->problem, visits[i], load));
            continue;
        }
        Load excess = MAX(load_peak(trip) - type->capacity[load], 0);
        if (excess && type->overload_cost[load] == HARD)
            pricer_breach(pricer, RULE_CAPACITY, (double)excess / exact->scales.load[load], NONE, load);
        else
            over += excess;
        trip = (LoadSegment){0};
    }
    pricer->overloads[load] = over;
    return over ? type->overload_cost[load] * (double)over : 0;
}

static void check_order(Pricer *pricer, int collecting, const Visit *visits, int count)
{
    const Problem *problem = pricer->problem;
    bool delivered = false, collected = false;
    for (const Visit *visit = visits; visit < visits + count; visit++) {
        bool delivers = visit_delivers(problem, *visit);
        bool collects = visit_collects(problem, *visit);
        delivered = is_stop(*visit) && (delivered || delivers);
        if ((delivers && collected) || (collects && !delivered && collecting == COLLECT_AFTER_SOME_DELIVERY))
            pricer_breach(pricer, RULE_ORDER, 1, *visit, 0);
        collected = is_stop(*visit) && (collected || collects);
    }
}

static void check_pairs(Pricer *pricer, const Visit *visits, int count)
{
    const Problem *problem = pricer->problem;
    pricer->indices = pricer->indices ? pricer->indices : NEW(int, problem->stop_count);
    for (int i = 0; i < count; i++)
        if (is_stop(visits[i]))
            pricer->indices[visits[i]] = i;
    for (int i = 0, trip_start = 0; i < count; i++) {
        int kind = is_stop(visits[i]) ? problem->stops[visits[i]].kind : STOP_JOB;
        int partner = kind == STOP_JOB ? 0 : pricer_partner(pricer, visits[i]);
        trip_start = is_stop(visits[i]) ? trip_start : i;
        if (partner == NONE || (kind == STOP_DELIVERY && (partner > i || partner < trip_start)))
            pricer_breach(pricer, RULE_PAIR, 1, visits[i], 0);
    }
}

/* A leg that a vehicle has begun takes the time that it really took. */
static void add_delays(const Problem *problem, const Visit *visits, int count, Leg *legs)
{
    for (int i = 0; i < count; i++) {
        if (!is_stop(visits[i]))
            continue;
        const Stop *stop = &problem->stops[visits[i]];
        legs[i].time = MAX(legs[i].time + llround(stop->delay_in * problem->exact->scales.time), 0);
        legs[i + 1].time = MAX(legs[i + 1].time + llround(stop->delay_out * problem->exact->scales.time), 0);
    }
}

static void travel(Pricer *pricer, int type_index, const Visit *visits, int count)
{
    const Problem *problem = pricer->problem;
    const Exact *exact = problem->exact;
    const VehicleType *type = &problem->types[type_index];
    int *places = pricer->places, reloads = 0;
    places[0] = type->start;
    for (int i = 0; i < count; i++) {
        reloads += !is_stop(visits[i]);
        if (!is_stop(visits[i]) && !visit_is_reload_of(problem, type_index, visits[i]) && type->max_trips > 1)
            pricer_breach(pricer, RULE_SITE, 1, NONE, 0);
        places[i + 1] = visit_place(problem, type_index, visits[i]);
    }
    places[count + 1] = travel_end(problem, type_index, places[count]);
    travel_legs(problem, type_index, places, count + 1, pricer->legs);
    if (exact->uses.begun)
        add_delays(problem, visits, count, pricer->legs);
    Leg sum = {0};
    for (int i = 0; i <= count; i++) {
        sum.distance += pricer->legs[i].distance;
        sum.time += pricer->legs[i].time;
        sum.toll += pricer->legs[i].toll;
        if (pricer->legs[i].unreachable)
            pricer_breach(pricer, RULE_UNREACHABLE, 1, visits[MIN(i, count - 1)], 0);
    }
    pricer->quantities[TERM_DISTANCE] = sum.distance;
    pricer->quantities[TERM_DRIVING] = sum.time;
    pricer->quantities[TERM_TRAVEL] = sum.toll;
    pricer_check_limit(pricer, RULE_TRIPS, reloads + !pricer->unloads, type->max_trips, 1);
    pricer_check_limit(pricer, RULE_STOP_LIMIT, count - reloads, type->max_stops, 1);
    for (int i = 0; exact->uses.limits && i < LIMIT_COUNT; i++)
        pricer_check_limit(pricer, LIMITS[i].rule, pricer->quantities[LIMITS[i].quantity],
                           exact->types[type_index].limits[i], scale_of(&exact->scales, LIMITS[i].quantity));
}

static Price price_visits(Pricer *pricer, int vehicle, const Visit *visits, int count)
{
    const Problem *problem = pricer->problem;
    const Exact *exact = problem->exact;
    const ExactType *type = &exact->types[problem->vehicles[vehicle].type];
    pricer->broken = 0;
    pricer->skill_cost = 0;
    pricer->visits = visits;
    pricer->count = count;
    check_begun(pricer, vehicle, visits, count - pricer->unloads);
    if (count == 0)
        return (Price){.broken = pricer->broken};
    if (exact->uses.pairs)
        check_pairs(pricer, visits, count);

    int moved = exact->uses.matching || exact->uses.bad_positions ? match(pricer, vehicle, visits, count) : 0;
    double cost = pricer->skill_cost * exact->scales.cost;
    for (int load = 0; load < problem->load_count; load++)
        cost += carry(pricer, type, visits, count, load);
    if (problem_type(problem, vehicle)->deliveries_first)
        check_order(pricer, problem_type(problem, vehicle)->deliveries_first, visits, count);
    if (pricer->broken && !pricer->breaches)
        return (Price){.broken = pricer->broken};
    travel(pricer, problem->vehicles[vehicle].type, visits, count);
    pricer_keep_time(pricer, vehicle);
    pricer->quantities[TERM_FIXED] = 1;
    for (int term = 0; term < RATE_COUNT; term++)
        if (pricer->quantities[term])
            cost += type->rates[term] * (double)pricer->quantities[term];
    return (Price){pricer->broken, true,
                   exact_round(cost + pricer->schedule.late_cost) + moved * exact->move_cost,
                   pricer->schedule.leave, pricer->quantities[TERM_PAID]};
}

static bool must_unload(const Problem *problem, int vehicle, const Visit *visits, int count)
{
    for (int i = count - 1; problem_type(problem, vehicle)->unload_last && i >= 0 && is_stop(visits[i]); i--)
        if (problem->stops[visits[i]].kind == STOP_JOB && visit_collects(problem, visits[i]))
            return true;
    return false;
}

Price route_price(Pricer *pricer, int vehicle, const Visit *visits, int count)
{
    const Problem *problem = pricer->problem;
    make_room(pricer, count);
    pricer->unloads = must_unload(problem, vehicle, visits, count);
    if (!pricer->unloads)
        return price_visits(pricer, vehicle, visits, count);
    /* It unloads where that is cheapest, of the few sites that are most on its way. */
    Visit sites[UNLOADING_CHOICES];
    int type = problem->vehicles[vehicle].type, best = 0;
    int choices = visit_cheapest_reloads(problem, type, visit_place(problem, type, visits[count - 1]),
                                         problem->types[type].end, sites, UNLOADING_CHOICES);
    COPY(pricer->unloading, visits, count);
    Price least = {0};
    for (int i = 0; choices > 1 && i < choices; i++) {
        pricer->unloading[count] = sites[i];
        Price price = price_visits(pricer, vehicle, pricer->unloading, count + 1);
        if (!i || (!price.broken && (least.broken || price.cost < least.cost))) {
            least = price;
            best = i;
        }
    }
    pricer->unloading[count] = sites[best];
    return price_visits(pricer, vehicle, pricer->unloading, count + 1);
}
