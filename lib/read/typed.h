/* Numbers, units, clock times and positions as people type them. The text must be folded. Private to
 * lib/read. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "model/problem.h"

#define MILE 1609.344
enum { LONGEST_NIGHT = 16 * HOUR }; /* a period across midnight that is longer was meant otherwise */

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

/* Whether the word is a unit of anything, be it one that we cannot read. */
bool typed_is_unit(const char *word);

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

/* Such as 08:00-12:00, 8-12, 1-5pm, 8.30 to 12 or before 12:00. A bound that is not stated is NAN, and the
 * end may be before the start. `unit` is that of bare numbers if the header states one, else 0. */
bool typed_range(const char *text, double unit, Window *range);

/* Seconds for 1h30, 1 h 30 min or 2min 30s; otherwise NAN. */
double typed_duration(const char *text);

/* Degrees for 52.09, 52,09, 52.09 n or 52°5'24"n; otherwise NAN. `axis` is "ns" or "ew". */
double typed_degrees(const char *text, const char *axis);

/* A latitude and then a longitude, unless `reversed`; or a GIS's POINT (5.12 52.09). */
bool typed_position(const char *text, bool reversed, Place *place);

/* For high, normal, low and the like; otherwise NONE. */
int typed_priority(const char *text);
/* 1 for yes, true and the like, 0 for their opposites; otherwise NONE. */
int typed_yes(const char *text);
int typed_available(const char *text); /* likewise, and also from words such as active or maintenance */

/* In days since 1970, by each way to read 01/02/2027. They are equal where there is no doubt, and NONE where
 * the calendar has no such date. */
typedef struct {
    int day_first, month_first;
} TypedDate;

/* Reads the date that the text starts with, such as 2027-01-04, 4/1/27, 4 jan 2027 or monday, january 4th,
 * 2027. Returns its length, or 0. */
size_t typed_date(const char *text, TypedDate *date);
/* That length if a time follows, as in 2031-03-04t08:30 or 4/3/31 8:30; or 0. */
size_t typed_date_length(const char *text);
/* Where the text's first date starts. Without one, that is the text's end, and the length is 0. */
size_t typed_find_date(const char *text, size_t *length, TypedDate *date);

/* A bit for each weekday, from Sunday, in mon-fri or tue, thu and sat; 0 for any other text. */
enum { EVERY_WEEKDAY = 0x7f };
unsigned typed_weekdays(const char *text);
