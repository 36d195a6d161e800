/* A route as its driver reads it, in HTML: a table with a row for each door, and no costs. sheet.css lays it
 * out for paper, and driver.css for a phone. */
#pragma once

#include "write/page/details.h"
#include "write/report.h"

/* Borrows the report. */
typedef struct {
    Arena arena;
    const Report *report;
    Details details;
    bool has_links; /* to navigate and to call */
    int *numbers;   /* per stop: its number on the route that is being written, or 0 */
} Sheets;

Sheets sheets_new(const Report *report, bool has_links);
void sheets_put(FILE *out, Sheets *sheets, const RouteReport *route);
void sheets_free(Sheets *sheets);
