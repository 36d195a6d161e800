/* Reasons and estimates, on random mixes of rules, against trying every way to add a stop. */
#define SAMPLE_TRADES ALL_TRADES
#include <stdlib.h>

#include "check.h"
#include "model/insertion.h"
#include "model/words.h"
#include "sample.h"
#include "write/report.h"

/* What all ways to add one stop come to. */
typedef struct {
    double cheapest; /* of those that break nothing; INFINITY if there is none */
    unsigned ever_broken;
    Route best; /* its visits are `visits` */
    int visits[SAMPLE_VISITS];
} Truth;

/* Puts the first of the `added` visits on the edge `at`, and the others on `then`. */
static void try_insertion(Pricer *pricer, Route route, int at, int then, const int *added, int count,
                          Truth *truth)
{
    int visits[SAMPLE_VISITS];
    for (int i = 0; i < route.count; i++)
        visits[i + (i >= then ? count : i >= at)] = route.visits[i];
    visits[at] = added[0];
    COPY(visits + then + 1, added + 1, count - 1);
    count += route.count;
    for (int i = 0; i < count; i++)
        if (!is_stop(visits[i]) && (i == 0 || i == count - 1 || !is_stop(visits[i - 1])))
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

/* A new trip holds only the request. */
static void try_route(const Problem *problem, Pricer *pricer, Route route, int stop, Truth *truth)
{
    int type = problem->vehicles[route.vehicle].type, partner = problem->stops[stop].partner;
    int size = partner == NONE ? 1 : 2;
    /* A reason may also speak of the request with no other stop. */
    truth->ever_broken |=
        route_evaluate(pricer, route.vehicle, (int[]){stop, partner}, size).price.broken & TIME_RULES;
    for (int at = 0; at <= route.count; at++) {
        for (int then = at; then <= (partner == NONE ? at : route.count); then++)
            try_insertion(pricer, route, at, then, (int[]){stop, partner}, size, truth);
        for (int site = NONE; site < problem->site_count; site++) {
            int reload = reload_at_site(site), trip[] = {reload, stop, partner, reload};
            trip[size + 1] = reload;
            if (!visit_is_reload_of(problem, type, reload))
                continue;
            if (at == 0 || !is_stop(route.visits[at - 1]))
                try_insertion(pricer, route, at, at, trip + 1, size + 1, truth);
            if (at == route.count)
                try_insertion(pricer, route, at, at, trip, size + 1, truth);
        }
    }
}

/* `routes` has one for each vehicle. */
static Truth try_everything(const Problem *problem, const Route *routes, int stop)
{
    Truth truth = {.cheapest = INFINITY};
    Pricer *pricer = pricer_new(problem);
    for (const Route *route = routes; route < routes + problem->vehicle_count; route++)
        try_route(problem, pricer, *route, request_of(problem, stop), &truth);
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
    int route_of[SAMPLE_STOPS];
    memset(route_of, NONE, sizeof route_of);
    for (int v = 0; v < problem->vehicle_count; v++) {
        Span span = problem->vehicles[v].begun;
        for (int i = 0; i < span.count; i++)
            if (is_stop(day->visits[v][i] = problem->begun[span.first + i]))
                route_of[day->visits[v][i]] = v;
        int count = span.count - (span.count && day->visits[v][span.count - 1] == RELOAD);
        day->routes[v] = (Route){.vehicle = v, .count = count, .visits = day->visits[v]};
    }
    for (int stop = 0; stop < problem->stop_count; stop++) {
        if (request_of(problem, stop) != stop || !request_is_missed(problem, route_of, stop) ||
            pick(&day->sample, 0, 4) == 0)
            continue;
        Truth truth = try_everything(problem, day->routes, stop);
        if (truth.best.count) {
            route_of[stop] = truth.best.vehicle;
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
        int request = request_of(problem, omission->stop);
        Score loss = score_unplanned(problem, request);
        bool pays = loss.priority || loss.missing || truth.cheapest < score_unplanned_cost(problem, request);
        if (strstr(omission->reason, "it is optional")) { /* it pays, but another goal comes first */
            assert_true(pays && !loss.priority && !loss.missing);
            assert_true(problem->balanced || problem->objective == OBJECTIVE_VEHICLES);
            return;
        }
        if (strcmp(omission->rule, pays ? "no obstacle" : "price") != 0 ||
            !strstr(omission->reason, say_figure(fabs(truth.cheapest)).text))
            fail_msg("seed %d: \"%s\", but it fits for %g", seed, omission->reason, truth.cheapest);
        seen[RULE_COUNT + pays]++;
        return;
    }
    unsigned possible = truth.ever_broken | (unsigned)problem->exact->uses.begun << RULE_CAPACITY;
    if (problem->first_day && possible >> RULE_SHIFT & 1) /* a date after the shift is told as a window */
        possible |= 1U << RULE_WINDOW;
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (possible >> rule & 1 && strcmp(omission->rule, RULE_NAMES[rule]) == 0) {
            seen[rule]++;
            return;
        }
    fail_msg("seed %d: \"%s\", but no way breaks that", seed, omission->reason);
}

/* Some way to add a request always keeps these. */
enum { NO_REASON = 1 << RULE_TRIPS | 1 << RULE_GROUP | 1 << RULE_PAIR | 1 << RULE_SITE };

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
        assert_true(seen[kind] > 0 || NO_REASON >> kind & 1);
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
    bool known = !(truth.broken & (1U << RULE_RIDE | 1U << RULE_BREAK)); /* to an estimate */
    agreement->ways += known;
    agreement->alike += known && estimate.broken == truth.broken;
    agreement->fits += !truth.broken;
    agreement->fits_missed += !truth.broken && estimate.broken;
    agreement->costs_alike += !truth.broken && fabs(truth.cost - estimate.cost) < 1e-6;
}

static void compare_estimates(const Problem *problem, Inserter *inserter, const Route *route, int stop,
                              Agreement *agreement)
{
    int first = request_of(problem, stop), partner = problem->stops[first].partner;
    for (int edge = 0; edge <= route->count; edge++) {
        Addition alone = {first, edge}, reload = {RELOAD, edge};
        for (int then = edge;
             partner != NONE && then <= route->count && (then == edge || is_stop(route->visits[then - 1]));
             then++)
            compare_estimate(inserter,
                             (Insertion){route->vehicle, .count = 2, .additions = {alone, {partner, then}}},
                             agreement);
        if (partner != NONE)
            continue;
        compare_estimate(inserter, (Insertion){route->vehicle, .count = 1, .additions = {alone}}, agreement);
        if (!route->count || !inserter_has_trip_left(inserter, route->vehicle) ||
            problem_type(problem, route->vehicle)->reload_at == NONE)
            continue;
        if (edge == 0 || !is_stop(route->visits[edge - 1]))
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
                compare_estimates(&day.sample.problem, inserter, &day.routes[v], day.report.omissions[i].stop,
                                  &agreement);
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
