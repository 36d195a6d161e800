/* Cells of dates, clock times and ranges of them. */
#include "base/decimal.h"
#include "base/numbers.h"
#include "read/columns.h"

enum { END_OF_DAY = DAY - 1 };

static int settle_date(Form *form, int column, TypedDate typed)
{
    bool month_first = form->month_first ? typed.month_first != NONE : typed.day_first == NONE;
    int date = month_first ? typed.month_first : typed.day_first;
    if (date == NONE)
        cell_fail(form, column, "has a date that the calendar lacks");
    return date;
}

/* Past the date, and what joins it to a time. */
static const char *after_date(const char *text, size_t length)
{
    text += length;
    const char *next = text + strspn(text, ", t");
    next += strncmp(next, "at ", strlen("at ")) == 0 ? strlen("at ") : 0;
    return length && is_digit(*next) && !typed_date(next, &(TypedDate){0}) ? next : text;
}

/* Takes off the date that the text starts with, if any. */
static const char *take_date(Form *form, int column, const char *text, int *date)
{
    TypedDate typed;
    size_t length = typed_date(text, &typed);
    if (length)
        *date = settle_date(form, column, typed);
    return after_date(text, length);
}

int cell_date(Form *form, int column, bool *has_time)
{
    int date = NONE;
    *has_time = false;
    if (!*cell_text(form, column) || text_among(cell_text(form, column), "any anytime flexible -") ||
        !strcasecmp(cell_text(form, column), "any day"))
        return NONE;
    const char *rest = take_date(form, column, cell_folded(form, column), &date);
    double time = *rest ? typed_clock(rest) : 0;
    if (date == NONE || isnan(time))
        cell_fail(form, column, "is not a date such as 2027-01-04");
    *has_time = time > 0;
    return date;
}

/* A date alone stands for the time `whole_day` on it. */
static double read_moment(Form *form, int column, double whole_day, int *date)
{
    if (!*cell_text(form, column))
        return NAN;
    double seconds = typed_clock(cell_text(form, column));
    const char *text = isnan(seconds) ? take_date(form, column, cell_folded(form, column), date) : NULL;
    if (text)
        seconds = *text ? typed_clock(text) : whole_day;
    TypedNumber number;
    bool numeric = isnan(seconds) && typed_number(text, &number) && !*number.unit;
    if (numeric && form->columns[column].unit_stated)
        return cell_amount(form, column, NAN);
    if (seconds <= MAX_MAGNITUDE)
        return seconds;
    if (numeric)
        cell_fail(
            form, column,
            "is not a clock time such as 08:30; a number counts from midnight if the header ends in (min) "
            "or (h), as with --column '%.80s=%s (%s)'",
            form->sheet.header[column], field_name(&form->sheet.arena, form->columns[column]),
            number.value <= 24 && number.value > 0 ? "h" : "min");
    else
        cell_fail(form, column, "is not a clock time such as 08:30, without a time zone");
    return NAN;
}

double cell_clock(Form *form, int column, double fallback, int *date)
{
    double seconds = read_moment(form, column, 0, date);
    return isnan(seconds) ? fallback : seconds;
}

/* `end_date` is that of the closing time. Returns false for a period that is as good as none. */
static bool settle_period(Form *form, int column, Period *period, int end_date)
{
    enum { EVENING = 13 * HOUR };
    period->date = period->date == NONE ? end_date : period->date;
    if (end_date != NONE)
        period->close += (double)(end_date - period->date) * DAY;
    if (period->open == 0 && period->close == 0) { /* how some exports write none */
        period->close = END_OF_DAY;
        return period->date != NONE;
    }
    /* 22:00 to 6:00 is a night, but 9:00 to 5:00 is a slip. */
    bool night = period->close < period->open && period->open >= EVENING && period->close >= 0 &&
                 period->close + DAY - period->open <= LONGEST_NIGHT;
    if (night || (period->close == 0 && (end_date == NONE || !isnan(period->open))))
        period->close += DAY;
    if (period->close < period->open)
        return cell_fail(form, column,
                         "ends before the start; write 17:00 for 5 pm, or 29:00 for 5:00 the next day");
    return !isnan(period->open) || !isnan(period->close);
}

/* Copies the text up to the next of the marks between ranges, without its dates, and returns the rest. */
static const char *take_range(Form *form, int column, const char *text, char *range, int dates[2])
{
    for (int count = 0;; count++) {
        TypedDate typed;
        size_t length, at = typed_find_date(text, &length, &typed), end = MIN(at, strcspn(text, ",;|/&\n"));
        range = mempcpy(range, text, end);
        *range = '\0';
        if (end < at || !length)
            return text[end] ? text + end + 1 : NULL;
        dates[count > 0] = settle_date(form, column, typed);
        text = after_date(text + at, length);
    }
}

/* A range without a date of its own has that of the one before. */
static int read_ranges(Form *form, int column, Period *periods, int most)
{
    const Column *meaning = &form->columns[column];
    const char *rest = cell_folded(form, column);
    if (text_among(rest, "any anytime -") || text_is(rest, "any time") || text_is(rest, "all day"))
        return 0;
    char *range = ARENA_NEW(&form->sheet.arena, char, strlen(rest) + 1);
    int count = 0, date = NONE;
    while (rest) {
        int dates[2] = {date, NONE};
        rest = take_range(form, column, rest, range, dates);
        size_t length = strlen(range);
        char *text = (char *)text_trim(range, &length);
        text[length] = '\0';
        /* An appointment may be a moment. Under `window`, one time could be either end. */
        bool appointment = (meaning->rank >= RANK_GUESSED || meaning->by_word) &&
                           (meaning->field == FIELD_WINDOW || meaning->field == FIELD_PICKUP_WINDOW);
        double moment = appointment ? typed_clock(text) : NAN;
        Window times = {moment, moment};
        if (dates[1] != NONE ? text_among(text, "- to until \xe2\x80\x93") : dates[0] != date && !*text)
            times = (Window){0, END_OF_DAY};
        else if (!(moment <= MAX_MAGNITUDE) &&
                 !typed_range(text, meaning->unit_stated ? meaning->unit : 0, &times))
            return cell_fail(form, column, "is not a clear range of times such as 08:00-12:00 or 1-5pm");
        if (count == most)
            return cell_fail(form, column, "has more than the limit of %d range%s", most,
                             most > 1 ? "s" : "");
        periods[count] = (Period){times.open, times.close, date = dates[0]};
        if (date != NONE) /* before 12:00 on that day, and not on any day until then */
            periods[count] =
                (Period){fmax(times.open, 0), isnan(times.close) ? END_OF_DAY : times.close, date};
        count += settle_period(form, column, &periods[count], dates[1]);
    }
    return count;
}

int cell_periods(Form *form, const int columns[3], Period *periods, int most)
{
    int range = columns[0], start = columns[1], end = columns[2], end_date = NONE;
    if (*cell_text(form, range) && (*cell_text(form, start) || *cell_text(form, end))) {
        if (form->columns[range].rank < RANK_GUESSED)
            cell_fail(form, range, "stands beside a start or an end of its own");
    } else if (*cell_text(form, range)) {
        return read_ranges(form, range, periods, most);
    }
    periods->date = NONE;
    periods->open = read_moment(form, start, 0, &periods->date);
    periods->close = read_moment(form, end, END_OF_DAY, &end_date);
    return settle_period(form, end, periods, end_date);
}

bool form_find_periods(Form *form, Field field, int number, int columns[3])
{
    const char *suffix = number > 1 ? text_numeral(&form->sheet.arena, number) : "";
    for (int part = 0; part < 3; part++)
        columns[part] = form_find(form, (Field)((int)field + part), suffix);
    return columns[0] != NONE || columns[1] != NONE || columns[2] != NONE;
}
