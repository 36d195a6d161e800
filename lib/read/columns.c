#include "read/columns.h"

#include <ctype.h>

#include "base/numbers.h"

enum { STOPS = SHEET_STOPS, FLEET = SHEET_FLEET, PLAN = SHEET_PLAN, BOTH = STOPS | FLEET };
enum { MAX_HEADER = 200 }; /* a longer one is the user's own */

/* How a header may go on after the field's name, other than with a unit. */
typedef enum { ALONE, LOAD, NAMED, NUMBERED } Family;

/* Our name comes first, then others by how surely they mean it. One that ends in '+' needs a unit. */
static const struct {
    Field field;
    int sheets;
    Measure measure;
    Family family;
    double unit;
    const char *names;
} FIELDS[] = {
    {FIELD_ID, STOPS, MEASURE_TEXT, ALONE, 1,
     "id stop_id order_id job_id stop order_number order_no order reference customer_id name customer"},
    {FIELD_ID, FLEET, MEASURE_TEXT, ALONE, 1, "id vehicle_id vehicle name"},
    {FIELD_ID, PLAN, MEASURE_TEXT, ALONE, 1, "id stop stop_id"},
    {FIELD_LAT, BOTH, MEASURE_DEGREES, ALONE, 1, "lat latitude depot_lat start_lat"},
    {FIELD_LON, BOTH, MEASURE_DEGREES, ALONE, 1,
     "lon longitude lng long depot_lon depot_lng start_lon start_lng"},
    {FIELD_X, BOTH, MEASURE_LENGTH, ALONE, KILOMETRE, "x x_coord"},
    {FIELD_Y, BOTH, MEASURE_LENGTH, ALONE, KILOMETRE, "y y_coord"},
    {FIELD_SKILLS, BOTH, MEASURE_TEXT, ALONE, 1, "skills required_skills"},
    {FIELD_DEMAND, STOPS, MEASURE_PLAIN, LOAD, 1, "demand weight load quantity qty volume"},
    {FIELD_PICKUP, STOPS, MEASURE_PLAIN, LOAD, 1, "pickup"},
    {FIELD_SERVICE, STOPS, MEASURE_TIME, ALONE, MINUTE,
     "service service_time service_duration stop_time duration"},
    {FIELD_WINDOW, STOPS, MEASURE_CLOCK, NUMBERED, 1, "window time_window delivery_window time_slot"},
    {FIELD_WINDOW_START, STOPS, MEASURE_CLOCK, NUMBERED, 1,
     "window_start time_window_start tw_start window_from window_open time_from from_time earliest ready_time start_time"},
    {FIELD_WINDOW_END, STOPS, MEASURE_CLOCK, NUMBERED, 1,
     "window_end time_window_end tw_end window_to window_close time_to to_time latest due_time deadline end_time"},
    {FIELD_RELEASE, STOPS, MEASURE_CLOCK, ALONE, 1, "release"},
    {FIELD_LATE_COST, STOPS, MEASURE_MONEY, ALONE, 1, "late_cost_per_hour"},
    {FIELD_SKILL_COST, STOPS, MEASURE_MONEY, ALONE, 1, "unmet_skill_cost"},
    {FIELD_UNPLANNED_COST, STOPS, MEASURE_MONEY, ALONE, 1, "unplanned_cost"},
    {FIELD_VEHICLE, STOPS | PLAN, MEASURE_TEXT, ALONE, 1, "vehicle vehicle_id"},
    {FIELD_PRIORITY, STOPS, MEASURE_PLAIN, ALONE, 1, "priority"},
    {FIELD_VEHICLES, FLEET, MEASURE_PLAIN, ALONE, 1,
     "count vehicles vehicle_count number_of_vehicles quantity qty"},
    {FIELD_END, FLEET, MEASURE_TEXT, ALONE, 1, "end"},
    {FIELD_CAPACITY, FLEET, MEASURE_PLAIN, LOAD, 1, "capacity max_load payload max_weight max_volume"},
    {FIELD_SPEED, FLEET, MEASURE_SPEED, ALONE, (double)KILOMETRE / HOUR, "speed average_speed avg_speed"},
    {FIELD_SHIFT, FLEET, MEASURE_CLOCK, ALONE, 1, "shift"},
    {FIELD_SHIFT_START, FLEET, MEASURE_CLOCK, ALONE, 1,
     "shift_start shift_from time_from start_time window_start"},
    {FIELD_SHIFT_END, FLEET, MEASURE_CLOCK, ALONE, 1, "shift_end shift_to time_to end_time window_end"},
    {FIELD_MAX_HOURS, FLEET, MEASURE_TIME, ALONE, HOUR, "max_hours max_duration+ max_time+"},
    {FIELD_MAX_KM, FLEET, MEASURE_LENGTH, ALONE, KILOMETRE, "max_km max_distance+"},
    {FIELD_MAX_STOPS, FLEET, MEASURE_PLAIN, ALONE, 1, "max_stops max_tasks max_orders"},
    {FIELD_TRIPS, FLEET, MEASURE_PLAIN, ALONE, 1, "trips max_trips"},
    {FIELD_RELOAD, FLEET, MEASURE_TIME, ALONE, MINUTE, "reload reload_time"},
    {FIELD_FIXED_COST, FLEET, MEASURE_MONEY, NAMED, 1, "fixed_cost"},
    {FIELD_KM_COST, FLEET, MEASURE_MONEY, NAMED, 1, "cost_per_km cost_km"},
    {FIELD_HOUR_COST, FLEET, MEASURE_MONEY, NAMED, 1, "cost_per_hour cost_hour"},
    {FIELD_WAIT_COST, FLEET, MEASURE_MONEY, ALONE, 1, "wait_cost_per_hour waiting_cost_per_hour"},
    {FIELD_OVERTIME_COST, FLEET, MEASURE_MONEY, ALONE, 1, "overtime_cost_per_hour"},
    {FIELD_OVERLOAD_COST, FLEET, MEASURE_MONEY, LOAD, 1, "overload_cost"},
    {FIELD_TRIP, PLAN, MEASURE_PLAIN, ALONE, 1, "trip"},
    {FIELD_ORDER, PLAN, MEASURE_PLAIN, ALONE, 1, "order"},
    {FIELD_ARRIVAL, PLAN, MEASURE_CLOCK, ALONE, 1, "arrival"},
    {FIELD_TRIP_START, PLAN, MEASURE_CLOCK, ALONE, 1, "trip_start"},
    {FIELD_VERSION, PLAN, MEASURE_PLAIN, ALONE, 1, "format_version"},
};

static const Column OWN = {.field = NONE, .suffix = ""};

/* "Window start", "WindowStart" and "window-start" all become window_start. */
static char *key_of(Arena *arena, const char *header, size_t length)
{
    char spaced[2 * MAX_HEADER + 1], *to = spaced;
    bool one_word = strcspn(header, " _-") >= length;
    for (size_t i = 0; i < length && length <= MAX_HEADER; i++) {
        if (one_word && i && islower((unsigned char)header[i - 1]) && isupper((unsigned char)header[i]))
            *to++ = ' ';
        *to++ = header[i];
    }
    *to = '\0';
    char *key = to = text_fold(arena, spaced);
    for (const char *at = key; *at; at++) {
        if (isalnum((unsigned char)*at) || !isascii(*at))
            *to++ = *at;
        else if (to > key && to[-1] != '_')
            *to++ = '_';
    }
    to[-(to > key && to[-1] == '_')] = '\0';
    return key;
}

/* Takes the digit out of window2_start or time_from_2. Returns it, or "" for the first window. */
static const char *take_number(Arena *arena, char *key)
{
    char *digit = strpbrk(key, "123456789");
    if (!digit)
        return "";
    const char *number = *digit == '1' ? "" : arena_text(arena, digit, 1);
    COPY(digit - (digit > key && digit[-1] == '_'), digit + 1, strlen(digit));
    return number;
}

/* The words of the key after the name, or NULL if it does not start so. Underscores do not count. */
static const char *after_name(const char *key, const char *name)
{
    for (; *name && *name != ' ' && *name != '+'; name++) {
        key += *key == '_';
        if (*name != '_' && *key++ != *name)
            return NULL;
    }
    return !*key ? key : *key == '_' ? key + 1 : NULL;
}

/* Weight is the plain load, and `volume` and `max_volume` name theirs. */
static const char *load_name(Arena *arena, const char *name, const char *rest)
{
    if (!*rest && memmem(name, strcspn(name, " "), "volume", strlen("volume")))
        return "volume";
    const char *shorter = after_name(rest, "weight");
    return text_format(arena, "%s", shorter ? shorter : rest);
}

static Column match_field(Arena *arena, int entry, const char *whole_key)
{
    Family family = FIELDS[entry].family;
    char *key = arena_text(arena, whole_key, strlen(whole_key));
    Column column = {.field = (int)FIELDS[entry].field,
                     .suffix = family == NUMBERED ? take_number(arena, key) : ""};
    for (const char *name = FIELDS[entry].names; name; name = strchr(name, ' '), column.rank++) {
        name += *name == ' ';
        const char *rest = after_name(key, name);
        if (!rest)
            continue;
        double unit = *rest ? typed_unit(FIELDS[entry].measure, rest) : 0;
        column.unit = unit > 0 ? unit : name[strcspn(name, " +")] == '+' ? 0 : FIELDS[entry].unit;
        if (unit == 0 && (family == LOAD || family == NAMED))
            column.suffix = family == LOAD ? load_name(arena, name, rest) : rest;
        else if (unit == 0 && *rest)
            continue;
        return column;
    }
    return OWN;
}

static Column match_key(Form *form, const char *key)
{
    for (int entry = 0; entry < COUNT_OF(FIELDS); entry++) {
        Column column =
            FIELDS[entry].sheets & (int)form->kind ? match_field(&form->sheet.arena, entry, key) : OWN;
        if (column.field != NONE)
            return column;
    }
    return OWN;
}

static bool renames(Arena *arena, const char *rename, const char *header)
{
    const char *equals = strrchr(rename, '=');
    return equals &&
           text_is(key_of(arena, rename, (size_t)(equals - rename)), key_of(arena, header, strlen(header)));
}

/* What --column says that the header means, or NULL. */
static const char *renamed(Form *form, const char *header)
{
    for (int i = 0; form->renames && i < form->renames->count; i++)
        if (renames(&form->sheet.arena, form->renames->items[i], header))
            return strrchr(form->renames->items[i], '=') + 1;
    return NULL;
}

/* A name for the other sheet only, as in --column kg=capacity, leaves this one's header as it is. */
static Column match_header(Form *form, const char *header)
{
    const char *ours = renamed(form, header);
    Column column = ours ? match_key(form, key_of(&form->sheet.arena, ours, strlen(ours))) : OWN;
    column.rank = -1;
    if (column.field != NONE || (ours && text_among(ours, "ignore")))
        return column;
    return match_key(form, key_of(&form->sheet.arena, header, strlen(header)));
}

static bool knows(const char *header, void *form)
{
    return match_header(form, header).field != NONE;
}

int form_fits(Form *form, SheetKind kind)
{
    int count = 0;
    SWAP(form->kind, kind);
    for (int i = 0; i < form->sheet.width; i++)
        count += knows(form->sheet.header[i], form);
    form->kind = kind;
    return count;
}

bool form_check_rename(Form *stops, Form *fleet, const char *rename)
{
    Arena *arena = &stops->sheet.arena;
    const char *ours = strrchr(rename, '=');
    if (!ours++)
        return error_input(stops->error, "--column %.80s: expected THEIRS=OURS", rename);
    bool found = false;
    for (Form *form = stops; form; form = form == stops ? fleet : NULL)
        for (int i = 0; i < form->sheet.width; i++) {
            if (!renames(arena, rename, form->sheet.header[i]))
                continue;
            if (text_among(ours, "ignore") ||
                match_key(form, key_of(arena, ours, strlen(ours))).field != NONE)
                return true;
            found = true;
        }
    return error_input(stops->error, "--column %.80s: %s", rename,
                       found ? "that file has no such column of ours" : "neither file has that header");
}

int form_find(const Form *form, Field field, const char *suffix)
{
    for (int i = 0; i < form->sheet.width; i++)
        if (form->columns[i].field == (int)field && text_is(form->columns[i].suffix, suffix))
            return i;
    return NONE;
}

/* Of two columns for one field, the one with the surer name counts and the other is the user's own. */
static bool claim(Form *form, int index, Column column)
{
    const Sheet *sheet = &form->sheet;
    int rival = column.field == NONE ? NONE : form_find(form, (Field)column.field, column.suffix);
    if (column.field != NONE && column.unit == 0)
        return error_input(form->error,
                           "line %d: \"%.80s\" needs its unit, as in max_distance_km or max_duration_hours",
                           sheet->header_line, sheet->header[index]);
    if (rival != NONE && form->columns[rival].rank == column.rank && form->kind != SHEET_PLAN)
        return error_input(form->error, "line %d: the columns \"%.80s\" and \"%.80s\" mean the same",
                           sheet->header_line, sheet->header[rival], sheet->header[index]);
    form->columns[index] = column;
    if (rival != NONE)
        form->columns[form->columns[rival].rank <= column.rank ? index : rival] = OWN;
    return true;
}

/* The absent column that the header is one slip from, or NULL. */
static const char *meant(Form *form, const char *header)
{
    Arena *arena = &form->sheet.arena;
    for (int entry = 0; entry < COUNT_OF(FIELDS); entry++) {
        char *key = key_of(arena, header, strlen(header)), *tail = strrchr(key, '_');
        const char *name = arena_text(arena, FIELDS[entry].names, strcspn(FIELDS[entry].names, " "));
        const char *suffix = FIELDS[entry].family == NUMBERED ? take_number(arena, key) : "";
        if (FIELDS[entry].family != ALONE && !*suffix && tail && *tail && !text_is_slip(key, name)) {
            *tail = '\0';
            suffix = FIELDS[entry].family == NUMBERED ? NULL : tail + 1;
        }
        if (FIELDS[entry].sheets & (int)form->kind && suffix && text_is_slip(key, name) &&
            form_find(form, FIELDS[entry].field, suffix) == NONE)
            return text_format(arena, "%s%s%s", name, *suffix ? "_" : "", suffix);
    }
    return NULL;
}

static bool check_own(Form *form)
{
    const Sheet *sheet = &form->sheet;
    for (int i = 0; i < sheet->width; i++) {
        const char *header = sheet->header[i];
        const char *name =
            form->columns[i].field == NONE && !renamed(form, header) ? meant(form, header) : NULL;
        if (name)
            return error_input(
                form->error,
                "line %d: unknown column \"%.80s\"; did you mean \"%s\"? If not, give --column '%.80s=ignore'",
                sheet->header_line, header, name, header);
    }
    return true;
}

void form_note_own(Form *form, const char *path)
{
    const char *list = "";
    for (int i = 0; i < form->sheet.width && strlen(list) < 500; i++)
        if (form->columns[i].field == NONE && form->columns[i].filled &&
            !renamed(form, form->sheet.header[i]))
            list = text_format(&form->sheet.arena, "%s, \"%.80s\"", list, form->sheet.header[i]);
    if (*list)
        note("%s: ignored in planning: %s", path, list + 2);
}

bool form_open(Form *form, const Input *input)
{
    Sheet *sheet = &form->sheet;
    Mistakes mistakes = {.error = form->error};
    if (!sheet_read(input, knows, form, sheet, &mistakes) || mistakes.count)
        return false;
    form->columns = ARENA_NEW(&sheet->arena, Column, sheet->width);
    for (int i = 0; i < sheet->width; i++)
        form->columns[i] = OWN;
    for (int i = 0; i < sheet->width; i++)
        if (!claim(form, i, match_header(form, sheet->header[i])))
            return false;
    for (int entry = 0; entry < COUNT_OF(FIELDS); entry++) {
        form->plain[FIELDS[entry].field] = form_find(form, FIELDS[entry].field, "");
        form->measures[FIELDS[entry].field] = FIELDS[entry].measure;
    }
    cells_survey(form);
    return form->kind == SHEET_PLAN || check_own(form);
}

void form_free(Form *form)
{
    sheet_free(&form->sheet);
}
