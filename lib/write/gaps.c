#include "write/gaps.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "model/travel.h"

static Window span_of_windows(const Problem *problem, int visit)
{
    Span span = visit == RELOAD ? (Span){0} : problem->stops[visit].windows;
    if (!span.count)
        return (Window){0, INFINITY};
    return (Window){problem->windows[span.first].open, problem->windows[span.first + span.count - 1].close};
}

static double cost_of(const Problem *problem, int type, Leg leg)
{
    return leg.unreachable ? 0 : travel_cost(problem, type, leg) / problem->exact->scales.cost;
}

static void time_gaps(const Problem *problem, const Tour *tour, Gap *gaps)
{
    const Vehicle *vehicle = &problem->vehicles[tour->vehicle];
    const Step *steps = tour->steps;
    int count = tour->step_count - 1;
    double time = vehicle->begun.count ? vehicle->left_at : problem->types[vehicle->type].shift_start;
    for (int i = 0; i < count; i++) {
        if (steps[i].visit != RELOAD)
            time = MAX(time, span_of_windows(problem, steps[i].visit).open);
        time += steps[i].setup + steps[i].service;
        for (int j = i + 1; steps[i].visit == RELOAD && steps[j].visit != RELOAD; j++)
            time = MAX(time, problem->stops[steps[j].visit].release);
        gaps[i].departure = time;
        gaps[i].next_arrival = time += steps[i + 1].driving - steps[i].driving;
    }
    double deadline = INFINITY, busy = 0;
    for (int i = count - 1; i >= 0; i--) {
        const Step *next = &steps[i + 1];
        double lead = i + 1 < count ? next->setup + next->service + next[1].driving - next->driving : 0;
        deadline -= lead;
        busy += lead;
        if (next->visit != RELOAD && problem->stops[next->visit].late_cost == HARD)
            deadline = MIN(deadline, span_of_windows(problem, next->visit).close);
        gaps[i].next_deadline = deadline;
        gaps[i].later_waiting = time - gaps[i].next_arrival - busy;
        gaps[i].end = time;
    }
}

static void load_gaps(Arena *arena, int loads, const Tour *tour, Gap *gaps)
{
    const Step *steps = tour->steps;
    int count = tour->step_count - 1;
    double *before = ARENA_NEW(arena, double, count *loads), *after = ARENA_NEW(arena, double, count *loads);
    for (int i = 0, j = count - 1; i < count; i++, j--) {
        gaps[i].loads_before = &before[i * loads];
        gaps[j].loads_after = &after[j * loads];
        for (int load = 0; load < loads; load++) {
            before[i * loads + load] =
                MAX(steps[i].load[load], steps[i].visit == RELOAD ? 0 : before[(i - 1) * loads + load]);
            after[j * loads + load] =
                MAX(steps[j].load[load], steps[j + 1].visit == RELOAD ? 0 : after[(j + 1) * loads + load]);
        }
    }
}

static void fill_gaps(Gaps *all, const Tour *tour, Gap *gaps)
{
    const Problem *problem = all->problem;
    int type = problem->vehicles[tour->vehicle].type;
    double left_at = INFINITY;
    for (int i = 0; i + 1 < tour->step_count; i++) {
        if (tour->steps[i].visit == RELOAD)
            left_at = i < problem->vehicles[tour->vehicle].begun.count ? tour->steps[i].departure : INFINITY;
        Leg leg = travel_leg(problem, type, tour->steps[i].place, tour->steps[i + 1].place);
        gaps[i] =
            (Gap){.tour = tour, .at = i, .leg_cost = cost_of(problem, type, leg), .trip_left_at = left_at};
    }
    time_gaps(problem, tour, gaps);
    load_gaps(&all->arena, problem->load_count, tour, gaps);
}

static void add_idle_gaps(Gaps *gaps)
{
    const Exact *exact = gaps->problem->exact;
    gaps->idle = ARENA_NEW(&gaps->arena, Gap, exact->kind_count);
    for (int kind = 0; kind < exact->kind_count; kind++) {
        const int *vehicle = &exact->kind_vehicles[exact->kinds[kind].first];
        for (int i = 1; i < exact->kinds[kind].count && gaps->of_vehicle[*vehicle].count; i++)
            vehicle++;
        Step *steps = ARENA_NEW(&gaps->arena, Step, 2);
        steps[0] = (Step){.visit = RELOAD, .place = problem_type(gaps->problem, *vehicle)->start};
        steps[1] = (Step){.visit = RELOAD, .place = NONE};
        Tour *tour = ARENA_NEW(&gaps->arena, Tour, 1);
        *tour = (Tour){.vehicle = *vehicle, .steps = steps, .step_count = 2};
        fill_gaps(gaps, tour, &gaps->idle[kind]);
    }
}

static uint64_t spread_bits(double value)
{
    uint64_t bits = (uint64_t)CLAMP(value, 0.0, 65535.0);
    bits = (bits | bits << 8) & 0x00ff00ff;
    bits = (bits | bits << 4) & 0x0f0f0f0f;
    bits = (bits | bits << 2) & 0x33333333;
    return (bits | bits << 1) & 0x55555555;
}

/* Morton's order. */
uint64_t gaps_curve_key(const Gaps *gaps, int place, int index)
{
    Place at = gaps->problem->sketch[place];
    return (spread_bits((at.x - gaps->corner.x) / gaps->cell) |
            spread_bits((at.y - gaps->corner.y) / gaps->cell) << 1)
               << 32 |
           (uint64_t)index;
}

static int ascending(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

void gaps_sort_keys(uint64_t *keys, int count)
{
    qsort(keys, (size_t)count, sizeof *keys, ascending);
}

static void order_by_curve(Gaps *gaps)
{
    const Problem *problem = gaps->problem;
    Place high = gaps->corner = problem->sketch[0];
    for (const Place *at = problem->sketch; at < problem->sketch + problem->place_count; at++) {
        gaps->corner = (Place){MIN(gaps->corner.x, at->x), MIN(gaps->corner.y, at->y), 0};
        high = (Place){MAX(high.x, at->x), MAX(high.y, at->y), 0};
    }
    gaps->cell = MAX(MAX(high.x - gaps->corner.x, high.y - gaps->corner.y), 1e-300) / 65535;
    gaps->curve = ARENA_NEW(&gaps->arena, uint64_t, gaps->gap_count);
    for (int i = 0; i < gaps->gap_count; i++) {
        const Step *step = &gaps->gaps[i].tour->steps[gaps->gaps[i].at];
        gaps->curve[i] = gaps_curve_key(gaps, step[step->visit == RELOAD].place, i);
    }
    gaps_sort_keys(gaps->curve, gaps->gap_count);
}

Gaps gaps_new(const Report *report)
{
    const Problem *problem = report->problem;
    Gaps gaps = {.problem = problem, .pricer = pricer_new(problem)};
    int most = report->totals.stops + report->totals.trips;
    gaps.gaps = ARENA_NEW(&gaps.arena, Gap, most);
    gaps.visits = ARENA_NEW(&gaps.arena, int, most + 2);
    gaps.of_vehicle = ARENA_NEW(&gaps.arena, Span, problem->vehicle_count);
    for (const Tour *tour = report->tours; tour < report->tours + report->tour_count; tour++) {
        gaps.of_vehicle[tour->vehicle] = (Span){gaps.gap_count, tour->step_count - 1};
        fill_gaps(&gaps, tour, &gaps.gaps[gaps.gap_count]);
        gaps.gap_count += tour->step_count - 1;
    }
    add_idle_gaps(&gaps);
    order_by_curve(&gaps);
    return gaps;
}

void gaps_free(Gaps *gaps)
{
    pricer_free(gaps->pricer);
    arena_free(&gaps->arena);
}

int gaps_find_on_curve(const Gaps *gaps, int stop)
{
    uint64_t position = gaps_curve_key(gaps, gaps->problem->stops[stop].place, 0);
    int low = 0, high = gaps->gap_count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (gaps->curve[middle] < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool gap_allows(const Problem *problem, const Gap *gap, Shape shape, int stop)
{
    const Tour *tour = gap->tour;
    if (gap->at + (shape == SHAPE_LAST_TRIP) < problem->vehicles[tour->vehicle].begun.count)
        return false;
    if (shape == SHAPE_IN_TRIP)
        return problem->stops[stop].release <= gap->trip_left_at * (1 + 1e-12);
    return tour->totals.stops && tour->totals.trips < problem_type(problem, tour->vehicle)->max_trips &&
           (shape == SHAPE_TRIP_BEFORE ? tour->steps[gap->at].visit == RELOAD
                                       : gap->at == tour->step_count - 2);
}

static void exceed(Way *way, Rule rule, double value, double limit, int stop, int load)
{
    double excess = value - limit;
    if (excess > 1e-9 * fabs(limit) && excess > way->breaches[rule].excess) {
        way->broken |= 1U << rule;
        way->breaches[rule] = (Breach){excess, stop, load};
    }
}

static void estimate_loads(const Problem *problem, const VehicleType *type, Way *way, int stop)
{
    for (int load = 0, at = stop * problem->load_count; load < problem->load_count; load++, at++) {
        double before = way->shape == SHAPE_IN_TRIP ? way->gap->loads_before[load] : 0;
        double after = way->shape == SHAPE_IN_TRIP ? way->gap->loads_after[load] : 0;
        double peak = MAX(before + problem->deliveries[at], after + problem->pickups[at]);
        if (type->overload_cost[load] == HARD)
            exceed(way, RULE_CAPACITY, peak, type->capacity[load], NONE, load);
        else
            way->cost +=
                type->overload_cost[load] * MAX(peak - MAX(type->capacity[load], MAX(before, after)), 0.0);
    }
}

/* `lead` is the time from the gap's start to the stop, and `tail` from the stop to its end. */
static void estimate_times(const Problem *problem, const VehicleType *type, Way *way, int index, double lead,
                           double tail)
{
    const Gap *gap = way->gap;
    const Stop *stop = &problem->stops[index];
    Window window = span_of_windows(problem, index);
    double start = MAX(MAX(gap->departure, stop->release) + lead, window.open);
    Task task = route_task(problem, type->crew, index);
    bool is_there = gap->tour->steps[gap->at].place == stop->place;
    double work = (double)(task.service + (is_there ? 0 : task.setup)) / problem->exact->scales.time;
    double next_arrival = start + work + tail;
    if (stop->late_cost == HARD)
        exceed(way, RULE_WINDOW, start, window.close, index, 0);
    else if (start > window.close)
        way->cost += stop->late_cost * (start - window.close);
    exceed(way, RULE_WINDOW, next_arrival, gap->next_deadline, NONE, 0);

    double end = gap->end + MAX(next_arrival - gap->next_arrival - gap->later_waiting, 0.0);
    double busier = lead + work + tail - (gap->next_arrival - gap->departure);
    double longer = MAX(busier - gap->tour->totals.waiting, 0.0);
    way->cost += type->rates[TERM_PAID] * longer + type->rates[TERM_SERVICE] * work;
    if (type->rates[TERM_OVERTIME] == HARD) {
        exceed(way, RULE_SHIFT, end, type->shift_end, NONE, 0);
        exceed(way, RULE_SHIFT, gap->tour->totals.duration + longer, type->max_duration, NONE, 0);
    } else if (end > type->shift_end) {
        way->cost += type->rates[TERM_OVERTIME] * (end - MAX(gap->end, type->shift_end));
    }
}

Way way_estimate(const Problem *problem, const Gap *gap, Shape shape, int stop)
{
    const Tour *tour = gap->tour;
    const Step *step = &tour->steps[gap->at];
    const Scales *scales = &problem->exact->scales;
    int type_index = problem->vehicles[tour->vehicle].type, place = problem->stops[stop].place;
    const VehicleType *type = &problem->types[type_index];
    int next = gap->at == tour->step_count - 2 ? travel_end(problem, type_index, place) : step[1].place;
    int places[SHAPE_COUNT][4] = {{step->place, place, next},
                                  {step->place, place, type->reload_at, next},
                                  {step->place, type->reload_at, place, next}};
    Leg legs[3];
    int leg_count = shape == SHAPE_IN_TRIP ? 2 : 3, legs_before = shape == SHAPE_LAST_TRIP ? 2 : 1;
    travel_legs(problem, type_index, places[shape], leg_count, legs);

    Way way = {gap, shape, .cost = tour->totals.stops ? -gap->leg_cost : type->rates[TERM_FIXED]};
    double distance = tour->totals.distance - (step[1].distance - step->distance), times[2] = {0};
    for (int i = 0; i < leg_count; i++) {
        way.cost += cost_of(problem, type_index, legs[i]);
        distance += (double)legs[i].distance / scales->length;
        times[i >= legs_before] += (double)legs[i].time / scales->time;
        exceed(&way, RULE_UNREACHABLE, legs[i].unreachable, 0, stop, 0);
    }
    double driving = tour->totals.driving - (step[1].driving - step->driving) + times[0] + times[1];
    exceed(&way, RULE_DISTANCE, distance, type->max_distance, NONE, 0);
    exceed(&way, RULE_DRIVING, driving, type->max_driving, NONE, 0);
    exceed(&way, RULE_STOP_LIMIT, tour->totals.stops + 1, type->max_stops, NONE, 0);
    if (shape != SHAPE_IN_TRIP)
        times[shape == SHAPE_TRIP_BEFORE] += type->reload_time;
    estimate_loads(problem, type, &way, stop);
    estimate_times(problem, type, &way, stop, times[0], times[1]);
    if (problem->stops[stop].skill_cost != HARD && !route_has_skills(problem, tour->vehicle, stop))
        way.cost += problem->stops[stop].skill_cost;
    return way;
}

void way_price(Gaps *gaps, Way *way, int stop)
{
    const Tour *tour = way->gap->tour;
    int count = 0;
    for (int i = 0; i + 1 < tour->step_count; i++) {
        if (i > 0)
            gaps->visits[count++] = tour->steps[i].visit;
        if (i != way->gap->at)
            continue;
        if (way->shape == SHAPE_LAST_TRIP)
            gaps->visits[count++] = RELOAD;
        gaps->visits[count++] = stop;
        if (way->shape == SHAPE_TRIP_BEFORE)
            gaps->visits[count++] = RELOAD;
    }
    Bill bill = route_bill(gaps->pricer, tour->vehicle, gaps->visits, count);
    way->exact = true;
    way->broken = bill.price.broken;
    way->cost = bill.cost - tour->totals.cost;
    COPY(way->breaches, bill.breaches, RULE_COUNT);
}
