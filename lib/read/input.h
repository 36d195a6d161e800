/* A user's file in memory. */
#pragma once

#include <stddef.h>

#include "base/error.h"

#define MAX_FILE_BYTES ((size_t)1 << 32)
#define MAX_TEXT_BYTES ((size_t)1 << 29) /* of a CSV or a workbook, or of JSON outside its matrices */

/* `bytes` has a terminator after `size`. A reader may overwrite them. */
typedef struct {
    const char *path;
    char *bytes;
    size_t size;
    void *block;   /* that holds them */
    size_t mapped; /* its size, if it is a mapping of the file */
} Input;

typedef enum { FORMAT_RECORDS, FORMAT_JSON, FORMAT_VRPLIB, FORMAT_SOL, FORMAT_CSV } Format;

/* Reads the file, or stdin for "-", without its byte-order mark. An empty one is refused. */
bool input_open(const char *path, Input *input, Error *error);
/* The same for what must be a CSV or a workbook, whatever its name. `encoding` is a CSV's, or NULL for UTF-8.
 */
bool input_open_sheet(const char *path, const char *encoding, Input *input, Error *error);
void input_close(Input *input); /* accepts a zeroed or closed one */

bool input_is_workbook(const Input *input);

/* By its content, else by its extension. A workbook is FORMAT_CSV. */
Format input_format(const Input *input);
