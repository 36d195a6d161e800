/* An extract's roads, addresses and names, for all modes. Private to lib/roads.
 *
 * Roads are cut at junctions into links. An arc is a link in one direction: arc 2 i goes along link i, and
 * arc 2 i + 1 against it. */
#pragma once

#include "roads/modes.h"

/* Larger maps take too long to prepare, and belong on a server. */
enum { MAX_EXTRACT_MEGABYTES = 500, MAX_LINKS = 5000000 };

typedef struct {
    int way;
    int ends[2]; /* junctions */
    Span points;
    float metres;
} Link;

typedef struct {
    Span exits; /* in Map.exits: the arcs that leave it */
    Obstacle obstacle;
} Junction;

/* After all but the last of its arcs, that last one is forbidden, or is the only one allowed. */
typedef struct {
    Span arcs; /* in Map.ban_arcs */
    Modes forbids, compels;
} Ban;

/* The texts are offsets in Map.text, in the form that address_key gives them. */
typedef struct {
    int street, number, postcode, town;
    int is_tenant; /* a shop or the like, which is drawn somewhere in the house and not at its door */
    Point point;
} Address;

/* A named place has one of these for each of its names. */
typedef struct {
    int name; /* as it is written, or 0 for a name in another language */
    int key, kind;
    Point point;
} Label;

typedef struct {
    int kind;
    Span points;
} Water;

/* A link that passes through a cell of the grid. */
typedef struct {
    int row, column, link;
} Cell;
enum { CELL_POINTS = 25000 }; /* a cell's side */

/* Only lists, so that the cache can hold it. */
typedef struct {
    LIST(char) text; /* terminated strings; the first is empty */
    Line points;
    LIST(Way) ways;
    LIST(Link) links;
    LIST(Junction) junctions;
    LIST(int) exits;
    LIST(Ban) bans;
    LIST(int) ban_arcs;
    LIST(Cell) cells;        /* sorted; ferries are in none */
    LIST(Address) addresses; /* sorted by street and number, and tenants last */
    LIST(Label) labels;      /* sorted by key */
    LIST(Water) waters;
} Map;

/* Fills a zeroed map from an .osm.pbf or .osm file. The caller frees it, also after a failure. */
bool map_read(const char *path, Map *map, Error *error);

static inline const char *map_text(const Map *map, int offset)
{
    return map->text.items + offset;
}

static inline const Link *arc_link(const Map *map, int arc)
{
    return &map->links.items[arc / 2];
}

static inline const Way *arc_way(const Map *map, int arc)
{
    return &map->ways.items[arc_link(map, arc)->way];
}

static inline float arc_speed(const Map *map, int arc, Mode mode)
{
    return arc_way(map, arc)->speeds[mode][arc % 2];
}

/* The junction to which it leads. */
static inline int arc_head(const Map *map, int arc)
{
    return arc_link(map, arc)->ends[1 - arc % 2];
}

/* Counted from the arc's start. */
static inline Point arc_point(const Map *map, int arc, int index)
{
    Span points = arc_link(map, arc)->points;
    return map->points.items[points.first + (arc % 2 ? points.count - 1 - index : index)];
}

static inline int cell_of(double coordinate)
{
    return (int)floor(coordinate / CELL_POINTS);
}
