/* A route's visits as events, and the rules of time that their schedule breaks. */
#include "model/pricer.h"
#include "model/segment.h"

/* Returns the time at which the goods of the first trip are there. */
static Ticks list_events(Pricer *pricer, int type)
{
    const Problem *problem = pricer->problem;
    const Exact *exact = problem->exact;
    Ticks first_release = 0, *release = &first_release, work = 0;
    for (int i = 0; i < pricer->count; i++) {
        Event *event = &pricer->events[i];
        Visit visit = pricer->visits[i];
        const ExactVisit *task = &exact->visits[visit];
        ExactVisit own;
        if (exact->uses.crews || !is_stop(visit)) {
            own = visit_for(problem, type, visit);
            task = &own;
        }
        *event = (Event){pricer->legs[i].time, task->open,
                         task->close,          task->late_cost,
                         task->windows,        .work = visit_work(problem, task, pricer->places[i])};
        release = is_stop(visit) ? release : &event->release;
        *release = MAX(*release, task->release);
        work += is_stop(visit) ? event->work : 0;
    }
    pricer->events[pricer->count] =
        (Event){pricer->legs[pricer->count].time, .close = ENDLESS, .late_cost = HARD};
    pricer->quantities[TERM_SERVICE] = work;
    return first_release;
}

/* Returns whether the route has any. */
static bool list_rides(Pricer *pricer, int begun)
{
    const Problem *problem = pricer->problem;
    bool any = false;
    for (int i = 0; i < pricer->count; i++) {
        double limit = is_stop(pricer->visits[i]) ? problem->stops[pricer->visits[i]].max_ride : INFINITY;
        int pickup = limit < INFINITY ? pricer_partner(pricer, pricer->visits[i]) : NONE;
        pricer->events[i].past = i < begun;
        if (pickup == NONE || pickup > i)
            continue;
        pricer->events[i].max_ride = exact_round(limit * problem->exact->scales.time);
        pricer->events[i].pickup = i - pickup;
        any = true;
    }
    return any;
}

static void bar_breaks_by_load(Pricer *pricer, const ExactType *type)
{
    const Problem *problem = pricer->problem;
    pricer->breaks.barred = NULL;
    for (int b = 0; b < type->break_count; b++)
        if (type->breaks[b].limits_load)
            pricer->breaks.barred = pricer->barred;
    for (int load = 0; pricer->breaks.barred && load < problem->load_count; load++) {
        Load aboard = 0;
        for (int edge = 0; edge <= pricer->count; edge++) {
            aboard = pricer_load_on(pricer, edge, load, aboard);
            pricer->barred[edge] = load ? pricer->barred[edge] : 0;
            for (int b = 0; b < type->break_count; b++)
                pricer->barred[edge] |= (unsigned)(aboard > type->breaks[b].max_load[load]) << b;
        }
    }
}

Load pricer_load_on(const Pricer *pricer, int edge, int load, Load before)
{
    if (edge && is_stop(pricer->visits[edge - 1]))
        return before + load_of_stop(pricer->problem, pricer->visits[edge - 1], load).change;
    Load aboard = 0;
    for (int i = edge; i < pricer->count && is_stop(pricer->visits[i]); i++)
        aboard += load_of_stop(pricer->problem, pricer->visits[i], load).delivered;
    return aboard;
}

/* A trip that has left takes no goods that came later. */
static void check_begun_trips(Pricer *pricer, int vehicle, Ticks first_release)
{
    const Problem *problem = pricer->problem;
    double scale = problem->exact->scales.time;
    pricer_check_limit(pricer, RULE_BEGUN, first_release, exact_start(problem, vehicle), scale);
    for (int i = 1; i < MIN(problem->vehicles[vehicle].begun.count, pricer->count); i++)
        if (!is_stop(pricer->visits[i - 1]) && is_stop(pricer->visits[i]))
            pricer_check_limit(pricer, RULE_BEGUN, pricer->events[i - 1].release,
                               problem->exact->visits[pricer->visits[i]].release, scale);
}

static bool is_legal(Schedule schedule)
{
    return !schedule.late && !schedule.too_long;
}

static Schedule schedule_plainly(Pricer *pricer, Leaving leaving, bool rides)
{
    leaving.rides = rides;
    for (int i = 0; i <= pricer->count; i++)
        pricer->events[i].hold = 0;
    return schedule_route(&leaving, pricer->events, pricer->count + 1);
}

static Schedule schedule_fully(Pricer *pricer, const Leaving *leaving)
{
    pricer->breaks.pause_count = 0;
    pricer->breaks.excess = 0;
    if (!leaving->type->break_count && !leaving->type->rests)
        return schedule_route(leaving, pricer->events, pricer->count + 1);
    bar_breaks_by_load(pricer, leaving->type);
    return breaks_schedule(&pricer->breaks, leaving, pricer->events, pricer->count + 1, pricer->breaches);
}

/* Rides and breaks are to blame if the route is legal without them. */
static Rule find_culprit(Pricer *pricer, const Leaving *leaving)
{
    bool pauses = leaving->type->break_count || leaving->type->rests;
    if (!leaving->rides && !pauses)
        return RULE_COUNT;
    if (pauses && is_legal(schedule_plainly(pricer, *leaving, leaving->rides)))
        return RULE_BREAK;
    return leaving->rides && is_legal(schedule_plainly(pricer, *leaving, false)) ? RULE_RIDE : RULE_COUNT;
}

static void name_breaches(Pricer *pricer, const Leaving *leaving)
{
    double scale = pricer->problem->exact->scales.time;
    Rule culprit = find_culprit(pricer, leaving);
    for (int i = 0; i <= pricer->count; i++)
        pricer->events[i].hold = 0;
    const Schedule *schedule = &pricer->schedule;
    pricer->schedule = schedule_fully(pricer, leaving);
    bool own = culprit == RULE_COUNT;
    pricer_check_limit(pricer, own ? RULE_SHIFT : culprit, schedule->overtime, leaving->type->max_overtime,
                       scale);
    pricer_check_limit(pricer, culprit == RULE_BREAK ? culprit : RULE_RIDE, schedule->ride_excess, 0, scale);
    for (int i = 0; i < pricer->count; i++) {
        const Event *event = &pricer->events[i];
        if (event->late_cost == HARD && event->start > event->close)
            pricer_breach(pricer, own ? RULE_WINDOW : culprit, (double)(event->start - event->close) / scale,
                          pricer->visits[i], 0);
    }
    if (!own || !(pricer->broken & TIME_RULES))
        pricer_breach(pricer, own ? RULE_BREAK : culprit, (double)pricer->breaks.excess / scale, NONE, 0);
}

void pricer_keep_time(Pricer *pricer, int vehicle)
{
    const Problem *problem = pricer->problem;
    int type = problem->vehicles[vehicle].type, begun = problem->vehicles[vehicle].begun.count;
    Ticks release = list_events(pricer, type), start = exact_start(problem, vehicle);
    Leaving leaving = {&problem->exact->types[type],
                       begun ? start : MAX(release, start),
                       begun ? start : ENDLESS,
                       !problem->leave_early || problem->objective == OBJECTIVE_MAKESPAN || problem->balanced,
                       problem->exact->uses.rides && list_rides(pricer, begun),
                       problem->vehicles[vehicle].settled_legs};
    if (begun)
        check_begun_trips(pricer, vehicle, release);
    const Schedule *schedule = &pricer->schedule;
    pricer->schedule = schedule_fully(pricer, &leaving);
    if (!is_legal(*schedule) && pricer->breaches)
        name_breaches(pricer, &leaving);
    else if (!is_legal(*schedule))
        pricer_breach(pricer, schedule->late ? RULE_WINDOW : RULE_SHIFT, 0, NONE, 0);
    pricer->quantities[TERM_PAID] = schedule->end - schedule->leave;
    pricer->quantities[TERM_WAITING] = schedule->waiting;
    pricer->quantities[TERM_OVERTIME] = leaving.type->rates[TERM_OVERTIME] == HARD ? 0 : schedule->overtime;
}
