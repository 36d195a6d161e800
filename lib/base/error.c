#include "base/error.h"

#include <errno.h>
#include <unistd.h>

bool error_set(Error *error, Status status, const char *format, ...)
{
    if (error->status != STATUS_OK)
        return false;
    error->status = status;
    FORMAT_ARGUMENTS(error->message, format);
    return false;
}

bool error_within(Error *error, const char *format, ...)
{
    char context[300];
    FORMAT_ARGUMENTS(context, format);
    Error cause = *error;
    snprintf(error->message, sizeof error->message, "%s: %.700s", context, cause.message);
    return false;
}

int error_report(const Error *error)
{
    if (error->status != STATUS_OK)
        note("%s", error->message);
    return (int)error->status;
}

void note(const char *format, ...)
{
    char line[2048];
    FORMAT_ARGUMENTS(line, format);
    for (char *c = line; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7f)
            *c = '?';
    /* On a terminal, this may be written over a longer progress line. */
    fprintf(stderr, "%s: %s%s\n", program_invocation_short_name, line, isatty(STDERR_FILENO) ? "\033[K" : "");
}
