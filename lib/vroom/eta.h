/* The times of a route whose steps are given, when each of its windows may be missed on either side. */
#pragma once

#include "model/problem.h"

/* One step. Times are whole numbers of any one unit, so that their sums are exact. */
typedef struct {
    double drive; /* from the last step that is no break */
    double work;
    bool is_break;         /* then it has no drive, and may be taken anywhere on the next step's */
    const Window *windows; /* ascending; none means any time */
    int window_count;
    Window bounds; /* that must hold */
    double start;  /* the result */
} Eta;

/* By how much the time is after the nearest window; below 0 if it is before it. */
double eta_miss(const Eta *eta, double time);

/* Finds the starts that miss the windows by the least in all and, of those, take the least time from the
 * first step to the last. Neither of these two is a break. Failures are bad input. */
bool eta_choose(Eta *etas, int count, Error *error);
