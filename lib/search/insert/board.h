/* A step's ruined tours, laid end to end, on which the removed stops are tried. One loop scans them all, an
 * insertion moves nothing, and the tours are written only if the step is worth keeping. They are then checked
 * and priced anew, so the board may estimate: it does for lateness, overload, breaks and limits.
 *
 * A slot holds a node, and the edge that leads to it from the slot before. To insert a stop, that edge is
 * barred and three slots are added: its two nodes with the stop between them. */
#pragma once

#include "base/numbers.h"
#include "search/subproblem/tour.h"

enum { BOARD_SLOTS = 512, BOARD_TOURS = 8, BOARD_TRIPS = 16, SLOT_ROOM = BOARD_SLOTS + PADDING };

typedef struct {
    /* Per slot. The times are as in a Tour: `early` and `busy` at the edge's start, the others at its end. A
     * cell is the node plus the offset of its van's table from the first. */
    int32_t cost_cells[SLOT_ROOM], time_cells[SLOT_ROOM];
    int32_t lengths[SLOT_ROOM]; /* less BARRED where there is no edge to insert on */
    int32_t owners[SLOT_ROOM];  /* its tour's number on the board */
    int32_t order[SLOT_ROOM];   /* the node's position, were the tours written out one after the other */
    int32_t drives[SLOT_ROOM], early[SLOT_ROOM], late[SLOT_ROOM], busy[SLOT_ROOM];
    int32_t punctual[SLOT_ROOM];
    float late_rates[SLOT_ROOM];
    int32_t trip_numbers[SLOT_ROOM]; /* of its edge; only `by_trip` */

    /* Per tour, in arrays from which a vector of slots can look up its own. */
    float length_rates[PADDING], paid_rates[PADDING], wait_rates[PADDING], overtime_rates[PADDING];
    int32_t longest[PADDING], shift_ends[PADDING], max_durations[PADDING];
    int32_t all_busy[PADDING], finishes[PADDING], leaves[PADDING]; /* its tour_day */
    int32_t starts[PADDING];                                       /* its earliest departure */
    int32_t spare_lengths[PADDING];                                /* under its limits */

    /* For the stop on offer. Per trip or, unless `by_trip`, per tour. */
    float surcharges[PADDING];              /* above `base`; INFINITY if it does not fit */
    int32_t firsts[PADDING], ends[PADDING]; /* with `narrowed`: the edges that have room, by their order */
    int32_t releases[PADDING]; /* the earliest start of a tour that does not wait for the goods */
    bool narrowed;
    float base, budget; /* the latter above the former */

    struct {
        const Van *van;
        int count, stop_count;
        float joining; /* its fixed cost while it is empty; INFINITY if it may have no more stops */
        int32_t cost_shift, time_shift; /* from a node to its cell */
        Load rooms[MAX_LOADS];          /* not `by_trip` */
    } tours[BOARD_TOURS];
    int count, tour_count; /* no slots while it is not in use */
    bool two_tables;       /* some van's costs are not its times */
    double cost, scanned;  /* of the insertions; without their bases */

    /* Where room depends on the trip or on the edge; see board_trips.c. */
    bool by_trip;
    int trip_count;
    struct BoardTrip {
        Trip trip;       /* its edges, by the order of their starts */
        int owner, head; /* the slot of the node that it leaves from */
        int32_t stay;    /* there */
    } trips[BOARD_TRIPS];
    int32_t nodes[SLOT_ROOM + PADDING]; /* in order; only with pickups */
} Board;

/* NULL if the subproblem does not suit a board; see search/rules.c. */
Board *board_new(const Subproblem *sub);

/* Lays out the listed tours, which break no rule. False if there are none, or too many tours or trips, their
 * crews work at different speeds, or `removed` more stops would not fit. */
bool board_lay(const Subproblem *sub, Board *board, Tour *const *tours, const int *list, int count,
               int removed);

/* The parts of laying, offering and inserting for a board that is `by_trip`. */
void board_lay_trips(const Subproblem *sub, Board *board, const Tour *tour, int owner, int first_slot);
void board_offer_trips(const Subproblem *sub, Board *board, int stop);
void board_load_trip(const Subproblem *sub, Board *board, int slot, int stop);

/* What the tour charges for the stop on any edge. */
static inline float board_surcharge(const Board *board, int owner, int stop, bool full)
{
    const Van *van = board->tours[owner].van;
    /* An array lookup avoids a branch that the processor cannot predict. */
    const float refusal[] = {0, INFINITY};
    return van_surcharge(van, stop) + board->tours[owner].joining + refusal[full];
}

/* Prepares the scan for the stop, which may pass over what costs more than `budget`. False if no tour has
 * room for it. */
static inline bool board_offer(const Subproblem *sub, Board *board, int stop, float budget)
{
    const Load *amounts = sub->deliveries + stop * sub->load_count;
    for (int i = 0; !board->by_trip && i < board->tour_count; i++) {
        bool full = board->tours[i].rooms[0] < amounts[0];
        for (int load = 1; load < sub->load_count; load++)
            full |= board->tours[i].rooms[load] < amounts[load];
        board->surcharges[i] = board_surcharge(board, i, stop, full);
    }
    if (board->by_trip)
        board_offer_trips(sub, board, stop);
    /* The scan keeps five digits of a cost, so what all tours charge is taken out first. */
    board->base = 0;
    board->budget = budget;
    if (!sub->vans->surcharge)
        return true;
    int count = board->by_trip ? board->trip_count : board->tour_count;
    float least = INFINITY;
    for (int i = 0; i < count; i++)
        least = MIN(least, board->surcharges[i]);
    board->base = least < INFINITY ? least : 0;
    for (int i = 0; i < count; i++)
        board->surcharges[i] -= board->base;
    board->budget -= board->base;
    return least < budget;
}

/* The stop is the last that was offered. */
void board_insert(const Subproblem *sub, Board *board, int slot, int stop);

/* Writes the tours one after the other, each with its start and end, and frees the slots. */
void board_clear(Board *board, int32_t *nodes);
