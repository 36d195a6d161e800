/* From an extract's ways to links between junctions. */
#include "roads/map.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "roads/address.h"
#include "roads/extract.h"

/* Longer steps between two nodes come from a slip in the file, or cross the date line. */
static const double LONGEST_STEP = 100e3, LONGEST_SAILING = 2000e3;

typedef struct {
    Extract extract;
    Map *map;
    int *junction_of_nodes; /* counted from 1; 0 for a node that is none yet */
    uint8_t *uses;          /* by roads, up to 2, which makes the node a junction */
} Builder;

/* Replaces the roads' node ids with indices; NONE for a node beyond the extract's edge. */
static void count_uses(Builder *builder)
{
    Extract *extract = &builder->extract;
    EACH (road, extract->roads)
        for (int64_t *id = extract->ids.items + road->nodes.first, *end = id + road->nodes.count; id < end;
             id++)
            if ((*id = FIND_ID(extract->nodes, *id)) != NONE && builder->uses[*id] < 2)
                builder->uses[*id]++;
    EACH (hindrance, extract->hindrances)
        builder->uses[FIND_ID(extract->nodes, hindrance->id)] = 2;
}

static int junction_at(Builder *builder, int64_t node)
{
    if (!builder->junction_of_nodes[node]) {
        int at = FIND_ID(builder->extract.hindrances, builder->extract.nodes.items[node].id);
        PUSH(builder->map->junctions,
             (Junction){.obstacle =
                            at == NONE ? (Obstacle){0} : builder->extract.hindrances.items[at].obstacle});
        builder->junction_of_nodes[node] = builder->map->junctions.count;
    }
    return builder->junction_of_nodes[node] - 1;
}

/* Returns its length. */
static double add_link(Builder *builder, int way, const int64_t *nodes, int count)
{
    Map *map = builder->map;
    const Node *all = builder->extract.nodes.items;
    double metres = 0;
    for (int i = 0; i < count; i++) {
        PUSH(map->points, all[nodes[i]].point);
        metres += i ? points_apart(all[nodes[i - 1]].point, all[nodes[i]].point) : 0;
    }
    int from = junction_at(builder, nodes[0]), to = junction_at(builder, nodes[count - 1]);
    PUSH(map->links, (Link){way, {from, to}, {map->points.count - count, count}, (float)metres});
    return metres;
}

static bool are_joined(const Builder *builder, const Way *way, int64_t from, int64_t to)
{
    const Node *nodes = builder->extract.nodes.items;
    return from != NONE && to != NONE && from != to &&
           points_apart(nodes[from].point, nodes[to].point) <
               (way->kind == FEATURE_FERRY ? LONGEST_SAILING : LONGEST_STEP);
}

static void cut_road(Builder *builder, Road *road)
{
    Way *way = &builder->map->ways.items[road->way];
    const int64_t *nodes = builder->extract.ids.items + road->nodes.first;
    double metres = 0;
    road->links.first = builder->map->links.count;
    for (int start = 0, i = 0; i < road->nodes.count; i++) {
        bool goes_on = i + 1 < road->nodes.count && are_joined(builder, way, nodes[i], nodes[i + 1]);
        if (i > start && (!goes_on || builder->uses[nodes[i]] > 1)) {
            metres += add_link(builder, road->way, nodes + start, i - start + 1);
            start = i;
        }
        if (!goes_on)
            start = i + 1;
    }
    road->links.count = builder->map->links.count - road->links.first;
    for (int i = 0; road->ferry_seconds > 0 && metres > 0 && i < 2 * MODE_COUNT; i++)
        if (way->speeds[i / 2][i % 2] > 0)
            way->speeds[i / 2][i % 2] = (float)metres / road->ferry_seconds;
}

static void list_exits(Map *map)
{
    FILL(map->exits, 2 * map->links.count);
    for (int arc = 0; arc < map->exits.count; arc++)
        map->junctions.items[arc_head(map, arc)].exits.count++;
    int first = 0;
    EACH (junction, map->junctions) {
        first += junction->exits.count;
        junction->exits = (Span){first - junction->exits.count, 0};
    }
    for (int arc = 0; arc < map->exits.count; arc++) {
        Span *exits = &map->junctions.items[arc_head(map, arc ^ 1)].exits;
        map->exits.items[exits->first + exits->count++] = arc;
    }
}

static const Road *find_road(const Builder *builder, int64_t id)
{
    int at = FIND_ID(builder->extract.roads, id);
    return at != NONE && builder->extract.roads.items[at].links.count ? &builder->extract.roads.items[at]
                                                                      : NULL;
}

/* The arc by which a road leaves a junction at one of its ends, or NONE. */
static int arc_leaving(const Map *map, const Road *road, int junction)
{
    int first = 2 * road->links.first, last = first + 2 * road->links.count - 1;
    return arc_head(map, first ^ 1) == junction ? first : arc_head(map, last ^ 1) == junction ? last : NONE;
}

/* Adds the ban if the restriction's first way ends at the junction, and the others lead on from there. */
static void follow_restriction(Builder *builder, const Restriction *turn, int junction)
{
    Map *map = builder->map;
    const int64_t *members = builder->extract.ids.items + turn->members.first;
    int first = map->ban_arcs.count, last = turn->members.count - 1;
    for (int i = 0; i <= last; i += 1 + turn->via_node) {
        const Road *road = find_road(builder, members[i]);
        int arc = road ? arc_leaving(map, road, junction) : NONE;
        if (arc == NONE) {
            map->ban_arcs.count = first;
            return;
        }
        if (i == 0 || i == last)
            PUSH(map->ban_arcs, i ? arc : arc ^ 1);
        for (int k = 0; i > 0 && i < last && k < road->links.count; k++, arc += arc % 2 ? -2 : 2) {
            PUSH(map->ban_arcs, arc);
            junction = arc_head(map, arc);
        }
    }
    PUSH(map->bans, (Ban){{first, map->ban_arcs.count - first}, turn->forbids, turn->compels});
}

static void add_bans(Builder *builder, const Restriction *turn)
{
    int64_t via = builder->extract.ids.items[turn->members.first + 1];
    int node = turn->via_node ? FIND_ID(builder->extract.nodes, via) : NONE;
    const Road *road = turn->via_node ? NULL : find_road(builder, via);
    if (node != NONE)
        follow_restriction(builder, turn, builder->junction_of_nodes[node] - 1);
    for (int end = 0; road && end < 2; end++)
        follow_restriction(
            builder, turn,
            builder->map->links.items[road->links.first + end * (road->links.count - 1)].ends[end]);
}

static int by_cell(const void *left, const void *right)
{
    const Cell *a = left, *b = right;
    return a->row != b->row         ? COMPARE(a->row, b->row)
           : a->column != b->column ? COMPARE(a->column, b->column)
                                    : COMPARE(a->link, b->link);
}

/* Every cell of the box round two points. */
static void add_cells(Map *map, int link, Point a, Point b)
{
    for (int row = cell_of(MIN(a.y, b.y)); row <= cell_of(MAX(a.y, b.y)); row++)
        for (int column = cell_of(MIN(a.x, b.x)); column <= cell_of(MAX(a.x, b.x)); column++) {
            Cell cell = {row, column, link};
            if (!map->cells.count || by_cell(&cell, &map->cells.items[map->cells.count - 1]))
                PUSH(map->cells, cell);
        }
}

static void index_links(Map *map)
{
    for (int link = 0; link < map->links.count; link++)
        for (int i = 1;
             arc_way(map, 2 * link)->kind != FEATURE_FERRY && i < map->links.items[link].points.count; i++) {
            Point a = arc_point(map, 2 * link, i - 1), b = arc_point(map, 2 * link, i);
            int parts = 1 + cell_of(fmax(fabs((double)a.x - b.x), fabs((double)a.y - b.y)));
            for (int part = 0; part < parts; part++)
                add_cells(map, link, point_between(a, b, (double)part / parts),
                          point_between(a, b, (part + 1.0) / parts));
        }
    if (map->cells.count)
        qsort(map->cells.items, (size_t)map->cells.count, sizeof(Cell), by_cell);
}

static bool build(Builder *builder, Error *error)
{
    Extract *extract = &builder->extract;
    Map *map = builder->map;
    builder->junction_of_nodes = NEW(int, extract->nodes.count);
    builder->uses = NEW(uint8_t, extract->nodes.count);
    count_uses(builder);
    EACH (road, extract->roads)
        cut_road(builder, road);
    if (MAX(map->ways.count, map->links.count) > MAX_LINKS)
        return error_input(
            error,
            "more than the limit of %d roads between junctions; cut out a smaller area, or use "
            "--osrm",
            MAX_LINKS);
    list_exits(map);
    EACH (turn, extract->restrictions)
        add_bans(builder, turn);
    index_links(map);
    address_sort(map);
    return map->cells.count || error_input(error, "it has no roads; is it cut short?");
}

bool map_read(const char *path, Map *map, Error *error)
{
    Builder builder = {.map = map};
    bool ok = extract_read(path, &builder.extract, map, error) && build(&builder, error);
    extract_free(&builder.extract);
    free(builder.junction_of_nodes);
    free(builder.uses);
    return ok || error_within(error, "%s", path);
}
