#include "pipeline/shipped.h"

#include <libgen.h>
#include <limits.h>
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
    char *tools = shipped_tools(), *folder = NULL;
    for (int i = 0; !folder && i < COUNT_OF(ROOTS); i++) {
        char *root = path_join(tools, ROOTS[i]), *landmark = path_join(root, "pipelines/solve.yaml");
        char real[PATH_MAX];
        if (access(landmark, F_OK) == 0 && realpath(root, real))
            folder = path_join(real, kind);
        free(root);
        free(landmark);
    }
    if (!folder) {
        char *root = path_join(tools, ROOTS[0]);
        folder = path_join(root, kind);
        free(root);
    }
    free(tools);
    return folder;
}

char *shipped_file(const char *kind, const char *name)
{
    char *folder = shipped_folder(kind), *path = path_join(folder, name);
    free(folder);
    return path;
}
