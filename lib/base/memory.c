#include "base/memory.h"

#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"

/* AddressSanitizer sees only whole blocks, unless it is told which bytes are handed out. */
#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
enum { RED_ZONE = 32 };
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, bytes) ((void)0)
enum { RED_ZONE = 0 };
#endif

enum { CACHE_LINE = 64, ARENA_BLOCK = 1 << 18 };

typedef struct ArenaBlock {
    struct ArenaBlock *next;
    size_t size, used;
    char bytes[];
} ArenaBlock;

static void *checked(void *block)
{
    if (!block) {
        note("out of memory");
        _exit(STATUS_FAULT);
    }
    return block;
}

void *memory_new(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size));
}

void *memory_resize(void *block, size_t count, size_t size)
{
    return checked(reallocarray(block, count ? count : 1, size));
}

void *memory_clone(const void *block, size_t count, size_t size)
{
    return memory_copy(memory_resize(NULL, count, size), block, count * size);
}

void *memory_grow(void *block, int *capacity, int count, size_t size)
{
    *capacity = count > INT_MAX / 2 ? INT_MAX : count + count / 2 + 4;
    return memory_resize(block, (size_t)*capacity, size);
}

/* Takes the first idle block that is large enough. Smaller ones are released, so memory stays bounded. */
static void arena_extend(Arena *arena, size_t bytes)
{
    ArenaBlock *block = arena->idle;
    while (block && block->size < bytes) {
        ArenaBlock *next = block->next;
        free(block);
        block = next;
    }
    arena->idle = block ? block->next : NULL;
    if (!block) {
        size_t size = bytes + bytes / 2 + ARENA_BLOCK;
        block = memory_resize(NULL, 1, sizeof *block + size);
        block->size = size;
        ASAN_POISON_MEMORY_REGION(block->bytes, size);
    }
    block->used = 0;
    block->next = arena->used;
    arena->used = block;
}

void *arena_new(Arena *arena, size_t count, size_t size)
{
    if (size && count > SIZE_MAX / 4 / size)
        checked(NULL);
    size_t bytes = count * size, alignment = bytes >= CACHE_LINE ? CACHE_LINE : size == 1 ? 1 : 16;
    if (!arena->used || arena->used->size - arena->used->used < bytes + alignment + RED_ZONE)
        arena_extend(arena, bytes + alignment + RED_ZONE);
    ArenaBlock *block = arena->used;
    block->used += -(uintptr_t)(block->bytes + block->used) & (alignment - 1);
    ASAN_UNPOISON_MEMORY_REGION(block->bytes + block->used, bytes);
    void *start = memset(block->bytes + block->used, 0, bytes);
    block->used += bytes + RED_ZONE;
    return start;
}

char *arena_text(Arena *arena, const char *text, size_t length)
{
    return ARENA_CLONE(arena, text, length, length + 1);
}

char *arena_string(Arena *arena, const char *text)
{
    return arena_text(arena, text, strlen(text));
}

void arena_reset(Arena *arena)
{
    while (arena->used) {
        ArenaBlock *block = arena->used;
        ASAN_POISON_MEMORY_REGION(block->bytes, block->used);
        arena->used = block->next;
        block->next = arena->idle;
        arena->idle = block;
    }
}

void arena_free(Arena *arena)
{
    arena_reset(arena);
    while (arena->idle) {
        ArenaBlock *block = arena->idle;
        arena->idle = block->next;
        free(block);
    }
}
