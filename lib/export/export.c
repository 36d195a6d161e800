#include "export/export.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/numbers.h"
#include "write/page/page.h"
#include "write/writers.h"

typedef struct Format {
    const char *extension;
    void (*write)(FILE *out, const Report *report);
    bool repeats; /* one file can hold the plans of several problems */
} Format;

static const Format FORMATS[] = {
    {".txt", write_text, true}, {".sol", write_sol, true},    {".json", write_json, true},
    {".csv", write_csv, false}, {".html", write_html, false}, {".geojson", write_geojson, false},
};

static const Format FOLDER = {"/", NULL, false};

static bool is_stdout(const char *path)
{
    return strcmp(path, "-") == 0 || (*path == '-' && strrchr(path, '.') == path + 1);
}

static const Format *format_of(const char *path, Error *error)
{
    const char *dot = strrchr(path, '.');
    if (*path && path[strlen(path) - 1] == '/')
        return &FOLDER;
    for (int i = 0; dot && i < COUNT_OF(FORMATS); i++)
        if (strcasecmp(dot, FORMATS[i].extension) == 0)
            return &FORMATS[i];
    if (!dot && (is_stdout(path) || strncmp(path, "/dev/", 5) == 0))
        return &FORMATS[0];
    error_input(error,
                "cannot tell the format of %s: end its name in " EXPORT_EXTENSIONS
                ", or in / for a folder of drivers' pages",
                path);
    return NULL;
}

static bool open_target(Target *target, const char *path, Error *error)
{
    *target = (Target){.format = format_of(path, error)};
    if (target->format == &FOLDER) {
        target->drivers.folder = path;
        return drivers_check(&target->drivers, error);
    }
    return target->format && output_open(&target->file, is_stdout(path) ? "-" : path, error);
}

bool export_preflight(const TextList *paths, Error *error)
{
    for (int i = 0; i < paths->count; i++) {
        Target target = {0};
        struct stat status;
        /* Opening and closing a named pipe would end its reader. */
        if (stat(paths->items[i], &status) == 0 && S_ISFIFO(status.st_mode))
            format_of(paths->items[i], error);
        else if (open_target(&target, paths->items[i], error))
            output_abandon(&target.file);
    }
    return !error->status;
}

/* Only now, so that a pipe that is interrupted while it searches leaves no temporary files. */
static void open_targets(Export *export)
{
    export->targets = NEW(Target, export->paths.count + 1);
    for (int i = 0; i < MAX(export->paths.count, 1); i++) {
        const char *path = export->paths.count ? export->paths.items[i] : "-";
        export->target_count += open_target(&export->targets[export->target_count], path, &export->error);
    }
    /* A reader that has seen enough must not end the tool before the files are committed. */
    if (export->target_count > 1)
        signal(SIGPIPE, SIG_IGN);
}

/* False, with the target closed, if it can take no more. */
static bool write_target(Export *export, Target *target, const Report *report)
{
    FILE *out = target->file.stream;
    if (export->has_written && !target->format->repeats) {
        error_input(&export->error, "%s holds only the first problem's plan; .json, .sol and .txt take more",
                    out ? target->file.path : target->drivers.folder);
        return true;
    }
    if (target->format == &FOLDER) {
        drivers_write(&target->drivers, report);
        return true;
    }
    target->format->write(out, report);
    export->shows_text |= target->format->write == write_text && isatty(fileno(out));
    if (fflush(out) == 0 && !ferror(out))
        return true;
    if (errno != EPIPE)
        error_fault(&export->error, "cannot write %s: %s", target->file.path, strerror(errno));
    output_abandon(&target->file);
    return false;
}

void export_write(Export *export, const Report *report)
{
    if (!export->targets)
        open_targets(export);
    int kept = 0;
    for (int i = 0; i < export->target_count; i++)
        if (write_target(export, &export->targets[i], report))
            export->targets[kept++] = export->targets[i];
    export->target_count = kept;
    export->has_written = true;
    if (!kept && export->paths.count && export->error.status) {
        note("no file can be written, so the plan goes to stdout as CSV, which --start reads");
        write_csv(stdout, report);
    }
}

bool export_close(Export *export, Error *error)
{
    for (int i = 0; i < export->target_count; i++)
        if (error->status)
            output_abandon(&export->targets[i].file);
        else if (export->targets[i].format != &FOLDER)
            output_commit(&export->targets[i].file, &export->error);
    /* Last, so that no page takes the name of another output in its folder. */
    for (int i = 0; i < export->target_count; i++) {
        if (!error->status && export->targets[i].format == &FOLDER)
            drivers_commit(&export->targets[i].drivers, &export->error);
        drivers_free(&export->targets[i].drivers);
    }
    if (!error->status)
        *error = export->error;
    free(export->targets);
    free(export->paths.items);
    *export = (Export){0};
    return !error->status;
}
