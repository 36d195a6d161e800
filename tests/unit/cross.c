/* The CROSS searches against plain loops that price every candidate from scratch. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/numbers.h"
#include "cross/cross.h"
#include "cross/tsp.h"
#include "generate/generate.h"
#include "model/matrix.h"
#include "model/patcher.h"

/* The greedy plan of a problem, and its first two vehicles' tours. */
typedef struct {
    Problem problem;
    Plan plan;
    Pricer *pricer;
    Tour tours[2];
} Case;

typedef enum { FLEXIBLE, ROUNDED, ONE_WAY, OPEN_ENDS, TWO_SPEEDS, LOADED, RELOADS, DAY, VARIANTS } Variant;

static void add_one_way_roads(Problem *problem, Random *random)
{
    Matrix *matrix = &problem->profiles->matrices[MATRIX_DURATION];
    *matrix = matrix_new(problem->place_count);
    for (int at = 0; at < problem->place_count * problem->place_count; at++) {
        bool closed = at % problem->place_count > 2 && random_below(random, 10) == 0;
        matrix_set(matrix, (size_t)at, closed ? INFINITY : floor(100 * random_unit(random)));
    }
}

static void vary(Problem *problem, Variant variant, Random *random)
{
    for (int i = 0; variant == ROUNDED && i < problem->place_count; i++)
        problem->places[i] = (Place){round(20 * problem->places[i].x), round(20 * problem->places[i].y), 0};
    if (variant == ROUNDED)
        problem->rounding = ROUNDING_NINT;
    if (variant == ONE_WAY)
        add_one_way_roads(problem, random);
    if (variant == OPEN_ENDS)
        for (int type = 0; type < problem->type_count; type++) {
            problem->types[type].start = random_below(random, 4) - 1;
            problem->types[type].end = random_below(random, 4) - 1;
        }
    if (variant == TWO_SPEEDS) {
        for (int type = 0; type < problem->type_count; type++)
            problem->types[type].pace = 1 + type;
        for (int stop = 0; stop < problem->stop_count; stop++)
            problem->stops[stop].service = random_unit(random) / 4;
    }
    if (variant == LOADED) {
        problem->types->max_trips = 1;
        problem->types->capacity[0] = 3 * problem->stop_count;
    }
}

static void open_case(Case *it, Variant variant, int seed, int stops, int vehicles)
{
    Error error = {0};
    Random random = random_seeded((uint64_t)seed, 1);
    int kind = variant == DAY ? RECIPE_DAY : variant >= LOADED ? RECIPE_MINMAX_CVRP : RECIPE_FMDVRP;
    Recipe recipe = {kind, seed, stops, vehicles, variant == DAY ? 0 : 3, OBJECTIVE_MAKESPAN, WITH_RANDOM};
    *it = (Case){0};
    assert_true(generate_problem(&recipe, &it->problem, &error));
    vary(&it->problem, variant, &random);
    assert_true(problem_finish(&it->problem, &error));
    assert_true(cross_greedy(&it->problem, &it->plan, &error));
    it->pricer = pricer_new(&it->problem);
    Neighbourhood part = {.vehicles = (int[]){0, 1}, .stops = NEW(int, stops)};
    for (int stop = 0; stop < stops; stop++)
        if (seed % 4 || random_below(&random, 8)) /* else the stretches are only parts of the routes */
            part.stops[part.stop_count++] = stop;
    for (int t = 0; t < 2; t++)
        it->tours[t] = tour_open(it->pricer, &it->problem, &it->plan, &part, t);
    free(part.stops);
}

static void close_case(Case *it)
{
    tour_free(&it->tours[0]);
    tour_free(&it->tours[1]);
    pricer_free(it->pricer);
    plan_free(&it->plan);
    problem_free(&it->problem);
}

/* ENDLESS if it breaks a rule. */
static Ticks plain_makespan(Case *it, Exchange exchange)
{
    Ticks makespan = 0;
    for (int t = 0; t < 2; t++) {
        const Tour *own = &it->tours[t], *other = &it->tours[!t];
        int visits[200], count = 0, kept = 0;
        for (int i = 0; i < own->first + exchange.start.cut[t]; i++)
            visits[count++] = own->visits[i];
        for (int i = exchange.start.cut[!t]; i < exchange.end.cut[!t]; i++)
            visits[count++] = other->visits[other->first + i];
        for (int i = own->first + exchange.end.cut[t]; i < own->count; i++)
            visits[count++] = own->visits[i];
        for (int i = 0; i < count; i++)
            if (visits[i] != RELOAD || (kept && i + 1 < count && visits[i + 1] != RELOAD))
                visits[kept++] = visits[i];
        Price price = route_price(it->pricer, own->vehicle, visits, kept);
        makespan = MAX(makespan, price.broken ? ENDLESS : price.duration);
    }
    return makespan;
}

static Ticks plain_best_from(Case *it, CutPair start)
{
    Ticks best = ENDLESS;
    for (int b1 = start.cut[0]; b1 <= it->tours[0].size; b1++)
        for (int b2 = start.cut[1] + (b1 == start.cut[0]); b2 <= it->tours[1].size; b2++)
            best = MIN(best, plain_makespan(it, (Exchange){start, {{b1, b2}}}));
    return best;
}

static Ticks plain_best(Case *it)
{
    Ticks best = tours_makespan(it->tours);
    for (int a1 = 0; a1 <= it->tours[0].size; a1++)
        for (int a2 = 0; a2 <= it->tours[1].size; a2++)
            best = MIN(best, plain_best_from(it, (CutPair){{a1, a2}}));
    return best;
}

static void assert_close(Ticks found, Ticks expected)
{
    assert_in_range(found, expected - expected / 100000, expected + expected / 100000);
}

/* Checks the search against `expected`, and carries its exchange out. False if there is none. */
static bool check_step(Case *it, Starts starts, Ticks expected)
{
    Crossing crossing = crossing_open(it->tours);
    Exchange exchange;
    bool found = exchange_find(it->pricer, &crossing, starts, &exchange);
    crossing_free(&crossing);
    Ticks makespan = found ? plain_makespan(it, exchange) : tours_makespan(it->tours);
    assert_close(makespan, expected);
    if (!found)
        return false;
    Tour results[2];
    assert_true(exchange_apply(it->pricer, it->tours, exchange, results));
    assert_int_equal(tours_makespan(results), makespan);
    for (int t = 0; t < 2; t++) {
        tour_free(&it->tours[t]);
        it->tours[t] = results[t];
    }
    return true;
}

static void exact_search_matches_four_loops(void **state)
{
    (void)state;
    for (Variant variant = 0; variant < VARIANTS; variant++) {
        int exchanges = 0;
        for (int seed = 1; seed <= 24; seed++) {
            Case it;
            open_case(&it, variant, seed, seed == 23 ? 38 : seed, 2);
            bool one_trip = !it.problem.exact->uses.trips || variant == RELOADS;
            for (int step = 0; one_trip && step < 3 && check_step(&it, (Starts){0}, plain_best(&it)); step++)
                exchanges++;
            close_case(&it);
        }
        assert_true(exchanges >= 5);
    }
}

static void the_crossing_sees_which_exchanges_overfill_a_trip(void **state)
{
    (void)state;
    int overfull = 0;
    for (int seed = 1; seed <= 12; seed++) {
        Case it;
        open_case(&it, RELOADS, seed, 30, 2);
        Crossing crossing = crossing_open(it.tours);
        Random random = random_seeded((uint64_t)seed, 3);
        for (int i = 0; i < 200; i++) {
            Exchange exchange;
            for (int t = 0; t < 2; t++) {
                int start = exchange.start.cut[t] = random_below(&random, it.tours[t].size + 1);
                exchange.end.cut[t] = start + random_below(&random, it.tours[t].size + 1 - start);
            }
            bool broken = plain_makespan(&it, exchange) == ENDLESS;
            assert_int_equal(crossing_makespan(&crossing, exchange) == INFINITY, broken);
            overfull += broken;
        }
        crossing_free(&crossing);
        close_case(&it);
    }
    assert_in_range(overfull, 200, 2200);
}

static void given_starts_are_searched_and_rated_exactly(void **state)
{
    (void)state;
    for (int seed = 1; seed <= 120; seed++) {
        Case it;
        Variant variant = (Variant)(seed / 4 % RELOADS);
        open_case(&it, variant, seed, 40, 2);
        Random random = random_seeded((uint64_t)seed, 2);
        CutPair pairs[4];
        float rated[4];
        for (int i = 0; i < 8; i++)
            pairs[i / 2].cut[i % 2] = random_below(&random, it.tours[i % 2].size + 1);
        Crossing crossing = crossing_open(it.tours);
        exchange_rate_starts(&crossing, (Starts){pairs, 4}, rated);
        crossing_free(&crossing);
        Ticks best = tours_makespan(it.tours);
        for (int i = 0; i < 4; i++) {
            Ticks expected = plain_best_from(&it, pairs[i]);
            if (variant != ONE_WAY) /* where the rating is only a bound: a segment may be impassable */
                assert_close(exact_round(rated[i]), expected);
            best = MIN(best, expected);
        }
        check_step(&it, (Starts){pairs, 4}, best);
        close_case(&it);
    }
}

static Ticks best_order(Case *it, int *visits, int fixed, int count)
{
    if (fixed == count) {
        Price price = route_price(it->pricer, 0, visits, count);
        return price.broken ? ENDLESS : price.duration;
    }
    Ticks best = ENDLESS;
    for (int i = fixed; i < count; i++) {
        SWAP(visits[fixed], visits[i]);
        best = MIN(best, best_order(it, visits, fixed + 1, count));
        SWAP(visits[fixed], visits[i]);
    }
    return best;
}

static void short_tours_are_solved_to_the_optimum(void **state)
{
    (void)state;
    int optimal = 0, improved = 0;
    for (int seed = 1; seed < 100; seed += 2) {
        Case it;
        open_case(&it, (Variant)(seed % TWO_SPEEDS + seed / 2 % 2), seed, 12, 2);
        Tour *tour = &it.tours[0];
        Random random = random_seeded((uint64_t)seed, 3);
        Ticks before = tour->price.duration;
        tsp_improve(it.pricer, tour, &random);
        assert_true(!tour->price.broken && tour->price.duration <= before);
        improved += tour->price.duration < before;
        optimal += tour->count > 8 || tour->price.duration == best_order(&it, tour->visits, 0, tour->count);
        close_case(&it);
    }
    assert_in_range(improved, 15, 50);
    assert_in_range(optimal, 49, 50);
}

/* Returns the best score. Every patch must be true, and only a perturbation may lengthen the makespan. */
static Score run_rounds(Case *it, Score score, int perturbations)
{
    Error error = {0};
    Score best = score;
    Neighbourhood part;
    for (it->plan.stamped = true; cross_choose_extremes(&it->problem, &it->plan, perturbations, &part);) {
        Patch patch;
        Patcher patcher;
        assert_true(cross_solve(&it->problem, &it->plan, &part, (Starts){0}, &patch, &error));
        assert_true(patcher_open(&patcher, &it->problem, &it->plan, &error));
        assert_true(patcher_apply(&patcher, &patch, true, &error));
        plan_free(&it->plan);
        it->plan = patcher_close(&patcher);
        it->plan.stamped = true;
        assert_true(it->plan.round < 1000);
        assert_true(part.heat > 0 || patcher.score.makespan <= score.makespan);
        score = patcher.score;
        best = score_compare(score, best) < 0 ? score : best;
        patch_free(&patch);
        neighbourhood_free(&part);
    }
    return best;
}

static void the_loop_keeps_every_rule_and_ends(void **state)
{
    (void)state;
    int improved = 0;
    for (int seed = 0; seed < 4 * VARIANTS; seed++) {
        Case it;
        Error error = {0};
        Score start;
        open_case(&it, (Variant)(seed % VARIANTS), seed, 30, 4);
        assert_true(plan_score(&it.problem, &it.plan, &start, &error));
        Score best = run_rounds(&it, start, 3);
        assert_int_equal(best.missing, start.missing);
        assert_true(it.plan.steps == 3 || it.plan.route_count < 2);
        improved += best.makespan < start.makespan;
        close_case(&it);
    }
    assert_true(improved >= 3 * VARIANTS);
}

static void greedy_lets_the_least_busy_vehicle_take_its_nearest_stop(void **state)
{
    (void)state;
    Problem problem = {0};
    Plan plan = {0};
    Error error = {0};
    assert_true(generate_problem(&(Recipe){RECIPE_MTSP, 1, 5, 2, 0, NONE, 0}, &problem, &error));
    const double along_a_line[] = {0, 1, -5, 2, 3, -6};
    for (int i = 0; i < 6; i++)
        problem.places[i] = (Place){along_a_line[i], 0, 0};
    assert_true(problem_finish(&problem, &error) && cross_greedy(&problem, &plan, &error));
    assert_int_equal(plan.routes[0].count, 3);
    assert_memory_equal(plan.routes[0].visits, ((int[]){0, 3, 4}), 3 * sizeof(int));
    assert_memory_equal(plan.routes[1].visits, ((int[]){2, 1}), 2 * sizeof(int));
    plan_free(&plan);
    problem_free(&problem);
}

static void a_start_outside_its_tour_is_refused(void **state)
{
    (void)state;
    Case it;
    Error error = {0};
    Neighbourhood part;
    Patch patch;
    open_case(&it, FLEXIBLE, 1, 10, 2);
    assert_true(cross_choose_extremes(&it.problem, &it.plan, 0, &part));
    assert_false(cross_solve(&it.problem, &it.plan, &part, (Starts){&(CutPair){{0, 11}}, 1}, &patch, &error));
    assert_int_equal(error.status, STATUS_BAD_INPUT);
    neighbourhood_free(&part);
    close_case(&it);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_search_matches_four_loops),
        cmocka_unit_test(the_crossing_sees_which_exchanges_overfill_a_trip),
        cmocka_unit_test(given_starts_are_searched_and_rated_exactly),
        cmocka_unit_test(short_tours_are_solved_to_the_optimum),
        cmocka_unit_test(the_loop_keeps_every_rule_and_ends),
        cmocka_unit_test(greedy_lets_the_least_busy_vehicle_take_its_nearest_stop),
        cmocka_unit_test(a_start_outside_its_tour_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
