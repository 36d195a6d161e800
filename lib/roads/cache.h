/* An extract, prepared once and kept in the user's cache folder. Private to lib/roads. */
#pragma once

#include "roads/router.h"

/* Starts zeroed. */
typedef struct Prepared {
    const char *path;
    bool quiet;
    char key[33]; /* the start of the extract's SHA-256 */
    Map map;
    Network networks[MODE_COUNT];
    char *files[1 + MODE_COUNT]; /* the cache files in which the lists of the map and of each network lie */
} Prepared;

/* The caller closes it, also after a failure. */
bool prepared_open(Prepared *prepared, const char *path, bool quiet, Error *error);
void prepared_close(Prepared *prepared);

/* Prepares the mode's network if need be. The router lasts until prepared_close. */
Router prepared_router(Prepared *prepared, Mode mode);
