#include "cross/times.h"

#include <stdlib.h>

#include "model/travel.h"

static bool drives_straight(const Problem *problem, int type)
{
    const Matrix *matrices = problem->profiles[problem->types[type].profile].matrices;
    return problem->geometry == GEOMETRY_EUCLID && !matrices[MATRIX_DISTANCE].present &&
           !matrices[MATRIX_DURATION].present && !matrices[MATRIX_COST].present &&
           (problem->rounding == ROUNDING_EXACT || problem->rounding == ROUNDING_NINT);
}

static bool is_on_plane(const Problem *problem, int place)
{
    return place >= 0 && !isnan(problem->places[place].x) && problem->places[place].z == 0;
}

static inline double square_distance(Place from, double x, double y)
{
    return (x - from.x) * (x - from.x) + (y - from.y) * (y - from.y);
}

/* A length that is rounded needs double precision, to round as it does in the model. */
VECTORISED static void straight_row(float *restrict row, Place from, const double *restrict x,
                                    const double *restrict y, int count, bool rounded, float pace)
{
    int width = whole_lanes(count);
    if (rounded)
        for (int c = 0; c < width; c++)
            row[c] = pace * (float)floor(sqrt(square_distance(from, x[c], y[c])) + 0.5);
    else
        for (int c = 0; c < width; c++)
            row[c] = pace * sqrtf((float)square_distance(from, x[c], y[c]));
}

static float leg_time(const Problem *problem, int type, int row, int column, bool inward)
{
    Leg leg = inward ? travel_leg(problem, type, column, row) : travel_leg(problem, type, row, column);
    return leg.unreachable ? INFINITY : (float)leg.time;
}

float *times_table(const Problem *problem, int type, PlaceList rows, PlaceList columns, bool inward)
{
    int width = whole_lanes(columns.count), odd_count = 0;
    float *table = NEW(float, rows.count *width), *row = table;
    double *x = NEW(double, 2 * width), *y = x + width;
    int *odd = NEW(int, columns.count); /* the columns that the straight pass gets wrong */
    for (int c = 0; c < columns.count; c++) {
        if (is_on_plane(problem, columns.places[c])) {
            x[c] = problem->places[columns.places[c]].x;
            y[c] = problem->places[columns.places[c]].y;
        } else
            odd[odd_count++] = c;
    }
    float pace = (float)(problem->stretch * problem->exact->scales.length * problem->exact->types[type].pace);
    for (const int *place = rows.places; place < rows.places + rows.count; place++, row += width) {
        bool straight = drives_straight(problem, type) && is_on_plane(problem, *place);
        if (straight)
            straight_row(row, problem->places[*place], x, y, columns.count,
                         problem->rounding == ROUNDING_NINT, pace);
        for (int i = 0; i < (straight ? odd_count : columns.count); i++) {
            int c = straight ? odd[i] : i;
            row[c] = leg_time(problem, type, *place, columns.places[c], inward);
        }
    }
    free(x);
    free(odd);
    return table;
}
