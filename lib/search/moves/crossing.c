#include "search/moves/crossing.h"

/* The node before each cut of tour `t`. The one after the cut follows it. */
static const int32_t *cut_nodes(const Crossing *crossing, int t)
{
    return crossing->stretches[t].tour->nodes + crossing->stretches[t].from;
}

/* Under a soft maximum of the durations, a van's costs are its driving times. */
static const Table *times_of(const Crossing *crossing, int t)
{
    return crossing->sub.vans[t].cost;
}

static float as_time(int32_t leg)
{
    return leg < BARRED ? (float)leg : INFINITY;
}

static float *new_by_cut(const Crossing *crossing, int t, float value)
{
    int width = whole_lanes(crossing->sizes[t] + 1);
    float *values = ARENA_NEW(crossing->sub.arena, float, width);
    for (int cut = 0; cut < width; cut++)
        values[cut] = value;
    return values;
}

static Stretch open_stretch(const Subproblem *sub, const Van *van)
{
    Tour *tour = tour_new(sub, van);
    tour_splice(tour, 1, 1, van->nodes, van->node_count);
    tour_refresh(sub, tour);
    const int32_t *after = tour->nodes + 1; /* each edge */
    int from = 0;
    while (from < tour->count && after[from] >= sub->stop_count)
        from++;
    int to = from;
    while (to < tour->count && (after[to] < sub->stop_count || after[to] >= sub->first_reload))
        to++;
    return (Stretch){tour, from, to};
}

/* Fills in how the visits of tour `along` count for the vehicle of tour `t`, which may be the same one.
 * Returns the time that it would take for that whole tour. */
static float time_visits(Crossing *crossing, int t, int along)
{
    const Subproblem *sub = &crossing->sub;
    Stretch stretch = crossing->stretches[along];
    const int32_t *nodes = stretch.tour->nodes;
    int last = stretch.tour->count, size = crossing->sizes[along];
    int64_t *arrive = ARENA_NEW(sub->arena, int64_t, last + 2),
            *leave = ARENA_NEW(sub->arena, int64_t, last + 2);
    for (int i = 0; i <= last; i++) {
        int32_t leg = table_leg(sub, times_of(crossing, t), nodes[i], nodes[i + 1]);
        arrive[i + 1] = leave[i] + (leg < BARRED ? leg : 0);
        leave[i + 1] = arrive[i + 1] + sub->vans[t].service[nodes[i + 1]];
    }
    float *head = crossing->head[t].by_cut[along] = new_by_cut(crossing, along, INFINITY);
    float *tail = crossing->tail[t].by_cut[along] = new_by_cut(crossing, along, INFINITY);
    for (int cut = 0, i = stretch.from; cut <= size; cut++, i++) {
        if (along == t) {
            head[cut] = (float)leave[i];
            tail[cut] = (float)(arrive[last + 1] - arrive[i + 1]);
            crossing->removed[t][cut] = (float)(arrive[i + 1] - leave[i]);
        } else {
            head[cut] = cut < size ? (float)-arrive[i + 1] : INFINITY;
            tail[cut] = cut > 0 ? (float)leave[i] : INFINITY;
        }
    }
    crossing->tolerance = MAX(crossing->tolerance, 1e-6F * (float)arrive[last + 1]);
    return last ? (float)arrive[last + 1] : 0;
}

/* The legs from before a cut of tour `from` to after a cut of the other, for the vehicle of tour `t`. */
static float *new_legs(const Crossing *crossing, int from, int t)
{
    const Subproblem *sub = &crossing->sub;
    const Table *times = times_of(crossing, t);
    const int32_t *rows = cut_nodes(crossing, 0) + from, *columns = cut_nodes(crossing, 1) + !from;
    float *legs = ARENA_NEW(sub->arena, float, (crossing->sizes[0] + 1) * crossing->stride);
    for (int r = 0; r <= crossing->sizes[0]; r++) {
        /* The legs into a stop have a row of their own; those into any other node are a column. */
        bool by_row = !from || rows[r] < sub->stop_count;
        const int32_t *cells =
            by_row ? table_row(sub, from ? times->to : times->from, rows[r]) : times->from + rows[r];
        for (int c = 0, step = by_row ? 1 : sub->stride; c <= crossing->sizes[1]; c++)
            legs[r * crossing->stride + c] = as_time(cells[columns[c] * step]);
    }
    return legs;
}

/* At the positions from `first` to `last` of tour `t`. */
static double delivered(const Crossing *crossing, int t, int load, int first, int last)
{
    const Subproblem *sub = &crossing->sub;
    Load sum = 0;
    for (int i = first; i <= last; i++)
        sum += sub->deliveries[crossing->stretches[t].tour->nodes[i] * sub->load_count + load];
    return (double)sum;
}

static double tour_load(const Crossing *crossing, int t, int load)
{
    return delivered(crossing, t, load, 1, crossing->stretches[t].tour->count);
}

static double hard_capacity(const Van *van, int load)
{
    return van->overload_rate[load] == INFINITY ? (double)van->capacity[load] : INFINITY;
}

/* NONE if no hard capacity limits anything. */
static int tightest_load(const Crossing *crossing)
{
    const Van *vans = crossing->sub.vans;
    int tightest = NONE;
    double fullest = 0;
    for (int load = 0; load < crossing->sub.load_count; load++) {
        double fill = (tour_load(crossing, 0, load) + tour_load(crossing, 1, load)) /
                      (1 + MIN(hard_capacity(&vans[0], load), hard_capacity(&vans[1], load)));
        if (fill > fullest) {
            fullest = fill;
            tightest = load;
        }
    }
    return tightest;
}

static void weigh_trips(Crossing *crossing, int t, int load)
{
    const Tour *tour = crossing->stretches[t].tour;
    TripCut *cuts = ARENA_NEW(crossing->sub.arena, TripCut, tour->count + 1);
    for (int k = 0; k < tour->trip_count; k++) {
        const Trip *trip = &tour->trips[k];
        double before = 0, total = delivered(crossing, t, load, trip->first, trip->end);
        for (int edge = trip->first; edge < trip->end; edge++) {
            before += delivered(crossing, t, load, edge, edge);
            cuts[edge] = (TripCut){k, (float)before, (float)(total - before)};
        }
    }
    crossing->trip_cuts[t] = cuts + crossing->stretches[t].from;
    crossing->trip_capacity[t] = (float)hard_capacity(tour->van, load);
}

static void weigh_visits(Crossing *crossing, int t, int load)
{
    const Van *vans = crossing->sub.vans;
    crossing->load[t] = new_by_cut(crossing, t, 0);
    crossing->room[t] = INFINITY;
    if (load == NONE)
        return;
    if (vans[0].max_trips > 1 || vans[1].max_trips > 1) {
        weigh_trips(crossing, t, load);
        return;
    }
    double before = 0, own = tour_load(crossing, t, load);
    for (int cut = 1, from = crossing->stretches[t].from; cut <= crossing->sizes[t]; cut++) {
        before += delivered(crossing, t, load, from + cut, from + cut);
        crossing->load[t][cut] = (float)before;
    }
    double slack =
        1e-6 * (own + tour_load(crossing, !t, load)); /* rounding must not rule out a full vehicle */
    crossing->room[t] = (float)(hard_capacity(&vans[t], load) - own + slack);
}

/* Writes the tour to results[t]. ENDLESS if it breaks a rule. */
static Ticks exact_duration(Crossing *crossing, int t, const Tour *tour)
{
    Route *route = &crossing->results[t];
    route->count = subproblem_visits(&crossing->sub, tour->nodes + 1, tour->count, route->visits);
    Price price = route_price(crossing->pricer, route->vehicle, route->visits, route->count);
    return price.broken ? ENDLESS : price.duration;
}

Crossing *crossing_open(Arena *arena, const Problem *problem, const Plan *plan, const Neighbourhood *part)
{
    Crossing *crossing = ARENA_NEW(arena, Crossing, 1);
    Subproblem *sub = &crossing->sub;
    *sub = subproblem_new(arena, problem, plan, part, (Aim){.sharpness = 1, .makespan = ENDLESS}, false);
    crossing->pricer = pricer_new(problem);
    for (const Route *route = plan->routes; route < plan->routes + plan->route_count; route++)
        if (route->vehicle == part->vehicles[0] || route->vehicle == part->vehicles[1])
            crossing->visit_count += route->count;
    for (int t = 0; t < 2; t++) {
        crossing->stretches[t] = open_stretch(sub, &sub->vans[t]);
        crossing->sizes[t] = crossing->stretches[t].to - crossing->stretches[t].from;
        crossing->trials[t] = tour_new(sub, &sub->vans[t]);
        crossing->results[t] =
            (Route){part->vehicles[t], .visits = ARENA_NEW(arena, int, crossing->visit_count)};
    }
    crossing->stride = whole_lanes(crossing->sizes[1] + 1);
    for (int t = 0, load = tightest_load(crossing); t < 2; t++) {
        Ticks exact = exact_duration(crossing, t, crossing->stretches[t].tour);
        crossing->makespan = MAX(crossing->makespan, exact);
        crossing->removed[t] = new_by_cut(crossing, t, INFINITY);
        /* The tables' legs are rounded up, which must not hide a small gain. */
        float rounded = time_visits(crossing, t, t);
        crossing->durations[t] = MAX(rounded, (float)((double)exact / sub->time_unit));
        time_visits(crossing, t, !t);
        crossing->tail[t].legs = new_legs(crossing, !t, t);
        weigh_visits(crossing, t, load);
    }
    bool alike = times_of(crossing, 0) == times_of(crossing, 1);
    for (int t = 0; t < 2; t++)
        crossing->head[t].legs = alike ? crossing->tail[!t].legs : new_legs(crossing, t, t);
    return crossing;
}

void crossing_close(Crossing *crossing)
{
    pricer_free(crossing->pricer);
}

float crossing_remainder(const Crossing *crossing, int t, int start, int end)
{
    if (end - start == crossing->stretches[t].tour->count)
        return 0;
    const int32_t *nodes = cut_nodes(crossing, t);
    return crossing_remainder_floor(crossing, t, start, end) +
           as_time(table_leg(&crossing->sub, times_of(crossing, t), nodes[start], nodes[end + 1]));
}

/* Whether a trip of tour `t` gets too full where the exchange joins it to the other's visits. */
static bool overfills_trip(const Crossing *crossing, Exchange exchange, int t)
{
    const TripCut *own = crossing->trip_cuts[t], *other = crossing->trip_cuts[!t];
    TripCut first = other[exchange.start.cut[!t]], last = other[exchange.end.cut[!t]];
    float head = own[exchange.start.cut[t]].before, tail = own[exchange.end.cut[t]].after;
    float fullest = first.trip == last.trip ? head + (last.before - first.before) + tail
                                            : MAX(head + first.after, last.before + tail);
    /* Rounding must not rule out a full vehicle. */
    return fullest > crossing->trip_capacity[t] + 1e-6F * (fullest + last.before);
}

float crossing_duration(const Crossing *crossing, Exchange exchange, int t)
{
    const int *start = exchange.start.cut, *end = exchange.end.cut;
    if (crossing->trip_cuts[t] && overfills_trip(crossing, exchange, t))
        return INFINITY;
    if (start[!t] == end[!t])
        return crossing_remainder(crossing, t, start[t], end[t]);
    const float *own = crossing->load[t], *other = crossing->load[!t];
    if (other[end[!t]] - other[start[!t]] - (own[end[t]] - own[start[t]]) > crossing->room[t])
        return INFINITY;
    return crossing_at(crossing, &crossing->head[t], exchange.start) +
           crossing_at(crossing, &crossing->tail[t], exchange.end);
}

Ticks crossing_price(Crossing *crossing, Exchange exchange)
{
    Stretch given[2];
    for (int t = 0; t < 2; t++) {
        int from = crossing->stretches[t].from;
        tour_copy(&crossing->sub, crossing->trials[t], crossing->stretches[t].tour);
        given[t] = (Stretch){crossing->trials[t], from + exchange.start.cut[t], from + exchange.end.cut[t]};
    }
    stretch_exchange(given[0], given[1], crossing->results[0].visits); /* as scratch, before it is written */
    Ticks makespan = 0;
    for (int t = 0; t < 2 && makespan < ENDLESS; t++) {
        tour_refresh(&crossing->sub, crossing->trials[t]);
        Ticks duration = exact_duration(crossing, t, crossing->trials[t]);
        makespan = MAX(makespan, duration);
    }
    return makespan;
}
