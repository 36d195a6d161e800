#include "search/board.h"

#include "base/numbers.h"

Board *board_new(const Local *local)
{
    bool suits = local->simple && local->clock < CLOCK_FULL && local->aim.sharpness == 0 &&
                 !local->problem->exact->uses.road_limits && local->stop_count > FEW_STOPS;
    for (int v = 0; local->clock < CLOCK_DURATIONS && v < local->van_count; v++)
        suits &= local->vans[v].longest == NEVER;
    return suits ? ARENA_NEW(local->arena, Board, 1) : NULL;
}

static ALWAYS_INLINE void lay_slots(const Local *local, Board *board, const Tour *tour, int owner)
{
    int first = board->count;
    board->nodes[first] = tour->nodes[0];
    board->lengths[first] = -BARRED;
    board->order[first] = first;
    for (int edge = 0, at = first + 1; edge <= tour->count; edge += PADDING, at += PADDING) {
        tour_copy_block(board->nodes + at, tour->nodes + edge + 1);
        tour_copy_block(board->lengths + at, tour->lengths + edge);
        for (int i = 0; i < PADDING; i++) {
            board->owners[at + i] = owner;
            board->order[at + i] = at + i;
        }
        if (!local->clock)
            continue;
        tour_copy_block(board->drives + at, tour->drives + edge);
        tour_copy_block(board->early + at, tour->early + edge);
        tour_copy_block(board->late + at, tour->late + edge + 1);
        tour_copy_block(board->busy + at, tour->busy + edge);
    }
    board->count += tour->count + 2;
}

static ALWAYS_INLINE void describe_tour(const Local *local, Board *board, const Tour *tour, int owner)
{
    const Van *van = board->tours[owner].van = tour->van;
    board->tours[owner].count = tour->count;
    board->tours[owner].stops_left = van->max_stops - tour->stop_count;
    for (int load = 0; load < local->load_count; load++)
        board->tours[owner].rooms[load] = van->capacity[load] - tour->trips->peak[load];
    board->length_rates[owner] = van->length_rate;
    if (local->clock < CLOCK_DURATIONS)
        return;
    board->paid_rates[owner] = van->paid_rate;
    board->wait_rates[owner] = van->wait_rate;
    board->overtime_rates[owner] = van->overtime_rate;
    board->longest[owner] = van->longest;
    board->shift_ends[owner] = van->shift_end;
    board->max_durations[owner] = van->max_duration;
    board->all_busy[owner] = tour->busy[tour->count + 1];
    board->finishes[owner] = tour->early[tour->count + 1];
    board->leaves[owner] = MAX(tour->late[0], tour->early[0]);
}

VECTORISED bool board_lay(const Local *local, Board *board, Tour *const *tours, const int *list, int count,
                          int loose)
{
    int slots = 3 * loose;
    bool alike = count > 0 && count <= BOARD_TOURS;
    for (int i = 0; i < count; i++) {
        const Van *van = tours[list[i]]->van, *first = tours[list[0]]->van;
        alike &= (van->cost == first->cost) & (van->time == first->time) & (van->service == first->service);
        slots += tours[list[i]]->count + 2;
    }
    if (!alike || slots > BOARD_SLOTS)
        return false;
    board->tour_count = count;
    board->cost = 0;
    for (int i = 0; i < count; i++) {
        lay_slots(local, board, tours[list[i]], i);
        describe_tour(local, board, tours[list[i]], i);
    }
    return true;
}

/* The stop delays the edges after it, and hurries those before it. */
static ALWAYS_INLINE void push_times(const Local *local, Board *board, int slot, int stop)
{
    const Van *van = board->tours->van;
    int end = board->count, owner = board->owners[slot], order = board->order[slot];
    int32_t in = local_row(local, van->time->to, stop)[board->nodes[slot - 1]];
    int32_t out = local_leg(local, van->time, stop, board->nodes[slot]), service = van->service[stop];
    int32_t early = board->early[slot], late = board->late[slot], busy = board->busy[slot];
    int32_t start = MAX(early + in, local->timings[stop].open), reached = busy + in;
    int32_t latest = MIN(late - out - service, local->timings[stop].close);
    int32_t added = in + service + out - board->drives[slot];
    for (int i = 0; i < ((end + PADDING - 1) & -PADDING); i++) {
        int32_t own = -(board->owners[i] == owner), after = -(board->order[i] > order);
        int32_t delayed = board->busy[i] += added & own & after;
        int32_t limit = latest - reached + delayed + board->drives[i];
        board->early[i] = MAX(board->early[i], (start - reached + delayed) & own & after);
        board->late[i] = MIN(board->late[i], own & ~after ? limit : NEVER);
    }
    board->drives[end + 1] = in;
    board->early[end + 1] = early;
    board->late[end + 1] = latest;
    board->busy[end + 1] = busy;
    board->drives[end + 2] = out;
    board->early[end + 2] = start + service;
    board->late[end + 2] = late;
    board->busy[end + 2] = reached + service;
    if (local->clock < CLOCK_DURATIONS)
        return;
    board->all_busy[owner] += added;
    board->finishes[owner] = MAX(board->finishes[owner], start - reached + board->all_busy[owner]);
    board->leaves[owner] = MIN(board->leaves[owner], latest - reached);
}

VECTORISED void board_insert(const Local *local, Board *board, int slot, int stop)
{
    const Table *costs = board->tours->van->cost;
    int end = board->count, owner = board->owners[slot], order = board->order[slot];
    int from = board->nodes[slot - 1], to = board->nodes[slot];
    if (local->clock)
        push_times(local, board, slot, stop);
    for (int i = 0; i < ((end + PADDING - 1) & -PADDING); i++) {
        board->order[i] += board->order[i] >= order;
        board->lengths[i] = i == slot ? -BARRED : board->lengths[i];
    }
    board->nodes[end] = from;
    board->nodes[end + 1] = stop;
    board->nodes[end + 2] = to;
    board->lengths[end] = -BARRED;
    board->lengths[end + 1] = local_row(local, costs->to, stop)[from];
    board->lengths[end + 2] = local_leg(local, costs, stop, to);
    for (int i = 0; i < 3; i++) {
        board->owners[end + i] = owner;
        board->order[end + i] = order - 1 + i;
    }
    board->count += 3;
    board->tours[owner].count++;
    board->tours[owner].stops_left--;
    for (int load = 0; load < local->load_count; load++)
        board->tours[owner].rooms[load] -= local->deliveries[stop * local->load_count + load];
}

void board_clear(Board *board, int32_t *nodes)
{
    for (int i = 0, count = board->count; i < count; i++)
        nodes[board->order[i]] = board->nodes[i];
    board->count = 0;
}
