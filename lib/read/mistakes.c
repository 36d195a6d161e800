#include "read/mistakes.h"

#include <stdarg.h>
#include <stdio.h>

bool mistakes_add(Mistakes *mistakes, int line, const char *format, ...)
{
    if (mistakes_full(mistakes) || mistakes->count++ == MAX_MISTAKES)
        return false;
    struct Mistake *slot = &mistakes->list[mistakes->count - 1];
    for (; slot > mistakes->list && slot[-1].line > line; slot--)
        slot[0] = slot[-1];
    slot->line = line;
    int length = line ? snprintf(slot->text, sizeof slot->text, "line %d: ", line) : 0;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(slot->text + length, sizeof slot->text - (size_t)length, format, arguments);
    va_end(arguments);
    return mistakes->error && error_input(mistakes->error, "%s", slot->text);
}

void mistakes_report(const Mistakes *mistakes, Error *error)
{
    for (int i = 0; i < mistakes->count; i++) {
        error_report(error);
        *error = (Error){0};
        error_input(error, "%.300s: %s", mistakes->path,
                    i < MAX_MISTAKES ? mistakes->list[i].text : "there are more mistakes than these");
    }
}
