/* An unlinked file for what would otherwise make the runner's memory grow. */
#pragma once

#include <limits.h>
#include <stdio.h>
#include <sys/types.h>

#include "base/error.h"

typedef struct {
    off_t first, end;
} Extent;

/* A new file in $TMPDIR, or /tmp, that only its owner can read; -1 on failure. */
int temporary_open(char path[PATH_MAX]);

/* Starts zeroed. The file is made when the first bytes come. */
typedef struct {
    FILE *file;
    off_t size;
} Spool;

bool spool_append(Spool *spool, const void *bytes, size_t size, Error *error);
bool spool_read(const Spool *spool, Extent extent, void *bytes, Error *error);
void spool_close(Spool *spool);

static inline size_t extent_size(Extent extent)
{
    return (size_t)(extent.end - extent.first);
}
