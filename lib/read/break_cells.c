/* The breaks of a row of the fleet. */
#include <stdlib.h>

#include "base/numbers.h"
#include "read/book.h"

int breaks_find(Book *book, BreakColumns columns[MAX_NUMBERED])
{
    Form *form = &book->fleet;
    int count = 0;
    for (int number = 1; number <= MAX_NUMBERED; number++) {
        BreakColumns *next = &columns[count];
        next->minutes =
            form_find(form, FIELD_BREAK, number > 1 ? text_numeral(&form->sheet.arena, number) : "");
        bool window = form_find_periods(form, FIELD_BREAK_WINDOW, number, next->window);
        bool period = form_find_periods(form, FIELD_BREAK_PERIOD, number, next->period);
        count += window || period || next->minutes != NONE;
    }
    book->problem->breaks = ARENA_NEW(&book->problem->arena, Break, count * form->sheet.row_count);
    return count;
}

static bool says_none(const Form *form, int column)
{
    return text_among(cell_text(form, column), "no none -");
}

static int filled_of(const Form *form, const int columns[3])
{
    for (int part = 0; part < 3; part++)
        if (*cell_text(form, columns[part]) && !says_none(form, columns[part]))
            return columns[part];
    return NONE;
}

/* 0 means no limit: exports write it so, and a break after no work at all would make no sense. */
static double read_rest_after(Form *form, Field field, double minutes)
{
    double after = book_amount(form, field, 0);
    if (after > 0 && isnan(minutes))
        cell_fail(form, form->plain[field], "needs the break's minutes, under break");
    if (after > 0 && (after < 10 * MINUTE || after > DAY))
        cell_fail(form, form->plain[field],
                  "is not from 10 minutes to 24 hours; the column is in hours, as in 4.5");
    return after > 0 && minutes > 0 ? after : INFINITY;
}

typedef struct {
    Window window; /* first, for window_compare */
    double duration;
} Pause;

/* A window bounds the break's start. A period holds all of it, and is the break if no minutes are given. */
static bool read_pause(Form *form, const BreakColumns *at, int date, const VehicleType *type, Pause *pause)
{
    enum { LONGEST_MEAL = 3 * HOUR };
    int window = filled_of(form, at->window), period = filled_of(form, at->period);
    int column = window != NONE ? window : period;
    Period given;
    if (window != NONE && period != NONE)
        return cell_fail(form, period, "stands beside a window for the same break");
    if (column == NONE || pause->duration == 0 ||
        !cell_periods(form, window != NONE ? at->window : at->period, &given, 1))
        return false;
    if (period != NONE && isnan(given.close))
        given.close = given.open + pause->duration;
    if (isnan(given.open + given.close))
        return cell_fail(form, column, "needs both ends, as in 12:00-13:30");
    double length = given.close - given.open;
    if (isnan(pause->duration) && (window != NONE || length > LONGEST_MEAL))
        return cell_fail(form, column, "needs the break's minutes, under break");
    if (period != NONE) {
        pause->duration = isnan(pause->duration) ? length : pause->duration;
        if (pause->duration > length)
            return cell_fail(form, column, "leaves less time than the break takes");
        given.close -= pause->duration;
    }
    bool in_night =
        given.close < type->shift_start && type->shift_end > DAY && given.open + DAY < type->shift_end;
    double shift = (double)DAY * (given.date != NONE && date != NONE ? given.date - date : in_night);
    pause->window = (Window){given.open + shift, given.close + shift};
    return pause->window.open >= 0 || cell_fail(form, column, "is not on the row's date");
}

static double read_minutes(Form *form, int column)
{
    return says_none(form, column) ? 0 : cell_amount(form, column, NAN);
}

void breaks_read(Book *book, const BreakColumns *columns, int count, int date, VehicleType *type)
{
    Form *form = &book->fleet;
    Problem *problem = book->problem;
    int mistakes = form->mistakes.count;
    double rest = read_minutes(form, form->plain[FIELD_BREAK]);
    bool garbled = form->mistakes.count > mistakes;
    type->rest_after_driving = read_rest_after(form, FIELD_BREAK_AFTER_DRIVING, garbled ? 0 : rest);
    type->rest_after_work = read_rest_after(form, FIELD_BREAK_AFTER_WORK, garbled ? 0 : rest);
    bool rests = MIN(type->rest_after_driving, type->rest_after_work) < INFINITY;
    type->rest_time = rests ? rest : 0;

    Pause pauses[MAX_NUMBERED];
    int taken = 0;
    for (const BreakColumns *at = columns; at < columns + count; at++) {
        bool first = at->minutes == form->plain[FIELD_BREAK];
        double minutes = first ? rest : read_minutes(form, at->minutes);
        pauses[taken].duration = minutes;
        if (form->mistakes.count > mistakes)
            return;
        if (read_pause(form, at, date, type, &pauses[taken]))
            taken++;
        else if (minutes > 0 && !(first && rests) && form->mistakes.count == mistakes)
            cell_fail(
                form, at->minutes, "does not say when; add a window such as 12:00-13:30 under %s",
                first ? "break_window, or hours under break_after_driving or break_after_work"
                      : text_format(&form->sheet.arena, "break%s_window", form->columns[at->minutes].suffix));
    }
    qsort(pauses, (size_t)taken, sizeof *pauses, window_compare);
    type->breaks = (Span){taken ? problem->break_count : 0, taken};
    for (int i = 0; i < taken; i++) {
        Break *added = &problem->breaks[problem->break_count++];
        *added = BREAK_DEFAULTS;
        added->skippable = true;
        added->duration = pauses[i].duration;
        draft_window(&book->draft, &added->windows, pauses[i].window);
    }
}
