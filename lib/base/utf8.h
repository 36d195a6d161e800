/* Records and JSON hold only UTF-8, but a file's name, or a text that was cut short, may not be. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

bool utf8_is_valid(const char *text, size_t length);

/* NULL if the text is valid; else a copy with U+FFFD for each bad byte, which the caller frees. */
char *utf8_mended(const char *text);
