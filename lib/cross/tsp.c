#include "cross/tsp.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "cross/times.h"

enum { NEIGHBOURS = 8, KICKS_PER_VISIT = 2, KICK_SPAN = 30 };

/* Node 0 and node `last` are the fixed ends. Cut c lies between positions c and c + 1. */
typedef struct {
    int last, stride, neighbour_count;
    bool symmetric;
    float *times;
    int *neighbours; /* [node][NEIGHBOURS]: where it could go next, nearest first */
    int *order, *position, *scratch;
    int *pending, pending_count; /* the nodes whose moves need another look */
    bool *is_pending;
    double change; /* in driving time, since the best order */
    double noise;  /* a smaller gain may be a rounding error */
} Path;

static inline double between(const Path *path, int from, int to)
{
    return path->times[from * path->stride + to];
}

static inline double link_time(const Path *path, int from_position, int to_position)
{
    return between(path, path->order[from_position], path->order[to_position]);
}

static void list_neighbours(Path *path, int node)
{
    int *list = path->neighbours + (ptrdiff_t)node * NEIGHBOURS, count = 0;
    for (int other = 1; other <= path->last; other++) {
        double time = between(path, node, other);
        if (other == node || (count == NEIGHBOURS && time >= between(path, node, list[count - 1])))
            continue;
        int at = count < NEIGHBOURS ? count++ : count - 1;
        for (; at > 0 && time < between(path, node, list[at - 1]); at--)
            list[at] = list[at - 1];
        list[at] = other;
    }
}

static void wake(Path *path, int cut)
{
    for (const int *node = path->order + cut; node <= path->order + cut + 1; node++)
        if (!path->is_pending[*node] && *node != path->last) {
            path->is_pending[*node] = true;
            path->pending[path->pending_count++] = *node;
        }
}

static void locate(Path *path, int from, int to)
{
    for (int i = from; i <= to; i++)
        path->position[path->order[i]] = i;
}

/* Reverses the nodes between two cuts, if that helps. */
static bool try_reversal(Path *path, int a, int b)
{
    if (a > b)
        SWAP(a, b);
    if (a < 0 || b >= path->last || b - a < 2)
        return false;
    double change = link_time(path, a, b) + link_time(path, a + 1, b + 1) - link_time(path, a, a + 1) -
                    link_time(path, b, b + 1);
    if (!(change < -path->noise))
        return false;
    wake(path, a);
    wake(path, b);
    for (int i = a + 1, j = b; i < j; i++, j--)
        SWAP(path->order[i], path->order[j]);
    locate(path, a + 1, b);
    path->change += change;
    return true;
}

/* Lets the two runs between three different cuts trade places, if that adds less than `limit`. */
static bool try_trade(Path *path, int i, int j, int k, double limit)
{
    int a = MIN(i, MIN(j, k)), c = MAX(i, MAX(j, k)), b = i + j + k - a - c;
    double change = link_time(path, a, b + 1) + link_time(path, c, a + 1) + link_time(path, b, c + 1) -
                    link_time(path, a, a + 1) - link_time(path, b, b + 1) - link_time(path, c, c + 1);
    if (!(change < limit))
        return false;
    wake(path, a);
    wake(path, b);
    wake(path, c);
    COPY(path->scratch, path->order + a + 1, b - a);
    COPY(path->order + a + 1, path->order + b + 1, c - b);
    COPY(path->order + a + 1 + c - b, path->scratch, b - a);
    locate(path, a + 1, c);
    path->change += change;
    return true;
}

/* Cut i has been joined to what follows cut j, for a gain so far. Looks for a third cut that closes the path.
 */
static bool close_trade(Path *path, int i, int j, double gain)
{
    int node = path->order[j];
    for (int n = 0; n < path->neighbour_count; n++) {
        int next = path->neighbours[node * NEIGHBOURS + n], k = path->position[next] - 1;
        if (between(path, node, next) >= gain)
            break;
        bool cyclic = (i < j) + (j < k) + (k < i) == 2;
        if (cyclic && try_trade(path, i, j, k, -path->noise))
            return true;
    }
    return false;
}

static void improve_at(Path *path, int node)
{
    int i = path->position[node];
    double out = link_time(path, i, i + 1), in = i && path->symmetric ? link_time(path, i - 1, i) : 0;
    for (int n = 0; n < path->neighbour_count; n++) {
        int next = path->neighbours[node * NEIGHBOURS + n], j = path->position[next];
        double time = between(path, node, next);
        if (time < in && try_reversal(path, i - 1, j - 1))
            return;
        if (time < out && ((path->symmetric && try_reversal(path, i, j)) ||
                           close_trade(path, i, j - 1, out - time + link_time(path, j - 1, j))))
            return;
    }
}

static void descend(Path *path)
{
    while (path->pending_count) {
        int node = path->pending[--path->pending_count];
        path->is_pending[node] = false;
        improve_at(path, node);
    }
}

static void kick(Path *path, Random *random)
{
    int a = random_below(random, path->last - 2);
    int b = a + 1 + random_below(random, MIN((int)KICK_SPAN, path->last - 2 - a));
    int c = b + 1 + random_below(random, MIN((int)KICK_SPAN, path->last - 1 - b));
    try_trade(path, a, b, c, INFINITY);
}

static Path path_open(const Tour *tour, int first, int size, Arena *arena)
{
    int nodes = size + 2;
    PlaceList places = {tour_stretch_places(tour) + first, nodes};
    Path path = {.last = nodes - 1,
                 .stride = whole_lanes(nodes),
                 .neighbour_count = MIN(nodes - 2, (int)NEIGHBOURS),
                 .symmetric = !tour->problem->asymmetric,
                 .times = times_table(tour->problem, tour->type, places, places, false),
                 .neighbours = ARENA_NEW(arena, int, nodes *NEIGHBOURS),
                 .order = ARENA_NEW(arena, int, nodes),
                 .position = ARENA_NEW(arena, int, nodes),
                 .scratch = ARENA_NEW(arena, int, nodes),
                 .pending = ARENA_NEW(arena, int, nodes),
                 .is_pending = ARENA_NEW(arena, bool, nodes),
                 .noise = 1e-7 * (double)tour->price.duration};
    for (int node = 0; node < nodes; node++)
        path.order[node] = path.position[node] = node;
    for (int node = 0; node < path.last; node++) {
        list_neighbours(&path, node);
        wake(&path, node);
    }
    return path;
}

static void improve_trip(Pricer *pricer, Tour *tour, int first, int size, Random *random)
{
    Arena arena = {0};
    Path path = path_open(tour, first, size, &arena);
    int *best = CLONE(path.order, path.last + 1);
    for (int kicks = 0; kicks <= KICKS_PER_VISIT * size; kicks++) {
        descend(&path);
        if (path.change < -path.noise) {
            COPY(best, path.order, path.last);
        } else {
            COPY(path.order, best, path.last);
            locate(&path, 0, path.last);
        }
        path.change = 0;
        kick(&path, random);
    }
    for (int i = 0; i < size; i++)
        best[i] = tour->visits[tour->first + first + best[i + 1] - 1];
    Tour new = tour_replace(pricer, tour, first, first + size, best, size);
    if (!new.price.broken &&new.price.duration < tour->price.duration)
        SWAP(*tour, new);
    tour_free(&new);
    free(best);
    free(path.times);
    arena_free(&arena);
}

void tsp_improve(Pricer *pricer, Tour *tour, Random *random)
{
    for (int first = 0, end = 0; end <= tour->size; end++) {
        if (end < tour->size && tour->visits[tour->first + end] != RELOAD)
            continue;
        if (end - first >= 2)
            improve_trip(pricer, tour, first, end - first, random);
        first = end + 1;
    }
}
