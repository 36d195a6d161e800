#include "model/travel.h"

#include <string.h>

#include "base/vectorised.h"

/* What the legs of one vehicle type are made from. */
typedef struct {
    const Problem *problem;
    const ExactType *type;
    const uint32_t *distances, *durations, *tolls;
} Roads;

static inline Roads roads_of(const Problem *problem, int type)
{
    const Matrix *matrices = problem->profiles[problem->types[type].profile].matrices;
    return (Roads){problem, &problem->exact->types[type], matrices[MATRIX_DISTANCE].cells,
                   matrices[MATRIX_DURATION].cells, matrices[MATRIX_COST].cells};
}

static inline __attribute__((always_inline)) Leg leg_between(const Roads *roads, int from, int to)
{
    const Problem *problem = roads->problem;
    const Exact *exact = problem->exact;
    size_t at = (size_t)from * (size_t)problem->place_count + (size_t)to;
    uint32_t distance = roads->distances ? roads->distances[at] : 0;
    uint32_t duration = roads->durations ? roads->durations[at] : 0,
             toll = roads->tolls ? roads->tolls[at] : 0;
    if (distance == UNREACHABLE || duration == UNREACHABLE || toll == UNREACHABLE)
        return (Leg){.unreachable = true};
    double length = roads->distances ? distance * roads->type->cell_length
                                     : exact->scales.length * geometry_distance(problem, &exact->points[from],
                                                                                &exact->points[to]);
    Leg leg = {.distance = (Length)(length + 0.5), .toll = toll};
    double way = roads->durations ? duration : (double)leg.distance;
    if (roads->type->slow_length > 0)
        way += sqrt(roads->type->slow_length * way);
    /* Down, so that legs of a third of an hour still add up to no more than an hour; the factor undoes the
     * error of the product itself. */
    leg.time = (Ticks)(way * roads->type->pace * (1 + 1e-15));
    return leg;
}

int travel_end(const Problem *problem, int type, int last)
{
    int end = problem->types[type].end;
    if (end != ANY_DEPOT)
        return end;
    if (last < 0)
        return NONE;
    Roads roads = roads_of(problem, type);
    double least = INFINITY;
    Ticks quickest = ENDLESS;
    end = problem->exact->depot_count ? problem->exact->depots[0] : NONE;
    for (int i = 0; i < problem->exact->depot_count; i++) {
        Leg leg = leg_between(&roads, last, problem->exact->depots[i]);
        double cost = travel_cost(problem, type, leg) + roads.type->rates[TERM_PAID] * (double)leg.time;
        if (!leg.unreachable && (cost < least || (cost == least && leg.time < quickest))) {
            least = cost;
            quickest = leg.time;
            end = problem->exact->depots[i];
        }
    }
    return end;
}

void travel_legs(const Problem *problem, int type, const int *places, int count, Leg *legs)
{
    Roads roads = roads_of(problem, type);
    for (int i = 0; i < count; i++) {
        int from = places[i],
            to = places[i + 1] == ANY_DEPOT ? travel_end(problem, type, from) : places[i + 1];
        legs[i] = from < 0 || to < 0 ? (Leg){0} : leg_between(&roads, from, to);
    }
}

Leg travel_leg(const Problem *problem, int type, int from, int to)
{
    Leg leg;
    travel_legs(problem, type, (int[]){from, to}, 1, &leg);
    return leg;
}

static void add_cells(double *row, const uint32_t *cells, const Points *to, double weight)
{
    for (int i = 0; i < to->count; i++) {
        uint32_t cell = cells[to->places[i]];
        row[i] += cell == UNREACHABLE ? INFINITY : weight * cell;
    }
}

VECTORISED static void add_roots(double *row, int count, double weight)
{
    for (int i = 0; i < count; i++)
        row[i] += weight * sqrt(row[i]);
}

double travel_row(const Problem *problem, int type, int from, const Points *to, const double weights[3],
                  double *row)
{
    Roads roads = roads_of(problem, type);
    double per_cell = weights[1] * roads.type->pace,
           per_length = weights[0] + (roads.durations ? 0 : per_cell);
    bool measured = from >= 0 && !roads.distances && per_length > 0;
    double factor = measured ? per_length * problem->exact->scales.length : 1;
    if (measured)
        geometry_row(problem, from, to, row);
    else
        memset(row, 0, (size_t)to->count * sizeof *row);
    if (from < 0)
        return factor;
    if (roads.type->slow_length > 0 && per_cell > 0)
        add_roots(row, to->count, per_cell / per_length * sqrt(problem->types[type].slow_length));
    size_t at = (size_t)from * (size_t)problem->place_count;
    if (roads.distances)
        add_cells(row, roads.distances + at, to, per_length * roads.type->cell_length);
    if (roads.durations)
        add_cells(row, roads.durations + at, to, per_cell / factor);
    if (roads.tolls)
        add_cells(row, roads.tolls + at, to, weights[2] / factor);
    return factor;
}

double travel_cost(const Problem *problem, int type, Leg leg)
{
    const double *rates = problem->exact->types[type].rates;
    return rates[TERM_DISTANCE] * (double)leg.distance + rates[TERM_DRIVING] * (double)leg.time +
           rates[TERM_TRAVEL] * (double)leg.toll;
}
