/* The CROSS searches against plain loops that price every candidate from scratch. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/numbers.h"
#include "base/random.h"
#include "generate/generate.h"
#include "model/matrix.h"
#include "model/patcher.h"
#include "search/anneal/cross_step.h"
#include "search/construct/greedy.h"
#include "search/select/extremes.h"

/* The greedy plan of a problem, and the crossing of its first two vehicles. */
typedef struct {
    Problem problem;
    Plan plan;
    Pricer *pricer;
    Neighbourhood part;
    Arena arena;
    Crossing *crossing;
    Route routes[2];
    int firsts[2]; /* the visits before each stretch */
} Case;

typedef enum {
    FLEXIBLE,
    ROUNDED,
    ONE_WAY,
    OPEN_ENDS,
    TWO_SPEEDS,
    LOADED,
    RELOADS,
    DRAWN_DAY,
    VARIANTS
} Variant;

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

static bool is_listed(const Neighbourhood *part, int visit)
{
    for (int i = 0; i < part->stop_count; i++)
        if (part->stops[i] == visit)
            return true;
    return false;
}

static void open_crossing(Case *it)
{
    for (int t = 0; t < 2; t++) {
        Route *route = &it->routes[t];
        *route = (Route){.vehicle = t};
        for (int r = 0; r < it->plan.route_count; r++)
            if (it->plan.routes[r].vehicle == t)
                *route = it->plan.routes[r];
        for (it->firsts[t] = 0; it->firsts[t] < route->count; it->firsts[t]++)
            if (is_listed(&it->part, route->visits[it->firsts[t]]))
                break;
    }
    it->crossing = crossing_open(&it->arena, &it->problem, &it->plan, &it->part);
}

static void open_case(Case *it, Variant variant, int seed, int stops, int vehicles)
{
    Error error = {0};
    Random random = random_seeded((uint64_t)seed, 1);
    int kind = variant == DRAWN_DAY ? RECIPE_DAY : variant >= LOADED ? RECIPE_MINMAX_CVRP : RECIPE_FMDVRP;
    Recipe recipe = {kind,       seed, stops, vehicles, variant == DRAWN_DAY ? 0 : 3, OBJECTIVE_MAKESPAN,
                     WITH_RANDOM};
    *it = (Case){0};
    assert_true(generate_problem(&recipe, &it->problem, &error));
    vary(&it->problem, variant, &random);
    assert_true(problem_finish(&it->problem, &error));
    assert_true(construct_greedy(&it->problem, &it->plan, &error));
    it->pricer = pricer_new(&it->problem);
    it->part = (Neighbourhood){.vehicle_count = 2, .vehicles = NEW(int, 2), .stops = NEW(int, stops)};
    it->part.vehicles[1] = 1;
    for (int stop = 0; stop < stops; stop++)
        if (seed % 4 || random_below(&random, 8)) /* else the stretches are only parts of the routes */
            it->part.stops[it->part.stop_count++] = stop;
    open_crossing(it);
}

static void close_case(Case *it)
{
    crossing_close(it->crossing);
    arena_free(&it->arena);
    neighbourhood_free(&it->part);
    pricer_free(it->pricer);
    plan_free(&it->plan);
    problem_free(&it->problem);
}

/* ENDLESS if it breaks a rule. */
static Ticks plain_makespan(Case *it, Exchange exchange)
{
    Ticks makespan = 0;
    for (int t = 0; t < 2; t++) {
        const Route *own = &it->routes[t], *other = &it->routes[!t];
        int visits[200], count = 0, kept = 0;
        for (int i = 0; i < it->firsts[t] + exchange.start.cut[t]; i++)
            visits[count++] = own->visits[i];
        for (int i = exchange.start.cut[!t]; i < exchange.end.cut[!t]; i++)
            visits[count++] = other->visits[it->firsts[!t] + i];
        for (int i = it->firsts[t] + exchange.end.cut[t]; i < own->count; i++)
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
    for (int b1 = start.cut[0]; b1 <= it->crossing->sizes[0]; b1++)
        for (int b2 = start.cut[1] + (b1 == start.cut[0]); b2 <= it->crossing->sizes[1]; b2++)
            best = MIN(best, plain_makespan(it, (Exchange){start, {{b1, b2}}}));
    return best;
}

static Ticks plain_best(Case *it)
{
    Ticks best = it->crossing->makespan;
    for (int a1 = 0; a1 <= it->crossing->sizes[0]; a1++)
        for (int a2 = 0; a2 <= it->crossing->sizes[1]; a2++)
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
    Exchange exchange;
    bool found = exchange_find(it->crossing, starts, &exchange);
    Ticks makespan = found ? plain_makespan(it, exchange) : it->crossing->makespan;
    assert_close(makespan, expected);
    if (!found)
        return false;
    assert_int_equal(crossing_price(it->crossing, exchange), makespan);
    plan_free(&it->plan);
    for (const Route *route = it->crossing->results; route < it->crossing->results + 2; route++)
        plan_add_route(&it->plan, route->vehicle, route->visits, route->count);
    crossing_close(it->crossing);
    open_crossing(it);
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
        Random random = random_seeded((uint64_t)seed, 3);
        for (int i = 0; i < 200; i++) {
            Exchange exchange;
            for (int t = 0; t < 2; t++) {
                int start = exchange.start.cut[t] = random_below(&random, it.crossing->sizes[t] + 1);
                exchange.end.cut[t] = start + random_below(&random, it.crossing->sizes[t] + 1 - start);
            }
            bool broken = plain_makespan(&it, exchange) == ENDLESS;
            assert_int_equal(crossing_makespan(it.crossing, exchange) == INFINITY, broken);
            overfull += broken;
        }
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
            pairs[i / 2].cut[i % 2] = random_below(&random, it.crossing->sizes[i % 2] + 1);
        exchange_rate_starts(it.crossing, (Starts){pairs, 4}, rated);
        Ticks best = it.crossing->makespan;
        for (int i = 0; i < 4; i++) {
            Ticks expected = plain_best_from(&it, pairs[i]);
            /* With one-way roads the rating is only a bound, as a segment may be impassable. Else each leg
             * and service is rounded by less than a unit. */
            if (variant != ONE_WAY && expected < ENDLESS)
                assert_true(fabs(rated[i] - (double)expected / it.crossing->sub.time_unit) <
                            2.0 * it.crossing->visit_count + it.crossing->tolerance);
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
    Arena scratch = {0};
    for (int seed = 1; seed < 100; seed += 2) {
        Case it;
        open_case(&it, (Variant)(seed % TWO_SPEEDS + seed / 2 % 2), seed, 12, 2);
        Neighbourhood alone;
        Patch patch;
        assert_true(select_untried(&it.problem, &it.plan, &alone));
        assert_true(cross_step(&scratch, &it.problem, &it.plan, &alone, (Starts){0}, &patch, &(Error){0}));
        Route *route = patch.routes;
        Price price = route_price(it.pricer, route->vehicle, route->visits, route->count);
        assert_true(!price.broken && patch.gain >= 0);
        improved += patch.gain > 0;
        optimal += route->count > 8 || price.duration == best_order(&it, route->visits, 0, route->count);
        patch_free(&patch);
        neighbourhood_free(&alone);
        close_case(&it);
    }
    arena_free(&scratch);
    assert_in_range(improved, 15, 50);
    assert_in_range(optimal, 49, 50);
}

/* Returns the best score. Every patch must be true, and only a perturbation may lengthen the makespan. */
static Score run_rounds(Case *it, Score score, int perturbations)
{
    Error error = {0};
    Score best = score;
    Arena scratch = {0};
    Neighbourhood part;
    for (it->plan.stamped = true; select_extremes(&it->problem, &it->plan, perturbations, &part);) {
        Patch patch;
        Patcher patcher;
        assert_true(cross_step(&scratch, &it->problem, &it->plan, &part, (Starts){0}, &patch, &error));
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
    arena_free(&scratch);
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
    assert_true(problem_finish(&problem, &error) && construct_greedy(&problem, &plan, &error));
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
    Arena scratch = {0};
    open_case(&it, FLEXIBLE, 1, 10, 2);
    assert_true(select_extremes(&it.problem, &it.plan, 0, &part));
    assert_false(
        cross_step(&scratch, &it.problem, &it.plan, &part, (Starts){&(CutPair){{0, 11}}, 1}, &patch, &error));
    assert_int_equal(error.status, STATUS_BAD_INPUT);
    patch_free(&patch);
    arena_free(&scratch);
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
