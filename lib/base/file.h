/* Whole files in, and files out that are replaced atomically. The path "-" means stdin or stdout. */
#pragma once

#include <stdio.h>

#include "base/error.h"

/* `bytes` has a terminator after `size`; the caller frees it. */
typedef struct {
    char *bytes;
    size_t size;
} Contents;

/* Failures, a file of more than `limit` bytes among them, are bad input naming the path. */
bool file_read(const char *path, size_t limit, Contents *contents, Error *error);

/* Whether both paths exist and are one regular file. */
bool file_same(const char *path, const char *other);

/* Exits if stdout is closed, and later turns a success into a failure if something printed there was lost.
 * options_parse calls it. */
void file_guard_streams(void);

/* Whether a person sees what is written there. A terminal that passes bytes unchanged is only a channel:
 * `srun --unbuffered` gives its task one as stdout. */
bool file_is_screen(int fd);

/* Until output_commit succeeds, the old file is untouched. The new one takes over its mode and, where it may,
 * its owner and group. A device or a pipe is written directly. */
typedef struct {
    FILE *stream;
    char *path, *temporary;
} Output;

bool output_open(Output *output, const char *path, Error *error); /* a failure is bad input */
bool output_commit(Output *output, Error *error);                 /* also finds earlier write errors */
void output_abandon(Output *output);                              /* accepts a zeroed or committed one */
