/* Small random problems with random mixes of every rule. All times are whole minutes, so that
 * simulation.h can try each one, and ties and exact fits are common. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "base/random.h"
#include "model/matrix.h"
#include "model/plan.h"

enum { SAMPLE_STOPS = 64, SAMPLE_VISITS = 2 * SAMPLE_STOPS, SAMPLE_VEHICLES = 8 };
enum { SAMPLE_SITES = 2, SAMPLE_BREAKS = 2 /* of one vehicle */ };
enum { LAST_OPENING = 150 }; /* no window opens, and no goods come, after this minute */

typedef enum {
    HAS_WINDOWS,
    HAS_SEVERAL,
    HAS_LATENESS,
    HAS_SHIFTS,
    HAS_DURATIONS,
    HAS_OVERTIME,
    HAS_PAID,
    HAS_WAITING,
    HAS_RATES,
    HAS_FIXED,
    HAS_LOADS,
    HAS_PICKUPS,
    HAS_OVERLOAD,
    HAS_TRIPS,
    HAS_RELEASES,
    HAS_SETUPS,
    HAS_CREWS,
    HAS_SKILLS,
    HAS_PINS,
    HAS_LIMITS,
    HAS_OPTIONAL,
    HAS_PRIORITIES,
    HAS_DEPOTS,
    HAS_ENDS,
    HAS_MATRICES,
    HAS_GAPS,
    HAS_TOLLS,
    HAS_MAKESPAN,
    HAS_BEGUN,
    HAS_EARLY_LEAVING,
    HAS_BAD_POSITIONS,
    HAS_DELIVERIES_FIRST,
    HAS_PAIRS, /* from here on, the rules of particular trades */
    HAS_RIDES,
    HAS_GROUPS,
    HAS_SITES,
    HAS_UNLOADING,
    HAS_BREAKS,
    HAS_RESTS,
    HAS_DAYS,
    HAS_FEWEST_VEHICLES,
    FEATURE_COUNT
} Trait;

/* The rules of trades that a test's random mixes may have: a bit for each Trait. */
#define ALL_TRADES (~0ULL << HAS_PAIRS)
#ifndef SAMPLE_TRADES
#define SAMPLE_TRADES 0
#endif

/* The most of each. */
typedef struct {
    int stops, vehicles, profiles, loads, windows;
    uint64_t features; /* 0 for a random mix */
} Shape;

typedef struct {
    Problem problem;
    Random random;
    uint64_t features;
    Shape shape;
    double minute, dawn; /* in the problem's units: a minute, and the time of minute 0 */
    int depots;
} Sample;

/* The environment can ask for a longer run, or for one seed again: PROBLEMS=1 FIRST_SEED=7 */
static inline int setting(const char *name, int otherwise)
{
    const char *value = getenv(name);
    return value ? (int)strtol(value, NULL, 10) : otherwise;
}
#define EACH_SEED(seed, problems)                                                                  \
    for (int seed = setting("FIRST_SEED", 1), seed##_end = (seed) + setting("PROBLEMS", problems); \
         (seed) < seed##_end; (seed)++)

static inline int pick(Sample *sample, int low, int high)
{
    return low + random_below(&sample->random, high - low + 1);
}

static inline bool has(const Sample *sample, Trait feature)
{
    return sample->features >> feature & 1;
}

/* Whether one stop or vehicle gets a feature that the problem has. */
static inline bool gets(Sample *sample, Trait feature, int percent)
{
    return pick(sample, 1, 100) <= percent && has(sample, feature);
}

static inline double minutes(Sample *sample, int low, int high)
{
    return pick(sample, low, high) * sample->minute;
}

static inline double per_minute(Sample *sample, int most_tenths)
{
    return pick(sample, 0, most_tenths) / (10 * sample->minute);
}

/* Asymmetric, and no respecter of the triangle inequality. */
static inline Matrix sample_matrix(Sample *sample, double unit)
{
    int size = sample->problem.place_count;
    Matrix matrix = matrix_new(size);
    for (int at = 0; at < size * size; at++)
        matrix_set(&matrix, (size_t)at,
                   at % (size + 1) == 0        ? 0
                   : gets(sample, HAS_GAPS, 6) ? INFINITY
                                               : pick(sample, 0, 20) * unit);
    return matrix;
}

static inline void sample_roads(Sample *sample)
{
    Problem *problem = &sample->problem;
    problem->geometry = GEOMETRY_MANHATTAN;
    problem->stretch = 1;
    problem->places = ARENA_NEW(&problem->arena, Place, problem->place_count);
    for (int i = 0; i < problem->place_count; i++) {
        problem->places[i].x = pick(sample, 0, 12);
        problem->places[i].y = pick(sample, 0, 12);
    }
    problem->profiles = ARENA_NEW(&problem->arena, Profile, problem->profile_count = sample->shape.profiles);
    for (Profile *profile = problem->profiles; profile < problem->profiles + problem->profile_count;
         profile++) {
        profile->name = profile == problem->profiles ? "car" : "bicycle";
        if (gets(sample, HAS_MATRICES, 70))
            profile->matrices[MATRIX_DISTANCE] = sample_matrix(sample, 1);
        if (gets(sample, HAS_MATRICES, 70))
            profile->matrices[MATRIX_DURATION] = sample_matrix(sample, sample->minute);
        if (gets(sample, HAS_TOLLS, 70))
            profile->matrices[MATRIX_COST] = sample_matrix(sample, 0.25);
    }
}

/* Of the two skills: the first, the second or both. */
static inline Span sample_skills(Sample *sample)
{
    return (Span[]){{0, 1}, {1, 1}, {0, 2}}[pick(sample, 0, 2)];
}

static inline void sample_stop_times(Sample *sample, Stop *stop)
{
    Problem *problem = &sample->problem;
    stop->service = minutes(sample, 0, 5);
    stop->setup = gets(sample, HAS_SETUPS, 60) ? minutes(sample, 1, 6) : 0;
    stop->release = gets(sample, HAS_RELEASES, 40) ? sample->dawn + minutes(sample, 0, 60) : 0;
    stop->late_cost = gets(sample, HAS_LATENESS, 75) ? per_minute(sample, 30) : HARD;
    stop->windows.first = problem->window_count;
    bool another = gets(sample, HAS_WINDOWS, 75);
    for (int open = pick(sample, 0, 100);
         another && open <= LAST_OPENING && stop->windows.count < sample->shape.windows;) {
        int close = open + pick(sample, 0, has(sample, HAS_SEVERAL) ? 15 : 50);
        problem->windows[problem->window_count++] =
            (Window){sample->dawn + open * sample->minute, sample->dawn + close * sample->minute};
        stop->windows.count++;
        open = close + pick(sample, 1, 90 / sample->shape.windows);
        another = gets(sample, HAS_SEVERAL, 100 - 75 / sample->shape.windows);
    }
    if (gets(sample, HAS_CREWS, 50)) {
        stop->task_times = (Span){problem->task_time_count, 1};
        double service = minutes(sample, 0, 12);
        problem->task_times[problem->task_time_count++] = (TaskTime){0, service, minutes(sample, 0, 3)};
    }
}

static inline const char *numbered(Sample *sample, const char *prefix, int number)
{
    char id[16];
    return arena_text(&sample->problem.arena, id, (size_t)snprintf(id, sizeof id, "%s%d", prefix, number));
}

static inline void sample_stop(Sample *sample, int index)
{
    Problem *problem = &sample->problem;
    Stop *stop = &problem->stops[index];
    *stop = STOP_DEFAULTS;
    stop->id = numbered(sample, "s", index);
    stop->place =
        gets(sample, HAS_SETUPS, 35) ? pick(sample, 0, sample->depots + index) : sample->depots + index;
    sample_stop_times(sample, stop);
    bool only_collects = gets(sample, HAS_PICKUPS, 25);
    for (int at = index * problem->load_count; at < (index + 1) * problem->load_count; at++) {
        problem->deliveries[at] = only_collects ? 0 : pick(sample, 0, 8) / 10.0;
        problem->pickups[at] = gets(sample, HAS_PICKUPS,
                                    only_collects                       ? 100
                                    : has(sample, HAS_DELIVERIES_FIRST) ? 10
                                                                        : 50)
                                   ? pick(sample, 1, 9) / 10.0
                                   : 0;
    }
    if (gets(sample, HAS_SKILLS, 35)) {
        stop->skills = sample_skills(sample);
        stop->skill_cost = pick(sample, 0, 1) ? HARD : (double)pick(sample, 0, 30);
    }
    if (gets(sample, HAS_PINS, 25)) {
        stop->pin.first = pick(sample, 0, problem->vehicle_count - 1);
        stop->pin.count = pick(sample, 1, problem->vehicle_count - stop->pin.first);
    }
    stop->bad_position = gets(sample, HAS_BAD_POSITIONS, 5);
    stop->priority = gets(sample, HAS_PRIORITIES, 40) ? pick(sample, 1, 5) : 0;
    stop->unplanned_cost = gets(sample, HAS_OPTIONAL, 50) ? (double)pick(sample, 0, 40) : HARD;
}

static inline void sample_prices(Sample *sample, VehicleType *type)
{
    type->rates[TERM_DISTANCE] = gets(sample, HAS_RATES, 100) ? pick(sample, 0, 20) / 10.0 : 1;
    type->rates[TERM_FIXED] = gets(sample, HAS_FIXED, 80) ? pick(sample, 1, 40) : 0;
    type->rates[TERM_DRIVING] = gets(sample, HAS_RATES, 50) ? per_minute(sample, 10) : 0;
    type->rates[TERM_SERVICE] = gets(sample, HAS_RATES, 50) ? per_minute(sample, 10) : 0;
    type->rates[TERM_PAID] = gets(sample, HAS_PAID, 80) ? per_minute(sample, 10) : 0;
    type->rates[TERM_WAITING] = gets(sample, HAS_WAITING, 80) ? per_minute(sample, 10) : 0;
    type->rates[TERM_OVERTIME] = gets(sample, HAS_OVERTIME, 80) ? per_minute(sample, 20) : HARD;
    type->extra_rates[0] = gets(sample, HAS_RATES, 50) ? pick(sample, 1, 5) / 10.0 : 0;
    type->extra_rates[1] = gets(sample, HAS_RATES, 25) ? per_minute(sample, 5) : 0;
    for (int load = 0; load < sample->problem.load_count; load++) {
        type->capacity[load] = pick(sample, 8, 30) / 10.0;
        type->overload_cost[load] = gets(sample, HAS_OVERLOAD, 70) ? (double)pick(sample, 0, 60) : HARD;
    }
}

static inline VehicleType sample_type(Sample *sample)
{
    VehicleType type = TYPE_DEFAULTS;
    type.start = type.end = type.reload_at = pick(sample, 0, sample->depots - 1);
    if (gets(sample, HAS_ENDS, 80))
        type.end = pick(sample, ANY_DEPOT, sample->depots - 1);
    if (gets(sample, HAS_ENDS, 20))
        type.start = NONE;
    type.profile = pick(sample, 0, sample->shape.profiles - 1);
    type.pace = gets(sample, HAS_RATES, 30) ? 2 : 1;
    if (!sample->problem.profiles[type.profile].matrices[MATRIX_DURATION].present)
        type.pace *= sample->minute;
    type.crew = gets(sample, HAS_CREWS, 50) ? 0 : NONE;
    type.skills = gets(sample, HAS_SKILLS, 70) ? sample_skills(sample) : (Span){0};
    type.max_trips = gets(sample, HAS_TRIPS, 80) ? pick(sample, 2, 4) : 1;
    type.reload_time = minutes(sample, 0, 8);
    type.shift_start = sample->dawn + (gets(sample, HAS_SHIFTS, 60) ? minutes(sample, 0, 40) : 0);
    type.shift_end = gets(sample, HAS_SHIFTS, 80) ? type.shift_start + minutes(sample, 40, 160) : INFINITY;
    type.max_duration = gets(sample, HAS_DURATIONS, 80) ? minutes(sample, 25, 110) : INFINITY;
    type.deliveries_first = gets(sample, HAS_DELIVERIES_FIRST, 70) ? pick(sample, 1, 2) : 0;
    type.max_overtime = gets(sample, HAS_OVERTIME, 50) ? minutes(sample, 0, 30) : INFINITY;
    type.max_driving = gets(sample, HAS_LIMITS, 40) ? minutes(sample, 20, 70) : INFINITY;
    type.max_distance = gets(sample, HAS_LIMITS, 40) ? (double)pick(sample, 20, 70) : INFINITY;
    type.max_stops = gets(sample, HAS_LIMITS, 40) ? pick(sample, 0, 5) : INT_MAX;
    sample_prices(sample, &type);
    return type;
}

static inline void sample_fleet(Sample *sample)
{
    Problem *problem = &sample->problem;
    problem->type_count = pick(sample, 1, problem->vehicle_count);
    problem->types = ARENA_NEW(&problem->arena, VehicleType, problem->type_count);
    problem->vehicles = ARENA_NEW(&problem->arena, Vehicle, problem->vehicle_count);
    for (int i = 0; i < problem->type_count; i++)
        problem->types[i] = sample_type(sample);
    for (int i = 0; i < problem->vehicle_count; i++)
        problem->vehicles[i] = (Vehicle){.id = numbered(sample, "v", i), .type = i % problem->type_count};
}

#include "sample_trades.h"

static inline void sample_finish(Sample *sample)
{
    Error error = {0};
    if (!problem_finish(&sample->problem, &error))
        exit(error_report(&error));
}

static inline Visit sample_reload(Sample *sample)
{
    return sample->problem.site_count ? reload_at_site(pick(sample, NONE, SAMPLE_SITES - 1)) : RELOAD;
}

/* Up to `most` of the stops from `first` on, in any order, cut into trips. In most routes the pairs are
 * whole. Returns the number of visits. */
static inline int sample_visits(Sample *sample, int first, int most, int visits[SAMPLE_VISITS])
{
    int stops[SAMPLE_STOPS], count = 0;
    for (int i = 0; i < most; i++)
        stops[i] = first + i;
    random_shuffle(&sample->random, stops, most);
    const Stop *all = sample->problem.stops;
    bool whole = has(sample, HAS_PAIRS) && pick(sample, 0, 9), aboard[SAMPLE_STOPS] = {false};
    for (int i = 0, open = 0, wanted = pick(sample, 1, most); i < most; i++) {
        int stop = stops[i], partner = whole ? all[stop].partner : NONE;
        bool closes = partner != NONE && aboard[partner - first];
        if (i >= wanted && !closes)
            continue;
        if (i && !open && gets(sample, HAS_TRIPS, 30))
            visits[count++] = sample_reload(sample);
        aboard[stop - first] = true;
        open += partner == NONE ? 0 : closes ? -1 : 1;
        visits[count++] = partner != NONE && (all[stop].kind == STOP_DELIVERY) != closes ? partner : stop;
    }
    return count;
}

static inline bool repeats_a_group(const Problem *problem, const Visit *visits, int count)
{
    for (int i = 0; i < count; i++)
        for (int j = 0; j < i; j++)
            if (is_stop(visits[i]) && is_stop(visits[j]) && problem->stops[visits[i]].group != NONE &&
                problem->stops[visits[i]].group == problem->stops[visits[j]].group &&
                problem->stops[visits[i]].partner != visits[j])
                return true;
    return false;
}

/* Whether the route can be a past as it stands: it leaves on a whole minute, and puts off no pickup. */
static inline bool can_be_begun(const Sample *sample, const Evaluation *evaluation)
{
    const Step *steps = evaluation->steps;
    return !evaluation->price.broken && fmod(steps[0].departure, sample->minute) == 0 &&
           !(steps[1].wait > 0 && sample->problem.stops[steps[1].visit].kind == STOP_PICKUP);
}

/* Puts vehicles under way, each on a route that keeps the rules, and some on their way back. */
static inline void sample_begin(Sample *sample)
{
    Problem *problem = &sample->problem;
    problem->begun = ARENA_NEW(&problem->arena, int, SAMPLE_VISITS);
    Pricer *pricer = pricer_new(problem);
    for (int v = 0; v < problem->vehicle_count && 2 * v + 2 <= problem->stop_count; v++) {
        int *visits = problem->begun + problem->begun_count, count = sample_visits(sample, 2 * v, 2, visits);
        Evaluation evaluation = route_evaluate(pricer, v, visits, count);
        if (!can_be_begun(sample, &evaluation) || !gets(sample, HAS_BEGUN, 70) ||
            repeats_a_group(problem, problem->begun, problem->begun_count + count))
            continue;
        if (pick(sample, 0, 3) == 0)
            visits[count++] = RELOAD;
        problem->vehicles[v].begun = (Span){problem->begun_count, count};
        problem->vehicles[v].left_at = evaluation.steps[0].departure;
        problem->begun_count += count;
    }
    pricer_free(pricer);
    sample_finish(sample);
}

static inline void sample_lists(Sample *sample)
{
    static const char *names[MAX_LOADS] = {"first", "second", "c", "d", "e", "f", "g", "h"};
    static int skills[] = {0, 1};
    static Extra extras[] = {{"co2", TERM_DISTANCE}, {"lease", TERM_PAID}};
    Problem *problem = &sample->problem;
    problem->load_count = has(sample, HAS_LOADS) ? pick(sample, 0, sample->shape.loads) : 1;
    problem->load_names = problem->skill_names = names;
    problem->skills = skills;
    problem->extras = extras;
    problem->skill_name_count = problem->skill_count = problem->extra_count = 2;
    problem->stops = ARENA_NEW(&problem->arena, Stop, problem->stop_count);
    problem->deliveries = ARENA_NEW(&problem->arena, double, MAX_LOADS * problem->stop_count);
    problem->pickups = ARENA_NEW(&problem->arena, double, MAX_LOADS * problem->stop_count);
    problem->windows = ARENA_NEW(&problem->arena, Window,
                                 sample->shape.windows * problem->stop_count +
                                     2 * (SAMPLE_SITES + SAMPLE_BREAKS * problem->vehicle_count));
    problem->task_times = ARENA_NEW(&problem->arena, TaskTime, problem->stop_count);
}

/* Fills `sample`; free its problem afterwards. Mixes run from one rule to nearly all. FEATURES in the
 * environment masks them, to shrink a failure. */
static inline void sample_draw_shape(Sample *sample, int seed, Shape shape)
{
    *sample = (Sample){.random = random_seeded((uint64_t)seed, 0), .shape = shape};
    Problem *problem = &sample->problem;
    for (int feature = 0, percent = pick(sample, 5, 80); feature < HAS_PAIRS; feature++)
        sample->features |= (uint64_t)(pick(sample, 1, 100) <= (feature == HAS_WINDOWS    ? 70
                                                                : feature == HAS_MAKESPAN ? 15
                                                                                          : percent))
                            << feature;
    sample->features = shape.features ? shape.features : sample->features | sample_trade_mix(seed);
    sample->features &= getenv("FEATURES") ? strtoull(getenv("FEATURES"), NULL, 0) : UINT64_MAX;
    sample->minute = (double[]){60, 1, 0.125}[pick(sample, 0, 2)];
    sample->dawn = pick(sample, 0, 4) == 0 && sample->minute == 60 ? 1.8e9 : 0;
    if (has(sample, HAS_DAYS) && sample->minute == 60)
        sample->dawn = 86400 - 20 * 60; /* so that some shifts start on the second day */
    sample->depots = has(sample, HAS_DEPOTS) ? 3 : 1;
    problem->name = "sample";
    problem->objective = has(sample, HAS_MAKESPAN) ? OBJECTIVE_MAKESPAN : OBJECTIVE_COST;
    problem->stop_count = pick(sample, 1, shape.stops);
    problem->vehicle_count = pick(sample, 1, shape.vehicles);
    problem->leave_early = has(sample, HAS_EARLY_LEAVING);
    problem->place_count = sample->depots + problem->stop_count;
    sample_lists(sample);
    sample_roads(sample);
    sample_fleet(sample);
    for (int i = 0; i < problem->stop_count; i++)
        sample_stop(sample, i);
    sample_trades(sample, seed);
    sample_finish(sample);
    if (has(sample, HAS_BEGUN))
        sample_begin(sample);
}

static inline void sample_draw(Sample *sample, int seed, int most_stops, int most_vehicles)
{
    sample_draw_shape(sample, seed,
                      (Shape){most_stops, most_vehicles, .profiles = 2, .loads = 2, .windows = 3});
}

/* The same with more stops, and with limits and a day that are widened until routes are long. */
static inline void sample_draw_long(Sample *sample, int seed, int most_stops)
{
    sample_draw(sample, seed, most_stops, SAMPLE_VEHICLES);
    Problem *problem = &sample->problem;
    int factor = pick(sample, 2, 12);
    for (VehicleType *type = problem->types; type < problem->types + problem->type_count; type++) {
        type->shift_end += (type->shift_end - type->shift_start) * (factor - 1);
        type->max_duration *= factor;
        type->max_driving *= factor;
        type->max_distance *= factor;
        type->max_stops *= type->max_stops == INT_MAX ? 1 : factor;
        for (int load = 0; load < problem->load_count; load++)
            type->capacity[load] *= factor;
    }
    /* The first stops may be begun, and so keep their times. */
    for (int stop = 2 * problem->vehicle_count; stop < problem->stop_count; stop++) {
        problem->stops[stop].max_ride *= factor;
        Span span = problem->stops[stop].windows;
        for (Window *window = problem->windows + span.first; span.count--; window++) {
            window->open += (window->open - sample->dawn) * (factor - 1);
            window->close += (window->close - sample->dawn) * (factor - 1);
        }
    }
    sample_finish(sample);
}
