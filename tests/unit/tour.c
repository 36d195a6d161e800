/* The search's 32-bit tours against route_price, and the board against the tours. */
#include "search/subproblem/tour.h"

#include "search/insert/insert.h"
#include "search/rules.h"
#include "solving.h"

static int current_seed, priced[CLOCK_FULL + 1], refused;

static void compare(const Subproblem *sub, Pricer *pricer, const Tour *tour)
{
    int visits[SAMPLE_VISITS], count = subproblem_visits(sub, tour->nodes + 1, tour->count, visits);
    Price price = route_price(pricer, tour->van->vehicle, visits, count);
    double scale = sub->problem->exact->scales.cost, cost = (double)price.cost / scale;
    double excess = tour->cost / scale - cost, tolerance = 1e-3 + 1e-5 * cost;
    bool exact = knows_best_departure(&sub->problem->exact->uses);
    if (tour->broken ? exact && !price.broken : price.broken)
        fail_msg("the tour is %s, and route_price finds the rules %#x broken",
                 tour->broken ? "broken" : "legal", price.broken);
    refused += tour->broken;
    if (tour->broken)
        return;
    if (excess < -tolerance || (exact && excess > tolerance))
        fail_msg("the tour costs %.6f, not %.6f", cost + excess, cost);
    priced[sub->clock] += exact;
}

static int position_of(const Tour *tour, int stop)
{
    for (int position = 1; position <= tour->count; position++)
        if (tour->nodes[position] == stop)
            return position;
    return NONE;
}

static void change(Sample *sample, const Subproblem *sub, Tour *tour)
{
    int stop = pick(sample, 0, sub->stop_count - 1), position = position_of(tour, stop);
    int32_t visits[] = {stop, tour->van->reloads[0]};
    int gap = pick(sample, 1, tour->count + 1);
    if (position == NONE) {
        tour_splice(tour, gap, gap, visits, tour->van->max_trips > 1 && gets(sample, HAS_TRIPS, 20) ? 2 : 1);
        tour_refresh(sub, tour);
        return;
    }
    bool pair = tour->nodes[position + 1] < sub->stop_count && gap % 2;
    tour_cut(sub, tour, position, position + 1 + pair);
    tour_close(sub, tour);
}

static void walk(Sample *sample, const Subproblem *sub, Pricer *pricer, const Van *van)
{
    Tour *tour = tour_new(sub, van), *trial = tour_new(sub, van);
    tour_refresh(sub, tour);
    for (int step = 0; step < 60; step++) {
        tour_copy(sub, trial, tour);
        change(sample, sub, trial);
        compare(sub, pricer, trial);
        if (!trial->broken)
            SWAP(tour, trial);
    }
}

/* The whole problem, with no stop planned. */
static Subproblem subproblem_of(Arena *arena, const Problem *problem)
{
    static const Plan EMPTY = {0};
    int *numbers = ARENA_NEW(arena, int, SAMPLE_STOPS);
    for (int i = 0; i < SAMPLE_STOPS; i++)
        numbers[i] = i;
    Neighbourhood all = {.vehicles = numbers,
                         .vehicle_count = problem->vehicle_count,
                         .stops = numbers,
                         .stop_count = problem->stop_count};
    return subproblem_new(arena, problem, &EMPTY, &all, (Aim){.makespan = ENDLESS}, false);
}

TEST(tours_cost_what_their_routes_do)
{
    EACH_SEED(seed, 600)
    {
        Sample sample;
        Arena arena = {0};
        sample_draw_long(&sample, current_seed = seed, 40);
        const Problem *problem = &sample.problem;
        Subproblem sub = subproblem_of(&arena, problem);
        Pricer *pricer = pricer_new(problem);
        for (int v = 0; !sub.verified && v < sub.van_count; v++)
            if (!problem->vehicles[v].begun.count)
                walk(&sample, &sub, pricer, &sub.vans[v]);
        pricer_free(pricer);
        arena_free(&arena);
        problem_free(&sample.problem);
    }
    current_seed = 0;
    assert_true(setting("PROBLEMS", 0) || (refused > 1000 && priced[CLOCK_NONE] > 200 &&
                                           priced[CLOCK_WINDOWS] > 200 && priced[CLOCK_FULL] > 200));
}

/* The least that the stop adds to any tour, by trying it everywhere. */
static double cheapest_place(const State *state, int stop)
{
    double least = INFINITY;
    for (int v = 0; v < state->sub->van_count; v++)
        for (int gap = 1; gap <= state->tours[v]->count + 1; gap++) {
            tour_copy(state->sub, state->trial, state->tours[v]);
            tour_splice(state->trial, gap, gap, &stop, 1);
            tour_refresh(state->sub, state->trial);
            if (!state->trial->broken)
                least = fmin(least, state->trial->cost - state->tours[v]->cost);
        }
    return least;
}

typedef enum {
    PLAIN,
    PAID_TIME,
    LIMITED,
    LATENESS,
    SECOND_WINDOWS,
    TRIPS,
    PICKUPS,
    RELEASES,
    KIND_COUNT
} Kind;
typedef struct {
    int asked, right;
} Tally;

/* Draws a problem with only the rules of that kind, and roads on which no detour is quicker. */
static void draw_kind(Sample *sample, int seed, Kind kind)
{
    static const uint64_t BASIC = 1 << HAS_WINDOWS | 1 << HAS_SHIFTS | 1 << HAS_ENDS;
    static const uint64_t FEATURES[] = {1 << HAS_FIXED,
                                        1 << HAS_RATES | 1 << HAS_PAID | 1 << HAS_WAITING |
                                            1 << HAS_DURATIONS | 1 << HAS_OVERTIME,
                                        1 << HAS_LIMITS | 1 << HAS_TOLLS,
                                        1 << HAS_LATENESS,
                                        1 << HAS_SEVERAL,
                                        1 << HAS_TRIPS,
                                        1 << HAS_TRIPS | 1 << HAS_PICKUPS,
                                        1 << HAS_TRIPS | 1 << HAS_RELEASES};
    sample_draw_shape(sample, seed,
                      (Shape){40, 2, 1, 0, 3, .features = BASIC | FEATURES[kind] | 1 << HAS_LOADS});
}

/* Puts the stops before `last` on a board, and asks it about that one. It is right if it has counted what the
 * tours then cost, and finds the cheapest place. */
static void ask_board(State *state, int last, Tally *tally)
{
    const Subproblem *sub = state->sub;
    for (int v = 0; v < sub->van_count; v++) {
        state_edit(state, v, true);
        state_refresh(state, v);
    }
    Placement placement = insert_find(state, 0, TOUCHED);
    for (int stop = 0; stop < last; placement = insert_find(state, ++stop, TOUCHED)) {
        if (placement.cost < INFINITY)
            insert_take(state, stop, placement);
        if (stop == last / 2) /* the next board is of tours with stops */
            insert_commit(state);
    }
    if (placement.tour != THE_BOARD)
        return;
    double counted = state->change;
    insert_commit(state);
    double cheapest = cheapest_place(state, last), tolerance = 1e-4 * state->change + 1;
    tally->asked++;
    tally->right += !state->broken_count && fabs(counted - state->change) <= tolerance &&
                    (placement.cost == cheapest ||
                     fabs(placement.cost - cheapest) <= tolerance + 1e-4 * fmin(placement.cost, cheapest));
}

static void ask_boards(Sample *sample, Tally *tally)
{
    Arena arena = {0};
    Subproblem sub = subproblem_of(&arena, &sample->problem);
    for (int last = 0; last < sub.stop_count; last += 3) {
        State search = state_new(&sub, 1);
        ask_board(&search, last, tally);
        state_free(&search);
    }
    arena_free(&arena);
}

/* After a detour that is quicker than the direct leg, the board's times are only on the safe side. */
static bool board_is_exact(const Problem *problem)
{
    const Uses *uses = &problem->exact->uses;
    return rules_allow(uses, ON_PLAIN_CLOCK) && !uses->limits && !uses->overload &&
           !(problem_has_matrices(problem) && (uses->windows || uses->durations));
}

TEST(a_board_finds_the_cheapest_legal_place)
{
    Tally tally = {0};
    EACH_SEED(seed, 3000)
    {
        Sample sample;
        sample_draw_long(&sample, current_seed = seed, 40);
        if (board_is_exact(&sample.problem))
            ask_boards(&sample, &tally);
        assert_int_equal(tally.right, tally.asked);
        problem_free(&sample.problem);
    }
    current_seed = 0;
    assert_true(setting("PROBLEMS", 0) || tally.asked > 1000);
}

TEST(a_board_is_mostly_right_where_it_estimates)
{
    static const double SHARES[KIND_COUNT] = {1, 1, 0.9, 0.75, 0.9, 1, 1, 0.98};
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        Tally tally = {0};
        EACH_SEED(seed, 150)
        {
            Sample sample;
            draw_kind(&sample, current_seed = seed, kind);
            ask_boards(&sample, &tally);
            problem_free(&sample.problem);
        }
        current_seed = 0;
        print_message("kind %d: %d of %d\n", kind, tally.right, tally.asked);
        assert_true(tally.asked > 300 && tally.right >= SHARES[kind] * tally.asked);
    }
}

/* What the scan says of all edges of a tour of one trip, against putting the stop on each. */
static void ask_scan(const State *state, const Tour *tour, int stop, Tally *tally)
{
    const Subproblem *sub = state->sub;
    double least = INFINITY, chosen = INFINITY;
    Offer offer = {tour, 0, tour->count + 1, 0, van_surcharge(tour->van, stop), INFINITY, false};
    BestEdge found = state->scans.tours(sub, stop, &offer, 1);
    for (int edge = 0; edge <= tour->count; edge++) {
        tour_copy(sub, state->trial, tour);
        tour_splice(state->trial, edge + 1, edge + 1, &stop, 1);
        tour_refresh(sub, state->trial);
        double cost = state->trial->broken ? INFINITY : state->trial->cost - tour->cost;
        least = fmin(least, cost);
        chosen = found.cost < INFINITY && edge == found.edge ? cost : chosen;
    }
    double tolerance = 1e-5 * (tour->cost + least) + 1;
    tally->asked += least < INFINITY || found.cost < INFINITY;
    tally->right +=
        least < INFINITY && fabs(found.cost - least) <= tolerance && fabs(chosen - least) <= tolerance;
}

TEST(the_scan_of_tours_finds_the_cheapest_legal_edge)
{
    /* It takes lateness further down the tour to grow at its first rate, which is not always all of it. */
    static const double SHARES[TRIPS] = {1, 1, 1, 0.9, 1};
    for (Kind kind = 0; kind < TRIPS; kind++) {
        Tally tally = {0};
        EACH_SEED(seed, 150)
        {
            Sample sample;
            Arena arena = {0};
            draw_kind(&sample, current_seed = seed, kind);
            Subproblem sub = subproblem_of(&arena, &sample.problem);
            State search = state_new(&sub, 1);
            for (int stop = 0; sub.stop_count > FEW_STOPS && stop < sub.stop_count; stop++) {
                for (int v = 0; v < sub.van_count; v++)
                    if (search.tours[v]->count && search.tours[v]->stop_count < sub.vans[v].max_stops)
                        ask_scan(&search, search.tours[v], stop, &tally);
                Placement placement = insert_find(&search, stop, ALL);
                if (placement.cost < INFINITY && stop % 2)
                    insert_take(&search, stop, placement);
            }
            state_free(&search);
            arena_free(&arena);
            problem_free(&sample.problem);
        }
        current_seed = 0;
        print_message("kind %d: %d of %d\n", kind, tally.right, tally.asked);
        assert_true(tally.asked > 500 && tally.right >= SHARES[kind] * tally.asked);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(tours_cost_what_their_routes_do),
                                       cmocka_unit_test(the_scan_of_tours_finds_the_cheapest_legal_edge),
                                       cmocka_unit_test(a_board_finds_the_cheapest_legal_place),
                                       cmocka_unit_test(a_board_is_mostly_right_where_it_estimates)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    if (current_seed)
        print_error("again with FIRST_SEED=%d PROBLEMS=1\n", current_seed);
    return failures;
}
