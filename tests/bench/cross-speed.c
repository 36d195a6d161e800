/* Processor time of one CROSS exchange by the size of its tours: exhaustive, exact and learned.
 * Usage: cross-speed MODEL */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "generate/generate.h"
#include "learn/cross_scorer.h"
#include "search/anneal/cross_step.h"
#include "search/construct/greedy.h"
#include "search/select/extremes.h"

enum { EXHAUSTIVE_SECONDS = 2 }; /* for each size; its time hardly depends on the problem */

typedef struct {
    double exhaustive, exact, learned; /* seconds */
    int problems, exchanges, hits, rule_hits;
} Totals;

typedef struct {
    Problem problem;
    Plan plan;
    Neighbourhood part; /* both tours */
    Arena arena;
} Case;

static Crossing *open_crossing(Case *it)
{
    arena_reset(&it->arena);
    return crossing_open(&it->arena, &it->problem, &it->plan, &it->part);
}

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
    int rows = crossing->sizes[0] + 1, width = crossing->stride;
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
    for (int lane = 1; lane < LANES; lane++)
        lanes[0] = MIN(lanes[0], lanes[lane]);
    return lanes[0];
}

static void time_exhaustive(Case *it, Totals *totals)
{
    double start = now();
    Crossing *crossing = open_crossing(it);
    totals->problems += exhaust(crossing) > 0;
    crossing_close(crossing);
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
    float makespan; /* INFINITY if no exchange helps */
    double seconds; /* from the plan alone */
} Timed;

static Timed search(Method method, const Model *model, Case *it)
{
    double start = now();
    Crossing *crossing = open_crossing(it);
    Exchange best;
    bool found = exchange_find(crossing, choose_starts(method, model, crossing, &it->arena), &best);
    crossing_close(crossing);
    return (Timed){found ? crossing_makespan(crossing, best) : INFINITY, now() - start};
}

/* Follows exact exchanges from the greedy start until none helps. */
static void descend(Case *it, const Model *model, Totals *totals, Error *error)
{
    for (;;) {
        Timed rule = search(BY_RULE, model, it); /* first, to warm the caches for both others */
        Timed learned = search(LEARNED, model, it), exact = search(EXACT, model, it);
        if (exact.makespan == INFINITY)
            return;
        totals->exact += exact.seconds;
        totals->learned += learned.seconds;
        totals->exchanges++;
        float tie = exact.makespan * (1 + 2e-6F);
        totals->hits += learned.makespan <= tie;
        totals->rule_hits += rule.makespan <= tie;
        Patch patch;
        cross_step(&it->arena, &it->problem, &it->plan, &it->part, (Starts){0}, &patch, error);
        plan_free(&it->plan);
        for (const Route *route = patch.routes; route < patch.routes + patch.route_count; route++)
            plan_add_route(&it->plan, route->vehicle, route->visits, route->count);
        plan_sort(&it->plan);
        patch_free(&patch);
    }
}

static void measure(int size, int seed, const Model *model, Totals *totals, Error *error)
{
    Case it = {0};
    if (generate_problem(&(Recipe){RECIPE_FMDVRP, seed, 2 * size, 2, 0, NONE, 0}, &it.problem, error) &&
        construct_greedy(&it.problem, &it.plan, error) &&
        select_extremes(&it.problem, &it.plan, 0, &it.part)) {
        descend(&it, model, totals, error);
        if (totals->exhaustive < EXHAUSTIVE_SECONDS)
            time_exhaustive(&it, totals);
    }
    arena_free(&it.arena);
    neighbourhood_free(&it.part);
    plan_free(&it.plan);
    problem_free(&it.problem);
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
