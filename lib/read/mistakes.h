/* The mistakes in one of a user's files, so that one run can list them all. Private to lib/read. */
#pragma once

#include "base/error.h"

enum { MAX_MISTAKES = 20 };

/* Set `path` or `error`, and zero the rest. */
typedef struct {
    const char *path;
    Error *error; /* if set, it gets the first mistake at once, and no path */
    int count;    /* one above MAX_MISTAKES means that there are more */
    struct Mistake {
        int line;
        char text[600];
    } list[MAX_MISTAKES];
} Mistakes;

/* Line 0 is the file as a whole. Returns false. */
bool mistakes_add(Mistakes *mistakes, int line, const char *format, ...) PRINTF_LIKE(3);

static inline bool mistakes_full(const Mistakes *mistakes)
{
    return mistakes->count > MAX_MISTAKES;
}

/* Prints them by line, after the failure that `error` may hold. The last one stays there, for the command to
 * print. */
void mistakes_report(const Mistakes *mistakes, Error *error);
