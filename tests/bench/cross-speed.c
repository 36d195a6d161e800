/* Processor time of one CROSS exchange by the size of its tours: exhaustive, exact and learned.
 * Usage: cross-speed MODEL */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "cross/cross.h"
#include "cross/tsp.h"
#include "generate/generate.h"
#include "learn/cross_scorer.h"

enum { EXHAUSTIVE_SECONDS = 2 }; /* for each size; its time hardly depends on the problem */

typedef struct {
    double exhaustive, exact, learned; /* seconds */
    int problems, exchanges, hits, rule_hits;
} Totals;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The paper's CE at its fastest: every four cuts, in constant time each and vectorised, but
 * without bounds. It only serves for timing, and skips each row's first ends up to a whole vector. */
VECTORISED static float exhaust(const Crossing *crossing)
{
    int rows = crossing->tours[0].size + 1, width = crossing->stride;
    float *tails = NEW(float, 2 * rows * width), lanes[LANES] = {[0 ... LANES - 1] = INFINITY};
    for (int at = 0; at < 2 * rows * width; at++)
        tails[at] = crossing_at(crossing, &crossing->tail[at / (rows * width)],
                                (CutPair){{at / width % rows, at % width}});
    for (int at = 0; at < rows * width; at++) {
        CutPair start = {{at / width, at % width}};
        float head[2] = {crossing_at(crossing, &crossing->head[0], start),
                         crossing_at(crossing, &crossing->head[1], start)};
        for (int row = start.cut[0] + 1; row < rows; row++)
            for (int column = whole_lanes(start.cut[1] + 1); column < width; column += LANES) {
                const float *first = tails + row * width + column, *second = first + rows * width;
                for (int lane = 0; lane < LANES; lane++)
                    lanes[lane] = MIN(lanes[lane], MAX(head[0] + first[lane], head[1] + second[lane]));
            }
    }
    free(tails);
    return least_lane(lanes);
}

static void time_exhaustive(const Tour tours[2], Totals *totals)
{
    double start = now();
    Crossing crossing = crossing_open(tours);
    totals->problems += exhaust(&crossing) > 0;
    crossing_free(&crossing);
    totals->exhaustive += now() - start;
}

typedef enum { EXACT, LEARNED, BY_RULE } Method;

/* The rule stands in for the network: it takes the starts that have the best end in the same graph. */
static Starts choose_starts(Method method, const Model *model, const Crossing *crossing, Arena *arena)
{
    if (method == EXACT)
        return (Starts){0};
    if (method == LEARNED)
        return cross_score(model, crossing, CROSS_TOP, arena);
    CrossGraph graph = cross_graph_encode(crossing, arena);
    return cross_top_starts(&graph, graph.best_ends, CROSS_TOP, arena);
}

typedef struct {
    Exchange best;
    float makespan; /* INFINITY if no exchange helps */
    double seconds; /* from the tours alone */
} Outcome;

static Outcome search(Method method, const Model *model, Pricer *pricer, const Tour tours[2])
{
    Arena arena = {0};
    Outcome found = {.makespan = INFINITY};
    double start = now();
    Crossing crossing = crossing_open(tours);
    if (exchange_find(pricer, &crossing, choose_starts(method, model, &crossing, &arena), &found.best))
        found.makespan = crossing_makespan(&crossing, found.best);
    crossing_free(&crossing);
    arena_free(&arena);
    found.seconds = now() - start;
    return found;
}

/* Follows exact exchanges from the greedy start until none helps. */
static void descend(Pricer *pricer, Tour tours[2], const Model *model, Totals *totals)
{
    Random random = random_seeded(1, 0);
    for (;;) {
        Outcome rule = search(BY_RULE, model, pricer, tours); /* first, to warm the caches for both others */
        Outcome learned = search(LEARNED, model, pricer, tours), exact = search(EXACT, model, pricer, tours);
        if (exact.makespan == INFINITY)
            return;
        totals->exact += exact.seconds;
        totals->learned += learned.seconds;
        totals->exchanges++;
        float tie = exact.makespan * (1 + 2e-6F);
        totals->hits += learned.makespan <= tie;
        totals->rule_hits += rule.makespan <= tie;
        Tour results[2];
        exchange_apply(pricer, tours, exact.best, results);
        for (int t = 0; t < 2; t++) {
            tour_free(&tours[t]);
            tours[t] = results[t];
            tsp_improve(pricer, &tours[t], &random);
        }
    }
}

static void measure(int size, int seed, const Model *model, Totals *totals, Error *error)
{
    Problem problem = {0};
    Plan plan = {0};
    Neighbourhood part;
    if (generate_problem(&(Recipe){RECIPE_FMDVRP, seed, 2 * size, 2, 0, NONE, 0}, &problem, error) &&
        cross_greedy(&problem, &plan, error) && cross_choose_extremes(&problem, &plan, 0, &part)) {
        Pricer *pricer = pricer_new(&problem);
        Tour tours[2] = {tour_open(pricer, &problem, &plan, &part, 0),
                         tour_open(pricer, &problem, &plan, &part, 1)};
        descend(pricer, tours, model, totals);
        if (totals->exhaustive < EXHAUSTIVE_SECONDS)
            time_exhaustive(tours, totals);
        tour_free(&tours[0]);
        tour_free(&tours[1]);
        pricer_free(pricer);
        neighbourhood_free(&part);
    }
    plan_free(&plan);
    problem_free(&problem);
}

int main(int argc, char **argv)
{
    static const int SIZES[] = {10, 25, 50, 100, 250, 500};
    enum { UNSEEN_SEEDS = 1000000, STOPS_A_SIZE = 10000 };
    Error error = {0};
    Model model;
    model_load(&model, &CROSS_SUBJECT, argc > 1 ? argv[1] : "models/cross.model", &error);
    puts(
        "| Stops a tour | Exhaustive, ms | Exact, ms | Learned, ms | Network hits | Rule hits | Exchanges |\n"
        "|--:|--:|--:|--:|--:|--:|--:|");
    for (int s = 0; s < COUNT_OF(SIZES) && !error.status; s++) {
        Totals totals = {0};
        for (int seed = 0; seed < STOPS_A_SIZE / SIZES[s]; seed++)
            measure(SIZES[s], UNSEEN_SEEDS + seed, &model, &totals, &error);
        printf("| %d | %.3f | %.3f | %.3f | %.0f%% | %.0f%% | %d |\n", SIZES[s],
               1e3 * totals.exhaustive / totals.problems, 1e3 * totals.exact / totals.exchanges,
               1e3 * totals.learned / totals.exchanges, 100.0 * totals.hits / totals.exchanges,
               100.0 * totals.rule_hits / totals.exchanges, totals.exchanges);
    }
    model_free(&model);
    return error_report(&error);
}
