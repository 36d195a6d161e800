#include "model/problem.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model/exact.h"
#include "model/geometry.h"
#include "model/matrix.h"

const char *const GEOMETRY_NAMES[] = {"none", "euclid", "manhattan", "maximum", "att", "geo", "globe", NULL};
const char *const ROUNDING_NAMES[] = {"exact", "nint", "dimacs", "ceil", NULL};
const char *const OBJECTIVE_NAMES[] = {"cost", "makespan", NULL};
const char *const SOURCE_NAMES[] = {"vrplib", "csv", "json", NULL};
const char *const TERM_NAMES[] = {"fixed",  "distance",  "driving",  "travel",   "service",
                                  "paid",   "waiting",   "overtime", "overload", "lateness",
                                  "skills", "unplanned", NULL};

const char *const RULE_NAMES[] = {"begun",       "position",         "pin",   "skill",      "unreachable",
                                  "capacity",    "deliveries first", "trips", "stop limit", "distance",
                                  "travel time", "window",           "shift", NULL};
const char *const RULE_CAUSES[RULE_COUNT] = {
    [RULE_BEGUN] = "begun",
    [RULE_POSITION] = "position",
    [RULE_PIN] = "pin",
    [RULE_SKILL] = "skills",
    [RULE_UNREACHABLE] = "unreachable",
    [RULE_CAPACITY] = "load",
    [RULE_ORDER] = "deliveries_first",
    [RULE_TRIPS] = "max_trips",
    [RULE_STOP_LIMIT] = "max_tasks",
    [RULE_DISTANCE] = "max_distance",
    [RULE_DRIVING] = "max_travel_time",
};
const Limit LIMITS[] = {{RULE_DISTANCE, TERM_DISTANCE, offsetof(VehicleType, max_distance)},
                        {RULE_DRIVING, TERM_DRIVING, offsetof(VehicleType, max_driving)}};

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
        REQUIRE(within(problem->begun[i], RELOAD, problem->stop_count));
    for (int i = 0; i < problem->extra_count; i++)
        REQUIRE(within(problem->extras[i].basis, 0, TERM_OVERTIME));
    return true;
}

static bool check_stop(const Problem *problem, const Stop *stop, Error *error)
{
    REQUIRE(within(stop->place, 0, problem->place_count));
    REQUIRE(within(stop->priority, 0, MAX_PRIORITY + 1));
    REQUIRE(amount(stop->service) && amount(stop->setup) && amount(stop->release));
    REQUIRE(limit(stop->late_cost) && limit(stop->skill_cost) && limit(stop->unplanned_cost));
    REQUIRE(isnan(stop->x) || (amount(fabs(stop->x)) && amount(fabs(stop->y))));
    REQUIRE(amount(fabs(stop->delay_in)) && amount(fabs(stop->delay_out)));
    REQUIRE(spans(stop->windows, problem->window_count));
    REQUIRE(spans(stop->skills, problem->skill_count));
    REQUIRE(spans(stop->pin, problem->vehicle_count));
    REQUIRE(spans(stop->task_times, problem->task_time_count));
    REQUIRE(within(stop->usual_vehicle, NONE, problem->vehicle_count));
    for (int i = stop->windows.first + 1; i < stop->windows.first + stop->windows.count; i++)
        REQUIRE(problem->windows[i - 1].close < problem->windows[i].open);
    return true;
}

static bool check_type(const Problem *problem, const VehicleType *type, Error *error)
{
    REQUIRE(within(type->start, NONE, problem->place_count));
    REQUIRE(within(type->end, ANY_DEPOT, problem->place_count));
    REQUIRE(type->max_trips >= 1 && type->max_stops >= 0);
    REQUIRE(within(type->reload_at, type->max_trips > 1 ? 0 : NONE, problem->place_count));
    REQUIRE(within(type->deliveries_first, 0, COLLECTING_COUNT));
    REQUIRE(within(type->profile, 0, problem->profile_count));
    REQUIRE(spans(type->skills, problem->skill_count));
    REQUIRE(amount(type->pace) && amount(type->slow_length) && amount(type->speed));
    REQUIRE(amount(type->reload_time) && (type->slow_length == 0 || problem->geometry == GEOMETRY_GLOBE));
    REQUIRE(amount(type->shift_start) && limit(type->shift_end) && type->shift_start <= type->shift_end);
    REQUIRE(limit(type->max_duration) && limit(type->max_overtime));
    REQUIRE(limit(type->max_driving) && limit(type->max_distance));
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
    return true;
}

static bool check(const Problem *problem, Error *error)
{
    if (!check_counts(problem, error) || !check_lists(problem, error))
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
    return true;
}

static void derive(Problem *problem)
{
    if (!problem->sketch)
        geometry_sketch(problem);
    exact_free(problem->exact);
    problem->exact = exact_new(problem);
}

bool problem_restore(Problem *problem, Error *error)
{
    if (!check(problem, error))
        return false;
    for (int i = 0; problem->sketch && i < problem->place_count; i++)
        REQUIRE(fabs(problem->sketch[i].x) < 1e15 && fabs(problem->sketch[i].y) < 1e15);
    derive(problem);
    return true;
}

bool problem_finish(Problem *problem, Error *error)
{
    if (!check(problem, error))
        return false;
    problem->asymmetric = false;
    for (int i = 0; i < problem->profile_count * MATRIX_KINDS; i++) {
        Matrix *matrix = &problem->profiles[i / MATRIX_KINDS].matrices[i % MATRIX_KINDS];
        if (matrix->present)
            problem->asymmetric |= matrix_survey(matrix, problem->place_count);
    }
    problem->sketch = NULL;
    derive(problem);
    return true;
}

void problem_warn(Problem *problem, const char *format, ...)
{
    enum { MAX_WARNINGS = 100 };
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    note("%s", text);
    if (problem->warning_count >= MAX_WARNINGS)
        return;
    const char **warnings = ARENA_NEW(&problem->arena, const char *, problem->warning_count + 1);
    COPY(warnings, problem->warnings, problem->warning_count);
    warnings[problem->warning_count++] = arena_text(&problem->arena, text, strlen(text));
    problem->warnings = warnings;
}

void problem_free(Problem *problem)
{
    for (int i = 0; problem->profiles && i < problem->profile_count * MATRIX_KINDS; i++)
        free(problem->profiles[i / MATRIX_KINDS].matrices[i % MATRIX_KINDS].cells);
    exact_free(problem->exact);
    arena_free(&problem->arena);
    *problem = (Problem){0};
}
