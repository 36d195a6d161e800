/* The pace of a search, against a simulated clock. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/random.h"
#include "pipeline/pace.h"

typedef struct {
    double end, last_stamp;
    int cold_rounds;
} Outcome;

/* Rounds take `usual` seconds, give or take 30%, and the first takes `first`. */
static Outcome simulate(Pace *pace, double first, double usual, uint64_t seed)
{
    Random random = random_seeded(seed, 0);
    Outcome outcome = {.end = pace->began};
    for (double stamp = 0; pace_next(pace, outcome.end, &stamp);) {
        assert_true(stamp >= pace->resume && stamp <= 1);
        assert_true(stamp >= outcome.last_stamp);
        double duration = pace->rounds ? usual * (0.7 + 0.6 * random_unit(&random)) : first;
        pace_record(pace, duration);
        outcome = (Outcome){outcome.end + duration, stamp, outcome.cold_rounds + (stamp == 1)};
    }
    return outcome;
}

static void a_timed_run_uses_its_time_and_ends_cold(void **state)
{
    (void)state;
    static const double ROUNDS[] = {0.001, 0.03, 0.5};
    for (uint64_t seed = 0; seed < 300; seed++) {
        double usual = ROUNDS[seed % 3];
        Pace pace = {.began = 100, .aim = 110, .strict = true, .round_limit = NO_ROUND_LIMIT};
        Outcome outcome = simulate(&pace, 2 * usual, usual, seed);
        assert_true(fabs(outcome.end - pace.aim) < 1.3 * usual);
        assert_true(outcome.end < 110 + 0.6 * usual);
        assert_in_range(outcome.cold_rounds, 1, 3);
    }
}

static void a_slow_first_round_does_not_freeze_the_search(void **state)
{
    (void)state;
    Pace pace = {.aim = 1, .strict = true, .round_limit = NO_ROUND_LIMIT};
    Outcome outcome = simulate(&pace, 0.4, 0.01, 1);
    assert_in_range(pace.rounds, 50, 70);
    assert_in_range(outcome.cold_rounds, 1, 3);
}

static void only_a_limit_forbids_the_first_round(void **state)
{
    (void)state;
    Pace pace = {.began = 2, .aim = 1, .strict = true, .round_limit = NO_ROUND_LIMIT};
    assert_false(pace_next(&pace, 2, &(double){0}));
    pace.strict = false;
    assert_int_equal(simulate(&pace, 0.01, 0.01, 1).cold_rounds, 1);
}

static void a_resumed_run_still_ends_at_one(void **state)
{
    (void)state;
    for (int tenths = 0; tenths <= 10; tenths++) {
        Pace pace = {.aim = INFINITY, .round_limit = 7, .resume = tenths / 10.0};
        assert_true(simulate(&pace, 1, 1, 1).last_stamp == 1);
        assert_int_equal(pace.rounds, 7);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_timed_run_uses_its_time_and_ends_cold),
        cmocka_unit_test(a_slow_first_round_does_not_freeze_the_search),
        cmocka_unit_test(only_a_limit_forbids_the_first_round),
        cmocka_unit_test(a_resumed_run_still_ends_at_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
