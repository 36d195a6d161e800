/* The virtual cost again, the slow and plain way. It reads only the input's values, and shares no code with
 * lib/model. This is the part that does not depend on the time of day; simulation.h has the rest. */
#pragma once

#include "sample.h"

typedef struct {
    unsigned broken; /* a bit for each Rule */
    double terms[TERM_COUNT], cost;
    double leave, end; /* minutes */
    double rested;     /* minutes, in breaks that fell due */
} Played;

typedef struct {
    double distance, toll;
    int minutes;
    bool closed;
} Road;

typedef struct {
    const Sample *sample;
    const VehicleType *type;
    int vehicle, count;
    Visit visits[SAMPLE_VISITS]; /* with the last unloading */
    int begun, earliest;         /* the number of visits that it has begun; the minute of its departure */
    double aboard[SAMPLE_VISITS + 1][MAX_LOADS]; /* on each leg */
    bool has_rides;
    int boards[SAMPLE_VISITS]; /* where a ride with a limit that ends at the visit began, or NONE */
    int legs[SAMPLE_VISITS + 1], work[SAMPLE_VISITS]; /* into each visit and the end; at each visit */
    double quantities[RATE_COUNT];
    Played played;
} Drive;

static inline int whole_minutes(const Sample *sample, double duration)
{
    return (int)lround(CLAMP(duration / sample->minute, -1e6, 1e6));
}

static inline int minute_of(const Sample *sample, double time)
{
    return whole_minutes(sample, time - sample->dawn);
}

static inline Road road(const Drive *drive, int from, int to)
{
    const Problem *problem = &drive->sample->problem;
    if (from == NONE || to == NONE)
        return (Road){0};
    const Matrix *matrices = problem->profiles[drive->type->profile].matrices;
    Place a = problem->places[from], b = problem->places[to];
    double values[MATRIX_KINDS] = {fabs(a.x - b.x) + fabs(a.y - b.y)};
    for (int kind = 0; kind < MATRIX_KINDS; kind++) {
        if (matrices[kind].present)
            values[kind] =
                matrix_get(&matrices[kind], (size_t)from * (size_t)problem->place_count + (size_t)to);
        else if (kind == MATRIX_DURATION)
            values[kind] = values[MATRIX_DISTANCE];
        if (isinf(values[kind]))
            return (Road){.closed = true};
    }
    return (Road){values[MATRIX_DISTANCE], values[MATRIX_COST],
                  whole_minutes(drive->sample, drive->type->pace * values[MATRIX_DURATION]), false};
}

/* Sets the terms of the rates, and returns their sum with the extras. */
static inline double charge(const Drive *drive, const double *quantities, double *terms)
{
    const Problem *problem = &drive->sample->problem;
    double sum = 0;
    for (int term = 0; term < RATE_COUNT; term++)
        sum += terms[term] =
            drive->type->rates[term] == HARD ? 0 : drive->type->rates[term] * quantities[term];
    for (int i = 0; i < problem->extra_count; i++)
        sum += drive->type->extra_rates[i] * quantities[problem->extras[i].basis];
    return sum;
}

/* To any depot means to the cheapest, and then the quickest. */
static inline Road road_home(const Drive *drive, int from)
{
    const Problem *problem = &drive->sample->problem;
    if (drive->type->end != ANY_DEPOT)
        return road(drive, from, drive->type->end);
    Road best = {0};
    double least = INFINITY, terms[TERM_COUNT];
    for (const VehicleType *other = problem->types; other < problem->types + problem->type_count; other++) {
        Road way = road(drive, from, other->start);
        double time = way.minutes * drive->sample->minute;
        double quantities[RATE_COUNT] = {[TERM_DISTANCE] = way.distance,
                                         [TERM_DRIVING] = time,
                                         [TERM_TRAVEL] = way.toll,
                                         [TERM_PAID] = time};
        double cost = way.closed ? 1e9 : charge(drive, quantities, terms) + 1e-6 * way.minutes;
        if (other->start != NONE && cost < least - 1e-9) {
            least = cost;
            best = way;
        }
    }
    return best;
}

static inline void forbid(Played *played, Rule rule, bool happened)
{
    played->broken |= (unsigned)happened << rule;
}

static inline int work_at(const Drive *drive, const Stop *stop, int from)
{
    TaskTime time = {0, stop->service, stop->setup};
    for (int i = 0; i < stop->task_times.count; i++)
        if (drive->sample->problem.task_times[stop->task_times.first + i].crew == drive->type->crew)
            time = drive->sample->problem.task_times[stop->task_times.first + i];
    return whole_minutes(drive->sample, time.service + (from == stop->place ? 0 : time.setup));
}

static inline const Stop *stop_at(const Drive *drive, int index)
{
    return &drive->sample->problem.stops[drive->visits[index]];
}

/* NULL for a reload at the vehicle's own depot. */
static inline const Site *site_at(const Drive *drive, int index)
{
    Visit visit = drive->visits[index];
    return visit == RELOAD ? NULL : &drive->sample->problem.sites[site_of_reload(visit)];
}

static inline bool may_reload(const Problem *problem, const VehicleType *type, Visit reload)
{
    for (int i = 0; i < type->reload_sites.count; i++)
        if (problem->site_lists[type->reload_sites.first + i] == site_of_reload(reload))
            return true;
    return reload == RELOAD && type->reload_at != NONE;
}

static inline void follow_roads(Drive *drive)
{
    const VehicleType *type = drive->type;
    double *sums = drive->quantities;
    int trips = 0, stops = 0;
    for (int i = 0, at = type->start; i <= drive->count; i++) {
        Road way = road_home(drive, at);
        if (i < drive->count && !is_stop(drive->visits[i])) {
            const Site *site = site_at(drive, i);
            way = road(drive, at, site ? site->place : type->reload_at);
            at = site ? site->place : type->reload_at;
            drive->work[i] = whole_minutes(drive->sample, type->reload_time + (site ? site->service : 0));
            forbid(&drive->played, RULE_SITE,
                   type->max_trips > 1 && !may_reload(&drive->sample->problem, type, drive->visits[i]));
        } else if (i < drive->count) {
            const Stop *stop = stop_at(drive, i);
            stops++;
            trips += !i || !is_stop(drive->visits[i - 1]);
            way = road(drive, at, stop->place);
            drive->work[i] = work_at(drive, stop, at);
            sums[TERM_SERVICE] += drive->work[i] * drive->sample->minute;
            at = stop->place;
        }
        drive->legs[i] = way.minutes;
        sums[TERM_DISTANCE] += way.distance;
        sums[TERM_DRIVING] += way.minutes * drive->sample->minute;
        sums[TERM_TRAVEL] += way.toll;
        forbid(&drive->played, RULE_UNREACHABLE, way.closed);
    }
    sums[TERM_FIXED] = 1;
    forbid(&drive->played, RULE_TRIPS, trips > type->max_trips);
    forbid(&drive->played, RULE_STOP_LIMIT, stops > type->max_stops);
    forbid(&drive->played, RULE_DISTANCE, sums[TERM_DISTANCE] > type->max_distance);
    forbid(&drive->played, RULE_DRIVING, sums[TERM_DRIVING] > type->max_driving);
}

static inline int trip_end(const Drive *drive, int first)
{
    while (first < drive->count && is_stop(drive->visits[first]))
        first++;
    return first;
}

/* Before each stop, and after the last, it holds the depot's goods that are still to be delivered, and what
 * it has collected and not delivered. */
static inline void weigh_trip(Drive *drive, int first, int load)
{
    const Problem *problem = &drive->sample->problem;
    double peak = 0;
    for (int next = first, end = trip_end(drive, first); next <= end; next++) {
        double aboard = 0;
        for (int i = first; i < end; i++) {
            int at = drive->visits[i] * problem->load_count + load;
            if (stop_at(drive, i)->kind == STOP_DELIVERY)
                aboard -= i < next ? problem->deliveries[at] : 0;
            else
                aboard += i < next ? problem->pickups[at] : problem->deliveries[at];
        }
        drive->aboard[next][load] = aboard;
        peak = MAX(peak, aboard);
    }
    double excess = peak - drive->type->capacity[load], price = drive->type->overload_cost[load];
    forbid(&drive->played, RULE_CAPACITY, excess > 1e-9 && price == HARD);
    if (excess > 1e-9 && price != HARD)
        drive->played.terms[TERM_OVERLOAD] += price * excess;
}

static inline bool carries(const Problem *problem, const double *amounts, int stop)
{
    double sum = 0;
    for (int load = 0; load < problem->load_count; load++)
        sum += amounts[stop * problem->load_count + load];
    return sum > 0;
}

static inline void order_trip(Drive *drive, int first)
{
    const Problem *problem = &drive->sample->problem;
    int last_delivery = NONE, first_collection = INT_MAX;
    for (int i = first; i < trip_end(drive, first); i++) {
        last_delivery =
            stop_at(drive, i)->kind == STOP_JOB && carries(problem, problem->deliveries, drive->visits[i])
                ? i
                : last_delivery;
        first_collection = carries(problem, problem->pickups, drive->visits[i]) ? MIN(first_collection, i)
                                                                                : first_collection;
    }
    forbid(&drive->played, RULE_ORDER, drive->type->deliveries_first && first_collection < last_delivery);
    forbid(&drive->played, RULE_ORDER,
           drive->type->deliveries_first == COLLECT_AFTER_SOME_DELIVERY && last_delivery == NONE &&
               first_collection < INT_MAX);
}

static inline void match_stop(Drive *drive, int vehicle, const Stop *stop)
{
    const int *skills = drive->sample->problem.skills;
    int met = 0;
    for (int i = 0; i < stop->skills.count; i++)
        for (int j = 0; j < drive->type->skills.count; j++)
            met += skills[stop->skills.first + i] == skills[drive->type->skills.first + j];
    forbid(&drive->played, RULE_SKILL, met < stop->skills.count && stop->skill_cost == HARD);
    if (met < stop->skills.count && stop->skill_cost != HARD)
        drive->played.terms[TERM_SKILLS] += stop->skill_cost;
    forbid(&drive->played, RULE_POSITION, stop->bad_position);
    forbid(&drive->played, RULE_PIN,
           stop->pin.count && (vehicle < stop->pin.first || vehicle >= stop->pin.first + stop->pin.count));
}

/* The minute from which the trip's goods are all there. */
static inline int goods_come(const Drive *drive, int first)
{
    int last = INT_MIN;
    for (int i = first; i < trip_end(drive, first); i++)
        last = MAX(last, minute_of(drive->sample, stop_at(drive, i)->release));
    return last;
}

static inline void pair_up(Drive *drive, int first)
{
    int open = 0;
    for (int i = first; i < trip_end(drive, first); i++) {
        const Stop *stop = stop_at(drive, i);
        int before = first;
        while (before < i && drive->visits[before] != stop->partner)
            before++;
        open += stop->kind == STOP_PICKUP ? 1 : stop->kind == STOP_DELIVERY ? -1 : 0;
        forbid(&drive->played, RULE_PAIR, stop->kind == STOP_DELIVERY && before == i);
        if (stop->max_ride < INFINITY && before < i) {
            drive->has_rides = true;
            drive->boards[i] = before;
        }
    }
    forbid(&drive->played, RULE_PAIR, open);
}

static inline void keep_to_begun(Drive *drive, int count)
{
    const Problem *problem = &drive->sample->problem;
    const Vehicle *vehicle = &problem->vehicles[drive->vehicle];
    const Visit *begun = problem->begun + vehicle->begun.first;
    drive->begun = vehicle->begun.count;
    drive->earliest = minute_of(drive->sample, drive->begun ? vehicle->left_at : drive->type->shift_start);
    for (int i = 0; i < drive->begun; i++) {
        bool returns =
            i + 1 == drive->begun && !is_stop(begun[i]) && (i >= count || !is_stop(drive->visits[i]));
        forbid(&drive->played, RULE_BEGUN, !returns && (i >= count || begun[i] != drive->visits[i]));
    }
    for (int first = 0; first < drive->begun && first < count; first = trip_end(drive, first) + 1)
        forbid(&drive->played, RULE_BEGUN,
               goods_come(drive, first) >
                   (first ? minute_of(drive->sample, stop_at(drive, first)->release) : drive->earliest));
    if (!drive->begun)
        drive->earliest = MAX(drive->earliest, goods_come(drive, 0));
}

/* Whether the last trip ends with goods aboard that must be unloaded. */
static inline bool ends_loaded(const Problem *problem, const Route *route)
{
    bool loaded = false;
    for (const Visit *visit = route->visits; visit < route->visits + route->count; visit++)
        loaded = is_stop(*visit) && (loaded || (problem->stops[*visit].kind == STOP_JOB &&
                                                carries(problem, problem->pickups, *visit)));
    return loaded && problem_type(problem, route->vehicle)->unload_last;
}

/* `unloading` is the reload that ends the route, if it ends loaded. The route is not empty. */
static inline void drive_open(Drive *drive, const Sample *sample, const Route *route, Visit unloading)
{
    const Problem *problem = &sample->problem;
    *drive = (Drive){.sample = sample,
                     .vehicle = route->vehicle,
                     .type = problem_type(problem, route->vehicle),
                     .count = route->count};
    COPY(drive->visits, route->visits, route->count);
    if (ends_loaded(problem, route))
        drive->visits[drive->count++] = unloading;
    for (int i = 0; i < drive->count; i++)
        drive->boards[i] = NONE;
    keep_to_begun(drive, route->count);
    follow_roads(drive);
    for (int first = 0; first < route->count; first = trip_end(drive, first) + 1) {
        order_trip(drive, first);
        pair_up(drive, first);
        for (int load = 0; load < problem->load_count; load++)
            weigh_trip(drive, first, load);
    }
    for (int i = 0; i < drive->count; i++)
        if (is_stop(drive->visits[i]))
            match_stop(drive, route->vehicle, stop_at(drive, i));
}
