#include "search/construct/savings.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "model/nearby.h"
#include "model/travel.h"
#include "search/tuning.h"

/* A stop's best partners, the best last, keyed by their saving. */
typedef struct {
    HeapEntry entries[KEPT_PARTNERS];
    int count;
} Partners;

static const double NO_ROAD = 1e25; /* the length of an unreachable leg */

/* Paths of stops. Only a path's two ends know its totals. */
typedef struct {
    const Problem *problem;
    int type;
    int (*links)[2]; /* per stop, the one before and the one after; in either order if legs are symmetric */
    int *other_end, *sizes;
    Partners *partners;
    Load *loads;
    double *outward, *homeward; /* per stop, the legs from and to the depot */
} Paths;

static double leg_length(const Paths *paths, int from, int to)
{
    Leg leg = travel_leg(paths->problem, paths->type, from, to);
    double cost = travel_cost(paths->problem, paths->type, leg);
    return leg.unreachable                                           ? NO_ROAD
           : cost > 0 && paths->problem->objective == OBJECTIVE_COST ? cost
                                                                     : (double)leg.time;
}

static int by_key(const void *a, const void *b)
{
    const HeapEntry *one = a, *other = b;
    return one->key != other->key ? COMPARE(one->key, other->key) : one->item - other->item;
}

/* Which of the stop's links a path could leave by (1) or enter by (0); or NONE. */
static int free_link(const Paths *paths, int stop, int side)
{
    if (paths->links[stop][side] == NONE)
        return side;
    return !paths->problem->asymmetric && paths->links[stop][!side] == NONE ? !side : NONE;
}

static bool fit_together(const Paths *paths, int from, int to)
{
    const Problem *problem = paths->problem;
    bool fits = paths->other_end[from] != to && from != to &&
                paths->sizes[from] + paths->sizes[to] <= problem->types[paths->type].max_stops;
    for (int loads = problem->load_count, load = 0; load < loads; load++)
        fits &= paths->loads[from * loads + load] + paths->loads[to * loads + load] <=
                problem->exact->types[paths->type].capacity[load];
    return fits;
}

static void join(Paths *paths, int from, int to)
{
    int head = paths->other_end[from], tail = paths->other_end[to];
    paths->links[from][free_link(paths, from, 1)] = to;
    paths->links[to][free_link(paths, to, 0)] = from;
    paths->other_end[head] = tail;
    paths->other_end[tail] = head;
    paths->sizes[head] = paths->sizes[tail] = paths->sizes[from] + paths->sizes[to];
    for (int loads = paths->problem->load_count, load = 0; load < loads; load++)
        paths->loads[head * loads + load] = paths->loads[tail * loads + load] =
            paths->loads[from * loads + load] + paths->loads[to * loads + load];
}

static void keep_partner(Partners *partners, HeapEntry entry)
{
    HeapEntry *entries = partners->entries;
    int at = 0;
    if (partners->count < KEPT_PARTNERS) {
        for (at = partners->count++; at && entries[at - 1].key > entry.key; at--)
            entries[at] = entries[at - 1];
    } else if (entry.key > entries[0].key) {
        for (; at + 1 < KEPT_PARTNERS && entries[at + 1].key < entry.key; at++)
            entries[at] = entries[at + 1];
    } else {
        return;
    }
    entries[at] = entry;
}

/* Among the near ends of other paths. */
static void find_partners(Paths *paths, const Nearby *nearby, Walk *walk, int from)
{
    const Problem *problem = paths->problem;
    int place = problem->stops[from].place, found = 0, misfits = 0;
    walk->salt = (uint32_t)from;
    walk_start(walk, nearby, problem->sketch[place]);
    for (const Box *leaf;
         found < MOST_PARTNERS && misfits < MOST_MISFITS && (leaf = walk_next(walk, INFINITY));)
        for (int i = leaf->first; i < leaf->first + leaf->count; i++) {
            int to = nearby->stops[i].index;
            if (free_link(paths, to, 0) == NONE)
                continue;
            if (!fit_together(paths, from, to)) {
                misfits++;
                continue;
            }
            found++;
            double length = leg_length(paths, place, problem->stops[to].place);
            if (length < NO_ROAD)
                keep_partner(&paths->partners[from],
                             (HeapEntry){(float)(paths->homeward[from] + paths->outward[to] - length), to});
        }
}

static bool can_join(const Paths *paths, int from, int to)
{
    return free_link(paths, from, 1) != NONE && free_link(paths, to, 0) != NONE &&
           fit_together(paths, from, to);
}

/* Queues the stop by the saving with its best partner, if it is still an end and has one. */
static void queue_stop(Paths *paths, const Nearby *nearby, Walk *walk, int from, Heap *queue)
{
    Partners *partners = &paths->partners[from];
    while (partners->count && !can_join(paths, from, partners->entries[partners->count - 1].item))
        partners->count--;
    if (!partners->count && free_link(paths, from, 1) != NONE)
        find_partners(paths, nearby, walk, from);
    if (partners->count)
        heap_push(queue, (HeapEntry){-partners->entries[partners->count - 1].key, from});
}

/* Joins the stops' paths, the largest saving first. */
static void join_stops(Paths *paths, const int *stops, int count)
{
    Nearby nearby = nearby_new(paths->problem, stops, count);
    Walk walk = {0};
    Heap queue = {0};
    for (int i = 0; i < count; i++)
        queue_stop(paths, &nearby, &walk, nearby.stops[i].index, &queue);
    while (queue.count) {
        int from = heap_pop(&queue).item,
            to = paths->partners[from].entries[paths->partners[from].count - 1].item;
        if (can_join(paths, from, to))
            join(paths, from, to);
        queue_stop(paths, &nearby, &walk, from, &queue);
    }
    free(queue.entries);
    walk_free(&walk);
    nearby_free(&nearby);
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

/* For the makespan, each vehicle gets a sector around the depot, with an equal number of stops. */
static void join_sectors(Paths *paths)
{
    const Problem *problem = paths->problem;
    int count = 0, depot = problem->types[paths->type].start;
    HeapEntry *bearings = NEW(HeapEntry, problem->stop_count);
    int *stops = NEW(int, problem->stop_count);
    Place centre = problem->sketch[MAX(depot, 0)];
    for (int stop = 0; stop < problem->stop_count; stop++) {
        Place at = problem->sketch[problem->stops[stop].place];
        if (!problem->stops[stop].bad_position)
            bearings[count++] = (HeapEntry){(float)atan2(at.y - centre.y, at.x - centre.x), stop};
    }
    int64_t sectors =
        problem->objective == OBJECTIVE_MAKESPAN ? MIN(problem->vehicle_count, count) : MIN(count, 1);
    if (sectors > 1)
        qsort(bearings, (size_t)count, sizeof *bearings, by_key);
    for (int i = 0; i < count; i++)
        stops[i] = bearings[i].item;
    for (int64_t sector = 0, first = 0, end; sector < sectors; first = end) {
        end = count * ++sector / sectors;
        join_stops(paths, stops + first, (int)(end - first));
    }
    free(bearings);
    free(stops);
}

static bool starts_path(const Paths *paths, int stop)
{
    return !paths->problem->stops[stop].bad_position && free_link(paths, stop, 0) != NONE &&
           (paths->problem->asymmetric || stop <= paths->other_end[stop]);
}

static void write_routes(const Paths *paths, Plan *plan)
{
    const Problem *problem = paths->problem;
    int *visits = NEW(int, problem->stop_count), count = 0;
    HeapEntry *starts = NEW(HeapEntry, problem->stop_count);
    for (int stop = 0; stop < problem->stop_count; stop++)
        if (starts_path(paths, stop))
            starts[count++] = (HeapEntry){(float)-paths->sizes[stop], stop};
    qsort(starts, (size_t)count, sizeof *starts, by_key); /* a short fleet takes the longest paths */
    for (int i = 0; i < MIN(count, problem->vehicle_count); i++)
        plan_add_route(plan, i, visits, follow(paths, starts[i].item, visits));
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
                   ARENA_NEW(&arena, Partners, stops),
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
    join_sectors(&paths);
    write_routes(&paths, plan);
    arena_free(&arena);
}
