/* Folds a van's breaks into a tour's times, so that the scans need not know of them.
 *
 * For each number of breaks taken, one pass finds the earliest arrivals and another the latest. Each edge then gets the
 * times of the number that leaves it the most room. The times without breaks stand in for the stops' windows. */
#include "search/subproblem/clock.h"

enum { STATES = MOST_VAN_BREAKS + 1, TOO_LATE = BARRED, TOO_EARLY = -BARRED };

/* [position][breaks taken before it] */
typedef int32_t (*Arrivals)[STATES];

static ALWAYS_INLINE int32_t work_at(const Tour *tour, int position)
{
    return position ? tour->busy[position] - tour->busy[position - 1] - tour->drives[position - 1] : 0;
}

/* When the vehicle leaves a position that it reaches then. */
static ALWAYS_INLINE int32_t departure(const Tour *tour, int position, int32_t arrival)
{
    return MAX(arrival + work_at(tour, position), tour->early[position]);
}

static ALWAYS_INLINE void pass_forwards(const Tour *tour, int count, Arrivals soonest)
{
    const Van *van = tour->van;
    soonest[0][0] = tour->early[0];
    for (int k = 0; k < count; k++)
        soonest[0][k + 1] = van->breaks[k].skippable && soonest[0][k] < TOO_LATE && van->breaks[k].open <= van->latest_start ? MAX(soonest[0][k], van->breaks[k].open) : TOO_LATE;
    for (int edge = 0; edge <= tour->count; edge++) {
        /* A break can be taken on the road, so the driving may come before or after it. */
        int32_t ready = departure(tour, edge, soonest[edge][0]), arrival = ready + tour->drives[edge];
        for (int k = 0;; k++) {
            soonest[edge + 1][k] = arrival <= tour->late[edge + 1] ? arrival : TOO_LATE;
            if (k == count)
                break;
            const VanBreak *pause = &van->breaks[k];
            int32_t over = MAX(ready, pause->open) + pause->duration, onward = departure(tour, edge, soonest[edge][k + 1]);
            int32_t with_break = ready <= pause->close ? MAX(arrival + pause->duration, over) : TOO_LATE;
            ready = with_break < onward + tour->drives[edge] ? over : onward;
            arrival = MIN(with_break, onward + tour->drives[edge]);
        }
    }
}

/* `limits` is the tour's `late` or `punctual`. */
static ALWAYS_INLINE void pass_backwards(const Tour *tour, int count, const int32_t *limits, Arrivals latest)
{
    const Van *van = tour->van;
    int end = tour->count + 1;
    latest[end][count] = limits[end];
    for (int k = count - 1; k >= 0; k--)
        latest[end][k] = van->breaks[k].skippable ? MIN(latest[end][k + 1], van->breaks[k].close) : TOO_EARLY;
    for (int edge = end - 1; edge >= 0; edge--) {
        int32_t deadline = latest[edge + 1][count], leave = deadline - tour->drives[edge];
        for (int k = count;; k--) {
            latest[edge][k] = leave >= tour->early[edge] ? MIN(leave - work_at(tour, edge), limits[edge]) : TOO_EARLY;
            if (!k)
                break;
            const VanBreak *pause = &van->breaks[k - 1];
            int32_t start = MIN(deadline - pause->duration, pause->close), direct = latest[edge + 1][k - 1] - tour->drives[edge];
            int32_t with_break = start >= pause->open ? MIN(leave - pause->duration, start) : TOO_EARLY;
            deadline = with_break > direct ? start : latest[edge + 1][k - 1];
            leave = MAX(with_break, direct);
        }
    }
}

/* Of the ways that can go on to the end. */
static ALWAYS_INLINE int32_t first_arrival(int count, const int32_t *soonest, const int32_t *latest)
{
    int32_t arrival = TOO_LATE;
    for (int k = 0; k <= count; k++)
        arrival = soonest[k] <= latest[k] ? MIN(arrival, soonest[k]) : arrival;
    return arrival;
}

/* So many breaks are taken before an edge's start, and before its end. */
typedef struct {
    int before, after;
    int32_t early;
} Choice;

static ALWAYS_INLINE Choice choose(const Tour *tour, int count, int edge, Arrivals soonest, Arrivals latest)
{
    Choice best = {0};
    int32_t most = INT32_MIN;
    for (int k = 0; k <= count; k++) {
        int32_t early = departure(tour, edge, soonest[edge][k]), room = latest[edge + 1][k] - early;
        best = room > most ? (Choice){k, k, early} : best;
        most = MAX(most, room);
    }
    for (int k = 0; k < count; k++) {
        const VanBreak *pause = &tour->van->breaks[k];
        int32_t early = departure(tour, edge, soonest[edge][k]), room = latest[edge + 1][k + 1] - early - pause->duration;
        if (room > most && early <= pause->close && pause->open + pause->duration <= latest[edge + 1][k + 1]) {
            best = (Choice){k, k + 1, early + pause->duration};
            most = room;
        }
    }
    return best;
}

static ALWAYS_INLINE void take_breaks(const Subproblem *sub, Tour *tour, int count)
{
    const Van *van = tour->van;
    Arrivals soonest = (Arrivals)sub->scratch, latest = soonest + sub->tour_room, punctual = latest + sub->tour_room;
    bool soft = sub->problem->exact->uses.lateness;
    int end = tour->count + 1;
    pass_forwards(tour, count, soonest);
    pass_backwards(tour, count, tour->late, latest);
    int32_t back = first_arrival(count, soonest[end], latest[end]);
    if (back == TOO_LATE) {
        tour->broken = tour->count > 0;
        return;
    }
    if (soft)
        pass_backwards(tour, count, tour->punctual, punctual);
    int32_t paused[STATES] = {0}, start = TOO_EARLY;
    for (int k = 0; k < count; k++) {
        const VanBreak *pause = &van->breaks[k];
        bool skipped = pause->skippable && (tour->early[end] <= pause->close || tour_day(tour).latest >= pause->open);
        paused[k + 1] = paused[k] + (skipped ? 0 : pause->duration);
    }
    for (int k = 0; k <= count; k++)
        start = soonest[0][k] <= latest[0][k] ? MAX(start, (soft ? punctual : latest)[0][k]) : start;

    /* Backwards, since the work at a position follows from the `busy` before it. */
    tour->early[end] = back;
    tour->busy[end] += paused[count];
    tour->lateness = 0;
    for (int edge = end - 1; edge >= 0; edge--) {
        Choice choice = choose(tour, count, edge, soonest, latest);
        tour->late[edge + 1] = MAX(latest[edge + 1][choice.after], -1);
        if (edge) { /* the start keeps its own times, which are the tour's */
            tour->early[edge] = MIN(choice.early, BARRED);
            tour->busy[edge] += paused[choice.after];
        }
        if (!soft) {
            tour->punctual[edge + 1] = MIN(tour->punctual[edge + 1], tour->late[edge + 1]);
            continue;
        }
        const Timing *timing = &sub->timings[tour->nodes[edge + 1]];
        tour->punctual[edge + 1] = MAX(punctual[edge + 1][choice.after], MIN(tour->early[edge] + tour->drives[edge], NEVER));
        tour->lateness += timing->late_rate * (float)MAX(first_arrival(count, soonest[edge + 1], latest[edge + 1]) - timing->due, 0);
    }
    tour->punctual[0] = MIN(tour->punctual[0], MAX(start, tour->early[0]));
}

/* With the count known, the compiler keeps each number of breaks in a register. */
void clock_take_breaks(const Subproblem *sub, Tour *tour)
{
    if (tour->van->break_count == 1)
        take_breaks(sub, tour, 1);
    else if (tour->van->break_count == 2)
        take_breaks(sub, tour, 2);
    else
        take_breaks(sub, tour, MOST_VAN_BREAKS);
}
