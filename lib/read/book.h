/* The sheets of a plan's input, while they become a problem. Private to lib/read; see docs/spreadsheets.md.
 * Each step adds its mistakes to the form that has them, and the next one carries on where it can. */
#pragma once

#include "read/columns.h"
#include "read/days.h"

typedef struct {
    Draft draft;
    Error draft_error; /* see book_blame */
    Problem *problem;
    const ImportOptions *options;
    Form stops, fleet, sites;
    Form *forms[3]; /* those of them that were given */
    int form_count;
    Days days;
    bool date_is_unclear; /* there is only one, such as 01/02/2027, so the plan needs none */
    bool has_pickups;     /* the stops have columns for a pickup's position or address */
    int place_capacity;
    double first_start, night_end; /* of any shift; of those across midnight, or 0 */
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

static inline int book_most_stops(const Book *book)
{
    return book->stops.sheet.row_count * (1 + book->has_pickups);
}

static inline double book_amount(Form *form, Field field, double fallback)
{
    return cell_amount(form, form->plain[field], fallback);
}

/* date_order.c: sets each form's `month_first`. */
void dates_choose_order(Book *book);

/* positions.c */

void positions_choose(Book *book); /* the geometry, and the columns that give it */
/* Of the current row. x is NAN if it is empty, or after a mistake. */
Place positions_read(const Book *book, Form *form, Where where);
/* The current row's address if `place`, which is the row's, is empty or 0, 0; else "". */
const char *positions_address(const Book *book, Form *form, Where where, Place place);
/* Each row has a place of its own, as in an OSRM table, and so has a pickup. Returns its index. */
int positions_add(Book *book, Form *form, Where where, Place place);
int positions_add_depot(Book *book, Form *form);         /* reads and adds a place that must not be empty */
bool positions_has_pickup(const Book *book, Form *form); /* whether the current row gives one, right or not */
bool positions_given(const Book *book, Form *form); /* whether the current row has one that could be right */
void positions_refuse_degrees(Book *book);          /* under x and y, once the places are read */

/* loads.c: finds each load's columns in both sheets, and names the problem's loads. */
void loads_pair(Book *book);

/* windows.c */

enum { MAX_NUMBERED = 9 }; /* as in window9 */

/* The columns of a stop's, a pickup's or a site's windows. */
typedef struct {
    int at[MAX_NUMBERED][3], count;
    int moved, first_moved; /* windows that were taken for the next day; the line of the first */
} WindowColumns;

/* The current row's. */
typedef struct {
    Period periods[MAX_NUMBERED * MAX_NUMBERED];
    int count;
    int column;         /* one that gave some */
    double moved_until; /* the latest time as it was typed, if all were moved to the next day; else -1 */
} Windows;

void windows_find_night(Book *book); /* once the fleet is read */
WindowColumns windows_find(Form *form, Field range);
void windows_read(Form *form, const WindowColumns *columns, Windows *windows);
/* The first date that they are worked on, or `date` if that is earlier or they have none. */
int windows_date(const Book *book, const Windows *windows, int date);
/* Adds them to the problem, with times from the midnight of the dating's date. Sets its `deadline`. */
Span windows_add(Book *book, Form *form, WindowColumns *columns, Windows *windows, Dating *dating);

/* break_cells.c: of the fleet's current row, whose shift is read. */

typedef struct {
    int minutes, window[3], period[3];
} BreakColumns;

int breaks_find(Book *book, BreakColumns columns[MAX_NUMBERED]); /* returns their number */
void breaks_read(Book *book, const BreakColumns *columns, int count, int date, VehicleType *type);

/* site_rows.c, fleet_rows.c and stop_rows.c, in this order, which is also that of the places. */
void site_rows_name(Book *book);
void fleet_rows_read(Book *book);
void site_rows_read(Book *book);
void stop_rows_read(Book *book);
void fleet_price_waiting(Book *book);
