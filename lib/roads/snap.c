/* Finding the road on which a place lies. */
#include <stdlib.h>

#include "base/numbers.h"
#include "roads/router.h"

/* In metres: the first look round a place, and how near to a link's end counts as at its junction. */
static const double FIRST_LOOK = 60, AT_JUNCTION = 1.5;
/* A place is on an island if the roads that lead to the depots are so many metres further than its own. */
static const double ACROSS_WATER = 100;
/* A motorway or tunnel counts as so many times further away, as only a stop right on it means it. */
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

/* Improves on the best usable link and the nearest that is open to the mode, with those in a box round the origin. */
static void look_round(const Snapper *snapper, Plane plane, double metres, Foot *best, Foot *nearest)
{
    const Map *map = snapper->router->map;
    Mode mode = snapper->router->mode;
    double up = metres / METRES_PER_POINT, across = metres / fmax(plane.across, 1e-5);
    for (int row = cell_of(plane.origin.y - up); row <= cell_of(plane.origin.y + up); row++)
        for (int i = first_cell(map, row, cell_of(plane.origin.x - across)),
                 end = first_cell(map, row, cell_of(plane.origin.x + across) + 1);
             i < end; i++) {
            int link = map->cells.items[i].link;
            if (arc_speed(map, 2 * link, mode) == 0 && arc_speed(map, 2 * link + 1, mode) == 0)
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
    const int *islands = snapper->router->network->islands.items;
    if (islands[nearest.link] != islands[best.link] && best.metres > nearest.metres + ACROSS_WATER &&
        arc_way(snapper->router->map, 2 * nearest.link)->kind < FEATURE_SERVICE_ROAD)
        return (Snap){.cut_off = true};
    return snap_at(snapper, best);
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
