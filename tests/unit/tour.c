/* The search's 32-bit tours against route_price, along random walks of insertions and removals. */
#include "search/tour.h"

#include "solving.h"

static int current_seed, priced[CLOCK_FULL + 1], refused;

static void compare(const Local *local, Pricer *pricer, const Tour *tour)
{
    int visits[SAMPLE_VISITS], count = local_visits(local, tour->nodes + 1, tour->count, visits);
    Price price = route_price(pricer, tour->van->vehicle, visits, count);
    double scale = local->problem->exact->scales.cost, cost = (double)price.cost / scale;
    double excess = tour->cost / scale - cost, tolerance = 1e-3 + 1e-5 * cost;
    bool exact = knows_best_departure(&local->problem->exact->uses);
    if (tour->broken ? exact && !price.broken : price.broken)
        fail_msg("the tour is %s, and route_price finds the rules %#x broken",
                 tour->broken ? "broken" : "legal", price.broken);
    refused += tour->broken;
    if (tour->broken)
        return;
    if (excess < -tolerance || (exact && excess > tolerance))
        fail_msg("the tour costs %.6f, not %.6f", cost + excess, cost);
    priced[local->clock] += exact;
}

static int position_of(const Tour *tour, int stop)
{
    for (int position = 1; position <= tour->count; position++)
        if (tour->nodes[position] == stop)
            return position;
    return NONE;
}

static void change(Sample *sample, const Local *local, Tour *tour)
{
    int stop = pick(sample, 0, local->stop_count - 1), position = position_of(tour, stop);
    int32_t visits[] = {stop, tour->van->reload};
    int gap = pick(sample, 1, tour->count + 1);
    if (position != NONE)
        tour_splice(tour, position, position + 1, visits, 0);
    else
        tour_splice(tour, gap, gap, visits, tour->van->max_trips > 1 && gets(sample, HAS_TRIPS, 20) ? 2 : 1);
    tour_refresh(local, tour);
}

static void walk(Sample *sample, const Local *local, Pricer *pricer, const Van *van)
{
    Tour *tour = tour_new(local, van), *trial = tour_new(local, van);
    tour_refresh(local, tour);
    for (int step = 0; step < 60; step++) {
        tour_copy(local, trial, tour);
        change(sample, local, trial);
        compare(local, pricer, trial);
        if (!trial->broken)
            SWAP(tour, trial);
    }
}

TEST(tours_cost_what_their_routes_do)
{
    int numbers[SAMPLE_STOPS];
    for (int i = 0; i < SAMPLE_STOPS; i++)
        numbers[i] = i;
    EACH_SEED(seed, 600)
    {
        Sample sample;
        Arena arena = {0};
        sample_draw_long(&sample, current_seed = seed, 40);
        const Problem *problem = &sample.problem;
        Neighbourhood all = {.vehicles = numbers,
                             .vehicle_count = problem->vehicle_count,
                             .stops = numbers,
                             .stop_count = problem->stop_count};
        Local local = local_new(&arena, problem, &(Plan){0}, &all, (Aim){.makespan = ENDLESS}, false);
        Pricer *pricer = pricer_new(problem);
        for (int v = 0; !local.verified && v < local.van_count; v++)
            if (!problem->vehicles[v].begun.count)
                walk(&sample, &local, pricer, &local.vans[v]);
        pricer_free(pricer);
        arena_free(&arena);
        problem_free(&sample.problem);
    }
    current_seed = 0;
    assert_true(setting("PROBLEMS", 0) || (refused > 1000 && priced[CLOCK_NONE] > 200 &&
                                           priced[CLOCK_WINDOWS] > 200 && priced[CLOCK_FULL] > 200));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(tours_cost_what_their_routes_do)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    if (current_seed)
        print_error("again with FIRST_SEED=%d PROBLEMS=1\n", current_seed);
    return failures;
}
