#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

static bool fail(Error *error, Status status, const char *format, va_list arguments)
{
    if (error->status == STATUS_OK) {
        error->status = status;
        vsnprintf(error->message, sizeof error->message, format, arguments);
    }
    return false;
}

bool error_input(Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail(error, STATUS_BAD_INPUT, format, arguments);
    va_end(arguments);
    return false;
}

bool error_fault(Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail(error, STATUS_FAULT, format, arguments);
    va_end(arguments);
    return false;
}

bool error_within(Error *error, const char *format, ...)
{
    Error context = {0}, cause = *error;
    va_list arguments;
    va_start(arguments, format);
    fail(&context, cause.status, format, arguments);
    va_end(arguments);
    snprintf(error->message, sizeof error->message, "%.300s: %.700s", context.message, cause.message);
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
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (char *c = line; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7f)
            *c = '?';
    /* On a terminal, this may be written over a longer progress line. */
    fprintf(stderr, "%s: %s%s\n", program_invocation_short_name, line, isatty(STDERR_FILENO) ? "\033[K" : "");
}
