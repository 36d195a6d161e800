#include <stdlib.h>

#include "report/export.h"
#include "report/last.h"

static void write_report(const Report *report, void *export)
{
    export_write(export, report);
}

int main(int argc, char **argv)
{
    TextList paths = {0};
    bool quiet = false, preflight = false;
    const Option options[] = {
        {"output", "FILE", "a .html, .csv, .json, .geojson, .sol or .txt file; may be repeated",
         .list = &paths},
        {"quiet", NULL, "no closing summary", .flag = &quiet},
        {"preflight", NULL, "only check that the files can be written", .flag = &preflight},
        {0}};
    const Usage usage = {NULL, 0, 0,
                         "Writes the last plan of a stream as files for people and their programs.\n"
                         "Without --output it prints the plan as text; -.json and the like are stdout.\n\n"
                         "  vrp-import day.vrp | vrp-construct | vrp-export --output plan.sol",
                         options};
    options_parse(&usage, argc, argv);
    Stage stage = stage_open(preflight ? 0 : STAGE_READS | STAGE_MATRICES);
    Export export = {0};
    export_open(&export, &paths);
    if (!preflight) {
        report_last_plans(&stage, write_report, &export);
        if (!stage.error.status)
            export_commit(&export);
    }
    export_close(&export);
    free(paths.items);
    if (!stage.error.status)
        stage.error = export.error;
    return stage_close(&stage);
}
