/* What vehicles count for while the search is hot. */
#include "generate/generate.h"
#include "solving.h"

enum { STOPS = 400, VAN = 0, TRUCK = 1 };

/* What the truck counts for, over what the van does, where a truck's kilometre has this price. */
static double truck_over_van(double price, double thrift)
{
    Problem problem = {0};
    Error error = {0};
    Arena arena = {0};
    Recipe recipe = {RECIPE_DAY, 1, STOPS, .objective = NONE, .rules = WITH_FLEET};
    assert_done(generate_problem(&recipe, &problem, &error), error);
    problem.types[TRUCK].rates[TERM_DISTANCE] = price / 1000;
    assert_done(problem_finish(&problem, &error), error);
    Solving solving = solving_open(&problem, (Plan){0});
    int numbers[STOPS];
    for (int i = 0; i < STOPS; i++)
        numbers[i] = i;
    Neighbourhood all = {
        .vehicles = numbers, .vehicle_count = problem.vehicle_count, .stops = numbers, .stop_count = STOPS};
    Subproblem sub = subproblem_new(&arena, &problem, &solving.plan, &all,
                                    (Aim){.makespan = ENDLESS, .thrift = thrift}, false);
    double fixed[] = {0, 0, 0};
    for (const Van *van = sub.vans; van < sub.vans + sub.van_count; van++)
        fixed[problem.vehicles[van->vehicle].type] = van->fixed;
    arena_free(&arena);
    plan_free(&solving.plan);
    plan_free(&solving.best);
    problem_free(&problem);
    return fixed[TRUCK] / fixed[VAN];
}

TEST(a_hot_search_favours_the_vehicle_that_serves_a_stop_for_less)
{
    double plain = 70.0 / 45;
    assert_true(fabs(truck_over_van(0.1, 0) - plain) < 1e-6);
    assert_true(truck_over_van(0.1, 1) < 0.8 * plain);
    assert_true(truck_over_van(5, 1) > 1.2 * plain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hot_search_favours_the_vehicle_that_serves_a_stop_for_less),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
