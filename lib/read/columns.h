/* A sheet whose columns have their meanings, and its cells as values. Private to lib/read. */
#pragma once

#include "read/addresses.h"
#include "read/fields.h"
#include "read/import.h"

/* Set `kind` and `renames`, and zero the rest. Then set either `error`, for the first mistake alone, or the
 * path in `mistakes`. */
typedef struct {
    SheetKind kind;
    const TextList *renames; /* THEIRS=OURS; may be NULL */
    Error *error;
    Mistakes mistakes;
    Sheet sheet;
    Column *columns;
    Column *claims;              /* per column: what it would mean, were there no surer one for that */
    bool *filled;                /* per column: some cell is not empty */
    int plain[FIELD_COUNT];      /* the column of each field without a suffix, or NONE */
    int address[2 * PART_COUNT]; /* likewise, and then the pickup's; see form_find_address */
    bool by_address;             /* it has no columns for a position */
    bool saw_point, saw_comma;   /* as a sure decimal mark */
    bool pasted_points;          /* the positions have points, which says nothing of the other numbers */
    bool month_first;            /* in a date such as 01/02/2027 */
    int row;                     /* whose cells are read */
    const char *failed_cell;     /* the last one with a mistake, which needs no second */
    int failed_row;
} Form;

/* False if the rows cannot be read; there may be mistakes either way. The caller frees its sheet. */
bool form_open(Form *form, const Input *input);

int form_find(const Form *form, Field field, const char *suffix); /* a column, or NONE */
/* Gives the column another meaning, which may be OWN_COLUMN. One that it outranked may take its place. */
void form_assign(Form *form, int column, Column meaning);
void form_disown(Form *form, Field field);      /* its columns become the user's own */
bool form_varies(const Form *form, int column); /* whether it has two different values */
bool form_is_renamed(Form *form, int column);
const char *form_key(Form *form, int column); /* of its header */
void form_find_address(Form *form);           /* among the user's own columns */
/* How many of its headers, other than for ids and degrees, a sheet of that kind could have. */
int form_fits(Form *form, SheetKind kind);
/* Fails unless one of the forms has THEIRS and can take it for OURS. */
bool form_check_rename(Form *forms[], int count, const char *rename, Error *error);
/* A mistake in the header. It quotes the column's first, and ends by saying how to have it ignored. */
bool form_refuse(Form *form, int column, const char *format, ...) PRINTF_LIKE(3);

/* In unread.c: no rule may vanish in a column that we do not read. For when all columns have their meanings.
 */

void unread_check(Form *form);
void unread_check_depots(Form *stops, Form *fleet);
void unread_report(Form *form, Problem *problem); /* what was guessed, and what is ignored */

/* In cells.c. A column may be NONE, whose cells are empty. An empty cell gives the fallback. So does a
 * mistake, which names the line and the header: read on. */

void cells_find_decimal_mark(Form *form, int column); /* in it, or in all for NONE */
bool cell_fail(Form *form, int column, const char *format, ...) PRINTF_LIKE(3); /* quotes the cell first */
const char *cell_text(const Form *form, int column);
char *cell_folded(Form *form, int column);
double cell_signed(Form *form, int column, double fallback); /* in the model's units */
double cell_amount(Form *form, int column, double fallback); /* not negative */
int cell_whole(Form *form, int column, int low, int high, int fallback);
bool cell_yes(Form *form, int column, bool fallback);

/* In cell_times.c, likewise. A date is a number of days since 1970, or NONE. */

/* The times count from the midnight of the date, if it has one. A bound that is not given is NAN. */
typedef struct {
    double open, close;
    int date;
} Period;

int cell_date(Form *form, int column, bool *has_time);
double cell_clock(Form *form, int column, double fallback, int *date); /* leaves *date if it has none */
/* From a column of ranges such as 8:00-12:00, else from those of a start and an end. Gives up to `most`
 * periods and returns their number. */
int cell_periods(Form *form, const int columns[3], Period *periods, int most);
/* The columns of the range, which `field` is, its start and its end. `number` is from 1, as in window2. False
 * if there are none. */
bool form_find_periods(Form *form, Field field, int number, int columns[3]);
