/* A step's ruined tours, laid end to end, on which the removed stops are tried. One loop scans them all, an
 * insertion moves nothing, and the tours are written only if the step is worth keeping.
 *
 * A slot holds a node, and the edge that leads to it from the slot before. To insert a stop, that edge is
 * barred and three slots are added: its two nodes with the stop between them. */
#pragma once

#include "base/numbers.h"
#include "search/subproblem/tour.h"

enum { BOARD_SLOTS = 512, BOARD_TOURS = 8, SLOT_ROOM = BOARD_SLOTS + PADDING };

typedef struct {
    /* Per slot. The times are as in a Tour: `early` and `busy` at the edge's start, `late` at its end. A cell
     * is the node plus the offset of its van's table from the first. */
    int32_t cost_cells[SLOT_ROOM], time_cells[SLOT_ROOM];
    int32_t lengths[SLOT_ROOM]; /* less BARRED where there is no edge to insert on */
    int32_t owners[SLOT_ROOM];  /* its tour's number on the board */
    int32_t order[SLOT_ROOM];   /* the node's position, were the tours written out one after the other */
    int32_t drives[SLOT_ROOM], early[SLOT_ROOM], late[SLOT_ROOM], busy[SLOT_ROOM];

    /* Per tour, in arrays from which a vector of slots can look up its own. */
    float surcharges[PADDING]; /* for the stop on offer, above `base`; INFINITY if it does not fit */
    float length_rates[PADDING], paid_rates[PADDING], wait_rates[PADDING], overtime_rates[PADDING];
    int32_t longest[PADDING], shift_ends[PADDING], max_durations[PADDING];
    int32_t all_busy[PADDING], finishes[PADDING], leaves[PADDING]; /* its tour_day */

    struct {
        const Van *van;
        int count, stops_left;
        int32_t cost_shift, time_shift; /* from a node to its cell */
        Load rooms[MAX_LOADS];
    } tours[BOARD_TOURS];
    int count, tour_count; /* no slots while it is not in use */
    bool two_tables;       /* some van's costs are not its times */
    float base;
    double cost, scanned; /* of the insertions; without their bases */
} Board;

/* NULL if the subproblem does not suit a board; see search/rules.c. */
Board *board_new(const Subproblem *sub);

/* Lays out the listed tours, which break no rule. False if there are none or too many, their crews work at
 * different speeds, or `removed` more stops would not fit. */
bool board_lay(const Subproblem *sub, Board *board, Tour *const *tours, const int *list, int count,
               int removed);

/* Prepares the scan for the stop. */
static inline void board_offer(const Subproblem *sub, Board *board, int stop)
{
    const Load *amounts = sub->deliveries + stop * sub->load_count;
    for (int i = 0; i < board->tour_count; i++) {
        const Van *van = board->tours[i].van;
        bool full = (board->tours[i].rooms[0] < amounts[0]) | !board->tours[i].stops_left;
        for (int load = 1; load < sub->load_count; load++)
            full |= board->tours[i].rooms[load] < amounts[load];
        /* An array lookup avoids a branch that the processor cannot predict. */
        const float fixed[] = {0, van->fixed}, refusal[] = {0, INFINITY};
        board->surcharges[i] = van_surcharge(van, stop) + fixed[!board->tours[i].count] + refusal[full];
    }
    /* The scan keeps five digits of a cost, so what all tours charge is taken out first. */
    board->base = 0;
    if (!sub->vans->surcharge)
        return;
    float least = INFINITY;
    for (int i = 0; i < board->tour_count; i++)
        least = MIN(least, board->surcharges[i]);
    board->base = least < INFINITY ? least : 0;
    for (int i = 0; i < board->tour_count; i++)
        board->surcharges[i] -= board->base;
}

void board_insert(const Subproblem *sub, Board *board, int slot, int stop);

/* Writes the tours one after the other, each with its start and end, and frees the slots. */
void board_clear(Board *board, int32_t *nodes);
