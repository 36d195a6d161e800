#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/numbers.h"

static bool read_all(int fd, size_t limit, Contents *contents)
{
    struct stat status = {0};
    fstat(fd, &status);
    errno = EFBIG;
    if ((size_t)status.st_size > limit)
        return false;
    size_t capacity = (size_t)status.st_size + 4096;
    contents->bytes = memory_resize(NULL, capacity + 1, 1);
    for (ssize_t got; (got = read(fd, contents->bytes + contents->size, capacity - contents->size)) != 0;) {
        if (got < 0 && errno != EINTR)
            return false;
        contents->size += (size_t)MAX(got, 0);
        errno = EFBIG;
        if (contents->size > limit)
            return false;
        if (contents->size == capacity)
            contents->bytes = memory_resize(contents->bytes, (capacity *= 2) + 1, 1);
    }
    contents->bytes[contents->size] = '\0';
    return true;
}

bool file_read(const char *path, size_t limit, Contents *contents, Error *error)
{
    *contents = (Contents){0};
    int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    bool ok = fd >= 0 && read_all(fd, limit, contents);
    if (!ok) {
        if (errno == EFBIG)
            error_input(error, "%s: larger than the limit of %zu bytes", path, limit);
        error_input(error, "%s: %s", path, strerror(errno));
        free(contents->bytes);
        *contents = (Contents){0};
    }
    if (fd >= 0)
        close(fd);
    return ok;
}

static void check_stdout(int status, void *unused __attribute__((unused)))
{
    if (status == STATUS_OK && (fflush(stdout) != 0 || ferror(stdout))) {
        note("cannot write to stdout: %s", strerror(errno));
        _exit(STATUS_FAULT);
    }
}

void file_guard_streams(void)
{
    if (fcntl(STDOUT_FILENO, F_GETFD) < 0) {
        note("cannot write: stdout is closed");
        exit(STATUS_BAD_INPUT);
    }
    /* Or the next file to be opened would take the place of a closed stdin or stderr. */
    int fd = STDIN_FILENO;
    while (fd >= 0 && fd <= STDERR_FILENO)
        fd = open("/dev/null", O_RDWR);
    if (fd >= 0)
        close(fd);
    on_exit(check_stdout, NULL);
}

bool file_is_screen(int fd)
{
    struct termios modes;
    return tcgetattr(fd, &modes) == 0 && (modes.c_oflag & OPOST);
}

bool file_same(const char *path, const char *other)
{
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && S_ISREG(a.st_mode) && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

/* Beside the target, because a rename cannot leave its file system. */
static int open_temporary(Output *output)
{
    output->temporary = NEW(char, strlen(output->path) + sizeof ".XXXXXX");
    sprintf(output->temporary, "%s.XXXXXX", output->path);
    return mkostemp(output->temporary, O_CLOEXEC);
}

/* Only root may give a file away, and others only to a group of their own. If the group has to change, the
 * new one gets no more rights than everybody has. */
static mode_t inherit_owner(int fd, const struct stat *old)
{
    if (fchown(fd, old->st_uid, old->st_gid) == 0 || fchown(fd, (uid_t)-1, old->st_gid) == 0)
        return old->st_mode & 0777;
    return old->st_mode & (0707 | (old->st_mode & 07) << 3);
}

static mode_t default_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static int open_target(Output *output, const char *path)
{
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return dup(STDOUT_FILENO);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return open(path, O_WRONLY | O_CLOEXEC);
    if (exists) {
        free(output->path);
        output->path = realpath(path, NULL); /* so that a symbolic link stays one */
        if (!output->path || access(output->path, W_OK) != 0)
            return -1;
    }
    int fd = open_temporary(output);
    if (fd >= 0)
        fchmod(fd, exists ? inherit_owner(fd, &status) : default_mode());
    return fd;
}

bool output_open(Output *output, const char *path, Error *error)
{
    *output = (Output){.path = CLONE(path, strlen(path) + 1)};
    int fd = open_target(output, path);
    if (fd >= 0 && (output->stream = fdopen(fd, "w")))
        return true;
    error_input(error, "cannot write %s: %s", path, strerror(errno));
    output_abandon(output);
    return false;
}

bool output_commit(Output *output, Error *error)
{
    bool ok = fflush(output->stream) == 0 && !ferror(output->stream);
    if (ok && output->temporary)
        ok = fsync(fileno(output->stream)) == 0 && rename(output->temporary, output->path) == 0;
    if (ok) {
        free(output->temporary);
        output->temporary = NULL;
    } else {
        error_fault(error, "cannot write %s: %s", output->path, strerror(errno));
    }
    output_abandon(output);
    return ok;
}

void output_abandon(Output *output)
{
    if (output->stream) {
        fclose(output->stream);
        if (output->temporary)
            unlink(output->temporary);
    }
    free(output->temporary);
    free(output->path);
    *output = (Output){0};
}
