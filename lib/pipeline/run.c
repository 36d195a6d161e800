#include "pipeline/run.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/numbers.h"
#include "pipeline/parameters.h"
#include "pipeline/runner.h"

bool runner_blame(Runner *runner, Chain *chain, bool may_be_users, Error *error)
{
    /* Slurm and systemd signal every process of a job, and a stage may get its signal before we get ours. */
    int status = chain->failed->status;
    if (chain != &runner->finish && WIFSIGNALED(status) &&
        (WTERMSIG(status) == SIGTERM || WTERMSIG(status) == SIGINT)) {
        for (double until = clock_seconds() + 0.05; !runner->signals.interrupt && clock_seconds() < until;) {
            poll(&(struct pollfd){.fd = runner->signals.fd, .events = POLLIN}, 1, 10);
            signals_read(&runner->signals);
        }
        if (runner->signals.interrupt)
            return false;
    }
    if (!error->status && !blame_failure(chain, error) && may_be_users && blame_is_users(chain)) {
        error->status = STATUS_BAD_INPUT;
        runner->explained = chain->failed->command->ours;
    }
    return false;
}

bool runner_wait(Runner *runner, Chain *chain, Watch *watch, Error *error)
{
    /* Outside the loop, our tools sleep only on the user's own pipes. */
    double now = clock_seconds(), due = chain_is_ours(chain) ? INFINITY : runner->deadline;
    watch->next = MAX(watch->next, due);
    if (now >= watch->next) {
        if (watch_finds_hang(watch, chain, runner->patience))
            return blame_hang(chain, now - chain->began, runner->deadline, error);
        watch->next = clock_seconds() + 0.05;
    }
    chain_wait(chain, fmin(watch->next, display_draw(&runner->display)), error);
    return chain->failed ? runner_blame(runner, chain, chain != &runner->finish, error) : !error->status;
}

static void run_alone(Runner *runner, const Lineup *lineup, int input, int output)
{
    Chain chain = {0};
    Watch watch = {0};
    chain_start(&chain, lineup, input, output, &runner->signals, &runner->error);
    while (runner_searching(runner) && !chain_ended(&chain))
        runner_wait(runner, &chain, &watch, &runner->error);
    if (runner->signals.interrupt)
        error_fault(&runner->error, "interrupted before there was a result");
    chain_stop(&chain);
}

static void run_preflight(Runner *runner, int nothing)
{
    Lineup checks = {0};
    lineup_add(&checks, runner->pipeline, SECTION_PREFLIGHT, ANY_SIZE);
    for (int i = 0; i < checks.count && !runner->error.status; i++)
        run_alone(runner, &(Lineup){{checks.commands[i]}, 1}, nothing, STDOUT_FILENO);
}

/* Without a loop, a pipeline is a plain pipe. */
static bool run_pipe(Runner *runner)
{
    Lineup lineup = {0};
    lineup_add(&lineup, runner->pipeline, SECTION_START, ANY_SIZE);
    lineup_add(&lineup, runner->pipeline, SECTION_FINISH, ANY_SIZE);
    run_alone(runner, &lineup, runner->input, runner->output);
    return !runner->error.status;
}

/* Whether there is a result, which there still is after most faults. */
static bool run_search(Runner *runner)
{
    display_begin(&runner->display);
    start_run(runner);
    if (!runner->job_count)
        return error_fault(&runner->error, "interrupted before there was a plan");
    for (int job = 0; job < runner->job_count && !runner->refusal.status; job++) {
        off_t first_row = runner->trace.rows.size;
        loop_run(runner, job);
        if (job + 1 == runner->job_count)
            loop_end(runner);
        if (runner->error.status == STATUS_BAD_INPUT || !envelope_exists(&runner->best))
            return false;
        if (!runner->pipeline->keep)
            finish_take_best(runner, job, (Extent){first_row, runner->trace.rows.size});
    }
    finish_end(runner);
    return !runner->refusal.status;
}

static bool open_files(Runner *runner, Output *result, Error *error)
{
    Pipeline *pipeline = runner->pipeline;
    const char *checkpoint = parameter_text(pipeline, "checkpoint"),
               *trace = parameter_text(pipeline, "trace"), *replay = parameter_text(pipeline, "replay");
    Output trial = {0};
    if (*checkpoint && output_open(&trial, checkpoint, error) && !trial.temporary)
        error_input(error, "--checkpoint needs a regular file, which %s is not", checkpoint);
    output_abandon(&trial);
    if (error->status || (*replay && !replay_load(&runner->replay, replay, error)) ||
        (*trace && !trace_open(&runner->trace, trace, error)) ||
        (*pipeline->output && !output_open(result, pipeline->output, error)))
        return false;
    runner->output = result->stream ? fileno(result->stream) : STDOUT_FILENO;
    Lineup finish = {0};
    lineup_add(&finish, pipeline, SECTION_FINISH, ANY_SIZE);
    if (!finish.count && pipeline->sections[SECTION_LOOP].count && file_is_screen(runner->output))
        return error_input(error, "this pipeline writes binary records; send them to a file or to vrp-dump");
    return true;
}

static int report(Runner *runner, bool has_result)
{
    Pipeline *pipeline = runner->pipeline;
    bool searched = has_result && runner->job_count;
    if (!runner->explained)
        error_report(&runner->error);
    error_report(&runner->refusal);
    error_report(&runner->lapse);
    if (runner->refusal.status && runner->job_count == 1 && !pipeline->keep)
        checkpoint_rescue(runner, runner->jobs);
    if (searched && (runner->signals.interrupt || runner->error.status))
        note("%swrote the %s so far", runner->signals.interrupt ? "interrupted; " : "",
             pipeline->keep ? "records" : "best plan");
    if (searched && !parameter_flag(pipeline, "quiet")) {
        char kept[64] = "";
        if (pipeline->keep)
            snprintf(kept, sizeof kept, "%lld records from ", (long long)runner->kept);
        note("%s%lld round%s in %.2f s", kept, (long long)runner->rounds, runner->rounds == 1 ? "" : "s",
             clock_seconds() - runner->began);
    }
    if (has_result && parameter_flag(pipeline, "profile"))
        display_profile(pipeline);
    if (runner->error.status)
        return (int)runner->error.status;
    return runner->refusal.status || runner->lapse.status ? STATUS_FAULT : STATUS_OK;
}

int pipeline_run(Pipeline *pipeline, double began)
{
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    bool replaying = *parameter_text(pipeline, "replay");
    Runner runner = {
        .pipeline = pipeline,
        .began = began,
        .deadline = replaying ? INFINITY : began + parameter_number(pipeline, "time", INFINITY),
        .patience = parameter_number(pipeline, "patience", INFINITY),
        .signals = signals_open(),
        .input = isatty(STDIN_FILENO) ? nothing : STDIN_FILENO,
        .display = {.live = isatty(STDERR_FILENO) && !parameter_flag(pipeline, "quiet"), .began = began}};
    Output result = {0};
    if (parameters_check_paths(pipeline, &runner.error) && open_files(&runner, &result, &runner.error))
        run_preflight(&runner, nothing);
    bool has_result = !runner.error.status &&
                      (pipeline->sections[SECTION_LOOP].count ? run_search(&runner) : run_pipe(&runner));
    chain_stop(&runner.loop);
    chain_stop(&runner.finish);
    display_clear(&runner.display);
    if (has_result && result.stream)
        has_result = output_commit(&result, &runner.refusal);
    if (has_result)
        trace_commit(&runner.trace, &runner.lapse);
    int status = report(&runner, has_result);

    output_abandon(&result);
    trace_free(&runner.trace);
    spool_close(&runner.spool);
    envelope_free(&runner.best);
    free(runner.jobs);
    free(runner.hashes);
    free(runner.replay.rows);
    return status;
}
