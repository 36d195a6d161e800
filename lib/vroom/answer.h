/* VROOM's output: its keys and no others, and whole numbers, as its typed clients need. */
#pragma once

#include "write/report.h"

enum { CAUSE_MAX_LOAD = RULE_COUNT }; /* of a break; VROOM's other causes are rules of ours */

typedef struct {
    double lead_time, delay;
    unsigned causes; /* a bit for each Rule, and CAUSE_MAX_LOAD */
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
