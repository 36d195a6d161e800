#include "learn/variant.h"

enum {
    PHASE_1 = HAS(PATH) | HAS_WAY_BACK,
    PHASE_2 = PHASE_1 | HAS(SHIPMENT_TRIP),
    PHASE_3 = PHASE_2 | HAS(TRIPS),
    PHASE_4 = PHASE_2 | HAS(SEQUENCE),
    PHASE_5 = PHASE_4 | HAS(TRIP_ROUTE),
    PHASE_6 = PHASE_5 | HAS(ROUTES),
    OURS = HAS(CONTACT) | HAS_PROSPECTS,
};

// clang-format off
#define VARIANTS(V)                                              \
    V("routes",        OURS)                                     \
    V("stops",         OURS | PHASE_1 | HAS(NEAR) | HAS(SHIPMENT_ROUTE)) \
    V("tactics",       OURS | HAS(ROUTE_TACTIC) | HAS(TACTIC_ROUTE)) \
    V("1-one-way",     HAS(PATH))                                \
    V("1-both-ways",   PHASE_1)                                  \
    V("2-one-way",     PHASE_2)                                  \
    V("2-both-ways",   PHASE_2 | HAS(TRIP_SHIPMENT))             \
    V("3",             PHASE_3)                                  \
    V("4-attributes",  PHASE_3 | HAS_TRIP_ORDER | HAS_NEXT_TRIP) \
    V("4-edge-type",   PHASE_3 | HAS_TRIP_ORDER | HAS(SEQUENCE)) \
    V("4-without-3",   PHASE_4)                                  \
    V("5-one-way",     PHASE_5)                                  \
    V("5-both-ways",   PHASE_5 | HAS(ROUTE_TRIP))                \
    V("6",             PHASE_6)                                  \
    V("6-without-5",   PHASE_4 | HAS(ROUTES))                    \
    V("7",             PHASE_6 | HAS_EMPTY_ROUTES)
// clang-format on

#define VARIANT_NAME(name, parts) name,
#define VARIANT_PARTS(name, parts) parts,
const char *const VARIANT_NAMES[] = {VARIANTS(VARIANT_NAME) NULL};
static const unsigned PARTS[] = {VARIANTS(VARIANT_PARTS)};

static const NodeType PLAIN_NODES[] = {
    [NODE_SHIPMENT] = {"shipment", FEATURES(SHIPMENT_FEATURES(AS_NAME))},
    [NODE_TRIP] = {"trip", FEATURES(TRIP_FEATURES(AS_NAME))},
    [NODE_ROUTE] = {"route", FEATURES(ROUTE_FEATURES(AS_NAME))},
};
static const NodeType NODES_WITH_PROSPECTS[] = {
    [NODE_SHIPMENT] = {"shipment", FEATURES(SHIPMENT_FEATURES(AS_NAME) SHIPMENT_PROSPECTS(AS_NAME))},
    [NODE_TRIP] = {"trip", FEATURES(TRIP_FEATURES(AS_NAME))},
    [NODE_ROUTE] = {"route", FEATURES(ROUTE_FEATURES(AS_NAME) ROUTE_PROSPECTS(AS_NAME))},
};

/* A route's history says nothing so early in a run. */
static const NodeType NODES_WITH_TACTIC[] = {
    [NODE_ROUTE] = {"route", FEATURES(ROUTE_FEATURES(AS_NAME) ROUTE_SHAPE(AS_NAME))},
    [NODE_TACTIC] = {"tactic", FEATURES(TACTIC_FEATURES(AS_NAME))},
};

/* With all of their features. variant_schema drops the last ones where a variant lacks the refinement. */
static const EdgeType EDGES[EDGE_COUNT] = {
    [EDGE_PATH] = {"path", FEATURES("distance", "duration", "forward"), NODE_SHIPMENT, NODE_SHIPMENT},
    [EDGE_SHIPMENT_TRIP] = {"shipment_trip", FEATURES("distance"), NODE_SHIPMENT, NODE_TRIP},
    [EDGE_TRIP_SHIPMENT] = {"trip_shipment", FEATURES("distance"), NODE_TRIP, NODE_SHIPMENT},
    [EDGE_TRIPS] = {"trips", FEATURES("same_route", "distance", "gap", "order", "next"), NODE_TRIP,
                    NODE_TRIP},
    [EDGE_SEQUENCE] = {"sequence", FEATURES("same_route", "distance", "gap", "order"), NODE_TRIP, NODE_TRIP},
    [EDGE_TRIP_ROUTE] = {"trip_route", FEATURES("distance", "duration", "cost"), NODE_TRIP, NODE_ROUTE},
    [EDGE_ROUTE_TRIP] = {"route_trip", FEATURES("distance", "duration", "cost"), NODE_ROUTE, NODE_TRIP},
    [EDGE_ROUTES] = {"routes", NULL, 0, NODE_ROUTE, NODE_ROUTE},
    [EDGE_NEAR] = {"near", FEATURES("distance", "saving", "timely"), NODE_SHIPMENT, NODE_SHIPMENT},
    [EDGE_SHIPMENT_ROUTE] = {"shipment_route", NULL, 0, NODE_SHIPMENT, NODE_ROUTE},
    [EDGE_CONTACT] = {"contact", FEATURES("stops", "timely", "saving", "news", "together"), NODE_ROUTE,
                      NODE_ROUTE},
    [EDGE_ROUTE_TACTIC] = {"route_tactic", NULL, 0, NODE_ROUTE, NODE_TACTIC},
    [EDGE_TACTIC_ROUTE] = {"tactic_route", NULL, 0, NODE_TACTIC, NODE_ROUTE},
};

unsigned variant_parts(int variant)
{
    return PARTS[variant];
}

Schema variant_schema(int variant)
{
    unsigned parts = PARTS[variant];
    const NodeType *nodes = variant_is_of_tactics(variant) ? NODES_WITH_TACTIC
                            : parts & HAS_PROSPECTS        ? NODES_WITH_PROSPECTS
                                                           : PLAIN_NODES;
    Schema schema = {0};
    for (int type = 0; type < EDGE_COUNT; type++) {
        if (!(parts >> type & 1))
            continue;
        EdgeType edge = schema.edges[type] = EDGES[type];
        schema.nodes[edge.from] = nodes[edge.from];
        schema.nodes[edge.to] = nodes[edge.to];
    }
    if (parts & HAS(PATH))
        schema.edges[EDGE_PATH].width -= !(parts & HAS_WAY_BACK);
    if (parts & HAS(TRIPS))
        schema.edges[EDGE_TRIPS].width -= !(parts & HAS_TRIP_ORDER) + !(parts & HAS_NEXT_TRIP);
    return schema;
}
