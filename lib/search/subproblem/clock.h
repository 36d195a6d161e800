/* The times along a tour. Private to tour.c, which keeps the nodes, drives and trips that these need. */
#pragma once

#include "search/subproblem/tour.h"

/* Marks the tour broken if it misses a window. */
void clock_refresh(const Subproblem *sub, Tour *tour);

/* Much faster, after a stop was put on the edge, whose drive was `direct`. Not for the full clock. */
void clock_push(const Subproblem *sub, Tour *tour, int edge, int32_t direct);
