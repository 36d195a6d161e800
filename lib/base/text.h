/* Text: comparing it, cleaning it, and looking it up. */
#pragma once

#include <stdbool.h>
#include <string.h>

#include "base/memory.h"

static inline bool text_is(const char *text, const char *other)
{
    return strcmp(text, other) == 0;
}

/* Whether the text is one of the words, which single spaces separate. Letter case does not count. */
bool text_among(const char *text, const char *words);
bool text_piece_among(const char *text, size_t length, const char *words);

int text_index(const char *const *words, const char *word); /* in a NULL-terminated list, or -1 */
double text_number(const char *text);                       /* by strtod; NAN unless that is all of it */

/* Records and JSON hold only UTF-8, but a file's name, or a text that was cut short, may not be. */
bool text_is_ascii(const char *text, size_t length);
bool utf8_is_valid(const char *text, size_t length);
/* NULL if the text is valid; else a copy with U+FFFD for each bad byte, which the caller frees. */
char *utf8_mended(const char *text);

/* Skips and cuts off blanks of any script and width, and the NULs that pad fixed-width exports. */
const char *text_trim(const char *text, size_t *length);

/* The results of these four are in the arena. */

/* A copy with its accents composed, so that equal names have equal bytes; NULL if it is not UTF-8. */
char *text_clean(Arena *arena, const char *text, size_t length);
/* For comparing: in lower case, with plain forms of wide digits, no-break spaces and the like. */
char *text_fold(Arena *arena, const char *text);
char *text_format(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *text_numeral(Arena *arena, int number); /* of one that is not negative */

/* Whether the word has four letters or more and is one slip from the known one: a letter added, dropped,
 * changed, or swapped with the next. */
bool text_is_slip(const char *word, const char *known);

/* A map from keys, which it borrows, to numbers. Starts zeroed. */
typedef struct {
    struct NameSlot *slots;
    int count, capacity;
} Names;

void names_reserve(Names *names, int count); /* room for that many keys, so that it need not grow */
/* Returns the key's number, which is `number` if the key is new. */
int names_add_bytes(Names *names, const void *key, size_t size, int number);
int names_add(Names *names, const char *key, int number);
int names_find(const Names *names, const char *key); /* -1 if it is absent */
/* A large map misses the cache at each key. This starts the fetch, to be waited for during other work. */
void names_prefetch(const Names *names, const char *key);
void names_free(Names *names);
