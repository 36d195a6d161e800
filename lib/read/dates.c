/* Dates as people type them. See typed.h. */
#include <ctype.h>
#include <time.h>

#include "base/decimal.h"
#include "base/text.h"
#include "read/typed.h"

static const char *const MONTHS[] = {"january", "february", "march",     "april",   "may",      "june",
                                     "july",    "august",   "september", "october", "november", "december"};
static const char *const WEEKDAYS[] = {"sunday",   "monday", "tuesday", "wednesday",
                                       "thursday", "friday", "saturday"};

/* Skips one of the names, or three or more of its letters, and returns its index; or NONE. */
static int skip_name(const char **at, const char *const *names, int count)
{
    size_t length = 0;
    while (islower((unsigned char)(*at)[length]))
        length++;
    for (int i = 0; length >= 3 && i < count; i++)
        if (strncmp(*at, names[i], length) == 0) {
            *at += length;
            return i;
        }
    return NONE;
}

/* A year, a month or a day. */
typedef struct {
    int value;
    int digits; /* 0 for a month's name */
} Part;

static bool skip_part(const char **at, Part *part)
{
    int month = skip_name(at, MONTHS, COUNT_OF(MONTHS));
    *part = (Part){month + 1, 0};
    for (; month == NONE && is_digit(**at) && part->digits <= 8; ++*at, part->digits++)
        part->value = 10 * part->value + **at - '0';
    if (part->digits && isalpha((unsigned char)**at) && (*at)[1] && text_piece_among(*at, 2, "st nd rd th"))
        *at += 2;
    return month != NONE || part->digits;
}

/* Days since 1970, or NONE if the calendar has no such date, or has it on another weekday. */
static int day_of(Part year, Part month, Part day, int weekday)
{
    struct tm date = {.tm_year = year.value + (year.digits == 2 ? 100 : -1900),
                      .tm_mon = month.value - 1,
                      .tm_mday = day.value};
    time_t seconds = timegm(&date); /* which carries 30 February over into March */
    bool real = day.digits && date.tm_mon == month.value - 1 && date.tm_mday == day.value && seconds > 0 &&
                year.value < 3000;
    return real && (weekday == NONE || weekday == date.tm_wday) ? (int)(seconds / DAY) : NONE;
}

/* Three parts, with one mark twice between numbers, or any marks around a month's name. */
static bool skip_parts(const char **at, Part parts[3], char *mark)
{
    if (!skip_part(at, &parts[0]))
        return false;
    if (parts[0].digits == 8 && parts[0].value / 1000000 == 20) {
        parts[2] = (Part){parts[0].value % 100, 2};
        parts[1] = (Part){parts[0].value / 100 % 100, 2};
        parts[0] = (Part){parts[0].value / 10000, 4};
        return true;
    }
    char marks[2];
    for (int i = 0; i < 2; i++) {
        marks[i] = **at;
        *at += strspn(*at, "-/., ");
        if (!skip_part(at, &parts[i + 1]))
            return false;
    }
    *mark = marks[0];
    bool year_first = parts[0].digits == 4;
    return (!parts[0].digits || !parts[1].digits || (marks[0] == marks[1] && strchr("-/.", *mark))) &&
           parts[1].digits <= 2 && **at != ':' &&
           (year_first ? parts[2].digits <= 2
                       : parts[0].digits <= 2 && (parts[2].digits == 2 || parts[2].digits == 4));
}

size_t typed_date(const char *text, TypedDate *date)
{
    const char *at = text;
    int weekday = skip_name(&at, WEEKDAYS, COUNT_OF(WEEKDAYS));
    at += weekday == NONE ? 0 : strspn(at, "., ");
    Part parts[3];
    char mark = '\0';
    if (!skip_parts(&at, parts, &mark))
        return 0;
    if (parts[0].digits == 4) {
        date->day_first = date->month_first = day_of(parts[0], parts[1], parts[2], weekday);
        return (size_t)(at - text);
    }
    date->day_first = day_of(parts[2], parts[1], parts[0], weekday);
    date->month_first = day_of(parts[2], parts[0], parts[1], weekday);
    if (!parts[0].digits)
        date->day_first = date->month_first;
    else if (!parts[1].digits || (mark == '.' && date->day_first != NONE)) /* points go with the day first */
        date->month_first = date->day_first;
    return (size_t)(at - text);
}

size_t typed_date_length(const char *text)
{
    size_t length = typed_date(text, &(TypedDate){0});
    return length && (text[length] == ' ' || text[length] == 't') && is_digit(text[length + 1]) ? length : 0;
}

size_t typed_find_date(const char *text, size_t *length, TypedDate *date)
{
    size_t at = 0;
    for (; text[at]; at++)
        if ((!at || strchr(" -,;|&/\n", text[at - 1]) || !isascii(text[at - 1])) &&
            (*length = typed_date(text + at, date)))
            return at;
    *length = 0;
    return at;
}

unsigned typed_weekdays(const char *text)
{
    static const char *const JOINTS[] = {"and", "-", "\xe2\x80\x93",
                                         "to"}; /* all but the first make a range */
    if (text_among(text, "all any daily") || text_is(text, "every day"))
        return EVERY_WEEKDAY;
    unsigned days = 0;
    for (int from = NONE; *text;) {
        int day = skip_name(&text, WEEKDAYS, COUNT_OF(WEEKDAYS));
        if (day == NONE)
            return 0;
        for (; from != NONE && from != day; from = (from + 1) % COUNT_OF(WEEKDAYS))
            days |= 1U << from;
        days |= 1U << day;
        from = NONE;
        text += strspn(text, " .,;/|&+");
        for (int i = 0; i < COUNT_OF(JOINTS); i++)
            if (strncmp(text, JOINTS[i], strlen(JOINTS[i])) == 0 && text[strlen(JOINTS[i])]) {
                text += strlen(JOINTS[i]);
                text += strspn(text, " ");
                from = i ? day : NONE;
            }
    }
    return days;
}
