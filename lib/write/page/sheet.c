/* End tags that HTML does not need are left out, as a large plan's page holds every sheet. */
#include "write/page/sheet.h"

#include <float.h>

#include "base/numbers.h"
#include "base/text.h"
#include "write/page/markup.h"
#include "write/page/projection.h"
#include "write/phrases.h"

enum { DATE_LENGTH = sizeof "2027-01-04" };

typedef struct {
    FILE *out;
    Arena arena;
    const Sheets *sheets;
    const Problem *problem;
    const RouteReport *route;
    Word start;                           /* when it leaves, with the date if there is one */
    bool has_windows, delivers, collects; /* its optional columns */
} Sheet;

/* The stops in a row at one door. */
typedef struct {
    const Step *first, *end;
    const char *address;
} Door;

/* Only a time on another day than the start has its date. */
static Word clock_of(const Sheet *sheet, double time)
{
    Word word = say_clock(sheet->problem, time);
    if (strchr(word.text, ' ') && strncmp(word.text, sheet->start.text, DATE_LENGTH) == 0)
        memmove(word.text, word.text + DATE_LENGTH, sizeof word.text - DATE_LENGTH);
    return word;
}

static bool waits(const Sheet *sheet, const Step *step)
{
    return step->wait > 0 && (step->wait >= MINUTE || sheet->problem->source == SOURCE_VRPLIB);
}

/* With dates, those of the day on which it is served; a whole day is no window. */
static const char *windows_of(Sheet *sheet, const Step *step)
{
    const Problem *problem = sheet->problem;
    Span span = problem->stops[step->visit].windows;
    double midnight =
        problem->first_day ? floor((step_begin(problem, step) - step->lateness) / DAY) * DAY : 0;
    double last = problem->first_day ? midnight + DAY - 1 : DBL_MAX;
    const char *text = "";
    for (int i = span.first; i < span.first + span.count; i++) {
        Window window = problem->windows[i];
        bool opens = window.open > 0 && window.open != midnight, closes = isfinite(window.close);
        bool whole_day = problem->first_day && fabs(window.close - window.open - DAY) <= MINUTE;
        if (window.close < midnight || window.open > last || whole_day || !(opens || closes))
            continue;
        text = text_format(&sheet->arena, "%s%s%s%s%s%s", text, *text ? "\n" : "", closes ? "" : "from ",
                           opens ? clock_of(sheet, window.open).text : "by ", opens && closes ? "–" : "",
                           closes ? clock_of(sheet, window.close).text : "");
    }
    return text;
}

/* On two lines at most if `folded`. */
static const char *loads_of(Sheet *sheet, const double *values, bool folded)
{
    const Problem *problem = sheet->problem;
    const char *text = "";
    for (int load = 0; load < problem->load_count; load++) {
        const char *name = problem->load_names[load];
        const char *joint = !*text ? "" : folded && load == (problem->load_count + 1) / 2 ? ",\n" : ", ";
        if (values[load] != 0)
            text = text_format(&sheet->arena, "%s%s%s%s%s", text, joint, say_figure(values[load]).text,
                               *name ? " " : "", name);
    }
    return text;
}

/* `table` is the problem's deliveries or pickups. */
static const char *total_of(Sheet *sheet, const double *table, const Step *first, const Step *end,
                            bool folded)
{
    double sums[MAX_LOADS] = {0};
    for (const Step *step = first; step < end; step++)
        for (int load = 0; load < sheet->problem->load_count; load++)
            sums[load] += table[step->visit * sheet->problem->load_count + load];
    return loads_of(sheet, sums, folded);
}

static Door door_at(Sheet *sheet, const Step *first)
{
    const Problem *problem = sheet->problem;
    const Details *details = &sheet->sheets->details;
    Door door = {first, first + 1, details_address(&sheet->arena, details, first->visit)};
    Place here = problem_position(problem, first->visit);
    for (; door.end->kind == STEP_STOP && !waits(sheet, door.end); door.end++) {
        Place there = problem_position(problem, door.end->visit);
        bool same = isnan(here.x) ? door.end->place == first->place : here.x == there.x && here.y == there.y;
        if (!same || strcasecmp(door.address, details_address(&sheet->arena, details, door.end->visit)) != 0)
            break;
    }
    return door;
}

/* Whether all its orders have the same text in that column. */
static bool shares_cell(const Sheet *sheet, Door door, int column)
{
    const Details *details = &sheet->sheets->details;
    for (const Step *step = door.first + 1; step < door.end; step++)
        if (!text_is(details_cell(details, step->visit, column),
                     details_cell(details, door.first->visit, column)))
            return false;
    return true;
}

/* Those of the stop's cells that the door's orders share, or the others. `shared` has a flag for each column.
 */
static void put_facts(Sheet *sheet, Door door, int stop, const bool *shared, bool wanted)
{
    const Details *details = &sheet->sheets->details;
    for (int column = 0; column < sheet->problem->column_count; column++) {
        const char *cell = details_cell(details, stop, column);
        bool said = details->columns[column].is_address ? strcasestr(door.address, cell) != NULL
                                                        : text_is(door.address, cell);
        if (!*cell || shared[column] != wanted || said)
            continue;
        fputs(details->columns[column].is_phone ? " <span class=tel>" : " <span>", sheet->out);
        markup_put(sheet->out, "<i>", sheet->problem->column_names[column], "</i> ");
        markup_put(sheet->out, "", cell, "</span>");
    }
}

static void put_calls(Sheet *sheet, int stop, const bool *shared, bool wanted)
{
    const Details *details = &sheet->sheets->details;
    char number[PHONE_SIZE];
    for (int column = 0, count = 0; sheet->sheets->has_links && column < sheet->problem->column_count;
         column++)
        for (const char *cell = details_cell(details, stop, column);
             details->columns[column].is_phone && shared[column] == wanted &&
             details_next_phone(&cell, number);
             count++)
            fprintf(sheet->out, "<a href=\"tel:%s\">Call%s%s</a>", number, count ? " " : "",
                    count ? number : "");
}

/* A `geo` link opens the phone's own choice of map. An iPhone has none, so driver.css shows it the other. */
static void put_navigation(Sheet *sheet, Place at, const char *address)
{
    bool placed = projection_is_globe(sheet->problem) && !isnan(at.x);
    if (!sheet->sheets->has_links || !(placed || *address))
        return;
    const char *position =
        placed ? text_format(&sheet->arena, "%s,%s", say_decimal(at.y, 7).text, say_decimal(at.x, 7).text)
               : "0,0";
    for (int apple = 0; apple < 2; apple++) {
        if (apple)
            fputs("<a class=apple rel=noreferrer href=\"https://maps.apple.com/?daddr=", sheet->out);
        else
            fprintf(sheet->out, "<a class=geo href=\"geo:%s?q=", position);
        if (placed)
            fputs(position, sheet->out);
        else
            markup_put_query(sheet->out, address);
        fputs("\">Navigate</a>", sheet->out);
    }
}

/* For paper, where nothing else says where to go. */
static void put_position(Sheet *sheet, Place at)
{
    bool globe = projection_is_globe(sheet->problem);
    if (!isnan(at.x))
        fprintf(sheet->out, " <span><i>%s, %s</i></span>", say_decimal(globe ? at.y : at.x, 5).text,
                say_decimal(globe ? at.x : at.y, 5).text);
}

static void put_time(Sheet *sheet, const Step *step, double lateness)
{
    const Problem *problem = sheet->problem;
    fprintf(sheet->out, "<td class=time>%s", clock_of(sheet, step_begin(problem, step)).text);
    if (lateness > 0)
        fprintf(sheet->out, "<small class=late>%s late</small>", say_duration(problem, lateness).text);
    else if (waits(sheet, step))
        fprintf(sheet->out, "<small>wait %s</small>", say_duration(problem, step->wait).text);
}

static void put_name(Sheet *sheet, int index)
{
    const Stop *stop = &sheet->problem->stops[index];
    markup_put(sheet->out, "<b>", stop->id, "</b>");
    if (stop->kind != STOP_JOB)
        fputs(stop->kind == STOP_PICKUP ? " <em>pickup" : " <em>delivery", sheet->out);
    if (stop->kind != STOP_JOB && sheet->sheets->numbers[stop->partner])
        fprintf(sheet->out, " %s stop %d", stop->kind == STOP_PICKUP ? "for" : "from",
                sheet->sheets->numbers[stop->partner]);
    if (stop->kind != STOP_JOB)
        fputs("</em>", sheet->out);
}

/* One of several at a door, with what sets it apart. */
static void put_order(Sheet *sheet, Door door, const Step *step, const bool *shared, bool shares_windows)
{
    FILE *out = sheet->out;
    fputs(" <div class=order>", out);
    put_name(sheet, step->visit);
    markup_put(out, " <span>", total_of(sheet, sheet->problem->deliveries, step, step + 1, false), "</span>");
    markup_put(out, " <span><i>pick up</i> ", total_of(sheet, sheet->problem->pickups, step, step + 1, false),
               "</span>");
    markup_put(out, " <span>", shares_windows ? "" : windows_of(sheet, step), "</span>");
    put_facts(sheet, door, step->visit, shared, false);
    put_calls(sheet, step->visit, shared, false);
    fputs("</div>", out);
}

static void put_cell(Sheet *sheet, bool present, const char *opening, const char *text)
{
    if (present)
        fputs(opening, sheet->out);
    markup_put(sheet->out, "", text, "");
}

static void put_door(Sheet *sheet, Door door)
{
    FILE *out = sheet->out;
    const Problem *problem = sheet->problem;
    int stop = door.first->visit, number = sheet->sheets->numbers[stop], count = (int)(door.end - door.first);
    bool *shared = ARENA_NEW(&sheet->arena, bool, problem->column_count), shares_windows = true;
    for (int column = 0; column < problem->column_count; column++)
        shared[column] = shares_cell(sheet, door, column);
    const char *windows = windows_of(sheet, door.first);
    double lateness = door.first->lateness;
    for (const Step *step = door.first + 1; step < door.end; step++) {
        shares_windows &= text_is(windows, windows_of(sheet, step));
        lateness = MAX(lateness, step->lateness);
    }
    fprintf(out, "\n<tr><td class=n>%d", number);
    if (count > 1)
        fprintf(out, "–%d", number + count - 1);
    put_time(sheet, door.first, lateness);
    fputs("<td class=what>", out);
    markup_put(out, "<strong>", door.address, "</strong> ");
    if (count == 1)
        put_name(sheet, stop);
    else
        fprintf(out, "<em>%d orders</em>", count);
    put_facts(sheet, door, stop, shared, true);
    if (!*door.address)
        put_position(sheet, projection_stop(problem, stop));
    for (const Step *step = door.first; count > 1 && step < door.end; step++)
        put_order(sheet, door, step, shared, shares_windows);
    put_cell(sheet, sheet->has_windows, "<td class=window>", shares_windows ? windows : "");
    put_cell(sheet, sheet->delivers, "<td class=off>",
             total_of(sheet, problem->deliveries, door.first, door.end, true));
    put_cell(sheet, sheet->collects, "<td class=on>",
             total_of(sheet, problem->pickups, door.first, door.end, true));
    fputs("<td class=done>", out);
    put_navigation(sheet, projection_stop(problem, stop), door.address);
    put_calls(sheet, stop, shared, true);
    if (sheet->sheets->has_links)
        fputs("<label><input type=checkbox>Done</label>", out);
}

/* A step that is no stop. */
static void put_interlude(Sheet *sheet, const Step *step)
{
    FILE *out = sheet->out;
    const Problem *problem = sheet->problem;
    bool loads = step->kind == STEP_START || step->kind == STEP_RELOAD;
    const char *address = problem->addresses && step->place != NONE ? problem->addresses[step->place] : "";
    fputs("\n<tr class=interlude><td class=n>", out);
    put_time(sheet, step, step->lateness);
    fprintf(out, "<td class=what colspan=%d>", 1 + sheet->has_windows + sheet->delivers + sheet->collects);
    markup_put(out, "<strong>", phrase_step(&sheet->arena, problem, step), "</strong>");
    markup_put(out, " <span>", address, "</span>");
    if (!*address && step_site(problem, step))
        put_position(sheet, projection_position(problem, step->place));
    markup_put(out, " <span><i>load</i> ", loads ? loads_of(sheet, step->load, false) : "", "</span>");
    fputs("<td class=done>", out);
    put_navigation(sheet, projection_position(problem, step->place), address);
}

static void put_head(Sheet *sheet)
{
    FILE *out = sheet->out;
    const Problem *problem = sheet->problem;
    const RouteReport *route = sheet->route;
    const Vehicle *vehicle = &problem->vehicles[route->vehicle];
    int day = problem_type(problem, route->vehicle)->day;
    Word date = say_day(problem, day);
    if (!problem->first_day && strchr(sheet->start.text, ' '))
        snprintf(date.text, sizeof date.text, "%.10s, times in UTC", sheet->start.text);
    fprintf(out, "<article class=sheet id=day%d><h1>", day);
    markup_put(out, "", vehicle->id, "");
    markup_put(out, " <small>", date.text, "</small>");
    markup_put(out, "</h1><p>",
               text_format(&sheet->arena, "%d stop%s", route->totals.stops, plural(route->totals.stops)), "");
    fprintf(out, " · %s–%s", clock_of(sheet, route->steps[0].departure).text,
            clock_of(sheet, route->steps[route->step_count - 1].arrival).text);
    markup_put(out, " · ",
               route->totals.distance > 0 ? say_distance(problem, route->totals.distance).text : "", "");
    markup_put(out, " · ", vehicle->description ? vehicle->description : "", "");
    markup_put(out, " · ", problem->name ? problem->name : "", "");
    /* The table's head is repeated on every page, so it names the vehicle. */
    fputs("</p><table><thead><tr><th>#<th>Time<th class=what>", out);
    markup_put(out, "Stops of ", words_vehicle(&sheet->arena, problem, route->vehicle), "");
    fprintf(out, "%s%s%s<th>Done<tbody>", sheet->has_windows ? "<th>Window" : "",
            sheet->delivers ? "<th>Deliver" : "", sheet->collects ? "<th>Pick up" : "");
}

void sheets_put(FILE *out, Sheets *sheets, const RouteReport *route)
{
    const Problem *problem = sheets->report->problem;
    const Step *end = route->steps + route->step_count;
    Sheet sheet = {out, .sheets = sheets, problem, route, say_clock(problem, route->steps[0].departure)};
    if (problem->first_day) /* the heading's day, even if the vehicle leaves after its midnight */
        sheet.start = say_clock(problem, (double)problem_type(problem, route->vehicle)->day * DAY);
    int number = 0;
    for (const Step *step = route->steps; step < end; step++)
        if (step->kind == STEP_STOP) {
            sheets->numbers[step->visit] = ++number;
            sheet.has_windows = sheet.has_windows || *windows_of(&sheet, step);
        }
    for (int load = 0; load < problem->load_count; load++) {
        sheet.delivers |= route->totals.delivery[load] != 0;
        sheet.collects |= route->totals.pickup[load] != 0;
    }
    put_head(&sheet);
    for (const Step *step = route->steps; step < end; arena_reset(&sheet.arena))
        if (step->kind == STEP_STOP) {
            Door door = door_at(&sheet, step);
            put_door(&sheet, door);
            step = door.end;
        } else {
            put_interlude(&sheet, step++);
        }
    fputs("</table></article>\n", out);
    for (const Step *step = route->steps; step < end; step++)
        if (step->kind == STEP_STOP)
            sheets->numbers[step->visit] = 0;
    arena_free(&sheet.arena);
}

Sheets sheets_new(const Report *report, bool has_links)
{
    Sheets sheets = {.report = report, .has_links = has_links};
    sheets.details = details_new(&sheets.arena, report->problem);
    sheets.numbers = ARENA_NEW(&sheets.arena, int, report->problem->stop_count);
    return sheets;
}

void sheets_free(Sheets *sheets)
{
    arena_free(&sheets->arena);
}
