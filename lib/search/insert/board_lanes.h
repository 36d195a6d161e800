/* The scan of a board, for any vector width. */
#include "search/insert/scan.h"
#include "search/insert/time_lanes.h"

/* The legs between the stop and the slots' nodes, a vector after the other. */
typedef struct {
    const int32_t *to_stop, *from_stop;
    Ints last;
} Legs;

INLINE Detour next_detour(Legs *legs, const int32_t *cells, bool symmetric)
{
    Ints to_stop = gather(legs->to_stop, cells), in = SHUFFLE(legs->last, to_stop, PREVIOUS_LANES);
    legs->last = to_stop;
    return (Detour){in, symmetric ? to_stop : gather(legs->from_stop, cells)};
}

#define OWNERS(field) gather_of_eight(board->field, board->owners + at)

/* Raises `excess` above 0 where the tour would last too long. */
INLINE Floats duration_cost(const Board *board, int at, Segments visit, Detour drive, Ints *excess)
{
    Terms terms = {OWNERS(longest),
                   OWNERS(shift_ends),
                   OWNERS(max_durations),
                   (Floats)OWNERS(paid_rates),
                   (Floats)OWNERS(wait_rates),
                   (Floats)OWNERS(overtime_rates)};
    Segments before = {OWNERS(all_busy), OWNERS(finishes), OWNERS(leaves)};
    Edges edges = {load(board->early + at), load(board->busy + at), load(board->drives + at),
                   .punctual = load(board->late + at)};
    Segments after = day_with(before, edges, bounded(drive), visit);
    *excess = most(*excess, segments_duration(after) - terms.longest);
    return added_time_cost(before, after, terms);
}

INLINE BestSlot scan_slots(const Subproblem *sub, int stop, const Board *board, Clock clock, bool symmetric)
{
    Segments visit =
        visit_lanes(sub->timings[stop].open, sub->timings[stop].close, board->tours->van->service[stop]);
    Legs lengths = {table_row(sub, sub->tables->to, stop), table_row(sub, sub->tables->from, stop), ALL(0)};
    Legs drives = lengths;
    Ints best = (Ints)ALL_FLOATS(INFINITY), slots = load(LANE_NUMBERS);
    for (int at = 0; at < board->count; at += LANES, slots += LANES) {
        Detour legs = next_detour(&lengths, board->cost_cells + at, symmetric), drive = legs;
        Ints added = legs.in + legs.out - load(board->lengths + at);
        Ints excess = most(added - NEVER, slots - (board->count - 1));
        Floats cost = (Floats)OWNERS(surcharges) + (Floats)OWNERS(length_rates) * FLOATS(added);
        if (clock && board->two_tables)
            drive = next_detour(&drives, board->time_cells + at, symmetric);
        if (clock)
            excess =
                most(excess, window_excess(load(board->early + at), drive, visit, load(board->late + at)));
        if (clock == CLOCK_DURATIONS)
            cost += duration_cost(board, at, visit, drive, &excess);
        /* The slot takes the place of the cost's last digits. */
        best = least(best, choose(excess > 0, best, (ordered((Ints)cost) & -BOARD_SLOTS) | slots));
    }
    best = least_of_all(best);
    return (BestSlot){((Floats)ordered(best & -BOARD_SLOTS))[0], best[0] & (BOARD_SLOTS - 1)};
}

INLINE BestSlot scan_by_clock(const Subproblem *sub, int stop, const Board *board, bool symmetric)
{
    switch (sub->clock) {
    case CLOCK_NONE:
        return scan_slots(sub, stop, board, CLOCK_NONE, symmetric);
    case CLOCK_WINDOWS:
        return scan_slots(sub, stop, board, CLOCK_WINDOWS, symmetric);
    default:
        return scan_slots(sub, stop, board, CLOCK_DURATIONS, symmetric);
    }
}

static TARGET BestSlot scan_board(const Subproblem *sub, int stop, const Board *board)
{
    return sub->asymmetric ? scan_by_clock(sub, stop, board, false) : scan_by_clock(sub, stop, board, true);
}
