/* Finding the cheapest way to serve one request. `stop` is its first. */
#pragma once

#include "search/insert/state.h"

/* A way to serve a request, small enough for two registers. */
typedef struct {
    double cost;
    int16_t edge;   /* with `own_trip` it ends a trip, or is BEFORE_ALL */
    int16_t second; /* the edge of a delivery or, with `own_trip`, the node of the new reload */
    int16_t tour;   /* if THE_BOARD, the edge is a slot */
    bool own_trip;
} Placement;
enum { BEFORE_ALL = -1, THE_BOARD = -2 };

/* The tours that a stop is offered to. It nearly always ends up in one that the step has touched. */
typedef enum { TOUCHED, ALL, IDLE } Reach;

/* Its cost is INFINITY if there is none. */
Placement insert_find(State *state, int stop, Reach reach);
void insert_take(State *state, int stop, Placement placement);

/* Puts the request into the tour, on those edges or in a trip of its own.  */
void insert_into(const Subproblem *sub, Tour *tour, int stop, Placement placement);

/* Stops that were taken on the board count in the step's change, but are in no tour until this is called. */
void insert_commit(State *state);
