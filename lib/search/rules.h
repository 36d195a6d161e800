/* Which of the search's fast paths know which rules. */
#pragma once

#include "model/exact.h"

typedef enum {
    BY_SAVINGS = 1,     /* the first plan */
    ON_TOURS = 2,       /* 32-bit tours price it exactly; otherwise route_price decides each promising step */
    IN_FROZEN_RUNS = 4, /* the same where a route's other stops are hidden between two nodes */
    ON_PLAIN_CLOCK = 8, /* one hard window a visit tells all about its times */
    IN_ONE_TRIP = 16,   /* a tour has room for a stop on all of its edges, or on none */
    ON_BOARD = 32,
} FastPath;

/* Whether each of the paths knows every rule that is used. */
bool rules_allow(const Uses *uses, unsigned paths);

/* The same for savings, which also need a fleet of one kind. */
static inline bool rules_allow_savings(const Problem *problem)
{
    return problem->exact->kind_count == 1 && rules_allow(&problem->exact->uses, BY_SAVINGS);
}
