#ifdef __x86_64__
#define LANES 16
#define TARGET __attribute__((target("avx512f,avx512dq")))
#include "search/insert/board_lanes.h"
#include "search/insert/scan_lanes.h"

const Scans SCANS_16 = {scan_tours, scan_board};
#endif
