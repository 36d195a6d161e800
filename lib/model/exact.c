#include "model/exact.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "model/geometry.h"
#include "model/matrix.h"
#include "model/scales.h"

static void convert_stops(const Problem *problem, Exact *exact)
{
    const Scales *scales = &exact->scales;
    exact->windows = ARENA_NEW(&exact->arena, ExactWindow, problem->window_count);
    for (int i = 0; i < problem->window_count; i++)
        exact->windows[i] = (ExactWindow){exact_round(problem->windows[i].open * scales->time),
                                          exact_round(problem->windows[i].close * scales->time)};
    exact->visits = ARENA_NEW(&exact->arena, ExactVisit, 1 + problem->stop_count) + 1;
    exact->visits[RELOAD] = (ExactVisit){.close = ENDLESS, .late_cost = HARD, .place = NONE};
    for (int i = 0; i < problem->stop_count; i++) {
        const Stop *stop = &problem->stops[i];
        Span windows = stop->windows;
        exact->visits[i] = (ExactVisit){
            .open = windows.count ? exact->windows[windows.first].open : 0,
            .close = windows.count ? exact->windows[windows.first + windows.count - 1].close : ENDLESS,
            .service = exact_round(stop->service * scales->time),
            .setup = exact_round(stop->setup * scales->time),
            .release = exact_round(stop->release * scales->time),
            .late_cost = stop->late_cost * scales->cost / scales->time,
            .place = stop->place,
            .window_count = windows.count,
            .windows = windows.count > 1 ? exact->windows + windows.first : NULL,
        };
    }
    int count = problem->stop_count * problem->load_count;
    exact->deliveries = ARENA_NEW(&exact->arena, Load, count);
    exact->pickups = ARENA_NEW(&exact->arena, Load, count);
    for (int i = 0; i < count; i++) {
        exact->deliveries[i] = exact_round(problem->deliveries[i] * scales->load[i % problem->load_count]);
        exact->pickups[i] = exact_round(problem->pickups[i] * scales->load[i % problem->load_count]);
    }
}

static int skill_words(const Problem *problem)
{
    return (problem->skill_name_count + 63) / 64;
}

static ExactType convert_type(const Problem *problem, Exact *exact, const VehicleType *type)
{
    const Scales *scales = &exact->scales;
    const Matrix *matrices = problem->profiles[type->profile].matrices;
    ExactType result = {
        .shift_start = exact_round(type->shift_start * scales->time),
        .shift_end = exact_round(type->shift_end * scales->time),
        .max_duration = exact_round(type->max_duration * scales->time),
        .max_overtime =
            type->rates[TERM_OVERTIME] == HARD ? 0 : exact_round(type->max_overtime * scales->time),
        .reload_time = exact_round(type->reload_time * scales->time),
    };
    for (int i = 0; i < LIMIT_COUNT; i++)
        result.limits[i] = exact_round(*type_limit(type, i) * scale_of(scales, LIMITS[i].quantity));
    const Matrix *distances = &matrices[MATRIX_DISTANCE], *durations = &matrices[MATRIX_DURATION];
    result.cell_length = distances->present ? scales->length * matrix_unit(distances) : 0;
    result.slow_length = distances->present || durations->present ? 0 : type->slow_length * scales->length;
    result.pace =
        type->pace * scales->time * (durations->present ? matrix_unit(durations) : 1 / scales->length);
    for (int term = 0; term < RATE_COUNT; term++) {
        double steps = scale_of(scales, term);
        if (term == TERM_TRAVEL)
            steps = matrices[MATRIX_COST].present ? 1 / matrix_unit(&matrices[MATRIX_COST]) : INFINITY;
        result.rates[term] = scales_full_rate(problem, type, term) * scales->cost / steps;
    }
    for (int load = 0; load < problem->load_count; load++) {
        result.capacity[load] = exact_round(type->capacity[load] * scales->load[load]);
        result.overload_cost[load] = type->overload_cost[load] * scales->cost / scales->load[load];
    }
    uint64_t *skills = ARENA_NEW(&exact->arena, uint64_t, skill_words(problem));
    for (int i = type->skills.first; i < type->skills.first + type->skills.count; i++)
        skills[problem->skills[i] / 64] |= 1ULL << problem->skills[i] % 64;
    result.skills = skills;
    return result;
}

static void note_stop_uses(const Problem *problem, const Exact *exact, Uses *uses)
{
    for (int i = 0; i < problem->stop_count; i++) {
        const Stop *stop = &problem->stops[i];
        const ExactVisit *times = &exact->visits[i];
        uses->windows |= times->open > 0 || times->close < ENDLESS || times->release > 0;
        uses->more_windows |= stop->windows.count > 1;
        uses->lateness |= stop->late_cost != HARD && times->close < ENDLESS;
        uses->releases |= times->release > 0;
        uses->setups |= times->setup > 0;
        for (int k = stop->task_times.first; k < stop->task_times.first + stop->task_times.count; k++)
            uses->setups |= problem->task_times[k].setup > 0;
        uses->crews |= stop->task_times.count > 0;
        uses->bad_positions |= stop->bad_position != 0;
        uses->matching |= stop->skills.count || stop->pin.count || stop->usual_vehicle != NONE;
        uses->optional_stops |= !problem_requires(problem, i);
        uses->priorities |= stop->priority > 0 || stop->aboard || stop->usual_vehicle != NONE;
    }
    for (int i = 0; i < problem->stop_count * problem->load_count; i++)
        uses->pickups |= exact->pickups[i] > 0;
    uses->windows |= uses->more_windows;
}

static Uses find_uses(const Problem *problem, const Exact *exact)
{
    Uses uses = {.durations = problem->objective == OBJECTIVE_MAKESPAN, .begun = problem->begun_count > 0};
    note_stop_uses(problem, exact, &uses);
    for (int i = 0; i < problem->type_count; i++) {
        const ExactType *type = &exact->types[i];
        uses.windows |= type->shift_end < ENDLESS;
        uses.durations |=
            type->max_duration < ENDLESS || type->rates[TERM_PAID] + type->rates[TERM_WAITING] > 0;
        uses.overtime |=
            type->rates[TERM_OVERTIME] != HARD && MIN(type->shift_end, type->max_duration) < ENDLESS;
        uses.deliveries_first |= problem->types[i].deliveries_first && uses.pickups;
        uses.trips |= problem->types[i].max_trips > 1;
        uses.duration_limits |= type->max_duration < ENDLESS;
        for (int limit = 0; limit < LIMIT_COUNT; limit++)
            uses.limits |= type->limits[limit] < ENDLESS;
        uses.stop_limits |= problem->types[i].max_stops < problem->stop_count;
        for (int load = 0; load < problem->load_count; load++)
            uses.overload |= type->overload_cost[load] != HARD;
    }
    return uses;
}

static void find_depots(const Problem *problem, Exact *exact)
{
    bool *seen = NEW(bool, problem->place_count);
    exact->depots = ARENA_NEW(&exact->arena, int, problem->type_count);
    for (int i = 0; i < problem->type_count; i++) {
        int start = problem->types[i].start;
        if (start != NONE && !seen[start]) {
            seen[start] = true;
            exact->depots[exact->depot_count++] = start;
        }
    }
    free(seen);
}

/* What tells vehicles apart. `pins` counts the ends of pinned ranges up to the vehicle. */
typedef struct {
    int vehicle, type, pins;
    bool unique;
} Traits;

static int compare_types(const Problem *problem, const Exact *exact, int a, int b)
{
    if (a == b)
        return 0;
    VehicleType left = problem->types[a], right = problem->types[b];
    left.skills = right.skills;
    int order = memcmp(&left, &right, offsetof(VehicleType, skills) + sizeof left.skills);
    if (!order) /* bytes will do: any order that keeps equal types together */
        /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison) */
        order = memcmp(&left.pace, &right.pace, sizeof left - offsetof(VehicleType, pace));
    size_t bytes = (size_t)skill_words(problem) * sizeof(uint64_t);
    return order ? order : memcmp(exact->types[a].skills, exact->types[b].skills, bytes);
}

typedef struct {
    const Problem *problem;
    const Exact *exact;
} Fleet;

static int compare_kinds(const Traits *a, const Traits *b, const Fleet *fleet)
{
    if (a->unique || b->unique)
        return a->unique == b->unique ? COMPARE(a->vehicle, b->vehicle) : a->unique - b->unique;
    return a->pins != b->pins ? a->pins - b->pins
                              : compare_types(fleet->problem, fleet->exact, a->type, b->type);
}

static int compare_traits(const void *left, const void *right, void *fleet)
{
    const Traits *a = left, *b = right;
    int order = compare_kinds(a, b, fleet);
    return order ? order : a->vehicle - b->vehicle;
}

static void find_kinds(const Problem *problem, Exact *exact)
{
    int count = problem->vehicle_count;
    Traits *traits = NEW(Traits, count + 1);
    for (int i = 0; i < problem->stop_count; i++) {
        const Stop *stop = &problem->stops[i];
        if (stop->pin.count)
            traits[stop->pin.first].pins = traits[stop->pin.first + stop->pin.count].pins = 1;
        if (stop->usual_vehicle != NONE)
            traits[stop->usual_vehicle].unique = true;
    }
    for (int i = 0; i < count; i++) {
        traits[i].vehicle = i;
        traits[i].type = problem->vehicles[i].type;
        traits[i].pins += i ? traits[i - 1].pins : 0;
        traits[i].unique |= problem->vehicles[i].begun.count > 0;
    }
    Fleet fleet = {problem, exact};
    qsort_r(traits, (size_t)count, sizeof *traits, compare_traits, &fleet);
    exact->kind_of = ARENA_NEW(&exact->arena, int, count);
    exact->kinds = ARENA_NEW(&exact->arena, Span, count);
    exact->kind_vehicles = ARENA_NEW(&exact->arena, int, count);
    for (int i = 0; i < count; i++) {
        if (i == 0 || compare_kinds(&traits[i - 1], &traits[i], &fleet) != 0)
            exact->kinds[exact->kind_count++].first = i;
        exact->kinds[exact->kind_count - 1].count++;
        exact->kind_vehicles[i] = traits[i].vehicle;
        exact->kind_of[traits[i].vehicle] = exact->kind_count - 1;
    }
    free(traits);
}

Exact *exact_new(const Problem *problem)
{
    Exact *exact = NEW(Exact, 1);
    exact->points = geometry_positions(problem, &exact->arena);
    for (int i = 0; i < problem->place_count; i++)
        exact->points[i] = geometry_point(problem->geometry, exact->points[i]);
    scales_choose(problem, exact);
    convert_stops(problem, exact);
    exact->types = ARENA_NEW(&exact->arena, ExactType, problem->type_count);
    for (int i = 0; i < problem->type_count; i++)
        exact->types[i] = convert_type(problem, exact, &problem->types[i]);
    exact->uses = find_uses(problem, exact);
    exact->doors = exact->uses.setups ? geometry_doors(problem, &exact->arena) : NULL;
    find_depots(problem, exact);
    find_kinds(problem, exact);
    return exact;
}

void exact_free(Exact *exact)
{
    if (exact)
        arena_free(&exact->arena);
    free(exact);
}
