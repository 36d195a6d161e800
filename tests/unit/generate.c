/* The generator's problems have the rules and sizes that were asked for. */
#include "generate/generate.h"

#include "check.h"
#include "model/request.h"
#include "model/route.h"

static Problem day(const char *rules, int stops, int vehicles)
{
    Recipe recipe = {.seed = 1, .stops = stops, .vehicles = vehicles, .objective = NONE};
    Problem problem = {0};
    assert_true(generate_parse_rules(rules, &recipe.rules, &(Error){0}));
    assert_true(generate_problem(&recipe, &problem, &(Error){0}));
    return problem;
}

static void assert_uses(const char *rules, Uses expected)
{
    Problem problem = day(rules, 300, 0);
    assert_memory_equal(&problem.exact->uses, &expected, sizeof expected);
    problem_free(&problem);
}

TEST(a_day_uses_the_chosen_rules_and_no_others)
{
    assert_uses("capacity", (Uses){0});
    assert_uses("windows", (Uses){.windows = true});
    assert_uses("soft, several", (Uses){.windows = true, .more_windows = true, .lateness = true});
    assert_uses("trips", (Uses){.windows = true, .trips = true, .releases = true});
    assert_uses("overtime",
                (Uses){.windows = true, .durations = true, .duration_limits = true, .overtime = true});
    assert_uses("pickups,overload,paid", (Uses){.pickups = true, .overload = true, .durations = true});
    assert_uses("skills,limits", (Uses){.matching = true, .limits = true, .stop_limits = true});
    assert_uses("pins,optional,priorities",
                (Uses){.matching = true, .optional_stops = true, .priorities = true});
    assert_uses("pairs,setup", (Uses){.pickups = true, .pairs = true, .setups = true});
    assert_uses("groups,deliveries-first", (Uses){.pickups = true, .groups = true, .deliveries_first = true});
    assert_uses("sites", (Uses){.pickups = true, .trips = true, .sites = true, .unloading = true});
    assert_uses("days", (Uses){.windows = true});
}

TEST(rules_do_not_move_the_stops)
{
    Problem plain = day("capacity", 100, 0), full = day("all", 100, 0);
    for (int i = 0; i < 100; i++) {
        assert_near(plain.places[plain.stops[i].place].x, full.places[full.stops[i].place].x);
        assert_near(plain.stops[i].service, full.stops[i].service);
    }
    problem_free(&plain);
    problem_free(&full);
}

TEST(a_given_fleet_size_is_exact)
{
    for (int vehicles = 1; vehicles < 40; vehicles++) {
        Problem problem = day("all", 77, vehicles);
        assert_int_equal(problem.vehicle_count, vehicles);
        problem_free(&problem);
    }
}

static bool can_be_served(const Problem *problem, Pricer *pricer, int stop)
{
    int first = request_of(problem, stop), visits[] = {first, problem->stops[first].partner};
    for (int vehicle = 0; vehicle < problem->vehicle_count; vehicle++)
        if (!route_price(pricer, vehicle, visits, visits[1] == NONE ? 1 : 2).broken)
            return true;
    return false;
}

TEST(every_stop_of_every_recipe_can_be_served)
{
    for (int seed = 0; seed < 200; seed++) {
        Recipe recipe = {.kind = seed % 6,
                         .seed = seed,
                         .stops = 1 + seed * seed % 500,
                         .objective = NONE,
                         .rules = WITH_RANDOM | (seed % 12 < 6 ? WITH_RANDOM_TRADES : 0) |
                                  (seed % 30 == 5 ? WITH_ROADS : 0)};
        Problem problem = {0};
        assert_true(generate_problem(&recipe, &problem, &(Error){0}));
        assert_int_equal(problem.stop_count, recipe.stops);
        assert_int_equal(problem.objective == OBJECTIVE_MAKESPAN,
                         recipe.kind >= RECIPE_MTSP && recipe.kind != RECIPE_VARIANT);
        Pricer *pricer = pricer_new(&problem);
        for (int stop = 0; stop < problem.stop_count; stop++)
            assert_true(can_be_served(&problem, pricer, stop));
        pricer_free(pricer);
        problem_free(&problem);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_day_uses_the_chosen_rules_and_no_others),
        cmocka_unit_test(rules_do_not_move_the_stops),
        cmocka_unit_test(a_given_fleet_size_is_exact),
        cmocka_unit_test(every_stop_of_every_recipe_can_be_served),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
