/* VROOM's flags for routing servers. A server is asked only for what VROOM would ask it. */
#pragma once

#include "base/options.h"
#include "read/vroom_request.h"
#include "roads/roads.h"

typedef enum { ROUTER_OSRM, ROUTER_VALHALLA, ROUTER_LIBOSRM, ROUTER_ORS } RouterName;
extern const char *const ROUTER_NAMES[];

typedef struct {
    int router;            /* a RouterName */
    TextList hosts, ports; /* PROFILE:VALUE, or a bare value for `car` */
    bool geometry;
} Routing;

/* Gives `roads` a server for each profile that needs one. Failures are bad input. The servers last as long as
 * the request. */
bool routing_find_servers(const Routing *routing, VroomRequest *request, Roads *roads, Error *error);

/* Whether the answer shows distances. To be asked before the problem is measured. */
bool routing_has_distances(const Routing *routing, const VroomRequest *request);

/* Fetches the matrices that the finished problem lacks. */
bool routing_measure(const Routing *routing, Roads *roads, Problem *problem, Error *error);
