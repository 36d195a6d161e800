/* Finding the road on which a place lies. */
#include <stdlib.h>

#include "base/numbers.h"
#include "roads/router.h"

/* In metres: the first look round a place, and how near to a link's end counts as at its junction. */
static const double FIRST_LOOK = 60, AT_JUNCTION = 1.5;
/* A place may be on an island if the roads that lead to the depots are so many metres further than its own.
 */
static const double ACROSS_WATER = 100;
/* A tunnel counts as so many times further away, as only a stop right on it means it. */
static const double DOORLESS_FACTOR = 10;
/* A private drive counts as so many metres further away, as it may well be the neighbour's. */
static const double PRIVATE_DRIVE = 100;

typedef struct {
    int link, segment;
    double share; /* of the segment */
    double metres, score;
} Foot;

typedef struct {
    const Router *router;
    LIST(int) components; /* those that may be used; none means all large ones */
} Snapper;

static bool is_usable(const Snapper *snapper, int arc)
{
    int component = snapper->router->network->components.items[arc];
    EACH (allowed, snapper->components)
        if (*allowed == component)
            return true;
    return component != NONE && !snapper->components.count;
}

static Foot foot_on(const Router *router, Plane plane, int link)
{
    const Map *map = router->map;
    Foot foot = {.link = link, .metres = INFINITY};
    Span span = map->links.items[link].points;
    const Point *points = map->points.items + span.first;
    for (int i = 0; i + 1 < span.count; i++) {
        double metres;
        double share =
            segment_foot(plane_place(plane, points[i]), plane_place(plane, points[i + 1]), &metres);
        if (metres < foot.metres)
            foot = (Foot){link, i, share, metres, 0};
    }
    const Way *way = arc_way(map, 2 * link);
    foot.score = foot.metres * (way->doorless ? DOORLESS_FACTOR : 1);
    if (way->kind == FEATURE_SERVICE_ROAD && modes_have(way->private, router->mode))
        foot.score += PRIVATE_DRIVE;
    return foot;
}

static int first_cell(const Map *map, int row, int column)
{
    const Cell *cells = map->cells.items;
    int at;
    BISECT(at, map->cells.count, cells[at].row < row || (cells[at].row == row && cells[at].column < column));
    return at;
}

static bool may_stop_on(const Way *way, Mode mode)
{
    return way->speeds[mode][0] + way->speeds[mode][1] > 0 &&
           !(way->doorless && way->kind == FEATURE_MOTORWAY);
}

/* Improves on the best usable link and the nearest on which one may stop, with those in a box round the
 * origin. */
static void look_round(const Snapper *snapper, Plane plane, double metres, Foot *best, Foot *nearest)
{
    const Map *map = snapper->router->map;
    double up = metres / METRES_PER_POINT, across = metres / fmax(plane.across, 1e-5);
    for (int row = cell_of(plane.origin.y - up); row <= cell_of(plane.origin.y + up); row++)
        for (int i = first_cell(map, row, cell_of(plane.origin.x - across)),
                 end = first_cell(map, row, cell_of(plane.origin.x + across) + 1);
             i < end; i++) {
            int link = map->cells.items[i].link;
            if (!may_stop_on(arc_way(map, 2 * link), snapper->router->mode))
                continue;
            Foot foot = foot_on(snapper->router, plane, link);
            if (foot.metres < nearest->metres)
                *nearest = foot;
            if (foot.score < best->score && foot.metres <= metres &&
                (is_usable(snapper, 2 * foot.link) || is_usable(snapper, 2 * foot.link + 1)))
                *best = foot;
        }
}

static void add_spot(const Snapper *snapper, Snap *snap, int arc, double share)
{
    if (snap->count < MAX_SPOTS && is_usable(snapper, arc))
        snap->spots[snap->count++] = (Spot){arc, (float)share};
}

static Snap snap_at(const Snapper *snapper, Foot foot)
{
    const Map *map = snapper->router->map;
    const Link *link = &map->links.items[foot.link];
    const Point *points = map->points.items + link->points.first;
    Snap snap = {.point = point_between(points[foot.segment], points[foot.segment + 1], foot.share),
                 .metres = (float)foot.metres};
    double along = 0;
    for (int i = 0; i <= foot.segment; i++)
        along += points_apart(points[i], points[i + 1]) * (i < foot.segment ? 1 : foot.share);
    bool far_end = along > link->metres / 2;
    double share = link->metres > 0 ? fmin(along / link->metres, 1) : 0;
    const Junction *junction = &map->junctions.items[link->ends[far_end]];
    bool at_junction = (far_end ? link->metres - along : along) < AT_JUNCTION &&
                       !modes_have(junction->obstacle.barred, snapper->router->mode);
    if (at_junction)
        share = far_end;
    add_spot(snapper, &snap, 2 * foot.link, share);
    add_spot(snapper, &snap, 2 * foot.link + 1, 1 - share);
    for (int i = 0; at_junction && i < junction->exits.count; i++) {
        int arc = map->exits.items[junction->exits.first + i];
        add_spot(snapper, &snap, arc, 0);
        add_spot(snapper, &snap, arc ^ 1, 1);
    }
    return snap;
}

static bool lies_left(Place from, Place to, Place place)
{
    return (to.x - from.x) * (place.y - from.y) > (to.y - from.y) * (place.x - from.x);
}

/* Whether a shore or a river lies between the plane's origin and the point. */
static bool crosses_water(const Map *map, Plane plane, Point point)
{
    Place from = {0}, to = plane_place(plane, point);
    EACH (water, map->waters) {
        const Point *points = map->points.items + water->points.first;
        for (int i = 1; i < water->points.count; i++) {
            Place a = plane_place(plane, points[i - 1]), b = plane_place(plane, points[i]);
            if (lies_left(from, to, a) != lies_left(from, to, b) &&
                lies_left(a, b, from) != lies_left(a, b, to))
                return true;
        }
    }
    return false;
}

static Snap snap_place(const Snapper *snapper, Place place, double reach)
{
    if (!(fabs(place.x) <= 360 && fabs(place.y) <= 90))
        return (Snap){0};
    Plane plane = plane_at(point_of(place));
    Foot best = {.metres = INFINITY, .score = INFINITY}, nearest = best;
    look_round(snapper, plane, FIRST_LOOK, &best, &nearest);
    if (best.score > FIRST_LOOK)
        look_round(snapper, plane, reach, &best, &nearest);
    if (isinf(best.metres))
        return (Snap){.cut_off = nearest.metres <= reach};
    /* Roads that join no others are mostly cut off by the extract's edge, so an island needs more proof. */
    Snap snap = snap_at(snapper, best);
    const int *islands = snapper->router->network->islands.items;
    bool on_island = islands[nearest.link] != islands[best.link] &&
                     best.metres > nearest.metres + ACROSS_WATER &&
                     (islands[nearest.link] < 0 || crosses_water(snapper->router->map, plane, snap.point));
    return on_island ? (Snap){.cut_off = true} : snap;
}

Snap *router_snap(const Router *router, const Place *places, const bool *is_depot, int count, double reach)
{
    Snap *snaps = NEW(Snap, count);
    Snapper anywhere = {.router = router}, near_depots = anywhere;
    for (int i = 0; i < count; i++) {
        if (is_depot[i])
            snaps[i] = snap_place(&anywhere, places[i], reach);
        if (snaps[i].count &&
            (!near_depots.components.count || !is_usable(&near_depots, snaps[i].spots->arc)))
            PUSH(near_depots.components, router->network->components.items[snaps[i].spots->arc]);
    }
    for (int i = 0; i < count; i++)
        if (!is_depot[i])
            snaps[i] = snap_place(&near_depots, places[i], reach);
    free(near_depots.components.items);
    return snaps;
}
