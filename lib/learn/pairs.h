/* Labelling pairs of rival neighbourhoods by what solving them gained. */
#pragma once

#include "learn/ranker.h"

/* Every two of the `count` gains that differ, weighted by the difference over the mean of all such. Equal
 * gains are a tie, and make no pair. The pairs live in the arena. */
Pairs pairs_label(const double *gains, int count, Arena *arena);

/* How many of the pairs some other scores, where higher is better, put in the same order. A tie counts half.
 */
double pairs_agreement(const Pairs *pairs, const double *scores);
