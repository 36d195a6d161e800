/* The columns that planning does not use: which of them are refused, and how the rest are made known. */
#include "read/columns.h"

#include <fnmatch.h>

enum { SAMPLE = 1000 }; /* of a column's cells */

/* When ignoring a column would lose a rule. */
typedef enum { IF_FILLED, IF_VARIED_AND_UNDATED, IF_NOT_HOME } Harm;

/* Rules that we lack. The keys of their headers are a shell pattern. */
static const struct {
    int sheets;
    Harm harm;
    const char *keys, *rule;
} LACKING[] = {
    {SHEET_STOPS, IF_FILLED,
     "@(pickup_lat*|pickup_lon*|pickup_coord*|pickup_window*|pickup_time*|pickup_service*|max_ride*)",
     "a pickup other than by pickup_lat, pickup_lon, pickup_window, pickup_service and max_ride"},
    {SHEET_STOPS, IF_FILLED, "@(predecessor*|successor*|precedence|depends_on|must_follow|must_precede)",
     "an order among stops"},
    {SHEET_STOPS, IF_FILLED,
     "@(allowed_vehicle*|forbidden_vehicle*|excluded_vehicle*|required_vehicle*|vehicle_type_required)",
     "a list of vehicles, other than by skills"},
    {SHEET_STOPS | SHEET_SITES, IF_VARIED_AND_UNDATED,
     "@(day|weekday*|day_of_week|delivery_day*|service_day*|visit_day*|collection_day*)",
     "days other than by a date such as 2027-01-04"},
    {SHEET_FLEET, IF_FILLED, "@(break|breaks|break_*|break1*|break2*|break3*|lunch*)",
     "a break other than by break, break_window, break_after_driving and break_after_work"},
    {SHEET_FLEET, IF_FILLED, "@(max_driving*|max_drive*|max_travel_time*)",
     "a limit other than max_driving_hours"},
    {SHEET_SITES, IF_FILLED, "@(capacity*|date)", "a limit on a site other than its window"},
    {SHEET_FLEET, IF_FILLED, "cost_per_*", "such a price"},
    {SHEET_FLEET, IF_NOT_HOME, "@(end_lat*|end_lon*|end_lng|end_x|end_y)",
     "an end away from home other than at one of --sites"},
};

static bool is_home(const Form *form, int row, const char *cell)
{
    for (int field = FIELD_LAT; field <= FIELD_Y; field++)
        if (form->plain[field] != NONE && text_is(cell, sheet_cell(&form->sheet, row, form->plain[field])))
            return true;
    return false;
}

static bool does_harm(const Form *form, int column, Harm harm)
{
    if (harm == IF_VARIED_AND_UNDATED)
        return form->plain[FIELD_DATE] == NONE && form_varies(form, column);
    for (int row = 0; row < form->sheet.row_count; row++) {
        const char *cell = sheet_cell(&form->sheet, row, column);
        if (*cell && (harm == IF_NOT_HOME ? !is_home(form, row, cell) : !text_among(cell, "0 no false")))
            return true;
    }
    return false;
}

static const char *lacking_rule(Form *form, int column)
{
    Arena *arena = &form->sheet.arena;
    const char *header = form->sheet.header[column];
    const char *key = field_key(arena, arena_text(arena, header, strcspn(header, "([")));
    for (int i = 0; i < COUNT_OF(LACKING); i++)
        if (LACKING[i].sheets & (int)form->kind && fnmatch(LACKING[i].keys, key, FNM_EXTMATCH) == 0 &&
            does_harm(form, column, LACKING[i].harm))
            return LACKING[i].rule;
    return NULL;
}

/* The absent column that the header is one slip from. */
static Column meant(Form *form, int column)
{
    for (int from = 0;;) {
        Column slip = field_slip(&form->sheet.arena, form->kind, form->sheet.header[column], &from);
        bool placed = form->by_address || form->plain[FIELD_X] != NONE ||
                      form->plain[FIELD_POSITION] != NONE || form->plain[FIELD_LON_LAT] != NONE ||
                      (form->plain[FIELD_LAT] != NONE && form->plain[FIELD_LON] != NONE);
        if (placed && slip.field >= FIELD_LAT &&
            slip.field <= FIELD_LON_LAT) /* Flat is no slip for lat then */
            continue;
        /* Nor is Rate or Gate one for date, or pickup_t for pickup_x. */
        if (slip.field == FIELD_DATE || (slip.field >= FIELD_PICKUP_X && slip.field <= FIELD_PICKUP_Y))
            continue;
        if (slip.field == NONE || form_find(form, (Field)slip.field, slip.suffix) == NONE)
            return slip;
    }
}

static bool has_periods(const Form *form)
{
    int first = form->kind == SHEET_FLEET ? FIELD_SHIFT : FIELD_WINDOW; /* its start and its end follow */
    for (int i = 0; i < form->sheet.width; i++)
        if (form->filled[i] && form->columns[i].field >= first && form->columns[i].field <= first + 2)
            return true;
    return false;
}

/* A range of bare numbers may be one of ages, sizes or house numbers, unless all could be a working day's. */
static bool holds_ranges(Form *form, int column)
{
    enum { DAWN = 5 * HOUR };
    int filled = 0, clocks = 0, hours = 0;
    for (form->row = 0; form->row < form->sheet.row_count && filled < SAMPLE; form->row++) {
        if (!*cell_text(form, column))
            continue;
        char *text = cell_folded(form, column);
        text[strcspn(text, ",;")] = '\0';
        size_t date = typed_date_length(text);
        Window range;
        filled++;
        if (!typed_range(text + date + (date > 0), 0, &range) || isnan(range.open + range.close))
            continue;
        clocks += strpbrk(text, ":hm") != NULL;
        hours += range.open >= DAWN && range.open < range.close && range.close <= DAY &&
                 strspn(text, "0123456789") <= 2;
    }
    return (clocks && 4 * clocks >= filled) || (hours && hours == filled);
}

/* Whether the column and the next hold round clock times, half an hour or more apart. Those of a log are not
 * round, or are close together. */
static bool holds_openings(Form *form, int column)
{
    enum { ROUND = 15 * MINUTE };
    int next = column + 1, count = 0;
    if (next == form->sheet.width || form->columns[next].field != NONE || form_is_renamed(form, next))
        return false;
    for (form->row = 0; form->row < form->sheet.row_count; form->row++) {
        if (!*cell_text(form, column) || !*cell_text(form, next))
            continue;
        double open = typed_clock(cell_folded(form, column)), close = typed_clock(cell_folded(form, next));
        if (!(close - open >= 2 * ROUND) || fmod(open, ROUND) + fmod(close, ROUND) > 0)
            return false;
        count++;
    }
    return count > 0;
}

/* Whether the column calls some rows pickups and others deliveries, while we would take all for deliveries.
 */
static bool sorts_rows(Form *form, int column)
{
    for (int i = 0; i < form->sheet.width; i++)
        if (form->columns[i].field == FIELD_PICKUP || field_is_of_pickup(form->columns[i].field))
            return false;
    bool pickups = false, deliveries = false;
    for (form->row = 0; form->kind == SHEET_STOPS && form->row < form->sheet.row_count; form->row++) {
        const char *cell = cell_text(form, column);
        pickups |= text_among(cell, "pickup pick-up collection collect");
        deliveries |= text_among(cell, "delivery deliver dropoff drop-off drop");
        if (form->row > SAMPLE && !pickups && !deliveries)
            break;
    }
    return pickups && deliveries;
}

/* Such as tw_max. */
static bool is_part_of_window(Form *form, int column)
{
    return key_has_word(form_key(form, column), "window tw") && form->claims[column].field == NONE &&
           field_fits(&form->sheet, column, (Column){.field = NONE, .measure = MEASURE_CLOCK});
}

static void check_own(Form *form, int column)
{
    const char *rule = lacking_rule(form, column), *period = form->kind == SHEET_FLEET ? "shift" : "window";
    Column slip = meant(form, column);
    if (rule)
        form_refuse(form, column, "asks for %s, which we cannot plan; say what else it means with --column",
                    rule);
    else if (slip.field != NONE)
        form_refuse(form, column, "is an unknown column; did you mean \"%s\"? Correct it",
                    field_name(&form->sheet.arena, slip));
    else if (!has_periods(form) && holds_ranges(form, column))
        form_refuse(form, column, "holds ranges of clock times; give --column '%.80s=%s'",
                    form->sheet.header[column], period);
    else if (!has_periods(form) && holds_openings(form, column))
        form_refuse(form, column,
                    "and the next column hold ranges of clock times; give --column '%.80s=%s_start' --column "
                    "'%.80s=%s_end'",
                    form->sheet.header[column], period, form->sheet.header[column + 1], period);
    else if (sorts_rows(form, column))
        form_refuse(
            form, column,
            "makes some rows pickups. Put what goes to the depot under pickup, and a pickup for a delivery on "
            "that one's row, under pickup_lat and pickup_lon");
    else if (is_part_of_window(form, column))
        form_refuse(form, column,
                    "holds a window's clock times; say which with --column, as %s_start or %s_end", period,
                    period);
}

void unread_check(Form *form)
{
    for (int i = 0; i < form->sheet.width && !mistakes_full(&form->mistakes); i++) {
        Column column = form->columns[i];
        if (column.field != NONE && column.unit == 0) {
            form_refuse(
                form, i,
                "needs its unit, one that we can read, such as min, h, km or mph; say it with --column");
            form->columns[i].unit = 1; /* so that its cells are not blamed as well */
        } else if (column.field == NONE && !form_is_renamed(form, i)) {
            check_own(form, i);
        }
    }
}

static int find_depot_column(Form *form)
{
    for (int i = 0; i < form->sheet.width; i++)
        if (form->columns[i].field == NONE && !form_is_renamed(form, i) &&
            text_among(form_key(form, i), "depot depot_id depot_name warehouse warehouse_id hub hub_id") &&
            form_varies(form, i))
            return i;
    return NONE;
}

void unread_check_depots(Form *stops, Form *fleet)
{
    int column = find_depot_column(stops);
    if (column != NONE && find_depot_column(fleet) != NONE)
        form_refuse(stops, column,
                    "ties stops to depots, as skills do; give --column '%.80s=skills' for both files",
                    stops->sheet.header[column]);
}

void unread_report(Form *form, Problem *problem)
{
    enum { LONG_LIST = 700 };
    Arena *arena = &form->sheet.arena;
    const char *read = "", *ignored = "";
    for (int i = 0; i < form->sheet.width; i++) {
        Column column = form->columns[i];
        const char *header = form->sheet.header[i];
        bool obvious = column.rank <= 0 || (column.measure == MEASURE_DEGREES && column.rank < RANK_GUESSED);
        if (column.field != NONE && !obvious && !text_is(header, field_name(arena, column)) &&
            strlen(read) < LONG_LIST)
            read = text_format(arena, "%s, \"%.80s\" as %.80s", read, header, field_name(arena, column));
        bool for_the_map = form->by_address && address_part(arena, header, NULL) != NONE;
        /* The stops' own columns are carried, and the outputs name them. */
        if (column.field == NONE && form->kind != SHEET_STOPS && form->filled[i] && !for_the_map &&
            !form_is_renamed(form, i) && strlen(ignored) < LONG_LIST)
            ignored = *header ? text_format(arena, "%s, \"%.80s\"", ignored, header)
                              : text_format(arena, "%s, column %d", ignored, i + 1);
    }
    if (*read)
        note("%s: read %s", form->mistakes.path, read + 2);
    if (*ignored)
        problem_warn(problem, "%s: ignored in planning: %s", basename(form->mistakes.path), ignored + 2);
}
