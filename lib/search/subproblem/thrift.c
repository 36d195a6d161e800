/* What a vehicle counts for while the search is hot, beyond its fixed cost.
 *
 * Heat opens routes that are hard to close again, so every vehicle counts for more. And a fleet's mix changes
 * slowly: a larger vehicle pays only once it is full, many steps after it came in. So each van's full day is
 * estimated, and a van that would serve a stop for less than those in use gets a discount. */
#include "search/subproblem/subproblem.h"
#include "search/tuning.h"

enum { SAMPLES = 32 };

typedef struct {
    int depot, stop, next; /* on one route */
} Passage;

/* What the stops are like. */
typedef struct {
    Passage passages[SAMPLES];
    int count;
    double loads[MAX_LOADS]; /* their means */
} StopSample;

static StopSample sample_stops(const Subproblem *sub)
{
    StopSample sample = {0};
    int every = sub->stop_count / SAMPLES + 1, seen = 0;
    for (const Van *van = sub->vans; van < sub->vans + sub->van_count; van++)
        for (const int *node = van->nodes; node + 1 < van->nodes + van->node_count; node++)
            if (MAX(node[0], node[1]) < sub->stop_count && seen++ % every == 0)
                sample.passages[sample.count++] = (Passage){van->start, node[0], node[1]};
    for (int at = 0; at < sub->stop_count * sub->load_count; at++)
        sample.loads[at % sub->load_count] +=
            (double)MAX(sub->deliveries[at], sub->pickups[at]) / sub->stop_count;
    return sample;
}

typedef struct {
    double haul; /* from the depot and back */
    double hop;  /* from one stop to the next */
} MeanLegs;

/* All vans are measured from the depots that serve the stops now, so that only their kinds are compared. */
static MeanLegs mean_legs(const Subproblem *sub, const StopSample *sample, const Van *van, const Table *table)
{
    MeanLegs legs = {0};
    for (const Passage *at = sample->passages; table && at < sample->passages + sample->count; at++) {
        int32_t out = MIN(table_leg(sub, table, at->depot, at->stop), HORIZON);
        int32_t back = MIN(table_leg(sub, table, at->stop, van->end), out);
        legs.haul += HAUL_SHARE * (out + back) / sample->count;
        legs.hop += HOP_SHARE * MIN(table_leg(sub, table, at->stop, at->next), HORIZON) / sample->count;
    }
    return legs;
}

typedef struct {
    double stops, cost;
} FullDay;

static FullDay full_day(const Subproblem *sub, const StopSample *sample, const Van *van)
{
    MeanLegs length = mean_legs(sub, sample, van, van->cost), time = mean_legs(sub, sample, van, van->time);
    double stops = MIN(van->max_stops, sub->stop_count), each = time.hop;
    for (int load = 0; load < sub->load_count; load++)
        if (sample->loads[load] > 0)
            stops = MIN(stops, (double)van->capacity[load] / sample->loads[load]);
    for (int i = 0; i < sample->count; i++)
        each += (double)van->service[sample->passages[i].stop] / sample->count;
    if (van->time && each > 0)
        stops = MIN(stops, (MIN(van->max_duration, van->shift_end - van->shift_start) - time.haul) / each);
    stops = MAX(stops, 1.0);
    return (FullDay){stops, van->fixed + van->length_rate * (length.haul + stops * length.hop) +
                                van->paid_rate * (time.haul + stops * time.hop)};
}

static void steer_the_mix(Subproblem *sub)
{
    StopSample sample = sample_stops(sub);
    if (!sample.count)
        return;
    FullDay *days = ARENA_NEW(sub->arena, FullDay, sub->van_count), used = {0};
    for (int v = 0; v < sub->van_count; v++) {
        days[v] = full_day(sub, &sample, &sub->vans[v]);
        used.stops += sub->vans[v].node_count ? days[v].stops : 0;
        used.cost += sub->vans[v].node_count ? days[v].cost : 0;
    }
    for (int v = 0; v < sub->van_count; v++) {
        Van *van = &sub->vans[v];
        double excess = days[v].cost - days[v].stops * used.cost / used.stops;
        van->thrift += (float)CLAMP(sub->aim.thrift * MIX_WEIGHT * excess, -MOST_DISCOUNT * van->fixed,
                                    (double)van->fixed);
    }
}

void thrift_build(Subproblem *sub)
{
    for (Van *van = sub->vans; van < sub->vans + sub->van_count; van++)
        van->thrift = (float)(sub->aim.thrift * (sub->aim.hasty ? HASTY_THRIFT : THRIFT) * van->fixed);
    /* A day of several trips is too hard to estimate, and a re-plan is to keep its vehicles. */
    if (sub->aim.thrift > 0 && sub->mixed && !sub->uses.trips && !sub->problem->replanning)
        steer_the_mix(sub);
    for (Van *van = sub->vans; van < sub->vans + sub->van_count; van++)
        van->fixed += van->thrift;
}
