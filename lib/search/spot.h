/* Finding the cheapest way to serve one stop. */
#pragma once

#include "search/state.h"

/* A way to serve a stop, small enough for two registers. */
typedef struct {
    double cost;
    int edge;     /* with `own_trip` it ends a trip, or is BEFORE_ALL */
    int16_t tour; /* if ON_BOARD, the edge is a slot */
    bool own_trip;
} Spot;
enum { BEFORE_ALL = -1, ON_BOARD = -2 };

/* The tours that a stop is offered to. It nearly always ends up in one that the step has touched. */
typedef enum { TOUCHED, ALL, IDLE } Reach;

/* Its cost is INFINITY if there is none. */
Spot spot_find(State *state, int stop, Reach reach);
void spot_take(State *state, int stop, Spot spot);

/* Stops that were taken on the board count in the step's change, but are in no tour until this is called. */
void spot_settle(State *state);
