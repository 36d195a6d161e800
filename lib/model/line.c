#include "model/line.h"

#include <stdlib.h>

/* Douglas and Peucker's method. `ends` holds the points that are kept, and not yet passed. */
int line_simplify(Point *points, int count, double metres)
{
    if (count < 3)
        return count;
    LIST(int) ends = {0};
    PUSH(ends, count - 1);
    int kept = 1;
    for (int start = 0; ends.count;) {
        int end = ends.items[ends.count - 1], worst = NONE;
        Plane plane = plane_at(points[kept - 1]);
        double most = metres, off;
        for (int i = start + 1; i < end; i++) {
            plane.origin = points[i];
            segment_foot(plane_place(plane, points[kept - 1]), plane_place(plane, points[end]), &off);
            if (off > most) {
                most = off;
                worst = i;
            }
        }
        if (worst == NONE)
            points[kept++] = points[start = ends.items[--ends.count]];
        else
            PUSH(ends, worst);
    }
    free(ends.items);
    return kept;
}

/* Five bits a character, the lowest first. The sign is the number's lowest bit. */
enum { BITS = 5, MORE = 1 << BITS, FIRST_CHARACTER = 63, LONGEST_NUMBER = 7 };

static char *encode_number(char *at, long number)
{
    long rest = number < 0 ? -2 * number - 1 : 2 * number;
    for (; rest >= MORE; rest /= MORE)
        *at++ = (char)(FIRST_CHARACTER + MORE + rest % MORE);
    *at++ = (char)(FIRST_CHARACTER + rest);
    return at;
}

char *line_encode(const Point *points, int count)
{
    char *text = NEW(char, 2 * LONGEST_NUMBER * (size_t)count + 1), *at = text;
    long x = 0, y = 0;
    for (int i = 0; i < count; i++) {
        long east = lround(points[i].x / 100.0) - x, north = lround(points[i].y / 100.0) - y;
        at = encode_number(encode_number(at, north), east);
        x += east;
        y += north;
    }
    return text;
}

static bool decode_number(const char **at, int64_t *sum)
{
    int64_t number = 0;
    for (int shift = 0; shift < BITS * LONGEST_NUMBER; shift += BITS) {
        int digit = **at - FIRST_CHARACTER;
        if (digit < 0 || digit >= 2 * MORE)
            return false;
        ++*at;
        number += (int64_t)(digit % MORE) << shift;
        if (digit < MORE)
            return llabs(*sum += number % 2 ? -(number + 1) / 2 : number / 2) <= 180000000;
    }
    return false;
}

bool line_decode(const char *text, Line *line)
{
    for (int64_t x = 0, y = 0; *text;) {
        if (!decode_number(&text, &y) || !decode_number(&text, &x))
            return false;
        PUSH(*line, (Point){(int32_t)(10 * x), (int32_t)(10 * y)});
    }
    return true;
}
