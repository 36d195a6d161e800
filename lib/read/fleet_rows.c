/* A row of the fleet is a type of vehicle. */
#include <stdlib.h>

#include "base/numbers.h"
#include "model/scales.h"
#include "read/book.h"

enum { DEFAULT_MAX_OVERTIME = 2 * HOUR };
static const double WAITING_AS_METRES_PER_SECOND = 15.0 * KILOMETRE / HOUR;

static int read_count(Book *book, Form *form)
{
    bool unstated = form->sheet.row_count == 1 && book->options->vehicles;
    int count = cell_whole(form, form->plain[FIELD_VEHICLES], 0, MAX_VEHICLES,
                           unstated ? book->options->vehicles : 1);
    int column = form->plain[FIELD_AVAILABLE];
    int available = *cell_text(form, column) ? typed_available(cell_folded(form, column)) : NONE;
    return (available == NONE ? cell_yes(form, column, true) : available) ? count : 0;
}

/* The first row's takes the place of the unnamed one that the problem starts with. */
static int read_profile(Problem *problem, Form *form)
{
    int column = form->plain[FIELD_PROFILE], mode = mode_of_profile(cell_text(form, column)), profile = 0;
    if (mode == NONE)
        cell_fail(form, column, "is not car, truck, bike or foot");
    if (mode == NONE || column == NONE)
        return 0;
    while (profile < problem->profile_count && *problem->profiles[profile].name &&
           problem->profiles[profile].name != MODE_NAMES[mode])
        profile++;
    problem->profile_count += profile == problem->profile_count;
    problem->profiles[profile].name = MODE_NAMES[mode];
    return profile;
}

/* A sheet of sites with mistakes may lack the site only for that reason. */
static void blame_site(Book *book, Form *form, int column, const char *words)
{
    book->draft_error = (Error){0};
    if (!book->sites.mistakes.count)
        cell_fail(form, column, "is not %s, or the id of a site%s", words,
                  book->sites.sheet.row_count ? "" : " in a file that --sites gives");
}

static int read_end(Book *book, Form *form, int home)
{
    const char *word = cell_text(form, form->plain[FIELD_END]);
    if (text_among(word, "open any"))
        return text_among(word, "open") ? NONE : ANY_DEPOT;
    if (!*word || text_among(word, "home"))
        return home;
    int site = draft_find_site(&book->draft, word);
    if (site == NONE)
        blame_site(book, form, form->plain[FIELD_END], "home, any or open");
    return site == NONE ? home : book->problem->sites[site].place;
}

/* A site's id may have spaces, and even commas if it stands alone. */
static void read_reloads(Book *book, Form *form, VehicleType *type)
{
    int column = form->plain[FIELD_RELOAD_AT];
    char *rest = *cell_text(form, column) ? cell_folded(form, column) : (char[]){"home"};
    const char *marks = draft_find_site(&book->draft, rest) != NONE ? ""
                        : strpbrk(rest, ",;|\n")                    ? ",;|\n"
                                                                    : " ";
    bool any = false;
    for (char *piece; (piece = strsep(&rest, marks));) {
        size_t length = strlen(piece);
        char *name = (char *)text_trim(piece, &length);
        name[length] = '\0';
        any |= length > 0;
        if ((length || (!rest && !any)) && !draft_reload_at(&book->draft, type, name))
            blame_site(book, form, column, "home or any");
    }
    type->reload_time = book_amount(form, FIELD_RELOAD, 0);
    type->unload_last = cell_yes(form, form->plain[FIELD_UNLOAD_LAST], false);
}

static void read_rates(Book *book, Form *form, VehicleType *type)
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
        type->rates[RATES[i].term] = book_amount(form, RATES[i].field, RATES[i].fallback) / RATES[i].per;
        for (int column = 0; column < form->sheet.width; column++) {
            const Column *extra = &form->columns[column];
            if (extra->field == (int)RATES[i].field && *extra->suffix &&
                !draft_extra(&book->draft, type, extra->suffix, RATES[i].term,
                             cell_amount(form, column, 0) / RATES[i].per))
                book_blame(book, form, column);
        }
    }
}

static void read_limits(Book *book, Form *form, VehicleType *type)
{
    const int *at = form->plain;
    for (int load = 0; load < book->problem->load_count; load++) {
        type->capacity[load] = cell_amount(form, book->capacities[load], INFINITY);
        type->overload_cost[load] = cell_amount(form, book->overloads[load], HARD);
    }
    type->max_duration = book_amount(form, FIELD_MAX_HOURS, INFINITY);
    type->max_overtime = book_amount(form, FIELD_MAX_OVERTIME, DEFAULT_MAX_OVERTIME);
    type->max_distance = book_amount(form, FIELD_MAX_KM, INFINITY);
    type->max_driving = book_amount(form, FIELD_MAX_DRIVING, INFINITY);
    type->max_stops = cell_whole(form, at[FIELD_MAX_STOPS], 0, INT_MAX, INT_MAX);
    type->max_trips = cell_whole(form, at[FIELD_TRIPS], 1, INT_MAX, 1);
    if (cell_yes(form, at[FIELD_DELIVERIES_FIRST], false))
        type->deliveries_first = COLLECT_AFTER_DELIVERIES;
}

typedef struct {
    bool has_id;
    int count;
    int first; /* the first row with its id */
    int most;  /* in such a first row: the largest count of them all */
} Headcount;

/* An id may come on several rows, one for each date. The caller frees the list. */
static Headcount *count_heads(Book *book, Form *form)
{
    Headcount *heads = NEW(Headcount, form->sheet.row_count);
    Names ids = {0};
    for (form->row = 0; form->row < form->sheet.row_count; form->row++) {
        const char *id = book_id(form);
        int first = id ? names_add(&ids, text_fold(&form->sheet.arena, id), form->row) : form->row;
        heads[form->row] = (Headcount){id != NULL, read_count(book, form), first, 0};
        heads[first].most = MAX(heads[first].most, heads[form->row].count);
    }
    names_free(&ids);
    return heads;
}

/* Its date is the row's, from either column. */
static Period read_shift(Form *form)
{
    const int *columns = &form->plain[FIELD_SHIFT];
    bool has_time;
    int date = cell_date(form, form->plain[FIELD_DATE], &has_time);
    Period shift;
    if (!cell_periods(form, columns, &shift, 1))
        shift = (Period){NAN, NAN, NONE};
    if (date != NONE && shift.date != NONE && date != shift.date)
        cell_fail(form, form->plain[FIELD_DATE], "is not the date on which the shift starts");
    if (has_time && isnan(shift.open))
        cell_fail(form, form->plain[FIELD_DATE], "has a time of day, which belongs under shift_start");
    return (Period){fmax(shift.open, 0), fmin(shift.close, INFINITY), date == NONE ? shift.date : date};
}

static unsigned read_days_off(Form *form)
{
    int column = form->plain[FIELD_WEEKDAYS];
    unsigned weekdays = *cell_text(form, column) ? typed_weekdays(cell_folded(form, column)) : EVERY_WEEKDAY;
    if (!weekdays)
        cell_fail(form, column, "is not weekdays such as Mon-Fri or Tue, Thu");
    return EVERY_WEEKDAY & ~weekdays;
}

static void read_row(Book *book, const Headcount *heads, const BreakColumns *breaks, int break_count)
{
    Form *form = &book->fleet;
    Headcount own = heads[form->row];
    Period shift = read_shift(form);
    VehicleType *type = NULL, unused = TYPE_DEFAULTS;
    if (own.has_id &&
        !(type = days_add_vehicles(&book->days, book_id(form), own.count, heads[own.first].most, shift.date)))
        book_blame(book, form, form->plain[FIELD_ID]);
    if (type)
        book->days.duties[type - book->problem->types].days_off = read_days_off(form);
    type = type ? type : &unused; /* the rest of the row may have mistakes too */
    type->shift_start = shift.open;
    type->shift_end = shift.close;
    type->start = positions_add_depot(book, form);
    type->end = read_end(book, form, type->start);
    double speed = book_amount(form, FIELD_SPEED, NAN);
    if (speed < 1e-6)
        cell_fail(form, form->plain[FIELD_SPEED], "must be above 0");
    type->speed = fmax(speed, 0);
    type->profile = read_profile(book->problem, form);
    profile_set_pace(book->problem, type, 1);
    read_reloads(book, form, type);
    read_limits(book, form, type);
    breaks_read(book, breaks, break_count, shift.date, type);
    book_read_skills(book, form, &type->skills);
    read_rates(book, form, type);
}

static void warn_of_idle_sites(Book *book)
{
    Problem *problem = book->problem;
    for (int i = 0; i < problem->type_count && !book->fleet.mistakes.count; i++) {
        const VehicleType *type = &problem->types[i];
        if (type->reload_sites.count && type->max_trips == 1 && book->fleet.plain[FIELD_TRIPS] == NONE) {
            problem_warn(problem,
                         "%s: each vehicle makes one trip, as reload_at has no column trips beside it",
                         basename(book->fleet.mistakes.path));
            return;
        }
    }
}

void fleet_rows_read(Book *book)
{
    Form *form = &book->fleet;
    BreakColumns breaks[MAX_NUMBERED];
    int break_count = breaks_find(book, breaks);
    Headcount *heads = count_heads(book, form);
    for (form->row = 0; form->row < form->sheet.row_count && !mistakes_full(&form->mistakes); form->row++)
        read_row(book, heads, breaks, break_count);
    free(heads);
    warn_of_idle_sites(book);
}

/* If waiting were free, a plan would idle for hours to save a kilometre. */
void fleet_price_waiting(Book *book)
{
    Problem *problem = book->problem;
    bool may_wait = problem->window_count > problem->break_count; /* no vehicle need wait for a break */
    for (int i = 0; i < problem->stop_count; i++)
        may_wait |= problem->stops[i].release > 0;
    for (int i = 0; i < book->fleet.sheet.width; i++)
        if (book->fleet.columns[i].field == FIELD_HOUR_COST ||
            book->fleet.columns[i].field == FIELD_WAIT_COST)
            return;
    problem->default_wait_cost = may_wait;
    for (VehicleType *type = problem->types; may_wait && type < problem->types + problem->type_count; type++)
        type->rates[TERM_WAITING] =
            WAITING_AS_METRES_PER_SECOND * scales_full_rate(problem, type, TERM_DISTANCE);
}
