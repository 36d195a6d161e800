#include <unistd.h>

#include "base/options.h"
#include "generate/generate.h"
#include "stream/stage.h"

static const char ABOUT[] =
    "Makes random problems, as records or as users' files. The same options give the same problem.\n"
    "\n"
    "A day always has capacities. --rules adds any of: windows, several (windows), soft (windows and\n"
    "skills), fleet, depots, ends, trips, loads, pickups, skills, pins, limits, overtime, overload, paid,\n"
    "co2, priorities, optional. It also takes capacity (nothing more), vroom (those that VROOM has), random\n"
    "(a mix for each seed) and all.\n"
    "\n"
    "None of those has the rules of particular trades: pairs (all stops), some-pairs, rides, breaks (a lunch\n"
    "in a window), rests (falling due), sites, groups, deliveries-first, setup, days (three). trades adds\n"
    "them all, and random-trades a mix for each seed.\n"
    "\n"
    "The recipe variant is cvrp with any of windows, fleet, depots, trips, skills, overtime (here a hard\n"
    "limit on a route's duration) and optional. With roads, any recipe gets a road-like matrix.\n"
    "\n"
    "  vrp-gen --stops 1000 --rules windows,trips | vrp-run solve -\n"
    "  vrp-gen --stops 150 --output stops.csv --fleet fleet.csv";

static int write_records(Recipe recipe, int count)
{
    Stage stage = stage_open(STAGE_WRITES);
    for (int i = 0; i < count && !stage.error.status; i++, recipe.seed++) {
        Problem problem = {0};
        if (generate_problem(&recipe, &problem, &stage.error)) {
            stage_write_problem(&stage, &problem);
            stream_flush(&stage.out, STDOUT_FILENO, &stage.error);
        }
        problem_free(&problem);
    }
    return stage_close(&stage);
}

int main(int argc, char **argv)
{
    Recipe recipe = {.seed = 1, .stops = 100, .objective = NONE};
    const char *rules = "all";
    Paths paths = {0};
    int count = 1;
    const Option options[] = {
        {"recipe", "NAME", "the kind of problem", .integer = &recipe.kind, .choices = RECIPE_NAMES},
        {"stops", "N", "the number of stops", .integer = &recipe.stops, .low = 1, .high = MAX_STOPS},
        {"vehicles", "N", "the fleet's size; 0 suits it to the stops", .integer = &recipe.vehicles,
         .high = MAX_VEHICLES},
        {"depots", "N", "for day, variant and fmdvrp; 0 leaves it to the recipe", .integer = &recipe.depots,
         .high = 1000},
        {"rules", "LIST", "the groups of rules of a day or a variant, between commas", .text = &rules},
        {"objective", "NAME", "without it: cost for day, cvrp and variant, else makespan",
         .integer = &recipe.objective, .choices = OBJECTIVE_NAMES},
        {"seed", "N", "of the first problem", .integer = &recipe.seed, .high = 2e9},
        {"count", "N", "problems, from consecutive seeds", .integer = &count, .low = 1, .high = 1e8},
        {"output", "FILE", "write a .csv, .json (VROOM) or .vrp file instead of records",
         .text = &paths.stops},
        {"fleet", "FILE", "the vehicles of a .csv", .text = &paths.fleet},
        {"sites", "FILE", "the sites of a .csv", .text = &paths.sites},
        {0},
    };
    options_parse(&(Usage){.about = ABOUT, .options = options}, argc, argv);

    Error error = {0};
    if (!generate_parse_rules(rules, &recipe.rules, &error))
        return error_report(&error);
    if (!paths.stops && !paths.fleet && !paths.sites)
        return write_records(recipe, count);
    if (!paths.stops || count > 1)
        error_input(&error, "files hold one problem: give --output, and no --count");
    else
        generate_files(&recipe, paths, &error);
    return error_report(&error);
}
