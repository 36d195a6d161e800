#include <stdlib.h>

#include "base/numbers.h"
#include "model/pricer.h"
#include "model/segment.h"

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
    free(pricer);
}

static void make_room(Pricer *pricer, int count)
{
    if (count + 2 <= pricer->capacity)
        return;
    RESERVE(pricer->places, pricer->capacity, count + 2);
    pricer->legs = memory_resize(pricer->legs, (size_t)pricer->capacity, sizeof(Leg));
    pricer->events = memory_resize(pricer->events, (size_t)pricer->capacity, sizeof(Event));
    pricer->steps = memory_resize(pricer->steps, (size_t)pricer->capacity, sizeof(Step));
}

static void breach(Pricer *pricer, Rule rule, double excess, int stop, int load)
{
    if (pricer->breaches && (!(pricer->broken >> rule & 1) || excess > pricer->breaches[rule].excess))
        pricer->breaches[rule] = (Breach){excess, stop, load};
    pricer->broken |= 1U << rule;
}

static void check_limit(Pricer *pricer, Rule rule, int64_t value, int64_t limit, double scale)
{
    if (value > limit)
        breach(pricer, rule, (double)(value - limit) / scale, NONE, 0);
}

static void check_begun(Pricer *pricer, int vehicle, const int *visits, int count)
{
    Span begun = pricer->problem->vehicles[vehicle].begun;
    for (int i = 0; i < begun.count; i++) {
        int visit = pricer->problem->begun[begun.first + i];
        if (visit != (i < count ? visits[i] : RELOAD))
            breach(pricer, RULE_BEGUN, 1, visit, 0);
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
            breach(pricer, (Rule)__builtin_ctz(rules), 1, visits[i], 0);
    }
    return moved;
}

/* Returns the cost of overload. */
static double carry(Pricer *pricer, const ExactType *type, const int *visits, int count, int load)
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
            breach(pricer, RULE_CAPACITY, (double)excess / exact->scales.load[load], NONE, load);
        else
            over += excess;
        trip = (LoadSegment){0};
    }
    pricer->overloads[load] = over;
    return over ? type->overload_cost[load] * (double)over : 0;
}

static bool has_any(const Problem *problem, const Load *amounts, int stop)
{
    bool any = false;
    for (int load = 0; load < problem->load_count; load++)
        any |= amounts[stop * problem->load_count + load] > 0;
    return any;
}

static void check_order(Pricer *pricer, int collecting, const Visit *visits, int count)
{
    const Problem *problem = pricer->problem;
    bool delivered = false, collected = false;
    for (const Visit *visit = visits; visit < visits + count; visit++) {
        bool delivers = is_stop(*visit) && has_any(problem, problem->exact->deliveries, *visit);
        bool collects = is_stop(*visit) && has_any(problem, problem->exact->pickups, *visit);
        delivered = is_stop(*visit) && (delivered || delivers);
        if ((delivers && collected) || (collects && !delivered && collecting == COLLECT_AFTER_SOME_DELIVERY))
            breach(pricer, RULE_ORDER, 1, *visit, 0);
        collected = is_stop(*visit) && (collected || collects);
    }
}

/* A leg that a vehicle has begun takes the time that it really took. */
static void add_delays(const Problem *problem, const int *visits, int count, Leg *legs)
{
    for (int i = 0; i < count; i++) {
        if (visits[i] == RELOAD)
            continue;
        const Stop *stop = &problem->stops[visits[i]];
        legs[i].time = MAX(legs[i].time + llround(stop->delay_in * problem->exact->scales.time), 0);
        legs[i + 1].time = MAX(legs[i + 1].time + llround(stop->delay_out * problem->exact->scales.time), 0);
    }
}

static void travel(Pricer *pricer, int type_index, const int *visits, int count)
{
    const Problem *problem = pricer->problem;
    const Exact *exact = problem->exact;
    const VehicleType *type = &problem->types[type_index];
    int *places = pricer->places, reloads = 0;
    places[0] = type->start;
    for (int i = 0; i < count; i++) {
        reloads += visits[i] == RELOAD;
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
            breach(pricer, RULE_UNREACHABLE, 1, visits[MIN(i, count - 1)], 0);
    }
    pricer->quantities[TERM_DISTANCE] = sum.distance;
    pricer->quantities[TERM_DRIVING] = sum.time;
    pricer->quantities[TERM_TRAVEL] = sum.toll;
    check_limit(pricer, RULE_TRIPS, reloads + 1, type->max_trips, 1);
    check_limit(pricer, RULE_STOP_LIMIT, count - reloads, type->max_stops, 1);
    for (int i = 0; exact->uses.limits && i < LIMIT_COUNT; i++)
        check_limit(pricer, LIMITS[i].rule, pricer->quantities[LIMITS[i].quantity],
                    exact->types[type_index].limits[i], scale_of(&exact->scales, LIMITS[i].quantity));
}

/* Returns the time at which the goods of the first trip are there. */
static Ticks list_events(Pricer *pricer, int type_index, const int *visits, int count)
{
    const Problem *problem = pricer->problem;
    const Exact *exact = problem->exact;
    Ticks first_release = 0, *release = &first_release, before = 0, work = 0;
    for (int i = 0; i <= count; i++) {
        Event *event = &pricer->events[i];
        *event = (Event){.lead = before + pricer->legs[i].time, .close = ENDLESS, .late_cost = HARD};
        if (i == count)
            break;
        if (visits[i] == RELOAD) {
            event->lead += exact->types[type_index].reload_time;
            release = &event->open;
            before = 0;
            continue;
        }
        const ExactVisit *stop = &exact->visits[visits[i]];
        ExactVisit own;
        if (exact->uses.crews) {
            own = visit_for(problem, type_index, visits[i]);
            stop = &own;
        }
        event->open = stop->open;
        event->close = stop->close;
        event->late_cost = stop->late_cost;
        event->windows = stop->windows;
        *release = MAX(*release, stop->release);
        before = visit_work(problem, stop, pricer->places[i]);
        work += before;
    }
    pricer->quantities[TERM_SERVICE] = work;
    return first_release;
}

static void keep_time(Pricer *pricer, int vehicle_index, const int *visits, int count)
{
    const Problem *problem = pricer->problem;
    const Vehicle *vehicle = &problem->vehicles[vehicle_index];
    const ExactType *type = &problem->exact->types[vehicle->type];
    double scale = problem->exact->scales.time;
    Ticks release = list_events(pricer, vehicle->type, visits, count);
    Ticks earliest = MAX(release, type->shift_start), latest = ENDLESS;
    if (vehicle->begun.count) {
        earliest = latest = exact_start(problem, vehicle_index);
        check_limit(pricer, RULE_BEGUN, release, earliest, scale); /* it has left without those goods */
    }
    for (int i = 1; i < MIN(vehicle->begun.count, count); i++)
        if (visits[i - 1] == RELOAD && visits[i] != RELOAD)
            check_limit(pricer, RULE_BEGUN, pricer->events[i - 1].open,
                        problem->exact->visits[visits[i]].release, scale);
    Schedule schedule = pricer->schedule =
        schedule_route(type, pricer->events, count + 1, earliest, latest,
                       !problem->leave_early || problem->objective == OBJECTIVE_MAKESPAN);
    pricer->quantities[TERM_PAID] = schedule.end - schedule.leave;
    pricer->quantities[TERM_WAITING] = schedule.waiting;
    pricer->quantities[TERM_OVERTIME] = type->rates[TERM_OVERTIME] == HARD ? 0 : schedule.overtime;
    check_limit(pricer, RULE_SHIFT, schedule.overtime, type->max_overtime, scale);
    for (int i = 0; schedule.late && i < count; i++) {
        const Event *event = &pricer->events[i];
        if (event->late_cost == HARD && event->start > event->close)
            breach(pricer, RULE_WINDOW, (double)(event->start - event->close) / scale, visits[i], 0);
    }
}

Price route_price(Pricer *pricer, int vehicle, const int *visits, int count)
{
    const Problem *problem = pricer->problem;
    const Exact *exact = problem->exact;
    const ExactType *type = &exact->types[problem->vehicles[vehicle].type];
    pricer->broken = 0;
    pricer->skill_cost = 0;
    check_begun(pricer, vehicle, visits, count);
    if (count == 0)
        return (Price){.broken = pricer->broken};

    make_room(pricer, count);
    int moved = exact->uses.matching || exact->uses.bad_positions ? match(pricer, vehicle, visits, count) : 0;
    double cost = pricer->skill_cost * exact->scales.cost;
    for (int load = 0; load < problem->load_count; load++)
        cost += carry(pricer, type, visits, count, load);
    if (problem_type(problem, vehicle)->deliveries_first)
        check_order(pricer, problem_type(problem, vehicle)->deliveries_first, visits, count);
    if (pricer->broken && !pricer->breaches)
        return (Price){.broken = pricer->broken};
    travel(pricer, problem->vehicles[vehicle].type, visits, count);
    keep_time(pricer, vehicle, visits, count);
    pricer->quantities[TERM_FIXED] = 1;
    for (int term = 0; term < RATE_COUNT; term++)
        if (pricer->quantities[term])
            cost += type->rates[term] * (double)pricer->quantities[term];
    return (Price){pricer->broken, exact_round(cost + pricer->schedule.late_cost) + moved * exact->move_cost,
                   pricer->schedule.leave, pricer->quantities[TERM_PAID]};
}
