/* The pages have no script, because the previews in a phone's mail and chat run none. */
#include "write/page/drivers.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utf8proc.h>

#include "base/file.h"
#include "base/text.h"
#include "model/words.h"
#include "write/page/markup.h"
#include "write/page/sheet.h"

EMBED(DRIVER_STYLE, FILE_TEXT("sheet.css") FILE_TEXT("driver.css"));

/* A page begins with its own file's name. A copy that the user keeps under another is thus not taken for
 * ours. */
#define STAMP \
    "<!doctype html>\n<!-- Crosstown wrote %s for a driver, and replaces or removes it with the next plan. -->\n"

static const char HEAD[] =
    "<html lang=en>\n<meta charset=utf-8>\n<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
    "<meta name=format-detection content=\"telephone=no\">\n"
    "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">\n";

/* Windows keeps these for devices, and a web server would show index.html to all who open the folder. */
static const char RESERVED[] = "con prn aux nul com1 com2 com3 com4 com5 com6 com7 com8 com9 "
                               "lpt1 lpt2 lpt3 lpt4 lpt5 lpt6 lpt7 lpt8 lpt9 index";

enum { LONGEST_NAME = 80 }; /* bytes */

/* The id's letters and digits, with a hyphen for whatever is between them. */
static char *plain_name(Arena *arena, const char *id)
{
    char *name = ARENA_NEW(arena, char, LONGEST_NAME + 8), *to = name;
    for (const char *at = id; *at && to < name + LONGEST_NAME;) {
        utf8proc_int32_t code;
        utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)at, -1, &code);
        utf8proc_category_t kind = size > 0 ? utf8proc_category(code) : UTF8PROC_CATEGORY_CN;
        if ((kind >= UTF8PROC_CATEGORY_LU && kind <= UTF8PROC_CATEGORY_ND) || *at == '_')
            to = mempcpy(to, at, (size_t)size);
        else if (to > name && to[-1] != '-')
            *to++ = '-';
        at += size > 0 ? size : 1;
    }
    if (to > name && to[-1] == '-')
        to[-1] = '\0';
    return name;
}

static unsigned hash_of(const char *text) /* FNV-1a */
{
    unsigned hash = 2166136261U;
    for (; *text; text++)
        hash = (unsigned)((uint64_t)(hash ^ (unsigned char)*text) * 16777619U);
    return hash;
}

/* The plain names, in lower case, that several ids of the fleet share. Idle vehicles count, so that no file
 * passes from one driver to another between two plans. */
static Names find_clashes(Arena *arena, const Problem *problem)
{
    Names owners = {0}, clashes = {0};
    for (int vehicle = 0; vehicle < problem->vehicle_count; vehicle++) {
        const char *id = problem->vehicles[vehicle].id, *key = text_fold(arena, plain_name(arena, id));
        if (!text_is(id, problem->vehicles[names_add(&owners, key, vehicle)].id))
            names_add(&clashes, key, 0);
    }
    names_free(&owners);
    return clashes;
}

static char *name_page(Arena *arena, const char *id, const Names *clashes)
{
    char *name = plain_name(arena, id);
    if (!*name || text_among(name, RESERVED) || names_find(clashes, text_fold(arena, name)) >= 0)
        name = text_format(arena, "%s~%08x", *name ? name : "driver", hash_of(id));
    return CLONE(name, strlen(name) + 1);
}

static int by_driver_and_day(const void *left, const void *right, void *context)
{
    const Problem *problem = context;
    int a = ((const RouteReport *)left)->vehicle, b = ((const RouteReport *)right)->vehicle;
    int order = strcmp(problem->vehicles[a].id, problem->vehicles[b].id);
    int days = problem_type(problem, a)->day - problem_type(problem, b)->day;
    return order ? order : days ? days : a - b;
}

static void put_page(FILE *out, Sheets *sheets, const RouteReport *first, const RouteReport *end)
{
    const Problem *problem = sheets->report->problem;
    fputs(HEAD, out);
    markup_put(out, "<title>Stops of ", problem->vehicles[first->vehicle].id, "</title>\n");
    fprintf(out, "<style>\n%s</style>\n", DRIVER_STYLE);
    if (end - first > 1 && problem->first_day) {
        fputs("<nav>", out);
        for (const RouteReport *route = first; route < end; route++) {
            int day = problem_type(problem, route->vehicle)->day;
            fprintf(out, "<a href=#day%d>%s</a>", day, say_day(problem, day).text);
        }
        fputs("</nav>\n", out);
    }
    for (const RouteReport *route = first; route < end; route++)
        sheets_put(out, sheets, route);
}

void drivers_write(Drivers *drivers, const Report *report)
{
    const Problem *problem = report->problem;
    Sheets sheets = sheets_new(report, true);
    Names clashes = find_clashes(&sheets.arena, problem);
    RouteReport *routes = CLONE(report->routes, report->route_count), *last = routes + report->route_count;
    qsort_r(routes, (size_t)report->route_count, sizeof *routes, by_driver_and_day, (void *)problem);
    for (const RouteReport *first = routes, *end = routes; first < last; first = end) {
        const char *id = problem->vehicles[first->vehicle].id;
        while (end < last && text_is(id, problem->vehicles[end->vehicle].id))
            end++;
        DriverPage page = {name_page(&sheets.arena, id, &clashes), NULL, 0};
        FILE *out = markup_open(&page.text, &page.size);
        put_page(out, &sheets, first, end);
        fclose(out);
        PUSH(drivers->pages, page);
    }
    for (int column = 0; column < problem->column_count; column++)
        if (sheets.details.columns[column].withheld)
            note("the drivers' pages leave out the column \"%s\", which may hold prices or other drivers",
                 problem->column_names[column]);
    free(routes);
    names_free(&clashes);
    sheets_free(&sheets);
}

bool drivers_check(const Drivers *drivers, Error *error)
{
    return access(drivers->folder, R_OK | W_OK | X_OK) == 0 ||
           (errno == ENOENT && access(dirname(strdupa(drivers->folder)), W_OK | X_OK) == 0) ||
           error_input(error, "cannot write in %s: %s", drivers->folder, strerror(errno));
}

static const char *path_of(Arena *arena, const Drivers *drivers, const char *file)
{
    return text_format(arena, "%s%s", drivers->folder, file);
}

static bool is_ours(Arena *arena, const Drivers *drivers, const char *file)
{
    const char *path = path_of(arena, drivers, file), *stamp = text_format(arena, STAMP, file);
    struct stat status;
    FILE *in = lstat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!in)
        return false;
    char *start = ARENA_NEW(arena, char, strlen(stamp) + 1);
    bool ours = fread(start, 1, strlen(stamp), in) && text_is(start, stamp);
    fclose(in);
    return ours;
}

/* Under the first name that neither another page nor a file of the user's has. */
static void save_page(Arena *arena, const Drivers *drivers, const DriverPage *page, Names *saved,
                      Error *error)
{
    const char *usual = text_format(arena, "%s.html", page->name), *file = usual;
    struct stat status;
    for (int copy = 2; names_find(saved, file) >= 0 ||
                       (lstat(path_of(arena, drivers, file), &status) == 0 && !is_ours(arena, drivers, file));
         copy++)
        file = text_format(arena, "%s~%d.html", page->name, copy);
    if (file != usual)
        note("%s is another file, so the driver's page is %s", path_of(arena, drivers, usual), file);
    Output output;
    if (!output_open(&output, path_of(arena, drivers, file), error))
        return;
    fprintf(output.stream, STAMP, file);
    fwrite(page->text, 1, page->size, output.stream);
    if (output_commit(&output, error))
        names_add(saved, file, 0);
}

bool drivers_commit(Drivers *drivers, Error *error)
{
    DIR *folder = mkdir(drivers->folder, 0777) == 0 || errno == EEXIST ? opendir(drivers->folder) : NULL;
    if (!folder)
        return error_fault(error, "cannot write in %s: %s", drivers->folder, strerror(errno));
    Arena arena = {0};
    Names saved = {0};
    EACH (page, drivers->pages)
        save_page(&arena, drivers, page, &saved, error);
    for (struct dirent *entry; (entry = readdir(folder));)
        if (names_find(&saved, entry->d_name) < 0 && is_ours(&arena, drivers, entry->d_name) &&
            unlinkat(dirfd(folder), entry->d_name, 0) != 0)
            error_fault(error, "cannot remove the old page %s: %s", path_of(&arena, drivers, entry->d_name),
                        strerror(errno));
    closedir(folder);
    names_free(&saved);
    arena_free(&arena);
    return !error->status;
}

void drivers_free(Drivers *drivers)
{
    EACH (page, drivers->pages) {
        free(page->name);
        free(page->text);
    }
    free(drivers->pages.items);
    *drivers = (Drivers){0};
}
