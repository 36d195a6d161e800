/* Giving a problem the travel times of the roads. */
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "model/matrix.h"
#include "roads/address.h"
#include "roads/cache.h"
#include "roads/source.h"

enum { NAMED_IN_WARNINGS = 10, LONG_WALK = 250 /* metres */ };

typedef struct {
    Roads *roads;
    Problem *problem;
    Error *error;
    Arena arena;
    const bool *is_depot;
    double *walks; /* per place: metres to the nearest road of any profile, or INFINITY */
    int left_out;  /* stops, so far */
} Measuring;

static const char *vehicle_of_type(const Problem *problem, int type)
{
    for (int i = 0; i < problem->vehicle_count; i++)
        if (problem->vehicles[i].type == type)
            return problem->vehicles[i].id;
    return NULL;
}

static void leave_out(Measuring *work, Stop *stop, const char *address, const char *why)
{
    stop->bad_position = true;
    if (++work->left_out <= NAMED_IN_WARNINGS)
        problem_warn(work->problem, "stop \"%.80s\" is left out: %s%.200s%s%s", stop->id,
                     *address ? "\"" : "", address, *address ? "\": " : "", why);
}

static bool find_addresses(Measuring *work)
{
    Problem *problem = work->problem;
    if (!work->roads->map)
        return roads_check_addresses(problem, work->error);
    const char **failures = ARENA_NEW(&work->arena, const char *, problem->place_count);
    for (int place = 0; place < problem->place_count; place++) {
        const char *address = problem->addresses[place];
        Point point;
        if (*address && !(failures[place] = address_find(&work->roads->prepared->map, address, &point)))
            problem->places[place] = place_of(point);
        if (failures[place] && work->is_depot[place])
            return error_input(work->error, "the depot or site \"%.200s\": %s", address, failures[place]);
    }
    for (Stop *stop = problem->stops; stop < problem->stops + problem->stop_count; stop++)
        if (failures[stop->place])
            leave_out(work, stop, problem->addresses[stop->place], failures[stop->place]);
        else if (*problem->addresses[stop->place])
            stop->bad_position = false;
    for (int place = 0; place < problem->place_count; place++)
        problem->addresses[place] = "";
    return true;
}

static void measure_on_map(const RoadSource *source, RoadTable *table)
{
    Snap *snaps = router_snap(&source->router, table->places, table->is_depot, table->count, MAX_SNAP);
    for (int i = 0; i < table->count; i++)
        if (snaps[i].count || (snaps[i].cut_off && !table->is_depot[i]))
            table->landings[i] =
                (Landing){snaps[i].count ? place_of(snaps[i].point) : table->places[i], snaps[i].metres};
    router_table(&source->router, snaps, table->count, MAX(source->roads->workers, 1), table->times,
                 table->lengths);
    free(snaps);
}

static bool check_depots(const Measuring *work, int profile, const RoadSource *source, const RoadTable *table)
{
    const Problem *problem = work->problem;
    for (int i = 0; i < problem->type_count; i++) {
        const VehicleType *type = &problem->types[i];
        int place = type->start >= 0 && isinf(table->landings[type->start].metres) ? type->start : type->end;
        if (type->profile == profile && place >= 0 && isinf(table->landings[place].metres) &&
            vehicle_of_type(problem, i))
            return error_input(
                work->error,
                "the depot of \"%.80s\", at latitude %.5f and longitude %.5f, is not on or near the %s "
                "network of %.40s roads; does the map cover it?",
                vehicle_of_type(problem, i), problem->places[place].y, problem->places[place].x,
                source->server ? "server's" : "map's", source->profile);
    }
    return true;
}

/* In tenths, and UNREACHABLE but from a place to itself. */
static uint32_t *replace_matrix(Matrix *matrix, int places)
{
    free(matrix->cells);
    *matrix = matrix_new(places);
    matrix->decimals = 1;
    for (size_t i = 0, size = (size_t)places; i < size; i++) {
        memset(matrix->cells + i * size, 0xff, size * sizeof *matrix->cells);
        matrix->cells[i * size + i] = 0;
    }
    return matrix->cells;
}

static bool measure_profile(Measuring *work, int profile)
{
    Problem *problem = work->problem;
    RoadSource source;
    if (!source_open(work->roads, problem, profile, &source, work->error))
        return false;
    Matrix *matrices = problem->profiles[profile].matrices;
    int count = problem->place_count;
    RoadTable table = {count,
                       source_places(problem, &work->arena),
                       work->is_depot,
                       ARENA_NEW(&work->arena, Landing, count),
                       replace_matrix(&matrices[MATRIX_DURATION], count),
                       replace_matrix(&matrices[MATRIX_DISTANCE], count)};
    for (int i = 0; i < count; i++)
        table.landings[i] = (Landing){table.places[i], INFINITY};
    if (!source.server)
        measure_on_map(&source, &table);
    else if (!server_table(&source, &table, work->error))
        return false;
    for (int i = 0; i < count; i++)
        work->walks[i] = fmin(work->walks[i], table.landings[i].metres);
    return check_depots(work, profile, &source, &table) &&
           (!work->roads->table || table_write(work->roads->table, &table, work->error));
}

/* The tenths of a second that a leg takes at least, at this speed. */
static uint32_t time_at(double speed, uint32_t length)
{
    return length == UNREACHABLE ? UNREACHABLE : (uint32_t)fmin(ceil(length / speed), UNREACHABLE / 2.0);
}

static bool would_speed(const Profile *profile, size_t cells, double speed)
{
    const uint32_t *times = profile->matrices[MATRIX_DURATION].cells,
                   *lengths = profile->matrices[MATRIX_DISTANCE].cells;
    for (size_t i = 0; i < cells; i++)
        if (times[i] < time_at(speed, lengths[i]))
            return true;
    return false;
}

/* Slows the legs on which the type, and all others of its profile and speed, would average more than that
 * speed. If they share the profile with others, they get a copy of it. */
static bool cap_speed(Problem *problem, VehicleType type, Error *error)
{
    size_t cells = (size_t)problem->place_count * (size_t)problem->place_count;
    if (!would_speed(&problem->profiles[type.profile], cells, type.speed))
        return true;
    int own = type.profile;
    for (int i = 0; i < problem->type_count; i++)
        if (problem->types[i].profile == type.profile && problem->types[i].speed != type.speed)
            own = problem->profile_count;
    if (own == MAX_PROFILES)
        return error_input(error, "on roads, a fleet has at most %d pairs of profile and speed",
                           MAX_PROFILES);
    Matrix *matrices = problem->profiles[own].matrices;
    if (own != type.profile) {
        problem->profiles[problem->profile_count++] = problem->profiles[type.profile];
        for (int kind = 0; kind < MATRIX_KINDS; kind++)
            matrices[kind].cells = matrices[kind].cells ? CLONE(matrices[kind].cells, cells) : NULL;
    }
    for (int i = 0; i < problem->type_count; i++)
        if (problem->types[i].profile == type.profile && problem->types[i].speed == type.speed)
            problem->types[i].profile = own;
    uint32_t *times = matrices[MATRIX_DURATION].cells;
    for (size_t i = 0; i < cells; i++)
        times[i] = MAX(times[i], time_at(type.speed, matrices[MATRIX_DISTANCE].cells[i]));
    return true;
}

static bool cap_speeds(Problem *problem, uint64_t measured, Error *error)
{
    Profile *profiles = ARENA_NEW(&problem->arena, Profile, MAX_PROFILES);
    COPY(profiles, problem->profiles, problem->profile_count);
    problem->profiles = profiles;
    double met[MAX_PROFILES] = {0}; /* a speed that no leg of the profile exceeds */
    for (const VehicleType *type = problem->types; type < problem->types + problem->type_count; type++)
        if (type->speed > 0 && measured >> type->profile & 1 &&
            !(met[type->profile] > 0 && met[type->profile] <= type->speed)) {
            if (!cap_speed(problem, *type, error))
                return false;
            met[type->profile] = type->speed;
        }
    return true;
}

/* Of a pace that was per metre only a factor remains, such as VROOM's speed_factor. */
static void drop_estimates(Problem *problem)
{
    for (VehicleType *type = problem->types; type < problem->types + problem->type_count; type++) {
        type->pace = profile_pace_factor(problem, type);
        type->slow_length = 0;
    }
}

/* A bit for each that a vehicle has, unless the input gives its durations: as in VROOM, those hold. */
static uint64_t profiles_to_measure(const Problem *problem)
{
    uint64_t used = 0;
    for (const VehicleType *type = problem->types; type < problem->types + problem->type_count; type++)
        used |= (uint64_t)!problem->profiles[type->profile].matrices[MATRIX_DURATION].present
                << type->profile;
    return used;
}

static bool check_problem(const Roads *roads, const Problem *problem, uint64_t profiles, Error *error)
{
    if (profiles && problem->geometry != GEOMETRY_GLOBE)
        return error_input(error, "roads need latitudes and longitudes or addresses, which %s lacks",
                           problem->name);
    if (problem->place_count > MAX_MATRIX_PLACES)
        return error_input(error, "%d places are more than the limit of %d for road times",
                           problem->place_count, MAX_MATRIX_PLACES);
    if (roads->table && __builtin_popcountll(profiles) != 1)
        return error_input(error,
                           "--table holds the road times of one profile, and the fleet needs those of %d",
                           __builtin_popcountll(profiles));
    return true;
}

static bool check_walks(Measuring *work)
{
    Problem *problem = work->problem;
    for (int i = 0; i < problem->site_count; i++)
        if (isinf(work->walks[problem->sites[i].place]))
            return error_input(
                work->error,
                "the site \"%.80s\" is not on or near the network of roads; does the map cover it?",
                problem->sites[i].id);
    int warnings = 0;
    for (Stop *stop = problem->stops; stop < problem->stops + problem->stop_count; stop++) {
        double walk = stop->bad_position ? 0 : work->walks[stop->place];
        if (isinf(walk))
            leave_out(work, stop, "", "it is over 1 km from a road");
        else if (walk > LONG_WALK && ++warnings <= NAMED_IN_WARNINGS)
            problem_warn(problem, "stop \"%.80s\" is %.0f m from the nearest road that can be reached",
                         stop->id, walk);
    }
    if (warnings > NAMED_IN_WARNINGS)
        problem_warn(problem, "%d more stops are over %d m from such a road", warnings - NAMED_IN_WARNINGS,
                     LONG_WALK);
    return true;
}

static bool measure(Measuring *work, uint64_t used)
{
    Problem *problem = work->problem;
    if (!roads_open(work->roads, work->error) || (problem->addresses && !find_addresses(work)))
        return false;
    bool given = false;
    for (int i = 0; i < problem->type_count; i++)
        given |= !(used >> problem->types[i].profile & 1);
    if (given && !work->roads->quiet)
        note("the travel times that the input gives are kept");
    drop_estimates(problem);
    for (int profile = 0; profile < problem->profile_count; profile++)
        if (used >> profile & 1 && !measure_profile(work, profile))
            return false;
    if (used && !given && !check_walks(work))
        return false;
    if (work->left_out > NAMED_IN_WARNINGS)
        problem_warn(problem, "%d more stops are left out for their positions",
                     work->left_out - NAMED_IN_WARNINGS);
    return cap_speeds(problem, used, work->error) && problem_finish(problem, work->error);
}

bool roads_measure(Roads *roads, Problem *problem, Error *error)
{
    uint64_t profiles = profiles_to_measure(problem);
    Measuring work = {.roads = roads, .problem = problem, .error = error};
    work.is_depot = source_depots(problem, &work.arena);
    work.walks = ARENA_NEW(&work.arena, double, problem->place_count);
    for (int i = 0; i < problem->place_count; i++)
        work.walks[i] = INFINITY;
    bool ok = check_problem(roads, problem, profiles, error) && measure(&work, profiles);
    arena_free(&work.arena);
    return ok;
}
