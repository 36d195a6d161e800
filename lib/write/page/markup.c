#include "write/page/markup.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

FILE *markup_open(char **text, size_t *size)
{
    FILE *out = open_memstream(text, size);
    if (!out)
        abort();
    return out;
}

void markup_put(FILE *out, const char *before, const char *text, const char *after)
{
    if (!*text)
        return;
    fputs(before, out);
    while (*text) {
        size_t plain = strcspn(text, "<>&\"'");
        fwrite(text, 1, plain, out);
        text += plain;
        if (*text)
            fprintf(out, "&#%d;", *text++);
    }
    fputs(after, out);
}

void markup_put_query(FILE *out, const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        fprintf(out, isalnum(*c) ? "%c" : "%%%02X", *c);
}
