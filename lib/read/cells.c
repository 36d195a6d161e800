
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

void cells_find_decimal_mark(Form *form, int column)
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
    FORMAT_ARGUMENTS(why, format);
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
    double spelt = meaning->measure == MEASURE_TIME      ? typed_duration(text)
                   : meaning->measure == MEASURE_DEGREES ? typed_degrees(text, field_axis(meaning->field))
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
