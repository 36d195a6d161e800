/* A binary heap that gives the least key first. Starts zeroed; free `entries`. */
#pragma once

#include "base/memory.h"

typedef struct {
    float key;
    int item;
} HeapEntry;

typedef struct {
    HeapEntry *entries;
    int count, capacity;
} Heap;

static inline void heap_push(Heap *heap, HeapEntry entry)
{
    RESERVE(heap->entries, heap->capacity, heap->count + 1);
    int at = heap->count++;
    for (; at && entry.key < heap->entries[(at - 1) / 2].key; at = (at - 1) / 2)
        heap->entries[at] = heap->entries[(at - 1) / 2];
    heap->entries[at] = entry;
}

/* The heap must not be empty. */
static inline HeapEntry heap_pop(Heap *heap)
{
    HeapEntry *entries = heap->entries, top = entries[0], last = entries[--heap->count];
    int at = 0;
    for (int child; (child = 2 * at + 1) < heap->count; at = child) {
        child += entries[child + 1].key < entries[child].key;
        if (last.key <= entries[child].key)
            break;
        entries[at] = entries[child];
    }
    entries[at] = last;
    return top;
}
