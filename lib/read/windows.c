/* The windows of a row, and the day that they are on. */
#include "base/numbers.h"
#include "read/book.h"

void windows_find_night(Book *book)
{
    const Problem *problem = book->problem;
    book->first_start = INFINITY;
    for (const VehicleType *type = problem->types; type < problem->types + problem->type_count; type++) {
        book->first_start = MIN(book->first_start, type->shift_start);
        if (type->shift_start < DAY && type->shift_end > DAY &&
            type->shift_end - type->shift_start <= LONGEST_NIGHT)
            book->night_end = MAX(book->night_end, type->shift_end);
    }
}

/* Whether the period ends before any shift starts, and so means the small hours of a night shift. */
static bool is_in_night(const Book *book, Period given)
{
    return book->night_end > 0 && fmax(given.open, given.close) < book->first_start &&
           fmin(given.open, given.close) + DAY <= book->night_end;
}

WindowColumns windows_find(Form *form, Field range)
{
    WindowColumns columns = {.count = 0};
    for (int number = 1; number <= MAX_NUMBERED; number++)
        columns.count += form_find_periods(form, range, number, columns.at[columns.count]);
    return columns;
}

void windows_read(Form *form, const WindowColumns *columns, Windows *windows)
{
    windows->count = 0;
    for (int i = 0; i < columns->count; i++) {
        const int *at = columns->at[i];
        int count = cell_periods(form, at, windows->periods + windows->count, MAX_NUMBERED);
        if (count)
            windows->column = *cell_text(form, at[1]) ? at[1] : *cell_text(form, at[2]) ? at[2] : at[0];
        windows->count += count;
    }
}

int windows_date(const Book *book, const Windows *windows, int date)
{
    for (const Period *period = windows->periods; period < windows->periods + windows->count; period++) {
        int worked = period->date == NONE ? NONE : period->date - is_in_night(book, *period);
        date = worked != NONE && (date == NONE || worked < date) ? worked : date;
    }
    return date;
}

Span windows_add(Book *book, Form *form, WindowColumns *columns, Windows *windows, Dating *dating)
{
    Span span = {0};
    bool all_moved = true;
    windows->moved_until = -1;
    for (const Period *period = windows->periods; period < windows->periods + windows->count; period++) {
        bool moved = period->date == NONE && is_in_night(book, *period);
        if (moved && !columns->moved++)
            columns->first_moved = form->sheet.lines[form->row];
        all_moved &= moved;
        windows->moved_until = all_moved ? fmax(windows->moved_until, fmax(period->open, period->close)) : -1;
        dating->deadline |= period->date != NONE && isnan(period->open) && !dating->confined;
        double shift = (double)DAY * (period->date == NONE ? moved : period->date - dating->date);
        Window window = {fmax(period->open + shift, 0), fmin(period->close + shift, INFINITY)};
        if (window.close < 0 ||
            (dating->confined && shift > 0 && !moved && window.open >= MAX(DAY, book->night_end)))
            cell_fail(form, windows->column, "is not on the row's date");
        else
            draft_window(&book->draft, &span, window);
    }
    draft_merge_windows(&book->draft, &span);
    return span;
}
