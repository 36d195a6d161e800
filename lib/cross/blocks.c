#include "cross/blocks.h"

#include "base/numbers.h"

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

static void build(const Crossing *crossing, Block *block, Block **spare)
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
    build(crossing, &halves[0], spare);
    build(crossing, &halves[1], spare);
    block->halves = halves;
    block->head = lower_floor(halves[0].head, halves[1].head);
    block->tail = lower_floor(halves[0].tail, halves[1].tail);
}

Block blocks_build(const Crossing *crossing, Arena *arena)
{
    Block all = {.high = {{crossing->tours[0].size, crossing->tours[1].size}}};
    int tiles = (all.high.cut[0] / LANES + 1) * (all.high.cut[1] / LANES + 1);
    Block *spare = ARENA_NEW(arena, Block, 2 * tiles);
    build(crossing, &all, &spare);
    return all;
}
