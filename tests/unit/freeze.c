/* --now on random routes under random mixes of all rules. */
#include "model/freeze.h"
#include "check.h"
#include "sample.h"

static int current_seed;

typedef struct {
    int excused, kept, continued;
} Coverage;

static bool is_begun(const Problem *problem, int stop)
{
    Span begun = problem->vehicles[0].begun;
    for (int i = 0; i < begun.count; i++)
        if (problem->begun[begun.first + i] == stop)
            return true;
    return false;
}

/* What the vehicle has begun, and then some of the other stops. */
static int continue_randomly(Sample *sample, int vehicle, int visits[2 * SAMPLE_VISITS])
{
    const Problem *problem = &sample->problem;
    Span begun = problem->vehicles[vehicle].begun;
    int more[SAMPLE_VISITS], count = begun.count;
    COPY(visits, problem->begun + begun.first, count);
    for (int i = 0, drawn = sample_visits(sample, 0, problem->stop_count, more); i < drawn; i++)
        if (more[i] == RELOAD ? count && visits[count - 1] != RELOAD : !is_begun(problem, more[i]))
            visits[count++] = more[i];
    return count - (count && visits[count - 1] == RELOAD);
}

/* No route that keeps the rules changes the past, or sets out for a new stop in it. */
static void check_futures(Sample *sample, Pricer *pricer, double now, const Step *past, Coverage *coverage)
{
    const Problem *problem = &sample->problem;
    for (int attempt = 0; attempt < 20; attempt++) {
        int vehicle = attempt % problem->vehicle_count, visits[2 * SAMPLE_VISITS];
        int count = continue_randomly(sample, vehicle, visits),
            begun = problem->vehicles[vehicle].begun.count;
        Bill bill = route_bill(pricer, vehicle, visits, count);
        for (int i = 0; !bill.price.broken && i < count; i++) {
            if (i < begun && visits[i] != RELOAD)
                assert_near(bill.steps[i + 1].departure, past[i + 1].departure);
            else if (visits[i] != RELOAD)
                assert_true(bill.steps[i].departure >= now - 1e-6);
            coverage->continued += begun && i >= begun;
        }
    }
}

/* Of vehicle 0, without times. */
static Timetable list_calls(const Step *steps, int count, Call *calls)
{
    Timetable timetable = {calls, .precision = 1e-3};
    for (const Step *step = steps + 1; step <= steps + count; step++) {
        Call call = CALL_DEFAULTS;
        call.vehicle = 0;
        call.stop = step->visit;
        call.trip = step->trip;
        if (step->visit != RELOAD)
            calls[timetable.count++] = call;
    }
    return timetable;
}

static void check_freezing(Sample *sample, Coverage *coverage)
{
    Problem *problem = &sample->problem;
    int visits[SAMPLE_VISITS], count = sample_visits(sample, 0, problem->stop_count, visits);
    Plan plan = {0};
    plan_add_route(&plan, 0, visits, count);
    Pricer *pricer = pricer_new(problem);
    Bill before = route_bill(pricer, 0, visits, count);
    Step *past = CLONE(before.steps, before.step_count);
    double now = past[pick(sample, 0, count + 1)].departure + minutes(sample, 0, 3);
    Error error = {0};
    Call calls[SAMPLE_VISITS];
    Timetable timetable = list_calls(past, count, calls);
    if (freeze(problem, &timetable, now, &plan, &error)) {
        int begun = MIN(problem->vehicles[0].begun.count, count);
        assert_int_equal(begun > 0, past[0].departure < now);
        assert_int_equal(
            route_price(pricer, 0, visits, begun - (begun && visits[begun - 1] == RELOAD)).broken, 0);
        Bill after = route_bill(pricer, 0, visits, count);
        if (!before.price.broken) {
            assert_int_equal(after.price.broken, 0);
            assert_near(after.cost, before.cost);
        }
        coverage->kept += !before.price.broken;
        coverage->excused += before.price.broken && !after.price.broken;
        check_futures(sample, pricer, now, past, coverage);
    } else {
        assert_true(before.price.broken >> RULE_UNREACHABLE & 1);
    }
    free(past);
    pricer_free(pricer);
    plan_free(&plan);
}

TEST(the_past_is_legal_and_stays_as_it_was)
{
    Coverage coverage = {0};
    EACH_SEED(seed, 3000)
    {
        Sample sample;
        sample_draw(&sample, current_seed = seed, 6, 2);
        if (!has(&sample, HAS_BEGUN))
            check_freezing(&sample, &coverage);
        problem_free(&sample.problem);
    }
    current_seed = 0;
    assert_true(coverage.kept > 200 && coverage.excused > 200 && coverage.continued > 200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_past_is_legal_and_stays_as_it_was)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    if (current_seed)
        print_error("again with FIRST_SEED=%d PROBLEMS=1\n", current_seed);
    return failures;
}
