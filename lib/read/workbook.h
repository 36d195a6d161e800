/* The first visible sheet of an .xlsx file (ECMA-376, SpreadsheetML), as text. Private to lib/read. */
#pragma once

#include "read/input.h"

typedef struct Workbook Workbook;

/* Gets each cell that holds something, row by row. Rows count from 1 and columns from 0. A number has a
 * decimal point, a date is 2027-01-04, and a time 08:30:00. Returns false to stop. */
typedef bool TakeCell(void *context, int row, int column, const char *text, size_t length, bool number);

/* Borrows the input and the error, which later failures go to as well. The caller frees the result, also
 * after a failure. */
Workbook *workbook_open(const Input *input, Error *error);
bool workbook_scan(Workbook *workbook, TakeCell *take, void *context);
void workbook_free(Workbook *workbook);
