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
    for (ssize_t length, number = 1; !error->status && (length = getline(&line, &capacity, stdin)) > 0;
         number++) {
        if (strspn(line, " \t\r\n") == (size_t)length)
            continue;
        if (json_line_pack(out, line, (size_t)length, &ended, error))
            stream_flush(out, STDOUT_FILENO, error);
        else
            error_within(error, "line %zd", number);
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
