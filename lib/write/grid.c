#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/numbers.h"
#include "base/text.h"
#include "write/text.h"

enum { WIDEST_COLUMN = 60 }; /* one long cell does not push every row off the screen */

void text_put(FILE *out, const char *text)
{
    for (utf8proc_ssize_t size; *text; text += MAX(size, 1)) {
        utf8proc_int32_t code = (unsigned char)*text;
        size = isascii(code) ? 1 : utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &code);
        if (size > 0 && utf8proc_category(code) == UTF8PROC_CATEGORY_CC)
            putc_unlocked('?', out);
        else
            fwrite_unlocked(text, 1, (size_t)MAX(size, 1), out);
    }
}

void text_put_line(FILE *out, const char *prefix, const char *text)
{
    fputs(prefix, out);
    text_put(out, text);
    fputc('\n', out);
}

void grid_add(Grid *grid, const char *text)
{
    APPEND(grid->cells, grid->cell_count, grid->cell_capacity, *text ? arena_string(&grid->arena, text) : "");
}

void grid_end_row(Grid *grid)
{
    if (!grid->columns)
        grid->columns = grid->cell_count;
    while (grid->columns && grid->cell_count % grid->columns)
        grid_add(grid, "");
}

/* In characters. */
static int width_of(const char *text)
{
    size_t length = strlen(text);
    return text_is_ascii(text, length) ? (int)length
                                       : (int)utf8proc_decompose((const utf8proc_uint8_t *)text,
                                                                 (utf8proc_ssize_t)length, NULL, 0, 0);
}

static void print_row(FILE *out, const char **row, const int *widths, int columns, int left, int notes)
{
    int blanks = 0; /* owed, so that no line ends in any */
    for (int column = 0; column < columns; column++) {
        if (!widths[column])
            continue;
        int padding = MAX(widths[column] - width_of(row[column]), 0);
        bool aligns_right = column >= left && column < notes;
        for (blanks += 2 + aligns_right * padding; *row[column] && blanks; blanks--)
            putc_unlocked(' ', out);
        text_put(out, row[column]);
        blanks += !aligns_right * padding;
    }
    fputc('\n', out);
}

void grid_print(FILE *out, Grid *grid, int left, int notes)
{
    int columns = grid->columns, *widths = NEW(int, columns);
    for (int i = grid->cell_count - 1; i >= 0; i--)
        if (i >= columns || widths[i])
            widths[i % columns] = MAX(widths[i % columns], MIN(width_of(grid->cells[i]), WIDEST_COLUMN));
    for (int i = 0; i < grid->cell_count; i += columns)
        print_row(out, grid->cells + i, widths, columns, left, notes);
    free(widths);
    free(grid->cells);
    arena_free(&grid->arena);
    *grid = (Grid){0};
}
