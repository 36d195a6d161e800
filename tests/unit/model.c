/* Schedules and distances worked by hand. */
#include <stdlib.h>

#include "model/geometry.h"
#include "model/matrix.h"
#include "street.h"

static Street street;
static Pricer *pricer;

static int open_street(void **state __attribute__((unused)))
{
    street_open(&street);
    return 0;
}

static int close_street(void **state __attribute__((unused)))
{
    pricer_free(pricer);
    pricer = NULL;
    problem_free(&street.problem);
    return 0;
}

static Evaluation evaluate(Route route)
{
    pricer_free(pricer);
    pricer = pricer_new(street_finish(&street));
    return route_evaluate(pricer, route.vehicle, route.visits, route.count);
}

TEST(a_driver_leaves_just_in_time_or_if_unpaid_and_asked_at_once)
{
    street_window(&street, 0, 100, 200);
    assert_near(evaluate(ROUTE(0, 0)).steps[0].departure, 90);
    street.problem.leave_early = true;
    assert_near(evaluate(ROUTE(0, 0)).steps[0].departure, 0);
    street.van.rates[TERM_PAID] = 2;
    Evaluation evaluation = evaluate(ROUTE(0, 0));
    assert_near(evaluation.steps[0].departure, 90);
    assert_near(evaluation.cost, 20 + 2 * 20);
}

TEST(waiting_is_paid_on_top_until_lateness_is_cheaper)
{
    street_window(&street, 0, 10, 15);
    street_window(&street, 1, 100, 200);
    street.van.rates[TERM_PAID] = 2;
    street.van.rates[TERM_WAITING] = 1;
    street.stops[0].late_cost = 3.5;
    assert_near(evaluate(ROUTE(0, 0, 1)).cost, 40 + 2 * 115 + 1 * 75); /* leaves at 5 */
    street.stops[0].late_cost = 2.5;
    assert_near(evaluate(ROUTE(0, 0, 1)).cost, 40 + 2 * 40 + 2.5 * 75); /* leaves at 80 */
}

TEST(lateness_counts_from_the_last_window_and_carries_on)
{
    street_window(&street, 3, 0, 5);
    street_window(&street, 3, 20, 30);
    street_window(&street, 2, 0, 45);
    street.stops[3].service = 7;
    street.stops[3].late_cost = street.stops[2].late_cost = 1;
    assert_near(evaluate(ROUTE(0, 3, 2)).terms[TERM_LATENESS], (40 - 30) + (57 - 45));
    street.stops[2].late_cost = HARD;
    Evaluation evaluation = evaluate(ROUTE(0, 3, 2));
    assert_int_equal(evaluation.price.broken, 1U << RULE_WINDOW);
    assert_int_equal(evaluation.breaches[RULE_WINDOW].stop, 2);
    assert_near(evaluation.breaches[RULE_WINDOW].excess, 12);
}

TEST(a_later_window_can_make_the_day_short_enough)
{
    street_window(&street, 0, 10, 20);
    street_window(&street, 0, 180, 190);
    street_window(&street, 1, 200, 210);
    street.van.max_duration = 45;
    street.problem.leave_early = true;
    Evaluation evaluation = evaluate(ROUTE(0, 0, 1));
    assert_int_equal(evaluation.price.broken, 0);
    assert_near(evaluation.steps[0].departure, 175);
}

TEST(overtime_is_the_larger_of_the_two_and_not_their_sum)
{
    street.van.shift_end = 70;
    street.van.max_duration = 50;
    assert_near(evaluate(ROUTE(0, 3)).breaches[RULE_SHIFT].excess, 30);
    street.van.rates[TERM_OVERTIME] = 2;
    assert_near(evaluate(ROUTE(0, 3)).cost, 80 + 2 * 30);
    street.van.max_overtime = 20;
    assert_near(evaluate(ROUTE(0, 3)).breaches[RULE_SHIFT].excess, 10);
}

TEST(a_second_trip_waits_for_its_goods_after_reloading)
{
    street.van.max_trips = 2;
    street.van.reload_time = 5;
    street.van.capacity[0] = 1;
    street.stops[0].release = 3;
    street.stops[1].release = 60;
    street.problem.leave_early = true;
    Evaluation evaluation = evaluate(ROUTE(0, 0, RELOAD, 1));
    assert_int_equal(evaluation.price.broken, 0);
    assert_near(evaluation.steps[0].departure, 3);
    assert_near(evaluation.steps[2].wait, 60 - (23 + 5));
    assert_int_equal(evaluation.steps[3].trip, 1);
    assert_near(evaluation.steps[4].arrival, 100);
    assert_int_equal(evaluate(ROUTE(0, 0, RELOAD, 1, RELOAD, 2)).price.broken, 1U << RULE_TRIPS);
}

TEST(a_pickup_needs_the_room_that_deliveries_free)
{
    street.van.capacity[0] = 5;
    street.deliveries[0] = 4;
    street.pickups[1] = 5;
    Evaluation evaluation = evaluate(ROUTE(0, 0, 1));
    assert_int_equal(evaluation.price.broken, 0);
    for (int i = 0; i < 4; i++)
        assert_near(evaluation.steps[i].load[0], ((int[]){5, 1, 5, 5})[i]);
    assert_near(evaluate(ROUTE(0, 1, 0)).breaches[RULE_CAPACITY].excess, 4);
    street.van.overload_cost[0] = 3;
    assert_near(evaluate(ROUTE(0, 1, 0)).cost, 40 + 3 * 4);
}

/* Each limit is what a person gets by adding decimals, and the sum of the doubles may exceed it. */
TEST(decimals_that_fit_exactly_are_accepted)
{
    for (int a = 1; a < 60; a++)
        for (int b = 1; b < 400; b += 13) {
            street.deliveries[0] = a / 100.0;
            street.deliveries[1] = b / 100.0;
            street.van.capacity[0] = (a + b) / 100.0;
            street.places[1].x = a / 10.0 * 1000;
            street.places[2].x = (a + b) / 10.0 * 1000;
            street.van.max_distance = 2 * (a + b) / 10.0 * 1000;
            street.van.pace = 3.6 / 40;
            street.van.shift_end = street.van.max_duration = 2 * (a + b) / 400.0 * 3600;
            unsigned broken = evaluate(ROUTE(0, 0, 1)).price.broken;
            if (broken)
                fail_msg("%d and %d break the rule of %s", a, b, RULE_NAMES[__builtin_ctz(broken)]);
        }
}

TEST(the_same_holds_for_a_problem_of_any_size)
{
    for (int power = -6; power <= 9; power++)
        for (int tenths = 1; tenths < 100; tenths++) {
            double unit = pow(10, power);
            for (int i = 0; i < STREET_STOPS; i++)
                street.places[i + 1].x = (i + 1) * tenths * unit / 10;
            street.van.max_distance = street.van.max_driving = street.van.shift_end = 8 * tenths * unit / 10;
            Evaluation evaluation = evaluate(ROUTE(0, 0, 1, 2, 3));
            if (evaluation.price.broken)
                fail_msg("%de%d breaks the rule of %s", tenths, power - 1,
                         RULE_NAMES[__builtin_ctz(evaluation.price.broken)]);
            assert_near(evaluation.cost / unit / tenths, 0.8);
        }
}

TEST(plans_rank_by_priority_then_required_stops_then_makespan_then_cost)
{
    Score ranked[] = {{.duration = 9}, {.cost = 1}, {.makespan = 1}, {.missing = 1}, {.priority = 1}};
    for (int i = 1; i < COUNT_OF(ranked); i++)
        assert_true(score_compare(ranked[i - 1], ranked[i]) < 0);
    street.stops[1].unplanned_cost = 7;
    street.stops[2].priority = 5;
    Plan plan = {.routes = &ROUTE(0, 0), .route_count = 1};
    Score score;
    assert_true(plan_score(street_finish(&street), &plan, &score, &(Error){0}));
    assert_true(score.priority == 5 && score.missing == 2 && score.makespan == 0);
    assert_near((double)score.cost / street.problem.exact->scales.cost, 20 + 7);
    street.problem.objective = OBJECTIVE_MAKESPAN;
    assert_true(plan_score(street_finish(&street), &plan, &score, &(Error){0}));
    assert_int_equal(score.missing, 3);
    assert_near((double)score.makespan / street.problem.exact->scales.time, 20);
}

static double between(int geometry, int rounding, Place a, Place b)
{
    Problem problem = {.geometry = geometry, .rounding = rounding, .stretch = 1};
    a = geometry_point(geometry, a);
    b = geometry_point(geometry, b);
    return geometry_distance(&problem, &a, &b);
}

TEST(distances_follow_their_definitions)
{
    Place origin = {0}, corner = {2, 3, 0};
    assert_near(between(GEOMETRY_EUCLID, ROUNDING_EXACT, origin, corner), sqrt(13));
    assert_near(between(GEOMETRY_EUCLID, ROUNDING_NINT, origin, corner), 4);
    assert_near(between(GEOMETRY_EUCLID, ROUNDING_DIMACS, origin, corner), 3.6);
    assert_near(between(GEOMETRY_EUCLID, ROUNDING_CEIL, origin, (Place){1, 1, 0}), 2);
    assert_near(between(GEOMETRY_MAXIMUM, ROUNDING_EXACT, origin, corner), 3);
    assert_near(between(GEOMETRY_ATT, ROUNDING_EXACT, origin, corner), 2);
    double degree = EARTH_RADIUS * M_PI / 180;
    assert_near(between(GEOMETRY_GLOBE, 0, (Place){179.5, 0, 0}, (Place){-179.5, 0, 0}), degree);
    assert_near(between(GEOMETRY_GLOBE, 0, (Place){10, 80, 0}, (Place){-170, 70, 0}), 30 * degree);
}

TEST(a_matrix_keeps_its_decimals_until_a_large_value_needs_the_room)
{
    Matrix matrix = matrix_new(2);
    double values[] = {7e5, 0.125, INFINITY, 3e7};
    for (size_t at = 0; at < 3; at++)
        matrix_set(&matrix, at, values[at]);
    assert_true(matrix_get(&matrix, 0) == 7e5 && matrix_get(&matrix, 1) == 0.125);
    matrix_set(&matrix, 3, values[3]);
    assert_true(matrix_get(&matrix, 0) == 7e5 && matrix_get(&matrix, 1) == 0.13);
    assert_true(isinf(matrix_get(&matrix, 2)) && matrix_get(&matrix, 3) == 3e7);
    assert_true(matrix_finish(&matrix, 2));
    free(matrix.cells);
}

TEST(a_stand_in_for_no_way_does_not_round_a_matrix_off)
{
    static const double CASES[][2][4] = {
        {{1e12, 7, 1e12, 1234}, {INFINITY, 7, INFINITY, 1234}},
        {{0, 4294967295, 13, 7}, {0, INFINITY, 13, 7}},
        {{0.25, 999999999, 3, 7}, {0.25, INFINITY, 3, 7}},
        {{1, 999999999, 3, 7}, {1, 999999999, 3, 7}},
        {{0, 1e12, 1e12, 0}, {0, 1e12, 1e12, 0}},
        {{5e9, 2e8, 6e9, 0}, {5e9, 2e8, 6e9, 0}},
        {{0, 5e9, 6e9, 0}, {0, 5e9, 6e9, 0}},
        {{0.125, 4e6, 4.4e6, 0}, {0.13, 4e6, 4.4e6, 0}},
        {{1e12, 0.25, 999999999, 7}, {INFINITY, 0.25, INFINITY, 7}},
        {{7, 4294967295, 9999999999, 13}, {7, INFINITY, INFINITY, 13}},
        {{2e6, 1e12, 0.5, 0}, {2e6, INFINITY, 0.5, 0}},
    };
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        Matrix matrix = matrix_new(2);
        for (size_t at = 0; at < 4; at++)
            matrix_set(&matrix, at, CASES[i][0][at]);
        matrix_finish(&matrix, 2);
        for (size_t at = 0; at < 4; at++)
            assert_true(matrix_get(&matrix, at) == CASES[i][1][at]);
        free(matrix.cells);
    }
}

TEST(a_stand_in_may_come_after_many_large_entries)
{
    double values[] = {0, 2e6, 3e6, 4e6, 5e6, 1e12, 123, 2000456, 0};
    Matrix matrix = matrix_new(3);
    for (size_t at = 0; at < 9; at++)
        matrix_set(&matrix, at, values[at]);
    matrix_finish(&matrix, 3);
    for (size_t at = 0; at < 9; at++)
        assert_true(matrix_get(&matrix, at) == (at == 5 ? INFINITY : values[at]));
    free(matrix.cells);
}

TEST(values_out_of_range_are_refused_with_their_stop)
{
    double values[] = {NAN, -1, INFINITY, 2 * MAX_MAGNITUDE};
    for (int i = 0; i < COUNT_OF(values); i++) {
        Error error = {0};
        street.stops[2].service = values[i];
        assert_false(problem_finish(&street.problem, &error));
        assert_refused(error, "stop c");
    }
}

#define ON_STREET(test) cmocka_unit_test_setup_teardown(test, open_street, close_street)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_STREET(a_driver_leaves_just_in_time_or_if_unpaid_and_asked_at_once),
        ON_STREET(waiting_is_paid_on_top_until_lateness_is_cheaper),
        ON_STREET(lateness_counts_from_the_last_window_and_carries_on),
        ON_STREET(a_later_window_can_make_the_day_short_enough),
        ON_STREET(overtime_is_the_larger_of_the_two_and_not_their_sum),
        ON_STREET(a_second_trip_waits_for_its_goods_after_reloading),
        ON_STREET(a_pickup_needs_the_room_that_deliveries_free),
        ON_STREET(decimals_that_fit_exactly_are_accepted),
        ON_STREET(the_same_holds_for_a_problem_of_any_size),
        ON_STREET(plans_rank_by_priority_then_required_stops_then_makespan_then_cost),
        ON_STREET(distances_follow_their_definitions),
        ON_STREET(a_matrix_keeps_its_decimals_until_a_large_value_needs_the_room),
        cmocka_unit_test(a_stand_in_for_no_way_does_not_round_a_matrix_off),
        cmocka_unit_test(a_stand_in_may_come_after_many_large_entries),
        ON_STREET(values_out_of_range_are_refused_with_their_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
