/* A folder with a page for each driver; see docs/page.md. */
#pragma once

#include "base/list.h"
#include "write/report.h"

typedef struct {
    char *name; /* of its file, without the extension */
    char *text;
    size_t size;
} DriverPage;

/* Set `folder`, which ends in a slash, and zero the rest. Nothing in the folder changes before
 * drivers_commit. */
typedef struct {
    const char *folder;
    LIST(DriverPage) pages;
} Drivers;

/* Whether the folder can be written in or, if it is missing, made. A failure is bad input. */
bool drivers_check(const Drivers *drivers, Error *error);
void drivers_write(Drivers *drivers, const Report *report);
/* Saves the pages, and removes those of an earlier plan. Any other file stays as it is. */
bool drivers_commit(Drivers *drivers, Error *error);
void drivers_free(Drivers *drivers);
