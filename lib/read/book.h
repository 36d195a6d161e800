/* The two sheets of a day, while they become a problem. Private to lib/read; see docs/spreadsheets.md.
 * Each step adds its mistakes to the form that has them, and the next one carries on where it can. */
#pragma once

#include "read/columns.h"
#include "read/draft.h"

typedef struct {
    Draft draft;
    Error draft_error; /* see book_blame */
    Problem *problem;
    const ImportOptions *options;
    Form stops, fleet;
    /* Per load: its column, or NONE. */
    int demands[MAX_LOADS], pickups[MAX_LOADS], capacities[MAX_LOADS], overloads[MAX_LOADS];
    const char *skill_separators;
} Book;

/* spreadsheet.c */

/* Makes the draft's failure a mistake of the current row. The column may be NONE. */
void book_blame(Book *book, Form *form, int column);
/* The row's own, or its number if the sheet has no ids. NULL after a mistake. */
const char *book_id(Form *form);
void book_read_skills(Book *book, Form *form, Span *skills); /* adds those that the span lacks */

static inline double book_amount(Form *form, Field field, double fallback)
{
    return cell_amount(form, form->plain[field], fallback);
}

/* positions.c */

void positions_choose(Book *book); /* the geometry, and the columns that give it */
bool positions_have_columns(const Book *book, const Form *form);
/* Of the current row. x is NAN if it is empty, or after a mistake. */
Place positions_read(const Book *book, Form *form);
/* The current row's address if `place`, which is the row's, is empty or 0, 0; else "". */
const char *positions_address(const Book *book, Form *form, Place place);
/* Each row has a place of its own, as in an OSRM table. Returns its index. */
int positions_add(Book *book, Form *form, Place place);
bool positions_given(const Book *book, Form *form); /* whether the current row has one that could be right */
void positions_refuse_degrees(Book *book);          /* under x and y, once the places are read */

/* loads.c: finds each load's columns in both sheets, and names the problem's loads. */
void loads_pair(Book *book);

/* fleet_rows.c and stop_rows.c, in this order. */
void fleet_rows_read(Book *book);
void stop_rows_read(Book *book);
/* fleet_rows.c, after the stops. */
void fleet_price_waiting(Book *book);
