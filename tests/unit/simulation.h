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
    int drive[SAMPLE_VISITS + 1], work[SAMPLE_VISITS]; /* into each visit and the end; at each visit */
    double quantities[RATE_COUNT];
    Played played;
} Tour;

static inline int whole_minutes(const Sample *sample, double duration)
{
    return (int)lround(CLAMP(duration / sample->minute, -1e6, 1e6));
}

static inline int minute_of(const Sample *sample, double time)
{
    return whole_minutes(sample, time - sample->dawn);
}

static inline Road road(const Tour *tour, int from, int to)
{
    const Problem *problem = &tour->sample->problem;
    if (from == NONE || to == NONE)
        return (Road){0};
    const Matrix *matrices = problem->profiles[tour->type->profile].matrices;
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
                  whole_minutes(tour->sample, tour->type->pace * values[MATRIX_DURATION]), false};
}

/* Sets the terms of the rates, and returns their sum with the extras. */
static inline double charge(const Tour *tour, const double *quantities, double *terms)
{
    const Problem *problem = &tour->sample->problem;
    double sum = 0;
    for (int term = 0; term < RATE_COUNT; term++)
        sum += terms[term] = tour->type->rates[term] == HARD ? 0 : tour->type->rates[term] * quantities[term];
    for (int i = 0; i < problem->extra_count; i++)
        sum += tour->type->extra_rates[i] * quantities[problem->extras[i].basis];
    return sum;
}

/* To any depot means to the cheapest, and then the quickest. */
static inline Road road_home(const Tour *tour, int from)
{
    const Problem *problem = &tour->sample->problem;
    if (tour->type->end != ANY_DEPOT)
        return road(tour, from, tour->type->end);
    Road best = {0};
    double least = INFINITY, terms[TERM_COUNT];
    for (const VehicleType *other = problem->types; other < problem->types + problem->type_count; other++) {
        Road way = road(tour, from, other->start);
        double time = way.minutes * tour->sample->minute;
        double quantities[RATE_COUNT] = {[TERM_DISTANCE] = way.distance,
                                         [TERM_DRIVING] = time,
                                         [TERM_TRAVEL] = way.toll,
                                         [TERM_PAID] = time};
        double cost = way.closed ? 1e9 : charge(tour, quantities, terms) + 1e-6 * way.minutes;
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

static inline int work_at(const Tour *tour, const Stop *stop, int from)
{
    TaskTime time = {0, stop->service, stop->setup};
    for (int i = 0; i < stop->task_times.count; i++)
        if (tour->sample->problem.task_times[stop->task_times.first + i].crew == tour->type->crew)
            time = tour->sample->problem.task_times[stop->task_times.first + i];
    return whole_minutes(tour->sample, time.service + (from == stop->place ? 0 : time.setup));
}

static inline void follow_roads(Tour *tour)
{
    const VehicleType *type = tour->type;
    double *sums = tour->quantities;
    int trips = 1;
    for (int i = 0, at = type->start; i <= tour->count; i++) {
        Road way = road_home(tour, at);
        if (i < tour->count && tour->visits[i] == RELOAD) {
            way = road(tour, at, type->reload_at);
            at = type->reload_at;
            trips++;
        } else if (i < tour->count) {
            const Stop *stop = &tour->sample->problem.stops[tour->visits[i]];
            way = road(tour, at, stop->place);
            tour->work[i] = work_at(tour, stop, at);
            sums[TERM_SERVICE] += tour->work[i] * tour->sample->minute;
            at = stop->place;
        }
        tour->drive[i] = way.minutes;
        sums[TERM_DISTANCE] += way.distance;
        sums[TERM_DRIVING] += way.minutes * tour->sample->minute;
        sums[TERM_TRAVEL] += way.toll;
        forbid(&tour->played, RULE_UNREACHABLE, way.closed);
    }
    sums[TERM_FIXED] = 1;
    forbid(&tour->played, RULE_TRIPS, trips > type->max_trips);
    forbid(&tour->played, RULE_STOP_LIMIT, tour->count - (trips - 1) > type->max_stops);
    forbid(&tour->played, RULE_DISTANCE, sums[TERM_DISTANCE] > type->max_distance);
    forbid(&tour->played, RULE_DRIVING, sums[TERM_DRIVING] > type->max_driving);
}

static inline int trip_end(const Tour *tour, int first)
{
    while (first < tour->count && tour->visits[first] != RELOAD)
        first++;
    return first;
}

/* Before each stop, and after the last, it holds the deliveries still to make and the pickups made. */
static inline void weigh_trip(Tour *tour, int first, int load)
{
    const Problem *problem = &tour->sample->problem;
    double peak = 0;
    for (int next = first, end = trip_end(tour, first); next <= end; next++) {
        double aboard = 0;
        for (int i = first; i < end; i++)
            aboard += (i < next ? problem->pickups
                                : problem->deliveries)[tour->visits[i] * problem->load_count + load];
        peak = MAX(peak, aboard);
    }
    double excess = peak - tour->type->capacity[load], price = tour->type->overload_cost[load];
    forbid(&tour->played, RULE_CAPACITY, excess > 1e-9 && price == HARD);
    if (excess > 1e-9 && price != HARD)
        tour->played.terms[TERM_OVERLOAD] += price * excess;
}

static inline void match_stop(Tour *tour, int vehicle, const Stop *stop)
{
    const int *skills = tour->sample->problem.skills;
    int met = 0;
    for (int i = 0; i < stop->skills.count; i++)
        for (int j = 0; j < tour->type->skills.count; j++)
            met += skills[stop->skills.first + i] == skills[tour->type->skills.first + j];
    forbid(&tour->played, RULE_SKILL, met < stop->skills.count && stop->skill_cost == HARD);
    if (met < stop->skills.count && stop->skill_cost != HARD)
        tour->played.terms[TERM_SKILLS] += stop->skill_cost;
    forbid(&tour->played, RULE_POSITION, stop->bad_position);
 forbid(&tour->played, RULE_PIN,
           stop->pin.count && (vehicle < stop->pin.first || vehicle >= stop->pin.first + stop->pin.count));
}

static inline bool goods_are_in(const Tour *tour, int first, int clock)
{
    for (int i = first; i < trip_end(tour, first); i++)
        if (clock < minute_of(tour->sample, tour->sample->problem.stops[tour->visits[i]].release))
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

static inline Played play(const Tour *tour, int leave)
{
    const Sample *sample = tour->sample;
    const VehicleType *type = tour->type;
    Played day = tour->played;
    int clock = day.leave = leave, waited = 0;
    for (int i = 0; i < tour->count; i++) {
        clock += tour->drive[i];
        if (tour->visits[i] == RELOAD) {
            for (clock += whole_minutes(sample, type->reload_time); !goods_are_in(tour, i + 1, clock);
                 clock++)
                waited++;
        } else {
            const Stop *stop = &sample->problem.stops[tour->visits[i]];
            for (; lateness_at(sample, stop, clock) < 0; clock++)
                waited++;
            int late = lateness_at(sample, stop, clock);
            forbid(&day, RULE_WINDOW, late && stop->late_cost == HARD);
            if (stop->late_cost != HARD)
                day.terms[TERM_LATENESS] += stop->late_cost * late * sample->minute;
        }
        day.starts[i] = clock;
        clock += tour->work[i];
    }
    day.end = clock + tour->drive[tour->count];
    int overtime = MAX(day.end - minute_of(sample, type->shift_end),
                       day.end - leave - whole_minutes(sample, type->max_duration));
    forbid(&day, RULE_SHIFT, overtime > (type->rates[TERM_OVERTIME] == HARD ? 0 : whole_minutes(sample, type->max_overtime)));
    double quantities[RATE_COUNT];
    COPY(quantities, tour->quantities, RATE_COUNT);
    quantities[TERM_PAID] = (day.end - leave) * sample->minute;
    quantities[TERM_WAITING] = waited * sample->minute;
    quantities[TERM_OVERTIME] = MAX(overtime, 0) * sample->minute;
    day.cost = charge(tour, quantities, day.terms) + day.terms[TERM_OVERLOAD] + day.terms[TERM_LATENESS] +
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
           ((problem->objective == OBJECTIVE_MAKESPAN || !problem->leave_early) && day->cost < best->cost + 1e-7 &&
            day->end - day->leave < best->end - best->leave);
}

static inline Played simulate(const Sample *sample, int vehicle, const int *visits, int count)
{
    const Problem *problem = &sample->problem;
    Tour tour = {.sample = sample, .type = problem_type(problem, vehicle), .visits = visits, .count = count};
    Span begun = problem->vehicles[vehicle].begun;
    for (int i = 0; i < begun.count; i++)
        forbid(&tour.played, RULE_BEGUN, problem->begun[begun.first + i] != (i < count ? visits[i] : RELOAD));
    if (count == 0)
        return tour.played;
    follow_roads(&tour);
    for (int first = 0; first < count; first = trip_end(&tour, first) + 1)
        for (int load = 0; load < problem->load_count; load++)
            weigh_trip(&tour, first, load);
    for (int i = 0; i < count; i++)
        if (visits[i] != RELOAD)
            match_stop(&tour, vehicle, &problem->stops[visits[i]]);
    int leave = minute_of(sample, begun.count ? problem->vehicles[vehicle].left_at : tour.type->shift_start);
    if (begun.count) {
        forbid(&tour.played, RULE_BEGUN, !goods_are_in(&tour, 0, leave));
        for (int first = trip_end(&tour, 0) + 1; first < begun.count && first < count;
             first = trip_end(&tour, first) + 1)
            forbid(&tour.played, RULE_BEGUN,
                   !goods_are_in(&tour, first, minute_of(sample, problem->stops[visits[first]].release)));
        return play(&tour, leave);
    }
    while (!goods_are_in(&tour, 0, leave))
        leave++;
    Played best = play(&tour, leave);
    while (leave++ < LAST_OPENING) {
        Played day = play(&tour, leave);
        if (beats(problem, &day, &best))
            best = day;
    }
    return best;
}
