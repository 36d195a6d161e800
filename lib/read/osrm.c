#include "read/osrm.h"

#include "base/numbers.h"
#include "read/draft.h"

/* OSRM moves each position onto the nearest road, and reports how far. In metres beyond that: */
static const double SURELY_SAME = 25, SURELY_OTHER = 1000;

Place osrm_waypoint(Json *json, const Value *waypoint, double *moved)
{
    const Value *object = value_as(json, waypoint, VALUE_OBJECT);
    *moved = value_amount(json, value_at(object, "distance"), 0);
    return value_position(json, value_at(object, "location"));
}

static bool fits_another_row(const Problem *problem, Place road, double within)
{
    for (int row = 0; row < problem->place_count; row++)
        if (fabs(problem->places[row].y - road.y) < 0.02 && globe_metres(problem->places[row], road) < within)
            return true;
    return false;
}

/* The places are the fleet's rows, the sites and the stops, in that order. */
static int first_stop_row(const Problem *problem)
{
    return problem->place_count - problem->stop_count;
}

static int fleet_rows(const Problem *problem)
{
    return first_stop_row(problem) - problem->site_count;
}

static const char *name_of_row(Json *json, const Problem *problem, int row)
{
    if (row < fleet_rows(problem))
        return text_format(&json->arena, "fleet row \"%d\"", row + 1);
    if (row < first_stop_row(problem))
        return text_format(&json->arena, "site \"%.80s\"", problem->sites[row - fleet_rows(problem)].id);
    const Stop *stop = &problem->stops[row - first_stop_row(problem)];
    return text_format(&json->arena, "%sstop \"%.80s\"", stop->kind == STOP_PICKUP ? "the pickup of " : "",
                       stop->id);
}

static bool check_size(Json *json, const Value *value, const Problem *problem)
{
    if ((int)value->count == problem->place_count)
        return true;
    bool pairs = false;
    for (int i = 0; i < problem->stop_count; i++)
        pairs |= problem->stops[i].kind == STOP_PICKUP;
    return value_fail(json, value, "%d places, but the fleet has %d rows and there are %s%d stops%s",
                      value->count, fleet_rows(problem),
                      problem->site_count ? text_format(&json->arena, "%d sites and ", problem->site_count)
                                          : "",
                      problem->stop_count, pairs ? ", with each pickup before its delivery" : "");
}

/* A stop that is far from every road is left out. If a depot is, or most stops are, the map is wrong. */
static bool check_waypoints(Json *json, const Value *waypoints, Problem *problem)
{
    if (!value_as(json, waypoints, VALUE_LIST))
        return !json->error->status;
    if (!check_size(json, waypoints, problem))
        return false;
    int row = 0, off_road = 0;
    for (const Value *waypoint = value_first(problem->geometry == GEOMETRY_GLOBE ? waypoints : NULL);
         waypoint; waypoint = waypoint->next, row++) {
        Stop *stop = row < first_stop_row(problem) ? NULL : &problem->stops[row - first_stop_row(problem)];
        if (stop && stop->bad_position)
            continue;
        double moved;
        Place road = osrm_waypoint(json, waypoint, &moved);
        double apart = globe_metres(road, problem->places[row]), excess = apart - moved;
        if (excess > SURELY_OTHER ||
            (excess > SURELY_SAME && fits_another_row(problem, road, moved + excess / 10)))
            return value_fail(json, waypoint,
                              "place %d is %.0f m from %s; the table must list the fleet's rows, then %sthe "
                              "stops, in file order",
                              row + 1, apart, name_of_row(json, problem, row),
                              problem->site_count ? "the sites, then " : "");
        if (moved <= MAX_SNAP)
            continue;
        if (!stop || 2 * ++off_road > problem->stop_count)
            return value_fail(
                json, waypoint,
                "%s is %.1f km from the server's nearest road%s, so the table is not for this map",
                name_of_row(json, problem, row), moved / KILOMETRE,
                stop ? ", and most stops are over 1 km from one" : "");
        stop->bad_position = true;
    }
    if (off_road)
        problem_warn(problem, "%d of the stops are over 1 km from the table's nearest road, and are left out",
                     off_road);
    return !json->error->status;
}

static bool take_matrix(Json *json, const char *key, Problem *problem, MatrixKind kind)
{
    const Value *value = value_as(json, value_at(json->root, key), VALUE_MATRIX);
    if (value && check_size(json, value, problem))
        SWAP(problem->profiles->matrices[kind], *value->matrix);
    return !json->error->status;
}

static bool read_table(Json *json, Problem *problem)
{
    const char *code = value_text(json, value_at(json->root, "code"), "Ok");
    if (!text_among(code, "ok"))
        return error_input(json->error, "the response is the error %.80s: %.200s", code,
                           value_text(json, value_at(json->root, "message"), "no table"));
    if (problem->profile_count > 1)
        return error_input(json->error, "a table holds the times of one profile, and the fleet has several");
    if (!take_matrix(json, "durations", problem, MATRIX_DURATION) ||
        !take_matrix(json, "distances", problem, MATRIX_DISTANCE) ||
        !check_waypoints(json, value_at(json->root, "sources"), problem) ||
        !check_waypoints(json, value_at(json->root, "destinations"), problem))
        return false;
    const Matrix *matrices = problem->profiles->matrices;
    if (!matrices[MATRIX_DURATION].present && !matrices[MATRIX_DISTANCE].present)
        return error_input(json->error, "an OSRM table needs \"durations\" or \"distances\"");
    if (!value_at(json->root, "sources"))
        note("the matrix has no \"sources\", so the order of its rows is not checked");
    const Value *guessed = value_as(json, value_at(json->root, "fallback_speed_cells"), VALUE_LIST);
    if ((problem->estimated = guessed && guessed->count))
        problem_warn(problem, "the server found no road for %d of the table's cells, which are estimates",
                     guessed->count);
    for (int i = 0; i < problem->type_count; i++)
        profile_set_pace(problem, &problem->types[i], 1);
    return !json->error->status;
}

bool osrm_read(const Input *input, Problem *problem, Error *error)
{
    Json json;
    bool ok = json_parse(input, &json, error) && read_table(&json, problem);
    json_free(&json);
    return ok || error_within(error, "%s", input->path);
}
