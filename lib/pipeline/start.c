/* Spooling what the start stages write. */
#include <limits.h>

#include "pipeline/runner.h"

typedef struct {
    Job job;
    bool has_problem;
    int chunks; /* still to come */
    Envelope plan;
} Intake;

/* A job is whole once it has a plan. */
static bool close_job(Runner *runner, Intake *intake, Error *error)
{
    const msgpack_sbuffer *plan = &intake->plan.record.bytes;
    if (!plan->size)
        return error_input(error, "%s",
                           intake->has_problem ? "a problem has no plan" : "it holds no problem");
    Job *job = &intake->job;
    job->preamble.end = runner->spool.size;
    if (!spool_append(&runner->spool, plan->data, plan->size, &runner->error))
        return false;
    job->plan = (Extent){job->preamble.end, runner->spool.size};
    APPEND(runner->jobs, runner->job_count, runner->job_capacity, *job);
    envelope_free(&intake->plan);
    *intake = (Intake){.job.preamble.first = runner->spool.size};
    return true;
}

static bool take(Runner *runner, Intake *intake, const Record *record, Error *error)
{
    Fields fields = record_fields(record, error);
    Job *job = &intake->job;
    if (record_is(record, "matrix") != (intake->chunks > 0))
        return error_input(error, "a problem's matrix records do not match its 'chunks'");
    if (record_is(record, "plan"))
        return intake->has_problem ? envelope_read(&intake->plan, record, error)
                                   : error_input(error, "a plan record comes before any problem");
    if (record_is(record, "round"))
        job->done = field_flag(fields, "done");
    if (record_is(record, "round") || record_is(record, "end"))
        return fields_ok(fields);
    if (record_is(record, "problem")) {
        if (intake->has_problem && !close_job(runner, intake, error))
            return false;
        intake->has_problem = true;
        intake->chunks = field_find(fields, "chunks") ? field_int(fields, "chunks", 0, INT_MAX) : 0;
        job->size = field_int(fields, "size", 0, INT_MAX);
        job->head = job->problem = (Extent){runner->spool.size, runner->spool.size + (off_t)record->size};
    } else if (intake->chunks) {
        intake->chunks--;
        job->problem.end += (off_t)record->size;
    }
    return fields_ok(fields) && spool_append(&runner->spool, record->bytes, record->size, &runner->error);
}

void start_run(Runner *runner)
{
    Lineup lineup = {0};
    lineup_add(&lineup, runner->pipeline, SECTION_START, ANY_SIZE);
    Chain chain = {0};
    Intake intake = {0};
    Watch watch = {0};
    Error stream = {0};
    if (!lineup.count)
        error_input(&runner->error, "%s: the conditions leave no stage under 'start'",
                    runner->pipeline->path);
    else if (chain_start(&chain, &lineup, runner->input, TO_RUNNER, &runner->signals, &runner->error))
        finish_hash_inputs(runner);
    while (runner_searching(runner) && !stream.status && !chain_ended(&chain)) {
        runner_wait(runner, &chain, &watch, &runner->error);
        for (Record record; reader_take(&chain.output, &record, &stream);)
            if (!take(runner, &intake, &record, &stream))
                break;
    }
    bool whole = runner_searching(runner) && !stream.status && reader_check_end(&chain.output, &stream);
    if (whole || envelope_exists(&intake.plan))
        close_job(runner, &intake, &stream);
    if (stream.status)
        blame_output(&chain, stream.message, &runner->error);
    envelope_free(&intake.plan);
    chain_stop(&chain);
}
