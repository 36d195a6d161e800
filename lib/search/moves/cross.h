/* CROSS exchange (Taillard and others 1997). */
#pragma once

#include "search/subproblem/tour.h"

/* The visits of a tour that lie between two of its edges. */
typedef struct {
    Tour *tour;
    int from, to;
} Stretch;

static inline bool stretch_can_cut(const Subproblem *sub, Stretch stretch)
{
    return tour_can_cut(sub, stretch.tour, stretch.from) && tour_can_cut(sub, stretch.tour, stretch.to);
}

/* These change only the nodes, so tour_refresh must follow. */
void stretch_reverse(Stretch stretch);

/* Swaps stretches of two tours. An empty stretch makes it a relocation, and two that reach their tours' ends
 * a swap of tails. `scratch` has room for the first stretch. */
void stretch_exchange(Stretch a, Stretch b, int32_t *scratch);
