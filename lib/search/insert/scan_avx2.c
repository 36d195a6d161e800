#ifdef __x86_64__
#define LANES 8
#define TARGET __attribute__((target("avx2")))
#include "search/insert/board_lanes.h"
#include "search/insert/pair_lanes.h"

const Scans SCANS_8 = {scan_tours, scan_pairs, scan_board};
#endif
