#include "model/problem.h"

#include <stdlib.h>

#include "model/check.h"
#include "model/exact.h"
#include "model/geometry.h"
#include "model/matrix.h"

const char *const GEOMETRY_NAMES[] = {"none", "euclid", "manhattan", "maximum", "att", "geo", "globe", NULL};
const char *const ROUNDING_NAMES[] = {"exact", "nint", "dimacs", "ceil", NULL};
const char *const OBJECTIVE_NAMES[] = {"cost", "makespan", "vehicles", NULL};
const char *const SOURCE_NAMES[] = {"vrplib", "csv", "json", NULL};
const char *const STOP_KIND_NAMES[] = {"job", "pickup", "delivery", NULL};
const char *const STEP_KIND_NAMES[] = {"start", "job", "reload", "unload", "break", "end", NULL};
const char *const TERM_NAMES[] = {"fixed",  "distance",  "driving",  "travel",   "service",
                                  "paid",   "waiting",   "overtime", "overload", "lateness",
                                  "skills", "unplanned", NULL};

const char *const RULE_NAMES[] = {"begun", "position",   "pin",         "skill",       "one of",
                                  "pair",  "site",       "unreachable", "capacity",    "deliveries first",
                                  "trips", "stop limit", "distance",    "travel time", "window",
                                  "shift", "ride",       "break",       NULL};
const char *const RULE_CAUSES[RULE_COUNT] = {
    [RULE_BEGUN] = "begun",
    [RULE_POSITION] = "position",
    [RULE_PIN] = "pin",
    [RULE_SKILL] = "skills",
    [RULE_UNREACHABLE] = "unreachable",
    [RULE_CAPACITY] = "load",
    [RULE_ORDER] = "deliveries_first",
    [RULE_GROUP] = "one_of",
    [RULE_PAIR] = "precedence",
    [RULE_SITE] = "reload_at",
    [RULE_RIDE] = "max_ride",
    [RULE_BREAK] = "missing_break",
    [RULE_TRIPS] = "max_trips",
    [RULE_STOP_LIMIT] = "max_tasks",
    [RULE_DISTANCE] = "max_distance",
    [RULE_DRIVING] = "max_travel_time",
};
const Limit LIMITS[] = {{RULE_DISTANCE, TERM_DISTANCE, offsetof(VehicleType, max_distance)},
                        {RULE_DRIVING, TERM_DRIVING, offsetof(VehicleType, max_driving)}};

const char *type_limit_on(const VehicleType *type, int quantity)
{
    for (int i = 0; i < LIMIT_COUNT; i++)
        if (LIMITS[i].quantity == quantity && *type_limit(type, i) < INFINITY)
            return RULE_CAUSES[LIMITS[i].rule];
    return NULL;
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
    if (!problem_check(problem, error))
        return false;
    for (int i = 0; problem->sketch && i < problem->place_count; i++)
        if (!(fabs(problem->sketch[i].x) < 1e15 && fabs(problem->sketch[i].y) < 1e15))
            return error_input(error, "out of range: the sketch");
    derive(problem);
    return true;
}

bool problem_finish(Problem *problem, Error *error)
{
    if (!problem_check(problem, error))
        return false;
    problem->asymmetric = false;
    for (int i = 0; i < problem->profile_count * MATRIX_KINDS; i++) {
        Matrix *matrix = &problem->profiles[i / MATRIX_KINDS].matrices[i % MATRIX_KINDS];
        if (matrix->present)
            problem->asymmetric |= matrix_finish(matrix, problem->place_count);
    }
    problem->sketch = NULL;
    derive(problem);
    return true;
}

void problem_warn(Problem *problem, const char *format, ...)
{
    enum { MAX_WARNINGS = 100 };
    char text[1024];
    FORMAT_ARGUMENTS(text, format);
    note("%s", text);
    if (problem->warning_count >= MAX_WARNINGS)
        return;
    problem->warnings =
        ARENA_CLONE(&problem->arena, problem->warnings, problem->warning_count, problem->warning_count + 1);
    problem->warnings[problem->warning_count++] = arena_string(&problem->arena, text);
}

bool problem_has_matrices(const Problem *problem)
{
    for (int i = 0; i < problem->profile_count * MATRIX_KINDS; i++)
        if (problem->profiles[i / MATRIX_KINDS].matrices[i % MATRIX_KINDS].present)
            return true;
    return false;
}

void problem_free(Problem *problem)
{
    for (int i = 0; problem->profiles && i < problem->profile_count * MATRIX_KINDS; i++)
        free(problem->profiles[i / MATRIX_KINDS].matrices[i % MATRIX_KINDS].cells);
    exact_free(problem->exact);
    arena_free(&problem->arena);
    *problem = (Problem){0};
}

bool problem_has_rate(const Problem *problem, Term term)
{
    for (const VehicleType *type = problem->types; type < problem->types + problem->type_count; type++)
        if (type->rates[term] > 0)
            return true;
    return false;
}
