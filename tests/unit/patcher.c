/* The patcher against honest and lying patches. Red serves a and b, green serves c, and d is unplanned. */
#include "model/patcher.h"

#include "street.h"

static Street street;
static Patcher patcher;

static int open_patcher(void **state __attribute__((unused)))
{
    street_open(&street);
    street.van.capacity[0] = 3;
    street.van.max_trips = 2;
    street.stops[3].unplanned_cost = 50;
    Plan plan = {.routes = (Route[]){ROUTE(0, 0, 1), ROUTE(1, 2)}, .route_count = 2, .round = 4};
    return !patcher_open(&patcher, street_finish(&street), &plan, &(Error){0});
}

/* Whatever a test did, the score that the patcher has kept up must be that of its plan. */
static int close_patcher(void **state __attribute__((unused)))
{
    Plan plan = patcher_close(&patcher);
    Error error = {0};
    Score score;
    bool ok = plan_check_shape(&street.problem, &plan, &error) &&
              plan_score(&street.problem, &plan, &score, &error) &&
              score_compare(score, patcher.score) == 0 && plan.round == 5;
    plan_free(&plan);
    problem_free(&street.problem);
    return !ok;
}

#define PATCH(...)                             \
    ((Patch){.round = 4,                       \
             .cost = UNPRICED,                 \
             .routes = (Route[]){__VA_ARGS__}, \
             .route_count = COUNT_OF(((Route[]){__VA_ARGS__}))})

static Patch dropping(Patch patch, int stop)
{
    static int dropped;
    dropped = stop;
    patch.dropped = &dropped;
    patch.dropped_count = 1;
    return patch;
}

static double cost_after(Patch patch, bool anneal)
{
    assert_true(patcher_apply(&patcher, &patch, anneal, &(Error){0}));
    return (double)patcher.score.cost / street.problem.exact->scales.cost;
}

static void assert_lie(Patch patch, const char *words)
{
    Error reason = {0};
    Score before = patcher.score;
    assert_false(patcher_apply(&patcher, &patch, true, &reason));
    assert_refused(reason, words);
    assert_int_equal(score_compare(before, patcher.score), 0);
}

TEST(an_improvement_can_free_one_vehicle_and_use_another)
{
    assert_near(cost_after(PATCH({.vehicle = 0}, ROUTE(1, 0), ROUTE(2, 1, 2, 3)), false), 20 + 80);
}

TEST(a_worse_patch_is_kept_only_while_annealing)
{
    assert_near(cost_after(PATCH(ROUTE(0, 0, RELOAD, 1)), false), 40 + 60 + 50);
    assert_near(cost_after(PATCH(ROUTE(0, 0, RELOAD, 1)), true), 60 + 60 + 50);
}

TEST(annealing_never_gives_up_a_required_stop)
{
    assert_near(cost_after(dropping(PATCH(ROUTE(0, 0)), 1), true), 150);
    assert_int_equal(patcher.score.missing, 0);
}

TEST(lies_about_stops_are_refused)
{
    assert_lie(PATCH(ROUTE(0, 0)), "loses stop b");
    assert_lie(PATCH(ROUTE(0, 0, 1, 0)), "repeats stop a");
    assert_lie(PATCH(ROUTE(0, 0, 1, 2)), "repeats stop c");
    assert_lie(PATCH(ROUTE(1, 2, 3), ROUTE(2, 3)), "repeats stop d");
    assert_lie(dropping(PATCH(ROUTE(0, 0, 1)), 1), "stop b");
    assert_lie(dropping(PATCH(ROUTE(0, 0, 1)), 2), "stop c");
    assert_lie(dropping(PATCH(ROUTE(0, 0, 1)), 3), "on no route");
    assert_lie(dropping(PATCH(ROUTE(0, 0, 1)), INT_MAX), "on no route");
    assert_lie(PATCH(ROUTE(0, 0, 1, 4)), "no stop number 4");
    assert_lie(PATCH(ROUTE(0, 0, 1, -2)), "no stop number -2");
    assert_near(cost_after(PATCH(ROUTE(1, 2, 3)), false), 40 + 80);
}

TEST(lies_about_routes_are_refused)
{
    assert_lie(PATCH(ROUTE(3, 3)), "no vehicle number 3");
    assert_lie(PATCH(ROUTE(0, 0), ROUTE(0, 1)), "patched twice");
    assert_lie(PATCH(ROUTE(0, 0, 1, RELOAD)), "empty trip");
    assert_lie(PATCH(ROUTE(0, 0, 1, 2, 3), {.vehicle = 1}), "capacity");
    Patch patch = PATCH(ROUTE(1, 2, 3));
    patch.cost = exact_round(80 * street.problem.exact->scales.cost) - 1;
    assert_lie(patch, "its routes cost");
    patch.cost++;
    patch.round = 3;
    assert_lie(patch, "round 3");
    patch.round = 4;
    assert_near(cost_after(patch, false), 120);
}

TEST(a_patch_cannot_undo_an_earlier_one_of_its_round)
{
    assert_near(cost_after(PATCH(ROUTE(1, 2, 3)), false), 120);
    assert_lie(PATCH(ROUTE(1, 3, 2)), "patched twice");
    assert_lie(PATCH(ROUTE(0, 0, 1, 3)), "repeats stop d");
}

/* Opens the patcher again, once a test has changed the street. */
static void reopen(void)
{
    Plan plan = patcher_close(&patcher);
    plan.round = 4;
    assert_true(patcher_open(&patcher, street_finish(&street), &plan, &(Error){0}));
    plan_free(&plan);
}

TEST(a_pair_stays_whole_and_in_order)
{
    street.stops[0].kind = STOP_PICKUP;
    street.stops[1].kind = STOP_DELIVERY;
    street.stops[0].partner = 1;
    street.stops[1].partner = 0;
    street.problem.pickups[0] = street.deliveries[1];
    street.deliveries[0] = 0;
    reopen();
    const char *rule = RULE_NAMES[RULE_PAIR];
    assert_lie(PATCH(ROUTE(0, 1, 0)), rule);
    assert_lie(PATCH(ROUTE(0, 0, RELOAD, 1)), rule);
    assert_lie(PATCH(ROUTE(0, 0), ROUTE(1, 1, 2)), rule);
    assert_lie(dropping(PATCH(ROUTE(0, 0)), 1), rule);
    assert_lie(dropping(PATCH(ROUTE(0, 1)), 0), rule);
    assert_near(cost_after(PATCH({.vehicle = 0}, ROUTE(1, 0, 1, 2)), false), 60 + 50);
}

TEST(one_stop_of_a_group_takes_the_place_of_another)
{
    street.stops[2].group = street.stops[3].group = 0;
    reopen();
    assert_lie(PATCH(ROUTE(1, 2, 3)), "another of its group");
    assert_lie(PATCH(ROUTE(2, 3)), "another of its group");
    assert_near(cost_after(dropping(PATCH({.vehicle = 1}), 2), true), 40 + 60);
    assert_near(cost_after(dropping(PATCH(ROUTE(1, 3)), 2), true), 40 + 80);
    assert_int_equal(patcher.score.missing, 0);
    assert_lie(PATCH(ROUTE(2, 2)), "another of its group");
}

TEST(two_patches_cannot_both_serve_a_group)
{
    street.stops[2].group = street.stops[3].group = 0;
    patcher.plan.routes[1].count = 0;
    reopen();
    assert_int_equal(patcher.score.missing, 1);
    assert_lie(PATCH(ROUTE(1, 2), ROUTE(2, 3)), "another of its group");
    assert_near(cost_after(PATCH(ROUTE(2, 3)), false), 40 + 80);
    assert_lie(PATCH(ROUTE(1, 2)), "another of its group");
}

#define ON_PATCHER(test) cmocka_unit_test_setup_teardown(test, open_patcher, close_patcher)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_PATCHER(an_improvement_can_free_one_vehicle_and_use_another),
        ON_PATCHER(a_worse_patch_is_kept_only_while_annealing),
        ON_PATCHER(annealing_never_gives_up_a_required_stop),
        ON_PATCHER(lies_about_stops_are_refused),
        ON_PATCHER(lies_about_routes_are_refused),
        ON_PATCHER(a_patch_cannot_undo_an_earlier_one_of_its_round),
        ON_PATCHER(a_pair_stays_whole_and_in_order),
        ON_PATCHER(one_stop_of_a_group_takes_the_place_of_another),
        ON_PATCHER(two_patches_cannot_both_serve_a_group),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
