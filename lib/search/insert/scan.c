#include <stdlib.h>

#define LANES 4
#define TARGET
#include "search/insert/board_lanes.h"
#include "search/insert/pair_lanes.h"

Scans scan_choose(void)
{
#ifdef __x86_64__
    const char *cap = getenv("CROSSTOWN_LANES");
    long lanes = cap ? strtol(cap, NULL, 10) : 16;
    if (lanes >= 16 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"))
        return SCANS_16;
    if (lanes >= 8 && __builtin_cpu_supports("avx2"))
        return SCANS_8;
#endif
    return (Scans){scan_tours, scan_pairs, scan_board};
}
