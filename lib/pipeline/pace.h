/* When a search ends, and how far along each of its rounds is. Times are readings of one clock. */
#pragma once

#include <stdbool.h>

enum { NO_ROUND_LIMIT = -1 };

/* Set the first five and zero the rest. */
typedef struct {
    double began, aim; /* the search's start, and when it should end; INFINITY if only rounds count */
    bool strict;       /* the aim is a limit, and not just a suggestion */
    int round_limit;
    double resume; /* the progress that the first plan had already made */

    int rounds;
    double usual, longest; /* durations of a round */
    double share;          /* of the search, as last stamped */
} Pace;

/* The stamp for a round that starts now, to nine decimals; false if the search is over. */
bool pace_next(Pace *pace, double now, double *progress);
void pace_record(Pace *pace, double duration);
