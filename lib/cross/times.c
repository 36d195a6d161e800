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

/* In double precision, so that a length rounds as it does in the model. */
VECTORISED static void straight_row(float *restrict row, const Place *from, const double *restrict x,
                                    const double *restrict y, int width, bool rounded, double pace)
{
    double from_x = from->x, from_y = from->y;
    for (int at = 0; at < width; at += LANES, row += LANES, x += LANES, y += LANES)
        for (int lane = 0; lane < LANES; lane++) {
            double dx = x[lane] - from_x, dy = y[lane] - from_y, length = sqrt(dx * dx + dy * dy);
            row[lane] = (float)(pace * (rounded ? floor(length + 0.5) : length));
        }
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
    double pace = problem->stretch * problem->exact->scales.length * problem->exact->types[type].pace;
    for (const int *place = rows.places; place < rows.places + rows.count; place++, row += width) {
        bool straight = drives_straight(problem, type) && is_on_plane(problem, *place);
        if (straight)
            straight_row(row, &problem->places[*place], x, y, width, problem->rounding == ROUNDING_NINT,
                         pace);
        for (int i = 0; i < (straight ? odd_count : columns.count); i++) {
            int c = straight ? odd[i] : i;
            row[c] = leg_time(problem, type, *place, columns.places[c], inward);
        }
    }
    free(x);
    free(odd);
    return table;
}
