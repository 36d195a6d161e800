/* Library code fills in an Error and returns false; a command reports it and exits with its status. */
#pragma once

#include <stdbool.h>

typedef enum { STATUS_OK = 0, STATUS_FAULT = 1, STATUS_BAD_INPUT = 2 } Status;

/* Starts zeroed. The first failure is kept, because later ones are its consequences. */
typedef struct {
    Status status;
    char message[1024];
} Error;

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

/* All three return false, for `return error_input(...)`. */
bool error_input(Error *error, const char *format, ...) PRINTF_LIKE(2);  /* the user can mend it */
bool error_fault(Error *error, const char *format, ...) PRINTF_LIKE(2);  /* we or a stage went wrong */
bool error_within(Error *error, const char *format, ...) PRINTF_LIKE(2); /* prefixes "context: " */

/* Prints the failure, if there is one, and returns the exit status. */
int error_report(const Error *error);

/* One line on stderr, after the tool's name. Control characters in users' text are shown as '?'. */
void note(const char *format, ...) PRINTF_LIKE(1);
