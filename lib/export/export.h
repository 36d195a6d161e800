/* Writing reports to users' files, each in the format that its name asks for. */
#pragma once

#include "base/file.h"
#include "base/options.h"
#include "write/page/drivers.h"

#define EXPORT_EXTENSIONS ".html, .csv, .json, .geojson, .sol or .txt"

typedef struct {
    const struct Format *format;
    Output file;
    Drivers drivers; /* instead, for a folder */
} Target;

/* Set `paths`, which it then owns, and zero the rest. No paths means text on stdout. */
typedef struct {
    TextList paths;
    Target *targets; /* those that have not failed */
    int target_count;
    bool has_written;
    bool shows_text; /* on a terminal; that text ends with the summary */
    Error error;     /* a file that fails does not stop the others */
} Export;

/* Whether each path has a format and can be written. Changes no file. */
bool export_preflight(const TextList *paths, Error *error);

void export_write(Export *export, const Report *report);

/* Replaces the old files, unless `error` already holds a failure, and adds the first failure of its own. */
bool export_close(Export *export, Error *error);
