/* A row of the stops is a stop, or one more line of an order. */
#include "base/numbers.h"
#include "read/book.h"

enum { MAX_WINDOWS = 9 };

typedef struct {
    Book *book;
    Form *form;
    Problem *problem;
    int windows[MAX_WINDOWS][3], window_count; /* the columns of a range, a start and an end */
    int *carried;                              /* the columns of the user's own */
    double first_start, night_end;             /* of any shift; of those across midnight, or 0 */
    int moved, first_moved;                    /* windows that mean tomorrow; the line of the first */
    int further_lines;                         /* rows that were added to an order */
} Rows;

static void find_night(Rows *rows)
{
    const Problem *problem = rows->problem;
    rows->first_start = INFINITY;
    for (const VehicleType *type = problem->types; type < problem->types + problem->type_count; type++) {
        rows->first_start = MIN(rows->first_start, type->shift_start);
        if (type->shift_start < DAY && type->shift_end > DAY &&
            type->shift_end - type->shift_start <= LONGEST_NIGHT)
            rows->night_end = MAX(rows->night_end, type->shift_end);
    }
}

/* Whether it is over before any shift starts, and is in the small hours of one that runs across midnight. */
static bool means_tomorrow(const Rows *rows, Window given)
{
    return fmax(given.open, given.close) < rows->first_start &&
           fmin(given.open, given.close) + DAY <= rows->night_end;
}

static void read_times(Rows *rows, Stop *stop)
{
    Form *form = rows->form;
    double latest_moved = -1; /* as it was typed */
    bool all_moved = true;
    for (int i = 0; i < rows->window_count; i++) {
        const int *at = rows->windows[i];
        Window given[MAX_WINDOWS];
        int count = cell_periods(form, at[0], at[1], at[2], given, MAX_WINDOWS);
        for (const Window *window = given; window < given + count; window++) {
            double shift = means_tomorrow(rows, *window) ? DAY : 0;
            if (shift > 0 && !rows->moved++)
                rows->first_moved = form->sheet.lines[form->row];
            all_moved &= shift > 0;
            latest_moved = fmax(latest_moved, fmax(window->open, window->close));
            draft_window(&rows->book->draft, &stop->windows,
                         (Window){fmax(window->open + shift, 0), fmin(window->close + shift, INFINITY)});
        }
    }
    draft_merge_windows(&rows->book->draft, &stop->windows);
    stop->release = cell_clock(form, form->plain[FIELD_RELEASE], 0);
    stop->release += all_moved && stop->release > 0 && stop->release <= latest_moved ? DAY : 0;
    stop->service = book_amount(form, FIELD_SERVICE, 0);
}

static void read_prices(Form *form, Stop *stop)
{
    const char *priority = cell_text(form, form->plain[FIELD_PRIORITY]);
    stop->priority = *priority > '9' ? typed_priority(priority) : NONE;
    if (stop->priority == NONE)
        stop->priority = cell_whole(form, form->plain[FIELD_PRIORITY], 0, MAX_PRIORITY, 0);
    stop->late_cost = book_amount(form, FIELD_LATE_COST, HARD) / HOUR;
    stop->skill_cost = book_amount(form, FIELD_SKILL_COST, HARD);
    stop->unplanned_cost = book_amount(form, FIELD_UNPLANNED_COST, HARD);
}

/* A fleet with mistakes may lack the vehicle only for that reason. */
static void read_pin(Book *book, Form *form, Stop *stop)
{
    const char *pin = cell_text(form, form->plain[FIELD_VEHICLE]);
    if (*pin && !book->fleet.mistakes.count && !draft_pin(&book->draft, stop, pin))
        book_blame(book, form, form->plain[FIELD_VEHICLE]);
}

/* Adds the row's loads, skills and own cells to the stop. */
static void add_goods(Rows *rows, int index)
{
    enum { LONG_CELL = 500 };
    Book *book = rows->book;
    Problem *problem = rows->problem;
    for (int load = 0; load < problem->load_count; load++) {
        double *delivery = &problem->deliveries[index * problem->load_count + load];
        double *pickup = &problem->pickups[index * problem->load_count + load];
        *delivery += cell_amount(rows->form, book->demands[load], 0);
        *pickup += cell_amount(rows->form, book->pickups[load], 0);
        if (MAX(*delivery, *pickup) > MAX_MAGNITUDE)
            cell_fail(rows->form, *delivery > *pickup ? book->demands[load] : book->pickups[load],
                      "takes the order above the limit of 1e12");
    }
    book_read_skills(book, rows->form, &problem->stops[index].skills);
    for (int i = 0; i < problem->column_count; i++) {
        const char **cell = &problem->cells[index * problem->column_count + i];
        const char *text = cell_text(rows->form, rows->carried[i]);
        if (!*cell || !**cell)
            *cell = *text ? draft_keep(&book->draft, text) : "";
        else if (*text && !text_is(*cell, text) && strlen(*cell) < LONG_CELL)
            *cell = text_format(&problem->arena, "%s; %s", *cell, text);
    }
}

static bool is_same_visit(const Problem *problem, const Stop *order, const Stop *line, Place place)
{
    Place known = problem->places[order->place];
    bool same = order->windows.count == line->windows.count &&
                (isnan(known.x) ? isnan(place.x) : known.x == place.x && known.y == place.y);
    for (int i = 0; same && i < line->windows.count; i++) {
        Window one = problem->windows[order->windows.first + i],
               other = problem->windows[line->windows.first + i];
        same = one.open == other.open && one.close == other.close;
    }
    return same;
}

/* Each line tends to repeat the order's service time and prices, so the largest counts and not the sum. */
static void add_line(Rows *rows, Stop *order, const Stop *line, Place place)
{
    Form *form = rows->form;
    const char *address = rows->problem->addresses ? rows->problem->addresses[order->place] : "";
    if (!is_same_visit(rows->problem, order, line, place) ||
        strcasecmp(address, positions_address(rows->book, form, place)) != 0)
        cell_fail(form, form->plain[FIELD_ID],
                  "is repeated, with another position or window; --column '%.80s=ignore' numbers the rows",
                  form->sheet.header[form->plain[FIELD_ID]]);
    if (order->pin.count && line->pin.count &&
        (order->pin.first != line->pin.first || order->pin.count != line->pin.count))
        cell_fail(form, form->plain[FIELD_VEHICLE], "is not the vehicle of the order's other lines");
    rows->problem->window_count -= line->windows.count;
    order->pin = order->pin.count ? order->pin : line->pin;
    order->service = MAX(order->service, line->service);
    order->release = MAX(order->release, line->release);
    order->priority = MAX(order->priority, line->priority);
    order->late_cost = MAX(order->late_cost, line->late_cost);
    order->skill_cost = MAX(order->skill_cost, line->skill_cost);
    order->unplanned_cost = MAX(order->unplanned_cost, line->unplanned_cost);
    rows->further_lines++;
}

static void read_row(Rows *rows)
{
    Book *book = rows->book;
    Problem *problem = rows->problem;
    const char *id = book_id(rows->form);
    if (!id)
        return;
    names_prefetch(&book->draft.stop_ids, id);
    Stop line = STOP_DEFAULTS;
    Place place = positions_read(book, rows->form);
    read_times(rows, &line);
    read_prices(rows->form, &line);
    read_pin(book, rows->form, &line);
    int index = names_find(&book->draft.stop_ids, id);
    if (index != NONE) {
        add_line(rows, &problem->stops[index], &line, place);
    } else {
        index = problem->stop_count;
        Stop *stop = draft_stop(&book->draft, id);
        line.id = stop->id;
        line.bad_position = isnan(place.x);
        line.place = positions_add(book, rows->form, place);
        *stop = line;
    }
    add_goods(rows, index);
}

static void find_columns(Rows *rows)
{
    Form *form = rows->form;
    Problem *problem = rows->problem;
    for (int i = 0; i < MAX_WINDOWS; i++) {
        int *at = rows->windows[rows->window_count];
        for (int part = 0; part < 3; part++)
            at[part] = form_find(form, (Field)(FIELD_WINDOW + part),
                                 i ? text_numeral(&form->sheet.arena, i + 1) : "");
        rows->window_count += at[0] != NONE || at[1] != NONE || at[2] != NONE;
    }
    rows->carried = ARENA_NEW(&form->sheet.arena, int, form->sheet.width);
    problem->column_names = ARENA_NEW(&problem->arena, const char *, form->sheet.width);
    for (int column = 0; column < form->sheet.width; column++)
        if (form->columns[column].field == NONE && (form->filled[column] || *form->sheet.header[column])) {
            rows->carried[problem->column_count] = column;
            problem->column_names[problem->column_count++] =
                draft_keep(&rows->book->draft, form->sheet.header[column]);
        }
}

void stop_rows_read(Book *book)
{
    Problem *problem = book->problem;
    Form *form = &book->stops;
    Rows rows = {book, form, problem, .window_count = 0};
    find_columns(&rows);
    find_night(&rows);
    int count = form->sheet.row_count;
    problem->deliveries = ARENA_NEW(&problem->arena, double, count * problem->load_count);
    problem->pickups = ARENA_NEW(&problem->arena, double, count * problem->load_count);
    problem->cells = ARENA_NEW(&problem->arena, const char *, count * problem->column_count);
    form->date = book->fleet.date;
    for (form->row = 0; form->row < count && !mistakes_full(&form->mistakes); form->row++)
        read_row(&rows);
    const char *name = basename(form->mistakes.path);
    if (rows.further_lines && !form->mistakes.count)
        problem_warn(problem,
                     "%s: %d rows are the lines of %d order%s, as ids are repeated; their loads add up", name,
                     count, problem->stop_count, problem->stop_count == 1 ? "" : "s");
    if (rows.moved && !form->mistakes.count)
        problem_warn(
            problem,
            "%s: %d window%s taken for the next day, in a shift across midnight; the first is on line %d",
            name, rows.moved, rows.moved == 1 ? " is" : "s are", rows.first_moved);
}
