/* Vectors of any width. Define LANES and TARGET, then include it. */
#pragma once

#include <stdint.h>
#include <string.h>
#if LANES > 4
#include <immintrin.h>
#endif

#include "base/numbers.h"
#include "base/vectorised.h"

typedef int32_t Ints __attribute__((vector_size(4 * LANES)));
typedef float Floats __attribute__((vector_size(4 * LANES)));

#define INLINE static ALWAYS_INLINE TARGET
#define FLOATS(ints) __builtin_convertvector(ints, Floats)
#define ALL(value) ((Ints){0} + (value))
#define ALL_FLOATS(value) ((value) - (Floats){0})

/* The listed lanes of two vectors, which are numbered on from the first to the second. */
#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (Ints){__VA_ARGS__})
#endif

#if LANES == 4
#define FOURS FOUR(0)
#define NEXT_LANES 1, 2, 3, 0
#define PREVIOUS_LANES 3, 4, 5, 6
#define FOLDS(fold) fold(2, 3, 0, 1) fold(1, 0, 3, 2)
#elif LANES == 8
#define FOURS FOUR(0), FOUR(4)
#define NEXT_LANES 1, 2, 3, 4, 5, 6, 7, 0
#define PREVIOUS_LANES 7, 8, 9, 10, 11, 12, 13, 14
#define FOLDS(fold) fold(4, 5, 6, 7, 0, 1, 2, 3) fold(2, 3, 0, 1, 6, 7, 4, 5) fold(1, 0, 3, 2, 5, 4, 7, 6)
#else
#define FOURS FOUR(0), FOUR(4), FOUR(8), FOUR(12)
#define NEXT_LANES 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0
#define PREVIOUS_LANES 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30
#define FOLDS(fold)                                                    \
    fold(8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7)         \
        fold(4, 5, 6, 7, 0, 1, 2, 3, 12, 13, 14, 15, 8, 9, 10, 11)     \
            fold(2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13) \
                fold(1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14)
#endif

static const int32_t LANE_NUMBERS[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

INLINE Ints load(const void *cells)
{
    Ints lanes;
    memcpy(&lanes, cells, sizeof lanes);
    return lanes;
}

INLINE void store(void *cells, Ints lanes)
{
    memcpy(cells, &lanes, sizeof lanes);
}

INLINE Ints choose(Ints mask, Ints yes, Ints no)
{
    return (mask & yes) | (~mask & no);
}

/* One instruction each, which compilers do not reliably find by themselves. */
INLINE Ints least(Ints a, Ints b)
{
#if LANES == 16
    return (Ints)_mm512_min_epi32((__m512i)a, (__m512i)b);
#elif LANES == 8
    return (Ints)_mm256_min_epi32((__m256i)a, (__m256i)b);
#else
    return choose(a < b, a, b);
#endif
}

INLINE Ints most(Ints a, Ints b)
{
#if LANES == 16
    return (Ints)_mm512_max_epi32((__m512i)a, (__m512i)b);
#elif LANES == 8
    return (Ints)_mm256_max_epi32((__m256i)a, (__m256i)b);
#else
    return choose(a > b, a, b);
#endif
}

/* A bit for each lane that is negative. */
INLINE unsigned signs(Ints lanes)
{
#if LANES == 16
    return _mm512_cmplt_epi32_mask((__m512i)lanes, _mm512_setzero_si512());
#elif LANES == 8
    return (unsigned)_mm256_movemask_ps((__m256)lanes);
#else
    return (unsigned)((lanes[0] < 0) | (lanes[1] < 0) << 1 | (lanes[2] < 0) << 2 | (lanes[3] < 0) << 3);
#endif
}

/* The least lane, in every lane. */
INLINE Ints least_of_all(Ints lanes)
{
#define FOLD(...) lanes = least(lanes, SHUFFLE(lanes, lanes, __VA_ARGS__));
    FOLDS(FOLD)
    return lanes;
}

/* Plain loads measure as fast as the gather instruction, and some processors make that one slow. */
INLINE Ints gather(const int32_t *row, const int32_t *nodes)
{
#define FOUR(i) row[nodes[i]], row[nodes[(i) + 1]], row[nodes[(i) + 2]], row[nodes[(i) + 3]]
    return (Ints){FOURS};
}

/* The same for an array of eight entries and its padding, which wide vectors do in one instruction. */
INLINE Ints gather_of_eight(const void *cells, const int32_t *indices)
{
#if LANES >= 8 && !defined(__clang__)
    return __builtin_shuffle(load(cells), load(indices));
#else
    int32_t row[8];
    memcpy(row, cells, sizeof row);
    return gather(row, indices);
#endif
}

INLINE Ints gather_of_sixteen(const void *cells, const int32_t *indices)
{
#if LANES == 16 && !defined(__clang__)
    return __builtin_shuffle(load(cells), load(indices));
#elif LANES == 8 && !defined(__clang__)
    return __builtin_shuffle(load(cells), load((const int32_t *)cells + LANES), load(indices));
#else
    int32_t row[16];
    memcpy(row, cells, sizeof row);
    return gather(row, indices);
#endif
}

/* Integers in the order of the floats. Its own inverse. */
INLINE Ints ordered(Ints bits)
{
    return bits ^ ((bits >> 31) & INT32_MAX);
}
