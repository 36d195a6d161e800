#include "search/savings.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "model/travel.h"
#include "search/nearby.h"

enum { NEIGHBOURS = 16, MOST_PASSES = 12 };

typedef struct {
    float saving;
    int from, to;
} Join;

/* Paths of stops. Only a path's two ends know its totals. */
typedef struct {
    const Problem *problem;
    int type;
    int (*links)[2]; /* per stop, the one before and the one after; in either order if legs are symmetric */
    int *other_end, *sizes;
    Load *loads;
    double *outward, *homeward; /* per stop, the legs from and to the depot */
} Paths;

bool savings_suit(const Problem *problem)
{
    const Uses *uses = &problem->exact->uses;
    return problem->exact->kind_count == 1 && !uses->windows && !uses->matching && !uses->optional_stops &&
           !uses->priorities && !uses->pickups && !uses->trips && !uses->overload && !uses->road_limits &&
           problem_type(problem, 0)->max_duration == INFINITY;
}

static double leg_length(const Paths *paths, int from, int to)
{
    Leg leg = travel_leg(paths->problem, paths->type, from, to);
    double cost = travel_cost(paths->problem, paths->type, leg);
    return leg.unreachable                                           ? 1e25
           : cost > 0 && paths->problem->objective == OBJECTIVE_COST ? cost
                                                                     : (double)leg.time;
}

static int by_saving(const void *a, const void *b)
{
    const Join *one = a, *other = b;
    if (one->saving != other->saving)
        return COMPARE(other->saving, one->saving);
    return one->from != other->from ? one->from - other->from : one->to - other->to;
}

/* Which of the stop's links a path could leave by (1) or enter by (0); or NONE. */
static int free_link(const Paths *paths, int stop, int side)
{
    if (paths->links[stop][side] == NONE)
        return side;
    return !paths->problem->asymmetric && paths->links[stop][!side] == NONE ? !side : NONE;
}

static bool join(Paths *paths, int from, int to)
{
    const Problem *problem = paths->problem;
    int out = free_link(paths, from, 1), in = free_link(paths, to, 0), loads = problem->load_count;
    int head = paths->other_end[from], tail = paths->other_end[to],
        size = paths->sizes[from] + paths->sizes[to];
    if (out == NONE || in == NONE || head == to || size > problem->types[paths->type].max_stops)
        return false;
    Load sums[MAX_LOADS];
    for (int load = 0; load < loads; load++) {
        sums[load] = paths->loads[from * loads + load] + paths->loads[to * loads + load];
        if (sums[load] > problem->exact->types[paths->type].capacity[load])
            return false;
    }
    paths->links[from][out] = to;
    paths->links[to][in] = from;
    paths->other_end[head] = tail;
    paths->other_end[tail] = head;
    paths->sizes[head] = paths->sizes[tail] = size;
    COPY(paths->loads + head * loads, sums, loads);
    COPY(paths->loads + tail * loads, sums, loads);
    return true;
}

/* Joins paths at their near ends, the largest saving first. Returns whether any were joined. */
static bool join_ends(Paths *paths)
{
    const Problem *problem = paths->problem;
    int *ends = NEW(int, problem->stop_count), end_count = 0, count = 0, near[NEIGHBOURS];
    for (int stop = 0; stop < problem->stop_count; stop++)
        if (paths->links[stop][0] == NONE || paths->links[stop][1] == NONE)
            ends[end_count++] = stop;
    Nearby nearby = nearby_new(problem, ends, end_count);
    Walk walk = {0};
    Join *joins = NEW(Join, (size_t)end_count * NEIGHBOURS);
    for (int i = 0; i < end_count; i++) {
        int from = nearby.pins[i].stop, place = problem->stops[from].place;
        int found = nearby_find(&walk, &nearby, problem->sketch[place], NEIGHBOURS, near);
        for (int k = 0; k < found; k++) {
            int to = near[k];
            double saving = paths->homeward[from] + paths->outward[to] -
                            leg_length(paths, place, problem->stops[to].place);
            if (to != from && saving > -1e24 && (problem->asymmetric || from < to))
                joins[count++] = (Join){(float)saving, from, to};
        }
    }
    qsort(joins, (size_t)count, sizeof *joins, by_saving);
    bool joined = false;
    for (int i = 0; i < count; i++)
        joined |= join(paths, joins[i].from, joins[i].to);
    free(joins);
    free(ends);
    walk_free(&walk);
    nearby_free(&nearby);
    return joined;
}

static int follow(const Paths *paths, int first, int *visits)
{
    int count = 0;
    for (int stop = first, before = NONE; stop != NONE; before = visits[count++]) {
        visits[count] = stop;
        stop = paths->links[stop][paths->links[stop][0] == before];
    }
    return count;
}

/* For the makespan, a path is cut into `pieces` with equal numbers of stops. */
static void add_routes(const Paths *paths, Plan *plan, const int *visits, int count, int pieces)
{
    for (int i = 0; i < pieces && plan->route_count < paths->problem->vehicle_count; i++) {
        int first = (int)((int64_t)count * i / pieces), end = (int)((int64_t)count * (i + 1) / pieces);
        plan_add_route(plan, plan->route_count, visits + first, end - first);
    }
}

static bool starts_path(const Paths *paths, int stop)
{
    return free_link(paths, stop, 0) != NONE &&
           (paths->problem->asymmetric || stop <= paths->other_end[stop]);
}

static void write_routes(const Paths *paths, Plan *plan)
{
    const Problem *problem = paths->problem;
    int *visits = NEW(int, problem->stop_count), count = 0;
    Join *starts = NEW(Join, problem->stop_count);
    for (int stop = 0; stop < problem->stop_count; stop++)
        if (starts_path(paths, stop))
            starts[count++] = (Join){(float)paths->sizes[stop], stop, 0};
    qsort(starts, (size_t)count, sizeof *starts, by_saving); /* a short fleet takes the longest paths */
    int64_t idle = problem->objective == OBJECTIVE_MAKESPAN ? MAX(problem->vehicle_count - count, 0) : 0;
    for (int i = 0; i < count; i++) {
        int size = follow(paths, starts[i].from, visits);
        add_routes(paths, plan, visits, size, (int)MIN(1 + idle * size / problem->stop_count, (int64_t)size));
    }
    free(starts);
    free(visits);
}

void savings_build(const Problem *problem, Plan *plan)
{
    int stops = problem->stop_count;
    const VehicleType *type = problem_type(problem, 0);
    Arena arena = {0};
    Paths paths = {problem,
                   problem->vehicles[0].type,
                   arena_new(&arena, (size_t)stops, sizeof *paths.links),
                   ARENA_NEW(&arena, int, stops),
                   ARENA_NEW(&arena, int, stops),
                   ARENA_NEW(&arena, Load, stops * problem->load_count),
                   ARENA_NEW(&arena, double, stops),
                   ARENA_NEW(&arena, double, stops)};
    COPY(paths.loads, problem->exact->deliveries, stops * problem->load_count);
    for (int stop = 0; stop < stops; stop++) {
        paths.links[stop][0] = paths.links[stop][1] = NONE;
        paths.other_end[stop] = stop;
        paths.sizes[stop] = 1;
        paths.outward[stop] = leg_length(&paths, type->start, problem->stops[stop].place);
        paths.homeward[stop] = leg_length(&paths, problem->stops[stop].place, type->end);
    }
    for (int pass = 0; pass < MOST_PASSES && join_ends(&paths); pass++)
        continue;
    write_routes(&paths, plan);
    arena_free(&arena);
}
