/* Travel on real roads, from a map on this machine or from routing servers. See docs/roads.md.
 *
 *     Server servers[] = {{SERVER_OSRM, "car", "http://127.0.0.1:5000"}, {SERVER_OSRM, "bike", ...}};
 *     Roads roads = {.servers = servers, .server_count = 2};
 *     roads_measure(&roads, &problem, error);           before the search
 *     roads_trace(&roads, &problem, &plan, &shapes);    after it
 *     roads_close(&roads);
 */
#pragma once

#include "model/plan.h"
#include "model/shapes.h"

typedef enum { SERVER_OSRM, SERVER_VALHALLA } ServerKind;

typedef struct {
    ServerKind kind;
    const char *profile; /* that it is for; NULL for any that has no server of its own */
    const char *url;     /* without a scheme, it is http */
} Server;

/* From "URL" or "PROFILE=URL". The result borrows the text and the arena. */
Server server_parse(ServerKind kind, const char *text, Arena *arena);

/* Set `map`, servers or both, and zero what is not needed. With both, the map finds the addresses, and routes
 * the profiles that have no server. */
typedef struct {
    const char *map; /* a path */
    const Server *servers;
    int server_count;
    double patience;   /* seconds that a server may take over one request; 0 for the default */
    const char *table; /* a path, to which roads_measure also writes an OSRM table */
    int workers;
    bool quiet; /* no word of progress */

    struct Prepared *prepared;
} Roads;

/* Refuses settings that name no roads, or two servers for one profile. */
bool roads_check(const Roads *roads, Error *error);

/* Looks up the problem's addresses, and gives road distances and times to each profile without durations. A
 * stop that is not found or is far from every road gets `bad_position`, and a warning. Finishes the problem.
 */
bool roads_measure(Roads *roads, Problem *problem, Error *error);

/* Fills zeroed shapes with the plan's legs and, from a map, with what lies around them. The problem is one
 * that roads_measure gave, and needs its matrices' cells. The caller frees the shapes, also after a failure.
 */
bool roads_trace(Roads *roads, const Problem *problem, const Plan *plan, Shapes *shapes, Error *error);

void roads_close(Roads *roads);

/* Refuses a problem that cannot be planned until a map has given its addresses their positions. */
bool roads_check_addresses(const Problem *problem, Error *error);
