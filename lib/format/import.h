/* Users' files as problems. See docs/formats.md. Every failure is bad input that names its place. */
#pragma once

#include "base/file.h"
#include "base/options.h"
#include "model/problem.h"

#define MAX_FILE_BYTES ((size_t)1 << 32)

/* A file in memory, with a terminator after `size`. Readers may overwrite the bytes. */
typedef struct {
    const char *path;
    char *bytes;
    size_t size;
} Document;

/* NULL, 0 and NONE mean "not given". */
typedef struct {
    const char *fleet, *matrix; /* paths */
    TextList columns;           /* THEIRS=OURS */
    double detour;
    int rounding, objective;
    int vehicles;
} ImportOptions;
#define IMPORT_DEFAULTS ((ImportOptions){.rounding = NONE, .objective = NONE})

/* Each fills a zeroed problem, but does not finish it. The caller frees it, also after a failure. */
bool vrplib_read(const Document *document, const ImportOptions *options, Problem *problem, Error *error);
