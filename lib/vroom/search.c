#include "vroom/search.h"

#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "pipeline/commands.h"
#include "pipeline/parameters.h"
#include "pipeline/run.h"
#include "stream/codec.h"
#include "stream/stream.h"

static bool write_problem(const Problem *problem, const Plan *plan, int fd, Error *error)
{
    Packer packer = {0};
    pack_problem(&packer, problem);
    for (int chunk = 0; chunk < problem_chunk_count(problem) && stream_flush(&packer, fd, error); chunk++)
        pack_matrix_chunk(&packer, problem, chunk);
    if (plan->route_count)
        pack_plan(&packer, problem, plan, NULL);
    pack_end_mark(&packer);
    stream_flush(&packer, fd, error);
    packer_free(&packer);
    lseek(fd, 0, SEEK_SET);
    return !error->status;
}

/* After most faults the pipeline still writes its best plan, so the records decide and not its status. */
static bool read_plan(int fd, const Problem *problem, Plan *plan, Error *error)
{
    lseek(fd, 0, SEEK_SET);
    Reader reader = {.fd = fd};
    Error unread = {0};
    bool found = false;
    for (Record record; reader_next(&reader, &record, &unread);)
        if (record_is(&record, "plan"))
            found = unpack_plan(&record, problem, plan, &unread);
    reader_free(&reader);
    return found || error_fault(error, "the search ended without a plan");
}

/* A pipeline reads stdin and writes stdout. */
static void run_between(Pipeline *pipeline, double began, int input, int output)
{
    int own_output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    dup2(input, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    pipeline_run(pipeline, began);
    dup2(own_output, STDOUT_FILENO);
    close(own_output);
}

/* A round that the limit cuts short is lost whole, so a hurried search has short ones. */
static bool load_pipeline(Pipeline *pipeline, int stops, double seconds, int workers, Error *error)
{
    char time[64] = "--time=", threads[64]; /* an empty value is none */
    if (isfinite(seconds))
        snprintf(time, sizeof time, "--time=%.6f", fmax(seconds, 0.001));
    snprintf(threads, sizeof threads, "--workers=%d", workers);
    char *effort = seconds < plan_suggested_seconds(stops) / 4 ? "--effort=1" : "--effort=";
    char *words[] = {"vrp-run", "vroom", "--quiet", time, threads, effort, NULL};
    optind = 0; /* getopt starts again */
    if (pipeline_load(pipeline, words[1], error) &&
        parameters_bind(pipeline, COUNT_OF(words) - 1, words, error) && commands_resolve(pipeline, error))
        return true;
    error->status = STATUS_FAULT; /* of the installation, and not of the client */
    return false;
}

bool search_records(const Problem *problem, Plan *plan, double began, double seconds, int workers,
                    Error *error)
{
    Pipeline pipeline = {0};
    int input = memfd_create("problem", MFD_CLOEXEC), output = memfd_create("plan", MFD_CLOEXEC);
    if (input < 0 || output < 0)
        error_fault(error, "cannot make a file in memory: %s", strerror(errno));
    else if (load_pipeline(&pipeline, problem->stop_count, seconds, workers, error) &&
             write_problem(problem, plan, input, error))
        run_between(&pipeline, began, input, output);
    bool ok = !error->status && read_plan(output, problem, plan, error);
    close(input);
    close(output);
    pipeline_free(&pipeline);
    return ok;
}
