/* What route_price leaves behind for route_evaluate. Private to lib/model. */
#pragma once

#include "model/route.h"
#include "model/schedule.h"
#include "model/travel.h"

struct Pricer {
    const Problem *problem;
    int capacity;
    int *places;   /* the start, each visit, the end */
    Leg *legs;     /* into each visit and the end */
    Event *events; /* likewise */
    Step *steps;
    Schedule schedule;
    int64_t quantities[RATE_COUNT];
    Load overloads[MAX_LOADS]; /* summed over the trips */
    double skill_cost;         /* in the input's units */
    Breach *breaches;          /* NULL unless an evaluation wants them */
    unsigned broken;
};
