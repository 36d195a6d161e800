#include "pipeline/shipped.h"

#include <libgen.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

char *path_join(const char *folder, const char *name)
{
    size_t size = strlen(folder) + strlen(name) + 2;
    char *path = NEW(char, size);
    snprintf(path, size, "%s/%s", folder, name);
    return path;
}

char *path_folder(const char *path)
{
    char *copy = CLONE(path, strlen(path) + 1);
    const char *folder = dirname(copy);
    char *result = CLONE(folder, strlen(folder) + 1);
    free(copy);
    return result;
}

char *shipped_tools(void)
{
    char executable[PATH_MAX] = "";
    return path_folder(readlink("/proc/self/exe", executable, sizeof executable - 1) > 0 ? executable : ".");
}

char *shipped_folder(const char *kind)
{
    /* From bin's parent: an installation, build/bin, and a variant such as build/asan/bin. */
    static const char *const ROOTS[] = {"../share/crosstown", "../..", "../../.."};
    char *tools = shipped_tools(), path[PATH_MAX + 64], root[PATH_MAX];
    bool found = false;
    for (int i = 0; !found && i < COUNT_OF(ROOTS); i++) {
        snprintf(path, sizeof path, "%s/%s/pipelines/solve.yaml", tools, ROOTS[i]);
        found = access(path, F_OK) == 0 && realpath(dirname(dirname(path)), root);
    }
    if (!found)
        snprintf(root, sizeof root, "%s/%s", tools, ROOTS[0]);
    free(tools);
    return path_join(root, kind);
}

char *shipped_file(const char *kind, const char *name)
{
    char *folder = shipped_folder(kind), *path = path_join(folder, name);
    free(folder);
    return path;
}
