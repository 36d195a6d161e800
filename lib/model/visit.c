#include "model/visit.h"

#include "model/travel.h"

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

bool visit_is_reload_of(const Problem *problem, int type, Visit reload)
{
    Span sites = problem->types[type].reload_sites;
    bool listed = reload == RELOAD && problem->types[type].reload_at != NONE;
    for (int i = sites.first; !listed && i < sites.first + sites.count; i++)
        listed = reload == reload_at_site(problem->site_lists[i]);
    return listed;
}

static double reload_cost(const Problem *problem, int type, int from, Visit reload, int to)
{
    int place = visit_place(problem, type, reload);
    Leg in = travel_leg(problem, type, from, place), out = travel_leg(problem, type, place, to);
    double time = (double)(in.time + problem->exact->visits[reload].service + out.time);
    /* The small rate keeps the quickest first where nothing is priced. */
    double cost = travel_cost(problem, type, in) + travel_cost(problem, type, out) +
                  (problem->exact->types[type].rates[TERM_PAID] + 1e-12) * time;
    return in.unreachable || out.unreachable ? INFINITY : cost;
}

int visit_cheapest_reloads(const Problem *problem, int type, int from, int to, Visit *reloads, int most)
{
    Span sites = problem->types[type].reload_sites;
    double costs[MOST_RELOADS];
    int count = 0;
    for (int i = problem->types[type].reload_at == NONE ? 0 : -1; i < sites.count; i++) {
        Visit reload = i < 0 ? RELOAD : reload_at_site(problem->site_lists[sites.first + i]);
        double cost = sites.count ? reload_cost(problem, type, from, reload, to) : 0;
        if (count == most && cost >= costs[most - 1])
            continue;
        int at = count < most ? count++ : most - 1;
        for (; at > 0 && cost < costs[at - 1]; at--) {
            costs[at] = costs[at - 1];
            reloads[at] = reloads[at - 1];
        }
        costs[at] = cost;
        reloads[at] = reload;
    }
    return count;
}

static bool has_any(const Problem *problem, const Load *amounts, Visit visit)
{
    bool any = false;
    for (int load = 0; is_stop(visit) && load < problem->load_count; load++)
        any |= amounts[visit * problem->load_count + load] > 0;
    return any;
}

bool visit_delivers(const Problem *problem, Visit visit)
{
    return has_any(problem, problem->exact->deliveries, visit);
}

bool visit_collects(const Problem *problem, Visit visit)
{
    return has_any(problem, problem->exact->pickups, visit);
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
    if (own->last_day != NONE && problem_type(problem, vehicle)->day > own->last_day)
        match.broken |= 1U << RULE_WINDOW;
    if (has_skills(problem, vehicle, own->skills))
        return match;
    if (own->skill_cost == HARD)
        match.broken |= 1U << RULE_SKILL;
    else
        match.skill_cost = own->skill_cost;
    return match;
}
