/* Allocation never returns NULL: a tool that runs out of memory says so and exits with status 1.
 * Readers check sizes against the limits before they allocate. Release with free(). */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* `count` zeroed elements. */
#define NEW(Type, count) ((Type *)memory_new((size_t)(count), sizeof(Type)))
/* A new copy of `count` elements. */
#define CLONE(array, count) memory_clone(array, (size_t)(count), sizeof *(array))
/* Grows `array`, whose int `capacity` starts at 0, to hold `count` elements. New ones are not zeroed. */
#define RESERVE(array, capacity, count)                                                               \
    ((count) > (capacity) ? (void)((array) = memory_grow(array, &(capacity), count, sizeof *(array))) \
                          : (void)0)
/* Appends one element to `array`, which holds `count` of `capacity`. */
#define APPEND(array, count, capacity, ...) \
    (RESERVE(array, capacity, (count) + 1), (void)((array)[count] = (__VA_ARGS__)), (void)(count)++)
/* Copies `count` elements, which may overlap. */
#define COPY(to, from, count) memory_copy(to, from, (size_t)(count) * sizeof *(to))

void *memory_new(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_clone(const void *block, size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_grow(void *block, int *capacity, int count, size_t size) __attribute__((returns_nonnull));

static inline void *memory_copy(void *to, const void *from, size_t bytes)
{
    return bytes ? __builtin_memmove(to, from, bytes)
                 : to; /* memmove forbids NULL, which an empty array may be */
}

/* Many allocations that are released together. Starts zeroed. */
typedef struct {
    struct ArenaBlock *used, *idle;
} Arena;

/* `count` zeroed elements. */
#define ARENA_NEW(arena, Type, count) ((Type *)arena_new(arena, (size_t)(count), sizeof(Type)))

/* A copy of `count` elements, and zeroed ones after them up to `room`. */
#define ARENA_CLONE(arena, array, count, room) \
    memory_copy(arena_new(arena, (size_t)(room), sizeof *(array)), array, (size_t)(count) * sizeof *(array))

void *arena_new(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
char *arena_text(Arena *arena, const char *text, size_t length); /* a copy, with a terminator */
char *arena_string(Arena *arena, const char *text);              /* the same of a whole text */
void arena_reset(Arena *arena); /* forgets the allocations and keeps the memory for the next ones */
void arena_free(Arena *arena);
