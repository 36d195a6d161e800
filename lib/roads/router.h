/* Routes between places on a prepared map. Private to lib/roads. */
#pragma once

#include "roads/network.h"

typedef struct {
    const Map *map;
    const Network *network;
    Mode mode;
} Router;

/* So much of the way along an arc. */
typedef struct {
    int arc;
    float share;
} Spot;

/* Where a place meets the roads: on each direction of a link, or on every arc of a junction. */
enum { MAX_SPOTS = 12 };
typedef struct {
    Spot spots[MAX_SPOTS];
    int count; /* 0 if no road will do */
    Point point;
    float metres; /* from the place */
    bool cut_off; /* a road is near, but none leads from it to the depots */
} Snap;

/* Snaps each of the places to a road within `reach` metres: depots to any large component, and the others
 * to the depots' components. A place whose x is NAN gets none. The caller frees the result. */
Snap *router_snap(const Router *router, const Place *places, const bool *is_depot, int count, double reach);

/* Fills two square tables, with tenths of a second and of a metre, or UNREACHABLE. */
void router_table(const Router *router, const Snap *snaps, int count, int workers, uint32_t *times,
                  uint32_t *lengths);

/* Scratch space for router_trace. Starts zeroed. */
typedef struct {
    struct Climb *climbs;
} Tracer;

/* Appends the points of the route that the table measures; none if there is no route. */
void router_trace(const Router *router, Tracer *tracer, const Snap *from, const Snap *to, Line *line);
void tracer_free(Tracer *tracer);
