#ifdef __x86_64__
#define LANES 16
#define TARGET __attribute__((target("avx512f,avx512dq")))
#include "search/insert/board_lanes.h"
#include "search/insert/pair_lanes.h"

const Scans SCANS_16 = {scan_tours, scan_pairs, scan_board};
#endif
