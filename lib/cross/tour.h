/* A working copy of one vehicle's route, with the stretch of it that may change. */
#pragma once

#include "model/neighbourhood.h"

/* The searches keep a table over all pairs of movable visits, so a longer route offers a stretch of this
 * many. */
enum { MAX_STRETCH = 2000 };

typedef struct {
    const Problem *problem;
    int vehicle, type;
    int *visits, count;
    int first, size; /* the stretch is visits[first] to visits[first + size - 1] */
    int *places;     /* the start, each visit, and the end, which may be ANY_DEPOT */
    Price price;
    bool solved; /* a round has searched it, and it has not been changed since */
} Tour;

/* The route of the neighbourhood's vehicle number `which`. Its stretch is the first run of the
 * neighbourhood's stops. Borrows the problem. */
Tour tour_open(Pricer *pricer, const Problem *problem, const Plan *plan, const Neighbourhood *part,
               int which);
void tour_free(Tour *tour);

/* A new tour in which `count` visits replace those of the stretch from `from` up to `to`. A trip that this
 * leaves empty is dropped. Its price tells whether it breaks a rule. */
Tour tour_replace(Pricer *pricer, const Tour *tour, int from, int to, const int *visits, int count);

/* The place before the stretch, those of its visits, and the one after it. */
static inline const int *tour_stretch_places(const Tour *tour)
{
    return tour->places + tour->first;
}
