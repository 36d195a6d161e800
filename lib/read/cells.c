#include <stdarg.h>
#include <stdio.h>

#include "base/decimal.h"
#include "read/columns.h"

static Measure measure_of(const Form *form, int column)
{
    return form->columns[column].field == NONE ? MEASURE_TEXT : form->measures[form->columns[column].field];
}

/* Positions are often pasted in with their points, so they say nothing of a sheet that has semicolons. */
static void look_for_marks(Form *form, int column, const char *cell)
{
    TypedNumber number;
    if (!strpbrk(cell, form->saw_point ? "," : ".,") || !typed_number(cell, &number))
        return;
    bool degrees = measure_of(form, column) == MEASURE_DEGREES;
    int mark = degrees && number.doubt ? number.doubt : number.mark;
    form->saw_point |= mark == '.' && !(degrees && form->sheet.separator == ';');
    form->saw_comma |= mark == ',';
}

void cells_survey(Form *form)
{
    for (int row = 0; row < form->sheet.row_count; row++)
        for (int column = 0; column < form->sheet.width; column++) {
            const char *cell = sheet_cell(&form->sheet, row, column);
            form->columns[column].filled |= *cell != '\0';
            if (*cell && measure_of(form, column) >= MEASURE_PLAIN)
                look_for_marks(form, column, cell);
        }
}

const char *cell_text(const Form *form, int column)
{
    return column == NONE ? "" : sheet_cell(&form->sheet, form->row, column);
}

bool cell_fail(Form *form, int column, const char *format, ...)
{
    char why[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why, sizeof why, format, arguments);
    va_end(arguments);
    return error_input(form->error, "line %d: %.80s: \"%.80s\" %s", form->sheet.lines[form->row],
                       form->sheet.header[column], cell_text(form, column), why);
}

/* What the mark in 1,234 or 1.234 is: the rest of the sheet may tell. */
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
    if (isnan(seconds))
        cell_fail(form, column, "could be hours or minutes; write a number, or H:MM:SS");
    return seconds;
}

static double read_typed(Form *form, int column)
{
    const Column *meaning = &form->columns[column];
    Measure measure = measure_of(form, column);
    const char *text = text_fold(&form->sheet.arena, cell_text(form, column));
    if (measure == MEASURE_TIME && strchr(text, ':'))
        return read_span(form, column, text);
    TypedNumber number;
    if (!typed_number(text, &number))
        return cell_fail(form, column, "is not a number");
    double unit = !*number.unit || text_is(number.unit, meaning->suffix) ? meaning->unit
                                                                         : typed_unit(measure, number.unit);
    if (unit == 0)
        return cell_fail(form, column, "is not a number, or not in the column's unit");
    if (number.doubt && measure != MEASURE_DEGREES && !marks_decimals(form, number.doubt)) {
        if (form->saw_point == form->saw_comma)
            return cell_fail(form, column,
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
    bool plain = end && !*end && (marks_decimals(form, '.') || !strchr(text, '.'));
    value = plain ? value * form->columns[column].unit : read_typed(form, column);
    if (!(fabs(value) <= MAX_MAGNITUDE))
        cell_fail(form, column, "is above the limit of 1e12");
    return form->error->status ? fallback : value;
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

static double read_clock(Form *form, int column, const char *text)
{
    size_t length = typed_date_length(text);
    const char *date = length ? arena_text(&form->sheet.arena, text, length) : NULL;
    if (date && form->date && !text_is(date, form->date))
        cell_fail(form, column, "is not on %.40s like the times before it; write 25:30 for 1:30 the next day",
                  form->date);
    form->date = date ? date : form->date;
    double seconds = typed_clock(text + length + (length > 0));
    if (!(seconds <= MAX_MAGNITUDE))
        cell_fail(form, column, "is not a clock time such as 08:30, without a time zone");
    return form->error->status ? NAN : seconds;
}

double cell_clock(Form *form, int column, double fallback)
{
    const char *text = cell_text(form, column);
    double seconds = *text ? read_clock(form, column, text_fold(&form->sheet.arena, text)) : NAN;
    return isnan(seconds) ? fallback : seconds;
}

static Window read_range(Form *form, int column)
{
    static const char *const DASHES[] = {"-", "\xe2\x80\x93", " to "};
    char *text = text_fold(&form->sheet.arena, cell_text(form, column));
    for (int i = 0; i < COUNT_OF(DASHES); i++) {
        char *dash = strstr(text, DASHES[i]);
        if (!dash || dash == text)
            continue;
        const char *end = dash + strlen(DASHES[i]);
        dash[-(dash[-1] == ' ')] = '\0';
        Window window = {typed_clock(text), typed_clock(end + (*end == ' '))};
        /* In 1:00-3:00 pm, the start would pass for night. */
        if (window.open + window.close <= MAX_MAGNITUDE && !strchr(text, 'm') == !strchr(end, 'm'))
            return window;
        break;
    }
    cell_fail(form, column, "is not a range of times such as 08:00-12:00");
    return (Window){NAN, NAN};
}

Window cell_period(Form *form, int range, int start, int end)
{
    enum { EVENING = 13 * HOUR, LONGEST_NIGHT = 16 * HOUR };
    bool ranged = *cell_text(form, range);
    if (ranged && (*cell_text(form, start) || *cell_text(form, end)))
        cell_fail(form, range, "stands beside a start or an end of its own");
    Window period = {cell_clock(form, start, NAN), NAN};
    period.close = cell_clock(form, end, NAN);
    period = ranged ? read_range(form, range) : period;
    if (period.open == 0 && period.close == 0) /* how some exports write none */
        return (Window){NAN, NAN};
    /* 22:00 to 6:00 is a night, but 9:00 to 5:00 is a slip. */
    bool night = period.close < period.open && period.open >= EVENING &&
                 period.close + DAY - period.open <= LONGEST_NIGHT;
    if (night || period.close == 0)
        period.close += DAY;
    if (period.close < period.open) {
        cell_fail(form, ranged ? range : end,
                  "ends before the start; write 17:00 for 5 pm, or 29:00 for 5:00 the next day");
        period.close = NAN;
    }
    return period;
}
