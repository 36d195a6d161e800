/* What ships with the tools, found from the running executable so that a checkout or an installation can
 * move. The results are in the arena. */
#pragma once

#include "base/memory.h"

char *shipped_tools(Arena *arena); /* the folder of the running executable */

/* Such as "pipelines" or "models/ranker.model": in ../share/crosstown if installed, else in the checkout
 * above the build folder. It may not exist. */
char *shipped_path(Arena *arena, const char *name);

char *path_folder(Arena *arena, const char *path); /* that it is in */
