/* The columns that we know, and the headers that stand for them. Private to lib/read.
 * A new column needs a Field here, a row in vocabulary.c, a line in stop_rows.c or fleet_rows.c
 * that reads it, and its removal from LACKING in unread.c. */
#pragma once

#include "read/sheet.h"
#include "read/typed.h"

typedef enum { SHEET_STOPS = 1, SHEET_FLEET = 2, SHEET_PLAN = 4, SHEET_SITES = 8 } SheetKind;

// clang-format off
typedef enum {
    FIELD_ID, FIELD_LAT, FIELD_LON, FIELD_X, FIELD_Y, FIELD_POSITION, FIELD_LON_LAT, FIELD_SKILLS,
    FIELD_DATE,
    /* of a stop */
    FIELD_DEMAND, FIELD_PICKUP, FIELD_SERVICE, FIELD_WINDOW, FIELD_WINDOW_START, FIELD_WINDOW_END, FIELD_RELEASE,
    FIELD_LATE_COST, FIELD_SKILL_COST, FIELD_UNPLANNED_COST, FIELD_VEHICLE, FIELD_PRIORITY,
    FIELD_SETUP, FIELD_ONE_OF,
    /* of a stop's pickup, in the order of the stop's own */
    FIELD_PICKUP_LAT, FIELD_PICKUP_LON, FIELD_PICKUP_X, FIELD_PICKUP_Y, FIELD_PICKUP_POSITION, FIELD_PICKUP_LON_LAT,
    FIELD_PICKUP_SERVICE, FIELD_PICKUP_WINDOW, FIELD_PICKUP_WINDOW_START, FIELD_PICKUP_WINDOW_END, FIELD_PICKUP_SETUP,
    FIELD_MAX_RIDE,
    /* of a fleet row */
    FIELD_VEHICLES, FIELD_AVAILABLE, FIELD_END, FIELD_CAPACITY, FIELD_SPEED, FIELD_PROFILE,
    FIELD_SHIFT, FIELD_SHIFT_START, FIELD_SHIFT_END,
    FIELD_MAX_HOURS, FIELD_MAX_OVERTIME, FIELD_MAX_KM, FIELD_MAX_STOPS, FIELD_TRIPS, FIELD_RELOAD,
    FIELD_WEEKDAYS, FIELD_DELIVERIES_FIRST, FIELD_RELOAD_AT, FIELD_UNLOAD_LAST, FIELD_MAX_DRIVING,
    FIELD_BREAK, FIELD_BREAK_WINDOW, FIELD_BREAK_WINDOW_START, FIELD_BREAK_WINDOW_END,
    FIELD_BREAK_PERIOD, FIELD_BREAK_START, FIELD_BREAK_END, FIELD_BREAK_AFTER_DRIVING, FIELD_BREAK_AFTER_WORK,
    FIELD_FIXED_COST, FIELD_KM_COST, FIELD_HOUR_COST, FIELD_WAIT_COST, FIELD_OVERTIME_COST, FIELD_OVERLOAD_COST,
    /* of a plan's row */
    FIELD_TRIP, FIELD_ORDER, FIELD_TYPE, FIELD_ARRIVAL, FIELD_TRIP_START, FIELD_VERSION,
    FIELD_COUNT
} Field;
// clang-format on

/* The first of the fields that give a position. */
typedef enum { WHERE_ROW = FIELD_LAT, WHERE_PICKUP = FIELD_PICKUP_LAT } Where;

/* The field that is there what `field`, from FIELD_LAT to FIELD_LON_LAT, is for the row itself. */
static inline Field field_at(Where where, Field field)
{
    return (Field)((int)field + (int)where - FIELD_LAT);
}

static inline bool field_is_of_pickup(int field)
{
    return field >= FIELD_PICKUP_LAT && field <= FIELD_MAX_RIDE;
}

/* Whether its cells are ranges of clock times. The fields of a start and an end follow such a one. */
static inline bool field_is_range(int field)
{
    return field == FIELD_WINDOW || field == FIELD_PICKUP_WINDOW || field == FIELD_SHIFT ||
           field == FIELD_BREAK_WINDOW || field == FIELD_BREAK_PERIOD;
}

/* For typed_degrees. */
static inline const char *field_axis(int field)
{
    return field == FIELD_LAT || field == FIELD_PICKUP_LAT ? "ns" : "ew";
}

/* What a header means. */
typedef struct {
    int field; /* or NONE for one of the user's own */
    Measure measure;
    /* The name of a load or a cost, or the number of a further window or break; else "". */
    const char *suffix;
    double unit; /* of a bare number; 0 if the header needs one, or has one that we cannot read */
    bool unit_stated;
    bool by_word; /* --column gives a telling word, such as appointment */
    int rank;     /* lower is more surely meant; 0 is our own name, and -1 what --column says */
} Column;
#define OWN_COLUMN ((Column){.field = NONE, .suffix = ""})

enum { RANK_GUESSED = 100 }; /* and above: known by a telling word, and not by a name of its field */
enum { RANK_LOOSE = 3 * RANK_GUESSED, RANK_BAD_UNIT = 4 * RANK_GUESSED };

/* "Window start", "WindowStart" and "window-start" all have the key window_start. Results are in the arena.
 */
char *field_key(Arena *arena, const char *header);
bool key_has_word(const char *key, const char *words); /* one of them; spaces separate them */

/* By one of a field's names, as --column gives it. */
Column field_named(Arena *arena, SheetKind kind, const char *header);
/* The same, else by a telling word. The column's cells settle what a header leaves open; it may be NONE. */
Column field_guess(Sheet *sheet, SheetKind kind, const char *header, int column);
/* A column whose name the header is one slip from; `from` counts on through all of them, and starts at 0. */
Column field_slip(Arena *arena, SheetKind kind, const char *header, int *from);

const char *field_name(Arena *arena, Column column); /* ours, with its suffix */
/* The one spelling of a load's name: weight_kgs and kilos are kg. */
const char *field_load_name(Arena *arena, const char *words);

/* Whether most of the column's first cells that are not empty could be values of that meaning. */
bool field_fits(Sheet *sheet, int column, Column meaning);
