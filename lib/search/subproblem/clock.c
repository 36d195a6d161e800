#include "search/subproblem/clock.h"

#include <string.h>

#include "base/numbers.h"
#include "base/vectorised.h"

static void keep_windows(const Subproblem *sub, Tour *tour)
{
    const Timing *timings = sub->timings;
    const int32_t *nodes = tour->nodes, *service = tour->van->service, *drives = tour->drives;
    int32_t *early = tour->early, *late = tour->late, *busy = tour->busy;
    int count = tour->count;
    int64_t clock = early[0] = tour->van->shift_start, work = busy[0] = 0;
    int64_t latest = late[count + 1] = tour->van->hard_shift ? tour->van->shift_end : NEVER;
    bool missed = false;
    /* Both ways in one loop, as each waits on its own sum. */
    for (int i = 1, k = count; i <= count; i++, k--) {
        clock = MAX(clock + drives[i - 1], (int64_t)timings[nodes[i]].open);
        missed |= clock > timings[nodes[i]].close;
        clock += service[nodes[i]];
        work += drives[i - 1] + service[nodes[i]];
        early[i] = (int32_t)MIN(clock, (int64_t)BARRED);
        busy[i] = (int32_t)MIN(work, (int64_t)NEVER);
        latest = MIN(latest - (drives[k] + service[nodes[k]]), (int64_t)timings[nodes[k]].close);
        late[k] = (int32_t)MAX(latest, (int64_t)-1);
    }
    early[count + 1] = (int32_t)MIN(clock + drives[count], (int64_t)BARRED);
    busy[count + 1] = (int32_t)MIN(work + drives[count], (int64_t)NEVER);
    late[0] = (int32_t)MAX(latest - drives[0], (int64_t)-1);
    tour->broken |= missed;
}

/* Fills `early` and `busy`, and `punctual` and `late_rates` with each stop's own. */
static void drive_forwards(const Subproblem *sub, Tour *tour)
{
    const Van *van = tour->van;
    const int32_t *nodes = tour->nodes;
    bool setups = sub->problem->exact->uses.setups, missed = false;
    int64_t clock = van->shift_start, busy = 0;
    float lateness = 0;
    tour->setup = 0;
    for (Trip *trip = tour->trips; trip < tour->trips + tour->trip_count; trip++) {
        int first = trip->first, end = trip->end;
        trip->release = 0;
        for (int i = first + 1; sub->problem->exact->uses.releases && i < end; i++)
            trip->release = MAX(trip->release, sub->timings[nodes[i]].release);
        clock = MAX(clock + van->service[nodes[first]], (int64_t)trip->release);
        busy += van->service[nodes[first]];
        tour->punctual[first] = first ? NEVER : van->latest_start;
        tour->late_rates[first] = 0;
        for (int i = first;;) {
            tour->early[i] = (int32_t)MIN(clock, (int64_t)BARRED);
            tour->busy[i] = (int32_t)MIN(busy, (int64_t)NEVER);
            clock += tour->drives[i];
            busy += tour->drives[i];
            if (++i == end)
                break;
            const Timing *timing = &sub->timings[nodes[i]];
            Window32 window = {timing->open, timing->due};
            for (int w = 0; w < timing->window_count && (window = timing->windows[w]).close < clock; w++)
                continue;
            clock = MAX(clock, (int64_t)window.open);
            missed |= clock > timing->close;
            int64_t punctual = MAX(clock, (int64_t)window.close);
            lateness += timing->late_rate * (float)(punctual - window.close);
            tour->punctual[i] = (int32_t)MIN(punctual, (int64_t)NEVER);
            tour->late_rates[i] = window.close == timing->due ? timing->late_rate : 0;
            int32_t work = van->service[nodes[i]];
            if (setups && sub->places[nodes[i]] != sub->places[nodes[i - 1]]) {
                work += van->setup[nodes[i]];
                tour->setup += van->setup[nodes[i]];
            }
            clock += work;
            busy += work;
        }
    }
    tour->early[tour->count + 1] = (int32_t)MIN(clock, (int64_t)BARRED);
    tour->busy[tour->count + 1] = (int32_t)MIN(busy, (int64_t)NEVER);
    tour->lateness = lateness;
    tour->broken |= missed || tour->early[0] > van->latest_start;
}

static void drive_backwards(const Subproblem *sub, Tour *tour)
{
    const Van *van = tour->van;
    int end = tour->count + 1;
    int32_t late = tour->late[end] = van->hard_shift ? van->shift_end : NEVER;
    int32_t punctual = tour->punctual[end] = NEVER;
    float rate = tour->late_rates[end] = 0;
    for (int i = end - 1; i >= 0; i--) {
        const Timing *timing = &sub->timings[tour->nodes[i]];
        /* From the start of the work here to the next arrival. */
        int32_t onward =
            tour->drives[i] + (i ? MAX(tour->busy[i] - tour->busy[i - 1] - tour->drives[i - 1], 0) : 0);
        late = CLAMP(late - onward, -1, timing->close);
        for (int w = timing->window_count - 1; w > 0 && late < timing->windows[w].open; w--)
            late = MIN(late, timing->windows[w - 1].close);
        punctual = MAX(punctual - onward, -1);
        rate = (tour->punctual[i] >= punctual ? rate : 0) +
               (tour->punctual[i] <= punctual ? tour->late_rates[i] : 0);
        tour->late[i] = late;
        tour->punctual[i] = punctual = MIN(punctual, tour->punctual[i]);
        tour->late_rates[i] = rate;
    }
    tour->late[0] = MIN(late, van->latest_start);
}

void clock_refresh(const Subproblem *sub, Tour *tour)
{
    if (sub->clock == CLOCK_FULL) {
        drive_forwards(sub, tour);
        drive_backwards(sub, tour);
    } else {
        keep_windows(sub, tour);
    }
}

/* A new stop can only delay what follows and hurry what goes before, so no position waits on another. Where
 * a detour is quicker than the direct leg, the times stay on the safe side until the next refresh. */
VECTORISED void clock_push(const Subproblem *sub, Tour *tour, int edge, int32_t direct)
{
    int32_t *restrict early = tour->early, *restrict late = tour->late, *restrict busy = tour->busy;
    const int32_t *restrict drives = tour->drives;
    int stop = tour->nodes[edge + 1];
    int32_t service = tour->van->service[stop], reached = busy[edge] + drives[edge];
    int32_t start = MAX(early[edge] + drives[edge], sub->timings[stop].open);
    int32_t latest = MIN(late[edge + 1] - drives[edge + 1] - service, sub->timings[stop].close);
    int32_t added = drives[edge] + service + drives[edge + 1] - direct;
    for (int at = edge + 1 + (tour->count - edge - 1) / PADDING * PADDING; at > edge; at -= PADDING) {
        int32_t new_busy[PADDING], new_early[PADDING];
        for (int i = 0; i < PADDING; i++) {
            new_busy[i] = MIN(MAX(busy[at + i] + added, 0), NEVER);
            new_early[i] = MAX(early[at + i], start - reached + new_busy[i]);
        }
        memcpy(busy + at + 1, new_busy, sizeof new_busy);
        memcpy(early + at + 1, new_early, sizeof new_early);
    }
    tour_make_room(late, edge + 1, tour->count + 1);
    for (int at = 0; at < edge; at += PADDING)
        for (int i = at; i < at + PADDING; i++) {
            int32_t limit = latest - reached + busy[i] + drives[i];
            late[i + 1] = MIN(late[i + 1], i < edge ? limit : NEVER);
        }
    late[0] = MIN(late[0], latest - reached);
    busy[edge + 1] = reached + service;
    early[edge + 1] = start + service;
    late[edge + 1] = latest;
}
