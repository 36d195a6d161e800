#include "search/insert/board.h"

#include "search/rules.h"
#include "search/subproblem/clock.h"

Board *board_new(const Subproblem *sub)
{
    bool suits = rules_allow(&sub->uses, ON_BOARD) && sub->aim.sharpness == 0 &&
                 sub->stop_count > FEW_STOPS &&
                 sub->tables[sub->table_count - 1].to - sub->tables->from < INT32_MAX / 2;
    for (int v = 0; sub->clock < CLOCK_DURATIONS && v < sub->van_count; v++)
        suits &= sub->vans[v].longest == NEVER;
    if (!suits)
        return NULL;
    Board *board = ARENA_NEW(sub->arena, Board, 1);
    board->by_trip = !sub->simple;
    return board;
}

static ALWAYS_INLINE void lay_slots(const Subproblem *sub, Board *board, const Tour *tour, int owner)
{
    int first = board->count;
    int32_t cost_shift = board->tours[owner].cost_shift, time_shift = board->tours[owner].time_shift;
    board->cost_cells[first] = tour->nodes[0] + cost_shift;
    board->time_cells[first] = tour->nodes[0] + time_shift;
    board->owners[first] = owner;
    board->lengths[first] = -BARRED;
    board->order[first] = first;
    for (int edge = 0, at = first + 1; edge <= tour->count; edge += PADDING, at += PADDING) {
        int32_t nodes[PADDING];
        tour_copy_block(nodes, tour->nodes + edge + 1);
        tour_copy_block(board->lengths + at, tour->lengths + edge);
        for (int i = 0; i < PADDING; i++) {
            board->cost_cells[at + i] = nodes[i] + cost_shift;
            board->owners[at + i] = owner;
            board->order[at + i] = at + i;
        }
        if (!sub->clock)
            continue;
        for (int i = 0; i < PADDING; i++)
            board->time_cells[at + i] = nodes[i] + time_shift;
        tour_copy_block(board->drives + at, tour->drives + edge);
        tour_copy_block(board->early + at, tour->early + edge);
        tour_copy_block(board->late + at, tour->late + edge + 1);
        tour_copy_block(board->busy + at, tour->busy + edge);
    }
    for (int edge = 0; edge < MIN(tour->van->begun, tour->count + 1); edge++)
        board->lengths[first + 1 + edge] = -BARRED;
    board->count += tour->count + 2;
}

/* A stop keeps its window: the board cannot tell what waiting for the next one would cost. */
static ALWAYS_INLINE void lay_lateness(Board *board, const Tour *tour, int first)
{
    board->busy[first] = board->drives[first] = 0;
    for (int position = 0; position < tour->count + 2; position += PADDING)
        for (int i = position; i < position + PADDING; i++) {
            int32_t late = tour->late[i], punctual = board->punctual[first + i] = tour->punctual[i];
            float rate = board->late_rates[first + i] = tour->late_rates[i];
            board->late[first + i] = rate > 0 ? late : MIN(late, punctual);
        }
}

/* A limit on another table than the cost's is taken to go in step with it, as it has on the tour so far. */
static int32_t spare_length(const Tour *tour)
{
    double spare = NEVER;
    for (int i = 0; i < tour->van->limit_count; i++) {
        const VanLimit *limit = &tour->van->limits[i];
        double ratio = tour->used[i] ? (double)tour->length / (double)tour->used[i] : 1;
        if (tour->used[i] || limit->table == tour->van->cost)
            spare = MIN(spare, ratio * (double)(limit->most - tour->used[i]));
    }
    return (int32_t)spare;
}

static ALWAYS_INLINE void count_stops(Board *board, int owner, int stops)
{
    const Van *van = board->tours[owner].van;
    board->tours[owner].stop_count = stops;
    board->tours[owner].joining = stops >= van->max_stops ? INFINITY : stops ? 0 : van->fixed;
}

static ALWAYS_INLINE void lay_terms(const Subproblem *sub, Board *board, const Tour *tour, int owner)
{
    const Van *van = board->tours[owner].van = tour->van;
    board->tours[owner].count = tour->count;
    count_stops(board, owner, tour->stop_count);
    for (int load = 0; load < sub->load_count; load++)
        board->tours[owner].rooms[load] = van->capacity[load] - tour->trips->peak[load];
    board->tours[owner].cost_shift = (int32_t)(van->cost->from - sub->tables->from);
    board->tours[owner].time_shift = sub->clock ? (int32_t)(van->time->from - sub->tables->from) : 0;
    board->two_tables |= van->time != van->cost;
    board->length_rates[owner] = van->length_rate;
    board->spare_lengths[owner] = van->limit_count ? spare_length(tour) : NEVER;
    if (sub->clock < CLOCK_DURATIONS)
        return;
    board->paid_rates[owner] = van->paid_rate;
    board->wait_rates[owner] = van->wait_rate;
    board->overtime_rates[owner] = van->overtime_rate;
    board->longest[owner] = van->longest;
    board->shift_ends[owner] = van->shift_end;
    board->max_durations[owner] = van->max_duration;
    Segment day = tour_day(tour);
    board->all_busy[owner] = (int32_t)day.busy;
    board->finishes[owner] = (int32_t)day.earliest;
    board->leaves[owner] = (int32_t)day.latest;
    board->starts[owner] = tour->early[0];
}

VECTORISED bool board_lay(const Subproblem *sub, Board *board, Tour *const *tours, const int *list, int count,
                          int removed)
{
    int slots = 3 * removed, trips = 0;
    bool alike = count > 0 && count <= BOARD_TOURS;
    for (int i = 0; i < count; i++) {
        alike &= tours[list[i]]->van->service == tours[list[0]]->van->service;
        slots += tours[list[i]]->count + 2;
        trips += tours[list[i]]->trip_count;
    }
    if (!alike || slots > BOARD_SLOTS || trips > BOARD_TRIPS)
        return false;
    board->tour_count = count;
    board->trip_count = 0;
    board->two_tables = false;
    board->cost = board->scanned = 0;
    for (int i = 0; i < count; i++) {
        const Tour *tour = tours[list[i]];
        int first = board->count;
        lay_terms(sub, board, tour, i);
        lay_slots(sub, board, tour, i);
        if (sub->clock == CLOCK_FULL)
            lay_lateness(board, tour, first);
        if (board->by_trip)
            board_lay_trips(sub, board, tour, i, first);
    }
    return true;
}

/* Adds the three slots' cells, and the legs into and out of the stop. */
static ALWAYS_INLINE void split_edge(const Subproblem *sub, int32_t *cells, int32_t *legs, int slot, int end,
                                     int stop, int32_t shift)
{
    cells[end] = cells[slot - 1];
    cells[end + 1] = stop + shift;
    cells[end + 2] = cells[slot];
    legs[end + 1] = table_row(sub, sub->tables->to, stop)[cells[slot - 1]];
    legs[end + 2] = table_row(sub, sub->tables->from, stop)[cells[slot]];
}

/* After the other times are pushed. What the stop makes late is paid for, so those times count as punctual.
 */
static ALWAYS_INLINE void push_lateness(Board *board, int slot, Edge edge, Segment visit, float rate)
{
    int end = board->count, owner = board->owners[slot], order = board->order[slot];
    int32_t in = board->drives[end + 1], out = board->drives[end + 2];
    edge.late = MAX(board->punctual[slot], board->early[end + 2] + out);
    visit.latest = MAX(visit.latest, (int64_t)edge.early + in);
    Push push = push_of(visit, edge, in, out);
    float next_rate = board->late_rates[slot];
    rate =
        (visit.latest == push.late ? rate : 0) + (edge.late - out - visit.busy == push.late ? next_rate : 0);
    for (int i = 0; i < padded(end); i++) {
        bool own = board->owners[i] == owner, after = board->order[i] > order;
        int32_t limit = push.latest_start + board->busy[i] + board->drives[i], punctual = board->punctual[i];
        bool tighter = own & !after & (limit < punctual);
        int32_t arrival = (own & after) ? board->early[i] + board->drives[i] : 0;
        float old_rate = board->late_rates[i];
        board->punctual[i] = tighter ? limit : MAX(punctual, arrival);
        board->late_rates[i] = tighter ? rate : old_rate;
    }
    board->punctual[end + 1] = push.late;
    board->late_rates[end + 1] = rate;
    board->punctual[end + 2] = edge.late;
    board->late_rates[end + 2] = next_rate;
    board->leaves[owner] = MAX(MIN(board->leaves[owner], push.latest_start), board->starts[owner]);
}

/* The stop delays the edges after it, and hurries those before it. */
static ALWAYS_INLINE void push_times(const Subproblem *sub, Board *board, int slot, int stop)
{
    const Van *van = board->tours->van;
    const Timing *timing = &sub->timings[stop];
    int end = board->count, owner = board->owners[slot], order = board->order[slot];
    split_edge(sub, board->time_cells, board->drives, slot, end, stop, board->tours[owner].time_shift);
    Edge edge = {board->early[slot], board->busy[slot], board->drives[slot], board->late[slot]};
    int32_t in = board->drives[end + 1], work = van->service[stop] + (in > 0 ? van->setup[stop] : 0);
    Window32 window = timing_window(timing, edge.early + in);
    bool last = window.close == timing->due;
    Push push = push_of(segment_visit(window.open, last ? timing->close : window.close, work), edge, in,
                        board->drives[end + 2]);
    for (int i = 0; i < padded(end); i++) {
        int32_t own = -(board->owners[i] == owner), after = -(board->order[i] > order);
        int32_t delayed = board->busy[i] += push.added & own & after;
        int32_t limit = push.latest_start + delayed + board->drives[i];
        board->early[i] = MAX(board->early[i], (push.earliest_start + delayed) & own & after);
        board->late[i] = MIN(board->late[i], own & ~after ? limit : NEVER);
    }
    board->early[end + 1] = edge.early;
    board->late[end + 1] = push.late;
    board->busy[end + 1] = edge.busy;
    board->early[end + 2] = push.early;
    board->late[end + 2] = edge.late;
    board->busy[end + 2] = push.busy;
    if (sub->clock < CLOCK_DURATIONS)
        return;
    board->all_busy[owner] += push.added;
    board->finishes[owner] = MAX(board->finishes[owner], push.earliest_start + board->all_busy[owner]);
    if (sub->clock == CLOCK_FULL)
        push_lateness(board, slot, edge, segment_visit(window.open, window.close, work),
                      last ? timing->late_rate : 0);
    else
        board->leaves[owner] = MIN(board->leaves[owner], push.latest_start);
}

VECTORISED void board_insert(const Subproblem *sub, Board *board, int slot, int stop)
{
    int end = board->count, owner = board->owners[slot], order = board->order[slot];
    int32_t direct = board->lengths[slot];
    if (board->by_trip)
        board_load_trip(sub, board, slot, stop);
    if (sub->clock)
        push_times(sub, board, slot, stop);
    for (int i = 0; i < padded(end); i++) {
        board->order[i] += board->order[i] >= order;
        board->lengths[i] = i == slot ? -BARRED : board->lengths[i];
    }
    split_edge(sub, board->cost_cells, board->lengths, slot, end, stop, board->tours[owner].cost_shift);
    board->spare_lengths[owner] -=
        sub->uses.limits ? board->lengths[end + 1] + board->lengths[end + 2] - direct : 0;
    board->lengths[end] = -BARRED;
    for (int i = 0; i < 3; i++) {
        board->owners[end + i] = owner;
        board->order[end + i] = order - 1 + i;
    }
    board->count += 3;
    board->tours[owner].count++;
    count_stops(board, owner, board->tours[owner].stop_count + 1);
    for (int load = 0; load < sub->load_count; load++)
        board->tours[owner].rooms[load] -= sub->deliveries[stop * sub->load_count + load];
}

void board_clear(Board *board, int32_t *nodes)
{
    for (int i = 0, count = board->count; i < count; i++)
        nodes[board->order[i]] = board->cost_cells[i] - board->tours[board->owners[i]].cost_shift;
    board->count = 0;
}
