#ifdef __x86_64__
#include <immintrin.h>

#define LANES 16
#define SCAN scan_16
#define TARGET __attribute__((target("avx512f,avx512dq")))
#define GATHER(row, nodes) ((Ints)_mm512_i32gather_epi32((__m512i)(nodes), row, 4))
#include "search/scan_lanes.h"
#endif
