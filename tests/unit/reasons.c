/* Reasons and estimates, on random mixes of rules, against trying every way to add a stop. */
#include <stdlib.h>

#include "check.h"
#include "model/insertion.h"
#include "sample.h"
#include "write/report.h"
#include "write/words.h"

/* What all ways to add one stop come to. */
typedef struct {
    double cheapest; /* of those that break nothing; INFINITY if there is none */
    unsigned ever_broken;
    Route best; /* its visits are `visits` */
    int visits[SAMPLE_VISITS];
} Truth;

static void try_insertion(Pricer *pricer, Route route, int at, const int *added, int count, Truth *truth)
{
    int visits[SAMPLE_VISITS];
    COPY(visits, route.visits, at);
    COPY(visits + at, added, count);
    for (int i = at; i < route.count; i++)
        visits[count + i] = route.visits[i];
    count += route.count;
    for (int i = 0; i < count; i++)
        if (visits[i] == RELOAD && (i == 0 || i == count - 1 || visits[i - 1] == RELOAD))
            return;
    double before = route_evaluate(pricer, route.vehicle, route.visits, route.count).cost;
    Evaluation evaluation = route_evaluate(pricer, route.vehicle, visits, count);
    truth->ever_broken |= evaluation.price.broken;
    if (!evaluation.price.broken && evaluation.cost - before < truth->cheapest) {
        truth->cheapest = evaluation.cost - before;
        truth->best = (Route){.vehicle = route.vehicle, .count = count};
        COPY(truth->visits, visits, count);
    }
}

/* `routes` has one for each vehicle. A new trip holds only the stop. */
static Truth try_everything(const Problem *problem, const Route *routes, int stop)
{
    Truth truth = {.cheapest = INFINITY};
    Pricer *pricer = pricer_new(problem);
    for (const Route *route = routes; route < routes + problem->vehicle_count; route++) {
        for (int at = 0; at <= route->count; at++) {
            try_insertion(pricer, *route, at, &stop, 1, &truth);
            if (at == 0 || route->visits[at - 1] == RELOAD)
                try_insertion(pricer, *route, at, (int[]){stop, RELOAD}, 2, &truth);
        }
        try_insertion(pricer, *route, route->count, (int[]){RELOAD, stop}, 2, &truth);
    }
    pricer_free(pricer);
    return truth;
}

typedef struct {
    Sample sample;
    int visits[SAMPLE_VEHICLES][SAMPLE_VISITS];
    Route routes[SAMPLE_VEHICLES];
    Plan plan;
    Report report;
} Day;

/* Plans what is begun, and most of the other stops that fit. */
static void day_open(Day *day, int seed)
{
    sample_draw(&day->sample, seed, 16, 3);
    const Problem *problem = &day->sample.problem;
    bool begun[SAMPLE_STOPS + 1] = {false};
    for (int v = 0; v < problem->vehicle_count; v++) {
        Span span = problem->vehicles[v].begun;
        for (int i = 0; i < span.count; i++)
            begun[1 + (day->visits[v][i] = problem->begun[span.first + i])] = true;
        int count = span.count - (span.count && day->visits[v][span.count - 1] == RELOAD);
        day->routes[v] = (Route){.vehicle = v, .count = count, .visits = day->visits[v]};
    }
    for (int stop = 0; stop < problem->stop_count; stop++) {
        if (begun[1 + stop] || pick(&day->sample, 0, 4) == 0)
            continue;
        Truth truth = try_everything(problem, day->routes, stop);
        if (truth.best.count) {
            day->routes[truth.best.vehicle].count = truth.best.count;
            COPY(day->visits[truth.best.vehicle], truth.visits, truth.best.count);
        }
    }
    day->plan = (Plan){0};
    for (int v = 0; v < problem->vehicle_count; v++)
        plan_add_route(&day->plan, v, day->visits[v], day->routes[v].count);
    day->report = report_new(problem, &day->plan, NULL);
}

static void day_close(Day *day)
{
    report_free(&day->report);
    plan_free(&day->plan);
    problem_free(&day->sample.problem);
}

static void check_omission(const Day *day, const Omission *omission, int seed, int *seen)
{
    const Problem *problem = &day->sample.problem;
    Truth truth = try_everything(problem, day->routes, omission->stop);
    assert_memory_equal(omission->reason, omission->rule, strlen(omission->rule));
    if (truth.best.count) {
        bool pays = problem_requires(problem, omission->stop) || problem->stops[omission->stop].priority ||
                    truth.cheapest < omission->cost;
        if (strcmp(omission->rule, pays ? "no obstacle" : "price") != 0 ||
            !strstr(omission->reason, say_figure(fabs(truth.cheapest)).text))
            fail_msg("seed %d: \"%s\", but it fits for %g", seed, omission->reason, truth.cheapest);
        seen[RULE_COUNT + pays]++;
        return;
    }
    unsigned possible = truth.ever_broken | (unsigned)problem->exact->uses.begun << RULE_CAPACITY;
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (possible >> rule & 1 && strcmp(omission->rule, RULE_NAMES[rule]) == 0) {
            seen[rule]++;
            return;
        }
    fail_msg("seed %d: \"%s\", but no way breaks that", seed, omission->reason);
}

TEST(a_reason_is_true_of_all_the_ways_to_add_the_stop)
{
    int seen[RULE_COUNT + 2] = {0};
    for (int seed = 0; seed < setting("SAMPLES", 1500); seed++) {
        Day day;
        day_open(&day, seed);
        for (int i = 0; i < day.report.omission_count; i++)
            check_omission(&day, &day.report.omissions[i], seed, seen);
        day_close(&day);
    }
    for (int kind = RULE_SKILL; kind < COUNT_OF(seen); kind++)
        assert_true(seen[kind] > 0 || kind == RULE_TRIPS || kind == RULE_GROUP || kind == RULE_PAIR ||
                    kind == RULE_SITE || kind == RULE_RIDE || kind == RULE_BREAK);
}

TEST(the_terms_add_up_to_the_score)
{
    for (int seed = 0; seed < 500; seed++) {
        Day day;
        day_open(&day, seed);
        const Report *report = &day.report;
        Score score;
        assert_true(plan_score(report->problem, &day.plan, &score, &(Error){0}));
        double by_item = 0, by_route = 0, cost = (double)score.cost / report->problem->exact->scales.cost;
        for (int item = 0; item < report->item_count; item++)
            by_item += report->totals.items[item];
        for (int i = 0; i < report->route_count * report->item_count; i++)
            by_route += report->routes[i / report->item_count].totals.items[i % report->item_count];
        for (int i = 0; i < report->omission_count; i++)
            by_route += report->omissions[i].cost;
        assert_near(report->totals.cost, by_item);
        assert_near(by_route, by_item);
        assert_true(fabs(by_item - cost) <= 1e-6 + 1e-9 * cost);
        day_close(&day);
    }
}

typedef struct {
    int ways, alike, fits, fits_missed, costs_alike;
} Agreement;

static void compare_estimate(Inserter *inserter, Insertion estimate, Agreement *agreement)
{
    Insertion truth = estimate;
    insertion_estimate(inserter, &estimate);
    insertion_price(inserter, &truth);
    if (truth.broken & (1U << RULE_BEGUN | 1U << RULE_POSITION | 1U << RULE_SKILL | 1U << RULE_PIN))
        return;
    agreement->ways++;
    agreement->alike += estimate.broken == truth.broken;
    agreement->fits += !truth.broken;
    agreement->fits_missed += !truth.broken && estimate.broken;
    agreement->costs_alike += !truth.broken && fabs(truth.cost - estimate.cost) < 1e-6;
}

static void compare_estimates(Inserter *inserter, const Route *route, int stop, Agreement *agreement)
{
    for (int edge = 0; edge <= route->count; edge++) {
        Addition alone = {stop, edge}, reload = {RELOAD, edge};
        compare_estimate(inserter, (Insertion){route->vehicle, .count = 1, .additions = {alone}}, agreement);
        if (!route->count || !inserter_has_trip_left(inserter, route->vehicle))
            continue;
        if (edge == 0 || route->visits[edge - 1] == RELOAD)
            compare_estimate(inserter, (Insertion){route->vehicle, .count = 2, .additions = {alone, reload}},
                             agreement);
        if (edge == route->count)
            compare_estimate(inserter, (Insertion){route->vehicle, .count = 2, .additions = {reload, alone}},
                             agreement);
    }
}

/* On a large plan, only a way whose estimate is good gets priced. */
TEST(an_estimate_seldom_rejects_a_way_that_fits)
{
    Agreement agreement = {0};
    for (int seed = 0; seed < 1000; seed++) {
        Day day;
        day_open(&day, seed);
        Inserter *inserter = inserter_new(&day.sample.problem, &day.plan);
        for (int i = 0; i < day.report.omission_count; i++)
            for (int v = 0; v < day.sample.problem.vehicle_count; v++)
                compare_estimates(inserter, &day.routes[v], day.report.omissions[i].stop, &agreement);
        inserter_free(inserter);
        day_close(&day);
    }
    print_message("%d of %d alike; %d of %d fits missed, %d priced alike\n", agreement.alike, agreement.ways,
                  agreement.fits_missed, agreement.fits, agreement.costs_alike);
    assert_true(agreement.fits > 1000 && agreement.fits_missed < agreement.fits / 200);
    assert_true(agreement.alike > 0.9 * agreement.ways && agreement.costs_alike > 0.7 * agreement.fits);
}

TEST(figures_are_plain_decimals)
{
    assert_string_equal(say_number(0.1 + 0.2).text, "0.3");
    assert_string_equal(say_number(-1e-12).text, "0");
    assert_string_equal(say_number(-0.000123).text, "-0.000123");
    assert_string_equal(say_number(7923463050.25).text, "7923463050.25");
    assert_string_equal(say_number(1e17).text, "100000000000000000");
    assert_string_equal(say_figure(99.996).text, "100");
    assert_string_equal(say_figure(0.012345).text, "0.0123");
    Problem sheet = {.source = SOURCE_CSV};
    assert_string_equal(say_clock(&sheet, 25 * 3600 + 59 * 60 + 31).text, "26:00");
    assert_string_equal(say_clock(&sheet, 1700000000).text, "2023-11-14 22:13");
    assert_string_equal(say_duration(&sheet, 3590).text, "1 h 00 min");
    assert_string_equal(say_distance(&sheet, 12449).text, "12.4 km");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reason_is_true_of_all_the_ways_to_add_the_stop),
        cmocka_unit_test(the_terms_add_up_to_the_score),
        cmocka_unit_test(an_estimate_seldom_rejects_a_way_that_fits),
        cmocka_unit_test(figures_are_plain_decimals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
