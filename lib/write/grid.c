#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "write/text.h"

enum { WIDEST_COLUMN = 60 }; /* one long cell does not push every row off the screen */

void text_put(FILE *out, const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        bool upper_control = c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0;
        c += upper_control;
        putc_unlocked(upper_control || *c < ' ' || *c == 0x7f ? '?' : *c, out);
    }
}

void grid_add(Grid *grid, const char *text)
{
    APPEND(grid->cells, grid->cell_count, grid->cell_capacity,
           *text ? arena_text(&grid->arena, text, strlen(text)) : "");
}

void grid_end_row(Grid *grid)
{
    if (!grid->columns)
        grid->columns = grid->cell_count;
    while (grid->columns && grid->cell_count % grid->columns)
        grid_add(grid, "");
}

static int width_of(const char *text)
{
    int width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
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
