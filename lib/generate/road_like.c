/* Distances with the quirks of roads: they differ by direction, and short legs are the least direct. */
#include <stdlib.h>

#include "base/numbers.h"
#include "generate/recipes.h"
#include "model/geometry.h"
#include "model/matrix.h"

/* The way into a place and out of it, as shares of a usual leg. One-way streets make them differ. */
typedef struct {
    double in, out;
} Access;

void recipe_add_roads(Random *random, Problem *problem)
{
    int count = problem->place_count;
    Access *accesses = NEW(Access, count);
    Place *points = NEW(Place, count);
    double usual = 0;
    for (int place = 0; place < count; place++) {
        accesses[place].in = pow(random_unit(random), 3);
        accesses[place].out = pow(random_unit(random), 3);
        points[place] = geometry_point(problem->geometry, problem->places[place]);
        usual += geometry_distance(problem, points, &points[place]) / count / sqrt(count);
    }
    Matrix matrix = matrix_new(count);
    for (int from = 0; from < count; from++)
        for (int to = 0; to < count; to++) {
            double direct = geometry_distance(problem, &points[from], &points[to]);
            double more = sqrt(usual * direct) + usual * (accesses[from].out + accesses[to].in);
            matrix_set(&matrix, (size_t)from * (size_t)count + (size_t)to,
                       round(MIN(direct + more, MOST_ROAD_DETOUR * direct)));
        }
    problem->profiles->matrices[MATRIX_DISTANCE] = matrix;
    free(accesses);
    free(points);
}
