#include "read/typed.h"

#include <math.h>

#include "base/decimal.h"
#include "read/text.h"

static const char DIGITS[] = "0123456789";

double typed_unit(Measure measure, const char *word)
{
    static const struct {
        Measure measure;
        const char *words;
        double size;
    } UNITS[] = {
        {MEASURE_CLOCK, "time hh_mm hh_mm_ss", 1},
        {MEASURE_DEGREES, "deg degrees \xc2\xb0", 1},
        {MEASURE_LENGTH, "km kilometres kilometers", KILOMETRE},
        {MEASURE_LENGTH, "m metres meters", 1},
        {MEASURE_LENGTH, "mi miles", 1609.344},
        {MEASURE_TIME, "s sec secs second seconds", 1},
        {MEASURE_TIME, "min mins minute minutes", MINUTE},
        {MEASURE_TIME, "h hr hrs hour hours", HOUR},
        {MEASURE_SPEED, "km/h km_h kmh kph kmph km_per_hour", (double)KILOMETRE / HOUR},
        {MEASURE_SPEED, "mph", 1609.344 / HOUR},
        {MEASURE_SPEED, "m/s m_s", 1},
        {MEASURE_MONEY, "eur usd gbp chf $ \xe2\x82\xac \xc2\xa3", 1},
    };
    for (int i = 0; i < COUNT_OF(UNITS); i++)
        if (UNITS[i].measure == measure && text_among(word, UNITS[i].words))
            return UNITS[i].size;
    return 0;
}

static bool skip(const char **at, const char *word)
{
    size_t length = strlen(word);
    bool found = strncmp(*at, word, length) == 0;
    *at += found ? length : 0;
    return found;
}

/* Whether a mark and exactly three digits follow. */
static bool is_group(const char *at)
{
    return *at && strchr(".,' ", *at) && strspn(at + 1, DIGITS) == 3;
}

bool typed_number(const char *text, TypedNumber *number)
{
    char plain[128] = "+";
    size_t length = 1;
    *number = (TypedNumber){0};
    if (strlen(text) >= sizeof plain - 1)
        return false;
    const char *at = text;
    if (skip(&at, "$") || skip(&at, "\xe2\x82\xac") || skip(&at, "\xc2\xa3"))
        skip(&at, " ");
    if (!skip(&at, "+") && (skip(&at, "-") || skip(&at, "\xe2\x88\x92")))
        plain[0] = '-';
    size_t lead = strspn(at, DIGITS), groups = 0;
    char separator = lead >= 1 && lead <= 3 && *at != '0' && is_group(at + lead) ? at[lead] : '\0';
    for (; is_digit(*at) || (separator && *at == separator && is_group(at)); at++) {
        groups += *at == separator;
        if (*at != separator)
            plain[length++] = *at;
    }
    bool by_mark = separator == '.' || separator == ',';
    if ((*at == '.' || *at == ',') && *at != separator) {
        number->mark = *at++;
        plain[length++] = '.';
    } else if (by_mark && groups > 1) {
        number->mark = separator == '.' ? ',' : '.';
    } else if (by_mark) {
        *(*at == 'e' ? &number->mark : &number->doubt) = separator;
        COPY(plain + lead + 2, plain + lead + 1, 3);
        plain[lead + 1] = '.';
        length++;
    }
    COPY(plain + length, at, strlen(at) + 1);
    const char *end = *at == '.' ? NULL : decimal_scan(plain, &number->value);
    if (!end)
        return false;
    at += end - (plain + length);
    number->unit = at + strspn(at, " ");
    return true;
}

/* Minutes or seconds after one of the marks; 0 if there are none. */
static int sixtieths(const char **at, const char *marks)
{
    const char *text = *at;
    if (!*text || !strchr(marks, *text) || strspn(text + 1, DIGITS) != 2 || text[1] > '5')
        return 0;
    *at += 3;
    return (text[1] - '0') * 10 + text[2] - '0';
}

double typed_clock(const char *text)
{
    size_t digits = strspn(text, DIGITS);
    if (digits < 1 || digits > 7)
        return NAN;
    const char *at = text + digits;
    double hours = (double)strtol(text, NULL, 10), rest = sixtieths(&at, ":h.") * MINUTE, fraction = 0;
    rest += sixtieths(&at, ":");
    if (at == text + digits + 6 && *at == '.' && is_digit(at[1]))
        at = decimal_scan(at, &fraction);
    rest += fraction;
    at += *at == ' ';
    bool morning = text_among(at, "am a.m."), afternoon = text_among(at, "pm p.m.");
    if (morning || afternoon)
        return hours <= 12 ? (fmod(hours, 12) + 12 * afternoon) * HOUR + rest : NAN;
    /* 8 could be minutes, and 8.30 a decimal. */
    bool clear = text[digits] == ':' || text[digits] == 'h' || (text[digits] != '.' && *at);
    return clear && (!*at || text_among(at, "h hrs uhr")) ? hours * HOUR + rest : NAN;
}

size_t typed_date_length(const char *text)
{
    size_t length = strspn(text, "0123456789-/.");
    return length >= 6 && (text[length] == ' ' || text[length] == 't') && is_digit(text[length + 1]) ? length
                                                                                                     : 0;
}
