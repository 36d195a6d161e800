/* Checking a plan against the rules and a user's ceilings. */
#pragma once

#include "write/report.h"

typedef struct {
    double cost, makespan; /* INFINITY for none */
    int unplanned;         /* NONE counts as 0 */
} Limits;

/* Writes a line for each failure, or one that says that there is none. True if the plan passes. */
bool write_verdict(FILE *out, const Report *report, Limits limits);
