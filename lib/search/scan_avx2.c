#ifdef __x86_64__
#include <immintrin.h>

#define LANES 8
#define SCAN scan_8
#define TARGET __attribute__((target("avx2")))
#define GATHER(row, nodes) ((Ints)_mm256_i32gather_epi32(row, (__m256i)(nodes), 4))
#include "search/scan_lanes.h"
#endif
