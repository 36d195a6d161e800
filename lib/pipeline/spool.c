#include "pipeline/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *folder(void)
{
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen ? chosen : "/tmp";
}

static bool fail(Error *error)
{
    return error_fault(error, "cannot keep a temporary file in %s: %s; TMPDIR chooses the folder", folder(),
                       strerror(errno));
}

int temporary_open(char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/crosstown.XXXXXX", folder());
    return mkostemp(path, O_CLOEXEC);
}

bool spool_append(Spool *spool, const void *bytes, size_t size, Error *error)
{
    if (!spool->file) {
        char path[PATH_MAX];
        int fd = temporary_open(path);
        if (fd >= 0 && unlink(path) == 0)
            spool->file = fdopen(fd, "w+");
    }
    if (!spool->file || (size && fwrite(bytes, size, 1, spool->file) != 1))
        return fail(error);
    spool->size += (off_t)size;
    return true;
}

bool spool_read(const Spool *spool, Extent extent, void *bytes, Error *error)
{
    size_t size = extent_size(extent);
    return !size ||
           (fflush(spool->file) == 0 &&
            pread(fileno(spool->file), bytes, size, extent.first) == (ssize_t)size) ||
           fail(error);
}

void spool_close(Spool *spool)
{
    if (spool->file)
        fclose(spool->file);
    *spool = (Spool){0};
}
