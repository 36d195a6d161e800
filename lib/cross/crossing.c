#include "cross/crossing.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "model/travel.h"

static float *new_by_cut(Crossing *crossing, int t)
{
    int width = whole_lanes(crossing->tours[t].size + 1);
    float *values = ARENA_NEW(&crossing->arena, float, width);
    for (int cut = 0; cut < width; cut++)
        values[cut] = INFINITY;
    return values;
}

static Ticks time_at(const Problem *problem, int type, int visit)
{
    return visit == RELOAD ? problem->exact->types[type].reload_time
                           : route_task(problem, problem->types[type].crew, visit).service;
}

/* Fills in how the visits of tour `along` count for the vehicle of tour `t`, which may be the same one. */
static void time_visits(Crossing *crossing, int t, int along)
{
    const Tour *tour = &crossing->tours[along];
    int type = crossing->tours[t].type;
    Leg *legs = NEW(Leg, tour->count + 1);
    Ticks *leave = NEW(Ticks, tour->count + 1); /* the start and each visit */
    travel_legs(tour->problem, type, tour->places, tour->count + 1, legs);
    for (int i = 0; i < tour->count; i++)
        leave[i + 1] = leave[i] + legs[i].time + time_at(tour->problem, type, tour->visits[i]);
    Ticks total = leave[tour->count] + legs[tour->count].time;
    crossing->tolerance = MAX(crossing->tolerance, 1e-6F * (float)total);

    float *head = crossing->head[t].by_cut[along] = new_by_cut(crossing, along);
    float *tail = crossing->tail[t].by_cut[along] = new_by_cut(crossing, along);
    for (int cut = 0, i = tour->first; cut <= tour->size; cut++, i++) {
        Ticks arrive = leave[i] + legs[i].time;
        if (along == t) {
            head[cut] = (float)leave[i];
            tail[cut] = (float)(total - arrive);
            crossing->removed[t][cut] = (float)legs[i].time;
        } else {
            head[cut] = cut < tour->size ? (float)-arrive : INFINITY;
            tail[cut] = cut > 0 ? (float)leave[i] : INFINITY;
        }
    }
    free(legs);
    free(leave);
}

/* The legs from before a cut of tour `from` to after a cut of the other, for the vehicle of tour `t`. */
static float *new_legs(const Tour tours[2], int from, int t)
{
    PlaceList rows = {tour_stretch_places(&tours[0]) + from, tours[0].size + 1};
    PlaceList columns = {tour_stretch_places(&tours[1]) + !from, tours[1].size + 1};
    return times_table(tours->problem, tours[t].type, rows, columns, from);
}

static bool drive_alike(const Tour tours[2])
{
    return types_drive_alike(&tours->problem->types[tours[0].type], &tours->problem->types[tours[1].type]);
}

static double delivered(const Tour *tour, int load, int from, int to)
{
    Load sum = 0;
    for (int i = from; i < to; i++)
        if (tour->visits[i] != RELOAD)
            sum += tour->problem->exact->deliveries[tour->visits[i] * tour->problem->load_count + load];
    return (double)sum;
}

static double hard_capacity(const Tour *tour, int load)
{
    const ExactType *type = &tour->problem->exact->types[tour->type];
    return type->overload_cost[load] == HARD ? (double)type->capacity[load] : INFINITY;
}

/* NONE if no hard capacity limits anything. */
static int tightest_load(const Tour tours[2])
{
    int tightest = NONE;
    double fullest = 0;
    for (int load = 0; load < tours->problem->load_count; load++) {
        double both =
            delivered(&tours[0], load, 0, tours[0].count) + delivered(&tours[1], load, 0, tours[1].count);
        double fill = both / (1 + MIN(hard_capacity(&tours[0], load), hard_capacity(&tours[1], load)));
        if (fill > fullest) {
            fullest = fill;
            tightest = load;
        }
    }
    return tightest;
}

static void weigh_trips(Crossing *crossing, int t, int load)
{
    const Tour *tour = &crossing->tours[t];
    TripCut *cuts = ARENA_NEW(&crossing->arena, TripCut, tour->count + 1);
    for (int first = 0, end = 0, trip = 0; end <= tour->count; end++) {
        if (end < tour->count && tour->visits[end] != RELOAD)
            continue;
        double before = 0, total = delivered(tour, load, first, end);
        for (int cut = first; cut <= end; cut++) {
            cuts[cut] = (TripCut){trip, (float)before, (float)(total - before)};
            before += delivered(tour, load, cut, MIN(cut + 1, end));
        }
        first = end + 1;
        trip++;
    }
    crossing->trip_cuts[t] = cuts + tour->first;
    crossing->trip_capacity[t] = (float)hard_capacity(tour, load);
}

static void weigh_visits(Crossing *crossing)
{
    int load = tightest_load(crossing->tours);
    double both = 0;
    for (int t = 0; t < 2; t++) {
        const Tour *tour = &crossing->tours[t];
        crossing->load[t] = ARENA_NEW(&crossing->arena, float, whole_lanes(tour->size + 1));
        crossing->room[t] = INFINITY;
        if (load == NONE)
            continue;
        if (tour->problem->exact->uses.trips) {
            weigh_trips(crossing, t, load);
            continue;
        }
        double before = 0, total = delivered(tour, load, 0, tour->count);
        for (int cut = 1; cut <= tour->size; cut++) {
            before += delivered(tour, load, tour->first + cut - 1, tour->first + cut);
            crossing->load[t][cut] = (float)before;
        }
        crossing->room[t] = (float)(hard_capacity(tour, load) - total);
        both += total;
    }
    for (int t = 0; t < 2; t++) /* rounding must not rule out a full vehicle */
        crossing->room[t] += (float)(1e-6 * both);
}

Crossing crossing_open(const Tour tours[2])
{
    Crossing crossing = {.tours = tours, .stride = whole_lanes(tours[1].size + 1)};
    for (int t = 0; t < 2; t++) {
        crossing.removed[t] = new_by_cut(&crossing, t);
        time_visits(&crossing, t, t);
        time_visits(&crossing, t, !t);
        crossing.tail[t].legs = new_legs(tours, !t, t);
    }
    for (int t = 0; t < 2; t++)
        crossing.head[t].legs = drive_alike(tours) ? crossing.tail[!t].legs : new_legs(tours, t, t);
    weigh_visits(&crossing);
    return crossing;
}

void crossing_free(Crossing *crossing)
{
    for (int t = 0; t < 2; t++)
        if (crossing->head[t].legs != crossing->tail[!t].legs)
            free(crossing->head[t].legs);
    free(crossing->tail[0].legs);
    free(crossing->tail[1].legs);
    arena_free(&crossing->arena);
}

float crossing_remainder(const Crossing *crossing, int t, int start, int end)
{
    const Tour *tour = &crossing->tours[t];
    if (end - start == tour->count)
        return 0;
    const int *places = tour_stretch_places(tour);
    Leg leg = travel_leg(tour->problem, tour->type, places[start], places[end + 1]);
    return leg.unreachable ? INFINITY : crossing_remainder_floor(crossing, t, start, end) + (float)leg.time;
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

bool exchange_apply(Pricer *pricer, const Tour tours[2], Exchange exchange, Tour results[2])
{
    const int *start = exchange.start.cut, *end = exchange.end.cut;
    for (int t = 0; t < 2; t++)
        results[t] = tour_replace(pricer, &tours[t], start[t], end[t],
                                  tours[!t].visits + tours[!t].first + start[!t], end[!t] - start[!t]);
    return !results[0].price.broken && !results[1].price.broken;
}

Ticks tours_makespan(const Tour tours[2])
{
    return MAX(tours[0].price.duration, tours[1].price.duration);
}
