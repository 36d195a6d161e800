/* Folds a van's breaks into a tour's times, so that the scans need not know of them.
 *
 * For each number of breaks taken, one pass finds the earliest times and another the latest. Each edge then
 * gets the times of the number that leaves it the most room. The times without breaks stand in for the stops'
 * windows.
 *
 * All times here are less the tour's `busy` up to their point. Driving and work then drop out of the passes,
 * and the rest is arithmetic on each edge by itself, which the compiler turns into vectors. */
#include "search/subproblem/clock.h"

enum { STATES = MOST_VAN_BREAKS + 1, TOO_LATE = BARRED, TOO_EARLY = -BARRED };

/* Each has an entry for each edge. Those by state are by the number of breaks taken. */
typedef struct {
    int edges, room;                            /* the latter in whole vectors */
    int32_t *reached;                           /* `busy` on arriving at its end */
    int32_t *clock;                             /* scratch: the time of day between two breaks on the edge */
    int32_t *with;                              /* scratch: a time with a break on the edge */
    int32_t *onward;                            /* scratch: the latest departure from its start */
    int32_t *leaves[STATES], *arrivals[STATES]; /* the earliest, at its start and its end */
    int32_t *late[STATES], *punctual[STATES];   /* the latest, at its end */
} Rows;
_Static_assert(BREAK_ROWS == 4 * (1 + STATES), "Subproblem.break_rows holds them");

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define EACH_EDGE(edge, rows) _Pragma("omp simd") for (int edge = 0; edge < (rows)->room; edge++)

/* With no break taken the earliest times are the tour's own, and with all of them the latest. */
static ALWAYS_INLINE Rows rows_of(const Subproblem *sub, const Tour *tour, int count)
{
    int32_t *row = sub->break_rows;
    int size = sub->tour_room;
    Rows rows = {tour->count + 1, (tour->count + 8) & -8, row,
                 row + size,      row + 2 * size,         .onward = row + 3 * size};
    for (int k = 0; k <= count; k++) {
        row += 4 * size;
        rows.leaves[k] = row;
        rows.arrivals[k] = row + size;
        rows.late[k] = row + 2 * size;
        rows.punctual[k] = row + 3 * size;
    }
    const int32_t *busy = tour->busy, *drives = tour->drives, *early = tour->early, *late = tour->late,
                  *punctual = tour->punctual;
    EACH_EDGE(edge, &rows)
    {
        int32_t reached = rows.reached[edge] = busy[edge] + MIN(drives[edge], HORIZON);
        rows.clock[edge] = early[edge];
        rows.leaves[0][edge] = rows.arrivals[0][edge] = early[edge] - busy[edge];
        rows.late[count][edge] = late[edge + 1] - reached;
        rows.punctual[count][edge] = punctual[edge + 1] - reached;
    }
    return rows;
}

static ALWAYS_INLINE void pass_forwards(const Tour *tour, const Rows *rows, int count)
{
    const int32_t *busy = tour->busy, *reached = rows->reached, *early = rows->leaves[0],
                  *late = rows->late[count];
    int32_t *clock = rows->clock, *with = rows->with, start = early[0];
    for (int k = 0; k < count; k++) {
        VanBreak pause = tour->van->breaks[k];
        const int32_t *before = rows->arrivals[k];
        int32_t *leaves = rows->leaves[k + 1], *arrivals = rows->arrivals[k + 1];
        /* A break can be taken on the road, so the driving may come before or after it. */
        EACH_EDGE(edge, rows)
        {
            int32_t over = MAX(clock[edge], pause.open) + pause.duration,
                    arrival = MAX(before[edge] + pause.duration, over - reached[edge]);
            with[edge] = clock[edge] <= pause.close ? arrival : TOO_LATE;
            clock[edge] = over;
        }
        start = pause.skippable && pause.open <= tour->van->latest_start ? MAX(start, pause.open) : TOO_LATE;
        for (int edge = 0, time = start; edge < rows->edges; edge++) {
            leaves[edge] = time = MAX(time, early[edge]);
            time = MIN(time, with[edge]);
            arrivals[edge] = time = time <= late[edge] ? time : TOO_LATE;
        }
        if (k + 1 == count)
            break;
        EACH_EDGE(edge, rows)
        {
            int32_t leave = leaves[edge] + busy[edge], over = clock[edge];
            clock[edge] = with[edge] < leaves[edge] ? over : leave;
        }
    }
}

/* Fills `latest` from its last state. Returns the latest departure. */
static ALWAYS_INLINE int32_t pass_backwards(const Tour *tour, const Rows *rows, int count,
                                            int32_t *const *latest)
{
    const int32_t *busy = tour->busy, *reached = rows->reached, *early = rows->leaves[0],
                  *limits = latest[count];
    int32_t *clock = rows->clock, *with = rows->with, *onward = rows->onward, end = limits[rows->edges - 1],
            start = TOO_EARLY;
    EACH_EDGE(edge, rows)
    {
        clock[edge] = limits[edge] + reached[edge];
        onward[edge] = limits[edge];
    }
    for (int k = count - 1; k >= 0; k--) {
        VanBreak pause = tour->van->breaks[k];
        int32_t *own = latest[k];
        start = onward[0] >= rows->leaves[k + 1][0] ? MAX(start, onward[0]) : start;
        EACH_EDGE(edge, rows)
        {
            int32_t begin = clock[edge] = MIN(clock[edge] - pause.duration, pause.close),
                    leave = MIN(onward[edge] - pause.duration, begin - busy[edge]);
            with[edge] = begin >= pause.open ? leave : TOO_EARLY;
        }
        end = pause.skippable ? MIN(end, pause.close - reached[rows->edges - 1]) : TOO_EARLY;
        for (int edge = rows->edges - 1, time = end; edge >= 0; edge--) {
            own[edge] = time = MIN(time, limits[edge]);
            time = MAX(time, with[edge]);
            onward[edge] = time = time >= early[edge] ? time : TOO_EARLY;
        }
        if (!k)
            break;
        EACH_EDGE(edge, rows)
        {
            int32_t arrival = own[edge] + reached[edge], begin = clock[edge];
            clock[edge] = with[edge] > own[edge] ? begin : arrival;
        }
    }
    return MAX(start, onward[0]);
}

/* At the edge's end, of the ways that can go on from there. */
static ALWAYS_INLINE int32_t first_arrival(const Rows *rows, int count, int edge)
{
    int32_t arrival = TOO_LATE;
    for (int k = 0; k <= count; k++)
        arrival =
            rows->arrivals[k][edge] <= rows->late[k][edge] ? MIN(arrival, rows->arrivals[k][edge]) : arrival;
    return arrival + rows->reached[edge];
}

/* `paused` is by state, and leaves out the breaks that the tour need not take. */
static ALWAYS_INLINE void choose_states(Tour *tour, const Rows *rows, int count, const int32_t *paused,
                                        bool soft)
{
    int32_t *busy = tour->busy, *early = tour->early, *late = tour->late, *punctual = tour->punctual;
    VanBreak pauses[MOST_VAN_BREAKS];
    COPY(pauses, tour->van->breaks, count);
    EACH_EDGE(edge, rows)
    {
        int32_t leave = rows->leaves[0][edge], latest = rows->late[0][edge], due = rows->punctual[0][edge],
                pause = 0;
        int32_t reached = rows->reached[edge], worked = busy[edge];
        for (int k = 1; k <= count; k++) {
            /* The break is on this edge, or behind it. */
            int32_t before = rows->leaves[k - 1][edge], behind = rows->leaves[k][edge],
                    limit = rows->late[k][edge], own_due = rows->punctual[k][edge];
            bool here = (before + worked <= pauses[k - 1].close) &
                        (pauses[k - 1].open + pauses[k - 1].duration <= limit + reached);
            int32_t own = MIN(behind, here ? before + pauses[k - 1].duration : TOO_LATE);
            bool roomier = limit - own > latest - leave;
            leave = roomier ? own : leave;
            latest = roomier ? limit : latest;
            due = roomier ? own_due : due;
            pause = roomier ? paused[k] : pause;
        }
        early[edge] = CLAMP(leave + worked, 0, BARRED);
        busy[edge] = MIN(worked + pause, NEVER);
        int32_t limit = CLAMP(latest + reached, -1, NEVER);
        punctual[edge + 1] =
            soft ? CLAMP(MAX(due, leave) + reached, -1, NEVER) : MIN(punctual[edge + 1], limit);
        late[edge + 1] = limit;
    }
}

static ALWAYS_INLINE void take_breaks(const Subproblem *sub, Tour *tour, int count)
{
    Rows rows = rows_of(sub, tour, count);
    Segment day = tour_day(tour);
    bool soft = sub->uses.lateness;
    pass_forwards(tour, &rows, count);
    int32_t start = pass_backwards(tour, &rows, count, rows.late),
            back = first_arrival(&rows, count, tour->count);
    if (back >= TOO_LATE) {
        tour->broken = tour->count > 0;
        return;
    }
    if (soft) {
        start = pass_backwards(tour, &rows, count, rows.punctual);
        tour->lateness = 0;
        for (int edge = 0; edge < tour->count; edge++) {
            const Timing *timing = &sub->timings[tour->nodes[edge + 1]];
            tour->lateness +=
                timing->late_rate * (float)MAX(first_arrival(&rows, count, edge) - timing->due, 0);
        }
    }
    int32_t paused[STATES] = {0}, leave = tour->early[0];
    for (int k = 0; k < count; k++) {
        const VanBreak *pause = &tour->van->breaks[k];
        bool skipped = pause->skippable && (day.earliest <= pause->close || day.latest >= pause->open);
        paused[k + 1] = paused[k] + (skipped ? 0 : pause->duration);
    }
    choose_states(tour, &rows, count, paused, soft);
    tour->early[0] = leave;
    tour->busy[0] = 0;
    tour->punctual[0] = MIN(tour->punctual[0], MAX(start, leave));
    tour->early[tour->count + 1] = back;
    tour->busy[tour->count + 1] = (int32_t)day.busy + paused[count];
}

/* With the count known, the compiler unrolls the loops over the states. */
VECTORISED void clock_take_breaks(const Subproblem *sub, Tour *tour)
{
    if (tour->van->break_count == 1)
        take_breaks(sub, tour, 1);
    else if (tour->van->break_count == 2)
        take_breaks(sub, tour, 2);
    else
        take_breaks(sub, tour, MOST_VAN_BREAKS);
}
