#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "pipeline/commands.h"
#include "pipeline/parameters.h"
#include "pipeline/run.h"
#include "pipeline/signals.h"

static const Usage USAGE = {
    .operands = "PIPELINE [INPUT] [--PARAMETER VALUE]...",
    .about = "Runs a pipeline: a YAML file, or the name of a shipped one. Alone, lists those.\n"
             "A pipeline's parameters are its options, which `vrp-run PIPELINE --help` shows.\n\n"
             "  vrp-run solve stops.csv --fleet fleet.csv --time 10 --output plan.html"};

int main(int argc, char **argv)
{
    double began = clock_seconds();
    Error error = {0};
    if (argc < 2) {
        file_guard_streams();
        pipeline_list(stdout, &error);
        return error_report(&error);
    }
    if (*argv[1] == '-') {
        if (text_index((const char *const[]){"-h", "--help", "--version", NULL}, argv[1]) >= 0)
            options_parse(&USAGE, 2, argv);
        error_input(&error, "the pipeline comes first, as in: vrp-run solve day.vrp --time 10");
        return error_report(&error);
    }

    Pipeline pipeline = {0};
    int status = STATUS_OK;
    if (!pipeline_load(&pipeline, argv[1], &error)) {
        status = error_report(&error);
        if (access(argv[1], F_OK) == 0 && !strstr(argv[1], ".yaml") && !strstr(argv[1], ".yml"))
            note("if that file is a problem, a pipeline comes first: vrp-run solve %s", argv[1]);
    } else if (!parameters_bind(&pipeline, argc, argv, &error) || !commands_resolve(&pipeline, &error)) {
        status = error_report(&error);
    } else if (parameter_flag(&pipeline, "dry-run")) {
        char *shell = commands_as_shell(&pipeline, ANY_SIZE);
        fputs(shell, stdout);
        free(shell);
    } else {
        status = pipeline_run(&pipeline, began);
    }
    pipeline_free(&pipeline);
    return status;
}
