/* The part of the map that lies behind a plan, small enough for a page. Streets are kept everywhere if there
 * is room. Otherwise the least important go first, and those near a stop last. */
#include <stdlib.h>

#include "base/numbers.h"
#include "base/text.h"
#include "roads/source.h"

enum { MOST_POINTS = 60000, MOST_LABELS = 300, TILES = 256 /* across the box */ };
static const double MARGIN_SHARE = 0.35, LEAST_MARGIN = 500 / METRES_PER_POINT,
                    NEAR_STOP = 200 / METRES_PER_POINT;

typedef struct {
    const Map *map;
    Shapes *shapes;
    double low[2], high[2]; /* the box, by x and y */
    double stretch;         /* points eastwards that are as long as one northwards */
    double tolerance;       /* metres */
    bool (*near_stop)[TILES];
    bool *drawn; /* per link */
    int room;    /* points */
} Backdrop;

static void frame(Backdrop *backdrop)
{
    double *low = backdrop->low, *high = backdrop->high;
    low[0] = low[1] = INFINITY;
    high[0] = high[1] = -INFINITY;
    EACH (point, backdrop->shapes->points)
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = fmin(low[axis], axis ? point->y : point->x);
            high[axis] = fmax(high[axis], axis ? point->y : point->x);
        }
    backdrop->stretch = METRES_PER_POINT / fmax(plane_at(*backdrop->shapes->points.items).across, 1e-4);
    double size = fmax((high[0] - low[0]) / backdrop->stretch, high[1] - low[1]);
    for (int axis = 0; axis < 2; axis++) {
        double margin = fmax(MARGIN_SHARE * size, LEAST_MARGIN) * (axis ? 1 : backdrop->stretch);
        low[axis] -= margin;
        high[axis] += margin;
    }
    backdrop->tolerance = CLAMP(size * METRES_PER_POINT / 5000, 1.5, 30.0);
}

static int tile_of(const Backdrop *backdrop, int axis, double coordinate)
{
    return (int)floor(TILES * (coordinate - backdrop->low[axis]) /
                      (backdrop->high[axis] - backdrop->low[axis]));
}

static void mark_stop(Backdrop *backdrop, Point point)
{
    double across = NEAR_STOP * backdrop->stretch;
    for (int y = tile_of(backdrop, 1, point.y - NEAR_STOP); y <= tile_of(backdrop, 1, point.y + NEAR_STOP);
         y++)
        for (int x = tile_of(backdrop, 0, point.x - across); x <= tile_of(backdrop, 0, point.x + across); x++)
            backdrop->near_stop[y][x] = true; /* within the box, whose margin is wider */
}

static bool is_shown(const Backdrop *backdrop, const Point *points, int count, bool near_stops)
{
    for (const Point *point = points; point < points + count; point++)
        if (point->x >= backdrop->low[0] && point->x < backdrop->high[0] && point->y >= backdrop->low[1] &&
            point->y < backdrop->high[1] &&
            (!near_stops || backdrop->near_stop[MIN(tile_of(backdrop, 1, point->y), TILES - 1)]
                                               [MIN(tile_of(backdrop, 0, point->x), TILES - 1)]))
            return true;
    return false;
}

static void add(Backdrop *backdrop, int kind, int name, const Point *points, int count)
{
    Shapes *shapes = backdrop->shapes;
    const char *text = map_text(backdrop->map, name);
    Span span = shapes_add_line(shapes, points, count, backdrop->tolerance);
    PUSH(shapes->features, (Feature){kind, arena_text(&shapes->names, text, strlen(text)), span});
}

static bool wants(const Backdrop *backdrop, int link, int kind, bool near_stops)
{
    Span span = backdrop->map->links.items[link].points;
    return !backdrop->drawn[link] && arc_way(backdrop->map, 2 * link)->kind == kind &&
           is_shown(backdrop, backdrop->map->points.items + span.first, span.count, near_stops);
}

/* The links of one way follow each other, and make one line. */
static void add_roads(Backdrop *backdrop, int kind, bool near_stops)
{
    const Map *map = backdrop->map;
    const Link *links = map->links.items;
    for (int first = 0, end = 1; first < map->links.count; first = end++) {
        if (!wants(backdrop, first, kind, near_stops))
            continue;
        while (end < map->links.count && links[end].way == links[first].way &&
               links[end].ends[0] == links[end - 1].ends[1] && wants(backdrop, end, kind, near_stops))
            end++;
        memset(backdrop->drawn + first, true, (size_t)(end - first));
        add(backdrop, kind, map->ways.items[links[first].way].name,
            map->points.items + links[first].points.first,
            links[end - 1].points.first + links[end - 1].points.count - links[first].points.first);
    }
}

static void add_waters(Backdrop *backdrop, int kind)
{
    EACH (water, backdrop->map->waters) {
        const Point *points = backdrop->map->points.items + water->points.first;
        if (water->kind == kind && is_shown(backdrop, points, water->points.count, false))
            add(backdrop, kind, 0, points, water->points.count);
    }
}

/* A layer that does not fit is left out whole, as half of one would look like a fault. */
static void add_layers(Backdrop *backdrop)
{
    static const struct {
        int kind;
        bool near_stops;
    } LAYERS[] = {{FEATURE_MOTORWAY, false},    {FEATURE_COAST, false}, {FEATURE_MAIN_ROAD, true},
                  {FEATURE_MAIN_ROAD, false},   {FEATURE_STREET, true}, {FEATURE_RIVER, false},
                  {FEATURE_LAKE, false},        {FEATURE_FERRY, false}, {FEATURE_STREET, false},
                  {FEATURE_SERVICE_ROAD, true}, {FEATURE_PATH, true}};
    Shapes *shapes = backdrop->shapes;
    for (int i = 0; i < COUNT_OF(LAYERS); i++) {
        int points = shapes->points.count, features = shapes->features.count;
        if (LAYERS[i].kind <= FEATURE_FERRY)
            add_roads(backdrop, LAYERS[i].kind, LAYERS[i].near_stops);
        else
            add_waters(backdrop, LAYERS[i].kind);
        if (shapes->points.count > backdrop->room) {
            shapes->points.count = points;
            shapes->features.count = features;
        }
    }
}

static void add_labels(Backdrop *backdrop)
{
    Shapes *shapes = backdrop->shapes;
    for (int kind = FEATURE_CITY, most = shapes->features.count + MOST_LABELS; kind <= FEATURE_HAMLET;
         kind++) {
        int before = shapes->features.count;
        EACH (label, backdrop->map->labels)
            if (label->kind == kind && label->name && is_shown(backdrop, &label->point, 1, false))
                add(backdrop, kind, label->name, &label->point, 1);
        if (shapes->features.count > most) {
            shapes->features.count = before;
            return;
        }
    }
}

void backdrop_add(const Map *map, Shapes *shapes)
{
    if (!shapes->points.count)
        return;
    Backdrop backdrop = {map, shapes, .near_stop = memory_new(TILES, sizeof *backdrop.near_stop),
                         .drawn = NEW(bool, map->links.count), .room = shapes->points.count + MOST_POINTS};
    frame(&backdrop);
    EACH (leg, shapes->legs)
        if (leg->points.count) {
            mark_stop(&backdrop, shapes->points.items[leg->points.first]);
            mark_stop(&backdrop, shapes->points.items[leg->points.first + leg->points.count - 1]);
        }
    add_layers(&backdrop);
    add_labels(&backdrop);
    free(backdrop.near_stop);
    free(backdrop.drawn);
}
