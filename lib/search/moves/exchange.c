/* Branch and bound over (block of start pairs, block of end pairs). The longer of two tours takes at least
 * half their sum, and that sum grows with the detour at the start and at the end. So few pairs are ever
 * combined. */
#include "search/moves/exchange.h"

#include <stdlib.h>

/* No pair of a block takes less: in each tour, and in both together. */
typedef struct {
    float each[2], sum;
} Floor;

typedef struct Block {
    CutPair low, high; /* both included */
    Floor head, tail;
    struct Block *halves; /* two, or NULL in a tile: at most LANES by LANES pairs, from whole lanes */
} Block;

static ALWAYS_INLINE float least_lane(const float lanes[LANES])
{
    float half[LANES / 2];
    for (int lane = 0; lane < LANES / 2; lane++)
        half[lane] = MIN(lanes[lane], lanes[lane + LANES / 2]);
    return MIN(MIN(half[0], half[2]), MIN(half[1], half[3]));
}

VECTORISED static Floor tile_floor(const PairTable tables[2], const Block *tile, int stride)
{
    float first[LANES], second[LANES], sum[LANES];
    for (int lane = 0; lane < LANES; lane++)
        first[lane] = second[lane] = sum[lane] = INFINITY;
    int column = tile->low.cut[1];
    const float *columns[2] = {tables[0].by_cut[1] + column, tables[1].by_cut[1] + column};
    for (int row = tile->low.cut[0]; row <= tile->high.cut[0]; row++) {
        int at = row * stride + column;
        const float *legs[2] = {tables[0].legs + at, tables[1].legs + at};
        for (int lane = 0; lane < LANES; lane++) {
            float a = tables[0].by_cut[0][row] + columns[0][lane] + legs[0][lane];
            float b = tables[1].by_cut[0][row] + columns[1][lane] + legs[1][lane];
            first[lane] = MIN(first[lane], a);
            second[lane] = MIN(second[lane], b);
            sum[lane] = MIN(sum[lane], a + b);
        }
    }
    return (Floor){{least_lane(first), least_lane(second)}, least_lane(sum)};
}

static Floor lower_floor(Floor a, Floor b)
{
    return (Floor){{MIN(a.each[0], b.each[0]), MIN(a.each[1], b.each[1])}, MIN(a.sum, b.sum)};
}

static void build_block(const Crossing *crossing, Block *block, Block **spare)
{
    int t = block->high.cut[1] - block->low.cut[1] > block->high.cut[0] - block->low.cut[0];
    int tiles = (block->high.cut[t] - block->low.cut[t]) / LANES + 1;
    if (tiles == 1) {
        block->head = tile_floor(crossing->head, block, crossing->stride);
        block->tail = tile_floor(crossing->tail, block, crossing->stride);
        return;
    }
    Block *halves = *spare;
    *spare += 2;
    halves[0] = halves[1] = *block;
    halves[1].low.cut[t] += tiles / 2 * LANES;
    halves[0].high.cut[t] = halves[1].low.cut[t] - 1;
    build_block(crossing, &halves[0], spare);
    build_block(crossing, &halves[1], spare);
    block->halves = halves;
    block->head = lower_floor(halves[0].head, halves[1].head);
    block->tail = lower_floor(halves[0].tail, halves[1].tail);
}

/* The block of all pairs, as the root of a tree of lower bounds. */
static Block all_pairs(const Crossing *crossing)
{
    Block all = {.high = {{crossing->sizes[0], crossing->sizes[1]}}};
    int tiles = (all.high.cut[0] / LANES + 1) * (all.high.cut[1] / LANES + 1);
    Block *spare = ARENA_NEW(crossing->sub.arena, Block, 2 * tiles);
    build_block(crossing, &all, &spare);
    return all;
}

typedef struct {
    Crossing *crossing;
    bool prices; /* each candidate, and does not trust the tables */
    int priced_visits;
    float bar; /* a candidate must be below it */
    float makespan;
    bool found;
    Exchange best;
} Search;

static float in_time_units(const Crossing *crossing, Ticks makespan)
{
    return makespan < ENDLESS ? (float)((double)makespan / crossing->sub.time_unit) : INFINITY;
}

static void offer(Search *search, Exchange exchange, float makespan)
{
    /* The bounds and the scan know nothing of trips. */
    if (makespan < search->bar && search->crossing->trip_cuts[0] &&
        crossing_makespan(search->crossing, exchange) == INFINITY)
        return;
    if (search->prices && makespan < search->bar) {
        makespan = in_time_units(search->crossing, crossing_price(search->crossing, exchange));
        search->priced_visits += search->crossing->visit_count;
    }
    if (makespan < search->bar) {
        search->best = exchange;
        search->found = true;
        search->makespan = makespan;
        search->bar = makespan - search->crossing->tolerance;
    }
    if (search->priced_visits > MAX_PRICED_VISITS)
        search->bar = -INFINITY;
}

/* Whether tour t is too full after receiving at least the visits between the inner cuts and giving at most
 * those between the outer ones. */
static inline bool overloads(const Crossing *crossing, int t, const Block *starts, const Block *ends)
{
    const float *own = crossing->load[t], *other = crossing->load[!t];
    return other[ends->low.cut[!t]] - other[starts->high.cut[!t]] -
               (own[ends->high.cut[t]] - own[starts->low.cut[t]]) >
           crossing->room[t];
}

/* No exchange between the blocks in which both tours give something is shorter. */
static inline float bound(const Crossing *crossing, const Block *starts, const Block *ends)
{
    for (int t = 0; t < 2; t++)
        if (ends->high.cut[t] <= starts->low.cut[t] || overloads(crossing, t, starts, ends))
            return INFINITY;
    const Floor *head = &starts->head, *tail = &ends->tail;
    return MAX(MAX(head->each[0] + tail->each[0], head->each[1] + tail->each[1]),
               (head->sum + tail->sum) / 2);
}

static inline Block lone_start(const Crossing *crossing, CutPair start)
{
    float first = crossing_at(crossing, &crossing->head[0], start);
    float second = crossing_at(crossing, &crossing->head[1], start);
    return (Block){.low = start, .high = start, .head = {{first, second}, first + second}};
}

/* One start against every end of a tile, a row at a time. */
VECTORISED static void scan_tile(Search *search, const Block *start, const Block *tile)
{
    const Crossing *crossing = search->crossing;
    const PairTable *tail = crossing->tail;
    const int *from = start->low.cut, column = tile->low.cut[1];
    const float *columns[2] = {tail[0].by_cut[1] + column, tail[1].by_cut[1] + column};
    const float *loads = crossing->load[1] + column;
    for (int row = MAX(tile->low.cut[0], from[0] + 1); row <= tile->high.cut[0]; row++) {
        int at = row * crossing->stride + column, hits = 0;
        const float *legs[2] = {tail[0].legs + at, tail[1].legs + at};
        float given = crossing->load[0][row] - crossing->load[0][from[0]] + crossing->load[1][from[1]];
        float makespans[LANES], bar = search->bar, room[2] = {crossing->room[0], crossing->room[1]};
        int first_lane = from[1] + 1 - column;
        for (int lane = 0; lane < LANES; lane++) {
            float a = start->head.each[0] + (tail[0].by_cut[0][row] + columns[0][lane] + legs[0][lane]);
            float b = start->head.each[1] + (tail[1].by_cut[0][row] + columns[1][lane] + legs[1][lane]);
            float gained = loads[lane] - given, longer = MAX(a, b);
            int fits = (lane >= first_lane) & (gained <= room[0]) & (-gained <= room[1]);
            makespans[lane] = longer + (fits ? 0 : INFINITY);
        }
        for (int lane = 0; lane < LANES; lane++)
            hits += makespans[lane] < bar;
        for (int lane = 0; hits && lane < LANES; lane++)
            offer(search, (Exchange){start->low, {{row, column + lane}}}, makespans[lane]);
    }
}

static void scan_tiles(Search *search, const Block *starts, const Block *ends)
{
    for (int row = starts->low.cut[0]; row <= starts->high.cut[0]; row++)
        for (int column = starts->low.cut[1]; column <= starts->high.cut[1]; column++) {
            Block start = lone_start(search->crossing, (CutPair){{row, column}});
            if (bound(search->crossing, &start, ends) < search->bar)
                scan_tile(search, &start, ends);
        }
}

static int girth(const Block *block)
{
    return block->halves ? block->high.cut[0] - block->low.cut[0] + block->high.cut[1] - block->low.cut[1]
                         : 0;
}

/* The exchanges in which both tours give something. Halves the larger block, and takes the better half first.
 */
static void swap_segments(Search *search, const Block *starts, const Block *ends)
{
    if (!starts->halves && !ends->halves) {
        scan_tiles(search, starts, ends);
        return;
    }
    bool by_start = girth(starts) > girth(ends);
    const Block *from[2], *to[2];
    float bounds[2];
    for (int half = 0; half < 2; half++) {
        from[half] = by_start ? &starts->halves[half] : starts;
        to[half] = by_start ? ends : &ends->halves[half];
        bounds[half] = bound(search->crossing, from[half], to[half]);
    }
    for (int turn = 0, half = bounds[1] < bounds[0]; turn < 2; turn++, half = !half)
        if (bounds[half] < search->bar)
            swap_segments(search, from[half], to[half]);
}

/* Tour t gives nothing, and takes the other's visits from `start` to `end` in at `cut`. */
static inline Exchange relocation(int t, int cut, int start, int end)
{
    return t ? (Exchange){{{start, cut}}, {{end, cut}}} : (Exchange){{{cut, start}}, {{cut, end}}};
}

/* Tries that relocation at the cuts from `low` to `high`. */
static void relocate(Search *search, int t, int start, int end, int low, int high)
{
    const Crossing *crossing = search->crossing;
    if (crossing_remainder_floor(crossing, !t, start, end) >= search->bar ||
        crossing->load[!t][end] - crossing->load[!t][start] > crossing->room[t])
        return;
    float giver = crossing_remainder(crossing, !t, start, end);
    for (int cut = low; cut <= high && giver < search->bar; cut++) {
        Exchange move = relocation(t, cut, start, end);
        float taker = crossing_at(crossing, &crossing->head[t], move.start) +
                      crossing_at(crossing, &crossing->tail[t], move.end);
        if (taker < search->bar)
            offer(search, move, MAX(taker, giver));
    }
}

VECTORISED static void lower_each(float *restrict least, float base, const float *restrict legs, int count)
{
    for (int i = 0, width = whole_lanes(count); i < width; i++)
        least[i] = MIN(least[i], base + legs[i]);
}

VECTORISED static float least_sum(const float *bases, const float *legs, int count)
{
    float lanes[LANES] = {[0 ... LANES - 1] = INFINITY};
    for (const float *end = legs + count; legs < end; bases += LANES, legs += LANES)
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] = MIN(lanes[lane], bases[lane] + legs[lane]);
    return least_lane(lanes);
}

/* For each cut of the other tour, the least of table + sign * shift over the cuts of tour t. */
static float *least_over_cuts(const Crossing *crossing, const PairTable *table, int t, const float *shift,
                              float sign)
{
    int rows = crossing->sizes[0] + 1, width = crossing->stride, longer = MAX(rows, width);
    float *least = NEW(float, longer), *own = NEW(float, longer);
    for (int cut = 0; cut < longer; cut++) {
        own[cut] = cut <= crossing->sizes[t] ? table->by_cut[t][cut] + sign * shift[cut] : INFINITY;
        least[cut] = INFINITY;
    }
    for (int row = 0; row < rows; row++) {
        if (t == 0)
            lower_each(least, own[row], table->legs + row * width, width);
        else
            least[row] = least_sum(own, table->legs + row * width, width);
    }
    for (int cut = 0; cut <= crossing->sizes[!t]; cut++)
        least[cut] += table->by_cut[!t][cut];
    free(own);
    return least;
}

/* Every relocation into tour t. A segment is skipped if tour t gets too long even when each of its two ends
 * is joined at the cut that suits it best. */
static void relocate_segments(Search *search, int t)
{
    const Crossing *crossing = search->crossing;
    int cuts = crossing->sizes[t] + 1, size = crossing->sizes[!t];
    /* Moved from the head to the tail, it leaves their sum as it is, and both independent of how late the cut
     * is. */
    float *midway = NEW(float, cuts);
    for (int cut = 0; cut < cuts; cut++)
        midway[cut] = crossing->head[t].by_cut[t][cut] + crossing->removed[t][cut] / 2;
    float *heads = least_over_cuts(crossing, &crossing->head[t], t, midway, -1);
    float *tails = least_over_cuts(crossing, &crossing->tail[t], t, midway, 1);
    float *onward = CLONE(tails, size + 1);
    for (int end = size - 1; end > 0; end--)
        onward[end] = MIN(onward[end], onward[end + 1]);
    for (int start = 0; start < size; start++)
        for (int end = start + 1; end <= size && heads[start] + onward[end] < search->bar; end++)
            if (heads[start] + tails[end] < search->bar)
                relocate(search, t, start, end, 0, cuts - 1);
    free(midway);
    free(heads);
    free(tails);
    free(onward);
}

static void search_from(Search *search, CutPair start, const Block *all)
{
    Block lone = lone_start(search->crossing, start);
    swap_segments(search, &lone, all);
    for (int t = 0; t < 2; t++)
        for (int end = start.cut[!t] + 1; end <= all->high.cut[!t]; end++)
            relocate(search, t, start.cut[!t], end, start.cut[t], start.cut[t]);
}

static Search search_all(Crossing *crossing, Starts starts, const Block *all, bool prices)
{
    float now = prices ? in_time_units(crossing, crossing->makespan)
                       : MAX(crossing->durations[0], crossing->durations[1]);
    Search search = {crossing, prices, .bar = now - crossing->tolerance};
    for (int i = 0; i < starts.count; i++)
        search_from(&search, starts.pairs[i], all);
    if (!starts.pairs) {
        swap_segments(&search, all, all);
        relocate_segments(&search, 0);
        relocate_segments(&search, 1);
    }
    return search;
}

bool exchange_find(Crossing *crossing, Starts starts, Exchange *best)
{
    Block all = all_pairs(crossing);
    /* Mostly the tables are the whole truth, and pricing the winner is enough. */
    Search search = search_all(crossing, starts, &all, false);
    Ticks exact = search.found ? crossing_price(crossing, search.best) : 0;
    if (search.found && (exact >= crossing->makespan ||
                         in_time_units(crossing, exact) >= search.makespan + crossing->tolerance))
        search = search_all(crossing, starts, &all, true);
    *best = search.best;
    return search.found;
}

void exchange_rate_starts(Crossing *crossing, Starts starts, float *makespans)
{
    Block all = all_pairs(crossing);
    for (int i = 0; i < starts.count; i++) {
        Search search = {crossing, .bar = INFINITY, .makespan = INFINITY};
        search_from(&search, starts.pairs[i], &all);
        makespans[i] = search.makespan;
    }
}
