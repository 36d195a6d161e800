/* Plain text for a terminal. */
#pragma once

#include <stdio.h>

#include "base/memory.h"

/* Users' text, with '?' for each control character, so that it cannot begin a line or steer a terminal. */
void text_put(FILE *out, const char *text);
void text_put_line(FILE *out, const char *prefix, const char *text);

/* Rows of cells, to be printed in aligned columns. Starts zeroed. The first row holds the headings, and a
 * column with nothing under its heading is left out. */
typedef struct {
    Arena arena;
    const char **cells;
    int cell_count, cell_capacity;
    int columns; /* set by the end of the first row */
} Grid;

void grid_add(Grid *grid, const char *text); /* copies it */
void grid_end_row(Grid *grid);               /* with empty cells as needed */
/* The first `left` columns align left, as do those from `notes` on. Frees the grid. */
void grid_print(FILE *out, Grid *grid, int left, int notes);
