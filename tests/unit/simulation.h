/* The virtual cost again, the slow and plain way: a day is played by the minute, once for every minute at
 * which the vehicle could leave. It reads only the input's values, and shares no code with lib/model. */
#pragma once

#include "sample.h"

typedef struct {
    unsigned broken; /* a bit for each Rule */
    double terms[TERM_COUNT], cost;
    int leave, end, starts[SAMPLE_VISITS]; /* minutes; a reload starts when the vehicle leaves again */
} Played;

typedef struct {
    double distance, toll;
    int minutes;
    bool closed;
} Road;

/* What does not depend on the time of day. */
typedef struct {
    const Sample *sample;
    const VehicleType *type;
    const int *visits;
    int count;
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

static inline void follow_roads(Drive *drive)
{
    const VehicleType *type = drive->type;
    double *sums = drive->quantities;
    int trips = 1;
    for (int i = 0, at = type->start; i <= drive->count; i++) {
        Road way = road_home(drive, at);
        if (i < drive->count && drive->visits[i] == RELOAD) {
            way = road(drive, at, type->reload_at);
            at = type->reload_at;
            trips++;
        } else if (i < drive->count) {
            const Stop *stop = &drive->sample->problem.stops[drive->visits[i]];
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
    forbid(&drive->played, RULE_STOP_LIMIT, drive->count - (trips - 1) > type->max_stops);
    forbid(&drive->played, RULE_DISTANCE, sums[TERM_DISTANCE] > type->max_distance);
    forbid(&drive->played, RULE_DRIVING, sums[TERM_DRIVING] > type->max_driving);
}

static inline int trip_end(const Drive *drive, int first)
{
    while (first < drive->count && drive->visits[first] != RELOAD)
        first++;
    return first;
}

/* Before each stop, and after the last, it holds the deliveries still to make and the pickups made. */
static inline void weigh_trip(Drive *drive, int first, int load)
{
    const Problem *problem = &drive->sample->problem;
    double peak = 0;
    for (int next = first, end = trip_end(drive, first); next <= end; next++) {
        double aboard = 0;
        for (int i = first; i < end; i++)
            aboard += (i < next ? problem->pickups
                                : problem->deliveries)[drive->visits[i] * problem->load_count + load];
        peak = MAX(peak, aboard);
    }
    double excess = peak - drive->type->capacity[load], price = drive->type->overload_cost[load];
    forbid(&drive->played, RULE_CAPACITY, excess > 1e-9 && price == HARD);
    if (excess > 1e-9 && price != HARD)
        drive->played.terms[TERM_OVERLOAD] += price * excess;
}

static inline bool carries(const Drive *drive, const double *amounts, int index)
{
    const Problem *problem = &drive->sample->problem;
    double sum = 0;
    for (int load = 0; load < problem->load_count; load++)
        sum += amounts[drive->visits[index] * problem->load_count + load];
    return sum > 0;
}

static inline void order_trip(Drive *drive, int first)
{
    const Problem *problem = &drive->sample->problem;
    int last_delivery = NONE, first_collection = INT_MAX;
    for (int i = first; i < trip_end(drive, first); i++) {
        last_delivery = carries(drive, problem->deliveries, i) ? i : last_delivery;
        first_collection = carries(drive, problem->pickups, i) ? MIN(first_collection, i) : first_collection;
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

static inline bool goods_are_in(const Drive *drive, int first, int clock)
{
    for (int i = first; i < trip_end(drive, first); i++)
        if (clock < minute_of(drive->sample, drive->sample->problem.stops[drive->visits[i]].release))
            return false;
    return true;
}

/* Negative while the stop is shut and will open again; else the minutes since it last closed, or 0. */
static inline int lateness_at(const Sample *sample, const Stop *stop, int clock)
{
    int late = 0;
    for (int i = 0; i < stop->windows.count; i++) {
        Window window = sample->problem.windows[stop->windows.first + i];
        late = clock - minute_of(sample, window.close);
        if (late <= 0)
            return clock >= minute_of(sample, window.open) ? 0 : -1;
    }
    return late;
}

static inline Played play(const Drive *drive, int leave)
{
    const Sample *sample = drive->sample;
    const VehicleType *type = drive->type;
    Played day = drive->played;
    int clock = day.leave = leave, waited = 0;
    for (int i = 0; i < drive->count; i++) {
        clock += drive->legs[i];
        if (drive->visits[i] == RELOAD) {
            for (clock += whole_minutes(sample, type->reload_time); !goods_are_in(drive, i + 1, clock);
                 clock++)
                waited++;
        } else {
            const Stop *stop = &sample->problem.stops[drive->visits[i]];
            for (; lateness_at(sample, stop, clock) < 0; clock++)
                waited++;
            int late = lateness_at(sample, stop, clock);
            forbid(&day, RULE_WINDOW, late && stop->late_cost == HARD);
            if (stop->late_cost != HARD)
                day.terms[TERM_LATENESS] += stop->late_cost * late * sample->minute;
        }
        day.starts[i] = clock;
        clock += drive->work[i];
    }
    day.end = clock + drive->legs[drive->count];
    int overtime = MAX(day.end - minute_of(sample, type->shift_end),
                       day.end - leave - whole_minutes(sample, type->max_duration));
    forbid(&day, RULE_SHIFT,
           overtime > (type->rates[TERM_OVERTIME] == HARD ? 0 : whole_minutes(sample, type->max_overtime)));
    double quantities[RATE_COUNT];
    COPY(quantities, drive->quantities, RATE_COUNT);
    quantities[TERM_PAID] = (day.end - leave) * sample->minute;
    quantities[TERM_WAITING] = waited * sample->minute;
    quantities[TERM_OVERTIME] = MAX(overtime, 0) * sample->minute;
    day.cost = charge(drive, quantities, day.terms) + day.terms[TERM_OVERLOAD] + day.terms[TERM_LATENESS] +
               day.terms[TERM_SKILLS];
    return day;
}

/* The shorter day wins a tie in cost, unless vehicles are to leave early. */
static inline bool beats(const Problem *problem, const Played *day, const Played *best)
{
    unsigned timing = 1U << RULE_WINDOW | 1U << RULE_SHIFT;
    if ((day->broken | best->broken) & timing)
        return !(day->broken & timing);
    return day->cost < best->cost - 1e-7 ||
           ((problem->objective == OBJECTIVE_MAKESPAN || !problem->leave_early) &&
            day->cost < best->cost + 1e-7 && day->end - day->leave < best->end - best->leave);
}

static inline Played simulate(const Sample *sample, int vehicle, const int *visits, int count)
{
    const Problem *problem = &sample->problem;
    Drive drive = {
        .sample = sample, .type = problem_type(problem, vehicle), .visits = visits, .count = count};
    Span begun = problem->vehicles[vehicle].begun;
    for (int i = 0; i < begun.count; i++)
        forbid(&drive.played, RULE_BEGUN,
               problem->begun[begun.first + i] != (i < count ? visits[i] : RELOAD));
    if (count == 0)
        return drive.played;
    follow_roads(&drive);
    for (int first = 0; first < count; first = trip_end(&drive, first) + 1) {
        order_trip(&drive, first);
        for (int load = 0; load < problem->load_count; load++)
            weigh_trip(&drive, first, load);
    }
    for (int i = 0; i < count; i++)
        if (visits[i] != RELOAD)
            match_stop(&drive, vehicle, &problem->stops[visits[i]]);
    int leave = minute_of(sample, begun.count ? problem->vehicles[vehicle].left_at : drive.type->shift_start);
    if (begun.count) {
        forbid(&drive.played, RULE_BEGUN, !goods_are_in(&drive, 0, leave));
        for (int first = trip_end(&drive, 0) + 1; first < begun.count && first < count;
             first = trip_end(&drive, first) + 1)
            forbid(&drive.played, RULE_BEGUN,
                   !goods_are_in(&drive, first, minute_of(sample, problem->stops[visits[first]].release)));
        return play(&drive, leave);
    }
    while (!goods_are_in(&drive, 0, leave))
        leave++;
    Played best = play(&drive, leave);
    while (leave++ < LAST_OPENING) {
        Played day = play(&drive, leave);
        if (beats(problem, &day, &best))
            best = day;
    }
    return best;
}
