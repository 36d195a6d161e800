/* route_price and route_evaluate against the simulation, on random routes under random mixes of all rules. */
#include "check.h"
#include "simulation.h"

static const unsigned TIMING = TIME_RULES;
static const unsigned UNSAMPLED =
    1 << RULE_GROUP | 1 << RULE_PAIR | 1 << RULE_SITE | 1 << RULE_RIDE | 1 << RULE_BREAK;
static int current_seed;

/* What the samples have reached, so that the test cannot pass by trying nothing. */
typedef struct {
    int kept, delayed, broken[RULE_COUNT], charged[TERM_COUNT];
} Coverage;

static void compare_timetable(const Sample *sample, const Evaluation *evaluation, const Played *day)
{
    assert_near(evaluation->steps[0].departure, sample->dawn + day->leave * sample->minute);
    assert_near(evaluation->steps[evaluation->step_count - 1].arrival,
                sample->dawn + day->end * sample->minute);
    for (int i = 1; i < evaluation->step_count - 1; i++) {
        const Step *step = &evaluation->steps[i];
        assert_near(step->visit == RELOAD ? step->departure : step->arrival + step->wait,
                    sample->dawn + day->starts[i - 1] * sample->minute);
    }
}

static void compare(const Sample *sample, Pricer *pricer, const Route *route, Coverage *coverage)
{
    const Scales *scales = &sample->problem.exact->scales;
    Played day = simulate(sample, route->vehicle, route->visits, route->count);
    Price price = route_price(pricer, route->vehicle, route->visits, route->count);
    Evaluation evaluation = route_evaluate(pricer, route->vehicle, route->visits, route->count);
    if (day.broken >> RULE_POSITION & 1) { /* nothing else can be said of a route to nowhere */
        assert_true(price.broken >> RULE_POSITION & 1);
        coverage->broken[RULE_POSITION]++;
        return;
    }
    /* Where no departure keeps both the windows and the shift, either may be named. */
    assert_int_equal(evaluation.price.broken & ~TIMING, day.broken & ~TIMING);
    assert_int_equal(!(evaluation.price.broken & TIMING), !(day.broken & TIMING));
    assert_int_equal(!price.broken, !day.broken);
    assert_int_equal(price.broken & ~evaluation.price.broken & ~TIMING, 0);
    for (int rule = 0; rule < RULE_COUNT; rule++)
        coverage->broken[rule] += (int)(day.broken >> rule & 1);
    if (day.broken & TIMING)
        return;
    assert_near(evaluation.cost, day.cost);
    compare_timetable(sample, &evaluation, &day);
    for (int term = 0; term < TERM_COUNT; term++) {
        assert_near(evaluation.terms[term], day.terms[term]);
        coverage->charged[term] += day.terms[term] > 0;
    }
    if (day.broken)
        return;
    assert_near((double)price.cost / scales->cost, day.cost);
    assert_near((double)price.duration / scales->time, (day.end - day.leave) * sample->minute);
    coverage->kept++;
    coverage->delayed += day.leave > 60;
}

TEST(prices_equal_the_simulation)
{
    Coverage coverage = {0};
    EACH_SEED(seed, 3000)
    {
        Sample sample;
        sample_draw(&sample, current_seed = seed, 6, 3);
        Pricer *pricer = pricer_new(&sample.problem);
        for (int i = 0; i < 6; i++) {
            int visits[SAMPLE_VISITS], count = sample_visits(&sample, 0, sample.problem.stop_count, visits);
            Route route = {.vehicle = i % sample.problem.vehicle_count, .count = count, .visits = visits};
            compare(&sample, pricer, &route, &coverage);
        }
        pricer_free(pricer);
        problem_free(&sample.problem);
    }
    current_seed = 0;
    assert_true(coverage.kept > 1000 && coverage.delayed > 100);
    for (int rule = 0; rule < RULE_COUNT; rule++)
        assert_true(coverage.broken[rule] > 20 || UNSAMPLED >> rule & 1);
    for (int term = 0; term < TERM_UNPLANNED; term++)
        assert_true(coverage.charged[term] > 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(prices_equal_the_simulation)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    if (current_seed)
        print_error("again with FIRST_SEED=%d PROBLEMS=1\n", current_seed);
    return failures;
}
