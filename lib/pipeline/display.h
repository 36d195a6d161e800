/* What a run shows on stderr: the live line, and the profile. */
#pragma once

#include "pipeline/envelope.h"
#include "pipeline/pipeline.h"

/* Set the first two and zero the rest. */
typedef struct {
    bool live;    /* there is a terminal to draw on */
    double began; /* the command's start, on the clock */
    bool shown;
    double next; /* when to draw again */
    char text[300];
} Display;

typedef struct {
    double progress;
    int problem, problem_count;
    int64_t kept; /* records; negative if the run keeps none */
    const Envelope *best;
} Standing;

/* These two choose what the line says after the time: that there is no plan yet, or how the search stands. */
void display_begin(Display *display);
void display_update(Display *display, Standing standing);

/* Draws the line if that is due, and returns when it is next due; INFINITY for never. */
double display_draw(Display *display);
void display_clear(Display *display); /* and it stays away until the next update */

void display_profile(const Pipeline *pipeline);
