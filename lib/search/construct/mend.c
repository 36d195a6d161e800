#include "search/construct/mend.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "search/tuning.h"

typedef struct {
    const Problem *problem;
    Pricer *pricer;
    int *carriers; /* per stop: the vehicle that has begun its request, or NONE */
    bool *served;  /* per request: it is begun, or kept so far */
    int *indices;  /* per stop: where it last was in `old` */
    Visit *old, *new;
    int count;  /* of `old` */
    bool *kept; /* per visit of `old`; a pair's delivery goes by its pickup */
} Mender;

static void mark_begun(Mender *mender)
{
    const Problem *problem = mender->problem;
    for (int stop = 0; stop < problem->stop_count; stop++)
        mender->carriers[stop] = NONE;
    for (int vehicle = 0; vehicle < problem->vehicle_count; vehicle++) {
        Span begun = problem->vehicles[vehicle].begun;
        for (const Visit *visit = problem->begun + begun.first; begun.count--; visit++) {
            if (!is_stop(*visit))
                continue;
            int partner = problem->stops[*visit].partner;
            mender->carriers[*visit] = mender->carriers[partner == NONE ? *visit : partner] = vehicle;
            mender->served[request_of(problem, *visit)] = true;
        }
    }
}

static bool is_listed(const Mender *mender, int stop)
{
    return mender->indices[stop] < mender->count && mender->old[mender->indices[stop]] == stop;
}

static void list(Mender *mender, Visit visit)
{
    if (is_stop(visit))
        mender->indices[visit] = mender->count;
    mender->kept[mender->count] = false;
    mender->old[mender->count++] = visit;
}

/* Deliveries of what is aboard that the route has not listed yet. */
static void list_owed(Mender *mender, Span begun)
{
    for (const Visit *visit = mender->problem->begun + begun.first; begun.count--; visit++) {
        int partner = is_stop(*visit) ? mender->problem->stops[*visit].partner : NONE;
        if (partner != NONE && !is_listed(mender, partner))
            list(mender, partner);
    }
}

/* What the vehicle has begun, and then the route's visits that no other has. The plan may have been edited
 * since they set out. */
static void list_visits(Mender *mender, const Route *route)
{
    const Problem *problem = mender->problem;
    Span begun = problem->vehicles[route->vehicle].begun;
    int same = 0;
    mender->count = 0;
    for (int i = 0; i < begun.count; i++) {
        Visit visit = problem->begun[begun.first + i],
              own = same == i && i < route->count ? route->visits[i] : visit;
        bool any_reload =
            i + 1 == begun.count && !is_stop(visit) && !is_stop(own); /* it is only on its way back */
        same += same == i && i < route->count && (own == visit || any_reload);
        list(mender, any_reload ? own : visit);
        mender->kept[i] = true;
    }
    for (const Visit *visit = route->visits + same; visit < route->visits + route->count; visit++) {
        if (!is_stop(*visit))
            list_owed(mender, begun);
        if (!is_stop(*visit) || (!is_listed(mender, *visit) && (mender->carriers[*visit] == NONE ||
                                                                mender->carriers[*visit] == route->vehicle)))
            list(mender, *visit);
    }
    list_owed(mender, begun);
}

/* Whether the visit is a request's first stop, with its delivery to come and no other of its group served; or
 * a reload. */
static bool can_keep(const Mender *mender, int index)
{
    const Problem *problem = mender->problem;
    Visit visit = mender->old[index];
    if (!is_stop(visit))
        return true;
    int partner = problem->stops[visit].partner;
    bool whole = request_of(problem, visit) == visit &&
                 (partner == NONE || (is_listed(mender, partner) && mender->indices[partner] > index));
    for (int option = request_next_option(problem, visit); whole && option != visit;
         option = request_next_option(problem, option))
        whole = !mender->served[option];
    return whole;
}

static void set_kept(Mender *mender, int first, int count, bool kept)
{
    for (int i = first; i < first + count; i++) {
        mender->kept[i] = kept && can_keep(mender, i);
        if (is_stop(mender->old[i]))
            mender->served[mender->old[i]] = mender->kept[i];
    }
}

/* Writes the kept visits to `new`, without empty trips, and returns their number. */
static int write_kept(Mender *mender, int end)
{
    const Problem *problem = mender->problem;
    int count = 0;
    for (int i = 0; i < (problem->exact->uses.pairs ? mender->count : end); i++) {
        Visit visit = mender->old[i];
        int first = is_stop(visit) ? request_of(problem, visit) : NONE;
        if (first == NONE ? mender->kept[i] && count && is_stop(mender->new[count - 1])
                          : is_listed(mender, first) && mender->kept[mender->indices[first]])
            mender->new[count++] = visit;
    }
    return count - (count && !is_stop(mender->new[count - 1]));
}

/* It tries all visits at once, half as many after a failure, and twice as many after a success. */
static void mend_route(Mender *mender, Route *route)
{
    list_visits(mender, route);
    int next = mender->problem->vehicles[route->vehicle].begun.count;
    for (int stride = mender->count, work = 0; next < mender->count && work < MOST_MENDING;) {
        stride = MIN(stride, mender->count - next);
        set_kept(mender, next, stride, true);
        int count = write_kept(mender, next + stride);
        bool fits = !route_price(mender->pricer, route->vehicle, mender->new, count).broken;
        if (!fits)
            set_kept(mender, next, stride, false);
        next += fits || stride == 1 ? stride : 0;
        stride = fits ? 2 * stride : MAX(stride / 2, 1);
        work += count;
    }
    free(route->visits);
    route->count = write_kept(mender, next);
    route->visits = CLONE(mender->new, route->count);
}

void mend(const Problem *problem, Plan *plan)
{
    Arena arena = {0};
    int stops = problem->stop_count, most = 2 * stops + problem->begun_count,
        *route_of = plan_route_of_vehicles(problem, plan);
    Mender mender = {problem,
                     pricer_new(problem),
                     ARENA_NEW(&arena, int, stops),
                     ARENA_NEW(&arena, bool, stops),
                     ARENA_NEW(&arena, int, stops),
                     ARENA_NEW(&arena, Visit, most),
                     ARENA_NEW(&arena, Visit, most),
                     .kept = ARENA_NEW(&arena, bool, most)};
    mark_begun(&mender);
    for (int vehicle = 0; vehicle < problem->vehicle_count; vehicle++)
        if (route_of[vehicle] == NONE && problem->vehicles[vehicle].begun.count)
            plan_add_route(plan, vehicle, problem->begun + problem->vehicles[vehicle].begun.first, 1);
    for (int r = 0; r < plan->route_count; r++)
        mend_route(&mender, &plan->routes[r]);
    plan_tidy(plan);
    pricer_free(mender.pricer);
    free(route_of);
    arena_free(&arena);
}
