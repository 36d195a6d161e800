/* route_price and route_evaluate against the simulation, on random routes under random mixes of all rules. */
#define SAMPLE_TRADES ALL_TRADES
#include "check.h"
#include "simulation.h"

static int current_seed;

/* How a route's timetable is found. From FIRST_HEURISTIC on, it need not be the best. */
typedef enum {
    PLAIN,
    RIDES,
    BREAKS,
    BREAKS_AND_MORE,
    RESTS,
    METHOD_COUNT,
    FIRST_HEURISTIC = BREAKS_AND_MORE
} Method;
static const char *const METHOD_NAMES[] = {"plain", "rides", "breaks", "breaks and more", "rests"};

/* What the samples have reached, so that the test cannot pass by trying nothing. */
typedef struct {
    int delayed, unloaded, on_the_road, broken[RULE_COUNT], charged[TERM_COUNT];
    int possible[METHOD_COUNT], refused[METHOD_COUNT], worse[METHOD_COUNT];
} Coverage;

static Method method_of(const Problem *problem, const Route *route)
{
    const VehicleType *type = problem_type(problem, route->vehicle);
    bool rides = false, more = false;
    for (const Visit *visit = route->visits; visit < route->visits + route->count; visit++) {
        const Stop *stop = is_stop(*visit) ? &problem->stops[*visit] : &STOP_DEFAULTS;
        rides |= stop->max_ride < INFINITY;
        more |= stop->windows.count > 1 || (stop->windows.count && stop->late_cost != HARD);
    }
    for (int i = 0; i < problem->site_count; i++)
        more |= problem->sites[i].windows.count > 1;
    if (type->rest_time > 0)
        return RESTS;
    return !type->breaks.count ? (rides ? RIDES : PLAIN) : rides || more ? BREAKS_AND_MORE : BREAKS;
}

/* Breaks and rides alone are blamed only if the route can be driven without them. */
static void check_blame(const Sample *sample, const Route *route, unsigned broken)
{
    unsigned both = 1U << RULE_BREAK | 1U << RULE_RIDE;
    if (broken & both && !(broken & ~both))
        assert_int_equal(simulate(sample, route, both).broken & TIME_RULES, 0);
}

static void note_steps(const Evaluation *evaluation, Coverage *coverage)
{
    coverage->unloaded += evaluation->steps[evaluation->step_count - 2].kind == STEP_UNLOAD;
    for (const Step *pause = evaluation->breaks; pause < evaluation->breaks + evaluation->break_count;
         pause++)
        coverage->on_the_road += pause->driving > evaluation->steps[pause->before - 1].driving &&
                                 pause->driving < evaluation->steps[pause->before].driving;
}

/* Returns what the reported timetable comes to. */
static Played check_timetable(const Sample *sample, Pricer *pricer, const Route *route, Coverage *coverage)
{
    const Scales *scales = &sample->problem.exact->scales;
    Price price = route_price(pricer, route->vehicle, route->visits, route->count);
    Evaluation evaluation = route_evaluate(pricer, route->vehicle, route->visits, route->count);
    Played day = replay(sample, route, &evaluation);
    unsigned broken = evaluation.price.broken, senseless = 1U << RULE_POSITION | 1U << RULE_PAIR;
    for (int rule = 0; rule < RULE_COUNT; rule++)
        coverage->broken[rule] += (int)(broken >> rule & 1);
    assert_int_equal(!price.broken, !broken);
    assert_int_equal(price.broken & ~broken & ~(unsigned)TIME_RULES, 0);
    assert_int_equal(broken & senseless, day.broken & senseless);
    if (broken & senseless) /* nothing else can be said of a route to nowhere, or with half a pair */
        return day;
    /* Where no timetable keeps all the rules of time, one may be named for another. */
    assert_int_equal(broken & ~(unsigned)TIME_RULES, day.broken & ~(unsigned)TIME_RULES);
    assert_true(broken & TIME_RULES || !(day.broken & TIME_RULES));
    day.broken |= broken;
    check_blame(sample, route, broken);
    if (broken & TIME_RULES)
        return day;
    assert_true(fabs(evaluation.cost - day.cost) < 1e-5);
    for (int term = 0; term < TERM_COUNT; term++) {
        assert_true(fabs(evaluation.terms[term] - day.terms[term]) < 1e-5);
        coverage->charged[term] += day.terms[term] > 0;
    }
    if (broken)
        return day;
    assert_near((double)price.cost / scales->cost, evaluation.cost);
    assert_near((double)price.duration / scales->time, (day.end - day.leave) * sample->minute);
    coverage->delayed += day.leave > 60;
    note_steps(&evaluation, coverage);
    return day;
}

static void compare(const Sample *sample, Pricer *pricer, const Route *route, Coverage *coverage)
{
    Played day = check_timetable(sample, pricer, route, coverage);
    bool unloads = ends_loaded(&sample->problem, route);
    if (day.broken & (unloads ? 1U << RULE_POSITION | 1U << RULE_PAIR : ~(unsigned)TIME_RULES))
        return;
    Played best = simulate(sample, route, 0);
    if (best.broken)
        return;
    Method method = method_of(&sample->problem, route);
    bool worse = beats(sample, route->vehicle, &best, &day);
    coverage->possible[method]++;
    coverage->refused[method] += day.broken != 0;
    coverage->worse[method] += worse && !day.broken;
    if (worse && method < FIRST_HEURISTIC)
        fail_msg("it costs %g from minute %g to %g, and could cost %g from %g to %g", day.cost, day.leave,
                 day.end, best.cost, best.leave, best.end);
    if (method <= RIDES && !unloads && !worse)
        assert_true(fabs(day.leave - best.leave) < SLACK);
}

TEST(prices_equal_the_simulation)
{
    Coverage coverage = {0};
    EACH_SEED(seed, 3500)
    {
        Sample sample;
        sample_draw(&sample, current_seed = seed, 6, 3);
        Pricer *pricer = pricer_new(&sample.problem);
        for (int i = 0; i < 6; i++) {
            int visits[SAMPLE_VISITS], count = sample_visits(&sample, 0, sample.problem.stop_count, visits);
            Route route = {.vehicle = i % sample.problem.vehicle_count, .count = count, .visits = visits};
            compare(&sample, pricer, &route, &coverage);
        }
        pricer_free(pricer);
        problem_free(&sample.problem);
    }
    current_seed = 0;
    for (int method = 0; method < METHOD_COUNT; method++) {
        print_message("%s: of %d routes that can be driven, %d are refused and %d have a better timetable\n",
                      METHOD_NAMES[method], coverage.possible[method], coverage.refused[method],
                      coverage.worse[method]);
        assert_true(coverage.possible[method] > 200);
        assert_true(coverage.refused[method] <= coverage.possible[method] / 100);
        assert_true(coverage.worse[method] <= coverage.possible[method] / 30);
    }
    assert_true(coverage.delayed > 100 && coverage.unloaded > 50 && coverage.on_the_road > 50);
    for (int rule = 0; rule < RULE_COUNT; rule++)
        assert_true(coverage.broken[rule] > 20 || rule == RULE_GROUP); /* which only a plan can break */
    for (int term = 0; term < TERM_UNPLANNED; term++)
        assert_true(coverage.charged[term] > 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(prices_equal_the_simulation)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    if (current_seed)
        print_error("again with FIRST_SEED=%d PROBLEMS=1\n", current_seed);
    return failures;
}
