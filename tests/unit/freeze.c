/* --now on random routes under random mixes of all rules. */
#include "model/freeze/freeze.h"
#include <string.h>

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
        Evaluation evaluation = route_evaluate(pricer, vehicle, visits, count);
        for (int i = 0; !evaluation.price.broken && i < count; i++) {
            if (i < begun && visits[i] != RELOAD)
                assert_near(evaluation.steps[i + 1].departure, past[i + 1].departure);
            else if (visits[i] != RELOAD)
                assert_true(evaluation.steps[i].departure >= now - 1e-6);
            coverage->continued += begun && i >= begun;
        }
    }
}

/* Of vehicle 0, without times. */
static Timetable list_calls(const Step *steps, int count)
{
    Timetable timetable = {NEW(Call, count), .precision = 1e-3};
    for (const Step *step = steps + 1; step <= steps + count; step++) {
        Call call = CALL_DEFAULTS;
        call.vehicle = 0;
        call.stop = step->visit;
        call.trip = step->trip;
        if (step->visit != RELOAD)
            timetable.calls[timetable.count++] = call;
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
    Evaluation before = route_evaluate(pricer, 0, visits, count);
    Step *past = CLONE(before.steps, before.step_count);
    double now = past[pick(sample, 0, count + 1)].departure + minutes(sample, 0, 3);
    Error error = {0};
    Timetable timetable = list_calls(past, count);
    if (freeze(problem, &timetable, now, &plan, &error)) {
        int begun = MIN(problem->vehicles[0].begun.count, count);
        assert_int_equal(begun > 0, past[0].departure < now);
        assert_int_equal(
            route_price(pricer, 0, visits, begun - (begun && visits[begun - 1] == RELOAD)).broken, 0);
        Evaluation after = route_evaluate(pricer, 0, visits, count);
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
    timetable_free(&timetable);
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
        if (!has(&sample, HAS_BEGUN) && !has(&sample, HAS_BAD_POSITIONS))
            check_freezing(&sample, &coverage);
        problem_free(&sample.problem);
    }
    current_seed = 0;
    assert_true(coverage.kept > 200 && coverage.excused > 200 && coverage.continued > 200);
}

/* Moves each time on by a random amount, and now and then leaves it out or sets it back. */
static double next_time(Sample *sample, double *clock)
{
    *clock += minutes(sample, 0, 20);
    int luck = pick(sample, 0, 9);
    return luck == 0 ? NAN : luck == 1 ? fmax(*clock - minutes(sample, 0, 60), 0) : *clock;
}

/* Calls of vehicle 0 or of a former one, at times that have nothing to do with the problem's. */
static double draw_calls(Sample *sample, Timetable *timetable)
{
    const Problem *problem = &sample->problem;
    Call call = CALL_DEFAULTS;
    call.vehicle = pick(sample, 0, 3) ? 0 : problem->vehicle_count;
    double clock =
        sample->dawn + problem->stop_count * problem_type(problem, 0)->reload_time; /* room to hurry */
    double now = clock + minutes(sample, 0, 150);
    for (int stop = 0; stop < problem->stop_count; stop++) {
        if (stop == 0 || (problem_type(problem, 0)->max_trips > 1 && pick(sample, 0, 3) == 0)) {
            call.trip++;
            call.trip_start = next_time(sample, &clock);
        }
        call.stop = pick(sample, 0, 5) ? stop : NONE;
        call.mark = pick(sample, 0, 3) ? MARK_NONE : pick(sample, 0, 1) ? MARK_DONE : MARK_FAILED;
        call.arrival = next_time(sample, &clock);
        call.departure = next_time(sample, &clock);
        timetable->calls[timetable->count++] = call;
    }
    return now;
}

/* Returns the number of stops that are done. */
static int check_done(const Problem *problem, const Plan *plan, const Call *told, int count, double now)
{
    Pricer *pricer = pricer_new(problem);
    int *route_of = plan_route_of_stops(problem, plan), done = 0;
    for (const Call *call = told; call < told + count; call++) {
        if (call->stop == NONE || call->mark != MARK_DONE || problem->stops[call->stop].bad_position)
            continue;
        assert_int_not_equal(route_of[call->stop], NONE);
        const Route *route = &plan->routes[route_of[call->stop]];
        int begun = MIN(problem->vehicles[route->vehicle].begun.count, route->count);
        Evaluation evaluation = route_evaluate(pricer, route->vehicle, route->visits,
                                               begun - (route->visits[begun - 1] == RELOAD));
        assert_int_equal(evaluation.price.broken, 0);
        const Step *step = evaluation.steps;
        while (step < evaluation.steps + evaluation.step_count - 1 && step->visit != call->stop)
            step++;
        assert_int_equal(step->visit, call->stop);
        assert_true(step->departure <= now + 1e-2);
        done++;
    }
    free(route_of);
    pricer_free(pricer);
    return done;
}

TEST(whatever_the_times_a_stop_that_is_done_is_in_the_past)
{
    int done = 0;
    EACH_SEED(seed, 3000)
    {
        Sample sample;
        sample_draw(&sample, current_seed = seed, 6, 2);
        Call told[SAMPLE_VISITS];
        Timetable timetable = {NEW(Call, SAMPLE_VISITS), .precision = 1e-3};
        PUSH(timetable.formers, (Former){"gone", 0});
        double now = draw_calls(&sample, &timetable);
        int count = timetable.count;
        COPY(told, timetable.calls, count);
        Plan plan = {0};
        Error error = {0};
        if (freeze(&sample.problem, &timetable, now, &plan, &error)) {
            assert_true(plan_check_shape(&sample.problem, &plan, &error));
            done += check_done(&sample.problem, &plan, told, count, now);
        } else {
            assert_non_null(strstr(error.message, "unreachable"));
        }
        timetable_free(&timetable);
        plan_free(&plan);
        problem_free(&sample.problem);
    }
    current_seed = 0;
    assert_true(done > 500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_past_is_legal_and_stays_as_it_was),
        cmocka_unit_test(whatever_the_times_a_stop_that_is_done_is_in_the_past)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    if (current_seed)
        print_error("again with FIRST_SEED=%d PROBLEMS=1\n", current_seed);
    return failures;
}
