/* Seeded random numbers (SplitMix64: Steele, Lea and Flood 2014). The state is always an argument. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

static inline uint64_t random_next(Random *random)
{
    uint64_t z = random->state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

/* An independent generator for each `purpose` under one seed. */
static inline Random random_seeded(uint64_t seed, uint64_t purpose)
{
    Random random = {seed};
    random.state = random_next(&random) ^ purpose;
    return (Random){random_next(&random)};
}

/* 0 to bound - 1. */
static inline int random_below(Random *random, int bound)
{
    return (int)(((random_next(random) >> 32) * (uint64_t)bound) >> 32);
}

/* Strictly between 0 and 1. */
static inline double random_unit(Random *random)
{
    return ((double)(int64_t)(random_next(random) >> 12) + 0.5) * 0x1p-52;
}

static inline void random_shuffle(Random *random, int *items, int count)
{
    for (int i = count - 1; i > 0; i--) {
        int j = random_below(random, i + 1), item = items[i];
        items[i] = items[j];
        items[j] = item;
    }
}
