/* Saving the best plan in a form that --start takes. */
#include <stdlib.h>
#include <unistd.h>

#include "pipeline/parameters.h"
#include "pipeline/runner.h"

static bool write_checkpoint(const Runner *runner, const Job *job, const char *path, Error *error)
{
    size_t size = extent_size(job->head);
    char *head = memory_resize(NULL, size, 1);
    Packer rest = {0};
    pack_envelope(&rest, &runner->best, "resume", runner->progress, 0);
    pack_end_mark(&rest);
    Output file = {0};
    if (spool_read(&runner->spool, job->head, head, error) && output_open(&file, path, error)) {
        fwrite(head, 1, size, file.stream);
        fwrite(rest.bytes.data, 1, rest.bytes.size, file.stream);
        output_commit(&file, error);
    }
    free(head);
    packer_free(&rest);
    return !error->status;
}

void checkpoint_save(Runner *runner, const Job *job)
{
    const char *path = parameter_text(runner->pipeline, "checkpoint");
    Error error = {0};
    if (*path && !write_checkpoint(runner, job, path, &error))
        error_fault(&runner->lapse, "%s", error.message);
}

static void point_to(const char *path)
{
    note("the best plan is safe; to write it, run again with --rounds 0 --start %s", path);
}

void checkpoint_rescue(Runner *runner, const Job *job)
{
    const char *chosen = parameter_text(runner->pipeline, "checkpoint");
    if (*chosen && !runner->lapse.status) {
        point_to(chosen);
        return;
    }
    char path[PATH_MAX];
    int fd = temporary_open(path);
    if (fd >= 0 && close(fd) == 0 && write_checkpoint(runner, job, path, &(Error){0}))
        point_to(path);
    else if (fd >= 0)
        unlink(path);
}
