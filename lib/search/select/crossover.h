/* A child of two plans, by selective route exchange (Nagata and Kobayashi 2010). Needs no matrices. */
#pragma once

#include "model/nearby.h"
#include "model/plan.h"

/* The donor's routes around the anchor, with about `stops` stops, and the rest of `base` without those stops.
 * A route that loses most of its stops is dissolved, and one that loses some may now break a rule. The caller
 * frees the child. Its routes that differ from the base's have `changed` set. */
Plan crossover(const Problem *problem, const Plan *base, const Plan *donor, const Nearby *nearby, int anchor,
               int stops);
