#include <stdlib.h>

#define LANES 4
#define SCAN scan_4
#define TARGET
#include "search/scan_lanes.h"

Scan *scan_choose(void)
{
#ifdef __x86_64__
    const char *cap = getenv("CROSSTOWN_LANES");
    long lanes = cap ? strtol(cap, NULL, 10) : 16;
    if (lanes >= 16 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"))
        return scan_16;
    if (lanes >= 8 && __builtin_cpu_supports("avx2"))
        return scan_8;
#endif
    return scan_4;
}
