#include "read/profiles.h"

#include "base/text.h"

const char *const MODE_NAMES[] = {"car", "truck", "bike", "foot", NULL};

/* In km/h, for x and y or a matrix of distances, which need not be those of real streets. */
static const double STEADY_SPEED = 40;

/* A long leg tends to `speed`, in km/h, and one of `slow_length` metres averages half of it. docs/roads.md
 * says how they were fitted. */
typedef struct {
    const char *names;
    double speed, slow_length;
} ModeFacts;

static const ModeFacts MODES[MODE_COUNT] = {{"car auto driving driving-car van", 95, 18000},
                                            {"truck hgv lorry driving-hgv", 85, 20000},
                                            {"bike bicycle cycling cycling-regular", 17, 200},
                                            {"foot pedestrian walking foot-walking", 5.5, 20}};

int mode_of_profile(const char *name)
{
    for (int mode = 0; mode < MODE_COUNT; mode++)
        if (!*name || text_among(name, MODES[mode].names))
            return mode;
    return NONE;
}

static const ModeFacts *facts_of(const Problem *problem, const VehicleType *type)
{
    int mode = mode_of_profile(problem->profiles[type->profile].name);
    return &MODES[mode == NONE ? MODE_CAR : mode];
}

/* In metres a second, or 1 where the pace is per second of a matrix. */
static double base_speed(const Problem *problem, const VehicleType *type)
{
    if (problem->profiles[type->profile].matrices[MATRIX_DURATION].present)
        return 1;
    if (type->speed > 0)
        return type->speed;
    return (type->slow_length > 0 ? facts_of(problem, type)->speed : STEADY_SPEED) * KILOMETRE / HOUR;
}

void profile_set_pace(const Problem *problem, VehicleType *type, double factor)
{
    const Matrix *matrices = problem->profiles[type->profile].matrices;
    bool estimated = problem->geometry == GEOMETRY_GLOBE && type->speed == 0 &&
                     !matrices[MATRIX_DURATION].present && !matrices[MATRIX_DISTANCE].present;
    type->slow_length = estimated ? facts_of(problem, type)->slow_length : 0;
    type->pace = factor / base_speed(problem, type);
}

double profile_pace_factor(const Problem *problem, const VehicleType *type)
{
    return round(1e9 * type->pace * base_speed(problem, type)) / 1e9;
}
