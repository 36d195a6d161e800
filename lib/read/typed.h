/* Numbers, units and clock times as people type them. The text must be folded. Private to lib/read. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MINUTE = 60, HOUR = 3600, DAY = 24 * HOUR, KILOMETRE = 1000 };

typedef enum {
    MEASURE_TEXT,
    MEASURE_CLOCK,
    MEASURE_PLAIN, /* the first that is a number */
    MEASURE_DEGREES,
    MEASURE_LENGTH,
    MEASURE_TIME,
    MEASURE_SPEED,
    MEASURE_MONEY,
} Measure;

/* The unit's size in metres and seconds, or 0 if the measure has no such unit. */
double typed_unit(Measure measure, const char *word);

typedef struct {
    double value;
    char mark;        /* '.' or ',' if the number shows which of them marks decimals, else 0 */
    char doubt;       /* the mark in 1,234 or 1.234; `value` takes it for the decimal one */
    const char *unit; /* the rest of the text */
} TypedNumber;

/* Such as 12, -1,5, 1 234,5, 1,234.5 kg or $3. */
bool typed_number(const char *text, TypedNumber *number);

/* Seconds from midnight for 8:30, 08:30:15, 8h30, 8:30 pm, 8am or 25:30; otherwise NAN. */
double typed_clock(const char *text);

/* The length of the date that the text starts with, as in 2031-03-04T08:30 or 4/3/31 8:30; or 0. */
size_t typed_date_length(const char *text);
