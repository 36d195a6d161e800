#include "model/fit.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "model/nearby.h"

/* The work for one plan is a fixed part plus a part per stop of the problem, shared by the unplanned stops.
 * It counts estimates, and visits priced. */
enum { BASE_WORK = 100000, ESTIMATES_PER_STOP = 2, VISITS_PER_STOP = 6, FEWEST_EDGES = 6 };
enum { KEPT_FITS = 8, SITES_TRIED = 2 };
enum { PAIR_SPAN = 12 }; /* a delivery is tried on so many edges from its pickup's */

/* The best insertions found for one stop. */
typedef struct {
    Insertion fits[KEPT_FITS]; /* that break nothing, cheapest first */
    int fit_count;
    Insertion closest[RULE_COUNT]; /* of those that break only this rule, the one that breaks it least */
    double cheapest[RULE_COUNT];   /* and the lowest cost among them */
    Insertion tangled;             /* of those that break several, the one with fewest */
} Shortlist;

typedef struct {
    int vehicle, index;
} Seat;

struct Fitter {
    const Problem *problem;
    Inserter *inserter;
    Seat *seats;   /* per planned stop */
    Nearby nearby; /* of those that were planned at first */
    Walk walk;
    int *used;      /* per kind, how many of its first vehicles are known to have routes */
    int edge_count; /* of the plan */
    int reach;      /* the edges to try for a stop */
    int64_t credit; /* the visits that may be priced for one, where an estimate would do */
    bool thorough;  /* the credit covers every insertion */

    int stop, partner; /* of the request */
    Shortlist list, alone;
};

static void seat(Fitter *fitter, const Route *route)
{
    for (int i = 0; i < route->count; i++)
        if (is_stop(route->visits[i]))
            fitter->seats[route->visits[i]] = (Seat){route->vehicle, i};
}

Fitter *fitter_new(const Problem *problem, const Plan *plan)
{
    Fitter *fitter = NEW(Fitter, 1);
    int *planned = NEW(int, problem->stop_count), count = 0;
    int64_t stops = problem->stop_count, all_insertions = 2 * (int64_t)problem->exact->kind_count;
    fitter->problem = problem;
    fitter->inserter = inserter_new(problem, plan);
    fitter->seats = NEW(Seat, stops);
    fitter->used = NEW(int, problem->exact->kind_count);
    for (const Route *route = plan->routes; route < plan->routes + plan->route_count; route++) {
        seat(fitter, route);
        for (int i = 0; i < route->count; i++)
            if (is_stop(route->visits[i]))
                planned[count++] = route->visits[i];
        fitter->edge_count += route->count + 1;
        all_insertions += (int64_t)(route->count + 2) * (route->count + 3) *
                          (problem->exact->uses.pairs ? route->count + 1 : 1);
    }
    int64_t unplanned = MAX(stops - count, 1);
    fitter->reach = (int)MAX((BASE_WORK + ESTIMATES_PER_STOP * stops) / unplanned /
                                 (problem->exact->uses.pairs ? PAIR_SPAN : 1),
                             FEWEST_EDGES);
    fitter->credit = (BASE_WORK + VISITS_PER_STOP * stops) / unplanned;
    fitter->thorough = all_insertions <= fitter->credit;
    fitter->nearby = nearby_new(problem, planned, count);
    free(planned);
    return fitter;
}

void fitter_free(Fitter *fitter)
{
    inserter_free(fitter->inserter);
    nearby_free(&fitter->nearby);
    walk_free(&fitter->walk);
    free(fitter->seats);
    free(fitter->used);
    free(fitter);
}

static int rule_count(const Insertion *insertion)
{
    return __builtin_popcount(insertion->broken);
}

static void add_fit(Shortlist *list, const Insertion *fit)
{
    if (list->fit_count == KEPT_FITS && fit->cost >= list->fits[KEPT_FITS - 1].cost)
        return;
    int at = list->fit_count < KEPT_FITS ? list->fit_count++ : KEPT_FITS - 1;
    for (; at > 0 && fit->cost < list->fits[at - 1].cost; at--)
        list->fits[at] = list->fits[at - 1];
    list->fits[at] = *fit;
}

static void shortlist(Shortlist *list, const Insertion *new)
{
    if (!new->broken) {
        add_fit(list, new);
    } else if (rule_count(new) == 1) {
        int rule = __builtin_ctz(new->broken);
        Insertion *closest = &list->closest[rule];
        list->cheapest[rule] = closest->count ? MIN(list->cheapest[rule], new->cost) : new->cost;
        double by = closest->count ? new->breaches[rule].excess - closest->breaches[rule].excess : -1;
        if (by < 0 || (by == 0 && new->cost < closest->cost))
            *closest = *new;
    } else {
        int more = list->tangled.count ? rule_count(new) - rule_count(&list->tangled) : -1;
        if (more < 0 || (more == 0 && new->cost < list->tangled.cost))
            list->tangled = *new;
    }
}

static void clear(Shortlist *list)
{
    list->fit_count = list->tangled.count = 0;
    for (int rule = 0; rule < RULE_COUNT; rule++)
        list->closest[rule].count = 0;
}

static void try_insertion(Fitter *fitter, Insertion *insertion)
{
    (fitter->thorough ? insertion_price : insertion_estimate)(fitter->inserter, insertion);
    if (insertion->alone)
        shortlist(&fitter->alone, insertion);
    if (!insertion->alone || !inserter_route(fitter->inserter, insertion->vehicle)->count)
        shortlist(&fitter->list, insertion);
}

/* Whether the edge's trip has left the depot before the stop's goods came. */
static bool has_left_without(const Problem *problem, const Route *route, int edge, int stop)
{
    int begun = problem->vehicles[route->vehicle].begun.count;
    while (begun && edge > 0 && is_stop(route->visits[edge - 1]))
        edge--;
    return edge < begun &&
           problem->exact->visits[stop].release > (edge ? problem->exact->visits[route->visits[edge]].release
                                                        : exact_start(problem, route->vehicle));
}

/* A delivery goes on `last_edge`. */
static Insertion request_on(const Fitter *fitter, int vehicle, int edge, int last_edge)
{
    return (Insertion){vehicle, .count = 1 + (fitter->partner != NONE),
                       .additions = {{fitter->stop, edge}, {fitter->partner, last_edge}}};
}

/* A trip of its own: before the one that starts with the edge or, with `last`, after all others. */
static void try_own_trip(Fitter *fitter, const Route *route, int edge, bool last)
{
    const Problem *problem = fitter->problem;
    int type = problem->vehicles[route->vehicle].type,
        end = last || fitter->partner == NONE ? fitter->stop : fitter->partner;
    int own = problem->stops[end].place, other = problem->stops[route->visits[edge - last]].place;
    Visit reloads[SITES_TRIED];
    for (int i = visit_cheapest_reloads(problem, type, last ? other : own, last ? own : other, reloads,
                                        SITES_TRIED);
         i--;) {
        Insertion trip = request_on(fitter, route->vehicle, edge, edge);
        COPY(trip.additions + last, trip.additions, trip.count);
        trip.additions[last ? 0 : trip.count] = (Addition){reloads[i], edge};
        trip.count++;
        try_insertion(fitter, &trip);
    }
}

/* Within the edge's trip, and in a trip of its own. Returns whether the vehicle has yet to drive past the
 * edge. */
static bool try_edge(Fitter *fitter, int vehicle, int edge)
{
    const Route *route = inserter_route(fitter->inserter, vehicle);
    bool ahead = edge >= fitter->problem->vehicles[vehicle].begun.count,
         reloads = inserter_has_trip_left(fitter->inserter, vehicle);
    int last = fitter->partner == NONE ? edge
               : fitter->thorough      ? route->count
                                       : MIN(edge + PAIR_SPAN, route->count);
    if (ahead && !has_left_without(fitter->problem, route, edge, fitter->stop))
        for (int second = edge; second <= last && (second == edge || is_stop(route->visits[second - 1]));
             second++) {
            Insertion within = request_on(fitter, vehicle, edge, second);
            try_insertion(fitter, &within);
        }
    if (reloads && ahead && (edge == 0 || !is_stop(route->visits[edge - 1])))
        try_own_trip(fitter, route, edge, false);
    if (reloads && edge == route->count)
        try_own_trip(fitter, route, edge, true);
    return ahead;
}

/* Over several days, a vehicle of another day says nothing of why a stop is left out. */
static bool works_then(const Problem *problem, int vehicle, int stop)
{
    const VehicleType *type = problem_type(problem, vehicle);
    const ExactVisit *visit = &problem->exact->visits[stop];
    double scale = problem->exact->scales.time;
    double overtime = type->rates[TERM_OVERTIME] == HARD ? 0 : type->max_overtime;
    double end = MAX((double)DAY * (type->day + 1), type->shift_end + overtime + 1);
    return !problem->first_day ||
           ((double)visit->open < end * scale &&
            (visit->late_cost != HARD || (double)DAY * type->day * scale <= (double)visit->close));
}

static bool may_serve(const Fitter *fitter, int vehicle)
{
    return works_then(fitter->problem, vehicle, fitter->stop) &&
           visit_is_allowed(fitter->problem, vehicle, fitter->stop) &&
           (fitter->partner == NONE || visit_is_allowed(fitter->problem, vehicle, fitter->partner));
}

/* On both sides of the nearest planned stops. */
static void try_near_edges(Fitter *fitter)
{
    const Problem *problem = fitter->problem;
    int64_t tried = 0, seen = 0;
    walk_start(&fitter->walk, &fitter->nearby, problem->sketch[problem->stops[fitter->stop].place]);
    for (const Box *leaf;
         tried < fitter->reach && seen / 8 < fitter->reach && (leaf = walk_next(&fitter->walk, INFINITY));)
        for (int i = leaf->first; i < leaf->first + leaf->count && tried < fitter->reach; i++, seen++) {
            Seat near = fitter->seats[fitter->nearby.stops[i].index];
            if (may_serve(fitter, near.vehicle)) {
                tried += try_edge(fitter, near.vehicle, near.index);
                tried += try_edge(fitter, near.vehicle, near.index + 1);
            }
        }
}

/* Tries the stop alone on a vehicle of the kind, an unused one if there is one. Then it tries the kind's
 * routes, from the last backwards, while there are `edges` left. */
static void try_kind(Fitter *fitter, int kind, int *edges)
{
    Span span = fitter->problem->exact->kinds[kind];
    const int *vehicles = fitter->problem->exact->kind_vehicles + span.first;
    int *used = &fitter->used[kind];
    while (*used + 1 < span.count && inserter_route(fitter->inserter, vehicles[*used])->count)
        ++*used;
    Insertion alone = request_on(fitter, vehicles[*used], 0, 0);
    alone.alone = true;
    try_insertion(fitter, &alone);
    for (int i = fitter->edge_count <= fitter->reach ? span.count - 1 : *used; i >= 0 && *edges > 0; i--) {
        int count = inserter_route(fitter->inserter, vehicles[i])->count;
        for (int edge = count; count && edge >= 0 && *edges > 0; edge--, --*edges)
            try_edge(fitter, vehicles[i], edge);
    }
}

/* Fills the shortlists. False if no vehicle may serve the stop. */
static bool try_all(Fitter *fitter, int stop)
{
    const Problem *problem = fitter->problem;
    const Exact *exact = problem->exact;
    int tried = 0, kind = 0, edges = fitter->reach;
    fitter->stop = stop;
    fitter->partner = problem->stops[stop].partner;
    clear(&fitter->list);
    clear(&fitter->alone);
    for (; kind < exact->kind_count && tried < fitter->reach; kind++)
        if (may_serve(fitter, exact_first_of_kind(problem, kind))) {
            try_kind(fitter, kind, &edges);
            tried++;
        }
    if (kind < exact->kind_count || exact->uses.begun) /* nothing can then be said of the stop alone */
        clear(&fitter->alone);
    if (tried && fitter->edge_count > fitter->reach)
        try_near_edges(fitter);
    return tried;
}

static bool is_worthwhile(const Fitter *fitter, const Insertion *insertion)
{
    return insertion->count && !insertion->broken &&
           (score_importance(fitter->problem, fitter->stop, 1) ||
            insertion->cost < score_unplanned_cost(fitter->problem, fitter->stop));
}

/* Prices an estimate if the route is short, or if the estimate says that the stop should be served. */
static void confirm(Fitter *fitter, Insertion *insertion)
{
    if (insertion->count && !insertion->exact &&
        (is_worthwhile(fitter, insertion) ||
         inserter_route(fitter->inserter, insertion->vehicle)->count <= fitter->credit))
        insertion_price(fitter->inserter, insertion);
}

/* Those that turn out to break a rule join the obstacles. */
static Insertion best_fit(Fitter *fitter, Shortlist *list)
{
    Insertion best = {0};
    for (Insertion *fit = list->fits;
         fit < list->fits + list->fit_count && !(best.count && fit->cost >= best.cost); fit++) {
        confirm(fitter, fit);
        if (fit->broken)
            shortlist(list, fit);
        else if (!best.count || fit->cost < best.cost)
            best = *fit;
    }
    return best;
}

/* Removes the insertion of the rule that is cheapest to break.  */
static Insertion take_obstacle(Fitter *fitter, Shortlist *list)
{
    int best = NONE;
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (list->closest[rule].count && (best == NONE || list->cheapest[rule] < list->cheapest[best]))
            best = rule;
    Insertion *slot = best == NONE ? &list->tangled : &list->closest[best],
              obstacle = slot->count ? *slot : (Insertion){0};
    slot->count = 0;
    confirm(fitter, &obstacle);
    return obstacle;
}

static Fit find(Fitter *fitter, int stop)
{
    Fit fit = {.allowed = try_all(fitter, stop)};
    fit.best = best_fit(fitter, &fitter->list);
    if (!fit.best.count) {
        fit.obstacle = take_obstacle(fitter, &fitter->list);
        if (!fit.obstacle.broken) /* the estimate was too strict */
            SWAP(fit.best, fit.obstacle);
    }
    fit.worthwhile = is_worthwhile(fitter, &fit.best);
    return fit;
}

Fit fitter_explain(Fitter *fitter, int stop)
{
    Fit fit = find(fitter, stop);
    if (fit.best.count)
        return fit;
    Insertion alone =
        best_fit(fitter, &fitter->alone).count ? (Insertion){0} : take_obstacle(fitter, &fitter->alone);
    if (alone.broken) {
        fit.obstacle = alone;
        return fit;
    }
    fit.obstacle.alone = false;
    Insertion other = take_obstacle(fitter, &fitter->list);
    if (other.exact && rule_count(&other) == 1 && !(other.broken & fit.obstacle.broken))
        fit.other = other;
    return fit;
}

bool fitter_add(Fitter *fitter, int stop, Plan *plan)
{
    Fit fit = find(fitter, stop);
    if (!fit.worthwhile)
        return false;
    fitter->edge_count += fit.best.count + !inserter_route(fitter->inserter, fit.best.vehicle)->count;
    insertion_apply(fitter->inserter, &fit.best, plan);
    seat(fitter, inserter_route(fitter->inserter, fit.best.vehicle));
    return true;
}
