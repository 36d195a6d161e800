/* Small arithmetic for any numeric type. Each argument is evaluated once. */
#pragma once

#define MIN(a, b) PICK(a, b, <, __COUNTER__)
#define MAX(a, b) PICK(a, b, >, __COUNTER__)
#define CLAMP(value, low, high) MIN(MAX(value, low), high)
#define SWAP(a, b)                 \
    do {                           \
        __auto_type swapped = (a); \
        (a) = (b);                 \
        (b) = swapped;             \
    } while (0)
/* -1, 0 or 1, for qsort. Evaluates its arguments twice. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* The counter gives nested uses their own names. */
#define PICK(a, b, op, id) PICK_AS(a, b, op, id)
#define PICK_AS(a, b, op, id)                         \
    ({                                                \
        __auto_type left##id = (a);                   \
        __auto_type right##id = (b);                  \
        left##id op right##id ? left##id : right##id; \
    })
