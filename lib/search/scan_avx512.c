#ifdef __x86_64__
#define LANES 16
#define SCAN scan_16
#define TARGET __attribute__((target("avx512f,avx512dq")))
#include "search/scan_lanes.h"
#endif
