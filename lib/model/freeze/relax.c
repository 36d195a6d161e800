/* Making a route legal by changing the rules, for one that can no longer be driven otherwise. */
#include "model/freeze/freezer.h"

/* So that rounding leaves a value within the limit that it becomes. */
static double above(double value)
{
    return value * (1 + 1e-12) + 1e-6;
}

static double widened(double limit, const Evaluation *evaluation, Rule rule)
{
    return evaluation->price.broken >> rule & 1 ? above(limit + evaluation->breaches[rule].excess) : limit;
}

static void relax_ride(Problem *problem, const Step *steps, const Step *step)
{
    Stop *stop = &problem->stops[step->visit];
    const Step *pickup = step;
    while (stop->max_ride < INFINITY && pickup > steps && pickup->visit != stop->partner)
        pickup--;
    double ride = step->arrival + step->wait - pickup->departure;
    stop->max_ride = MAX(stop->max_ride, above(ride) + 1e-12 * step->arrival);
}

/* A begun stop shows how late it was. A delivery to come gets a later window, so that nothing delays it more.
 */
static void relax_stop(Freezer *freezer, int vehicle, const Step *steps, const Step *step)
{
    Problem *problem = freezer->problem;
    Stop *stop = &problem->stops[step->visit];
    bool late = step->lateness > 0 && stop->late_cost == HARD;
    if (late && step - steps <= problem->vehicles[vehicle].begun.count) {
        stop->late_cost = 0;
    } else if (late) {
        if (step->lateness > freezer->timetable->precision)
            problem_warn(problem,
                         "%.80s is aboard vehicle %.80s and will be late, so its window is made longer",
                         stop->id, problem->vehicles[vehicle].id);
        lists_admit(freezer, &stop->windows, step->arrival, step->arrival + freezer->timetable->precision);
    }
    unsigned barred = visit_match(problem, vehicle, step->visit).broken;
    if (barred >> RULE_SKILL & 1)
        stop->skill_cost = 0;
    if (barred >> RULE_WINDOW & 1)
        stop->last_day = NONE;
    if (barred >> RULE_PIN & 1)
        stop->pin = (Span){0, 0};
    relax_ride(problem, steps, step);
}

/* From the end, so that a site that is passed twice gets one copy, for its latest visit. */
static void relax_sites(Freezer *freezer, Route *route, const Evaluation *evaluation)
{
    int type = freezer->problem->vehicles[route->vehicle].type;
    for (const Step *step = evaluation->steps + evaluation->step_count; step-- > evaluation->steps;)
        if (step->site != NONE && step->lateness > 0 &&
            visit_is_reload_of(freezer->problem, type, reload_at_site(step->site)))
            lists_admit(freezer, &lists_own_site(freezer, route, step->site)->windows, step->arrival,
                        step->arrival + freezer->timetable->precision);
}

static void relax_shift(VehicleType *type, const Evaluation *evaluation)
{
    double end = evaluation->steps[evaluation->step_count - 1].arrival,
           duration = evaluation->quantities[TERM_PAID];
    double noise = above(end) - end, overtime = MAX(end - type->shift_end, duration - type->max_duration);
    if (type->rates[TERM_OVERTIME] != HARD) {
        type->max_overtime = MAX(type->max_overtime, overtime + noise);
        return;
    }
    type->shift_end = MAX(type->shift_end, end + noise);
    type->max_duration = MAX(type->max_duration, duration + noise);
}

/* A break is put off rather than lost. Only if that does not help do the rules on breaks end. */
static void relax_breaks(Freezer *freezer, VehicleType *type, const Evaluation *evaluation, int round)
{
    Problem *problem = freezer->problem;
    for (int taken = 0; taken < evaluation->break_count; taken++) {
        const Step *step = &evaluation->breaks[taken];
        if (step->pause == NONE)
            continue;
        Break *pause = &problem->breaks[step->pause];
        if (step->lateness > 0)
            lists_admit(freezer, &pause->windows, step->arrival,
                        step->arrival + freezer->timetable->precision);
        for (int load = 0; load < problem->load_count; load++)
            pause->max_load[load] = MAX(pause->max_load[load], step->load[load]);
    }
    if (round >= RELAXING_ROUNDS - 3)
        type->rest_after_work = INFINITY;
    if (round < RELAXING_ROUNDS - 2)
        return;
    type->rest_after_driving = INFINITY;
    while (type->breaks.count && !problem->breaks[type->breaks.first + type->breaks.count - 1].taken_before)
        type->breaks.count--;
}

void relax_rules(Freezer *freezer, Route *route, const Evaluation *evaluation, int round)
{
    VehicleType *type = own_type(freezer, route->vehicle);
    for (const Step *step = evaluation->steps; step < evaluation->steps + evaluation->step_count; step++) {
        for (int load = 0; load < freezer->problem->load_count; load++)
            if (type->overload_cost[load] == HARD)
                type->capacity[load] = MAX(type->capacity[load], step->load[load]);
        if (step->kind == STEP_RELOAD && evaluation->price.broken >> RULE_SITE & 1)
            lists_allow_reload(freezer, route->vehicle, reload_at_site(step->site));
        if (step->kind == STEP_STOP)
            relax_stop(freezer, route->vehicle, evaluation->steps, step);
    }
    if (evaluation->price.broken >> RULE_ORDER & 1)
        type->deliveries_first = COLLECT_ANY_TIME;
    type->max_trips = (int)widened(type->max_trips, evaluation, RULE_TRIPS);
    type->max_stops = (int)widened(type->max_stops, evaluation, RULE_STOP_LIMIT);
    for (int i = 0; i < LIMIT_COUNT; i++)
        *type_limit(type, i) = widened(*type_limit(type, i), evaluation, LIMITS[i].rule);
    if (evaluation->price.broken & TIME_RULES) {
        relax_sites(freezer, route, evaluation);
        relax_shift(type, evaluation);
        relax_breaks(freezer, type, evaluation, round);
    }
}
