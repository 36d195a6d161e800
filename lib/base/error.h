/* Library code fills in an Error and returns false; a command reports it and exits with its status. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

typedef enum { STATUS_OK = 0, STATUS_FAULT = 1, STATUS_BAD_INPUT = 2 } Status;

/* Starts zeroed. The first failure is kept, because later ones are its consequences. */
typedef struct {
    Status status;
    char message[1024];
} Error;

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

/* In a PRINTF_LIKE function: prints its arguments into a char array, cut short if need be. */
#define FORMAT_ARGUMENTS(array, format)                     \
    do {                                                    \
        va_list arguments;                                  \
        va_start(arguments, format);                        \
        vsnprintf(array, sizeof(array), format, arguments); \
        va_end(arguments);                                  \
    } while (0)

/* All return false, for `return error_input(...)`. */
bool error_set(Error *error, Status status, const char *format, ...) PRINTF_LIKE(3);
#define error_input(error, ...) error_set(error, STATUS_BAD_INPUT, __VA_ARGS__) /* the user can mend it */
#define error_fault(error, ...) error_set(error, STATUS_FAULT, __VA_ARGS__)     /* we or a stage went wrong */
bool error_within(Error *error, const char *format, ...) PRINTF_LIKE(2);        /* prefixes "context: " */

/* Prints the failure, if there is one, and returns the exit status. */
int error_report(const Error *error);

/* One line on stderr, after the tool's name. Control characters in users' text are shown as '?'. */
void note(const char *format, ...) PRINTF_LIKE(1);
