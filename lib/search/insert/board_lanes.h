/* The scan of a board, for any vector width. */
#include "search/insert/scan.h"
#include "search/insert/time_lanes.h"

/* The legs between the stop and the slots' nodes. In a symmetric table one lookup serves both ways. */
typedef struct {
    const int32_t *to_stop, *from_stop;
    Ints last; /* to the stop, from the vector before */
} Legs;

/* With `skips`, the vector before may not have been looked at. */
INLINE Detour next_detour(Legs *legs, const int32_t *cells, int at, bool skips, bool symmetric)
{
    Ints to_stop = gather(legs->to_stop, cells + at),
         before = skips ? ALL(legs->to_stop[cells[MAX(at - 1, 0)]]) : legs->last;
    legs->last = to_stop;
    return (Detour){SHUFFLE(before, to_stop, PREVIOUS_LANES),
                    symmetric ? to_stop : gather(legs->from_stop, cells + at)};
}

#define OWNERS(field) gather_of_eight(board->field, board->owners + at)
#define TRIPS(field) gather_of_sixteen(board->field, board->trip_numbers + at)

/* The call_cost of the stop on each slot. */
INLINE Floats time_cost_at(const Subproblem *sub, int stop, const Board *board, int at, Detour drive,
                           Ints *excess, bool full)
{
    Terms terms = {OWNERS(longest),
                   OWNERS(shift_ends),
                   OWNERS(max_durations),
                   (Floats)OWNERS(paid_rates),
                   (Floats)OWNERS(wait_rates),
                   (Floats)OWNERS(overtime_rates)};
    Segments before = {OWNERS(all_busy), OWNERS(finishes), OWNERS(leaves)};
    Edges edges = {load(board->early + at),
                   load(board->busy + at),
                   load(board->drives + at),
                   load(board->late + at),
                   load((full ? board->punctual : board->late) + at),
                   (Floats)load(board->late_rates + at)};
    Ints start = OWNERS(starts);
    int32_t release = sub->timings[stop].release;
    if (full && release) {
        Ints earliest = TRIPS(releases);
        edges.early = most(edges.early, edges.busy + earliest);
        start = most(start, (earliest == release) & release); /* they are equal on a first trip */
    }
    Call call = call_of(sub, board->tours->van, stop, edges.early, drive.in, full);
    return call_cost(call, drive, edges, before, start, terms, excess, true, full);
}

/* A `plain` board is known to have no limits, and not to be `by_trip`. */
INLINE Floats surcharges_at(const Board *board, int at, bool plain)
{
    return (Floats)(!plain && board->by_trip ? TRIPS(surcharges) : OWNERS(surcharges));
}

/* Negative on the edges that have room, and may be in time within the budget. That needs no legs, and
 * looking those up is the slow part. */
INLINE Ints promising_edges(const Subproblem *sub, int stop, const Board *board, int at, Clock clock,
                            bool plain)
{
    const Timing *timing = &sub->timings[stop];
    int32_t done = timing->open + board->tours->van->service[stop];
    Ints early = load(board->early + at);
    Floats cost = surcharges_at(board, at, plain);
    if (clock == CLOCK_FULL)
        cost += least_lateness(timing, done, early, load(board->punctual + at),
                               (Floats)load(board->late_rates + at));
    return (cost < board->budget) & (most(early - timing->close, done - load(board->late + at)) - 1);
}

/* Each slot's cost as an integer that sorts alike, with the slot in the place of its last digits. */
INLINE Ints slot_keys(const Subproblem *sub, int stop, const Board *board, int at, Detour legs, Detour drive,
                      Clock clock, bool plain)
{
    Ints slots = load(LANE_NUMBERS) + at;
    Ints added = legs.in + legs.out - load(board->lengths + at);
    Ints excess = most(added - (plain ? ALL(NEVER) : OWNERS(spare_lengths)), slots - (board->count - 1));
    Floats cost = surcharges_at(board, at, plain) + (Floats)OWNERS(length_rates) * FLOATS(added);
    if (!plain && board->narrowed) {
        Ints order = load(board->order + at);
        excess = most(excess, most(TRIPS(firsts) - order, order + 1 - TRIPS(ends)));
    }

    if (clock == CLOCK_WINDOWS) {
        Segments visit =
            visit_lanes(sub->timings[stop].open, sub->timings[stop].close, board->tours->van->service[stop]);
        excess = most(excess, window_excess(load(board->early + at), drive, visit, load(board->late + at)));
    } else if (clock) {
        cost += time_cost_at(sub, stop, board, at, bounded(drive), &excess, clock == CLOCK_FULL);
    }
    return choose(excess > 0, (Ints)ALL_FLOATS(INFINITY), (ordered((Ints)cost) & -BOARD_SLOTS) | slots);
}

INLINE BestSlot scan_slots(const Subproblem *sub, int stop, const Board *board, Clock clock, bool symmetric,
                           bool plain)
{
    /* Listing the vectors first spares the processor a branch for each that it cannot predict. */
    int list[BOARD_SLOTS / LANES + 1], count = 0;
    Ints promising[BOARD_SLOTS / LANES + 1];
    bool choosy = clock >= CLOCK_DURATIONS;
    for (int at = 0; choosy && at < board->count; at += LANES) {
        list[count] = at;
        promising[count] = promising_edges(sub, stop, board, at, clock, plain);
        count += signs(promising[count]) != 0;
    }
    Ints best = (Ints)ALL_FLOATS(INFINITY);
    Legs lengths = {table_row(sub, sub->tables->to, stop), table_row(sub, sub->tables->from, stop), ALL(0)},
         drives = lengths;
    for (int i = 0; choosy ? i < count : i < board->count; i += choosy ? 1 : LANES) {
        int at = choosy ? list[i] : i;
        Detour legs = next_detour(&lengths, board->cost_cells, at, choosy, symmetric);
        Detour drive = clock && board->two_tables
                           ? next_detour(&drives, board->time_cells, at, choosy, symmetric)
                           : legs;
        Ints keys = slot_keys(sub, stop, board, at, legs, drive, clock, plain);
        /* Edge by edge, so that the answer does not depend on the vectors' width. */
        best = least(best, choosy ? choose(promising[i] < 0, keys, best) : keys);
    }
    best = least_of_all(best);
    return (BestSlot){((Floats)ordered(best & -BOARD_SLOTS))[0], best[0] & (BOARD_SLOTS - 1)};
}

INLINE BestSlot scan_by_clock(const Subproblem *sub, int stop, const Board *board, bool symmetric)
{
    bool plain = !board->by_trip && !sub->uses.limits;
    switch (sub->clock) {
    case CLOCK_NONE:
        return plain ? scan_slots(sub, stop, board, CLOCK_NONE, symmetric, true)
                     : scan_slots(sub, stop, board, CLOCK_NONE, symmetric, false);
    case CLOCK_WINDOWS:
        return plain ? scan_slots(sub, stop, board, CLOCK_WINDOWS, symmetric, true)
                     : scan_slots(sub, stop, board, CLOCK_WINDOWS, symmetric, false);
    case CLOCK_DURATIONS:
        return scan_slots(sub, stop, board, CLOCK_DURATIONS, symmetric, false);
    default:
        return scan_slots(sub, stop, board, CLOCK_FULL, symmetric, false);
    }
}

static TARGET BestSlot scan_board(const Subproblem *sub, int stop, const Board *board)
{
    return sub->asymmetric ? scan_by_clock(sub, stop, board, false) : scan_by_clock(sub, stop, board, true);
}
