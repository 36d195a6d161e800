/* What a map and the two kinds of server have in common. Private to lib/roads. */
#pragma once

#include "read/osrm.h"
#include "roads/roads.h"
#include "roads/router.h"

/* Where a place meets the roads. */
typedef struct {
    Place place;
    double metres; /* from the place; INFINITY if no road is near */
} Landing;

/* The travel between all places, for one profile. */
typedef struct {
    int count;
    const Place *places; /* x is NAN for one that is to be left out */
    const bool *is_depot;
    /* Those of a place that is left out, or is more than MAX_SNAP from a road, stay as they start: infinite
     * or UNREACHABLE. */
    Landing *landings;
    uint32_t *times, *lengths; /* square, in tenths of a second and of a metre */
} RoadTable;

/* The server for one profile, or else its routes on the map. */
typedef struct {
    const Roads *roads;
    const char *profile;
    const Server *server;
    Router router;
} RoadSource;

/* Opens the map, if there is one and it is not yet open. */
bool roads_open(Roads *roads, Error *error);
bool source_open(Roads *roads, const Problem *problem, int profile, RoadSource *source, Error *error);

/* These lie in the arena. */
const Place *source_places(const Problem *problem, Arena *arena); /* x is NAN for those of bad stops */
const bool *source_depots(const Problem *problem, Arena *arena);

bool server_table(const RoadSource *source, RoadTable *table, Error *error);
/* Gives each of the legs, which are all for this source, its points in `line`. */
bool server_trace(const RoadSource *source, const Place *places, LegShape *legs, int count, Line *line,
                  Error *error);

/* As an OSRM table response. */
bool table_write(const char *path, const RoadTable *table, Error *error);

/* Adds the streets, waters and place names round the legs. */
void backdrop_add(const Map *map, Shapes *shapes);
