/* A row for each stop. */
#include <string.h>
#include <strings.h>

#include "base/decimal.h"
#include "write/words.h"
#include "write/writers.h"

enum { MAX_HEADINGS = 16 + MAX_LOADS };

typedef struct {
    FILE *out;
    const Report *report;
    const Problem *problem;
    bool by_clock; /* clock times, minutes and kilometres, as in the user's own sheets */
    bool has_positions;
    const char *headings[MAX_HEADINGS]; /* ours */
    int heading_count;
} Sheet;

/* An apostrophe that is already there gets another, so that a reader can always take ours off again. */
static bool looks_like_formula(const char *text)
{
    const char *start = text + strspn(text, "' \t\r\n\v\f");
    const char *after_number = *text == '-' ? decimal_scan(text, &(double){0}) : NULL;
    return *start && strchr("=+-@", *start) && !(after_number && !*after_number);
}

static void put_text(Sheet *sheet, const char *text)
{
    size_t length = strlen(text);
    bool quoted = length && (text[strcspn(text, "\",;\t\r\n")] || *text == ' ' || text[length - 1] == ' ');
    if (quoted)
        putc_unlocked('"', sheet->out);
    if (looks_like_formula(text))
        putc_unlocked('\'', sheet->out);
    for (; *text; text++) {
        if (*text == '"')
            putc_unlocked('"', sheet->out);
        putc_unlocked(*text, sheet->out);
    }
    fputs_unlocked(quoted ? "\"," : ",", sheet->out);
}

static void put_word(Sheet *sheet, Word word)
{
    fputs_unlocked(word.text, sheet->out);
    putc_unlocked(',', sheet->out);
}

static void put_clock(Sheet *sheet, double time)
{
    long long seconds = llround(time);
    if (sheet->by_clock)
        fprintf(sheet->out, "%02lld:%02lld:%02lld,", seconds / 3600, seconds / 60 % 60, seconds % 60);
    else
        put_word(sheet, say_number(time));
}

static void put_duration(Sheet *sheet, double time)
{
    put_word(sheet, sheet->by_clock ? say_figure(time / 60) : say_number(time));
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
    return !ascii;
}

static void put_heading(Sheet *sheet, const char *heading)
{
    put_text(sheet, sheet->headings[sheet->heading_count++] = heading);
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
        put_heading(sheet, FIRST[i]);
    for (int load = 0; load < problem->load_count; load++) {
        const char *name = problem->load_names[load];
        put_heading(sheet, *name ? words_print(arena, "load_%s", name)
                           : problem->source == SOURCE_CSV || problem->load_count == 1
                               ? "load"
                               : words_print(arena, "load_%d", load + 1));
    }
    if (sheet->report->has_distances)
        put_heading(sheet, sheet->by_clock ? "km" : "distance");
    put_heading(sheet, "trip_start");
    if (sheet->has_positions) {
        put_heading(sheet, problem->geometry == GEOMETRY_GLOBE ? "lat" : "x");
        put_heading(sheet, problem->geometry == GEOMETRY_GLOBE ? "lon" : "y");
    }
    put_heading(sheet, "reason");
    for (int column = 0; column < problem->column_count; column++) {
        const char *name = problem->column_names[column];
        put_text(sheet, is_our_heading(sheet, name) ? words_print(arena, "input_%s", name) : name);
    }
    fputs("format_version\n", sheet->out);
}

static void end_row(Sheet *sheet, int stop, const char *reason)
{
    const Problem *problem = sheet->problem;
    Place place = problem->places[problem->stops[stop].place];
    if (sheet->has_positions && isnan(place.x)) {
        fputs(",,", sheet->out);
    } else if (sheet->has_positions) {
        put_word(sheet, say_number(problem->geometry == GEOMETRY_GLOBE ? place.y : place.x));
        put_word(sheet, say_number(problem->geometry == GEOMETRY_GLOBE ? place.x : place.y));
    }
    put_text(sheet, reason);
    for (int column = 0; column < problem->column_count; column++)
        put_text(sheet, stop_cell(problem, stop, column));
    fputs_unlocked(say_decimal(PLAN_FORMAT_VERSION, 0).text, sheet->out);
    putc_unlocked('\n', sheet->out);
}

static void put_tour(Sheet *sheet, const Tour *tour)
{
    const Problem *problem = sheet->problem;
    double trip_start = 0;
    for (const Step *step = tour->steps; step < tour->steps + tour->step_count; step++) {
        if (step->visit == RELOAD) {
            trip_start = step->departure;
            continue;
        }
        put_text(sheet, problem->vehicles[tour->vehicle].id);
        put_word(sheet, say_decimal(step->trip + 1, 0));
        put_word(sheet, say_decimal((int)(step - tour->steps) - step->trip, 0));
        put_text(sheet, problem->stops[step->visit].id);
        put_clock(sheet, step->arrival);
        put_duration(sheet, step->wait);
        put_clock(sheet, step->departure);
        put_duration(sheet, step->lateness);
        for (int load = 0; load < problem->load_count; load++)
            put_word(sheet, say_number(step->load[load]));
        if (sheet->report->has_distances)
            put_word(sheet,
                     sheet->by_clock ? say_decimal(step->distance / 1000, 3) : say_number(step->distance));
        put_clock(sheet, trip_start);
        end_row(sheet, step->visit, "");
    }
}

static void put_omission(Sheet *sheet, const Omission *omission)
{
    fputs(",,,", sheet->out);
    put_text(sheet, sheet->problem->stops[omission->stop].id);
    for (int i = 0; i < 5 + sheet->problem->load_count + sheet->report->has_distances; i++)
        put_text(sheet, "");
    end_row(sheet, omission->stop, omission->reason);
}

void write_csv(FILE *out, const Report *report)
{
    const Problem *problem = report->problem;
    Sheet sheet = {out, report, problem, .by_clock = problem->source == SOURCE_CSV};
    for (int stop = 0; stop < problem->stop_count; stop++)
        sheet.has_positions |= !isnan(problem->places[problem->stops[stop].place].x);
    Arena arena = {0};
    if (needs_byte_order_mark(problem))
        fputs("\xef\xbb\xbf", out);
    put_headings(&sheet, &arena);
    for (int i = 0; i < report->tour_count; i++)
        put_tour(&sheet, &report->tours[i]);
    for (int i = 0; i < report->omission_count; i++)
        put_omission(&sheet, &report->omissions[i]);
    arena_free(&arena);
}
