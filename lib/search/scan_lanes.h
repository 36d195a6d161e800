/* The scan, for any vector width. Define LANES, SCAN and TARGET, then include it. */
#include <string.h>

#include "base/numbers.h"
#include "search/scan.h"

typedef int32_t Ints __attribute__((vector_size(4 * LANES)));
typedef float Floats __attribute__((vector_size(4 * LANES)));

#define INLINE static ALWAYS_INLINE TARGET
#define FLOATS(ints) __builtin_convertvector(ints, Floats)
#define ALL(value) ((Ints){0} + (value))

enum { EDGE_BITS = 16 };

#if LANES == 4
#define FOURS FOUR(0)
#define NEXT_LANES 1, 2, 3, 0
#define FOLDS(fold) fold(2, 3, 0, 1) fold(1, 0, 3, 2)
#elif LANES == 8
#define FOURS FOUR(0), FOUR(4)
#define NEXT_LANES 1, 2, 3, 4, 5, 6, 7, 0
#define FOLDS(fold) fold(4, 5, 6, 7, 0, 1, 2, 3) fold(2, 3, 0, 1, 6, 7, 4, 5) fold(1, 0, 3, 2, 5, 4, 7, 6)
#else
#define FOURS FOUR(0), FOUR(4), FOUR(8), FOUR(12)
#define NEXT_LANES 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0
#define FOLDS(fold)                                                    \
    fold(8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7)         \
        fold(4, 5, 6, 7, 0, 1, 2, 3, 12, 13, 14, 15, 8, 9, 10, 11)     \
            fold(2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13) \
                fold(1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14)
#endif

static const int32_t LANE_NUMBERS[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

INLINE Ints load(const void *cells)
{
    Ints lanes;
    memcpy(&lanes, cells, sizeof lanes);
    return lanes;
}

/* Written lane by lane, these compile to one instruction each. */
INLINE Ints least(Ints a, Ints b)
{
    for (int i = 0; i < LANES; i++)
        a[i] = a[i] < b[i] ? a[i] : b[i];
    return a;
}

INLINE Ints most(Ints a, Ints b)
{
    for (int i = 0; i < LANES; i++)
        a[i] = a[i] > b[i] ? a[i] : b[i];
    return a;
}

INLINE Ints choose(Ints mask, Ints yes, Ints no)
{
    return (mask & yes) | (~mask & no);
}

/* The least lane, in every lane. */
INLINE Ints least_of_all(Ints lanes)
{
#define FOLD(...) lanes = least(lanes, __builtin_shufflevector(lanes, lanes, __VA_ARGS__));
    FOLDS(FOLD)
    return lanes;
}

/* Plain loads measure as fast as the gather instruction, and some processors make that one slow. */
INLINE Ints gather(const int32_t *row, const int32_t *nodes)
{
#define FOUR(i) row[nodes[i]], row[nodes[(i) + 1]], row[nodes[(i) + 2]], row[nodes[(i) + 3]]
    return (Ints){FOURS};
}

/* Integers in the order of the floats. Its own inverse. */
INLINE Ints ordered(Ints bits)
{
    return bits ^ ((bits >> 31) & INT32_MAX);
}

/* The legs into and out of the stop, for each edge. */
typedef struct {
    Ints in, out;
} Detour;

/* In a symmetric table one lookup serves both legs of all lanes but the last. */
INLINE Detour detour(const Local *local, const Table *table, int stop, const int32_t *nodes, bool symmetric)
{
    Ints in = gather(local_row(local, table->to, stop), nodes);
    return (Detour){in, symmetric ? __builtin_shufflevector(in, in, NEXT_LANES)
                                  : gather(local_row(local, table->from, stop), nodes + 1)};
}

/* What the stop adds in lateness, paid time, waiting and overtime, if it is served in the window. Raises
 * `excess` above 0 where that breaks a rule. */
INLINE Floats time_cost(const Local *local, const Offer *offer, int stop, LocalWindow window, int edge,
                        Detour drive, Ints *excess, bool full)
{
    const Tour *tour = offer->tour;
    const Van *van = tour->van;
    const Timing *timing = &local->timings[stop];
    int end = tour->count + 1;
    int32_t due = MIN(window.close, timing->due), all_busy = tour->busy[end];
    Ints zero = {0}, busy = load(tour->busy + edge), punctual = load(tour->punctual + edge + 1);
    Ints leave = load(tour->early + edge), onward = drive.out + van->service[stop];
    if (full) {
        leave = most(leave, busy + (timing->release - tour->busy[offer->trip_start]));
        onward += (drive.in > 0) & van->setup[stop];
    }
    Ints start = most(leave + drive.in, ALL(window.open));

    Ints arrival = start + onward, rest = all_busy - busy - least(load(tour->drives + edge), ALL(NEVER));
    Ints finish = most(arrival + rest, ALL(tour->early[end])), working = busy + drive.in + onward + rest;
    Ints latest = least(least(punctual - onward, ALL(due)) - drive.in - busy, ALL(tour->punctual[0]));
    latest = most(latest, ALL(MAX(tour->early[0], offer->trip_start ? 0 : timing->release)));
    Ints duration = most(working, finish - latest);
    Ints overtime = most(most(finish - van->shift_end, duration - van->max_duration), zero);
    *excess = most(most(*excess, duration - van->longest),
                   most(start - window.close, arrival - load(tour->late + edge + 1)));
    Ints longer = duration - (int32_t)tour->duration;
    Floats cost = {0};
    if (van->paid_rate + van->wait_rate + van->overtime_rate > 0)
        cost = (van->paid_rate + van->wait_rate) * FLOATS(longer) -
               van->wait_rate * FLOATS(working - all_busy) +
               van->overtime_rate * FLOATS(overtime - tour->overtime);
    if (full)
        cost += timing->late_rate * FLOATS(most(start - due, zero)) +
                (Floats)load(tour->late_rates + edge + 1) * FLOATS(most(arrival - punctual, zero));
    return cost;
}

/* Per lane, the best so far. */
typedef struct {
    Ints costs, codes;
} Best;

INLINE void keep_best(Best *best, Floats cost, Ints excess, Ints code)
{
    Ints key = most(ordered((Ints)cost), choose(excess > 0, ALL(INT32_MAX), ALL(INT32_MIN)));
    best->codes = choose(key < best->costs, code, best->codes);
    best->costs = least(key, best->costs);
}

INLINE void scan_offer(Best *best, const Local *local, int stop, const Offer *offer, int number, Clock clock,
                       bool symmetric)
{
    const Tour *tour = offer->tour;
    const Van *van = tour->van;
    const Timing *timing = &local->timings[stop];
    int step = LANES - symmetric;
    int32_t longest = NEVER;
    if (clock == CLOCK_NONE && van->longest < NEVER)
        longest = (int32_t)MAX(van->longest - tour->duration - van->service[stop], (int64_t)-BARRED / 2);
    for (int edge = offer->first; edge < offer->end; edge += step) {
        Ints lanes = load(LANE_NUMBERS), code = lanes + (number << EDGE_BITS | edge);
        Detour legs = detour(local, van->cost, stop, tour->nodes + edge, symmetric), drive = legs;
        Ints added = legs.in + legs.out - load(tour->lengths + edge);
        Ints excess = most(lanes - (MIN(offer->end - edge, step) - 1), added - longest);
        Floats cost = offer->surcharge + van->length_rate * FLOATS(added);
        if (clock != CLOCK_NONE && van->time != van->cost)
            drive = detour(local, van->time, stop, tour->nodes + edge, symmetric);
        if (clock == CLOCK_WINDOWS) {
            Ints start = most(load(tour->early + edge) + drive.in, ALL(timing->open));
            Ints arrival = start + van->service[stop] + drive.out;
            excess = most(excess, most(start - timing->close, arrival - load(tour->late + edge + 1)));
        }
        if (clock < CLOCK_DURATIONS) {
            keep_best(best, cost, excess, code);
            continue;
        }
        drive = (Detour){least(drive.in, ALL(NEVER)), least(drive.out, ALL(NEVER))};
        for (int w = 0; w < (clock == CLOCK_FULL ? MAX(timing->window_count, 1) : 1); w++) {
            LocalWindow window = timing->windows ? timing->windows[w] : (LocalWindow){.open = timing->open};
            if (w + 1 >= timing->window_count)
                window.close = timing->close;
            Ints breach = excess;
            Floats extra = time_cost(local, offer, stop, window, edge, drive, &breach, clock == CLOCK_FULL);
            keep_best(best, cost + extra, breach, code);
        }
    }
}

INLINE Opening scan_offers(const Local *local, int stop, const Offer *offers, int count, Clock clock,
                           bool symmetric)
{
    Best best = {(Ints)((Floats){0} + INFINITY), {0}};
    for (int i = 0; i < count; i++)
        scan_offer(&best, local, stop, &offers[i], i, clock, symmetric);
    Ints cost = least_of_all(best.costs);
    int code = least_of_all(choose(best.costs == cost, best.codes, ALL(INT32_MAX)))[0];
    return (Opening){((Floats)ordered(cost))[0], code >> EDGE_BITS, code & ((1 << EDGE_BITS) - 1)};
}

TARGET Opening SCAN(const Local *local, int stop, const Offer *offers, int count)
{
    bool symmetric = !local->problem->asymmetric;
    switch (local->clock) {
    case CLOCK_NONE:
        return scan_offers(local, stop, offers, count, CLOCK_NONE, symmetric);
    case CLOCK_WINDOWS:
        return scan_offers(local, stop, offers, count, CLOCK_WINDOWS, symmetric);
    case CLOCK_DURATIONS:
        return scan_offers(local, stop, offers, count, CLOCK_DURATIONS, symmetric);
    default:
        return scan_offers(local, stop, offers, count, CLOCK_FULL, symmetric);
    }
}
