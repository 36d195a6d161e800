/* A zip archive of XML parts, as a workbook is. Private to lib/read. */
#pragma once

#include "read/input.h"

typedef struct {
    struct zip *zip;
    size_t limit; /* on the bytes that one part unpacks to */
    Error *error;
} Archive;

/* Names come without their namespace prefix. `text` is what the element holds after its last child.
 * A handler returns false to stop the reading, which is a failure only if it has set the archive's error. */
typedef struct {
    bool (*open)(void *context, const char *name, const char **attributes);
    bool (*close)(void *context, const char *name, const char *text, size_t length); /* may be NULL */
    void *context;
} XmlHandlers;

/* Borrows the input. The caller closes the result, also after a failure. */
bool archive_open(const Input *input, Archive *archive, Error *error);
void archive_close(Archive *archive);
bool archive_has(const Archive *archive, const char *part);
bool archive_parse(Archive *archive, const char *part, XmlHandlers handlers);

const char *xml_attribute(const char **attributes, const char *name); /* "" if it is absent */
