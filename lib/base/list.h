/* A growing array of any type, with its count. It starts zeroed; free its items. */
#pragma once

#include "base/memory.h"

#define LIST(Type)           \
    struct {                 \
        Type *items;         \
        int count, capacity; \
    }

#define PUSH(list, ...) APPEND((list).items, (list).count, (list).capacity, __VA_ARGS__)

/* Gives an empty list `length` zeroed items. */
#define FILL(list, length) \
    ((list).items = NEW(__typeof__(*(list).items), (list).count = (list).capacity = (length)))

/* Declares `item` as a pointer to each in turn. */
#define EACH(item, list)                                                                                   \
    for (__typeof__(*(list).items) *(item) = (list).items; (item) && (item) < (list).items + (list).count; \
         (item)++)

/* Sets `index` to the first below `count` for which `is_before`, an expression in it, is false; or to count.
 */
#define BISECT(index, count, is_before)            \
    do {                                           \
        int low_ = 0;                              \
        for (int high_ = (count); low_ < high_;) { \
            (index) = low_ + (high_ - low_) / 2;   \
            if (is_before)                         \
                low_ = (index) + 1;                \
            else                                   \
                high_ = (index);                   \
        }                                          \
        (index) = low_;                            \
    } while (0)
