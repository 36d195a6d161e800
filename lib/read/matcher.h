/* Matches the ids of a stored plan with the problem's, as the readers of an itinerary find them. Private to
 * lib/read/itinerary*.c. */
#pragma once

#include "read/itinerary.h"
#include "read/text.h"

typedef struct {
    Call call;
    double order; /* within its trip */
    int serial;   /* in the file */
} Row;

typedef struct {
    const Problem *problem;
    Itinerary *itinerary;
    Error *error;
    Arena scratch;
    Names stops, vehicles, formers; /* the last two are folded */
    bool *visited, *driven;         /* per stop, and per vehicle of the problem */
    Row *rows;
    int row_count, row_capacity, former_capacity;
    int lost_stop_count;
    const char *lost_stop; /* the first */
} Matcher;

int matcher_stop(Matcher *matcher, const char *id);    /* or NONE */
int matcher_vehicle(Matcher *matcher, const char *id); /* as Call.vehicle */

/* These fail for a stop that is visited twice, a vehicle with two routes, and a format that is too new. */
bool matcher_add(Matcher *matcher, Call call, double order, int line);
bool matcher_begin_route(Matcher *matcher, int vehicle, int line);
bool matcher_check_version(Matcher *matcher, double version);

bool itinerary_read_csv(Matcher *matcher, const Input *input);
bool itinerary_read_json(Matcher *matcher, const Input *input);
bool itinerary_read_checkpoint(Matcher *matcher, const Input *input);
