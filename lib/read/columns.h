/* What the columns of a sheet mean, and their cells as values. Private to lib/read. */
#pragma once

#include "read/import.h"
#include "read/sheet.h"
#include "read/typed.h"

typedef enum { SHEET_STOPS = 1, SHEET_FLEET = 2, SHEET_PLAN = 4 } SheetKind;

// clang-format off
typedef enum {
    FIELD_ID, FIELD_LAT, FIELD_LON, FIELD_X, FIELD_Y, FIELD_SKILLS,
    /* of a stop */
    FIELD_DEMAND, FIELD_PICKUP, FIELD_SERVICE, FIELD_WINDOW, FIELD_WINDOW_START, FIELD_WINDOW_END, FIELD_RELEASE,
    FIELD_LATE_COST, FIELD_SKILL_COST, FIELD_UNPLANNED_COST, FIELD_VEHICLE, FIELD_PRIORITY,
    /* of a fleet row */
    FIELD_VEHICLES, FIELD_END, FIELD_CAPACITY, FIELD_SPEED, FIELD_SHIFT, FIELD_SHIFT_START, FIELD_SHIFT_END,
    FIELD_MAX_HOURS, FIELD_MAX_KM, FIELD_MAX_STOPS, FIELD_TRIPS, FIELD_RELOAD, FIELD_FIXED_COST, FIELD_KM_COST,
    FIELD_HOUR_COST, FIELD_WAIT_COST, FIELD_OVERTIME_COST, FIELD_OVERLOAD_COST,
    /* of a plan's row */
    FIELD_TRIP, FIELD_ORDER, FIELD_ARRIVAL, FIELD_TRIP_START, FIELD_VERSION,
    FIELD_COUNT
} Field;
// clang-format on

typedef struct {
    int field;          /* or NONE for one of the user's own */
    const char *suffix; /* the name of a load or a cost, or the number of a further window; else "" */
    double unit;        /* of a bare number */
    int rank;           /* of the name that it goes by; lower is more surely meant */
    bool filled;        /* some cell is not empty */
} Column;

/* Set `kind`, `renames` and `error`, and zero the rest. */
typedef struct {
    SheetKind kind;
    const TextList *renames; /* THEIRS=OURS; may be NULL */
    Error *error;
    Sheet sheet;
    Column *columns;
    int plain[FIELD_COUNT]; /* the column of each field without a suffix, or NONE */
    Measure measures[FIELD_COUNT];
    bool saw_point, saw_comma; /* as a sure decimal mark */
    const char *date;          /* that the clock times have had so far, or NULL */
    int row;                   /* whose cells are read */
} Form;

/* The caller frees the form, also after a failure. */
bool form_open(Form *form, const Input *input);
void form_free(Form *form);

int form_find(const Form *form, Field field, const char *suffix); /* a column, or NONE */
int form_fits(Form *form, SheetKind kind); /* how many of its headers a sheet of that kind could have */
/* Fails unless one of the two has THEIRS and can take it for OURS. */
bool form_check_rename(Form *stops, Form *fleet, const char *rename);
void form_note_own(Form *form, const char *path); /* names the columns that mean nothing to us */

/* In cells.c. A column may be NONE, whose cells are empty. An empty cell gives the fallback. So does a
 * failure, which names the line and the header: read on, and test the error once. */

void cells_survey(Form *form);                                                  /* for form_open */
bool cell_fail(Form *form, int column, const char *format, ...) PRINTF_LIKE(3); /* quotes the cell first */
const char *cell_text(const Form *form, int column);
double cell_signed(Form *form, int column, double fallback); /* in the model's units */
double cell_amount(Form *form, int column, double fallback); /* not negative */
int cell_whole(Form *form, int column, int low, int high, int fallback);
double cell_clock(Form *form, int column, double fallback);
/* From a column of ranges such as 8:00-12:00, else from two of times. What is not given is NAN. */
Window cell_period(Form *form, int range, int start, int end);
