/* A row for each stop, and for whatever else a driver does between them. */
#include <string.h>
#include <strings.h>

#include "base/decimal.h"
#include "base/numbers.h"
#include "model/words.h"
#include "write/writers.h"

enum { MAX_HEADINGS = 22 + 3 * MAX_LOADS };

typedef struct {
    FILE *out;
    const Report *report;
    const Problem *problem;
    bool by_clock; /* clock times, minutes and kilometres, as in the user's own sheets */
    char separator, decimal;
    bool has_positions, has_windows, has_demands, has_pickups;
    bool has_types; /* there may be rows other than for jobs */
    bool has_days;  /* the date tells a vehicle's routes apart, so it stands beside the vehicle */
    int day;        /* of the row; NONE for a stop that is left out and could be served on any */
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

/* With dates, only a time on another day than the row's has its own. */
static void put_clock(Sheet *sheet, double time)
{
    long long seconds = llround(time);
    if (!sheet->by_clock) {
        put_number(sheet, say_number(time));
        return;
    }
    if (sheet->problem->first_day) {
        if (sheet->day != NONE && seconds / DAY != sheet->day)
            fprintf(sheet->out, "%s ", say_date(sheet->problem, (int)(seconds / DAY)).text);
        seconds %= DAY;
    }
    fprintf(sheet->out, "%02lld:%02lld:%02lld%c", seconds / 3600, seconds / 60 % 60, seconds % 60,
            sheet->separator);
}

static void put_date(Sheet *sheet)
{
    put_text(sheet, sheet->day == NONE ? "" : say_date(sheet->problem, sheet->day).text);
}

static void put_duration(Sheet *sheet, double time)
{
    put_number(sheet, sheet->by_clock ? say_figure(time / 60) : say_number(time));
}

static bool is_ascii(const char *text)
{
    return text_is_ascii(text, strlen(text));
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
    for (int site = 0; site < problem->site_count; site++)
        ascii &= is_ascii(problem->sites[site].id);
    for (int pause = 0; pause < problem->break_count; pause++)
        ascii &= is_ascii(problem->breaks[pause].id);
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
        add_heading(sheet, *name ? text_format(arena, "%s_%s", word, name)
                           : problem->source == SOURCE_CSV || problem->load_count == 1
                               ? word
                               : text_format(arena, "%s_%d", word, load + 1));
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
    static const char *const TIMES[] = {"arrival", "wait", "departure", "lateness"};
    const Problem *problem = sheet->problem;
    add_heading(sheet, "vehicle");
    if (sheet->has_days)
        add_heading(sheet, "date");
    add_heading(sheet, "trip");
    add_heading(sheet, "order");
    if (sheet->has_types)
        add_heading(sheet, "type");
    add_heading(sheet, "id");
    for (int i = 0; i < COUNT_OF(TIMES); i++)
        add_heading(sheet, TIMES[i]);
    add_load_headings(sheet, arena, "load");
    if (sheet->report->has_distances)
        add_heading(sheet, sheet->by_clock ? "km" : "distance");
    add_heading(sheet, "trip_start");
    if (sheet->has_positions) {
        add_heading(sheet, problem->geometry == GEOMETRY_GLOBE ? "lat" : "x");
        add_heading(sheet, problem->geometry == GEOMETRY_GLOBE ? "lon" : "y");
    }
    add_heading(sheet, "reason");
    int before_own = sheet->heading_count; /* scripts count on the positions of these and of the user's own */
    if (problem->first_day && !sheet->has_days)
        add_heading(sheet, "date");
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
        put_text(sheet, is_our_heading(sheet, name) ? text_format(arena, "input_%s", name) : name);
    }
    for (int i = before_own; i < sheet->heading_count; i++)
        put_text(sheet, sheet->headings[i]);
    fputs("format_version\n", sheet->out);
}

/* The window that the service starts in, or is late for. An end that is only the edge of the day stays empty.
 */
static void put_window(Sheet *sheet, Span span, double start)
{
    Window window = {0, INFINITY};
    for (int i = 0; i < span.count && (!i || window.close < start - 1e-3); i++)
        window = sheet->problem->windows[span.first + i];
    double midnight = (double)MAX(sheet->day, 0) * DAY;
    bool opens = window.open > 0 && window.open != midnight;
    bool closes =
        window.close < INFINITY && !(sheet->problem->first_day && window.close == midnight + DAY - 1);
    if (opens)
        put_clock(sheet, window.open);
    put_empty(sheet, !opens);
    if (closes)
        put_clock(sheet, window.close);
    put_empty(sheet, !closes);
}

static void put_amounts(Sheet *sheet, const double *amounts, int stop)
{
    for (int load = 0; stop != NONE && load < sheet->problem->load_count; load++)
        put_number(sheet, say_number(amounts[stop * sheet->problem->load_count + load]));
    put_empty(sheet, stop == NONE ? sheet->problem->load_count : 0);
}

/* What a row is about. */
typedef struct {
    const char *type, *id;
    int stop; /* or NONE */
    Place place;
    Span windows;
} Subject;

static Subject subject_of_stop(const Problem *problem, int stop)
{
    return (Subject){STOP_KIND_NAMES[problem->stops[stop].kind], problem->stops[stop].id, stop,
                     problem_position(problem, stop), problem->stops[stop].windows};
}

static Subject subject_of_step(const Problem *problem, const Step *step)
{
    if (step->kind == STEP_STOP)
        return subject_of_stop(problem, step->visit);
    const Site *site = step_site(problem, step);
    Subject subject = {step_type(problem, step), site ? site->id : "", NONE,
                       .place = step->place == NONE ? (Place){.x = NAN} : problem->places[step->place]};
    if (step->site != NONE)
        subject.windows = problem->sites[step->site].windows;
    if (step->kind == STEP_BREAK && step->pause != NONE) {
        subject.id = problem->breaks[step->pause].id;
        if (!problem->breaks[step->pause].taken_before) /* whose window only holds it in its place */
            subject.windows = problem->breaks[step->pause].windows;
    }
    return subject;
}

/* `start` is that of the service, or 0 for a stop that is left out. */
static void end_row(Sheet *sheet, const Subject *subject, double start, const char *reason)
{
    const Problem *problem = sheet->problem;
    Place place = subject->place;
    if (sheet->has_positions && isnan(place.x)) {
        put_empty(sheet, 2);
    } else if (sheet->has_positions) {
        put_number(sheet, say_number(problem->geometry == GEOMETRY_GLOBE ? place.y : place.x));
        put_number(sheet, say_number(problem->geometry == GEOMETRY_GLOBE ? place.x : place.y));
    }
    put_text(sheet, reason);
    for (int column = 0; column < problem->column_count; column++)
        put_text(sheet, subject->stop == NONE ? "" : stop_cell(problem, subject->stop, column));
    if (problem->first_day && !sheet->has_days)
        put_date(sheet);
    if (sheet->has_windows)
        put_window(sheet, subject->windows, start);
    if (sheet->has_demands)
        put_amounts(sheet, problem->deliveries, subject->stop);
    if (sheet->has_pickups)
        put_amounts(sheet, problem->pickups, subject->stop);
    fputs_unlocked(say_decimal(PLAN_FORMAT_VERSION, 0).text, sheet->out);
    putc_unlocked('\n', sheet->out);
}

static void put_identity(Sheet *sheet, const Subject *subject)
{
    if (sheet->has_types)
        put_text(sheet, subject->type);
    put_text(sheet, subject->id);
}

static void put_route(Sheet *sheet, const RouteReport *route)
{
    const Problem *problem = sheet->problem;
    double trip_start = 0;
    int order = 0;
    sheet->day = problem_type(problem, route->vehicle)->day;
    for (const Step *step = route->steps; step < route->steps + route->step_count; step++) {
        if (step->kind == STEP_START || step->kind == STEP_RELOAD)
            trip_start = step->departure;
        Subject subject = subject_of_step(problem, step);
        if (step->kind != STEP_STOP &&
            (!sheet->has_types || step->kind == STEP_START || (step->kind == STEP_END && !*subject.id)))
            continue;
        put_text(sheet, problem->vehicles[route->vehicle].id);
        if (sheet->has_days)
            put_date(sheet);
        put_number(sheet, say_decimal(step->trip + 1, 0));
        put_number(sheet, step->kind == STEP_STOP ? say_decimal(++order, 0) : (Word){""});
        put_identity(sheet, &subject);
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
        end_row(sheet, &subject, step->arrival + step->wait, "");
    }
}

/* The one day on which a stop's windows open, or NONE. */
static int day_of_windows(const Sheet *sheet, Span span)
{
    if (!sheet->has_days || !span.count)
        return sheet->has_days ? NONE : 0;
    const Window *windows = sheet->problem->windows + span.first;
    return windows[span.count - 1].open - windows->open < DAY ? (int)(windows->open / DAY) : NONE;
}

static void put_omission(Sheet *sheet, const Omission *omission)
{
    Subject subject = subject_of_stop(sheet->problem, omission->stop);
    sheet->day = day_of_windows(sheet, subject.windows);
    put_empty(sheet, 1);
    if (sheet->has_days)
        put_date(sheet);
    put_empty(sheet, 2);
    put_identity(sheet, &subject);
    put_empty(sheet, 5 + sheet->problem->load_count + sheet->report->has_distances);
    end_row(sheet, &subject, 0, omission->reason);
}

/* The columns depend on the problem alone, so that every plan for it has the same. */
static void choose_columns(Sheet *sheet)
{
    const Problem *problem = sheet->problem;
    for (int i = 0; i < problem->stop_count * problem->load_count; i++) {
        sheet->has_demands |= problem->deliveries[i] > 0;
        sheet->has_pickups |= problem->pickups[i] > 0;
    }
    sheet->has_windows = problem->window_count > 0;
    sheet->has_types = problem->site_count || problem->break_count;
    for (int stop = 0; stop < problem->stop_count; stop++) {
        sheet->has_positions |= !isnan(problem_position(problem, stop).x);
        sheet->has_types |= problem->stops[stop].kind != STOP_JOB;
    }
    for (const VehicleType *type = problem->types; type < problem->types + problem->type_count; type++) {
        sheet->has_types |= type->rest_time > 0 || type->unload_last;
        sheet->has_days |= problem->first_day && type->day > 0;
    }
    for (int i = 0; problem->first_day && i < problem->window_count; i++)
        sheet->has_days |= problem->windows[i].open >= DAY;
}

void write_csv(FILE *out, const Report *report)
{
    const Problem *problem = report->problem;
    Sheet sheet = {out,
                   report,
                   problem,
                   .by_clock = problem->source == SOURCE_CSV,
                   .separator = (char)(problem->separator ? problem->separator : ','),
                   .decimal = (char)(problem->decimal ? problem->decimal : '.')};
    choose_columns(&sheet);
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
