#include "learn/pairs.h"

#include <math.h>

/* Sums of the same gains in another order differ in their last digits. */
static bool beats(double gain, double other)
{
    return gain - other > 1e-9 * (fabs(gain) + fabs(other));
}

Pairs pairs_label(const double *gains, int count, Arena *arena)
{
    int most = count * (count - 1) / 2;
    Pairs pairs = {0, ARENA_NEW(arena, int, most), ARENA_NEW(arena, int, most),
                   ARENA_NEW(arena, float, most)};
    double sum = 0;
    for (int a = 0; a < count; a++)
        for (int b = 0; b < count; b++)
            if (beats(gains[a], gains[b])) {
                pairs.better[pairs.count] = a;
                pairs.worse[pairs.count++] = b;
                sum += gains[a] - gains[b];
            }
    for (int p = 0; p < pairs.count; p++)
        pairs.weights[p] = (float)((gains[pairs.better[p]] - gains[pairs.worse[p]]) / sum * pairs.count);
    return pairs;
}

double pairs_agreement(const Pairs *pairs, const double *scores)
{
    double agreed = 0;
    for (int p = 0; p < pairs->count; p++) {
        double better = scores[pairs->better[p]], worse = scores[pairs->worse[p]];
        agreed += beats(better, worse) ? 1 : beats(worse, better) ? 0 : 0.5;
    }
    return agreed;
}
