/* What ships with the tools, found from the running executable so that a checkout or an installation can
 * move. */
#pragma once

/* The folder that holds the running executable. The caller frees it. */
char *shipped_tools(void);

/* The folder "pipelines" or "models": in ../share/crosstown if installed, else in the checkout above the
 * build folder. It may not exist. The caller frees it. */
char *shipped_folder(const char *kind);

/* A file in that folder, as in shipped_file("models", "ranker.model"). The caller frees it. */
char *shipped_file(const char *kind, const char *name);

/* "folder/name", and the folder that a path is in. The caller frees both. */
char *path_join(const char *folder, const char *name);
char *path_folder(const char *path);
