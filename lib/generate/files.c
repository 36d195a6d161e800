/* Generated problems as users' files. */
#include <string.h>

#include "base/file.h"
#include "generate/day.h"

typedef void Writer(FILE *file, const Problem *problem);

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

static bool are_one_file(const char *a, const char *b)
{
    return a && b && (strcmp(a, b) == 0 || file_same(a, b));
}

/* NULL after a failure. */
static Writer *choose_writer(const Recipe *recipe, Paths paths, Error *error)
{
    const char *extension = strrchr(paths.stops, '.') ? strrchr(paths.stops, '.') : "";
    bool day = recipe->kind == RECIPE_DAY, csv = strcmp(extension, ".csv") == 0;
    if (csv != (paths.fleet != NULL))
        error_input(error, "a .csv needs --fleet, and no other format takes it");
    else if (paths.sites && !csv)
        error_input(error, "only a .csv takes --sites");
    else if (are_one_file(paths.stops, paths.fleet))
        error_input(error, "the stops and the fleet need two files");
    else if (are_one_file(paths.sites, paths.stops) || are_one_file(paths.sites, paths.fleet))
        error_input(error, "the sites need a file of their own");
    else if ((recipe->rules & WITH_ROADS) || recipe->kind == RECIPE_VARIANT)
        error_input(error, "a variant, or a problem with roads, comes only as records");
    else if (csv && day)
        return day_write_stops_csv;
    else if (strcmp(extension, ".json") == 0 && day &&
             !(recipe->rules & (WITH_ALL | WITH_RANDOM) & ~WITH_VROOM))
        return day_write_json;
    else if (strcmp(extension, ".vrp") == 0 && !day && recipe->kind != RECIPE_FMDVRP)
        return write_vrplib;
    else
        error_input(
            error,
            "%s cannot hold this problem: .csv is for any day, .json for a day within --rules vroom,trades, "
            "and .vrp for cvrp, mtsp and minmax-cvrp",
            paths.stops);
    return NULL;
}

bool generate_files(const Recipe *recipe, Paths paths, Error *error)
{
    Problem problem = {0};
    struct {
        const char *path;
        Writer *write;
        Output output;
    } files[] = {{paths.stops, .write = choose_writer(recipe, paths, error)},
                 {paths.fleet, .write = day_write_fleet_csv},
                 {paths.sites, .write = day_write_sites_csv}};
    bool ok = files->write && generate_problem(recipe, &problem, error);
    if (ok && problem.site_count && paths.fleet && !paths.sites)
        ok = error_input(error, "this day has sites, so a .csv needs --sites");
    for (int i = 0; ok && i < COUNT_OF(files); i++)
        if (files[i].path && (ok = output_open(&files[i].output, files[i].path, error)))
            files[i].write(files[i].output.stream, &problem);
    for (int i = 0; i < COUNT_OF(files); i++) {
        ok = ok && (!files[i].path || output_commit(&files[i].output, error));
        output_abandon(&files[i].output);
    }
    problem_free(&problem);
    return ok;
}
