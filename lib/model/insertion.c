#include "model/insertion.h"

#include <stdlib.h>

#include "model/segment.h"
#include "model/travel.h"

/* A route from its start up to some visit. */
typedef struct {
    int place;
    Segment time;
    Ticks trip_began; /* `time.busy` when the last trip left */
    Leg driven;
} Head;

/* Position 0 is the start, and edge i leads from position i to the next. */
typedef struct {
    Head head;
    Segment tail;  /* from here to the end, with the hard windows */
    Ticks release; /* of the trip that leaves or passes here */
} Position;

typedef struct {
    Position *positions;
    LoadSegment *heads, *tails; /* [position][load], from the trip's start and to its end */
    int stops, trips;
    double cost;
} Sums;

struct Inserter {
    const Problem *problem;
    const Plan *plan;
    Pricer *pricer;
    int *route_of;
    Sums *sums; /* per vehicle, then for each kind's empty route; filled when they are first needed */
    Visit *visits;
    int visit_capacity;
};

static const Route EMPTY = {0};

Inserter *inserter_new(const Problem *problem, const Plan *plan)
{
    Inserter *inserter = NEW(Inserter, 1);
    *inserter = (Inserter){problem, plan, pricer_new(problem), plan_route_of_vehicles(problem, plan),
                           .sums = NEW(Sums, problem->vehicle_count + problem->exact->kind_count)};
    return inserter;
}

static void forget(Sums *sums)
{
    free(sums->positions);
    free(sums->heads);
    *sums = (Sums){0};
}

void inserter_free(Inserter *inserter)
{
    for (int i = 0; i < inserter->problem->vehicle_count + inserter->problem->exact->kind_count; i++)
        forget(&inserter->sums[i]);
    pricer_free(inserter->pricer);
    free(inserter->route_of);
    free(inserter->sums);
    free(inserter->visits);
    free(inserter);
}

const Route *inserter_route(const Inserter *inserter, int vehicle)
{
    return inserter->route_of[vehicle] == NONE ? &EMPTY
                                               : &inserter->plan->routes[inserter->route_of[vehicle]];
}

static const Route *route_of(const Inserter *inserter, const Insertion *insertion)
{
    return insertion->alone ? &EMPTY : inserter_route(inserter, insertion->vehicle);
}

static Segment segment_of(const Problem *problem, const ExactVisit *visit, int from)
{
    return segment_visit(visit->open, visit->late_cost == HARD ? visit->close : ENDLESS,
                         visit_work(problem, visit, from));
}

/* The goods hold the whole trip back. */
static void wait_for(Head *head, Ticks release)
{
    head->time.earliest = MAX(head->time.earliest, release + head->time.busy - head->trip_began);
}

/* Returns by how much the visit misses its last window. */
static Ticks extend(const Problem *problem, int type, Head *head, Visit visit)
{
    ExactVisit task = visit_for(problem, type, visit);
    Leg leg = travel_leg(problem, type, head->place, task.place);
    wait_for(head, task.release);
    Ticks lateness = segment_lateness(head->time, leg.time, (Segment){.latest = task.close});
    head->time = segment_join(head->time, leg.time, segment_of(problem, &task, head->place));
    head->trip_began = is_stop(visit) ? head->trip_began : head->time.busy;
    head->driven = travel_join(head->driven, leg);
    head->place = task.place;
    return lateness;
}

static void sum_times(const Problem *problem, int vehicle, const Route *route, Position *positions)
{
    int type = problem->vehicles[vehicle].type, end = route->count + 1;
    Ticks start = exact_start(problem, vehicle), release = 0;
    for (int i = route->count - 1; i >= -1; i--) {
        if (i >= 0 && is_stop(route->visits[i])) {
            release = MAX(release, problem->exact->visits[route->visits[i]].release);
            continue;
        }
        positions[i + 1].release = release;
        release = 0;
    }
    Head head = {problem->types[type].start,
                 .time = segment_visit(start, problem->vehicles[vehicle].begun.count ? start : ENDLESS, 0)};
    for (int i = 0; i < end; i++) {
        positions[i].head = head;
        wait_for(&head, positions[i].release);
        if (i < route->count)
            extend(problem, type, &head, route->visits[i]);
    }
    head.driven = travel_join(head.driven,
                              route->count ? travel_leg(problem, type, head.place, problem->types[type].end)
                                           : (Leg){0});
    head.place = problem->types[type].end;
    positions[end] = (Position){head, .tail = segment_visit(0, ENDLESS, 0)};
    for (Position *at = positions + end - 1; at > positions; at--) {
        ExactVisit task = visit_for(problem, type, route->visits[at - positions - 1]);
        Segment own = segment_of(problem, &task, at[-1].head.place);
        own.earliest = MAX(own.earliest, at->release);
        at->tail = segment_join(own, at[1].head.driven.time - at->head.driven.time, at[1].tail);
    }
}

static void sum_loads(const Problem *problem, const Route *route, Sums *sums)
{
    for (int loads = problem->load_count, load = 0; load < loads; load++)
        for (int i = 1, k = route->count; k > 0; i++, k--) {
            if (is_stop(route->visits[i - 1]))
                sums->heads[i * loads + load] = load_join(sums->heads[(i - 1) * loads + load],
                                                          load_of_stop(problem, route->visits[i - 1], load));
            if (is_stop(route->visits[k - 1]))
                sums->tails[k * loads + load] = load_join(load_of_stop(problem, route->visits[k - 1], load),
                                                          sums->tails[(k + 1) * loads + load]);
        }
}

static const Sums *sums_of(Inserter *inserter, const Insertion *insertion)
{
    const Problem *problem = inserter->problem;
    const Route *route = route_of(inserter, insertion);
    int vehicle = insertion->vehicle, size = route->count + 2;
    Sums *sums =
        &inserter->sums[route->count ? vehicle : problem->vehicle_count + problem->exact->kind_of[vehicle]];
    if (sums->positions)
        return sums;
    sums->positions = NEW(Position, size);
    sums->heads = NEW(LoadSegment, 2 * size * problem->load_count);
    sums->tails = sums->heads + size * problem->load_count;
    sum_times(problem, vehicle, route, sums->positions);
    sum_loads(problem, route, sums);
    for (int i = 0; i < route->count; i++)
        sums->stops += is_stop(route->visits[i]);
    sums->trips = 1 + route->count - sums->stops;
    sums->cost = route_evaluate(inserter->pricer, vehicle, route->visits, route->count).cost;
    return sums;
}

bool inserter_has_trip_left(Inserter *inserter, int vehicle)
{
    int most = problem_type(inserter->problem, vehicle)->max_trips;
    return most > 1 && sums_of(inserter, &(Insertion){.vehicle = vehicle})->trips < most;
}

/* The part of the route that an insertion changes, while it is driven. */
typedef struct {
    const Problem *problem;
    int type;
    Insertion *insertion;
    Head head;
    LoadSegment loads[MAX_LOADS];
    double cost; /* as a Cost */
} Trial;

static void exceed(Trial *trial, Rule rule, int64_t excess, double scale, int stop, int load)
{
    Breach *breach = &trial->insertion->breaches[rule];
    if (excess > 0 && (double)excess / scale > breach->excess) {
        trial->insertion->broken |= 1U << rule;
        *breach = (Breach){(double)excess / scale, stop, load};
    }
}

static double overload_cost(const ExactType *type, LoadSegment trip, int load)
{
    Load excess = load_peak(trip) - type->capacity[load];
    return excess > 0 && type->overload_cost[load] != HARD ? type->overload_cost[load] * (double)excess : 0;
}

/* `rest` is what the trip has left, per load; or NULL. */
static void end_trip(Trial *trial, const LoadSegment *rest)
{
    const Exact *exact = trial->problem->exact;
    const ExactType *type = &exact->types[trial->type];
    for (int load = 0; load < trial->problem->load_count; load++) {
        LoadSegment trip = rest ? load_join(trial->loads[load], rest[load]) : trial->loads[load];
        if (type->overload_cost[load] == HARD)
            exceed(trial, RULE_CAPACITY, load_peak(trip) - type->capacity[load], exact->scales.load[load],
                   NONE, load);
        trial->cost += overload_cost(type, trip, load);
        trial->loads[load] = (LoadSegment){0};
    }
}

static void drive_to(Trial *trial, Visit visit)
{
    const Problem *problem = trial->problem;
    Ticks lateness = extend(problem, trial->type, &trial->head, visit);
    double late_cost = problem->exact->visits[visit].late_cost;
    if (late_cost == HARD)
        exceed(trial, RULE_WINDOW, lateness, problem->exact->scales.time, is_stop(visit) ? visit : NONE, 0);
    else if (lateness > 0)
        trial->cost += late_cost * (double)lateness;
    if (!is_stop(visit))
        end_trip(trial, NULL);
    for (int load = 0; is_stop(visit) && load < problem->load_count; load++)
        trial->loads[load] = load_join(trial->loads[load], load_of_stop(problem, visit, load));
}

/* Fills in what the rates multiply. */
static void measure(const ExactType *type, Ticks start, Segment day, Leg driven,
                    int64_t quantities[RATE_COUNT])
{
    day.latest = MAX(day.latest, start);
    Ticks duration = segment_duration(day);
    quantities[TERM_FIXED] = 1;
    quantities[TERM_DISTANCE] = driven.distance;
    quantities[TERM_DRIVING] = driven.time;
    quantities[TERM_TRAVEL] = driven.toll;
    quantities[TERM_SERVICE] = day.busy - driven.time;
    quantities[TERM_PAID] = duration;
    quantities[TERM_WAITING] = duration - day.busy;
    quantities[TERM_OVERTIME] = MAX(MAX(day.earliest - type->shift_end, duration - type->max_duration), 0);
}

/* Joins the rest of the route, from `next` on. */
static void drive_home(Trial *trial, const Position *positions, int next, int end)
{
    const Problem *problem = trial->problem;
    const Scales *scales = &problem->exact->scales;
    const ExactType *type = &problem->exact->types[trial->type];
    Leg leg = travel_leg(problem, trial->type, trial->head.place, positions[next].head.place);
    Leg whole = positions[end].head.driven, skipped = positions[next].head.driven,
        driven = travel_join(trial->head.driven, leg);
    driven = travel_join(driven, (Leg){whole.distance - skipped.distance, whole.time - skipped.time,
                                       whole.toll - skipped.toll, false});
    exceed(trial, RULE_UNREACHABLE, driven.unreachable, 1, NONE, 0);
    exceed(trial, RULE_WINDOW, segment_lateness(trial->head.time, leg.time, positions[next].tail),
           scales->time, NONE, 0);

    int64_t before[RATE_COUNT] = {0}, after[RATE_COUNT];
    Ticks start = positions->head.time.earliest;
    if (end > 1)
        measure(type, start,
                segment_join(positions[end].head.time, whole.time - positions[end - 1].head.driven.time,
                             positions[end].tail),
                whole, before);
    measure(type, start, segment_join(trial->head.time, leg.time, positions[next].tail), driven, after);
    exceed(trial, RULE_SHIFT, after[TERM_OVERTIME] - type->max_overtime, scales->time, NONE, 0);
    for (int i = 0; i < LIMIT_COUNT; i++)
        exceed(trial, LIMITS[i].rule, after[LIMITS[i].quantity] - type->limits[i],
               scale_of(scales, LIMITS[i].quantity), NONE, 0);
    for (int term = 0; term < RATE_COUNT; term++)
        trial->cost +=
            type->rates[term] == HARD ? 0 : type->rates[term] * (double)(after[term] - before[term]);
}

void insertion_estimate(Inserter *inserter, Insertion *insertion)
{
    const Problem *problem = inserter->problem;
    const Route *route = route_of(inserter, insertion);
    const Sums *sums = sums_of(inserter, insertion);
    const Addition *additions = insertion->additions, *last = additions + insertion->count - 1;
    int edge = additions->edge, loads = problem->load_count, stops = sums->stops;
    Trial trial = {problem, problem->vehicles[insertion->vehicle].type, insertion,
                   .head = sums->positions[edge].head};
    COPY(trial.loads, sums->heads + edge * loads, loads);
    for (int load = 0; load < loads; load++)
        trial.cost -=
            overload_cost(&problem->exact->types[trial.type],
                          load_join(trial.loads[load], sums->tails[(edge + 1) * loads + load]), load);
    if (is_stop(last->visit))
        wait_for(&trial.head, sums->positions[edge].release);
    for (const Addition *addition = additions; addition <= last; addition++) {
        while (edge < addition->edge)
            drive_to(&trial, route->visits[edge++]);
        drive_to(&trial, addition->visit);
        if (is_stop(addition->visit))
            trial.cost += visit_match(problem, insertion->vehicle, addition->visit).skill_cost *
                          problem->exact->scales.cost;
        stops += is_stop(addition->visit);
    }
    if (!is_stop(last->visit))
        wait_for(&trial.head, sums->positions[edge].release);
    end_trip(&trial, sums->tails + (edge + 1) * loads);
    drive_home(&trial, sums->positions, edge + 1, route->count + 1);
    exceed(&trial, RULE_STOP_LIMIT, stops - problem->types[trial.type].max_stops, 1, NONE, 0);

    insertion->cost = trial.cost / problem->exact->scales.cost;
}

/* Into `inserter->visits`. Returns their number. */
static int list_visits(Inserter *inserter, const Insertion *insertion)
{
    const Route *route = route_of(inserter, insertion);
    RESERVE(inserter->visits, inserter->visit_capacity, route->count + insertion->count);
    for (int edge = 0, added = 0; edge <= route->count; edge++) {
        for (; added < insertion->count && insertion->additions[added].edge == edge; added++)
            inserter->visits[edge + added] = insertion->additions[added].visit;
        if (edge < route->count)
            inserter->visits[edge + added] = route->visits[edge];
    }
    return route->count + insertion->count;
}

void insertion_price(Inserter *inserter, Insertion *insertion)
{
    double before = sums_of(inserter, insertion)->cost;
    int count = list_visits(inserter, insertion);
    Evaluation evaluation = route_evaluate(inserter->pricer, insertion->vehicle, inserter->visits, count);
    insertion->exact = true;
    insertion->broken = evaluation.price.broken;
    insertion->cost = evaluation.cost - before;
    COPY(insertion->breaches, evaluation.breaches, RULE_COUNT);
}

void insertion_apply(Inserter *inserter, const Insertion *insertion, Plan *plan)
{
    int count = list_visits(inserter, insertion), *index = &inserter->route_of[insertion->vehicle];
    forget(&inserter->sums[insertion->vehicle]);
    if (*index == NONE) {
        *index = plan->route_count;
        plan_add_route(plan, insertion->vehicle, inserter->visits, count);
        return;
    }
    Route *route = &plan->routes[*index];
    free(route->visits);
    route->visits = CLONE(inserter->visits, route->count = count);
}
