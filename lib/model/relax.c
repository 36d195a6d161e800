#include "model/relax.h"

#include "base/numbers.h"

static double widened(double limit, const Evaluation *evaluation, Rule rule)
{
    return evaluation->price.broken >> rule & 1
               ? (limit + evaluation->breaches[rule].excess) * (1 + 1e-12) + 1e-6
               : limit;
}

void relax_rules(Problem *problem, int vehicle, const Evaluation *evaluation)
{
    VehicleType *type = &problem->types[problem->vehicles[vehicle].type];
    for (const Step *step = evaluation->steps; step < evaluation->steps + evaluation->step_count; step++) {
        for (int load = 0; load < problem->load_count; load++)
            if (type->overload_cost[load] == HARD)
                type->capacity[load] = MAX(type->capacity[load], step->load[load]);
        Stop *stop = step->visit == RELOAD ? NULL : &problem->stops[step->visit];
        if (stop && step->lateness > 0 && stop->late_cost == HARD)
            stop->late_cost = 0;
        unsigned barred = stop ? visit_match(problem, vehicle, step->visit).broken : 0;
        if (barred >> RULE_SKILL & 1)
            stop->skill_cost = 0;
        if (barred >> RULE_PIN & 1)
            stop->pin = (Span){0, 0};
    }
    if (evaluation->price.broken >> RULE_ORDER & 1)
        type->deliveries_first = COLLECT_ANY_TIME;
    type->max_trips = (int)widened(type->max_trips, evaluation, RULE_TRIPS);
    type->max_stops = (int)widened(type->max_stops, evaluation, RULE_STOP_LIMIT);
    for (int i = 0; i < LIMIT_COUNT; i++)
        *type_limit(type, i) = widened(*type_limit(type, i), evaluation, LIMITS[i].rule);
    if (type->rates[TERM_OVERTIME] == HARD) {
        type->max_duration = widened(type->max_duration, evaluation, RULE_SHIFT);
        type->shift_end = widened(type->shift_end, evaluation, RULE_SHIFT);
    } else {
        type->max_overtime = widened(type->max_overtime, evaluation, RULE_SHIFT);
    }
}
