#include "search/subproblem/clock.h"

#include <string.h>

#include "base/numbers.h"
#include "base/vectorised.h"

static ALWAYS_INLINE void store_head(Tour *tour, int position, Segment head)
{
    tour->early[position] = (int32_t)MIN(head.earliest, (int64_t)BARRED);
    tour->busy[position] = (int32_t)MIN(head.busy, (int64_t)NEVER);
}

static void keep_windows(const Subproblem *sub, Tour *tour)
{
    const Van *van = tour->van;
    const int32_t *nodes = tour->nodes, *drives = tour->drives;
    int count = tour->count;
    Segment head = segment_visit(van->shift_start, NEVER, 0), tail = segment_visit(0, van->latest_end, 0);
    bool missed = false;
    store_head(tour, 0, head);
    tour->late[count + 1] = van->latest_end;
    /* One loop goes both ways, so that the processor can overlap the two chains of sums. */
    for (int i = 1, k = count; i <= count; i++, k--) {
        Segment visit = visit_at(sub, van, nodes[i]);
        missed |= segment_lateness(head, drives[i - 1], visit) > 0;
        head = segment_join(head, drives[i - 1], visit);
        store_head(tour, i, head);
        tail = segment_join(visit_at(sub, van, nodes[k]), drives[k], tail);
        tour->late[k] = (int32_t)MAX(tail.latest, (int64_t)-1);
    }
    store_head(tour, count + 1, segment_join(head, drives[count], (Segment){0}));
    tour->late[0] = (int32_t)MAX(tail.latest - drives[0], (int64_t)-1);
    tour->broken |= missed;
}

/* Since the last rest. */
typedef struct {
    int64_t driven, worked;
    int breaks; /* of the van's, that have counted as one */
} Effort;

/* The time of the rests that fall due on a leg, and before the work after it. A long wait is a rest too. */
static int64_t rests_for(const Van *van, Effort *effort, int64_t clock, int64_t drive, const Timing *timing,
                         int64_t work)
{
    if (effort->breaks < van->break_count && clock + drive + work >= van->breaks[effort->breaks].close)
        *effort = (Effort){.breaks = effort->breaks + 1};
    int64_t rests = 0, between = MIN(van->rest_after_driving, van->rest_after_work);
    int64_t over =
        drive - MAX(MIN(van->rest_after_driving - effort->driven, van->rest_after_work - effort->worked), 0);
    effort->driven += drive;
    effort->worked += drive;
    if (over > 0) {
        rests = 1 + (over - 1) / between;
        effort->driven = effort->worked = over - (rests - 1) * between;
    }
    bool waits = clock + drive + (rests + 1) * van->rest_time <= timing->open,
         tired = effort->worked + work > van->rest_after_work;
    if (waits || tired)
        effort->driven = effort->worked = 0;
    effort->worked += work;
    return (rests + (tired && !waits)) * van->rest_time;
}

/* Rests count as work at the stop before them, or at the first stop. Returns what is left for that one. */
static int64_t rest_before(Tour *tour, int position, Segment *head, int64_t rests)
{
    if (position == 1)
        return rests;
    *head = segment_join(*head, rests, (Segment){0, 0, NEVER});
    store_head(tour, position - 1, *head);
    return 0;
}

/* Fills `early` and `busy`, and `punctual` and `late_rates` with each visit's own. */
static ALWAYS_INLINE void drive_forwards(const Subproblem *sub, Tour *tour, bool setups, bool rests)
{
    const Van *van = tour->van;
    const Timing *timings = sub->timings;
    const int32_t *nodes = tour->nodes, *drives = tour->drives, *service = van->service;
    int32_t *punctual = tour->punctual;
    float *late_rates = tour->late_rates, lateness = 0;
    Segment head = segment_visit(van->shift_start, NEVER, 0);
    Effort effort = {0};
    int64_t all_setups = 0;
    bool missed = false;
    punctual[0] = van->latest_start;
    late_rates[0] = 0;
    for (const Trip *trip = tour->trips; trip < tour->trips + tour->trip_count; trip++) {
        for (int i = trip->first + 1, end = sub->uses.releases ? trip->end : 0; i < end; i++)
            head.earliest = MAX(head.earliest, (int64_t)timings[nodes[i]].release);
        store_head(tour, trip->first, head);
        for (int i = trip->first + 1, last = MIN(trip->end, tour->count); i <= last; i++) {
            const Timing *timing = &timings[nodes[i]];
            int32_t setup =
                setups && sub->doors[nodes[i]] != sub->doors[nodes[i - 1]] ? van->setup[nodes[i]] : 0;
            int64_t drive = drives[i - 1], work = service[nodes[i]] + setup;
            if (rests)
                work +=
                    rest_before(tour, i, &head, rests_for(van, &effort, head.earliest, drive, timing, work));
            int64_t arrival = head.earliest + drive;
            Window32 window = {timing->open, timing->due};
            float rate = timing->late_rate;
            if (timing->window_count) {
                window = timing_window(timing, arrival);
                rate = window.close == timing->due ? rate : 0;
            }
            Segment visit = segment_visit(window.open, window.close, work);
            late_rates[i] = rate;
            punctual[i] = window.close;
            if (__builtin_expect(arrival > window.close, false)) {
                punctual[i] = (int32_t)MIN(arrival, (int64_t)NEVER);
                missed |= arrival > timing->close;
                lateness += rate * (float)(arrival - window.close);
            }
            all_setups += setup;
            head = segment_join(head, drive, visit);
            store_head(tour, i, head);
        }
    }
    if (rests && tour->count)
        rest_before(tour, tour->count + 1, &head,
                    rests_for(van, &effort, head.earliest, drives[tour->count], &(Timing){0}, 0));
    store_head(tour, tour->count + 1, segment_join(head, drives[tour->count], (Segment){0}));
    tour->lateness = lateness;
    tour->setup = all_setups;
    tour->broken |= missed || tour->early[0] > van->latest_start;
}

static void drive_backwards(const Subproblem *sub, Tour *tour)
{
    const Timing *timings = sub->timings;
    const int32_t *restrict nodes = tour->nodes, *restrict drives = tour->drives, *restrict busy = tour->busy;
    int32_t *restrict lates = tour->late, *restrict punctuals = tour->punctual;
    float *restrict rates = tour->late_rates;
    int end = tour->count + 1;
    int32_t late = lates[end] = tour->van->latest_end, punctual = punctuals[end] = NEVER;
    float rate = rates[end] = 0;
    for (int i = end - 1; i >= 0; i--) {
        const Timing *timing = &timings[nodes[i]];
        /* From the start of the work here to the next arrival. */
        int32_t onward = drives[i] + (i ? MAX(busy[i] - busy[i - 1] - drives[i - 1], 0) : 0);
        late = MAX(MIN(late - onward, timing->close), -1);
        for (int w = timing->window_count - 1; w > 0 && late < timing->windows[w].open; w--)
            late = MIN(late, timing->windows[w - 1].close);
        lates[i] = late;
        punctual = MAX(punctual - onward, -1);
        if (punctuals[i] <= punctual) {
            rate = (punctuals[i] == punctual ? rate : 0) + rates[i];
            punctual = punctuals[i];
        }
        punctuals[i] = punctual;
        rates[i] = rate;
    }
    lates[0] = MIN(late, tour->van->latest_start);
}

/* By their driving and work alone, as a pickup can often be put off by the waiting. */
static void keep_rides(const Subproblem *sub, Tour *tour)
{
    for (int edge = 0; edge <= tour->count; edge++)
        tour->ride_slacks[edge] = NEVER;
    for (int last = 1; last <= tour->count; last++) {
        int delivery = tour->nodes[last], first = last - 1;
        if (delivery >= sub->stop_count || sub->max_rides[delivery] == NEVER)
            continue;
        while (first > 0 && tour->nodes[first] != sub->partners[delivery])
            first--;
        if (!first)
            continue;
        int32_t slack =
            sub->max_rides[delivery] - (tour->busy[last - 1] + tour->drives[last - 1] - tour->busy[first]);
        tour->broken |= slack < 0;
        for (int edge = first; edge < last; edge++)
            tour->ride_slacks[edge] = MIN(tour->ride_slacks[edge], slack);
    }
}

void clock_refresh(const Subproblem *sub, Tour *tour)
{
    if (sub->clock == CLOCK_FULL) {
        /* With the rules known, the compiler leaves out what they do not need. */
        if (tour->van->rest_time)
            drive_forwards(sub, tour, sub->doors, true);
        else if (sub->doors)
            drive_forwards(sub, tour, true, false);
        else
            drive_forwards(sub, tour, false, false);
        drive_backwards(sub, tour);
    } else {
        keep_windows(sub, tour);
    }
    if (sub->max_rides)
        keep_rides(sub, tour);
    if (tour->van->break_count && !tour->broken)
        clock_take_breaks(sub, tour);
}

VECTORISED void clock_push(const Subproblem *sub, Tour *tour, int edge, int32_t direct)
{
    int32_t *restrict early = tour->early, *restrict late = tour->late, *restrict busy = tour->busy;
    const int32_t *restrict drives = tour->drives;
    Push push =
        push_of(visit_at(sub, tour->van, tour->nodes[edge + 1]),
                (Edge){early[edge], busy[edge], direct, late[edge + 1]}, drives[edge], drives[edge + 1]);
    for (int at = edge + 1 + (tour->count - edge - 1) / PADDING * PADDING; at > edge; at -= PADDING) {
        int32_t new_busy[PADDING], new_early[PADDING];
        for (int i = 0; i < PADDING; i++) {
            new_busy[i] = MIN(MAX(busy[at + i] + push.added, 0), NEVER);
            new_early[i] = MAX(early[at + i], push.earliest_start + new_busy[i]);
        }
        memcpy(busy + at + 1, new_busy, sizeof new_busy);
        memcpy(early + at + 1, new_early, sizeof new_early);
    }
    tour_make_room(late, edge + 1, tour->count + 1);
    for (int at = 0; at < edge; at += PADDING)
        for (int i = at; i < at + PADDING; i++) {
            int32_t limit = push.latest_start + busy[i] + drives[i];
            late[i + 1] = MIN(late[i + 1], i < edge ? limit : NEVER);
        }
    late[0] = MIN(late[0], push.latest_start);
    busy[edge + 1] = push.busy;
    early[edge + 1] = push.early;
    late[edge + 1] = push.late;
}
