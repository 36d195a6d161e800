#include <stdlib.h>
#include <string.h>

#include "format/import.h"
#include "stream/stage.h"

static void emit(Stage *stage, const ImportOptions *options, Problem *problem)
{
    if (options->objective != NONE)
        problem->objective = options->objective;
    if (problem_finish(problem, &stage->error))
        stage_write_problem(stage, problem);
}

int main(int argc, char **argv)
{
    ImportOptions import = IMPORT_DEFAULTS;
    const char *start = NULL, *now = NULL;
    const Option options[] = {
        {"fleet", "FILE", "the vehicles for a CSV of stops", .text = &import.fleet},
        {"column", "THEIRS=OURS", "what one of a CSV's headers means", .list = &import.columns},
        {"matrix", "FILE", "an OSRM table response", .text = &import.matrix},
        {"detour", "FACTOR", "road distance over the great circle", .number = &import.detour, .low = 1,
         .high = 100},
        {"rounding", "RULE", "of EUC_2D distances", .integer = &import.rounding, .choices = ROUNDING_NAMES},
        {"vehicles", "N", "fleet size", .integer = &import.vehicles, .low = 1, .high = MAX_VEHICLES},
        {"objective", "GOAL", "what to minimise", .integer = &import.objective, .choices = OBJECTIVE_NAMES},
        {"start", "FILE", "a plan or checkpoint to start from", .text = &start},
        {"now", "TIME", "freeze what that plan has begun by then", .text = &now},
        {0}};
    const Usage usage = {"INPUT", 1, 1, "Reads a problem and writes it as records.", options};
    const char *path = argv[options_parse(&usage, argc, argv)];
    Stage stage = stage_open(STAGE_WRITES);
    Contents contents;
    if (stage.error.status || !file_read(path, MAX_FILE_BYTES, &contents, &stage.error))
        return stage_close(&stage);
    unsigned char first = (unsigned char)contents.bytes[0];
    if (first >> 4 == 8 || first == 0xde || first == 0xdf) {
        Stage in = {.flags = STAGE_MATRICES, .in = reader_of_bytes(contents.bytes, contents.size)};
        while (stage_next(&in))
            if (record_is(&in.record, "problem"))
                emit(&stage, &import, &in.problem);
        if (in.error.status)
            stage.error = in.error;
    } else {
        size_t mark = strncmp(contents.bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
        Problem problem = {.name = path};
        if (vrplib_read(&(Document){path, contents.bytes + mark, contents.size - mark}, &import, &problem,
                        &stage.error))
            emit(&stage, &import, &problem);
    }
    return stage_close(&stage);
}
