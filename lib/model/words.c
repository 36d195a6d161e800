#include "model/words.h"

#include <time.h>

static const double POWERS[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
static const double EARLIEST_TIMESTAMP = 1e8; /* 1973: no plan runs for three years */

static Word PRINTF_LIKE(1) say(const char *format, ...)
{
    Word word;
    FORMAT_ARGUMENTS(word.text, format);
    return word;
}

/* Through an integer: a large plan has millions of figures, and printf would take most of the time. */
Word say_decimal(double value, int decimals)
{
    double size = fabs(value);
    if (!(size < 1e18))
        return say("%.17g", value);
    while (decimals && size * POWERS[decimals] >= 1e15)
        decimals--;
    uint64_t digits = (uint64_t)(size * POWERS[decimals] + 0.5);
    for (; decimals && digits % 10 == 0; decimals--)
        digits /= 10;
    char backwards[24];
    int length = 0;
    bool negative = value < 0 && digits;
    for (int place = 0; digits || place <= decimals; place++, digits /= 10) {
        if (place && place == decimals)
            backwards[length++] = '.';
        backwards[length++] = (char)('0' + digits % 10);
    }
    Word word = {"-"};
    char *at = word.text + negative;
    while (length)
        *at++ = backwards[--length];
    return word;
}

Word say_number(double value)
{
    int decimals = 9;
    while (decimals > 3 && fabs(value) * POWERS[decimals] >= 1e12)
        decimals--;
    return say_decimal(value, decimals);
}

Word say_figure(double value)
{
    int decimals = 2;
    while (decimals < 9 && fabs(value) * POWERS[decimals] < 100)
        decimals++;
    return say_decimal(value, decimals);
}

Word say_cost(double value)
{
    return fabs(value) < 0.01 || !(fabs(value) < 1e18) ? say_figure(value) : say("%.2f", value);
}

Word say_total(double value)
{
    return fabs(value - rint(value)) < 1e-6 ? say_figure(value) : say_cost(value);
}

/* The seconds count from midnight of the problem's first day, or from 1970 if it has no dates. */
static Word say_calendar(const Problem *problem, time_t seconds, const char *format)
{
    Word word;
    seconds += (time_t)problem->first_day * DAY;
    strftime(word.text, sizeof word.text, format, gmtime_r(&seconds, &(struct tm){0}));
    return word;
}

Word say_date(const Problem *problem, int day)
{
    return problem->first_day ? say_calendar(problem, (time_t)day * DAY, "%F") : (Word){""};
}

Word say_day(const Problem *problem, int day)
{
    return problem->first_day ? say_calendar(problem, (time_t)day * DAY, "%a %F") : (Word){""};
}

Word say_clock_on(const Problem *problem, int day, double time)
{
    if (problem->source == SOURCE_VRPLIB || !(time < 1e11))
        return say_figure(time);
    time_t seconds = (time_t)(time + MINUTE / 2.0);
    if (problem->first_day ? seconds / DAY != day : time >= EARLIEST_TIMESTAMP)
        return say_calendar(problem, seconds, "%F %R");
    seconds = problem->first_day ? seconds % DAY : seconds;
    return say("%02d:%02d", (int)(seconds / HOUR), (int)(seconds % HOUR / MINUTE));
}

Word say_clock(const Problem *problem, double time)
{
    return say_clock_on(problem, NONE, time);
}

Word say_duration(const Problem *problem, double time)
{
    if (problem->source == SOURCE_VRPLIB || !(time < 1e15))
        return say_figure(time);
    long long minutes = llround(time / MINUTE);
    if (time < MINUTE)
        return time > 0 && time < 1 ? say("under 1 s") : say("%.0f s", time);
    return minutes < 60 ? say("%lld min", minutes) : say("%lld h %02lld min", minutes / 60, minutes % 60);
}

Word say_distance(const Problem *problem, double length)
{
    if (problem->source == SOURCE_VRPLIB)
        return say_figure(length);
    if (length < 1000)
        return say("%s m", (length < 1 ? say_figure(length) : say_decimal(length, 0)).text);
    return say("%s km", say_decimal(length / 1000, 1).text);
}

const char *words_vehicle(Arena *arena, const Problem *problem, int vehicle)
{
    const char *id = problem->vehicles[vehicle].id;
    int day = problem_type(problem, vehicle)->day;
    return problem->first_day ? text_format(arena, "%s on %s", id, say_date(problem, day).text) : id;
}
