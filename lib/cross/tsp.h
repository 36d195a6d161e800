/* Solving a tour again as a travelling salesman's path. */
#pragma once

#include "base/random.h"
#include "cross/tour.h"

/* Reorders each trip of the stretch for less driving, by iterated local search. A trip stays as it is unless
 * the new order breaks no rule and takes less time. */
void tsp_improve(Pricer *pricer, Tour *tour, Random *random);
