/* A tree of lower bounds over rectangles of cut pairs. Private to lib/cross. */
#pragma once

#include "cross/crossing.h"

/* No pair of a block takes less: in each tour, and in both together. */
typedef struct {
    float each[2], sum;
} Floor;

typedef struct Block {
    CutPair low, high; /* both included */
    Floor head, tail;
    struct Block *halves; /* two, or NULL in a tile: at most LANES by LANES pairs, from whole lanes */
} Block;

/* The block of all pairs. Its descendants are in the arena. */
Block blocks_build(const Crossing *crossing, Arena *arena);
