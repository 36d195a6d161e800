#include "model/shapes.h"

#include <stdlib.h>

#include "base/numbers.h"

Span shapes_add_line(Shapes *shapes, const Point *points, int count, double tolerance)
{
    Span span = {shapes->points.count, 0};
    for (int i = 0; i < count; i++)
        PUSH(shapes->points, points[i]);
    if (count)
        span.count = line_simplify(shapes->points.items + span.first, count, tolerance);
    shapes->points.count = span.first + span.count;
    return span;
}

static int by_places(const void *left, const void *right)
{
    const LegShape *a = left, *b = right;
    return a->profile != b->profile ? COMPARE(a->profile, b->profile)
           : a->from != b->from     ? COMPARE(a->from, b->from)
                                    : COMPARE(a->to, b->to);
}

void shapes_sort(Shapes *shapes)
{
    if (shapes->legs.count)
        qsort(shapes->legs.items, (size_t)shapes->legs.count, sizeof(LegShape), by_places);
}

Span shapes_leg(const Shapes *shapes, int profile, int from, int to)
{
    LegShape wanted = {profile, from, .to = to};
    const LegShape *leg = shapes->legs.count ? bsearch(&wanted, shapes->legs.items,
                                                       (size_t)shapes->legs.count, sizeof wanted, by_places)
                                             : NULL;
    return leg ? leg->points : (Span){0};
}

void shapes_free(Shapes *shapes)
{
    free(shapes->legs.items);
    free(shapes->features.items);
    free(shapes->points.items);
    arena_free(&shapes->names);
    *shapes = (Shapes){0};
}
