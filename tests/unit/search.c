/* The search on random mixes of all rules, against the patcher, the simulation and exhaustive search. */
#define SAMPLE_TRADES ALL_TRADES
#include "exhaustive.h"
#include "generate/generate.h"
#include "simulation.h"
#include "solving.h"

static int current_seed;

static void replay_best(const Sample *sample, const Solving *solving)
{
    const Problem *problem = &sample->problem;
    double cost = 0, scale = problem->exact->scales.cost;
    int *route_of = plan_route_of_stops(problem, &solving->best), served[SAMPLE_STOPS] = {0};
    for (int stop = 0; stop < problem->stop_count; stop++) {
        int group = problem->stops[stop].kind == STOP_DELIVERY ? NONE : problem->stops[stop].group;
        assert_false(group != NONE && route_of[stop] != NONE && served[group]++);
        if (request_is_missed(problem, route_of, stop) && request_proxy(problem, stop) == stop)
            cost += score_unplanned_cost(problem, stop);
    }
    free(route_of);
    Pricer *pricer = pricer_new(problem);
    for (int r = 0; r < solving->best.route_count; r++) {
        const Route *route = &solving->best.routes[r];
        Evaluation evaluation = route_evaluate(pricer, route->vehicle, route->visits, route->count);
        Played day = replay(sample, route, &evaluation);
        assert_int_equal(day.broken, 0);
        cost += day.cost;
    }
    pricer_free(pricer);
    assert_true(fabs((double)solving->best_score.cost / scale - cost) < 1e-4);
}

/* Sites multiply the routes to try, and breaks the time that each takes. */
static void draw_tiny(Sample *sample, int seed)
{
    sample_draw(sample, seed, EXHAUSTIVE_STOPS, 3);
    if (!has(sample, HAS_SITES) && !has(sample, HAS_BREAKS) && !has(sample, HAS_RESTS))
        return;
    problem_free(&sample->problem);
    sample_draw(sample, seed, EXHAUSTIVE_STOPS - 2, 3);
}

TEST(small_plans_equal_the_simulation)
{
    EACH_SEED(seed, 100)
    {
        Sample sample;
        sample_draw(&sample, current_seed = seed, 30, 6);
        Solving solving = solving_open(&sample.problem, (Plan){.seed = seed});
        solving_run(&solving, 3, 0, 1);
        replay_best(&sample, &solving);
        assert_int_equal(solving.reruns, 0);
        solving_free(&solving);
        problem_free(&sample.problem);
    }
    current_seed = 0;
}

static bool reaches(const Problem *problem, int seed, int rounds, Score best)
{
    Solving solving = solving_open(problem, (Plan){.seed = seed});
    solving_run(&solving, rounds, 0, 0);
    Score found = solving.best_score;
    solving_free(&solving);
    /* Each route's cost is rounded, so equal plans can differ by a step a route. */
    if (llabs(found.cost - best.cost) <= problem->vehicle_count)
        found.cost = best.cost;
    found.duration = best.duration; /* see ties_go_to_the_plan_with_less_time_out */
    assert_true(score_compare(found, best) >= 0);
    return score_compare(found, best) == 0;
}

/* Nearly all need only a short run, so the long one is kept for those that do not. */
TEST(tiny_plans_equal_exhaustive_search)
{
    int problems = 0, slow = 0, missed = 0;
    EACH_SEED(seed, 100)
    {
        Sample sample;
        draw_tiny(&sample, current_seed = seed);
        Score best = exhaustive_score(&sample.problem);
        if (!reaches(&sample.problem, seed, 10, best)) {
            bool reached = reaches(&sample.problem, seed, 500, best);
            print_message("seed %d %s\n", seed, reached ? "needs the long run" : "is missed");
            slow++;
            missed += !reached;
        }
        problems++;
        problem_free(&sample.problem);
    }
    current_seed = 0;
    assert_int_equal(missed, 0);
    assert_true(slow <= 1 + problems / 30);
}

TEST(ties_go_to_the_plan_with_less_time_out)
{
    int ties = 0, lost = 0;
    EACH_SEED(seed, 200)
    {
        Sample sample;
        sample_draw(&sample, current_seed = seed, 5, 2);
        Score best = exhaustive_score(&sample.problem);
        Solving solving = solving_open(&sample.problem, (Plan){.seed = seed});
        solving_run(&solving, 10, 0, 0);
        ties += solving.best_score.cost == best.cost;
        lost += solving.best_score.cost == best.cost && solving.best_score.duration > best.duration;
        solving_free(&solving);
        problem_free(&sample.problem);
    }
    current_seed = 0;
    assert_true(ties > 150 && lost <= ties / 100);
}

/* Under AddressSanitizer, an array that is sized by the wrong count shows here. */
TEST(extreme_shapes_stay_legal)
{
    static const Shape SHAPES[] = {
        {14, 250, 2, 2, 3, 0},       {3, 120, 2, 2, 3, 0}, {20, 80, MAX_PROFILES, 2, 3, 0},
        {30, 4, 1, MAX_LOADS, 3, 0}, {30, 4, 2, 2, 30, 0}, {60, 1, 1, 1, 1, 0}};
    EACH_SEED(seed, 120)
    {
        Sample sample;
        sample_draw_shape(&sample, current_seed = seed, SHAPES[seed % COUNT_OF(SHAPES)]);
        Solving solving = solving_open(&sample.problem, (Plan){.seed = seed});
        solving_run(&solving, 2, 0, 2);
        replay_best(&sample, &solving);
        solving_free(&solving);
        problem_free(&sample.problem);
    }
    current_seed = 0;
}

/* Whether the rounds improved on the first plan. Frees the problem. */
static bool solve_in_pieces(Problem *problem, Plan start, int size)
{
    Solving solving = solving_open(problem, start);
    Score first = solving.score;
    solving_run(&solving, 3, size, 1);
    /* A rerun doubles the work in silence. Only a frozen run that moves to a slower vehicle may cause one. */
    if (solving.reruns && !(size && problem->exact->uses.windows && problem->type_count > 1))
        fail_msg("%d neighbourhoods were solved twice", solving.reruns);
    bool improved = score_compare(solving.best_score, first) < 0;
    solving_free(&solving);
    problem_free(problem);
    return improved;
}

/* The stops dealt out to the vehicles in turn, whatever rules that breaks. */
static Plan careless_plan(const Problem *problem, int seed)
{
    Plan plan = {.seed = seed};
    int *visits = NEW(int, problem->stop_count);
    for (int vehicle = 0; vehicle < problem->vehicle_count; vehicle++) {
        int count = 0;
        for (int stop = vehicle; stop < problem->stop_count; stop += problem->vehicle_count)
            visits[count++] = stop;
        plan_add_route(&plan, vehicle, visits, count);
    }
    free(visits);
    return plan;
}

TEST(stretches_of_long_routes_stay_legal)
{
    int improved = 0, problems = 0;
    EACH_SEED(seed, 40)
    {
        Sample sample;
        sample_draw_long(&sample, current_seed = seed, 200);
        Plan start = seed % 3 ? (Plan){.seed = seed} : careless_plan(&sample.problem, seed);
        improved += solve_in_pieces(&sample.problem, start, pick(&sample, 5, 40));
        problems++;
    }
    current_seed = 0;
    assert_true(improved >= problems / 2);
}

/* Unlike the samples, these have times and distances that 32 bits must round. */
TEST(generated_problems_stay_legal)
{
    int improved = 0, problems = 0;
    EACH_SEED(seed, 40)
    {
        Random random = random_seeded((uint64_t)(current_seed = seed), 0);
        Recipe recipe = {.kind = seed % 4 ? RECIPE_DAY : RECIPE_CVRP + seed / 4 % 4,
                         .seed = seed,
                         .stops = 13 + random_below(&random, 188),
                         .objective = seed % 5 ? NONE : OBJECTIVE_MAKESPAN,
                         .rules = WITH_RANDOM | (seed % 2 ? WITH_RANDOM_TRADES : 0)};
        Problem problem = {0};
        Error error = {0};
        assert_done(generate_problem(&recipe, &problem, &error), error);
        improved +=
            solve_in_pieces(&problem, (Plan){.seed = seed}, seed % 3 ? 8 + random_below(&random, 50) : 0);
        problems++;
    }
    current_seed = 0;
    assert_true(improved >= problems / 2);
}

static int name_seed(void **state __attribute__((unused)))
{
    if (current_seed)
        print_error("again with FIRST_SEED=%d PROBLEMS=1\n", current_seed);
    return 0;
}

/* An argument chooses tests by a pattern, such as 'tiny*'. */
int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(small_plans_equal_the_simulation, name_seed),
        cmocka_unit_test_teardown(tiny_plans_equal_exhaustive_search, name_seed),
        cmocka_unit_test_teardown(ties_go_to_the_plan_with_less_time_out, name_seed),
        cmocka_unit_test_teardown(extreme_shapes_stay_legal, name_seed),
        cmocka_unit_test_teardown(stretches_of_long_routes_stay_legal, name_seed),
        cmocka_unit_test_teardown(generated_problems_stay_legal, name_seed),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
