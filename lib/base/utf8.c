#include "base/utf8.h"

#include <string.h>
#include <utf8proc.h>

#include "base/memory.h"

static size_t valid_prefix(const char *text, size_t length)
{
    const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)text;
    size_t at = 0;
    while (at < length) {
        utf8proc_int32_t code = 0;
        utf8proc_ssize_t width =
            bytes[at] < 0x80 ? 1 : utf8proc_iterate(bytes + at, (utf8proc_ssize_t)(length - at), &code);
        if (width < 0)
            break;
        at += (size_t)width;
    }
    return at;
}

bool utf8_is_valid(const char *text, size_t length)
{
    return valid_prefix(text, length) == length;
}

char *utf8_mended(const char *text)
{
    size_t length = strlen(text);
    if (utf8_is_valid(text, length))
        return NULL;
    char *copy = NEW(char, 3 * length + 1), *end = copy;
    for (size_t at = 0; at < length; at++) {
        size_t valid = valid_prefix(text + at, length - at);
        end = mempcpy(end, text + at, valid);
        if ((at += valid) < length)
            end = stpcpy(end, "\uFFFD");
    }
    return copy;
}
