#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/options.h"
#include "pipeline/json_lines.h"
#include "stream/stage.h"

static void dump(Reader *in, Error *error)
{
    do {
        for (Record record; !error->status && reader_take(in, &record, error);)
            json_line_print(stdout, &record, error);
        if (fflush(stdout) != 0 || ferror(stdout))
            error_fault(error, "cannot write: %s", strerror(errno));
    } while (!error->status && reader_fill(in, error));
    reader_check_end(in, error);
}

static void pack(Packer *out, Error *error)
{
    char *line = NULL;
    size_t capacity = 0;
    bool ended = false;
    ssize_t length = 0;
    for (int number = 1; !error->status && (length = getline(&line, &capacity, stdin)) > 0; number++) {
        length -= line[length - 1] == '\n'; /* or a fault at its end would be blamed on the next line */
        if (strspn(line, " \t\r") < (size_t)length &&
            json_line_pack(out, line, (size_t)length, number, &ended, error))
            stream_flush(out, STDOUT_FILENO, error);
    }
    if (!ended || !feof(stdin))
        error_input(error, "the lines are cut short: the last must be an 'end' record");
    free(line);
}

int main(int argc, char **argv)
{
    bool packing = false;
    const Option options[] = {
        {"pack", NULL, "the other way: from lines of JSON to records", .flag = &packing}, {0}};
    const Usage usage = {
        .operands = "[FILE]",
        .max_operands = 1,
        .about = "Shows a stream of records as lines of JSON, or turns such lines back.\n\n"
                 "  vrp-import day.vrp | vrp-construct | vrp-dump | jq 'select(.type == \"plan\")'",
        .options = options};
    int first = options_parse(&usage, argc, argv);
    Error error = {0};
    if (first < argc && strcmp(argv[first], "-") != 0 && !freopen(argv[first], "r", stdin)) {
        error_input(&error, "%s: %s", argv[first], strerror(errno));
        return error_report(&error);
    }
    Stage stage = stage_open(packing ? STAGE_WRITES : STAGE_READS);
    if (!stage.error.status && packing)
        pack(&stage.out, &stage.error);
    else if (!stage.error.status)
        dump(&stage.in, &stage.error);
    stage.flags = 0; /* the lines bring their own end */
    return stage_close(&stage);
}
