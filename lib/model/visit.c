#include "model/visit.h"

ExactVisit visit_for(const Problem *problem, int type, Visit visit)
{
    const Exact *exact = problem->exact;
    ExactVisit result = exact->visits[visit];
    if (!is_stop(visit)) {
        result.place = visit_place(problem, type, visit);
        result.service += exact->types[type].reload_time;
        return result;
    }
    Span times = problem->stops[visit].task_times;
    for (int i = times.first + times.count - 1; i >= times.first; i--)
        if (problem->task_times[i].crew == problem->types[type].crew) {
            result.setup = exact_round(problem->task_times[i].setup * exact->scales.time);
            result.service = exact_round(problem->task_times[i].service * exact->scales.time);
        }
    return result;
}

static bool has_skills(const Problem *problem, int vehicle, Span needed)
{
    const uint64_t *owned = problem->exact->types[problem->vehicles[vehicle].type].skills;
    for (int i = needed.first; i < needed.first + needed.count; i++)
        if (!(owned[problem->skills[i] / 64] >> problem->skills[i] % 64 & 1))
            return false;
    return true;
}

Match visit_match(const Problem *problem, int vehicle, int stop)
{
    const Stop *own = &problem->stops[stop];
    Match match = {.broken = own->bad_position ? 1U << RULE_POSITION : 0,
                   .moved = own->usual_vehicle != NONE && own->usual_vehicle != vehicle};
    if (own->pin.count && (vehicle < own->pin.first || vehicle >= own->pin.first + own->pin.count))
        match.broken |= 1U << RULE_PIN;
    if (has_skills(problem, vehicle, own->skills))
        return match;
    if (own->skill_cost == HARD)
        match.broken |= 1U << RULE_SKILL;
    else
        match.skill_cost = own->skill_cost;
    return match;
}
