/* One round's work on a neighbourhood. */
#include "base/numbers.h"
#include "cross/cross.h"
#include "cross/tsp.h"

enum { PERTURBATION_TRIES = 100 };

/* False, leaving the tours as they are, if it breaks a rule. */
static bool carry_out(Pricer *pricer, Tour tours[2], Exchange exchange)
{
    Tour results[2];
    bool allowed = exchange_apply(pricer, tours, exchange, results);
    for (int t = 0; t < 2; t++) {
        if (allowed)
            SWAP(tours[t], results[t]);
        tour_free(&results[t]);
    }
    return allowed;
}

static void perturb(Pricer *pricer, Tour tours[2], Random *random)
{
    for (int attempt = 0; attempt < PERTURBATION_TRIES; attempt++) {
        Exchange exchange;
        int moved = 0;
        for (int t = 0; t < 2; t++) {
            int a = random_below(random, tours[t].size + 1), b = random_below(random, tours[t].size + 1);
            exchange.start.cut[t] = MIN(a, b);
            exchange.end.cut[t] = MAX(a, b);
            moved += a != b;
        }
        if (moved && carry_out(pricer, tours, exchange))
            return;
    }
}

static bool exchange_best(Pricer *pricer, Tour tours[2], Starts starts, Error *error)
{
    for (int i = 0; i < starts.count; i++)
        for (int t = 0; t < 2; t++)
            if (starts.pairs[i].cut[t] < 0 || starts.pairs[i].cut[t] > tours[t].size)
                return error_input(error, "neighbourhood record: starts has a cut outside its tour");
    Crossing crossing = crossing_open(tours);
    Exchange best;
    bool found = exchange_find(pricer, &crossing, starts, &best);
    crossing_free(&crossing);
    if (found)
        carry_out(pricer, tours, best);
    return true;
}

static Patch patch_of(const Neighbourhood *part, const Tour tours[2], int count, Ticks before)
{
    Patch patch = {
        .round = part->round, .routes = NEW(Route, count), .route_count = count, .steps = part->steps};
    for (int t = 0; t < count; t++) {
        const Tour *tour = &tours[t];
        patch.routes[t] = (Route){
            .vehicle = tour->vehicle, .count = tour->count, .visits = CLONE(tour->visits, tour->count)};
        patch.cost += tour->price.cost;
        patch.gain = (double)(before - tours_makespan(tours)) / tour->problem->exact->scales.time;
    }
    return patch;
}

bool cross_solve(const Problem *problem, const Plan *plan, const Neighbourhood *part, Starts starts,
                 Patch *patch, Error *error)
{
    Pricer *pricer = pricer_new(problem);
    Random random = random_seeded((uint64_t)part->seed, 0);
    Tour tours[2] = {0};
    int count = MIN(part->vehicle_count, 2);
    for (int t = 0; t < count; t++)
        tours[t] = tour_open(pricer, problem, plan, part, t);
    Ticks before = tours_makespan(tours);

    bool ok = true;
    if (count == 2 && part->heat > 0)
        perturb(pricer, tours, &random);
    else if (count == 2)
        ok = exchange_best(pricer, tours, starts, error);
    for (int t = 0; ok && t < count; t++)
        if (!tours[t].solved || count == 1)
            tsp_improve(pricer, &tours[t], &random);

    if (ok)
        *patch = patch_of(part, tours, count, before);
    tour_free(&tours[0]);
    tour_free(&tours[1]);
    pricer_free(pricer);
    return ok;
}
