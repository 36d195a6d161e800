/* What a run shows on stderr. */
#pragma once

#include "pipeline/envelope.h"
#include "pipeline/pipeline.h"

/* The live line. Set `live` if stderr is a terminal that should get it, and zero the rest. */
typedef struct {
    bool live, shown;
    double next; /* the earliest time of the next update */
} Display;

typedef struct {
    double seconds, progress;
    int problem, problem_count;
    int64_t kept; /* records, or -1 if the result is a plan */
    const Envelope *best;
} Standing;

void display_update(Display *display, Standing standing); /* at most ten times a second */
void display_clear(Display *display);

/* Each stage's processor time, its share, and its peak memory. */
void display_profile(const Pipeline *pipeline);
