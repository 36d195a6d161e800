/* What the pages share. */
#pragma once

#include <stdio.h>

/* The assembler reads the files, and joins them into one string. */
#define FILE_TEXT(name) ".incbin \"lib/write/page/" name "\"\n"
#define EMBED(symbol, files)                                                      \
    __asm__(".pushsection .rodata\n" #symbol ":\n" files ".byte 0\n.popsection"); \
    extern const char(symbol)[] __attribute__((visibility("hidden")))

/* open_memstream, which ends the tool if memory runs out. */
FILE *markup_open(char **text, size_t *size);

/* Writes `before` and `after`, which are markup, around users' text, which then cannot be. Writes nothing for
 * an empty text. */
void markup_put(FILE *out, const char *before, const char *text, const char *after);
void markup_put_query(FILE *out, const char *text); /* as a value in a URL */
