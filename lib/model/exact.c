#include "model/exact.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "model/geometry.h"
#include "model/kinds.h"
#include "model/matrix.h"
#include "model/request.h"
#include "model/scales.h"

static ExactVisit convert_visit(const Exact *exact, int place, Span windows, double service)
{
    return (ExactVisit){.open = windows.count ? exact->windows[windows.first].open : 0,
                        .close =
                            windows.count ? exact->windows[windows.first + windows.count - 1].close : ENDLESS,
                        .service = exact_round(service * exact->scales.time),
                        .late_cost = HARD,
                        .place = place,
                        .window_count = windows.count,
                        .windows = windows.count > 1 ? exact->windows + windows.first : NULL};
}

static void convert_stops(const Problem *problem, Exact *exact)
{
    const Scales *scales = &exact->scales;
    exact->windows = ARENA_NEW(&exact->arena, ExactWindow, problem->window_count);
    for (int i = 0; i < problem->window_count; i++)
        exact->windows[i] = (ExactWindow){exact_round(problem->windows[i].open * scales->time),
                                          exact_round(problem->windows[i].close * scales->time)};
    int reloads = 1 + problem->site_count;
    exact->visits = ARENA_NEW(&exact->arena, ExactVisit, reloads + problem->stop_count) + reloads;
    exact->visits[RELOAD] = convert_visit(exact, NONE, (Span){0}, 0);
    for (int i = 0; i < problem->site_count; i++)
        exact->visits[reload_at_site(i)] = convert_visit(
            exact, problem->sites[i].place, problem->sites[i].windows, problem->sites[i].service);
    for (int i = 0; i < problem->stop_count; i++) {
        const Stop *stop = &problem->stops[i];
        ExactVisit *visit = &exact->visits[i];
        *visit = convert_visit(exact, stop->place, stop->windows, stop->service);
        visit->setup = exact_round(stop->setup * scales->time);
        visit->release = exact_round(stop->release * scales->time);
        visit->late_cost = stop->late_cost * scales->cost / scales->time;
    }
    int count = problem->stop_count * problem->load_count;
    exact->deliveries = ARENA_NEW(&exact->arena, Load, count);
    exact->pickups = ARENA_NEW(&exact->arena, Load, count);
    for (int i = 0; i < count; i++) {
        exact->deliveries[i] = exact_round(problem->deliveries[i] * scales->load[i % problem->load_count]);
        exact->pickups[i] = exact_round(problem->pickups[i] * scales->load[i % problem->load_count]);
        if (problem->stops[i / problem->load_count].kind == STOP_DELIVERY) {
            exact->pickups[i] = -exact->deliveries[i];
            exact->deliveries[i] = 0;
        }
    }
}

static const ExactBreak *convert_breaks(const Problem *problem, Exact *exact)
{
    static const ExactWindow ANY_TIME = {0, ENDLESS};
    ExactBreak *breaks = ARENA_NEW(&exact->arena, ExactBreak, problem->break_count);
    for (int i = 0; i < problem->break_count; i++) {
        const Break *pause = &problem->breaks[i];
        breaks[i] =
            (ExactBreak){exact_round(pause->duration * exact->scales.time), pause->skippable,
                         pause->taken_before, MAX(pause->windows.count, 1),
                         .windows = pause->windows.count ? exact->windows + pause->windows.first : &ANY_TIME};
        for (int load = 0; load < problem->load_count; load++) {
            breaks[i].max_load[load] = exact_round(pause->max_load[load] * exact->scales.load[load]);
            breaks[i].limits_load |= breaks[i].max_load[load] < ENDLESS;
        }
    }
    return breaks;
}

static ExactType convert_type(const Problem *problem, Exact *exact, const VehicleType *type,
                              const ExactBreak *breaks)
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
        .rest_time = exact_round(type->rest_time * scales->time),
        .rest_after_driving = exact_round(type->rest_after_driving * scales->time),
        .rest_after_work = exact_round(type->rest_after_work * scales->time),
        .rests = type->rest_time > 0 && MIN(type->rest_after_driving, type->rest_after_work) < INFINITY,
        .break_count = type->breaks.count,
        .breaks = breaks + type->breaks.first,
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
        uses->pairs |= stop->partner != NONE;
        uses->rides |= stop->max_ride < INFINITY;
        uses->groups |= stop->group != NONE;
        uses->bad_positions |= stop->bad_position != 0;
        uses->matching |=
            stop->skills.count || stop->pin.count || stop->usual_vehicle != NONE || stop->last_day != NONE;
        uses->optional_stops |= !problem_requires(problem, i);
        uses->priorities |= stop->priority > 0 || stop->aboard || stop->usual_vehicle != NONE;
    }
    for (int i = 0; i < problem->stop_count * problem->load_count; i++)
        uses->pickups |= exact->pickups[i] > 0;
    for (int i = 0; i < problem->site_count; i++) {
        uses->windows |= problem->sites[i].windows.count > 0;
        uses->more_windows |= problem->sites[i].windows.count > 1;
    }
    uses->windows |= uses->more_windows;
}

static Uses find_uses(const Problem *problem, const Exact *exact)
{
    Uses uses = {.durations = problem->objective == OBJECTIVE_MAKESPAN || problem->balanced,
                 .begun = problem->begun_count > 0};
    note_stop_uses(problem, exact, &uses);
    for (int i = 0; i < problem->type_count; i++) {
        const ExactType *type = &exact->types[i];
        uses.windows |= type->shift_end < ENDLESS;
        uses.durations |=
            type->max_duration < ENDLESS || type->rates[TERM_PAID] + type->rates[TERM_WAITING] > 0;
        uses.overtime |=
            type->rates[TERM_OVERTIME] != HARD && MIN(type->shift_end, type->max_duration) < ENDLESS;
        uses.deliveries_first |= problem->types[i].deliveries_first && uses.pickups;
        uses.sites |= problem->types[i].reload_sites.count && problem->types[i].max_trips > 1;
        uses.unloading |= problem->types[i].unload_last && uses.pickups;
        uses.breaks |= type->break_count > 0;
        uses.windows |= uses.breaks;
        uses.rests |= type->rests;
        for (const ExactBreak *pause = type->breaks; pause < type->breaks + type->break_count; pause++)
            uses.intricate_breaks |=
                pause->limits_load || pause->window_count > 1 || pause - type->breaks >= 2;
        uses.trips |= problem->types[i].max_trips > 1;
        uses.duration_limits |= type->max_duration < ENDLESS;
        for (int limit = 0; limit < LIMIT_COUNT; limit++)
            uses.limits |= type->limits[limit] < ENDLESS;
        uses.stop_limits |= problem->types[i].max_stops < problem->stop_count;
        for (int load = 0; load < problem->load_count; load++)
            uses.overload |= type->overload_cost[load] != HARD;
    }
    uses.intricate_breaks |= uses.breaks && (uses.durations || uses.overtime || uses.lateness ||
                                             uses.more_windows || uses.releases || uses.begun);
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

Exact *exact_new(const Problem *problem)
{
    Exact *exact = NEW(Exact, 1);
    exact->points = geometry_positions(problem, &exact->arena);
    for (int i = 0; i < problem->place_count; i++)
        exact->points[i] = geometry_point(problem->geometry, exact->points[i]);
    scales_choose(problem, exact);
    convert_stops(problem, exact);
    exact->types = ARENA_NEW(&exact->arena, ExactType, problem->type_count);
    const ExactBreak *breaks = convert_breaks(problem, exact);
    for (int i = 0; i < problem->type_count; i++)
        exact->types[i] = convert_type(problem, exact, &problem->types[i], breaks);
    exact->uses = find_uses(problem, exact);
    exact->doors = exact->uses.setups ? geometry_doors(problem, &exact->arena) : NULL;
    find_depots(problem, exact);
    request_link_groups(problem, exact);
    kinds_find(problem, exact);
    return exact;
}

void exact_free(Exact *exact)
{
    if (exact)
        arena_free(&exact->arena);
    free(exact);
}
