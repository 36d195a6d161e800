#include "report/export.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "report/writers.h"

typedef struct Format {
    const char *extension;
    void (*write)(FILE *out, const Report *report);
    bool repeats; /* one file can hold the plans of several problems */
} Format;

static const Format FORMATS[] = {
    {".txt", write_text, true},
    {".sol", write_sol, true},
    {".json", write_json, true},
    {".csv", write_csv, false},
};

static const Format *format_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    for (int i = 0; dot && i < COUNT_OF(FORMATS); i++)
        if (strcasecmp(dot, FORMATS[i].extension) == 0)
            return &FORMATS[i];
    return strcmp(path, "-") == 0 || strncmp(path, "/dev/", 5) == 0 ? &FORMATS[0] : NULL;
}

static void open_target(Export *export, const char *path)
{
    Target *target = &export->targets[export->target_count];
    if (!(target->format = format_of(path)))
        error_input(
            &export->error,
            "cannot tell the format of %s: end its name in .html, .csv, .json, .geojson, .sol or .txt", path);
    else if (output_open(&target->file, *path == '-' && strrchr(path, '.') == path + 1 ? "-" : path,
                         &export->error))
        export->target_count++;
}

void export_open(Export *export, const TextList *paths)
{
    export->targets = NEW(Target, paths->count + 1);
    for (int i = 0; i < paths->count; i++)
        open_target(export, paths->items[i]);
    if (!paths->count)
        open_target(export, "-");
}

void export_write(Export *export, const Report *report)
{
    for (Target *target = export->targets; target < export->targets + export->target_count; target++) {
        if (export->report_count && !target->format->repeats) {
            error_input(&export->error,
                        "%s holds only the first problem's plan; .json, .sol and .txt take more",
                        target->file.path);
            continue;
        }
        target->format->write(target->file.stream, report);
        fflush(target->file.stream);
    }
    export->report_count++;
}

bool export_shows_text(const Export *export)
{
    bool shows = false;
    for (const Target *target = export->targets; target < export->targets + export->target_count; target++)
        shows |= target->format->write == write_text && isatty(fileno(target->file.stream));
    return shows;
}

void export_commit(Export *export)
{
    for (int i = 0; i < export->target_count; i++)
        output_commit(&export->targets[i].file, &export->error);
}

void export_close(Export *export)
{
    for (int i = 0; i < export->target_count; i++)
        output_abandon(&export->targets[i].file);
    free(export->targets);
    *export = (Export){.error = export->error};
}
