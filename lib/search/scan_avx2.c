#ifdef __x86_64__
#define LANES 8
#define SCAN scan_8
#define TARGET __attribute__((target("avx2")))
#include "search/scan_lanes.h"
#endif
