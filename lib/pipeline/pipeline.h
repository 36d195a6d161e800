/* A pipeline file: its parameters and the commands of its sections. See docs/pipelines.md.
 *
 * pipeline_load reads it, parameters_bind gives the parameters their values, and commands_resolve turns
 * each command into an executable and its arguments. Every failure is bad input with its file and line. */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/options.h"

enum {
    PIPELINE_VERSION = 1,
    MAX_PIPELINE_BYTES = 1 << 18, /* of a file, of its texts with aliases written out, and of one command */
    MAX_PARAMETERS = 128,
    MAX_COMMANDS = 32, /* in one section */
    MAX_WORDS = 256,   /* in one list */
};

typedef struct {
    const char *file;
    int line;
} Origin;

typedef enum {
    PARAMETER_TEXT,
    PARAMETER_FLAG,
    PARAMETER_INTEGER,
    PARAMETER_NUMBER,
    PARAMETER_INPUT,
    PARAMETER_OUTPUT,
} ParameterType;

typedef struct {
    const char *name, *help, *placeholder;
    const char *preset;   /* its default, or "" */
    const char *replaces; /* of an output: the input parameter whose file it may overwrite, or "" */
    const char **choices; /* NULL-terminated, or NULL */
    int type;             /* a ParameterType */
    double low, high;
    bool repeat, required;
    bool constant; /* a fact such as $cores, and no option */
    bool built_in; /* the runner itself reads it */
    bool used;     /* by a command or the runner; the others are no options either */
    Origin origin;
    TextList values; /* once bound; none if it is unset */
} Parameter;

typedef enum { IS_EQUAL, IS_UNEQUAL, IS_LESS, IS_AT_MOST, IS_MORE, IS_AT_LEAST, IS_SET, IS_UNSET } Test;
#define PROBLEM_SIZE "problem.size"

typedef struct {
    const char *left, *right;
    int test; /* a Test */
} Condition;

typedef struct {
    const char **words; /* as written; NULL-terminated */
    Condition *conditions;
    int condition_count;
    Origin origin;

    /* Once resolved. A command that its parameters' conditions rule out has no path. */
    const char *path;
    const char **arguments; /* NULL-terminated */
    bool ours;              /* it was found beside vrp-run */
    int64_t min_size, max_size;

    /* Once it has run. */
    double cpu_seconds;
    long peak_kilobytes;
} Command;

typedef enum {
    SECTION_PREFLIGHT,
    SECTION_START,
    SECTION_LOOP,
    SECTION_GUARD,
    SECTION_FINISH,
    SECTION_COUNT
} SectionKind;

typedef struct {
    Command *commands;
    int count;
} Section;

/* Starts zeroed. */
typedef struct {
    Arena arena;
    const char *path, *about;
    Parameter parameters[MAX_PARAMETERS];
    int parameter_count;
    Section sections[SECTION_COUNT];
    double polish;      /* the progress at which the loop goes on from the best plan; 0 for never */
    const char **keep;  /* the types of record that are the result, NULL-terminated; NULL for best plans */
    const char *output; /* the file that takes the place of stdout, or ""; expanded once resolved */
    Origin output_origin;
} Pipeline;

/* `name` is a file or a shipped pipeline. Free the pipeline even after a failure. */
bool pipeline_load(Pipeline *pipeline, const char *name, Error *error);
/* The same for a file's bytes. */
bool pipeline_parse(Pipeline *pipeline, const char *path, const char *bytes, size_t size, Error *error);
void pipeline_free(Pipeline *pipeline);

/* Prints the shipped pipelines with the first line of what each is about. */
bool pipeline_list(FILE *stream, Error *error);

/* Prefixes the failure with its place, and returns false. */
bool origin_blame(Origin origin, Error *error);
