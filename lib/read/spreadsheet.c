/* A problem from two sheets: the stops and the fleet. See docs/spreadsheets.md. */
#include <stdlib.h>

#include "base/numbers.h"
#include "read/columns.h"
#include "read/draft.h"

enum { MAX_WINDOWS = 9 };

typedef struct {
    Draft draft;
    Problem *problem;
    const ImportOptions *options;
    Form stops, fleet;
    /* Columns, or NONE. */
    int demands[MAX_LOADS], pickups[MAX_LOADS], capacities[MAX_LOADS], overloads[MAX_LOADS];
    int windows[MAX_WINDOWS][3];
    Window night;
} Book;

static double amount(Form *form, Field field, double fallback)
{
    return cell_amount(form, form->plain[field], fallback);
}

/* Gives a failure of the draft its line. */
static bool blame(Form *form, int column)
{
    if (strncmp(form->error->message, "line ", 5) == 0)
        return false;
    return error_within(form->error, "line %d: %.80s", form->sheet.lines[form->row],
                        form->sheet.header[column]);
}

static bool has_degrees(const Form *form)
{
    return form->plain[FIELD_LAT] != NONE && form->plain[FIELD_LON] != NONE;
}

static bool check_required(const Form *form, bool globe)
{
    const char *lacks = form->plain[FIELD_ID] == NONE                                             ? "id"
                        : globe || (form->plain[FIELD_X] != NONE && form->plain[FIELD_Y] != NONE) ? NULL
                        : has_degrees(form) ? "x and y, or the other file lat and lon"
                                            : "lat and lon, or x and y, as in the other file";
    return !lacks ||
           error_input(form->error,
                       "line %d: the header needs %s; --column THEIRS=OURS says what a header means",
                       form->sheet.header_line, lacks);
}

/* A last row that is named so, and whose position is missing or a sum. Total is also a filling station. */
static void drop_totals(Form *form, const char *path, int position)
{
    int last = form->row = form->sheet.row_count - 1, first = 0;
    while (last > 0 && !*cell_text(form, first))
        first++;
    if (last <= 0 || !text_among(cell_text(form, first), "total totals total: sum"))
        return;
    Error *error = form->error, ignored = {0};
    form->error = &ignored;
    double stated = cell_signed(form, position, NAN), sum = 0;
    for (form->row = 0; form->row < last; form->row++)
        sum += cell_signed(form, position, 0);
    form->error = error;
    if (!(fabs(stated - sum) > 1e-3 * fabs(sum))) {
        note("%s: line %d is a row of totals, and is ignored", path, form->sheet.lines[last]);
        form->sheet.row_count--;
    }
}

static bool check_counterpart(const Form *form, const Form *other, int column)
{
    const Column *load = &form->columns[column];
    bool demand = load->field == FIELD_DEMAND || load->field == FIELD_PICKUP;
    if (!load->filled || (!demand && load->field != FIELD_CAPACITY && load->field != FIELD_OVERLOAD_COST))
        return true;
    if (load->field == FIELD_CAPACITY
            ? form_find(other, FIELD_DEMAND, load->suffix) != NONE ||
                  form_find(other, FIELD_PICKUP, load->suffix) != NONE
            : form_find(demand ? other : form, FIELD_CAPACITY, load->suffix) != NONE)
        return true;
    const char *header = form->sheet.header[column];
    return error_input(
        form->error, "line %d: \"%.80s\" needs a column %s%s%.80s in the %s, or --column '%.80s=ignore'",
        form->sheet.header_line, header, load->field == FIELD_CAPACITY ? "demand" : "capacity",
        *load->suffix ? "_" : "", load->suffix, load->field == FIELD_CAPACITY ? "stops" : "fleet", header);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* In the order of their names, so that the order of the columns changes nothing. */
static bool pair_loads(Book *book)
{
    Problem *problem = book->problem;
    for (int column = 0; column < book->fleet.sheet.width; column++) {
        const Column *load = &book->fleet.columns[column];
        if (load->field != FIELD_CAPACITY)
            continue;
        if (problem->load_count == MAX_LOADS)
            return error_input(book->draft.error, "more than the limit of %d loads", MAX_LOADS);
        problem->load_names[problem->load_count++] = draft_keep(&book->draft, load->suffix);
    }
    qsort(problem->load_names, (size_t)problem->load_count, sizeof *problem->load_names, by_name);
    for (int load = 0; load < problem->load_count; load++) {
        book->demands[load] = form_find(&book->stops, FIELD_DEMAND, problem->load_names[load]);
        book->pickups[load] = form_find(&book->stops, FIELD_PICKUP, problem->load_names[load]);
        book->capacities[load] = form_find(&book->fleet, FIELD_CAPACITY, problem->load_names[load]);
        book->overloads[load] = form_find(&book->fleet, FIELD_OVERLOAD_COST, problem->load_names[load]);
    }
    return true;
}

static const char *required(Form *form, Field field)
{
    const char *text = cell_text(form, form->plain[field]);
    if (!*text && field == FIELD_ID)
        cell_fail(form, form->plain[field], "is no id; a row of units or remarks must go above the header");
    if (!*text)
        error_input(form->error, "line %d: %.80s is empty, in the row \"%.80s\"",
                    form->sheet.lines[form->row], form->sheet.header[form->plain[field]],
                    cell_text(form, form->plain[FIELD_ID]));
    return text;
}

/* Each row has a place of its own, as in an OSRM table. */
static int read_place(Book *book, Form *form)
{
    Problem *problem = book->problem;
    bool globe = problem->geometry == GEOMETRY_GLOBE;
    Field across = globe ? FIELD_LON : FIELD_X, up = globe ? FIELD_LAT : FIELD_Y;
    required(form, up);
    required(form, across);
    Place place = {.y = cell_signed(form, form->plain[up], 0)};
    place.x = cell_signed(form, form->plain[across], 0);
    if (globe && !is_on_globe(place))
        cell_fail(form, form->plain[fabs(place.y) > 90 ? up : across],
                  "is not on the globe; are latitude and longitude swapped?");
    problem->places[problem->place_count] =
        globe ? place : (Place){place.x / KILOMETRE, place.y / KILOMETRE, 0};
    return problem->place_count++;
}

static bool read_skills(Book *book, Form *form, Span *skills)
{
    static const char BETWEEN[] = " \t\r\n,;|";
    const char *cell = cell_text(form, form->plain[FIELD_SKILLS]);
    char *rest = *cell ? text_fold(&form->sheet.arena, cell) : NULL;
    for (char *word; (word = strsep(&rest, BETWEEN));) {
        size_t length = strlen(word);
        word[length - (length && word[length - 1] == '.')] = '\0';
        if (*word && !text_is(word, "-") && !draft_skill(&book->draft, skills, word))
            return blame(form, form->plain[FIELD_SKILLS]);
    }
    return true;
}

static int read_end(Form *form, int home)
{
    const char *word = text_fold(&form->sheet.arena, cell_text(form, form->plain[FIELD_END]));
    if (text_among(word, "open any"))
        return text_is(word, "open") ? NONE : ANY_DEPOT;
    if (*word && !text_is(word, "home"))
        cell_fail(form, form->plain[FIELD_END], "is not home, any or open");
    return home;
}

static bool read_rates(Book *book, Form *form, VehicleType *type)
{
    static const struct {
        Field field;
        Term term;
        double per, fallback;
    } RATES[] = {{FIELD_FIXED_COST, TERM_FIXED, 1, 0},
                 {FIELD_KM_COST, TERM_DISTANCE, KILOMETRE, 1},
                 {FIELD_HOUR_COST, TERM_PAID, HOUR, 0},
                 {FIELD_WAIT_COST, TERM_WAITING, HOUR, 0},
                 {FIELD_OVERTIME_COST, TERM_OVERTIME, HOUR, HARD}};
    for (int i = 0; i < COUNT_OF(RATES); i++) {
        type->rates[RATES[i].term] = amount(form, RATES[i].field, RATES[i].fallback) / RATES[i].per;
        for (int column = 0; column < form->sheet.width; column++) {
            const Column *extra = &form->columns[column];
            if (extra->field == (int)RATES[i].field && *extra->suffix &&
                !draft_extra(&book->draft, type, extra->suffix, RATES[i].term,
                             cell_amount(form, column, 0) / RATES[i].per))
                return blame(form, column);
        }
    }
    return true;
}

static bool read_fleet_row(Book *book, Form *form)
{
    const int *at = form->plain;
    bool unstated = form->sheet.row_count == 1 && book->options->vehicles;
    int count = cell_whole(form, at[FIELD_VEHICLES], 0, MAX_VEHICLES, unstated ? book->options->vehicles : 1);
    VehicleType *type = draft_vehicles(&book->draft, required(form, FIELD_ID), count);
    if (!type)
        return blame(form, at[FIELD_ID]);
    type->start = type->reload_at = read_place(book, form);
    type->end = read_end(form, type->start);
    for (int load = 0; load < book->problem->load_count; load++) {
        type->capacity[load] = cell_amount(form, book->capacities[load], INFINITY);
        type->overload_cost[load] = cell_amount(form, book->overloads[load], HARD);
    }
    double speed = amount(form, FIELD_SPEED, DEFAULT_SPEED);
    if (speed < 1e-6)
        return cell_fail(form, at[FIELD_SPEED], "must be above 0");
    type->pace = 1 / speed;
    Window shift = cell_period(form, at[FIELD_SHIFT], at[FIELD_SHIFT_START], at[FIELD_SHIFT_END]);
    type->shift_start = fmax(shift.open, 0);
    type->shift_end = fmin(shift.close, INFINITY);
    type->max_duration = amount(form, FIELD_MAX_HOURS, INFINITY);
    type->max_distance = amount(form, FIELD_MAX_KM, INFINITY);
    type->max_stops = cell_whole(form, at[FIELD_MAX_STOPS], 0, INT_MAX, INT_MAX);
    type->max_trips = cell_whole(form, at[FIELD_TRIPS], 1, INT_MAX, 1);
    type->reload_time = amount(form, FIELD_RELOAD, 0);
    return read_skills(book, form, &type->skills) && read_rates(book, form, type) && !form->error->status;
}

static void read_windows(Book *book, Form *form, Stop *stop)
{
    for (int i = 0; i < MAX_WINDOWS; i++) {
        const int *at = book->windows[i];
        if (at[0] == NONE && at[1] == NONE && at[2] == NONE)
            continue;
        Window given = cell_period(form, at[0], at[1], at[2]);
        if (isnan(given.open) && isnan(given.close))
            continue;
        bool tomorrow = is_after_midnight(book->night, fmin(given.open, given.close)) &&
                        !(given.close >= book->night.open);
        double shift = tomorrow ? DAY : 0;
        draft_window(&book->draft, &stop->windows,
                     (Window){fmax(given.open + shift, 0), fmin(given.close + shift, INFINITY)});
    }
    draft_merge_windows(&book->draft, &stop->windows);
}

static bool is_carried(const Form *form, int column)
{
    return form->columns[column].field == NONE &&
           (form->columns[column].filled || *form->sheet.header[column]);
}

static bool read_stop_row(Book *book, Form *form)
{
    Problem *problem = book->problem;
    const int *at = form->plain;
    Stop *stop = draft_stop(&book->draft, required(form, FIELD_ID));
    if (!stop)
        return blame(form, at[FIELD_ID]);
    stop->place = read_place(book, form);
    for (int load = 0; load < problem->load_count; load++) {
        problem->deliveries[form->row * problem->load_count + load] =
            cell_amount(form, book->demands[load], 0);
        problem->pickups[form->row * problem->load_count + load] = cell_amount(form, book->pickups[load], 0);
    }
    stop->service = amount(form, FIELD_SERVICE, 0);
    read_windows(book, form, stop);
    stop->release = cell_clock(form, at[FIELD_RELEASE], 0);
    stop->release += stop->release > 0 && is_after_midnight(book->night, stop->release) ? DAY : 0;
    stop->late_cost = amount(form, FIELD_LATE_COST, HARD) / HOUR;
    stop->skill_cost = amount(form, FIELD_SKILL_COST, HARD);
    stop->unplanned_cost = amount(form, FIELD_UNPLANNED_COST, HARD);
    stop->priority = cell_whole(form, at[FIELD_PRIORITY], 0, MAX_PRIORITY, 0);
    const char **cell = problem->cells + form->row * problem->column_count,
               *pin = cell_text(form, at[FIELD_VEHICLE]);
    for (int column = 0; problem->column_count && column < form->sheet.width; column++)
        if (is_carried(form, column))
            *cell++ = draft_keep(&book->draft, cell_text(form, column));
    if (*pin && !draft_pin(&book->draft, stop, pin))
        return blame(form, at[FIELD_VEHICLE]);
    return read_skills(book, form, &stop->skills) && !form->error->status;
}

static bool read_rows(Book *book, Form *form, const Form *other, bool (*read)(Book *, Form *))
{
    for (int column = 0; column < form->sheet.width; column++)
        if (!check_counterpart(form, other, column))
            return false;
    for (form->row = 0; form->row < form->sheet.row_count; form->row++)
        if (!read(book, form))
            return false;
    return true;
}

static bool read_stops(Book *book)
{
    Problem *problem = book->problem;
    Form *form = &book->stops;
    int rows = form->sheet.row_count;
    problem->deliveries = ARENA_NEW(&problem->arena, double, rows * problem->load_count);
    problem->pickups = ARENA_NEW(&problem->arena, double, rows * problem->load_count);
    problem->column_names = ARENA_NEW(&problem->arena, const char *, form->sheet.width);
    for (int column = 0; column < form->sheet.width; column++)
        if (is_carried(form, column))
            problem->column_names[problem->column_count++] =
                draft_keep(&book->draft, form->sheet.header[column]);
    problem->cells = ARENA_NEW(&problem->arena, const char *, rows * problem->column_count);
    for (int i = 0; i < MAX_WINDOWS; i++)
        for (int part = 0; part < 3; part++)
            book->windows[i][part] = form_find(form, (Field)(FIELD_WINDOW + part),
                                               i ? text_numeral(&form->sheet.arena, i + 1) : "");
    book->night = night_of(problem);
    form->date = book->fleet.date;
    return read_rows(book, form, &book->fleet, read_stop_row);
}

static bool read_book(Book *book, const Input *stops, const Input *fleet)
{
    Problem *problem = book->problem;
    Error *error = book->draft.error;
    if (!form_open(&book->stops, stops))
        return error_within(error, "%s", stops->path);
    if (form_fits(&book->stops, SHEET_FLEET) > form_fits(&book->stops, SHEET_STOPS) + 1)
        return error_input(error, "%s looks like a fleet; give the stops first, and this file as --fleet",
                           stops->path);
    if (!form_open(&book->fleet, fleet))
        return error_within(error, "%s", fleet->path);
    for (int i = 0; i < book->options->columns.count; i++)
        if (!form_check_rename(&book->stops, &book->fleet, book->options->columns.items[i]))
            return false;
    bool globe = has_degrees(&book->stops) && has_degrees(&book->fleet);
    for (int i = 0; i < 2; i++) {
        Form *form = i ? &book->fleet : &book->stops;
        const char *path = i ? fleet->path : stops->path;
        if (!check_required(form, globe))
            return error_within(error, "%s", path);
        drop_totals(form, path, form->plain[globe ? FIELD_LAT : FIELD_X]);
        if (form->sheet.row_count > MAX_STOPS)
            return error_input(error, "%s: more than the limit of %d rows", path, MAX_STOPS);
        form_note_own(form, path);
    }
    draft_open(&book->draft, SOURCE_CSV, book->stops.sheet.row_count, book->fleet.sheet.row_count);
    problem->places =
        ARENA_NEW(&problem->arena, Place, book->stops.sheet.row_count + book->fleet.sheet.row_count);
    problem->geometry = globe ? GEOMETRY_GLOBE : GEOMETRY_EUCLID;
    problem->stretch = !globe ? KILOMETRE : detour_of(book->options);
    problem->profiles[problem->profile_count++].name = "";
    if (!pair_loads(book) || !read_rows(book, &book->fleet, &book->stops, read_fleet_row))
        return error_within(error, "%s", fleet->path);
    return (read_stops(book) && globe_check(problem, error)) || error_within(error, "%s", stops->path);
}

bool spreadsheet_read(const Input *stops, const Input *fleet, const ImportOptions *options, Problem *problem,
                      Error *error)
{
    Book book = {.draft = {.problem = problem, .error = error},
                 .problem = problem,
                 .options = options,
                 .stops = {.kind = SHEET_STOPS, .renames = &options->columns, .error = error},
                 .fleet = {.kind = SHEET_FLEET, .renames = &options->columns, .error = error}};
    bool ok = read_book(&book, stops, fleet);
    draft_close(&book.draft);
    form_free(&book.stops);
    form_free(&book.fleet);
    return ok;
}
