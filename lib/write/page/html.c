/* The page's sources, with the plan between them as JSON. plan.js reads what is written here. */
#include <stdlib.h>
#include <string.h>

#include "model/words.h"
#include "write/emit.h"
#include "write/page/markup.h"
#include "write/page/page.h"
#include "write/page/projection.h"
#include "write/page/sheet.h"
#include "write/phrases.h"
#include "write/reasons.h"

EMBED(PAGE_MARKUP, FILE_TEXT("page.html"));
EMBED(PAGE_STYLE, FILE_TEXT("page.css") FILE_TEXT("sheet.css"));
/* One module, in which each file may use those before it. */
EMBED(PAGE_SCRIPT,
      FILE_TEXT("plan.js") FILE_TEXT("words.js") FILE_TEXT("elements.js") FILE_TEXT("view.js")
          FILE_TEXT("streets.js") FILE_TEXT("drawing.js") FILE_TEXT("map.js") FILE_TEXT("timeline.js")
              FILE_TEXT("charts.js") FILE_TEXT("sheets.js") FILE_TEXT("panel.js") FILE_TEXT("main.js"));

static const char SLOT[] = "<!-- style, plan and script -->";

enum { MOST_TRACE_POINTS = 1000 };

static void put_texts(Emitter *json, const char *key, const char *const *texts, int count)
{
    emit_open(json, key, '[');
    for (int i = 0; i < count; i++)
        emit_text(json, NULL, texts[i]);
    emit_close(json, ']');
}

static void put_position(Emitter *json, Place at)
{
    if (isnan(at.x))
        emit_raw(json, NULL, "null");
    else
        emit_numbers(json, NULL, (double[]){at.x, at.y}, 2);
}

static void put_places(Emitter *json, const Problem *problem)
{
    bool measured = problem->geometry >= GEOMETRY_EUCLID && problem->geometry <= GEOMETRY_MAXIMUM;
    emit_flag(json, "globe", projection_is_globe(problem));
    emit_number(json, "unit", measured ? problem->stretch : 0); /* the distance from x = 0 to 1, if known */
    int count;
    int *depots = projection_depots(problem, &count);
    emit_open(json, "depots", '[');
    for (int i = 0; i < count; i++)
        put_position(json, projection_position(problem, depots[i]));
    emit_close(json, ']');
    free(depots);
    emit_open(json, "sites", '[');
    for (const Site *site = problem->sites; site < problem->sites + problem->site_count; site++) {
        emit_open(json, NULL, '[');
        emit_text(json, NULL, site->id);
        put_position(json, projection_position(problem, site->place));
        emit_close(json, ']');
    }
    emit_close(json, ']');
}

static void put_features(Emitter *json, const Shapes *shapes)
{
    emit_text(json, "credit", shapes ? MAP_CREDIT : "");
    emit_open(json, "features", '[');
    for (int i = 0; shapes && i < shapes->features.count; i++) {
        const Feature *feature = &shapes->features.items[i];
        emit_open(json, NULL, '[');
        emit_number(json, NULL, feature->kind);
        emit_text(json, NULL, feature->name);
        emit_line(json, NULL, shapes->points.items + feature->points.first, feature->points.count);
        emit_close(json, ']');
    }
    emit_close(json, ']');
}

/* Stops and steps are lists, because keys would double the size of a large page. */
static void put_stop(Emitter *json, const Report *report, int index)
{
    const Problem *problem = report->problem;
    const Stop *stop = &problem->stops[index];
    int loads = problem->load_count;
    emit_break(json);
    emit_open(json, NULL, '[');
    emit_text(json, NULL, stop->id);
    put_position(json, projection_stop(problem, index));
    emit_open(json, NULL, '[');
    for (int i = 0; i < stop->windows.count; i++) {
        Window window = problem->windows[stop->windows.first + i];
        emit_numbers(json, NULL, (double[]){window.open, window.close}, 2);
    }
    emit_close(json, ']');
    emit_numbers(json, NULL, loads ? &problem->deliveries[(size_t)index * (size_t)loads] : NULL, loads);
    emit_numbers(json, NULL, loads ? &problem->pickups[(size_t)index * (size_t)loads] : NULL, loads);
    emit_open(json, NULL, '[');
    for (int column = 0; column < problem->column_count; column++)
        emit_text(json, NULL, stop_cell(problem, index, column));
    emit_close(json, ']');
    if (stop->kind != STOP_JOB || stop->group != NONE)
        emit_numbers(json, NULL, (double[]){stop->kind, stop->partner, report->stand_ins[index]}, 3);
    emit_close(json, ']');
}

static void put_step(Emitter *json, const Problem *problem, const RouteReport *route, const Step *step,
                     Arena *arena)
{
    const double figures[] = {step->arrival, step_begin(problem, step) - step->arrival,
                              step->setup + step->service, step->departure, step->lateness};
    emit_break(json);
    emit_open(json, NULL, '[');
    if (step->kind == STEP_STOP) {
        emit_number(json, NULL, step->visit);
    } else {
        emit_open(json, NULL, '[');
        emit_text(json, NULL, step_type(problem, step));
        emit_text(json, NULL, phrase_step(arena, problem, step));
        put_position(json, projection_position(problem, step->place));
        emit_close(json, ']');
    }
    for (int i = 0; i < COUNT_OF(figures); i++)
        emit_raw(json, NULL, say_decimal(figures[i], problem->source == SOURCE_VRPLIB ? 6 : 2).text);
    emit_numbers(json, NULL, step->load, problem->load_count);
    if (step_has_moved(route, step, problem))
        emit_text(json, NULL, words_vehicle(arena, problem, problem->stops[step->visit].usual_vehicle));
    emit_close(json, ']');
}

static void put_route(Emitter *json, const Report *report, const RouteReport *route, Arena *arena)
{
    const Problem *problem = report->problem;
    const Vehicle *vehicle = &problem->vehicles[route->vehicle];
    const VehicleType *type = problem_type(problem, route->vehicle);
    emit_break(json);
    emit_open(json, NULL, '{');
    emit_text(json, "vehicle", vehicle->id);
    emit_text(json, "description", vehicle->description ? vehicle->description : "");
    emit_number(json, "cost", route->totals.cost);
    emit_numbers(json, "costs", route->totals.items, report->item_count);
    emit_number(json, "distance", route->totals.distance);
    emit_number(json, "waiting", route->totals.waiting);
    emit_number(json, "overtime", route->totals.overtime);
    emit_numbers(json, "shift", (double[]){type->shift_start, type->shift_end}, 2);
    emit_number(json, "day", type->day);
    emit_numbers(json, "capacity", type->capacity, problem->load_count);
    if (route->shape.count) {
        emit_line(json, "line", route->shape.points, route->shape.count);
        emit_open(json, "reached", '[');
        for (int i = 0; i < route->step_count; i++)
            emit_number(json, NULL, route->shape.reached[i]);
        emit_close(json, ']');
    }
    emit_open(json, "breaches", '[');
    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        if (route->broken >> rule & 1)
            emit_text(json, NULL,
                      report_breach(arena, problem, route->vehicle, rule, route->breaches[rule], false));
    emit_close(json, ']');
    emit_open(json, "steps", '[');
    for (int i = 0; i < route->step_count; i++)
        put_step(json, problem, route, &route->steps[i], arena);
    emit_close(json, ']');
    emit_close(json, '}');
}

/* The first round, the last, and those that changed the cost, no closer than a chart can show. */
static void put_trace(Emitter *json, const Run *run)
{
    emit_open(json, "trace", '[');
    int rounds = run ? run->rounds : 0, shown = NONE;
    for (int i = 0; i < rounds; i++) {
        bool due = shown == NONE || i == rounds - 1 ||
                   (run->cost[i] != run->cost[shown] &&
                    run->seconds[i] - run->seconds[shown] >= run->seconds[rounds - 1] / MOST_TRACE_POINTS);
        if (!due || !isfinite(run->cost[i] + run->seconds[i]))
            continue;
        emit_numbers(json, NULL, (double[]){run->seconds[i], run->cost[i]}, 2);
        shown = i;
    }
    emit_close(json, ']');
}

static void put_summary(Emitter *json, const Report *report, Arena *arena)
{
    const Problem *problem = report->problem;
    emit_text(json, "release", CROSSTOWN_VERSION);
    emit_text(json, "name", problem->name ? problem->name : "");
    emit_text(json, "aim", phrase_aim(arena, report));
    emit_text(json, "noun", phrase_order(problem));
    emit_number(json, "served", report->served);
    emit_number(json, "firstDay", problem->first_day);
    emit_flag(json, "metric", problem->source != SOURCE_VRPLIB);
    put_texts(json, "remarks", report->remarks, report->remark_count);
    put_texts(json, "warnings", problem->warnings, problem->warning_count);
    emit_number(json, "waiting", report->totals.waiting);
    emit_number(json, "cost", report->totals.cost);
    put_texts(json, "terms", report->item_names, report->item_count);
    emit_numbers(json, "costs", report->totals.items, report->item_count);
    emit_number(json, "makespan", report->makespan);
    put_texts(json, "loads", problem->load_names, problem->load_count);
    put_texts(json, "columns", problem->column_names, problem->column_count);
    Details details = details_new(arena, problem);
    emit_open(json, "ends", '[');
    for (int column = 0; column < problem->column_count; column++)
        emit_number(json, NULL, details.columns[column].end);
    emit_close(json, ']');
}

static void put_plan(FILE *out, const Report *report)
{
    Emitter json = {.out = out};
    Arena arena = {0};
    emit_open(&json, NULL, '{');
    put_summary(&json, report, &arena);
    put_trace(&json, report->run);
    put_places(&json, report->problem);
    put_features(&json, report->shapes);
    emit_open(&json, "stops", '[');
    for (int stop = 0; stop < report->problem->stop_count; stop++)
        put_stop(&json, report, stop);
    emit_close(&json, ']');
    emit_open(&json, "routes", '[');
    for (int i = 0; i < report->route_count; i++)
        put_route(&json, report, &report->routes[i], &arena);
    emit_close(&json, ']');
    emit_open(&json, "unplanned", '[');
    for (int i = 0; i < report->omission_count; i++) {
        emit_break(&json);
        emit_open(&json, NULL, '[');
        const Omission *omission = &report->omissions[i];
        emit_number(&json, NULL, omission->stop);
        emit_text(&json, NULL, omission->reason);
        emit_text(&json, NULL,
                  omission->counts ? phrase_options(&arena, report->problem, omission->stop) : "");
        emit_close(&json, ']');
    }
    emit_close(&json, ']');
    emit_close(&json, '}');
    arena_free(&arena);
}

/* As text, which costs a browser little until it is printed. No tag can end it, as users' text has no '<'. */
static void put_sheets(FILE *out, const Report *report)
{
    Sheets sheets = sheets_new(report, false);
    for (int i = 0; i < report->route_count; i++) {
        fputs("<script class=\"sheet-source\" type=\"text/html\">", out);
        sheets_put(out, &sheets, &report->routes[i]);
        fputs("</script>\n", out);
    }
    sheets_free(&sheets);
}

void write_html(FILE *out, const Report *report)
{
    const char *slot = strstr(PAGE_MARKUP, SLOT);
    fwrite(PAGE_MARKUP, 1, (size_t)(slot - PAGE_MARKUP), out);
    fprintf(out, "<style>\n%s</style>\n<script id=\"plan\" type=\"application/json\">\n", PAGE_STYLE);
    put_plan(out, report);
    fputs("\n</script>\n", out);
    put_sheets(out, report);
    fprintf(out, "<script type=\"module\">\n%s</script>%s", PAGE_SCRIPT, slot + strlen(SLOT));
}
