/* Finding the cheapest way to serve one stop. */
#pragma once

#include "search/state.h"

/* A way to serve a stop. With `own_trip`, the edge ends a trip, or is BEFORE_ALL. */
typedef struct {
    double cost;
    int tour, edge;
    bool own_trip;
} Spot;
enum { BEFORE_ALL = -1 };

/* The tours that a stop is offered to. It nearly always ends up in one that the step has touched. */
typedef enum { TOUCHED, ALL, IDLE } Reach;

/* Its cost is INFINITY if there is none. */
Spot spot_find(State *state, int stop, Reach reach);
void spot_take(State *state, int stop, Spot spot);
