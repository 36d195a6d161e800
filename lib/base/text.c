#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <utf8proc.h>

bool text_among(const char *text, const char *words)
{
    return text_piece_among(text, strlen(text), words);
}

bool text_piece_among(const char *text, size_t length, const char *words)
{
    for (const char *end; *words; words = end + (*end != '\0')) {
        end = strchrnul(words, ' ');
        if ((size_t)(end - words) == length && strncasecmp(words, text, length) == 0)
            return true;
    }
    return false;
}

int text_index(const char *const *words, const char *word)
{
    for (int i = 0; words[i]; i++)
        if (text_is(words[i], word))
            return i;
    return -1;
}

double text_number(const char *text)
{
    char *end = NULL;
    double number = strtod(text, &end);
    return *text && !*end ? number : NAN;
}

bool text_is_ascii(const char *text, size_t length)
{
    while (length && isascii(text[length - 1]))
        length--;
    return !length;
}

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

static bool is_visible_ascii(char c)
{
    return c > ' ' && c <= '~';
}

/* The bytes of the blank that starts there, or 0. */
static size_t blank_at(const char *at, const char *end)
{
    if (isascii(*at))
        return !*at || isspace(*at);
    utf8proc_int32_t code = 0;
    utf8proc_ssize_t width = utf8proc_iterate((const utf8proc_uint8_t *)at, end - at, &code);
    return width > 0 && (utf8proc_category(code) == UTF8PROC_CATEGORY_ZS || code == 0x200b || code == 0xfeff)
               ? (size_t)width
               : 0;
}

const char *text_trim(const char *text, size_t *length)
{
    enum { WIDEST_BLANK = 3 };
    const char *end = text + *length;
    if (*length && is_visible_ascii(*text) && is_visible_ascii(end[-1]))
        return text;
    for (size_t width; text < end && (width = blank_at(text, end));)
        text += width;
    for (size_t width = 1; width <= WIDEST_BLANK && width <= (size_t)(end - text); width++) {
        if (blank_at(end - width, end) == width) {
            end -= width;
            width = 0;
        } else if (isascii(end[-1])) {
            break;
        }
    }
    *length = (size_t)(end - text);
    return text;
}

static char *normalise(Arena *arena, const char *text, size_t length, utf8proc_option_t options)
{
    if (text_is_ascii(text, length))
        return arena_text(arena, text, length);
    utf8proc_uint8_t *mapped = NULL;
    utf8proc_ssize_t size = utf8proc_map((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)length, &mapped,
                                         options | UTF8PROC_STABLE | UTF8PROC_COMPOSE);
    char *copy = size < 0 ? NULL : arena_text(arena, (const char *)mapped, (size_t)size);
    free(mapped);
    return copy;
}

char *text_clean(Arena *arena, const char *text, size_t length)
{
    return normalise(arena, text, length, 0);
}

char *text_fold(Arena *arena, const char *text)
{
    char *folded =
        normalise(arena, text, strlen(text), UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
    if (!folded)
        return arena_string(arena, text);
    for (char *at = folded; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return folded;
}

char *text_format(Arena *arena, const char *format, ...)
{
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (length < sizeof line)
        return arena_text(arena, line, length);
    char *text = ARENA_NEW(arena, char, length + 1);
    va_start(arguments, format);
    vsnprintf(text, length + 1, format, arguments);
    va_end(arguments);
    return text;
}

char *text_numeral(Arena *arena, int number)
{
    char digits[12], *end = digits + sizeof digits, *at = end;
    do
        *--at = (char)('0' + number % 10);
    while (number /= 10);
    return arena_text(arena, at, (size_t)(end - at));
}

bool text_is_slip(const char *word, const char *known)
{
    if (strnlen(word, 4) < 4)
        return false;
    while (*word && *word == *known)
        word++, known++;
    if (!*word || !*known)
        return strlen(word) + strlen(known) == 1;
    return text_is(word + 1, known) || text_is(word, known + 1) || text_is(word + 1, known + 1) ||
           (word[0] == known[1] && word[1] == known[0] && text_is(word + 2, known + 2));
}

typedef struct NameSlot {
    const void *key;
    size_t size;
    uint32_t hash;
    int number;
} NameSlot;

/* FNV-1a, whose upper half is the better mixed. */
static NameSlot slot_for(const void *key, size_t size, int number)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)key)[i]) * 0x100000001b3U;
    return (NameSlot){key, size, (uint32_t)(hash ^ hash >> 32), number};
}

static NameSlot *probe(const Names *names, NameSlot wanted)
{
    for (uint32_t at = wanted.hash;; at++) {
        NameSlot *slot = &names->slots[at & (uint32_t)(names->capacity - 1)];
        if (!slot->key || (slot->hash == wanted.hash && slot->size == wanted.size &&
                           memcmp(slot->key, wanted.key, wanted.size) == 0))
            return slot;
    }
}

void names_reserve(Names *names, int count)
{
    if (2 * count <= names->capacity)
        return;
    Names old = *names;
    for (names->capacity = 16; names->capacity < 2 * count;)
        names->capacity *= 2;
    names->slots = NEW(NameSlot, names->capacity);
    for (int i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *probe(names, old.slots[i]) = old.slots[i];
    free(old.slots);
}

int names_add_bytes(Names *names, const void *key, size_t size, int number)
{
    names_reserve(names, names->count + 1);
    NameSlot wanted = slot_for(key, size, number), *slot = probe(names, wanted);
    if (!slot->key) {
        *slot = wanted;
        names->count++;
    }
    return slot->number;
}

int names_add(Names *names, const char *key, int number)
{
    return names_add_bytes(names, key, strlen(key), number);
}

int names_find(const Names *names, const char *key)
{
    const NameSlot *slot = names->count ? probe(names, slot_for(key, strlen(key), 0)) : NULL;
    return slot && slot->key ? slot->number : -1;
}

void names_prefetch(const Names *names, const char *key)
{
    if (names->count)
        __builtin_prefetch(
            &names->slots[slot_for(key, strlen(key), 0).hash & (uint32_t)(names->capacity - 1)]);
}

void names_free(Names *names)
{
    free(names->slots);
    *names = (Names){0};
}
