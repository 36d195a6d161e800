#include <stdlib.h>

#include "read/import.h"
#include "stream/stage.h"

static const char ABOUT[] =
    "Reads each problem and writes it as records, followed by the plan to start from if there is one.\n"
    "INPUT is a CSV or .xlsx of stops, VROOM's JSON, a VRPLIB, TSPLIB or Solomon file, or records; - is stdin.\n\n"
    "  vrp-import stops.csv --fleet fleet.csv | vrp-construct | vrp-export";

static const char *const LEAVE_NAMES[] = {[LEAVE_LATE] = "late", [LEAVE_EARLY] = "early", NULL};

int main(int argc, char **argv)
{
    ImportOptions import = IMPORT_DEFAULTS;
    const Option options[] = {
        {"fleet", "FILE", "the vehicles for a CSV of stops", .text = &import.fleet},
        {"sites", "FILE", "hubs, tips and yards, for the fleet's reload_at and end", .text = &import.sites},
        {"column", "THEIRS=OURS", "what one of a CSV's headers means, or THEIRS=ignore; may be repeated",
         .list = &import.columns},
        {"encoding", "NAME", "of the CSV files, such as windows-1252 (default: UTF-8)",
         .text = &import.encoding},
        {"matrix", "FILE", "an OSRM table response for the fleet's rows, the sites and the stops",
         .text = &import.matrix},
        {"detour", "FACTOR", "road distance over great-circle distance (default: 1.3)",
         .number = &import.detour, .low = 1, .high = 100},
        {"rounding", "RULE", "of EUC_2D and Solomon distances: nint, dimacs or exact",
         .integer = &import.rounding, .choices = ROUNDING_NAMES},
        {"vehicles", "N", "the fleet's size, for files that state none", .integer = &import.vehicles,
         .low = 1, .high = MAX_VEHICLES},
        {"objective", "GOAL", "cost, vehicles for the fewest, or makespan for the longest route's duration",
         .integer = &import.objective, .choices = OBJECTIVE_NAMES},
        {"balance", "PERCENT", "how much more the plan may cost for a shorter longest day",
         .number = &import.balance, .low = 0, .high = 1e6},
        {"leave", "WHEN",
         "late, for the least time out, or early, as soon as it costs no more (default: late)",
         .integer = &import.leave, .choices = LEAVE_NAMES},
        {"start", "FILE", "a checkpoint, or a plan as .json, .csv or .sol", .text = &import.start},
        {"now", "TIME", "freeze what that plan has begun by then", .text = &import.now},
        {0}};
    int first = options_parse(&(Usage){"INPUT...", 1, INT_MAX, ABOUT, options}, argc, argv);
    Stage stage = stage_open(STAGE_WRITES);
    for (int i = first; i < argc && !stage.error.status; i++)
        import_file(argv[i], &import, &stage);
    free(import.columns.items);
    return stage_close(&stage);
}
