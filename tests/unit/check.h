/* cmocka, and the assertions that it lacks. */
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_near(actual, expected)                                   \
    do {                                                                \
        double got_ = (actual), wanted_ = (expected);                   \
        if (!(fabs(got_ - wanted_) <= 1e-6 + 1e-13 * fabs(wanted_)))    \
            fail_msg("%s is %.15g, not %.15g", #actual, got_, wanted_); \
    } while (0)

/* The Error is bad input, and its message has the words. */
#define assert_refused(error, words)                                                              \
    do {                                                                                          \
        if ((error).status != STATUS_BAD_INPUT || !strstr((error).message, words))                \
            fail_msg("status %d, \"%s\"; wanted \"%s\"", (error).status, (error).message, words); \
    } while (0)
