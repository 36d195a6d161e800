/* Decimal numbers in text. Matrices hold tens of millions, so the common short ones avoid strtod. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Reads a number such as -12, .5 or 1.5e3 and returns what follows it, or NULL if there is none. The value
 * is the nearest double. Unlike strtod it takes no blanks, hexadecimals, "nan" or "inf". */
static inline const char *decimal_scan(const char *text, double *value)
{
    static const double POWERS[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const char *at = text + (*text == '-' || *text == '+');
    uint64_t whole = 0;
    size_t digits = 0, decimals = 0;
    for (; is_digit(*at); at++, digits++)
        whole = whole * 10 + (uint64_t)(*at - '0');
    if (*at == '.')
        for (at++; is_digit(*at); at++, digits++, decimals++)
            whole = whole * 10 + (uint64_t)(*at - '0');
    if (!digits)
        return NULL;
    if (digits > 15 || *at == 'e' || *at == 'E') {
        char *end;
        *value = strtod(text, &end);
        return end;
    }
    /* Both operands are exact, so the quotient is rounded once. */
    double size = decimals ? (double)(int64_t)whole / POWERS[decimals] : (double)(int64_t)whole;
    *value = *text == '-' ? 0 - size : size;
    return at;
}
