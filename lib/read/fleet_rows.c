/* A row of the fleet is a type of vehicle. */
#include "model/scales.h"
#include "read/book.h"

enum { DEFAULT_MAX_OVERTIME = 2 * HOUR };
static const double WAITING_AS_METRES_PER_SECOND = 15.0 * KILOMETRE / HOUR;

static int read_count(Book *book, Form *form)
{
    bool unstated = form->sheet.row_count == 1 && book->options->vehicles;
    int count = cell_whole(form, form->plain[FIELD_VEHICLES], 0, MAX_VEHICLES,
                           unstated ? book->options->vehicles : 1);
    return cell_yes(form, form->plain[FIELD_AVAILABLE], true) ? count : 0;
}

static int read_depot(Book *book, Form *form, bool placed)
{
    int mistakes = form->mistakes.count;
    Place place = positions_read(book, form);
    if (placed && isnan(place.x) && !*positions_address(book, form, place) &&
        form->mistakes.count == mistakes)
        mistakes_add(&form->mistakes, form->sheet.lines[form->row], "the depot's position is empty");
    return positions_add(book, form, place);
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

static int read_end(Form *form, int home)
{
    const char *word = cell_text(form, form->plain[FIELD_END]);
    if (text_among(word, "open any"))
        return text_among(word, "open") ? NONE : ANY_DEPOT;
    if (*word && !text_among(word, "home"))
        cell_fail(form, form->plain[FIELD_END], "is not home, any or open");
    return home;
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
    Window shift;
    if (cell_periods(form, at[FIELD_SHIFT], at[FIELD_SHIFT_START], at[FIELD_SHIFT_END], &shift, 1)) {
        type->shift_start = fmax(shift.open, 0);
        type->shift_end = fmin(shift.close, INFINITY);
    }
    type->max_duration = book_amount(form, FIELD_MAX_HOURS, INFINITY);
    type->max_overtime = book_amount(form, FIELD_MAX_OVERTIME, DEFAULT_MAX_OVERTIME);
    type->max_distance = book_amount(form, FIELD_MAX_KM, INFINITY);
    type->max_stops = cell_whole(form, at[FIELD_MAX_STOPS], 0, INT_MAX, INT_MAX);
    type->max_trips = cell_whole(form, at[FIELD_TRIPS], 1, INT_MAX, 1);
    if (cell_yes(form, at[FIELD_DELIVERIES_FIRST], false))
        type->deliveries_first = COLLECT_AFTER_DELIVERIES;
}

static void read_row(Book *book, Form *form, bool placed)
{
    const char *id = book_id(form);
    int count = read_count(book, form);
    VehicleType *type = id ? draft_vehicles(&book->draft, id, count) : NULL, unused = TYPE_DEFAULTS;
    if (id && !type)
        book_blame(book, form, form->plain[FIELD_ID]);
    type = type ? type : &unused; /* the rest of the row may have mistakes too */
    type->start = type->reload_at = read_depot(book, form, placed);
    type->end = read_end(form, type->start);
    double speed = book_amount(form, FIELD_SPEED, NAN);
    if (speed < 1e-6)
        cell_fail(form, form->plain[FIELD_SPEED], "must be above 0");
    type->speed = fmax(speed, 0);
    type->profile = read_profile(book->problem, form);
    profile_set_pace(book->problem, type, 1);
    type->reload_time = book_amount(form, FIELD_RELOAD, 0);
    read_limits(book, form, type);
    book_read_skills(book, form, &type->skills);
    read_rates(book, form, type);
}

void fleet_rows_read(Book *book)
{
    Form *form = &book->fleet;
    bool placed = positions_have_columns(book, form);
    for (form->row = 0; form->row < form->sheet.row_count && !mistakes_full(&form->mistakes); form->row++)
        read_row(book, form, placed);
}

/* If waiting were free, a plan would idle for hours to save a kilometre. */
void fleet_price_waiting(Book *book)
{
    Problem *problem = book->problem;
    bool may_wait = problem->window_count > 0;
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
