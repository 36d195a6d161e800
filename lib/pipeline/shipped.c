#include "pipeline/shipped.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"

char *path_folder(Arena *arena, const char *path)
{
    return dirname(arena_string(arena, path));
}

char *shipped_tools(Arena *arena)
{
    char executable[PATH_MAX] = "";
    return path_folder(arena,
                       readlink("/proc/self/exe", executable, sizeof executable - 1) > 0 ? executable : ".");
}

char *shipped_path(Arena *arena, const char *name)
{
    /* From bin's parent: an installation, build/bin, and a variant such as build/asan/bin. */
    static const char *const ROOTS[] = {"../share/crosstown", "../..", "../../.."};
    char *tools = shipped_tools(arena), root[PATH_MAX];
    for (int i = 0; i < COUNT_OF(ROOTS); i++) {
        char *known = text_format(arena, "%s/%s/pipelines/solve.yaml", tools, ROOTS[i]);
        if (access(known, F_OK) == 0 && realpath(dirname(dirname(known)), root))
            return text_format(arena, "%s/%s", root, name);
    }
    return text_format(arena, "%s/%s/%s", tools, ROOTS[0], name);
}
