/* --now on random routes under random mixes of all rules. */
#define SAMPLE_TRADES ALL_TRADES
#include "model/freeze/freeze.h"
#include <string.h>

#include "check.h"
#include "solving.h"

static int current_seed;

typedef struct {
    int excused, kept, continued, parcels, breaks, sites;
} Coverage;

static bool is_begun(const Problem *problem, int vehicle, int stop)
{
    Span begun = problem->vehicles[vehicle].begun;
    for (int i = 0; i < begun.count; i++)
        if (problem->begun[begun.first + i] == stop)
            return true;
    return false;
}

/* What the vehicle has begun, and then the deliveries of what it has picked up, in the route's order. */
static int list_bound(const Problem *problem, const Route *route, int visits[2 * SAMPLE_VISITS])
{
    int count = MIN(problem->vehicles[route->vehicle].begun.count, route->count), begun = count;
    COPY(visits, route->visits, count);
    for (const Visit *visit = route->visits + begun; visit < route->visits + route->count; visit++)
        if (is_stop(*visit) && is_begun(problem, route->vehicle, problem->stops[*visit].partner) &&
            problem->stops[*visit].kind == STOP_DELIVERY)
            visits[count++] = *visit;
    return count - (count && !is_stop(visits[count - 1]));
}

/* What the vehicle has begun, and then some of the other stops. */
static int continue_randomly(Sample *sample, int vehicle, int visits[2 * SAMPLE_VISITS])
{
    const Problem *problem = &sample->problem;
    Span begun = problem->vehicles[vehicle].begun;
    int more[SAMPLE_VISITS], count = begun.count;
    COPY(visits, problem->begun + begun.first, count);
    if (count && !is_stop(visits[count - 1]))
        visits[count - 1] = sample_reload(sample);
    for (int i = 0, drawn = sample_visits(sample, 0, problem->stop_count, more); i < drawn; i++)
        if (is_stop(more[i]) ? !is_begun(problem, 0, more[i]) : count && is_stop(visits[count - 1]))
            visits[count++] = more[i];
    return count - (count && !is_stop(visits[count - 1]));
}

static double start_of(const Step *pause)
{
    return pause->departure - pause->service;
}

/* The breaks that begin before now are those that did, and none of the type's is taken twice. */
static void check_breaks(const Problem *problem, const Evaluation *after, const Evaluation *before,
                         double now, Coverage *coverage)
{
    for (int i = 0; i < MAX(after->break_count, before->break_count); i++) {
        bool was = i < before->break_count && start_of(&before->breaks[i]) < now - 1e-2,
             is = i < after->break_count && start_of(&after->breaks[i]) < now - 1e-2;
        assert_int_equal(is, was);
        if (was)
            assert_near(after->breaks[i].departure, before->breaks[i].departure);
        coverage->breaks += was;
    }
    for (const Step *one = after->breaks; one < after->breaks + after->break_count; one++)
        for (const Step *other = after->breaks; other < one; other++)
            if (one->pause != NONE && other->pause != NONE && *problem->breaks[one->pause].id)
                assert_string_not_equal(problem->breaks[one->pause].id, problem->breaks[other->pause].id);
}

/* No route that keeps the rules changes the past, or sets out for a new stop in it. */
static void check_futures(Sample *sample, Pricer *pricer, double now, const Evaluation *before,
                          Coverage *coverage)
{
    const Problem *problem = &sample->problem;
    const Step *past = before->steps;
    for (int attempt = 0; attempt < 20; attempt++) {
        int vehicle = attempt % problem->vehicle_count, visits[2 * SAMPLE_VISITS];
        int count = continue_randomly(sample, vehicle, visits),
            begun = problem->vehicles[vehicle].begun.count;
        Evaluation evaluation = route_evaluate(pricer, vehicle, visits, count);
        if (evaluation.price.broken || !count)
            continue;
        for (int i = 0; i < count; i++) {
            const Step *step = &evaluation.steps[i + 1];
            if (i < begun && is_stop(visits[i]) && (past[i].departure < now || !before->break_count))
                assert_near(step->departure, past[i + 1].departure);
            else if (i >= begun && is_stop(visits[i]))
                assert_true(step[-1].departure >= now - 1e-6);
            if (i < begun && (past[i + 1].site != NONE || step->site != NONE) && past[i].departure < now) {
                assert_int_equal(step->place, past[i + 1].place);
                coverage->sites++;
            }
            coverage->continued += begun && i >= begun;
            coverage->parcels += i >= begun && is_stop(visits[i]) && problem->stops[visits[i]].aboard &&
                                 problem->stops[visits[i]].partner != NONE;
        }
        if (begun && !before->price.broken)
            check_breaks(problem, &evaluation, before, now, coverage);
    }
}

/* Of vehicle 0, without times. */
static Timetable list_calls(const Step *steps, int count)
{
    Timetable timetable = {NEW(Call, count), .precision = 1e-3};
    Call call = CALL_DEFAULTS;
    call.vehicle = 0;
    for (const Step *step = steps + 1; step <= steps + count; step++) {
        call.stop = step->visit;
        call.trip = step->trip;
        if (step->kind == STEP_STOP)
            timetable.calls[timetable.count++] = call;
        else
            call.reload = reload_at_site(step->site);
    }
    return timetable;
}

static void check_freezing(Sample *sample, Coverage *coverage)
{
    Problem *problem = &sample->problem;
    int visits[2 * SAMPLE_VISITS], count = sample_visits(sample, 0, problem->stop_count, visits);
    Pricer *pricer = pricer_new(problem), *first_pricer = pricer_new(problem);
    Evaluation before = route_evaluate(first_pricer, 0, visits, count);
    bool whole = !(before.price.broken >> RULE_PAIR & 1) && !repeats_a_group(problem, visits, count);
    for (const Step *step = before.steps; step < before.steps + before.step_count; step++)
        whole &= step->kind != STEP_RELOAD || step->place != NONE; /* or freezing gives it one */
    double now = before.steps[pick(sample, 0, before.step_count - 1)].departure + minutes(sample, 0, 3);
    Error error = {0};
    Plan plan = {0};
    Timetable timetable = list_calls(before.steps, count);
    if (!freeze(problem, &timetable, now, &plan, &error)) {
        assert_done(strstr(error.message, "unreachable"), error);
        assert_true(!whole || before.price.broken >> RULE_UNREACHABLE & 1);
    } else if (plan.route_count) {
        const Route *route = plan.routes;
        assert_int_equal(route_price(pricer, 0, visits, list_bound(problem, route, visits)).broken, 0);
        Evaluation after = route_evaluate(pricer, 0, route->visits, route->count);
        if (whole && !before.price.broken) {
            assert_int_equal(after.price.broken, 0);
            assert_near(after.cost, before.cost);
            coverage->kept++;
        }
        coverage->excused += before.price.broken && !after.price.broken;
        if (whole) {
            assert_int_equal(problem->vehicles[0].begun.count > 0, before.steps[0].departure < now);
            check_futures(sample, pricer, now, &before, coverage);
        }
    }
    timetable_free(&timetable);
    pricer_free(pricer);
    pricer_free(first_pricer);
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
    assert_true(coverage.parcels > 50 && coverage.breaks > 200 && coverage.sites > 50);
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
    double clock = sample->dawn + problem->stop_count * (problem_type(problem, 0)->reload_time +
                                                         4 * sample->minute); /* room to hurry */
    double now = clock + minutes(sample, 0, 150);
    for (int stop = 0; stop < problem->stop_count; stop++) {
        if (stop == 0 || (problem_type(problem, 0)->max_trips > 1 && pick(sample, 0, 3) == 0)) {
            call.trip++;
            call.trip_start = next_time(sample, &clock);
            call.reload = sample_reload(sample);
        }
        if (has(sample, HAS_BREAKS) && pick(sample, 0, 2) == 0) {
            Call *pause = &timetable->calls[timetable->count++];
            *pause =
                (Call){call.vehicle, NONE, call.trip, RELOAD, .break_id = "", .trip_start = NAN, .back = NAN};
            pause->arrival = next_time(sample, &clock);
            pause->departure = next_time(sample, &clock);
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
        if (call->stop == NONE || call->mark != MARK_DONE || problem->stops[call->stop].bad_position ||
            problem->stops[call->stop].kind != STOP_JOB)
            continue;
        assert_int_not_equal(route_of[call->stop], NONE);
        const Route *route = &plan->routes[route_of[call->stop]];
        int visits[2 * SAMPLE_VISITS];
        Evaluation evaluation =
            route_evaluate(pricer, route->vehicle, visits, list_bound(problem, route, visits));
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
            Solving solving = solving_open(&sample.problem, plan_clone(&plan));
            solving_run(&solving, 1, 0, 1);
            solving_free(&solving);
        } else {
            assert_done(strstr(error.message, "unreachable"), error);
        }
        timetable_free(&timetable);
        plan_free(&plan);
        problem_free(&sample.problem);
    }
    current_seed = 0;
    assert_true(done > 500);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_past_is_legal_and_stays_as_it_was),
        cmocka_unit_test(whatever_the_times_a_stop_that_is_done_is_in_the_past)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    if (current_seed)
        print_error("again with FIRST_SEED=%d PROBLEMS=1\n", current_seed);
    return failures;
}
