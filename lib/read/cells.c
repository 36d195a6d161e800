#include <stdarg.h>
#include <stdio.h>

#include "base/decimal.h"
#include "read/columns.h"

/* Positions are often pasted in with their points, so they say nothing of a sheet that has semicolons. */
static void look_for_marks(Form *form, int column, const char *cell)
{
    TypedNumber number;
    bool degrees = form->columns[column].measure == MEASURE_DEGREES;
    bool know_points = form->saw_point || (degrees && form->pasted_points);
    if (!(strchr(cell, ',') || (!know_points && strchr(cell, '.'))) ||
        sheet_stores_number(&form->sheet, cell) || !typed_number(cell, &number))
        return;
    int mark = degrees && number.doubt ? number.doubt : number.mark;
    *(degrees && (form->sheet.separator == ';' || !form->sheet.separator) ? &form->pasted_points
                                                                          : &form->saw_point) |= mark == '.';
    form->saw_comma |= mark == ',';
}

void cells_survey(Form *form, int column)
{
    int first = column == NONE ? 0 : column, end = column == NONE ? form->sheet.width : column + 1;
    for (int row = 0; row < form->sheet.row_count; row++)
        for (int i = first; i < end; i++)
            if (form->columns[i].measure >= MEASURE_PLAIN && *sheet_cell(&form->sheet, row, i))
                look_for_marks(form, i, sheet_cell(&form->sheet, row, i));
}

const char *cell_text(const Form *form, int column)
{
    return column == NONE ? "" : sheet_cell(&form->sheet, form->row, column);
}

char *cell_folded(Form *form, int column)
{
    return text_fold(&form->sheet.arena, cell_text(form, column));
}

bool cell_fail(Form *form, int column, const char *format, ...)
{
    const char *cell = cell_text(form, column), *header = form->sheet.header[column];
    if (cell == form->failed_cell && form->row == form->failed_row)
        return false;
    form->failed_cell = cell;
    form->failed_row = form->row;
    char why[300];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why, sizeof why, format, arguments);
    va_end(arguments);
    Column meaning = form->columns[column];
    const char *guess = meaning.rank < RANK_GUESSED
                            ? ""
                            : text_format(&form->sheet.arena,
                                          " (if the column is not our %.40s, give --column '%.80s=ignore')",
                                          field_name(&form->sheet.arena, meaning), header);
    return mistakes_add(&form->mistakes, form->sheet.lines[form->row], "%.80s: \"%.80s\" %s%s", header, cell,
                        why, guess);
}

/* A mistake, as the value of a cell. */
#define REFUSED(...) (cell_fail(__VA_ARGS__), NAN)

/* What the mark in 1,234 or 1.234 is: the rest of the sheet may tell.  */
static bool marks_decimals(const Form *form, char mark)
{

    if (form->saw_point == form->saw_comma)
        return mark == '.' && !form->saw_point && form->sheet.separator != ';';
    return (mark == '.') == form->saw_point;
}

/* A length of time such as 0:05:00, or 8:30 where it cannot be minutes and seconds. */
static double read_span(Form *form, int column, const char *text)
{
    bool clear = form->columns[column].unit == HOUR || strchr(text, ':') != strrchr(text, ':');
    double seconds = clear ? typed_clock(text) : NAN;
    return isnan(seconds) ? REFUSED(form, column, "could be hours or minutes; write a number, or H:MM:SS")
                          : seconds;
}

/* In the model's units, or 0 if the column cannot have it. */
static double unit_in_cell(Form *form, const Column *meaning, const char *word)
{
    if (!*word || text_is(word, meaning->suffix) ||
        (*meaning->suffix && text_is(field_load_name(&form->sheet.arena, word), meaning->suffix)))
        return meaning->unit;
    double unit = typed_unit(meaning->measure, word);
    return meaning->measure == MEASURE_MONEY ? unit * meaning->unit : unit;
}

static double read_typed(Form *form, int column)
{
    const Column *meaning = &form->columns[column];
    const char *text = cell_folded(form, column);
    if (meaning->measure == MEASURE_TIME && strchr(text, ':'))
        return read_span(form, column, text);
    double spelt = meaning->measure == MEASURE_TIME ? typed_duration(text)
                   : meaning->measure == MEASURE_DEGREES
                       ? typed_degrees(text, meaning->field == FIELD_LAT ? "ns" : "ew")
                       : NAN;
    if (!isnan(spelt))
        return spelt;
    TypedNumber number;
    if (!typed_number(text, &number))
        return REFUSED(form, column, *text == '=' ? "is a formula without its result" : "is not a number");
    double unit = unit_in_cell(form, meaning, number.unit);
    if (unit == 0)
        return REFUSED(form, column, "is not a number, or not in the column's unit");
    if (number.doubt && meaning->measure != MEASURE_DEGREES && !marks_decimals(form, number.doubt)) {
        if (form->saw_point == form->saw_comma)
            return REFUSED(form, column,
                           "could be %.0f or a decimal; write it without the '%c', or with one more 0",
                           number.value * 1000, number.doubt);
        number.value = round(number.value * 1000);
    }
    return number.value * unit;
}

double cell_signed(Form *form, int column, double fallback)
{
    const char *text = cell_text(form, column);
    if (!*text)
        return fallback;
    double value = 0;
    const char *end = decimal_scan(text, &value);
    bool plain = end && !*end &&
                 (form->columns[column].measure == MEASURE_DEGREES || marks_decimals(form, '.') ||
                  !strchr(text, '.') || sheet_stores_number(&form->sheet, text));
    value = plain ? value * form->columns[column].unit : read_typed(form, column);
    if (fabs(value) > MAX_MAGNITUDE)
        value = REFUSED(form, column, "is above the limit of 1e12");
    return isnan(value) ? fallback : value;
}

double cell_amount(Form *form, int column, double fallback)
{
    double value = cell_signed(form, column, NAN);
    if (value < 0)
        cell_fail(form, column, "is negative");
    return value >= 0 ? value : fallback;
}

int cell_whole(Form *form, int column, int low, int high, int fallback)
{
    double value = cell_signed(form, column, NAN);
    if (value >= low && value <= high && value == floor(value))
        return (int)value;
    if (!isnan(value))
        cell_fail(form, column, "is not a whole number from %d to %d", low, high);
    return fallback;
}

bool cell_yes(Form *form, int column, bool fallback)
{
    int answer = *cell_text(form, column) ? typed_yes(cell_text(form, column)) : fallback;
    if (answer == NONE)
        cell_fail(form, column, "is not yes or no");
    return answer == NONE ? fallback : answer;
}

/* Takes the date out of the text, wherever it stands. All times must have the same one. */
static char *without_date(Form *form, int column, char *text)
{
    size_t length = typed_date_length(text);
    if (!length)
        return text;
    const char *date = arena_text(&form->sheet.arena, text, length);
    if (form->date && !text_is(date, form->date))
        cell_fail(form, column, "is not on %.40s like the times before it; write 25:30 for 1:30 the next day",
                  form->date);
    form->date = form->date ? form->date : date;
    text += length + 1;
    char *again = strstr(text, date);
    if (again && again[length])
        COPY(again, again + length + 1, strlen(again + length));
    return text;
}

double cell_clock(Form *form, int column, double fallback)
{
    if (!*cell_text(form, column))
        return fallback;
    double seconds = typed_clock(cell_text(form, column));
    const char *text = isnan(seconds) ? without_date(form, column, cell_folded(form, column)) : "";
    seconds = *text ? typed_clock(text) : seconds;
    TypedNumber number;
    bool numeric = isnan(seconds) && typed_number(text, &number) && !*number.unit;
    if (numeric && form->columns[column].unit_stated)
        return cell_amount(form, column, fallback);
    if (seconds <= MAX_MAGNITUDE)
        return seconds;
    cell_fail(form, column, "is not a clock time such as 08:30%s",
              numeric ? "; a number counts from midnight if the header ends in (min) or (h)"
                      : ", without a time zone");
    return fallback;
}

/* Returns false for a period that is as good as none. */
static bool settle_period(Form *form, int column, Window *period)
{
    enum { EVENING = 13 * HOUR };
    if (period->open == 0 && period->close == 0) /* how some exports write none */
        return false;
    /* 22:00 to 6:00 is a night, but 9:00 to 5:00 is a slip. */
    bool night = period->close < period->open && period->open >= EVENING &&
                 period->close + DAY - period->open <= LONGEST_NIGHT;
    if (night || period->close == 0)
        period->close += DAY;
    if (period->close < period->open)
        return cell_fail(form, column,
                         "ends before the start; write 17:00 for 5 pm, or 29:00 for 5:00 the next day");
    return !isnan(period->open) || !isnan(period->close);
}

static int read_ranges(Form *form, int column, Window *periods, int most)
{
    const Column *meaning = &form->columns[column];
    char *rest = without_date(form, column, cell_folded(form, column));
    if (text_among(rest, "any anytime -") || text_is(rest, "any time") || text_is(rest, "all day"))
        return 0;
    int count = 0;
    for (char *text; (text = strsep(&rest, ",;|/&\n"));) {
        text += strspn(text, " ");
        /* An appointment may be a moment. Under `window`, one time could be either end. */
        double moment =
            meaning->field == FIELD_WINDOW && meaning->rank >= RANK_GUESSED ? typed_clock(text) : NAN;
        Window period = {moment, moment};
        if (!(moment <= MAX_MAGNITUDE) &&
            !typed_range(text, meaning->unit_stated ? meaning->unit : 0, &period))
            return cell_fail(form, column, "is not a clear range of times such as 08:00-12:00 or 1-5pm");
        if (count == most)
            return cell_fail(form, column, "has more than the limit of %d range%s", most,
                             most > 1 ? "s" : "");
        if (settle_period(form, column, &period))
            periods[count++] = period;
    }
    return count;
}

int cell_periods(Form *form, int range, int start, int end, Window *periods, int most)
{
    if (*cell_text(form, range) && (*cell_text(form, start) || *cell_text(form, end))) {
        if (form->columns[range].rank < RANK_GUESSED)
            cell_fail(form, range, "stands beside a start or an end of its own");
    } else if (*cell_text(form, range)) {
        return read_ranges(form, range, periods, most);
    }
    periods->open = cell_clock(form, start, NAN);
    periods->close = cell_clock(form, end, NAN);
    return settle_period(form, end, periods);
}
