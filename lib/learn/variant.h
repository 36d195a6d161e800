/* The ways to draw a neighbourhood as a graph: the 13 of Bahovska's thesis (Table 4.1), and our three. */
#pragma once

#include <stdbool.h>

#include "nn/graph.h"

enum { NODE_SHIPMENT, NODE_TRIP, NODE_ROUTE, NODE_TACTIC };
enum {
    EDGE_PATH,
    EDGE_SHIPMENT_TRIP,
    EDGE_TRIP_SHIPMENT,
    EDGE_TRIPS,    /* between every two */
    EDGE_SEQUENCE, /* from a trip to the route's next */
    EDGE_TRIP_ROUTE,
    EDGE_ROUTE_TRIP,
    EDGE_ROUTES, /* between every two */
    EDGE_NEAR,   /* to a shipment from near ones on other routes */
    EDGE_SHIPMENT_ROUTE,
    EDGE_CONTACT, /* to a route from those that have stops near its own */
    EDGE_ROUTE_TACTIC,
    EDGE_TACTIC_ROUTE,
    EDGE_COUNT
};

/* A variant is a set of these: a bit for each edge type that it has, and then some refinements. */
#define HAS(edge) (1U << EDGE_##edge)
enum {
    HAS_WAY_BACK = 1 << EDGE_COUNT,        /* path edges run both ways */
    HAS_TRIP_ORDER = HAS_WAY_BACK << 1,    /* edges between trips say which is earlier */
    HAS_NEXT_TRIP = HAS_TRIP_ORDER << 1,   /* and whether one follows the other */
    HAS_EMPTY_ROUTES = HAS_NEXT_TRIP << 1, /* spare vehicles are nodes too */
    HAS_PROSPECTS = HAS_EMPTY_ROUTES << 1, /* our features that predict a gain: slack, cheap moves, history */
};

extern const char *const VARIANT_NAMES[]; /* NULL-terminated; the first is the default */
unsigned variant_parts(int variant);

/* Whether its candidates differ in how the run goes on, and not in where. */
static inline bool variant_is_of_tactics(int variant)
{
    return variant_parts(variant) & HAS(ROUTE_TACTIC);
}

Schema variant_schema(int variant);

/* docs/selection.md says what the features mean.
 * A variant without prospects uses only the first list of a node type. */
// clang-format off
#define SHIPMENT_FEATURES(F) \
    F(along) F(across) F(depot) F(unplanned) F(open) F(close) F(window) F(service) F(load) F(arrival) F(wait) \
    F(late_cost)
#define SHIPMENT_PROSPECTS(F) F(detour) F(spacing) F(foreign) F(saving) F(slack)
#define TRIP_FEATURES(F) \
    F(along) F(across) F(stops) F(open) F(close) F(duration) F(cost) F(fill) F(capacity)
#define ROUTE_FEATURES(F) \
    F(along) F(across) F(empty) F(stops) F(trips) F(distance) F(duration) F(cost) F(fixed_cost) F(penalties) \
    F(wait)
#define ROUTE_SHAPE(F) \
    F(fill) F(least_fill) F(slack) F(spare_time) F(spacing) F(leg) F(detour) F(worst_detour) F(stretch) F(foreign) \
    F(saving)
#define ROUTE_PROSPECTS(F) \
    ROUTE_SHAPE(F) F(untried) F(settled) F(since_tried) F(since_changed) F(fruitless) F(sweeps) \
    F(free) F(first) F(inside) F(saving_inside) F(news) F(size) F(unplanned) F(spares) F(effort) F(heat) \
    F(routes) F(room) F(time_room)
#define TACTIC_FEATURES(F) \
    F(heat) F(hotter) F(departure) F(members) F(steps) F(stops) F(route_stops) F(kinds) F(windows) F(width) F(unplanned) \
    F(clustering) F(soft) F(durations) F(fixed) F(paid) F(trips) F(matching) F(optional) F(pairs) F(asymmetric)
// clang-format on

typedef struct {
    SHIPMENT_FEATURES(AS_FIELD) SHIPMENT_PROSPECTS(AS_FIELD)
} ShipmentRow;
typedef struct {
    TRIP_FEATURES(AS_FIELD)
} TripRow;
typedef struct {
    ROUTE_FEATURES(AS_FIELD) ROUTE_PROSPECTS(AS_FIELD)
} RouteRow;

typedef struct {
    TACTIC_FEATURES(AS_FIELD)
} TacticRow;
