/* Generated problems as users' files. Their names need no quoting, and a fleet row's vehicles are adjacent.
 */
#include <string.h>

#include "base/file.h"
#include "generate/day.h"

typedef void Writer(FILE *file, const Problem *problem);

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
    if (seconds > 0 && seconds < INFINITY)
        snprintf(text, sizeof text, "%02d:%02d", (int)seconds / HOUR, (int)seconds % HOUR / MINUTE);
    put_text(row, column, "", text);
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

static void put_stop(Row row, const Problem *problem, int index)
{
    const Stop *stop = &problem->stops[index];
    fputs(row.header ? "id" : stop->id, row.file);
    put_place_and_skills(row, problem, stop->place, stop->skills);
    for (int load = 0; load < problem->load_count; load++) {
        int at = index * problem->load_count + load;
        put_number(row, "demand_", problem->load_names[load], problem->deliveries[at], 0);
        put_number(row, "pickup_", problem->load_names[load], problem->pickups[at], 0);
    }
    put_number(row, "service", "", stop->service / MINUTE, 0);
    for (int i = 0; i < 2; i++) {
        Window window = i < stop->windows.count ? problem->windows[stop->windows.first + i] : (Window){0};
        put_clock(row, i ? "window2_start" : "window_start", window.open);
        put_clock(row, i ? "window2_end" : "window_end", window.close);
    }
    put_clock(row, "release", stop->release);
    put_number(row, "late_cost_per_hour", "", stop->late_cost * HOUR, HARD);
    put_number(row, "unmet_skill_cost", "", stop->skill_cost, HARD);
    put_number(row, "unplanned_cost", "", stop->unplanned_cost, HARD);
    put_number(row, "priority", "", stop->priority, 0);
    fputc(',', row.file);
    put_row_name(row, problem, stop->pin, "vehicle");
    fputc('\n', row.file);
}

static void write_stops_csv(FILE *file, const Problem *problem)
{
    put_stop((Row){file, true}, problem, 0);
    for (int i = 0; i < problem->stop_count; i++)
        put_stop((Row){file, false}, problem, i);
}

static void put_fleet_row(Row row, const Problem *problem, Span vehicles)
{
    const VehicleType *type = problem_type(problem, vehicles.first);
    put_row_name(row, problem, vehicles, "id");
    put_number(row, "count", "", vehicles.count, NAN);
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
    fputc('\n', row.file);
}

static void write_fleet_csv(FILE *file, const Problem *problem)
{
    put_fleet_row((Row){file, true}, problem, (Span){0, 1});
    for (int first = 0, next = 1; first < problem->vehicle_count; next++)
        if (next == problem->vehicle_count || problem->vehicles[next].type != problem->vehicles[first].type) {
            put_fleet_row((Row){file, false}, problem, (Span){first, next - first});
            first = next;
        }
}

static void put_list(FILE *file, const char *key, const double *values, int count)
{
    fprintf(file, ", \"%s\": [", key);
    for (int i = 0; i < count; i++)
        fprintf(file, "%s%.10g", i ? ", " : "", values[i]);
    fputc(']', file);
}

static void put_location(FILE *file, const char *key, Place place)
{
    put_list(file, key, (double[]){place.x, place.y}, 2);
}

static void put_skill_numbers(FILE *file, Span skills)
{
    put_list(file, "skills", (double[]){skills.first + 1, skills.first + 2}, skills.count);
}

static void put_vehicle(FILE *file, const Problem *problem, int vehicle)
{
    const VehicleType *type = problem_type(problem, vehicle);
    fprintf(file, "{\"id\": %d, \"description\": \"%s\"", vehicle + 1, problem->vehicles[vehicle].id);
    put_location(file, "start", problem->places[type->start]);
    put_location(file, "end", problem->places[type->end]);
    put_list(file, "capacity", type->capacity, problem->load_count);
    put_skill_numbers(file, type->skills);
    if (type->shift_end < INFINITY)
        put_list(file, "time_window", (double[]){type->shift_start, type->shift_end}, 2);
    if (type->max_distance < INFINITY)
        fprintf(file, ", \"max_distance\": %.0f, \"max_tasks\": %d", type->max_distance, type->max_stops);
    fprintf(file,
            ", \"speed_factor\": %.10g, \"costs\": {\"fixed\": %.0f, \"per_hour\": 0, \"per_km\": %.0f}}",
            3.6 / 40 / type->pace, type->rates[TERM_FIXED] * 100, type->rates[TERM_DISTANCE] * 1000 * 100);
}

static void put_job(FILE *file, const Problem *problem, int index)
{
    const Stop *stop = &problem->stops[index];
    int at = index * problem->load_count;
    fprintf(file, "{\"id\": %s, \"service\": %.0f, \"priority\": %d", stop->id, stop->service,
            stop->priority);
    put_location(file, "location", problem->places[stop->place]);
    put_list(file, "delivery", problem->deliveries + at, problem->load_count);
    put_list(file, "pickup", problem->pickups + at, problem->load_count);
    put_skill_numbers(file, stop->skills);
    for (int i = 0; i < stop->windows.count; i++) {
        Window window = problem->windows[stop->windows.first + i];
        fprintf(file, "%s[%.0f, %.0f]", i ? ", " : ", \"time_windows\": [", window.open, window.close);
    }
    fputs(stop->windows.count ? "]}" : "}", file);
}

static void write_vroom(FILE *file, const Problem *problem)
{
    for (int i = 0; i < problem->vehicle_count; i++) {
        fputs(i ? ",\n" : "{\"vehicles\": [\n", file);
        put_vehicle(file, problem, i);
    }
    for (int i = 0; i < problem->stop_count; i++) {
        fputs(i ? ",\n" : "\n], \"jobs\": [\n", file);
        put_job(file, problem, i);
    }
    fputs("\n]}\n", file);
}

static void write_vrplib(FILE *file, const Problem *problem)
{
    fprintf(file, "NAME : %s\nTYPE : %s\nDIMENSION : %d\nEDGE_WEIGHT_TYPE : EUC_2D\n", problem->name,
            problem->load_count ? "CVRP" : "TSP", problem->place_count);
    if (problem->vehicle_count != problem->stop_count || !problem->load_count)
        fprintf(file, "VEHICLES : %d\n", problem->vehicle_count);
    if (problem->load_count)
        fprintf(file, "CAPACITY : %.0f\n", problem->types->capacity[0]);
    fputs("NODE_COORD_SECTION\n", file);
    for (int i = 0; i < problem->place_count; i++)
        fprintf(file, "%d %.10g %.10g\n", i + 1, problem->places[i].x, problem->places[i].y);
    if (problem->load_count)
        fputs("DEMAND_SECTION\n1 0\n", file);
    for (int i = 0; problem->load_count && i < problem->stop_count; i++)
        fprintf(file, "%d %.0f\n", i + 2, problem->deliveries[i]);
    for (int i = 0; problem->types->max_trips > 1 && i < problem->vehicle_count; i++)
        fprintf(file, "%s%d 1\n", i ? "" : "VEHICLES_RELOAD_DEPOT_SECTION\n", i + 1);
    fputs("DEPOT_SECTION\n1\n-1\nEOF\n", file);
}

/* NULL after a failure. */
static Writer *choose_writer(const Recipe *recipe, const char *path, const char *fleet_path, Error *error)
{
    const char *extension = strrchr(path, '.') ? strrchr(path, '.') : "";
    bool day = recipe->kind == RECIPE_DAY, csv = strcmp(extension, ".csv") == 0;
    if (csv != (fleet_path != NULL))
        error_input(error, "a .csv needs --fleet, and no other format takes it");
    else if (csv && (strcmp(path, fleet_path) == 0 || file_same(path, fleet_path)))
        error_input(error, "the stops and the fleet need two files");
    else if (csv && day && recipe->rules < WITH_PAIRS)
        return write_stops_csv;
    else if (strcmp(extension, ".json") == 0 && day && !(recipe->rules & ~WITH_VROOM))
        return write_vroom;
    else if (strcmp(extension, ".vrp") == 0 && !day && recipe->kind != RECIPE_FMDVRP)
        return write_vrplib;
    else
        error_input(error,
                    "%s cannot hold this problem: .csv is for any day, .json for a day within --rules vroom, "
                    "and .vrp for cvrp, mtsp and minmax-cvrp",
                    path);
    return NULL;
}

bool generate_files(const Recipe *recipe, const char *path, const char *fleet_path, Error *error)
{
    Problem problem = {0};
    Output stops = {0}, fleet = {0};
    Writer *writer = choose_writer(recipe, path, fleet_path, error);
    bool ok = writer && output_open(&stops, path, error) &&
              (!fleet_path || output_open(&fleet, fleet_path, error)) &&
              generate_problem(recipe, &problem, error);
    if (ok) {
        writer(stops.stream, &problem);
        if (fleet_path)
            write_fleet_csv(fleet.stream, &problem);
        ok = output_commit(&stops, error) && (!fleet_path || output_commit(&fleet, error));
    }
    output_abandon(&stops);
    output_abandon(&fleet);
    problem_free(&problem);
    return ok;
}
