/* A generated day as JSON. */
#include "generate/day.h"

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

static void put_vehicle_trades(FILE *file, const Problem *problem, const VehicleType *type)
{
    const Break *lunch = type->breaks.count ? &problem->breaks[type->breaks.first] : NULL;
    if (lunch || type->rest_time > 0)
        fprintf(file, ", \"break\": %.0f", lunch ? lunch->duration : type->rest_time);
    if (lunch) {
        Window window = problem->windows[lunch->windows.first];
        put_list(file, "break_window", (double[]){window.open, window.close}, 2);
    }
    if (type->rest_time > 0)
        fprintf(file, ", \"break_after_driving\": %.0f, \"break_after_work\": %.0f", type->rest_after_driving,
                type->rest_after_work);
    if (type->reload_sites.count)
        fprintf(file, ", \"trips\": %d, \"reload\": %.0f, \"reload_at\": \"any\", \"unload_last\": true",
                type->max_trips, type->reload_time);
    if (type->deliveries_first)
        fputs(", \"deliveries_first\": true", file);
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
    for (int i = 0; i < LIMIT_COUNT; i++)
        if (*type_limit(type, i) < INFINITY)
            fprintf(file, ", \"%s\": %.0f", RULE_CAUSES[LIMITS[i].rule], *type_limit(type, i));
    if (type->max_stops < INT_MAX)
        fprintf(file, ", \"max_tasks\": %d", type->max_stops);
    put_vehicle_trades(file, problem, type);
    fputs(", \"speed\": 40", file); /* or short legs would be slower; VROOM knows only the factor */
    fprintf(file,
            ", \"speed_factor\": %.10g, \"costs\": {\"fixed\": %.0f, \"per_hour\": 0, \"per_km\": %.0f}}",
            3.6 / 40 / type->pace, type->rates[TERM_FIXED] * 100, type->rates[TERM_DISTANCE] * 1000 * 100);
}

/* Leaves the object open. */
static void put_task(FILE *file, const Problem *problem, const Stop *stop)
{
    fprintf(file, "{\"id\": %s, \"service\": %.0f", stop->id, stop->service);
    if (stop->setup > 0)
        fprintf(file, ", \"setup\": %.0f", stop->setup);
    put_location(file, "location", problem->places[stop->place]);
    for (int i = 0; i < stop->windows.count; i++) {
        Window window = problem->windows[stop->windows.first + i];
        fprintf(file, "%s[%.0f, %.0f]", i ? ", " : ", \"time_windows\": [", window.open, window.close);
    }
    fputs(stop->windows.count ? "]" : "", file);
}

/* A job, or a pickup with its delivery. */
static void put_request(FILE *file, const Problem *problem, int index)
{
    const Stop *stop = &problem->stops[index];
    int at = index * problem->load_count;
    if (stop->kind == STOP_JOB) {
        put_task(file, problem, stop);
        put_list(file, "delivery", problem->deliveries + at, problem->load_count);
    } else {
        const Stop *delivery = &problem->stops[stop->partner];
        fputs("{\"pickup\": ", file);
        put_task(file, problem, stop);
        fputs("}, \"delivery\": ", file);
        put_task(file, problem, delivery);
        fputc('}', file);
        if (delivery->max_ride < INFINITY)
            fprintf(file, ", \"max_ride\": %.0f", delivery->max_ride);
    }
    put_list(file, stop->kind == STOP_JOB ? "pickup" : "amount", problem->pickups + at, problem->load_count);
    put_skill_numbers(file, stop->skills);
    if (stop->group != NONE)
        fprintf(file, ", \"one_of\": %d", stop->group + 1);
    fprintf(file, ", \"priority\": %d}", stop->priority);
}

/* Ends the list before it, unless there is no such request. */
static void put_requests(FILE *file, const Problem *problem, int kind, const char *key)
{
    for (int i = 0, written = 0; i < problem->stop_count; i++) {
        if (problem->stops[i].kind != kind)
            continue;
        fprintf(file, written++ ? ",\n" : "\n], \"%s\": [\n", key);
        put_request(file, problem, i);
    }
}

/* Several days are one long day, with a vehicle for each shift. */
void day_write_json(FILE *file, const Problem *problem)
{
    for (int i = 0; i < problem->vehicle_count; i++) {
        fputs(i ? ",\n" : "{\"vehicles\": [\n", file);
        put_vehicle(file, problem, i);
    }
    for (const Site *site = problem->sites; site < problem->sites + problem->site_count; site++) {
        fputs(site == problem->sites ? "\n], \"sites\": [\n" : ",\n", file);
        fprintf(file, "{\"id\": \"%s\", \"service\": %.0f", site->id, site->service);
        put_location(file, "location", problem->places[site->place]);
        fputc('}', file);
    }
    put_requests(file, problem, STOP_JOB, "jobs");
    put_requests(file, problem, STOP_PICKUP, "shipments");
    fputs("\n]}\n", file);
}
