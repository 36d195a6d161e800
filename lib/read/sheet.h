/* A CSV file or a workbook as a table of text, below whatever title it has. Private to lib/read. */
#pragma once

#include "base/text.h"
#include "read/input.h"
#include "read/mistakes.h"

enum { MAX_COLUMNS = 1000, MAX_ROWS = 2000000, MAX_CELLS = 1 << 26 };

/* Cells are clean UTF-8 without surrounding blanks, and never NULL. Empty rows and ruled lines are left out.
 */
typedef struct {
    Arena arena;
    char separator; /* 0 in a workbook */
    int width, row_count;
    const char **header;
    int header_line;
    const char **cells; /* [row][column] */
    int *lines;         /* per row */
    int cell_capacity, line_capacity;
    Names typed_points; /* of a workbook: the texts that have a point and could be numbers */
} Sheet;

typedef bool KnowsHeader(const char *header, void *context);

/* The separator and the header row are those that give the most known headers.
 * A row with too many cells is a mistake that is passed over; any other is a failure.
 * The caller frees the result, also after a failure. */
bool sheet_read(const Input *input, KnowsHeader *knows, void *context, Sheet *sheet, Mistakes *mistakes);
void sheet_free(Sheet *sheet);

/* Whether a workbook holds the cell as a number, so that a point in it marks decimals in any locale. */
static inline bool sheet_stores_number(const Sheet *sheet, const char *cell)
{
    return !sheet->separator && strchr(cell, '.') && names_find(&sheet->typed_points, cell) < 0;
}

static inline const char *sheet_cell(const Sheet *sheet, int row, int column)
{
    return sheet->cells[row * sheet->width + column];
}
