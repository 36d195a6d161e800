/* A row for each stop. */
#include <string.h>
#include <strings.h>

#include "base/decimal.h"
#include "write/words.h"
#include "write/writers.h"

enum { MAX_HEADINGS = 20 + 3 * MAX_LOADS };

typedef struct {
    FILE *out;
    const Report *report;
    const Problem *problem;
    bool by_clock; /* clock times, minutes and kilometres, as in the user's own sheets */
    char separator, decimal;
    bool has_positions, has_windows, has_demands, has_pickups;
    const char *headings[MAX_HEADINGS]; /* ours */
    int heading_count;
} Sheet;

/* An apostrophe that is already there gets another, so that a reader can always take ours off again. */
static bool looks_like_formula(const char *text)
{
    const char *start = text + strspn(text, "' \t\r\n\v\f");
    const char *after_number = *text == '-' ? decimal_scan(text, &(double){0}) : NULL;
    if (after_number && *after_number == ',')
        after_number += 1 + strspn(after_number + 1, "0123456789");
    return *start && strchr("=+-@", *start) && !(after_number && !*after_number);
}

static void put_text(Sheet *sheet, const char *text)
{
    size_t length = strlen(text);
    bool quoted = length && (text[strcspn(text, "\",;\t\r\n")] || strchr(text, sheet->separator) ||
                             *text == ' ' || text[length - 1] == ' ');
    if (quoted)
        putc_unlocked('"', sheet->out);
    if (looks_like_formula(text))
        putc_unlocked('\'', sheet->out);
    for (; *text; text++) {
        if (*text == '"')
            putc_unlocked('"', sheet->out);
        putc_unlocked(*text, sheet->out);
    }
    if (quoted)
        putc_unlocked('"', sheet->out);
    putc_unlocked(sheet->separator, sheet->out);
}

static void put_empty(Sheet *sheet, int count)
{
    while (count--)
        putc_unlocked(sheet->separator, sheet->out);
}

static void put_number(Sheet *sheet, Word number)
{
    char *point = strchr(number.text, '.');
    if (point)
        *point = sheet->decimal;
    if (point && sheet->decimal == sheet->separator)
        fprintf(sheet->out, "\"%s\"", number.text);
    else
        fputs_unlocked(number.text, sheet->out);
    putc_unlocked(sheet->separator, sheet->out);
}

static void put_clock(Sheet *sheet, double time)
{
    long long seconds = llround(time);
    if (sheet->by_clock)
        fprintf(sheet->out, "%02lld:%02lld:%02lld%c", seconds / 3600, seconds / 60 % 60, seconds % 60,
                sheet->separator);
    else
        put_number(sheet, say_number(time));
}

static void put_duration(Sheet *sheet, double time)
{
    put_number(sheet, sheet->by_clock ? say_figure(time / 60) : say_number(time));
}

static bool is_ascii(const char *text)
{
    while (*text && !(*text & 0x80))
        text++;
    return !*text;
}

/* Excel takes a file for UTF-8 only if it begins with the mark, which plain text is better without. */
static bool needs_byte_order_mark(const Problem *problem)
{
    bool ascii = true;
    for (int stop = 0; stop < problem->stop_count; stop++) {
        ascii &= is_ascii(problem->stops[stop].id);
        for (int column = 0; column < problem->column_count; column++)
            ascii &= is_ascii(stop_cell(problem, stop, column));
    }
    for (int vehicle = 0; vehicle < problem->vehicle_count; vehicle++)
        ascii &= is_ascii(problem->vehicles[vehicle].id);
    for (int column = 0; column < problem->column_count; column++)
        ascii &= is_ascii(problem->column_names[column]);
    for (int load = 0; load < problem->load_count; load++)
        ascii &= is_ascii(problem->load_names[load]);
    return !ascii;
}

static void add_heading(Sheet *sheet, const char *heading)
{
    sheet->headings[sheet->heading_count++] = heading;
}

static void add_load_headings(Sheet *sheet, Arena *arena, const char *word)
{
    const Problem *problem = sheet->problem;
    for (int load = 0; load < problem->load_count; load++) {
        const char *name = problem->load_names[load];
        add_heading(sheet, *name ? words_print(arena, "%s_%s", word, name)
                           : problem->source == SOURCE_CSV || problem->load_count == 1
                               ? word
                               : words_print(arena, "%s_%d", word, load + 1));
    }
}

static bool is_our_heading(const Sheet *sheet, const char *name)
{
    bool ours = strcasecmp(name, "format_version") == 0;
    for (int i = 0; i < sheet->heading_count; i++)
        ours |= strcasecmp(name, sheet->headings[i]) == 0;
    return ours;
}

static void put_headings(Sheet *sheet, Arena *arena)
{
    static const char *const FIRST[] = {"vehicle", "trip", "order",     "id",
                                        "arrival", "wait", "departure", "lateness"};
    const Problem *problem = sheet->problem;
    for (int i = 0; i < COUNT_OF(FIRST); i++)
        add_heading(sheet, FIRST[i]);
    add_load_headings(sheet, arena, "load");
    if (sheet->report->has_distances)
        add_heading(sheet, sheet->by_clock ? "km" : "distance");
    add_heading(sheet, "trip_start");
    if (sheet->has_positions) {
        add_heading(sheet, problem->geometry == GEOMETRY_GLOBE ? "lat" : "x");
        add_heading(sheet, problem->geometry == GEOMETRY_GLOBE ? "lon" : "y");
    }
    add_heading(sheet, "reason");
    int before_own = sheet->heading_count; /* the rest come after, so that no column of release 0.1 moves */
    if (sheet->has_windows) {
        add_heading(sheet, "window_start");
        add_heading(sheet, "window_end");
    }
    if (sheet->has_demands)
        add_load_headings(sheet, arena, "demand");
    if (sheet->has_pickups)
        add_load_headings(sheet, arena, "pickup");
    for (int i = 0; i < before_own; i++)
        put_text(sheet, sheet->headings[i]);
    for (int column = 0; column < problem->column_count; column++) {
        const char *name = problem->column_names[column];
        put_text(sheet, is_our_heading(sheet, name) ? words_print(arena, "input_%s", name) : name);
    }
    for (int i = before_own; i < sheet->heading_count; i++)
        put_text(sheet, sheet->headings[i]);
    fputs("format_version\n", sheet->out);
}

/* The one that a service which starts then is in, or is late for. */
static void put_window(Sheet *sheet, Span span, double start)
{
    Window window = {0, INFINITY};
    for (int i = 0; i < span.count && (!i || window.close < start - 1e-3); i++)
        window = sheet->problem->windows[span.first + i];
    if (window.open > 0)
        put_clock(sheet, window.open);
    put_empty(sheet, window.open == 0);
    if (window.close < INFINITY)
        put_clock(sheet, window.close);
    put_empty(sheet, window.close == INFINITY);
}

static void put_amounts(Sheet *sheet, const double *amounts, int stop)
{
    for (int load = 0; load < sheet->problem->load_count; load++)
        put_number(sheet, say_number(amounts[stop * sheet->problem->load_count + load]));
}

/* `start` is that of the service, or 0 for a stop that is left out. */
static void end_row(Sheet *sheet, int stop, double start, const char *reason)
{
    const Problem *problem = sheet->problem;
    Place place = problem_position(problem, stop);
    if (sheet->has_positions && isnan(place.x)) {
        put_empty(sheet, 2);
    } else if (sheet->has_positions) {
        put_number(sheet, say_number(problem->geometry == GEOMETRY_GLOBE ? place.y : place.x));
        put_number(sheet, say_number(problem->geometry == GEOMETRY_GLOBE ? place.x : place.y));
    }
    put_text(sheet, reason);
    for (int column = 0; column < problem->column_count; column++)
        put_text(sheet, stop_cell(problem, stop, column));
    if (sheet->has_windows)
        put_window(sheet, problem->stops[stop].windows, start);
    if (sheet->has_demands)
        put_amounts(sheet, problem->deliveries, stop);
    if (sheet->has_pickups)
        put_amounts(sheet, problem->pickups, stop);
    fputs_unlocked(say_decimal(PLAN_FORMAT_VERSION, 0).text, sheet->out);
    putc_unlocked('\n', sheet->out);
}

static void put_route(Sheet *sheet, const RouteReport *route)
{
    const Problem *problem = sheet->problem;
    double trip_start = 0;
    for (const Step *step = route->steps; step < route->steps + route->step_count; step++) {
        if (step->visit == RELOAD) {
            trip_start = step->departure;
            continue;
        }
        put_text(sheet, problem->vehicles[route->vehicle].id);
        put_number(sheet, say_decimal(step->trip + 1, 0));
        put_number(sheet, say_decimal((int)(step - route->steps) - step->trip, 0));
        put_text(sheet, problem->stops[step->visit].id);
        put_clock(sheet, step->arrival);
        put_duration(sheet, step->wait);
        put_clock(sheet, step->departure);
        put_duration(sheet, step->lateness);
        for (int load = 0; load < problem->load_count; load++)
            put_number(sheet, say_number(step->load[load]));
        if (sheet->report->has_distances)
            put_number(sheet,
                       sheet->by_clock ? say_decimal(step->distance / 1000, 3) : say_number(step->distance));
        put_clock(sheet, trip_start);
        end_row(sheet, step->visit, step->arrival + step->wait, "");
    }
}

static void put_omission(Sheet *sheet, const Omission *omission)
{
    put_empty(sheet, 3);
    put_text(sheet, sheet->problem->stops[omission->stop].id);
    put_empty(sheet, 5 + sheet->problem->load_count + sheet->report->has_distances);
    end_row(sheet, omission->stop, 0, omission->reason);
}

void write_csv(FILE *out, const Report *report)
{
    const Problem *problem = report->problem;
    Sheet sheet = {out,
                   report,
                   problem,
                   .by_clock = problem->source == SOURCE_CSV,
                   .separator = (char)(problem->separator ? problem->separator : ','),
                   .decimal = (char)(problem->decimal ? problem->decimal : '.'),
                   .has_windows = problem->window_count > 0};
    for (int i = 0; i < problem->stop_count * problem->load_count; i++) {
        sheet.has_demands |= problem->deliveries[i] > 0;
        sheet.has_pickups |= problem->pickups[i] > 0;
    }
    for (int stop = 0; stop < problem->stop_count; stop++)
        sheet.has_positions |= !isnan(problem_position(problem, stop).x);
    Arena arena = {0};
    if (needs_byte_order_mark(problem))
        fputs("\xef\xbb\xbf", out);
    put_headings(&sheet, &arena);
    for (int i = 0; i < report->route_count; i++)
        put_route(&sheet, &report->routes[i]);
    for (int i = 0; i < report->omission_count; i++)
        put_omission(&sheet, &report->omissions[i]);
    arena_free(&arena);
}
