/* The stops, the fleet and perhaps an OSRM table and sites, with form feeds between them. */
#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Input stops = next_input(&data, &size), fleet = next_input(&data, &size),
          table = next_input(&data, &size), sites = next_input(&data, &size);
    Problem problem = {0};
    Error error = {0};
    bool read =
        spreadsheet_read(&stops, &fleet, sites.size ? &sites : NULL, &IMPORT_DEFAULTS, &problem, &error) &&
        (!table.size || osrm_read(&table, &problem, &error));
    check_problem(read, &problem, &error);
    input_close(&stops);
    input_close(&fleet);
    input_close(&table);
    input_close(&sites);
    return 0;
}
