#include "stream/stage.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"

enum { FLUSH_BYTES = 1 << 18 };

Stage stage_open(int flags)
{
    Stage stage = {.flags = flags, .in.fd = STDIN_FILENO};
    signal(SIGPIPE, SIG_DFL); /* whatever we inherited, a closed pipe ends the tool quietly */
    if ((flags & STAGE_READS) && isatty(STDIN_FILENO))
        error_input(&stage.error, "reads a stream of records, not a terminal; see --help");
    if ((flags & STAGE_WRITES) && file_is_screen(STDOUT_FILENO))
        error_input(&stage.error, "writes binary records; pipe them to another tool, such as vrp-dump");
    return stage;
}

static bool flush(Stage *stage)
{
    return !stage->error.status && stream_flush(&stage->out, STDOUT_FILENO, &stage->error);
}

static bool read_record(Stage *stage)
{
    while (!stage->error.status && (stage->out.bytes.size < FLUSH_BYTES || flush(stage))) {
        if (!reader_take(&stage->in, &stage->record, &stage->error))
            return flush(stage) && reader_next(&stage->in, &stage->record, &stage->error);
        if (!stage->in.ended)
            return true;
    }
    return false;
}

static void pass_on(Stage *stage)
{
    if (stage->flags & STAGE_WRITES)
        pack_record(&stage->out, &stage->record);
}

static void forget_problem(Stage *stage)
{
    plan_free(&stage->plan);
    problem_free(&stage->problem);
    stage->has_problem = stage->has_plan = false;
}

static bool take_problem(Stage *stage)
{
    if (stage->has_problem && stage->before_next_problem)
        stage->before_next_problem(stage);
    forget_problem(stage);
    pass_on(stage);
    if (!unpack_problem(&stage->record, &stage->problem, &stage->error))
        return false;
    for (int chunk = 0, count = problem_chunk_count(&stage->problem); chunk < count; chunk++) {
        if (!read_record(stage) || !record_is(&stage->record, "matrix"))
            return error_input(&stage->error, "the problem lacks part of its matrices");
        pass_on(stage);
        if ((stage->flags & STAGE_MATRICES) &&
            !unpack_matrix_chunk(&stage->record, &stage->problem, chunk, &stage->error))
            return false;
    }
    stage->record = (Record){.type = "problem"};
    return stage->has_problem = true;
}

static bool take_plan(Stage *stage)
{
    if (!stage->has_problem)
        return error_input(&stage->error, "a plan record comes before any problem");
    if (!unpack_plan(&stage->record, &stage->problem, &stage->plan, &stage->error))
        return false;
    free(stage->route_of_stops);
    stage->route_of_stops = plan_route_of_stops(&stage->problem, &stage->plan);
    return stage->has_plan = true;
}

bool stage_next(Stage *stage)
{
    if (!read_record(stage))
        return false;
    if (record_is(&stage->record, "problem"))
        return take_problem(stage);
    if (record_is(&stage->record, "plan"))
        return take_plan(stage);
    if (!stage->has_plan &&
        (record_is(&stage->record, "neighbourhood") || record_is(&stage->record, "patch")))
        return error_input(&stage->error, "a %s record comes before any plan", stage->record.type);
    return true;
}

void stage_pass(Stage *stage)
{
    if (!record_is(&stage->record, "problem"))
        pass_on(stage);
}

bool stage_neighbourhood(Stage *stage, Neighbourhood *neighbourhood)
{
    return unpack_neighbourhood(&stage->record, &stage->problem, &stage->plan, stage->route_of_stops,
                                neighbourhood, &stage->error);
}

void stage_write_problem(Stage *stage, const Problem *problem)
{
    pack_problem(&stage->out, problem);
    for (int chunk = 0, count = problem_chunk_count(problem); chunk < count && flush(stage); chunk++)
        pack_matrix_chunk(&stage->out, problem, chunk);
}

int stage_close(Stage *stage)
{
    if (stage->flags & STAGE_WRITES) {
        pack_end_mark(&stage->out);
        flush(stage);
    }
    forget_problem(stage);
    free(stage->route_of_stops);
    reader_free(&stage->in);
    packer_free(&stage->out);
    return error_report(&stage->error);
}
