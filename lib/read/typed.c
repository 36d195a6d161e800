#include "read/typed.h"

#include <math.h>

#include "base/decimal.h"
#include "base/text.h"

static const char DIGITS[] = "0123456789";

double typed_unit(Measure measure, const char *word)
{
    static const struct {
        Measure measure;
        const char *words;
        double size;
    } UNITS[] = {
        {MEASURE_CLOCK, "time hh_mm hh_mm_ss hhmm 24h 24hr am_pm local", 1},
        {MEASURE_DEGREES, "deg degree degrees dd decimal decimal_degrees wgs84 coord coordinate \xc2\xb0", 1},
        {MEASURE_LENGTH, "km kms kilometres kilometers", KILOMETRE},
        {MEASURE_LENGTH, "m metres meters", 1},
        {MEASURE_LENGTH, "mi mile miles", MILE},
        {MEASURE_TIME, "s sec secs second seconds", 1},
        {MEASURE_TIME, "m min mins min. minute minutes", MINUTE},
        {MEASURE_TIME, "h hr hrs hour hours hh_mm hh_mm_ss h_mm", HOUR},
        {MEASURE_SPEED, "km/h km_h kmh kph kmph km_per_hour km_per_h km_per_hr km_hr",
         (double)KILOMETRE / HOUR},
        {MEASURE_SPEED, "mph", MILE / HOUR},
        {MEASURE_SPEED, "m/s m_s", 1},
        {MEASURE_MONEY, "eur usd gbp chf inr euro euros dollars $ \xe2\x82\xac \xc2\xa3", 1},
    };
    for (int i = 0; i < COUNT_OF(UNITS); i++)
        if (UNITS[i].measure == measure && text_among(word, UNITS[i].words))
            return UNITS[i].size;
    return 0;
}

bool typed_is_unit(const char *word)
{
    for (Measure measure = MEASURE_DEGREES; measure < MEASURE_MONEY; measure++)
        if (typed_unit(measure, word) > 0)
            return true;
    return text_among(
        word, "ms millis milliseconds mm_ss d day days week weeks epoch unix utc timestamp ft feet yd "
              "yards nm nmi cm mm knots kn rad radians e6 e7 pct percent");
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
    if (!*at && text[digits] == ':')
        return hours * HOUR + rest;
    bool morning = text_among(at, "am a.m."), afternoon = text_among(at, "pm p.m.");
    if (morning || afternoon)
        return hours <= 12 ? (fmod(hours, 12) + 12 * afternoon) * HOUR + rest : NAN;
    /* 8 could be minutes, and 8.30 a decimal. */
    bool clear = text[digits] == ':' || text[digits] == 'h' || (text[digits] != '.' && *at);
    return clear && (!*at || text_among(at, "h hrs uhr")) ? hours * HOUR + rest : NAN;
}

enum { MAX_PHRASE = 64, HALF_DAY = 12 * HOUR };

/* Copies it without the blanks around it, if it fits. */
static bool copy_phrase(char phrase[MAX_PHRASE], const char *text, size_t length)
{
    text = text_trim(text, &length);
    if (length >= MAX_PHRASE)
        return false;
    COPY(phrase, text, length);
    phrase[length] = '\0';
    return true;
}

/* One end of a range. */
typedef struct {
    double time; /* or NAN */
    bool halved; /* says am or pm */
    bool vague;  /* could be of either half of the day */
    bool bare;   /* an hour alone */
} Bound;

/* Beside another time, 8, 8.30 and 0830 are clear enough. */
static Bound read_bound(const char *start, size_t length, double unit)
{
    char text[MAX_PHRASE];
    if (!copy_phrase(text, start, length) || !*text)
        return (Bound){.time = NAN};
    if (text_among(text, "noon midnight"))
        return (Bound){.time = *text == 'n' ? HALF_DAY : DAY, .halved = true};
    double number = 0;
    const char *end = decimal_scan(text, &number);
    if (unit > 0 && end && !*end && number >= 0)
        return (Bound){.time = number * unit};
    size_t digits = strspn(text, DIGITS);
    if (text[digits] == '.')
        text[digits] = ':';
    if (digits == 4 && !text[digits])
        return (Bound){.time = typed_clock((char[]){text[0], text[1], ':', text[2], text[3], '\0'})};
    bool bare = digits && !text[digits], halved = strchr(text, 'm');
    double time = !bare ? typed_clock(text) : number <= 24 ? number * HOUR : NAN;
    return (Bound){time, halved, !halved && *text != '0' && time < HALF_DAY + HOUR, bare};
}

/* An end that does not say am or pm is in the half of the day that makes the range shortest. */
static bool join_bounds(Bound from, Bound to, Window *range)
{
    enum { EARLIEST_PLAIN_END = 8 * HOUR };
    *range = (Window){from.time, to.time};
    if (!(from.time + to.time <= MAX_MAGNITUDE))
        return false;
    if (from.vague && to.halved)
        range->open = fmod(to.time + DAY - (HALF_DAY - fmod(from.time + DAY - to.time, HALF_DAY)), DAY);
    if (to.vague && from.halved)
        range->close = from.time + HALF_DAY - fmod(from.time + DAY - to.time, HALF_DAY);
    /* 2-4 is hardly at night, and whoever writes 8-12am may well mean noon. */
    bool unsure = from.vague && from.bare &&
                  (to.halved ? to.time == 0 : to.bare && to.time < EARLIEST_PLAIN_END && from.time < to.time);
    return !unsure;
}

bool typed_range(const char *text, double unit, Window *range)
{
    static const char *const DASHES[] = {"-",    "\xe2\x80\x93", "\xe2\x80\x94", "~",
                                         " to ", " until ",      " bis "};
    bool from = skip(&text, "from ") || skip(&text, "after ");
    bool until = !from && (skip(&text, "before ") || skip(&text, "until ") || skip(&text, "by "));
    for (int i = 0; i < COUNT_OF(DASHES) && !until; i++) {
        const char *dash = strstr(text, DASHES[i]), *rest = dash ? dash + strlen(DASHES[i]) : NULL;
        if (dash)
            return join_bounds(read_bound(text, (size_t)(dash - text), unit),
                               read_bound(rest, strlen(rest), unit), range);
    }
    double time = text_is(text, "noon") ? HALF_DAY : typed_clock(text);
    *range = (Window){from ? time : NAN, until ? time : NAN};
    return (from || until) && time <= MAX_MAGNITUDE;
}

double typed_duration(const char *text)
{
    double seconds = 0, last = INFINITY;
    int parts = 0;
    for (; *text; parts++) {
        char word[MAX_PHRASE];
        size_t digits = strspn(text, DIGITS), letters = strcspn(text + digits, DIGITS);
        if (!digits || !copy_phrase(word, text + digits, letters))
            return NAN;
        double unit = *word ? typed_unit(MEASURE_TIME, word) : last == HOUR && digits == 2 ? MINUTE : 0;
        double part = (double)strtol(text, NULL, 10) * unit;
        if (unit == 0 || unit >= last || part >= last)
            return NAN;
        seconds += part;
        last = unit;
        text += digits + letters;
    }
    return parts > 1 ? seconds : NAN;
}

/* Skips the letter of a hemisphere, and returns its sign; or 0. */
static int skip_hemisphere(const char **at, const char *axis)
{
    int sign = **at == axis[0] ? 1 : **at == axis[1] ? -1 : 0;
    *at += sign ? 1 + strspn(*at + 1, " ") : 0;
    return sign;
}

double typed_degrees(const char *text, const char *axis)
{
    /* The marks after degrees, minutes and seconds. Folding turns the ordinal sign into an o, and the double
     * prime into two single ones. */
    static const char *const MARKS[3][4] = {{"\xc2\xb0", "o"},
                                            {"'", "\xe2\x80\xb2", "\xe2\x80\x99"},
                                            {"\"", "''", "\xe2\x80\xb2\xe2\x80\xb2", "\xe2\x80\x9d"}};
    char phrase[MAX_PHRASE];
    if (!copy_phrase(phrase, text, strlen(text)))
        return NAN;
    for (char *comma = phrase; (comma = strchr(comma, ','));)
        *comma = '.';
    const char *at = phrase;
    int sign = skip_hemisphere(&at, axis);
    if (!sign && (skip(&at, "-") || skip(&at, "\xe2\x88\x92")))
        sign = -1;
    else
        skip(&at, "+");
    double degrees = NAN, part = 0;
    bool marked = true;
    for (int i = 0; i < 3 && marked && is_digit(*at); i++) {
        at = decimal_scan(at, &part);
        degrees = !i ? part : part < 60 ? degrees + part / pow(60, i) : NAN;
        marked = false;
        for (int j = 0; j < 4 && MARKS[i][j] && !marked; j++)
            marked = skip(&at, MARKS[i][j]);
        at += strspn(at, " ");
    }
    sign = sign ? sign : skip_hemisphere(&at, axis);
    return *at ? NAN : sign < 0 ? -degrees : degrees;
}

bool typed_position(const char *text, bool reversed, Place *place)
{
    char pair[MAX_PHRASE], first[MAX_PHRASE];
    reversed |= skip(&text, "point");
    text += strspn(text, " ([");
    if (!copy_phrase(pair, text, strcspn(text, ")]")))
        return false;
    for (const char *cut = pair; (cut = strpbrk(cut, ",;/ ")); cut++) {
        bool decimal_comma = *cut == ',' && is_digit(cut[1]) && !strchr(pair, '.');
        if (decimal_comma || !copy_phrase(first, pair, (size_t)(cut - pair)) ||
            (cut > pair && cut[-1] == ','))
            continue;
        *place = (Place){typed_degrees(reversed ? first : cut + 1, "ew"),
                         typed_degrees(reversed ? cut + 1 : first, "ns"), 0};
        if (!isnan(place->x + place->y))
            return true;
    }
    return false;
}

/* A plan ranks by the sum of its stops' priorities, so the steps between the words are wide. */
int typed_priority(const char *text)
{
    return text_among(text, "urgent critical highest")          ? MAX_PRIORITY
           : text_among(text, "high express rush yes true")     ? 10
           : text_among(text, "normal medium standard regular") ? 1
           : text_among(text, "low lowest economy no false")    ? 0
                                                                : NONE;
}

int typed_yes(const char *text)
{
    return text_among(text, "yes y true 1") ? 1 : text_among(text, "no n false 0") ? 0 : NONE;
}

int typed_available(const char *text)
{
    if (text_among(text, "available active idle ready operational"))
        return 1;
    bool off = text_among(text, "unavailable inactive broken retired off sick") ||
               text_is(text, "out of service") || strstr(text, "maintenance") || strstr(text, "repair");
    return off ? 0 : typed_yes(text);
}
