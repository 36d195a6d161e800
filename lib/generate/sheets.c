/* A generated day as spreadsheets. Its names need no quoting, and a fleet row's vehicles are adjacent. */
#include <string.h>

#include "base/numbers.h"
#include "generate/day.h"
#include "model/request.h"
#include "model/words.h"

/* The same code writes a CSV's header and its rows, so that their columns cannot differ. */
typedef struct {
    FILE *file;
    bool header;
} Row;

static void put_text(Row row, const char *column, const char *suffix, const char *text)
{
    fprintf(row.file, ",%s%s", row.header ? column : text, row.header ? suffix : "");
}

/* Leaves the cell empty if the value is `empty`, the reader's default. */
static void put_number(Row row, const char *column, const char *suffix, double value, double empty)
{
    char text[32] = "";
    if (value != empty)
        snprintf(text, sizeof text, "%.10g", value);
    put_text(row, column, suffix, text);
}

static void put_clock(Row row, const char *column, double seconds)
{
    char text[32] = "";
    int clock = seconds < INFINITY ? (int)seconds % DAY : 0;
    if (clock)
        snprintf(text, sizeof text, "%02d:%02d", clock / HOUR, clock % HOUR / MINUTE);
    put_text(row, column, "", text);
}

static int day_count(const Problem *problem)
{
    return problem->types[problem->type_count - 1].day + 1;
}

static void put_place_and_skills(Row row, const Problem *problem, int place, Span skills)
{
    put_number(row, "lat", "", problem->places[place].y, NAN);
    put_number(row, "lon", "", problem->places[place].x, NAN);
    fputs(row.header ? ",skills" : ",", row.file);
    for (int i = 0; !row.header && i < skills.count; i++)
        fprintf(row.file, "%s%s", i ? " " : "", problem->skill_names[problem->skills[skills.first + i]]);
}

static void put_row_name(Row row, const Problem *problem, Span vehicles, const char *column)
{
    const char *name = row.header ? column : vehicles.count ? problem->vehicles[vehicles.first].id : "";
    fprintf(row.file, "%.*s", (int)strcspn(name, "-"), name);
}

static int date_of(double time)
{
    return (int)time / DAY;
}

/* Of a stop without a date, those of the first day. One that is only a date is none. */
static Window window_of(const Problem *problem, Span windows, int number)
{
    const Window *own = problem->windows + windows.first;
    bool stated = number < windows.count && date_of(own[number].open) == date_of(own->open) &&
                  own->close - own->open < DAY - 1;
    return stated ? own[number] : (Window){0};
}

static void put_pickup(Row row, const Problem *problem, const Stop *stop)
{
    bool pair = stop->kind == STOP_DELIVERY;
    const Stop *pickup = pair ? &problem->stops[stop->partner] : &STOP_DEFAULTS;
    put_number(row, "pickup_lat", "", pair ? problem->places[pickup->place].y : 0, 0);
    put_number(row, "pickup_lon", "", pair ? problem->places[pickup->place].x : 0, 0);
    put_number(row, "pickup_service", "", pickup->service / MINUTE, 0);
    put_clock(row, "pickup_window_start", window_of(problem, pickup->windows, 0).open);
    put_clock(row, "pickup_window_end", window_of(problem, pickup->windows, 0).close);
    put_number(row, "max_ride", "", stop->max_ride / MINUTE, INFINITY);
}

static void put_date(Row row, const Problem *problem, Span windows)
{
    const Window *own = problem->windows + windows.first;
    bool dated = windows.count && date_of(own->open) == date_of(own[windows.count - 1].open);
    put_text(row, "date", "", dated ? say_date(problem, date_of(own->open)).text : "");
}

/* A job, or a delivery with its pickup. The columns of a trade are there only for a day that has it. */
static void put_stop(Row row, const Problem *problem, int index)
{
    const Uses *uses = &problem->exact->uses;
    const Stop *stop = &problem->stops[index], *first = &problem->stops[request_of(problem, index)];
    fputs(row.header ? "id" : stop->id, row.file);
    put_place_and_skills(row, problem, stop->place, stop->skills);
    for (int load = 0; load < problem->load_count; load++) {
        int at = index * problem->load_count + load;
        put_number(row, "demand_", problem->load_names[load], problem->deliveries[at], 0);
        put_number(row, "pickup_", problem->load_names[load], problem->pickups[at], 0);
    }
    put_number(row, "service", "", stop->service / MINUTE, 0);
    for (int i = 0; i < 2; i++) {
        Window window = window_of(problem, stop->windows, i);
        put_clock(row, i ? "window2_start" : "window_start", window.open);
        put_clock(row, i ? "window2_end" : "window_end", window.close);
    }
    put_clock(row, "release", stop->release);
    put_number(row, "late_cost_per_hour", "", stop->late_cost * HOUR, HARD);
    put_number(row, "unmet_skill_cost", "", first->skill_cost, HARD);
    put_number(row, "unplanned_cost", "", first->unplanned_cost, HARD);
    put_number(row, "priority", "", first->priority, 0);
    if (uses->pairs)
        put_pickup(row, problem, stop);
    if (uses->setups)
        put_number(row, "setup", "", stop->setup / MINUTE, 0);
    if (uses->groups)
        put_number(row, "one_of", "", stop->group + 1, 0);
    if (problem->first_day)
        put_date(row, problem, stop->windows);
    fputc(',', row.file);
    put_row_name(row, problem, stop->pin, "vehicle");
    fputc('\n', row.file);
}

void day_write_stops_csv(FILE *file, const Problem *problem)
{
    put_stop((Row){file, true}, problem, 0);
    for (int i = 0; i < problem->stop_count; i++)
        if (problem->stops[i].kind != STOP_PICKUP)
            put_stop((Row){file, false}, problem, i);
}

static void put_fleet_trades(Row row, const Problem *problem, const VehicleType *type)
{
    if (type->breaks.count || type->rest_time > 0)
        put_number(row, "break", "",
                   (type->breaks.count ? problem->breaks->duration : type->rest_time) / MINUTE, 0);
    if (type->breaks.count) {
        put_clock(row, "break_window_start", problem->windows[problem->breaks->windows.first].open);
        put_clock(row, "break_window_end", problem->windows[problem->breaks->windows.first].close);
    }
    if (type->rest_time > 0) {
        put_number(row, "break_after_driving", "", type->rest_after_driving / HOUR, INFINITY);
        put_number(row, "break_after_work", "", type->rest_after_work / HOUR, INFINITY);
    }
    if (type->reload_sites.count) {
        put_text(row, "reload_at", "", "any");
        put_text(row, "unload_last", "", "yes");
    }
    if (type->deliveries_first)
        put_text(row, "deliveries_first", "", "yes");
}

/* A row works on every day, and its times are those of the first. */
static void put_fleet_row(Row row, const Problem *problem, Span vehicles)
{
    const VehicleType *type = problem_type(problem, vehicles.first);
    put_row_name(row, problem, vehicles, "id");
    int count = vehicles.count / day_count(problem);
    put_number(row, "count", "", count, NAN);
    put_place_and_skills(row, problem, type->start, type->skills);
    put_text(row, "end", "", type->end == NONE ? "open" : type->end == ANY_DEPOT ? "any" : "home");
    for (int load = 0; load < problem->load_count; load++) {
        put_number(row, "capacity_", problem->load_names[load], type->capacity[load], INFINITY);
        put_number(row, "overload_cost_", problem->load_names[load], type->overload_cost[load], HARD);
    }
    put_number(row, "speed", "", 3.6 / type->pace, NAN);
    put_clock(row, "shift_start", type->shift_start);
    put_clock(row, "shift_end", type->shift_end);
    put_number(row, "max_hours", "", type->max_duration / HOUR, INFINITY);
    put_number(row, "max_km", "", type->max_distance / 1000, INFINITY);
    put_number(row, "max_stops", "", type->max_stops, INT_MAX);
    put_number(row, "trips", "", type->max_trips, 1);
    put_number(row, "reload", "", type->reload_time / MINUTE, 0);
    put_number(row, "fixed_cost", "", type->rates[TERM_FIXED], 0);
    put_number(row, "cost_per_km", "", type->rates[TERM_DISTANCE] * 1000, NAN);
    for (int i = 0; i < problem->extra_count; i++)
        put_number(row, "cost_per_km_", problem->extras[i].name, type->extra_rates[i] * 1000, 0);
    put_number(row, "cost_per_hour", "", type->rates[TERM_PAID] * HOUR, 0);
    put_number(row, "wait_cost_per_hour", "", type->rates[TERM_WAITING] * HOUR, 0);
    put_number(row, "overtime_cost_per_hour", "", type->rates[TERM_OVERTIME] * HOUR, HARD);
    if (type->rates[TERM_OVERTIME] != HARD) /* a week stands for no cap, as an empty cell is two hours */
        put_number(row, "max_overtime", "", MIN(type->max_overtime, 7.0 * DAY) / MINUTE, NAN);
    put_fleet_trades(row, problem, type);
    fputc('\n', row.file);
}

void day_write_fleet_csv(FILE *file, const Problem *problem)
{
    put_fleet_row((Row){file, true}, problem, (Span){0, 1});
    for (int first = 0, next = 1; first < problem->vehicle_count; next++)
        if (next == problem->vehicle_count ||
            problem->vehicles[next].type >= problem->vehicles[first].type + day_count(problem)) {
            put_fleet_row((Row){file, false}, problem, (Span){first, next - first});
            first = next;
        }
}

void day_write_sites_csv(FILE *file, const Problem *problem)
{
    fputs("id,lat,lon,service\n", file);
    for (const Site *site = problem->sites; site < problem->sites + problem->site_count; site++)
        fprintf(file, "%s,%.10g,%.10g,%.10g\n", site->id, problem->places[site->place].y,
                problem->places[site->place].x, site->service / MINUTE);
}
