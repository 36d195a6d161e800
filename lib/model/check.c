#include "model/check.h"

#include <stdlib.h>

/* Stringifying the condition names the field at no cost in code; readers give the friendly messages. */
#define REQUIRE(condition) \
    if (!(condition))      \
    return error_input(error, "out of range: %s", #condition)

static bool amount(double value)
{
    return value >= 0 && value <= MAX_MAGNITUDE;
}

static bool limit(double value)
{
    return amount(value) || value == INFINITY;
}

static bool within(int value, int low, int end)
{
    return value >= low && value < end;
}

static bool spans(Span span, int count)
{
    return span.first >= 0 && span.count >= 0 && span.first <= count - span.count;
}

static bool check_counts(const Problem *problem, Error *error)
{
    if (problem->stop_count > MAX_STOPS)
        return error_input(error, "more than the limit of %d stops", MAX_STOPS);
    if (problem->vehicle_count > MAX_VEHICLES || problem->type_count > MAX_VEHICLES)
        return error_input(error, "more than the limit of %d vehicles", MAX_VEHICLES);
    REQUIRE(within(problem->place_count, 0, MAX_PLACES + 1));
    REQUIRE(within(problem->profile_count, 1, MAX_PROFILES + 1));
    REQUIRE(within(problem->load_count, 0, MAX_LOADS + 1));
    REQUIRE(within(problem->extra_count, 0, MAX_EXTRAS + 1));
    REQUIRE(within(problem->skill_name_count, 0, MAX_SKILLS + 1));
    REQUIRE(within(problem->site_count, 0, MAX_SITES + 1));
    REQUIRE(within(problem->first_day, 0, 3000000));
    REQUIRE(amount(problem->balance) && !(problem->balanced && problem->objective != OBJECTIVE_COST));
    REQUIRE(problem->stretch > 0 && problem->stretch <= 1e6);
    if ((int64_t)problem->skill_name_count * problem->type_count > 1 << 30)
        return error_input(error,
                           "the number of skills times that of vehicle types is above the limit of 2^30");
    return true;
}

static bool check_lists(const Problem *problem, Error *error)
{
    for (int i = 0; i < problem->place_count; i++) {
        Place place = problem->places[i];
        REQUIRE(isnan(place.x) || (amount(fabs(place.x)) && amount(fabs(place.y)) && amount(fabs(place.z))));
    }
    for (int i = 0; i < problem->profile_count * MATRIX_KINDS; i++) {
        const Matrix *matrix = &problem->profiles[i / MATRIX_KINDS].matrices[i % MATRIX_KINDS];
        REQUIRE(!matrix->present ||
                (within(matrix->decimals, -3, 13) && problem->place_count <= MAX_MATRIX_PLACES));
    }
    for (int i = 0; i < problem->stop_count * problem->load_count; i++)
        REQUIRE(amount(problem->deliveries[i]) && amount(problem->pickups[i]));
    for (int i = 0; i < problem->window_count; i++) {
        Window window = problem->windows[i];
        REQUIRE(amount(window.open) && limit(window.close) && window.open <= window.close);
    }
    for (int i = 0; i < problem->skill_count; i++)
        REQUIRE(within(problem->skills[i], 0, problem->skill_name_count));
    for (int i = 0; i < problem->task_time_count; i++)
        REQUIRE(amount(problem->task_times[i].service) && amount(problem->task_times[i].setup));
    for (int i = 0; i < problem->begun_count; i++)
        REQUIRE(within(problem->begun[i], RELOAD - problem->site_count, problem->stop_count));
    for (int i = 0; i < problem->extra_count; i++)
        REQUIRE(within(problem->extras[i].basis, 0, TERM_OVERTIME));
    return true;
}

static bool check_windows(const Problem *problem, Span windows, Error *error)
{
    REQUIRE(spans(windows, problem->window_count));
    for (int i = windows.first + 1; i < windows.first + windows.count; i++)
        REQUIRE(problem->windows[i - 1].close < problem->windows[i].open);
    return true;
}

static bool check_sites_and_breaks(const Problem *problem, Error *error)
{
    for (int i = 0; i < problem->site_count; i++) {
        REQUIRE(within(problem->sites[i].place, 0, problem->place_count) &&
                amount(problem->sites[i].service));
        if (!check_windows(problem, problem->sites[i].windows, error))
            return false;
    }
    for (int i = 0; i < problem->site_list_count; i++)
        REQUIRE(within(problem->site_lists[i], 0, problem->site_count));
    for (int i = 0; i < problem->break_count; i++) {
        const Break *pause = &problem->breaks[i];
        REQUIRE(amount(pause->duration) && (!pause->skippable || pause->windows.count == 1));
        REQUIRE(pause->taken_before >= 0);
        for (int load = 0; load < MAX_LOADS; load++)
            REQUIRE(limit(pause->max_load[load]));
        if (!check_windows(problem, pause->windows, error))
            return false;
    }
    return true;
}

static bool check_pair(const Problem *problem, int index, Error *error)
{
    const Stop *stop = &problem->stops[index];
    REQUIRE(within(stop->kind, 0, STOP_KIND_COUNT) && (stop->kind == STOP_JOB) == (stop->partner == NONE));
    REQUIRE(within(stop->partner, NONE, problem->stop_count) &&
            within(stop->group, NONE, problem->stop_count));
    REQUIRE(stop->max_ride == INFINITY || (stop->kind == STOP_DELIVERY && amount(stop->max_ride)));
    if (stop->kind == STOP_JOB)
        return true;
    const Stop *other = &problem->stops[stop->partner];
    REQUIRE(other->partner == index && other->kind != stop->kind && other->group == stop->group);
    REQUIRE((other->unplanned_cost == HARD) == (stop->unplanned_cost == HARD));
    for (int loads = problem->load_count, load = 0; stop->kind == STOP_PICKUP && load < loads; load++) {
        const double *deliveries = problem->deliveries + load, *pickups = problem->pickups + load;
        REQUIRE(pickups[index * loads] == deliveries[stop->partner * loads]);
        REQUIRE(deliveries[index * loads] == 0 && pickups[stop->partner * loads] == 0);
    }
    return true;
}

static bool check_groups(const Problem *problem, Error *error)
{
    int *sizes = NEW(int, problem->stop_count);
    for (const Stop *stop = problem->stops; stop < problem->stops + problem->stop_count; stop++)
        if (stop->group != NONE && stop->kind != STOP_DELIVERY && ++sizes[stop->group] > MAX_GROUP)
            error_input(error, "stop %s: its group has more than the limit of %d stops", stop->id, MAX_GROUP);
    free(sizes);
    return !error->status;
}

static bool check_stop(const Problem *problem, const Stop *stop, Error *error)
{
    REQUIRE(within(stop->place, 0, problem->place_count));
    REQUIRE(within(stop->priority, 0, MAX_PRIORITY + 1));
    REQUIRE(amount(stop->service) && amount(stop->setup) && amount(stop->release));
    REQUIRE(limit(stop->late_cost) && limit(stop->skill_cost) && limit(stop->unplanned_cost));
    REQUIRE(isnan(stop->x) || (amount(fabs(stop->x)) && amount(fabs(stop->y))));
    REQUIRE(amount(fabs(stop->delay_in)) && amount(fabs(stop->delay_out)));

    REQUIRE(spans(stop->skills, problem->skill_count));
    REQUIRE(spans(stop->pin, problem->vehicle_count));
    REQUIRE(spans(stop->task_times, problem->task_time_count));
    REQUIRE(within(stop->usual_vehicle, NONE, problem->vehicle_count));
    return check_windows(problem, stop->windows, error) &&
           check_pair(problem, (int)(stop - problem->stops), error);
}

static bool check_type(const Problem *problem, const VehicleType *type, Error *error)
{
    REQUIRE(within(type->start, NONE, problem->place_count));
    REQUIRE(within(type->end, ANY_DEPOT, problem->place_count));
    REQUIRE(type->max_trips >= 1 && type->max_stops >= 0);
    REQUIRE(within(type->reload_at, NONE, problem->place_count) &&
            spans(type->reload_sites, problem->site_list_count));
    REQUIRE(type->reload_at != NONE || type->reload_sites.count ||
            (type->max_trips == 1 && !type->unload_last));
    REQUIRE(spans(type->breaks, problem->break_count) && type->breaks.count <= MAX_BREAKS);
    REQUIRE(amount(type->rest_time) && limit(type->rest_after_driving) && limit(type->rest_after_work));
    REQUIRE(type->rest_after_driving > 0 && type->rest_after_work > 0 && within(type->day, 0, 100000));
    REQUIRE(within(type->deliveries_first, 0, COLLECTING_COUNT));
    REQUIRE(within(type->profile, 0, problem->profile_count));
    REQUIRE(spans(type->skills, problem->skill_count));
    REQUIRE(amount(type->pace) && amount(type->slow_length) && amount(type->speed));
    REQUIRE(amount(type->reload_time) && (type->slow_length == 0 || problem->geometry == GEOMETRY_GLOBE));
    REQUIRE(amount(type->shift_start) && limit(type->shift_end) && type->shift_start <= type->shift_end);
    REQUIRE(limit(type->max_duration) && limit(type->max_overtime));
    REQUIRE(isnan(type->start_x) || (amount(fabs(type->start_x)) && amount(fabs(type->start_y))));
    REQUIRE(isnan(type->end_x) || (amount(fabs(type->end_x)) && amount(fabs(type->end_y))));
    for (int i = 0; i < LIMIT_COUNT; i++)
        if (!limit(*type_limit(type, i)))
            return error_input(error, "out of range: %s", RULE_CAUSES[LIMITS[i].rule]);
    for (int term = 0; term < RATE_COUNT; term++)
        REQUIRE(term == TERM_OVERTIME ? limit(type->rates[term]) : amount(type->rates[term]));
    for (int i = 0; i < MAX_EXTRAS; i++)
        REQUIRE(amount(type->extra_rates[i]));
    for (int i = 0; i < MAX_LOADS; i++)
        REQUIRE(limit(type->capacity[i]) && limit(type->overload_cost[i]));
    return true;
}

static bool check_vehicle(const Problem *problem, const Vehicle *vehicle, Error *error)
{
    REQUIRE(within(vehicle->type, 0, problem->type_count));
    REQUIRE(spans(vehicle->begun, problem->begun_count) && amount(vehicle->left_at));
    REQUIRE(within(vehicle->settled_legs, 0, vehicle->begun.count + 1));
    return true;
}

bool problem_check(const Problem *problem, Error *error)
{
    if (!check_counts(problem, error) || !check_lists(problem, error) ||
        !check_sites_and_breaks(problem, error))
        return false;
    for (int i = 0; i < problem->stop_count; i++)
        if (!check_stop(problem, &problem->stops[i], error))
            return error_within(error, "stop %s", problem->stops[i].id);
    for (int i = 0; i < problem->type_count; i++)
        if (!check_type(problem, &problem->types[i], error))
            return error_within(error, "vehicle type %d", i + 1);
    for (int i = 0; i < problem->vehicle_count; i++)
        if (!check_vehicle(problem, &problem->vehicles[i], error))
            return error_within(error, "vehicle %s", problem->vehicles[i].id);
    return check_groups(problem, error);
}
