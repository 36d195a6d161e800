/* The loads and releases on a board whose tours may have several trips, collect, or be overloaded. */
#include "search/insert/board.h"

void board_lay_trips(const Subproblem *sub, Board *board, const Tour *tour, int owner, int first_slot)
{
    board->trip_numbers[first_slot] = 0;
    for (const Trip *trip = tour->trips; trip < tour->trips + tour->trip_count; trip++) {
        int number = board->trip_count++;
        struct BoardTrip *own = &board->trips[number];
        *own = (struct BoardTrip){*trip, owner, first_slot + trip->first,
                                  tour->van->service[tour->nodes[trip->first]]};
        own->trip.first += first_slot;
        own->trip.end += first_slot;
        for (int at = own->trip.first + 1; at <= own->trip.end; at += PADDING)
            for (int i = 0; i < PADDING; i++)
                board->trip_numbers[at + i] = number;
    }
    for (int at = 0; sub->uses.pickups && at < tour->count + 2; at += PADDING)
        tour_copy_block(board->nodes + first_slot + at, tour->nodes + at);
}

/* What waiting for the stop's goods costs the trip's other stops, or INFINITY. */
static float offer_release(Board *board, int number, int32_t release)
{
    const struct BoardTrip *own = &board->trips[number];
    int32_t arrival = release - own->stay;
    board->releases[number] = arrival - board->busy[own->head] - board->drives[own->head];
    if (arrival > board->late[own->head])
        return INFINITY;
    return board->late_rates[own->head] * (float)MAX(arrival - board->punctual[own->head], 0);
}

void board_offer_trips(const Subproblem *sub, Board *board, int stop)
{
    int32_t release = sub->uses.releases ? sub->timings[stop].release : 0;
    board->narrowed = false;
    for (int number = 0; number < board->trip_count; number++) {
        const struct BoardTrip *own = &board->trips[number];
        Room room = trip_room(sub, board->tours[own->owner].van, board->nodes, &own->trip, stop);
        bool full = room.first >= room.end;
        board->surcharges[number] = board_surcharge(board, own->owner, stop, full) + room.overload;
        board->narrowed |= !full && room.end - room.first < own->trip.end - own->trip.first;
        board->firsts[number] = room.first + 1;
        board->ends[number] = room.end + 1;
        if (release)
            board->surcharges[number] += offer_release(board, number, release);
    }
}

/* The trip, and those after it, leave no earlier than the goods are there. */
static ALWAYS_INLINE void wait_for_release(Board *board, int number)
{
    const struct BoardTrip *own = &board->trips[number];
    int32_t start = board->releases[number], owner = own->owner, first = own->trip.first;
    for (int i = 0; i < padded(board->count); i++) {
        int32_t waits = -(board->owners[i] == owner) & -(board->order[i] > first);
        board->early[i] = MAX(board->early[i], (start + board->busy[i]) & waits);
    }
    board->finishes[owner] = MAX(board->finishes[owner], start + board->all_busy[owner]);
    if (!number || own[-1].owner != owner)
        board->starts[owner] = MAX(board->starts[owner], start);
}

VECTORISED void board_load_trip(const Subproblem *sub, Board *board, int slot, int stop)
{
    int number = board->trip_numbers[slot], end = board->count;
    struct BoardTrip *own = &board->trips[number];
    if (sub->uses.releases && sub->timings[stop].release)
        wait_for_release(board, number);
    if (sub->uses.pickups) {
        tour_make_room(board->nodes, board->order[slot], board->trips[board->trip_count - 1].trip.end + 1);
        board->nodes[board->order[slot]] = stop;
    }
    own->trip.end++;
    for (struct BoardTrip *later = own + 1; later < board->trips + board->trip_count; later++) {
        later->trip.first++;
        later->trip.end++;
        later->head = later->head == slot ? end + 2 : later->head;
    }
    trip_add_load(sub, board->nodes, &own->trip, stop);
    for (int i = 0; i < 3; i++)
        board->trip_numbers[end + i] = number;
}
