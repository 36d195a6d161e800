/* Figures as text. Each function returns its text by value: printf("%s", say_clock(problem, time).text). */
#pragma once

#include "base/text.h"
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
Word say_clock(const Problem *problem, double time); /* 08:05, 25:30; 2027-01-04 08:05 with dates */
Word say_duration(const Problem *problem, double time);   /* 40 s, 12 min, 1 h 05 min */
Word say_distance(const Problem *problem, double length); /* 350 m, 12.4 km */

/* For a problem with dates. A day counts from Problem.first_day, as VehicleType.day does. */
Word say_date(const Problem *problem, int day); /* 2027-01-04; "" without dates */
Word say_day(const Problem *problem, int day);  /* Mon 2027-01-04; "" without dates */
/* Under a heading that names the day: as say_clock, but only a time on another day has its date. */
Word say_clock_on(const Problem *problem, int day, double time);

static inline const char *plural(int count)
{
    return count == 1 ? "" : "s";
}

/* Its id, or "van on 2027-01-04" in a problem with dates. */
const char *words_vehicle(Arena *arena, const Problem *problem, int vehicle);
