/* VROOM's output: its keys and no others, and whole numbers, as its typed clients need. */
#pragma once

#include "write/report.h"

typedef enum {
    CAUSE_LOAD,
    CAUSE_MAX_TASKS,
    CAUSE_SKILLS,
    CAUSE_PRECEDENCE,
    CAUSE_MISSING_BREAK,
    CAUSE_MAX_TRAVEL_TIME,
    CAUSE_MAX_LOAD,
    CAUSE_MAX_DISTANCE,
    CAUSE_COUNT
} Cause;

typedef struct {
    double lead_time, delay;
    unsigned causes; /* a bit for each Cause */
} Violations;

typedef struct {
    Report report; /* only its routes' steps and shapes are read, and its omissions' stops */
    /* In plan mode, per route: those of each step, and then those of the route itself. Otherwise NULL. */
    Violations **violations;
    bool indexed, has_distances;
    double loading, solving, routing; /* seconds */
} Answer;

void answer_write(FILE *out, const Answer *answer);
void answer_write_failure(FILE *out, int code, const char *message);
