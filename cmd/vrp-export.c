#include "export/export.h"
#include "write/last.h"
#include "write/phrases.h"
#include "write/writers.h"

enum { LISTED_IN_SUMMARY = 5 };

typedef struct {
    Export export;
    bool quiet;
} Job;

static void write_report(const Report *report, void *context)
{
    Job *job = context;
    export_write(&job->export, report);
    if (job->export.shows_text)
        return;
    if (!job->quiet)
        write_summary(stderr, report, LISTED_IN_SUMMARY);
    else if (report->missed)
        note("%s", phrase_unplanned(report).text);
}

int main(int argc, char **argv)
{
    Job job = {0};
    bool preflight = false;
    const Option options[] = {
        {"output", "FILE", "a " EXPORT_EXTENSIONS " file, or FOLDER/ for drivers' pages; may be repeated",
         .list = &job.export.paths},
        {"quiet", NULL, "of the closing summary, only count the unplanned stops", .flag = &job.quiet},
        {"preflight", NULL, "only check that the files can be written", .flag = &preflight},
        {0}};
    const Usage usage = {NULL, 0, 0,
                         "Writes the last plan of a stream as files for people and their programs.\n"
                         "Without --output it prints the plan as text; -.json and the like are stdout.\n\n"
                         "  vrp-import day.vrp | vrp-construct | vrp-export --output plan.sol",
                         options};
    options_parse(&usage, argc, argv);
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    Stage stage = stage_open(preflight ? 0 : STAGE_READS | STAGE_MATRICES);
    if (preflight)
        export_preflight(&job.export.paths, &stage.error);
    else
        report_last_plans(&stage, write_report, &job);
    export_close(&job.export, &stage.error);
    return stage_close(&stage);
}
