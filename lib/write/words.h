/* Figures as text. Each function returns its text by value: printf("%s", say_clock(problem, time).text). */
#pragma once

#include "model/problem.h"

typedef struct {
    char text[48];
} Word;

/* For files: up to `decimals` (0 to 9) places, without trailing zeros or digits that are only noise. */
Word say_decimal(double value, int decimals);
Word say_number(double value); /* about twelve significant digits, and never an exponent */

/* For people. A VRPLIB problem has no units, so its times and distances are plain figures. */
Word say_figure(double value);                       /* two decimals; more for a value below 1 */
Word say_cost(double value);                         /* the same with both decimals, for a column of money */
Word say_total(double value);                        /* as a cost, unless it is whole */
Word say_clock(const Problem *problem, double time); /* 08:05, 25:30, or 2024-03-01 08:05 in UTC */
Word say_duration(const Problem *problem, double time);   /* 40 s, 12 min, 1 h 05 min */
Word say_distance(const Problem *problem, double length); /* 350 m, 12.4 km */

static inline const char *plural(int count)
{
    return count == 1 ? "" : "s";
}

/* sprintf into the arena. */
const char *words_print(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
