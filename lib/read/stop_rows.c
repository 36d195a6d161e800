/* A row of the stops is a job, a pickup with its delivery, or one more line of an order. */
#include "base/numbers.h"
#include "read/book.h"

typedef struct {
    Book *book;
    Form *form;
    Problem *problem;
    WindowColumns windows, pickup_windows;
    int *carried;      /* the columns of the user's own */
    int *group_sizes;  /* per group; NULL without a column one_of */
    int further_lines; /* rows that were added to an order */
    int status;        /* the column, or NONE */
    int cancelled;     /* rows */
} Rows;

/* What one row says. `stop` is its job or its delivery. */
typedef struct {
    Stop stop, pickup;
    Place place, pickup_place;
    Dating dating, pickup_dating;
} Line;

static void read_times(Rows *rows, Line *line)
{
    Book *book = rows->book;
    Form *form = rows->form;
    const int *at = form->plain;
    Windows windows, pickup_windows;
    windows_read(form, &rows->windows, &windows);
    windows_read(form, &rows->pickup_windows, &pickup_windows);
    bool has_time;
    int date = cell_date(form, at[FIELD_DATE], &has_time);
    if (has_time && !windows.count && !pickup_windows.count)
        cell_fail(form, at[FIELD_DATE],
                  "has a time of day; if that is a rule, give --column '%.80s=appointment'",
                  form->sheet.header[at[FIELD_DATE]]);
    line->dating = (Dating){date, .confined = date != NONE, .release_date = NONE};
    if (date == NONE)
        line->dating.date = windows_date(book, &pickup_windows, windows_date(book, &windows, NONE));
    line->pickup_dating = line->dating;

    Stop *stop = &line->stop;
    stop->windows = windows_add(book, form, &rows->windows, &windows, &line->dating);
    stop->release = cell_clock(form, at[FIELD_RELEASE], 0, &line->dating.release_date);
    if (line->dating.release_date == NONE && stop->release > 0 && stop->release <= windows.moved_until)
        stop->release += DAY;
    stop->service = book_amount(form, FIELD_SERVICE, 0);
    stop->setup = book_amount(form, FIELD_SETUP, 0);
    if (stop->kind == STOP_DELIVERY)
        line->pickup.windows = windows_add(book, form, &rows->windows, &pickup_windows, &line->pickup_dating);
    else if (pickup_windows.count && book->has_pickups)
        cell_fail(form, pickup_windows.column, "is for a pickup, and the row has no position for one");
}

static void read_pickup(Rows *rows, Line *line)
{
    Book *book = rows->book;
    Form *form = rows->form;
    double max_ride = book_amount(form, FIELD_MAX_RIDE, 0); /* exports write 0 for no limit */
    if (line->stop.kind == STOP_JOB) {
        if (max_ride > 0 && book->has_pickups)
            cell_fail(form, form->plain[FIELD_MAX_RIDE],
                      "counts from a pickup, and the row has no position for one");
        return;
    }
    line->stop.max_ride = max_ride > 0 ? max_ride : INFINITY;
    line->pickup_place = positions_read(book, form, WHERE_PICKUP);
    line->pickup.service = book_amount(form, FIELD_PICKUP_SERVICE, 0);
    line->pickup.setup = book_amount(form, FIELD_PICKUP_SETUP, 0);
    if (line->stop.release > 0)
        cell_fail(form, form->plain[FIELD_RELEASE],
                  "is for goods at the depot; a pickup has its pickup_window");
}

static void read_prices(Form *form, Stop *stop)
{
    const char *priority = cell_text(form, form->plain[FIELD_PRIORITY]);
    stop->priority = *priority > '9' ? typed_priority(priority) : NONE;
    if (stop->priority == NONE && *priority > '9')
        cell_fail(form, form->plain[FIELD_PRIORITY], "is not a number, or low, normal, high or urgent");
    else if (stop->priority == NONE)
        stop->priority = cell_whole(form, form->plain[FIELD_PRIORITY], 0, MAX_PRIORITY, 0);
    stop->late_cost = book_amount(form, FIELD_LATE_COST, HARD) / HOUR;
    stop->skill_cost = book_amount(form, FIELD_SKILL_COST, HARD);
    stop->unplanned_cost = book_amount(form, FIELD_UNPLANNED_COST, HARD);
}

/* A fleet with mistakes may lack the vehicle only for that reason. */
static void read_pin(Book *book, Form *form, Stop *stop)
{
    const char *pin = cell_text(form, form->plain[FIELD_VEHICLE]);
    Span before = stop->pin;
    if (*pin && !book->fleet.mistakes.count && !draft_pin(&book->draft, stop, pin))
        book_blame(book, form, form->plain[FIELD_VEHICLE]);
    if (before.count && (before.first != stop->pin.first || before.count != stop->pin.count))
        cell_fail(form, form->plain[FIELD_VEHICLE], "is not the vehicle of the order's other lines");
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
        if (*pickup > 0 && problem->stops[index].kind == STOP_DELIVERY && book->pickups[load] != NONE)
            cell_fail(
                rows->form, book->pickups[load],
                "goes back to the depot, so it needs a row of its own; what this row's pickup collects is its demand");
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

static bool is_same_visit(Rows *rows, const Stop *order, const Stop *line, Where where, Place place)
{
    const Problem *problem = rows->problem;
    Place known = problem->places[order->place];
    const char *address = problem->addresses ? problem->addresses[order->place] : "";
    bool same = order->kind == line->kind && order->windows.count == line->windows.count &&
                (isnan(known.x) ? isnan(place.x) : known.x == place.x && known.y == place.y) &&
                !strcasecmp(address, positions_address(rows->book, rows->form, where, place));
    for (int i = 0; same && i < line->windows.count; i++) {
        Window one = problem->windows[order->windows.first + i],
               other = problem->windows[line->windows.first + i];
        same = one.open == other.open && one.close == other.close;
    }
    return same;
}

static void keep_longer_times(Stop *order, const Stop *line)
{
    order->service = MAX(order->service, line->service);
    order->setup = MAX(order->setup, line->setup);
}

/* Each line tends to repeat the order's service time and prices, so the largest counts and not the sum. */
static void add_line(Rows *rows, int index, const Line *next)
{
    Form *form = rows->form;
    const Stop *line = &next->stop;
    Stop *order = &rows->problem->stops[index];
    Stop *pickup = order->kind == STOP_DELIVERY ? &rows->problem->stops[order->partner] : NULL;
    Dating *dating = &rows->book->days.stops[index];
    bool same = is_same_visit(rows, order, line, WHERE_ROW, next->place) &&
                (!pickup || is_same_visit(rows, pickup, &next->pickup, WHERE_PICKUP, next->pickup_place));
    if (!same || dating->date != next->dating.date)
        cell_fail(form, form->plain[FIELD_ID],
                  "is repeated, with another %s; --column '%.80s=ignore' numbers the rows",
                  same ? "date" : "position or window", form->sheet.header[form->plain[FIELD_ID]]);
    rows->problem->window_count -= line->windows.count + next->pickup.windows.count;
    keep_longer_times(order, line);
    if (pickup)
        keep_longer_times(pickup, &next->pickup);
    int later = COMPARE(next->dating.release_date, dating->release_date);
    if (later > 0 || (!later && line->release > order->release)) {
        order->release = line->release;
        dating->release_date = next->dating.release_date;
    }
    order->max_ride = MIN(order->max_ride, line->max_ride);
    order->priority = MAX(order->priority, line->priority);
    order->late_cost = MAX(order->late_cost, line->late_cost);
    order->skill_cost = MAX(order->skill_cost, line->skill_cost);
    order->unplanned_cost = MAX(order->unplanned_cost, line->unplanned_cost);
    rows->further_lines++;
}

static void place_stop(Rows *rows, Stop *stop, Where where, Place place)
{
    stop->bad_position = isnan(place.x);
    stop->place = positions_add(rows->book, rows->form, where, place);
}

/* A pickup comes just before its delivery, which the id stands for. Returns the index of the job or delivery.
 */
static int add_order(Rows *rows, const char *id, Line *line)
{
    Book *book = rows->book;
    Problem *problem = rows->problem;
    bool pair = line->stop.kind == STOP_DELIVERY;
    int index = problem->stop_count += pair;
    line->stop.id = draft_stop(&book->draft, id)->id;
    if (pair) {
        line->pickup.id = line->stop.id;
        line->pickup.partner = index;
        line->stop.partner = index - 1;
        place_stop(rows, &line->pickup, WHERE_PICKUP, line->pickup_place);
        problem->stops[index - 1] = line->pickup;
        book->days.stops[index - 1] = line->pickup_dating;
    }
    place_stop(rows, &line->stop, WHERE_ROW, line->place);
    problem->stops[index] = line->stop;
    book->days.stops[index] = line->dating;
    return index;
}

static void join_group(Rows *rows, int index)
{
    Form *form = rows->form;
    int column = form->plain[FIELD_ONE_OF];
    if (!*cell_text(form, column) || text_among(cell_text(form, column), "- n/a none"))
        return;
    Stop *stop = &rows->problem->stops[index];
    int group = draft_group(&rows->book->draft, cell_text(form, column));
    if (stop->group != NONE && stop->group != group)
        cell_fail(form, column, "is not that of the order's other lines");
    else if (stop->group == NONE && ++rows->group_sizes[group] == MAX_GROUP + 1)
        cell_fail(form, column, "has more than the limit of %d stops", MAX_GROUP);
    stop->group = group;
}

static bool is_cancelled(const Rows *rows)
{
    return text_among(cell_text(rows->form, rows->status), "cancelled canceled");
}

static void read_row(Rows *rows)
{
    Book *book = rows->book;
    const char *id = book_id(rows->form);
    if (!id)
        return;
    names_prefetch(&book->draft.stop_ids, id);
    Line line = {STOP_DEFAULTS, STOP_DEFAULTS, .place = positions_read(book, rows->form, WHERE_ROW)};
    line.stop.kind = positions_has_pickup(book, rows->form) ? STOP_DELIVERY : STOP_JOB;
    line.pickup.kind = STOP_PICKUP;
    read_times(rows, &line);
    read_pickup(rows, &line);
    read_prices(rows->form, &line.stop);
    int index = names_find(&book->draft.stop_ids, id);
    if (index != NONE)
        add_line(rows, index, &line);
    else
        index = add_order(rows, id, &line);
    read_pin(book, rows->form, &rows->problem->stops[index]);
    join_group(rows, index);
    add_goods(rows, index);
}

/* Once all lines are read, a pickup gets what the order says of both. What counts once moves to it, as it
 * stands for the pair. */
static void complete_pickup(Problem *problem, int index)
{
    Stop *pickup = &problem->stops[index], *delivery = &problem->stops[index + 1];
    pickup->group = delivery->group;
    pickup->skills = delivery->skills;
    pickup->pin = delivery->pin;
    if (problem->lost_pins)
        problem->lost_pins[index] = problem->lost_pins[index + 1];
    pickup->late_cost = delivery->late_cost;
    pickup->skill_cost = delivery->skill_cost;
    pickup->unplanned_cost = delivery->unplanned_cost;
    delivery->skill_cost = pickup->skill_cost == HARD ? HARD : 0;
    delivery->unplanned_cost = pickup->unplanned_cost == HARD ? HARD : 0;
    SWAP(pickup->priority, delivery->priority);
    int loads = problem->load_count, columns = problem->column_count;
    COPY(problem->pickups + index * loads, problem->deliveries + (index + 1) * loads, loads);
    COPY(problem->cells + index * columns, problem->cells + (index + 1) * columns, columns);
}

static void find_columns(Rows *rows)
{
    Form *form = rows->form;
    Problem *problem = rows->problem;
    rows->windows = windows_find(form, FIELD_WINDOW);
    rows->pickup_windows = windows_find(form, FIELD_PICKUP_WINDOW);
    rows->carried = ARENA_NEW(&form->sheet.arena, int, form->sheet.width);
    problem->column_names = ARENA_NEW(&problem->arena, const char *, form->sheet.width);
    for (int column = 0; column < form->sheet.width; column++)
        if (form->columns[column].field == NONE && (form->filled[column] || *form->sheet.header[column])) {
            rows->status = text_among(form->sheet.header[column], "status") ? column : rows->status;
            rows->carried[problem->column_count] = column;
            problem->column_names[problem->column_count++] =
                draft_keep(&rows->book->draft, form->sheet.header[column]);
        }
}

void stop_rows_read(Book *book)
{
    Problem *problem = book->problem;
    Form *form = &book->stops;
    Rows rows = {book, form, problem, .status = NONE};
    find_columns(&rows);
    int count = form->sheet.row_count, most = book_most_stops(book);
    problem->deliveries = ARENA_NEW(&problem->arena, double, most * problem->load_count);
    problem->pickups = ARENA_NEW(&problem->arena, double, most * problem->load_count);
    problem->cells = ARENA_NEW(&problem->arena, const char *, most * problem->column_count);
    rows.group_sizes = form->plain[FIELD_ONE_OF] == NONE ? NULL : ARENA_NEW(&form->sheet.arena, int, most);
    for (form->row = 0; form->row < count && !mistakes_full(&form->mistakes); form->row++)
        if (is_cancelled(&rows))
            rows.cancelled++;
        else
            read_row(&rows);
    for (int i = 0; book->has_pickups && i < problem->stop_count; i++)
        if (problem->stops[i].kind == STOP_PICKUP)
            complete_pickup(problem, i);
    count -= rows.cancelled;
    int orders = count - rows.further_lines, moved = rows.windows.moved;
    const char *name = basename(form->mistakes.path);
    if (rows.further_lines && !form->mistakes.count)
        problem_warn(problem,
                     "%s: %d rows are the lines of %d order%s, as ids are repeated; their loads add up", name,
                     count, orders, orders == 1 ? "" : "s");
    if (rows.cancelled && !form->mistakes.count)
        problem_warn(problem, "%s: %d cancelled row%s left out", name, rows.cancelled,
                     rows.cancelled == 1 ? " is" : "s are");
    if (moved && !form->mistakes.count)
        problem_warn(
            problem,
            "%s: %d window%s taken for the next day, in a shift across midnight; the first is on line %d",
            name, moved, moved == 1 ? " is" : "s are", rows.windows.first_moved);
}
