#include "model/relax.h"

#include "base/numbers.h"

static double widened(double limit, const Bill *bill, Rule rule)
{
    return bill->price.broken >> rule & 1 ? (limit + bill->breaches[rule].excess) * (1 + 1e-12) + 1e-6
                                          : limit;
}

void relax_rules(Problem *problem, int vehicle, const Bill *bill)
{
    VehicleType *type = &problem->types[problem->vehicles[vehicle].type];
    for (const Step *step = bill->steps; step < bill->steps + bill->step_count; step++) {
        for (int load = 0; load < problem->load_count; load++)
            if (type->overload_cost[load] == HARD)
                type->capacity[load] = MAX(type->capacity[load], step->load[load]);
        Stop *stop = step->visit == RELOAD ? NULL : &problem->stops[step->visit];
        if (stop && step->lateness > 0 && stop->late_cost == HARD)
            stop->late_cost = 0;
        if (stop && stop->skill_cost == HARD && !route_has_skills(problem, vehicle, step->visit))
            stop->skill_cost = 0;
        if (stop && !route_fits_pin(problem, vehicle, step->visit))
            stop->pin = (Span){0, 0};
    }
    type->max_trips = (int)widened(type->max_trips, bill, RULE_TRIPS);
    type->max_stops = (int)widened(type->max_stops, bill, RULE_STOP_LIMIT);
    for (int i = 0; i < LIMIT_COUNT; i++)
        *type_limit(type, i) = widened(*type_limit(type, i), bill, LIMITS[i].rule);
    if (type->rates[TERM_OVERTIME] == HARD) {
        type->max_duration = widened(type->max_duration, bill, RULE_SHIFT);
        type->shift_end = widened(type->shift_end, bill, RULE_SHIFT);
    } else {
        type->max_overtime = widened(type->max_overtime, bill, RULE_SHIFT);
    }
}
