/* Which turns a mode may take, and what they cost. */
#include <stdlib.h>

#include "base/numbers.h"
#include "base/text.h"
#include "roads/network.h"

/* In seconds. */
static const double U_TURN = 20, BOARDING = 300, TRESPASS = 1800;
/* For a car that turns by 0, 45, 90, 135 and 180 degrees: towards its own kerb, and across the traffic. */
static const double TURN_SECONDS[2][5] = {{0, 0.2, 2.1, 6.7, 7.5}, {0, 1.4, 7.3, 9.4, 9.5}};
static const double TURN_FACTORS[MODE_COUNT] = {1, 2, 0.8, 0};

typedef struct {
    int vertex, arc;
} Move;

enum { FORBIDDEN = 1, COMPELLED = 2 };

/* The bans form a tree of moves, which is matched as Aho and Corasick match strings. */
typedef struct {
    const Map *map;
    Mode mode;
    Network *network;
    bool keeps_left;
    Arena keys;
    Names moves; /* to an index in `rulings` */
    LIST(struct {
        int vertex; /* to which it leads, if that is not the arc's own; or NONE */
        int flags;
    })
    rulings;
    LIST(int) parents; /* per vertex: the one before it in its ban, or NONE */
    LIST(int) marks;   /* per vertex: the flags of all its rulings, and HAS_RULINGS */
} Turner;
enum { HAS_RULINGS = 4 };

static uint32_t hundredths(double value)
{
    return (uint32_t)fmin(value * 100 + 0.5, FAR / 4.0);
}

Effort arc_effort(const Map *map, Mode mode, int arc, double share)
{
    double metres = share * arc_link(map, arc)->metres, seconds = metres / arc_speed(map, arc, mode);
    double dislike = mode <= MODE_TRUCK ? arc_way(map, arc)->dislike : 1;
    return (Effort){hundredths(seconds * dislike), hundredths(seconds), hundredths(metres)};
}

/* Roundabouts go clockwise where traffic keeps left. */
static bool keeps_left(const Map *map)
{
    int votes = 0;
    EACH (link, map->links) {
        const Point *points = map->points.items + link->points.first;
        if (!map->ways.items[link->way].roundabout || link->points.count < 3)
            continue;
        Plane plane = plane_at(points[1]);
        Place before = plane_place(plane, points[0]), after = plane_place(plane, points[2]);
        votes += before.x * after.y > before.y * after.x ? 1 : -1;
    }
    return votes > 0;
}

static int ruling_of(Turner *turner, Move move)
{
    Move *key = ARENA_NEW(&turner->keys, Move, 1);
    *key = move;
    int at = names_add_bytes(&turner->moves, key, sizeof move, turner->rulings.count);
    if (at == turner->rulings.count)
        PUSH(turner->rulings, (__typeof__(*turner->rulings.items)){NONE, 0});
    turner->marks.items[move.vertex] |= HAS_RULINGS;
    return at;
}

static int add_vertex(Turner *turner, int arc, int parent)
{
    PUSH(turner->network->arcs, arc);
    PUSH(turner->parents, parent);
    PUSH(turner->marks, 0);
    return turner->marks.count - 1;
}

static void add_ban(Turner *turner, const Ban *ban)
{
    const int *arcs = turner->map->ban_arcs.items + ban->arcs.first;
    int vertex = arcs[0], last = ban->arcs.count - 1;
    int flags = modes_have(ban->forbids, turner->mode) ? FORBIDDEN : COMPELLED;
    /* Being told to take a road that is closed to us would make a trap. */
    if (!modes_have(ban->forbids | ban->compels, turner->mode) ||
        arc_speed(turner->map, arcs[last], turner->mode) == 0)
        return;
    for (int i = 1; i < last; i++) {
        int at = ruling_of(turner, (Move){vertex, arcs[i]});
        if (turner->rulings.items[at].vertex == NONE)
            turner->rulings.items[at].vertex = add_vertex(turner, arcs[i], vertex);
        vertex = turner->rulings.items[at].vertex;
    }
    int at = ruling_of(turner, (Move){vertex, arcs[last]});
    turner->rulings.items[at].flags |= flags;
    turner->marks.items[vertex] |= flags;
}

/* The vertex after the move, or NONE if a ban forbids it. `shorter` has, per vertex, the one for the longest
 * tail of its arcs, whose bans hold too. */
static int vertex_after(Turner *turner, const int *shorter, Move move, bool heed_bans)
{
    int after = NONE;
    for (; move.vertex != NONE; move.vertex = shorter[move.vertex]) {
        int marks = turner->marks.items[move.vertex];
        if (!marks)
            continue;
        int at = ruling_of(turner, move), flags = turner->rulings.items[at].flags;
        if (heed_bans && (flags & FORBIDDEN || (marks & COMPELLED && !(flags & COMPELLED))))
            return NONE;
        if (after == NONE)
            after = turner->rulings.items[at].vertex;
    }
    return after == NONE ? move.arc : after;
}

/* Depth by depth, as a vertex's tail is shorter than itself. */
static int *find_shorter(Turner *turner)
{
    int count = turner->marks.count, first = 2 * turner->map->links.count;
    int *shorter = NEW(int, count), *depths = NEW(int, count), deepest = 0;
    const int *parents = turner->parents.items;
    for (int vertex = 0; vertex < count; vertex++) {
        shorter[vertex] = NONE;
        deepest = MAX(deepest, depths[vertex] = vertex < first ? 0 : depths[parents[vertex]] + 1);
    }
    for (int depth = 1; depth <= deepest; depth++)
        for (int vertex = first; vertex < count; vertex++)
            if (depths[vertex] == depth)
                shorter[vertex] = vertex_after(
                    turner, shorter, (Move){shorter[parents[vertex]], turner->network->arcs.items[vertex]},
                    false);
    free(depths);
    return shorter;
}

/* Where the arc heads in its first metres. A single short step is often drawn askew. */
static Place heading(const Map *map, int arc)
{
    Plane plane = plane_at(arc_point(map, arc, 0));
    Place place = {0};
    for (int i = 1; i < arc_link(map, arc)->points.count && place.x * place.x + place.y * place.y < 100; i++)
        place = plane_place(plane, arc_point(map, arc, i));
    return place;
}

static double steering_seconds(const Turner *turner, int from, int to)
{
    const Map *map = turner->map;
    Place back = heading(map, from ^ 1), on = heading(map, to);
    double leftwards = atan2(back.y * on.x - back.x * on.y, -(back.x * on.x + back.y * on.y));
    double eighths = fmin(fabs(leftwards) / M_PI_4, 3.999);
    bool across = (leftwards > 0) != turner->keeps_left && !arc_way(map, from)->roundabout &&
                  !arc_way(map, to)->roundabout;
    const double *seconds = TURN_SECONDS[across] + (int)eighths;
    return seconds[0] + (seconds[1] - seconds[0]) * (eighths - (int)eighths);
}

static Effort turn_effort(const Turner *turner, int from, int to, int roads)
{
    const Way *before = arc_way(turner->map, from), *after = arc_way(turner->map, to);
    Mode mode = turner->mode;
    double seconds = to == (from ^ 1) ? U_TURN + TURN_SECONDS[0][4]
                     : roads > 2      ? steering_seconds(turner, from, to)
                                      : 0;
    seconds *= TURN_FACTORS[mode];
    if (mode <= MODE_TRUCK)
        seconds += turner->map->junctions.items[arc_head(turner->map, from)].obstacle.delay;
    if (after->kind == FEATURE_FERRY && before->kind != FEATURE_FERRY)
        seconds += BOARDING;
    bool trespasses = modes_have(after->private, mode) && !modes_have(before->private, mode);
    return (Effort){hundredths(seconds + trespasses * TRESPASS), hundredths(seconds), 0};
}

static void add_turn(Turner *turner, const int *shorter, Move move, int roads)
{
    int to = vertex_after(turner, shorter, move, true), from = turner->network->arcs.items[move.vertex];
    if (to != NONE)
        PUSH(turner->network->turns, (Turn){move.vertex, to, turn_effort(turner, from, move.arc, roads)});
}

/* A vehicle turns round only where it cannot go on. */
static void add_turns_from(Turner *turner, const int *shorter, int vertex)
{
    const Map *map = turner->map;
    Mode mode = turner->mode;
    int arc = turner->network->arcs.items[vertex], before = turner->network->turns.count, roads = 0;
    if (arc_speed(map, arc, mode) == 0)
        return;
    const Junction *junction = &map->junctions.items[arc_head(map, arc)];
    const int *exits = map->exits.items + junction->exits.first;
    for (int i = 0; i < junction->exits.count; i++)
        roads += arc_speed(map, exits[i], mode) > 0 || arc_speed(map, exits[i] ^ 1, mode) > 0;
    for (int i = 0; i < junction->exits.count && !modes_have(junction->obstacle.barred, mode); i++)
        if (exits[i] != (arc ^ 1) && arc_speed(map, exits[i], mode) > 0)
            add_turn(turner, shorter, (Move){vertex, exits[i]}, roads);
    bool stuck = true;
    for (int i = before; i < turner->network->turns.count; i++)
        stuck &= turner->network->turns.items[i].effort.weight >= hundredths(TRESPASS);
    if (stuck && arc_speed(map, arc ^ 1, mode) > 0)
        add_turn(turner, shorter, (Move){vertex, arc ^ 1}, roads);
}

static void sort_turns(Network *network, int arc_count)
{
    FILL(network->first_turns, arc_count + 1);
    int *firsts = network->first_turns.items;
    EACH (turn, network->turns)
        firsts[network->arcs.items[turn->to]]++;
    for (int arc = 0; arc < arc_count; arc++)
        firsts[arc + 1] += firsts[arc];
    Turn *sorted = NEW(Turn, network->turns.count);
    EACH (turn, network->turns)
        sorted[--firsts[network->arcs.items[turn->to]]] = *turn;
    free(network->turns.items);
    network->turns.items = sorted;
}

void network_add_turns(Network *network, const Map *map, Mode mode)
{
    Turner turner = {.map = map, .mode = mode, .network = network, .keeps_left = keeps_left(map)};
    for (int arc = 0; arc < 2 * map->links.count; arc++)
        add_vertex(&turner, arc, NONE);
    EACH (ban, map->bans)
        add_ban(&turner, ban);
    int *shorter = find_shorter(&turner);
    for (int vertex = 0; vertex < network->arcs.count; vertex++)
        add_turns_from(&turner, shorter, vertex);
    sort_turns(network, 2 * map->links.count);
    free(shorter);
    free(turner.rulings.items);
    free(turner.parents.items);
    free(turner.marks.items);
    names_free(&turner.moves);
    arena_free(&turner.keys);
}
