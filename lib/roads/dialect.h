/* What differs between the kinds of routing server. Private to lib/roads. */
#pragma once

#include "roads/http.h"
#include "roads/source.h"

/* Some of the places. */
typedef struct {
    const int *items;
    int count;
} Batch;

/* One thread's talk with a server. */
typedef struct {
    Http http;
    const char *profile;
    const Place *places;
    Error error;
    bool too_large; /* the server refused a request for its size */
} Talk;

/* Each call is one request. A server's "no route" is no failure. */
typedef struct {
    int table_side, route_places; /* the most that a server with default limits takes */
    /* Sets the places' landings. The depot is there to be reached. */
    bool (*locate)(Talk *talk, Batch places, int depot, Landing *landings);
    bool (*measure)(Talk *talk, Batch sources, Batch targets, RoadTable *table);
    /* Each leg starts where the one before it ends. */
    bool (*trace)(Talk *talk, LegShape *legs, int count, Line *line);
} Dialect;

extern const Dialect OSRM, VALHALLA;

/* For the dialects. After a failure these give NULL or do nothing. */

/* The first item of a list, which must have `count`. */
const Value *talk_items(Talk *talk, const Value *list, int count);
const Value *talk_member(Talk *talk, const Value *object, const char *key);
/* Seconds, and a length in units of so many metres. A null leaves the pair unreachable. */
void talk_set_cell(Talk *talk, RoadTable *table, int from, int to, const Value *time, const Value *length,
                   double unit);
/* Appends an encoded polyline to the leg's points, which are the line's last. */
void talk_extend_leg(Talk *talk, const Value *polyline, LegShape *leg, Line *line);
