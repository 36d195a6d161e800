/* Handing a run's results to the finish stages, with the record of what would reproduce them. */
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "pipeline/runner.h"

enum { FLUSH_BYTES = 1 << 16 };

/* False for anything but a regular file: a pipe cannot be read twice. */
static bool hash_file(Hash *hash)
{
    struct stat status;
    bool regular = strcmp(hash->path, "-") != 0 && stat(hash->path, &status) == 0 && S_ISREG(status.st_mode);
    FILE *file = regular ? fopen(hash->path, "re") : NULL;
    if (!file)
        return false;
    hash->size = status.st_size;
    struct sha256_ctx context;
    sha256_init(&context);
    uint8_t bytes[1 << 16];
    while (!feof(file) && !ferror(file))
        sha256_update(&context, fread(bytes, 1, sizeof bytes, file), bytes);
    sha256_digest(&context, SHA256_DIGEST_SIZE, bytes);
    base16_encode_update(hash->hex, SHA256_DIGEST_SIZE, bytes);
    bool whole = !ferror(file);
    fclose(file);
    return whole;
}

/* Early, while the files are still as the stages read them. */
void finish_hash_inputs(Runner *runner)
{
    const Pipeline *pipeline = runner->pipeline;
    for (const Parameter *input = pipeline->parameters;
         input < pipeline->parameters + pipeline->parameter_count; input++)
        for (int i = 0; !pipeline->keep && input->type == PARAMETER_INPUT && i < input->values.count; i++) {
            Hash hash = {.path = input->values.items[i]};
            if (hash_file(&hash))
                APPEND(runner->hashes, runner->hash_count, runner->hash_capacity, hash);
        }
}

/* A plan is passed around, so it must not hold the password or the key that a server's URL may have. */
static char *hide_secrets(char *text)
{
    for (char *host = text; (host = strstr(host, "://"));) {
        host += strlen("://");
        char *at = memrchr(host, '@', strcspn(host, "/? \n"));
        if (at)
            memmove(host, at + 1, strlen(at + 1) + 1);
        char *query = host + strcspn(host, "? \n"), *end = query + strcspn(query, "' \n");
        memmove(query, end, strlen(end) + 1);
    }
    return text;
}

static void pack_parameter(Packer *packer, const Parameter *parameter)
{
    char *text = NULL;
    size_t size = 0;
    FILE *lines = open_memstream(&text, &size);
    for (int i = 0; i < parameter->values.count; i++)
        fprintf(lines, "%s%s", i ? "\n" : "", parameter->values.items[i]);
    fclose(lines);
    pack_text(packer, parameter->name, hide_secrets(text));
    free(text);
}

static void pack_run(Packer *packer, Runner *runner, const Job *job, Extent trace)
{
    const Pipeline *pipeline = runner->pipeline;
    pack_begin(packer, "run");
    pack_text(packer, "release", CROSSTOWN_VERSION);
    char *shell = commands_as_shell(pipeline, job->size);
    pack_text(packer, "pipeline", hide_secrets(shell));
    free(shell);
    pack_begin_map(packer, "parameters");
    for (int i = 0; i < pipeline->parameter_count; i++)
        if (pipeline->parameters[i].values.count && !pipeline->parameters[i].constant)
            pack_parameter(packer, &pipeline->parameters[i]);
    pack_end(packer);
    pack_begin_map(packer, "hashes");
    for (int i = 0; i < runner->hash_count; i++)
        pack_text(packer, runner->hashes[i].path, runner->hashes[i].hex);
    pack_end(packer);
    pack_trace(packer, &runner->trace, trace);
    pack_end(packer);
}

static bool begin(Runner *runner)
{
    if (runner->finish.started || runner->refusal.status)
        return !runner->refusal.status;
    Lineup lineup = {0};
    lineup_add(&lineup, runner->pipeline, SECTION_FINISH, ANY_SIZE);
    return chain_start(&runner->finish, &lineup, TO_RUNNER, runner->output, &runner->signals,
                       &runner->refusal);
}

/* Waiting here holds up the loop, which is what keeps memory flat when the finish is the slower. */
static void flush(Runner *runner, bool to_the_end)
{
    Chain *finish = &runner->finish;
    Watch watch = {0};
    while (!runner->refusal.status && (to_the_end ? !chain_ended(finish) : chain_sending(finish))) {
        runner_wait(runner, finish, &watch, &runner->refusal);
        if (runner->signals.insisted)
            error_fault(&runner->refusal, "interrupted again before the result was written");
    }
    if (finish->input < 0)
        finish->outbox.bytes.size = 0;
}

void finish_take_record(Runner *runner, const Record *record)
{
    if (!begin(runner))
        return;
    pack_record(&runner->finish.outbox, record);
    runner->kept++;
    if (runner->finish.outbox.bytes.size >= FLUSH_BYTES)
        flush(runner, false);
}

void finish_take_best(Runner *runner, int job, Extent trace)
{
    display_clear(&runner->display); /* the plan or its summary may go to the same terminal */
    if (!begin(runner))
        return;
    Chain *finish = &runner->finish;
    finish->spool = &runner->spool;
    finish->extent = runner->jobs[job].problem;
    pack_run(&finish->outbox, runner, &runner->jobs[job], trace);
    pack_envelope(&finish->outbox, &runner->best, NULL, 0, 0);
    flush(runner, false);
}

void finish_end(Runner *runner)
{
    if (!begin(runner))
        return;
    chain_end_input(&runner->finish);
    flush(runner, true);
}
