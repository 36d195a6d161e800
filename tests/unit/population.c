/* Children of two plans, and who stays in a population. */
#include "model/population.h"

#include "generate/generate.h"
#include "search/select/crossover.h"
#include "solving.h"

static Problem generated(int seed, int stops, int rules)
{
    Problem problem = {0};
    Error error = {0};
    assert_done(generate_problem(&(Recipe){RECIPE_DAY, seed, stops, .objective = NONE, .rules = rules},
                                 &problem, &error),
                error);
    return problem;
}

/* More rounds give a better plan. */
static Plan solved(const Problem *problem, int seed, int rounds)
{
    Solving solving = solving_open(problem, (Plan){.seed = seed});
    solving_run(&solving, rounds, 0, 2);
    plan_free(&solving.plan);
    return solving.best;
}

static bool has_route(const Problem *problem, const Plan *plan, const Route *route)
{
    const int *kind_of = problem->exact->kind_of;
    for (const Route *own = plan->routes; own < plan->routes + plan->route_count; own++)
        if (own->count == route->count && kind_of[own->vehicle] == kind_of[route->vehicle] &&
            !memcmp(own->visits, route->visits, (size_t)own->count * sizeof *own->visits))
            return true;
    return false;
}

static void assert_requests_are_whole(const Problem *problem, const Plan *plan)
{
    int *route_of = plan_route_of_stops(problem, plan);
    assert_int_equal(plan_second_option(problem, route_of), NONE);
    for (int stop = 0; stop < problem->stop_count; stop++)
        if (problem->stops[stop].partner != NONE)
            assert_int_equal(route_of[stop], route_of[problem->stops[stop].partner]);
    free(route_of);
}

TEST(a_child_has_routes_of_both_parents_under_any_rules)
{
    int mixed = 0;
    EACH_SEED(seed, 20)
    {
        Problem problem = generated(seed, 150, WITH_RANDOM | WITH_RANDOM_TRADES);
        Plan base = solved(&problem, 1, 1), donor = solved(&problem, 2, 1);
        Nearby nearby = nearby_new(&problem, NULL, problem.stop_count);
        for (int anchor = 0; anchor < problem.stop_count; anchor += 15) {
            Error error = {0};
            Plan child = crossover(&problem, &base, &donor, &nearby, anchor, 1 + anchor / 3);
            assert_done(plan_check_shape(&problem, &child, &error), error);
            assert_requests_are_whole(&problem, &child);
            int given = 0, kept = 0;
            for (const Route *route = child.routes; route < child.routes + child.route_count; route++) {
                given += has_route(&problem, &donor, route);
                kept += has_route(&problem, &base, route);
                assert_true(route->changed || has_route(&problem, &base, route));
            }
            assert_true(given > 0);
            mixed += kept > 0;
            plan_free(&child);
        }
        nearby_free(&nearby);
        plan_free(&base);
        plan_free(&donor);
        problem_free(&problem);
    }
    assert_true(setting("PROBLEMS", 0) || mixed > 50);
}

typedef struct {
    Problem problem;
    Plan plan;
    Score score;
    Error reason;
} Scene;

static bool offer(Scene *scene, const Plan *plan, int member)
{
    Patch patch = {.routes = plan->routes, .route_count = plan->route_count, .whole = true, .member = member};
    return population_admit(&scene->problem, &scene->plan, &scene->score, &patch, true, &scene->reason);
}

static Cost cost_of(Scene *scene, const Plan *plan)
{
    Score score;
    assert_done(plan_score(&scene->problem, plan, &score, &scene->reason), scene->reason);
    return score.cost;
}

TEST(a_child_replaces_the_worst_but_not_for_a_copy_of_a_better_one)
{
    Scene scene = {.problem = generated(1, 200, WITH_WINDOWS), .plan.progress = 0.5};
    Plan poor = solved(&scene.problem, 1, 0), fair = solved(&scene.problem, 2, 2),
         good = solved(&scene.problem, 3, 30);
    assert_true(offer(&scene, &poor, 0) && offer(&scene, &fair, 1) && offer(&scene, &poor, 2));
    assert_int_equal(population_size(&scene.plan), 3);
    assert_true(offer(&scene, &good, CHILD) && offer(&scene, &good, CHILD) && offer(&scene, &fair, CHILD));
    assert_int_equal(cost_of(&scene, &scene.plan), cost_of(&scene, &good));
    assert_int_equal(scene.score.cost, cost_of(&scene, &good));
    assert_int_equal(cost_of(&scene, population_member(&scene.plan, 1)) +
                         cost_of(&scene, population_member(&scene.plan, 2)),
                     cost_of(&scene, &fair) + cost_of(&scene, &poor));

    /* A score that a record claims does not make its plan the best. */
    scene.plan.others[0].score.cost = 0;
    assert_true(offer(&scene, &poor, CHILD));
    assert_int_equal(scene.score.cost, cost_of(&scene, &good));

    assert_false(offer(&scene, &good, 4));
    assert_refused(scene.reason, "no member number 4");
    scene.reason = (Error){0};
    good.routes[0].visits[0] = good.routes[1].visits[0];
    assert_false(offer(&scene, &good, CHILD));
    assert_refused(scene.reason, "visited twice");
    for (Plan *plans[] = {&poor, &fair, &good, &scene.plan, NULL}, **plan = plans; *plan; plan++)
        plan_free(*plan);
    problem_free(&scene.problem);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_child_has_routes_of_both_parents_under_any_rules),
        cmocka_unit_test(a_child_replaces_the_worst_but_not_for_a_copy_of_a_better_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
