#include "search/moves/cross.h"

#include "base/numbers.h"

void stretch_reverse(Stretch stretch)
{
    int32_t *nodes = stretch.tour->nodes;
    for (int first = stretch.from + 1, last = stretch.to; first < last; first++, last--)
        SWAP(nodes[first], nodes[last]);
}

void stretch_exchange(Stretch a, Stretch b, int32_t *scratch)
{
    COPY(scratch, a.tour->nodes + a.from + 1, a.to - a.from);
    tour_splice(a.tour, a.from + 1, a.to + 1, b.tour->nodes + b.from + 1, b.to - b.from);
    tour_splice(b.tour, b.from + 1, b.to + 1, scratch, a.to - a.from);
}
