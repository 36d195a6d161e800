/* Command-line options, declared as a table that also makes --help. */
#pragma once

#include "base/error.h"
#include "base/list.h"

typedef LIST(const char *) TextList;

/* Set one of the targets. What it holds beforehand is the default.
 * An empty value counts as not given, so that a pipeline can pass on a parameter that is unset. */
typedef struct {
    const char *name;  /* without the dashes */
    const char *value; /* its placeholder in the help; NULL for a flag */
    const char *help;
    bool *flag; /* also takes --name=true and --name=false */
    int *integer;
    double *number;
    const char **text;
    TextList *list;             /* may be repeated */
    double low, high;           /* the range of an integer or number, if high > low */
    const char *const *choices; /* NULL-terminated words; `integer` gets the index */
    char letter;                /* of a short form; with any, -v is --version */
} Option;

typedef struct {
    const char *operands; /* as the usage line shows them; NULL for none */
    int min_operands, max_operands;
    const char *about;     /* what the tool does, ending in an example */
    const Option *options; /* ends with a zeroed entry; may be NULL */
} Usage;

/* Fills the targets and returns the index in argv of the first operand.
 * Exits after --help and --version, and with status 2 after a mistake. */
int options_parse(const Usage *usage, int argc, char **argv);
/* The same, but a mistake is left in `error` for the caller to report. */
int options_read(const Usage *usage, int argc, char **argv, Error *error);
