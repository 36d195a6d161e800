/* Writing reports to users' files, each in the format that its name asks for. */
#pragma once

#include "base/file.h"
#include "base/options.h"
#include "report/report.h"

typedef struct {
    const struct Format *format;
    Output file;
} Target;

/* Starts zeroed. */
typedef struct {
    Target *targets;
    int target_count, report_count;
    Error error; /* a file that fails does not stop the others */
} Export;

/* No paths means text on stdout. Until export_commit, the old files are untouched. */
void export_open(Export *export, const TextList *paths);
void export_write(Export *export, const Report *report);
/* Whether a report goes to a terminal as text, which ends with the summary. */
bool export_shows_text(const Export *export);
void export_commit(Export *export);
void export_close(Export *export); /* abandons what is not committed, and keeps the error */
