/* One run of vrp-vroom, from its flags to its answer. See docs/vroom.md. */
#pragma once

#include "vroom/routing.h"

enum { MOST_EXPLORATION = 5 };

typedef struct {
    double began; /* by clock_seconds */
    double limit; /* INFINITY if none is given */
    int exploration, threads;
    bool checks;                /* plan mode: the given routes are timed, and not improved */
    const char *input, *output; /* paths, or NULL */
    char *json;                 /* the problem itself, or NULL */
    Routing routing;
} VroomCommand;

/* Writes the answer, which is the failure if `error` already holds one, and returns its code. */
int vroom_command_run(const VroomCommand *command, Error *error);
