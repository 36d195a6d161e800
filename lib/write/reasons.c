#include "write/reasons.h"

#include "base/numbers.h"
#include "model/fit.h"
#include "model/words.h"

enum { LISTED_SKILLS = 8, KINDS_LOOKED_AT = 1000 };

typedef struct {
    const Problem *problem;
    const Plan *plan;
    Arena *arena, scratch;
    int stop;
} Inquiry;

static Word say_excess(const Problem *problem, Rule rule, double excess)
{
    for (const Limit *limit = LIMITS; limit < LIMITS + LIMIT_COUNT; limit++)
        if (limit->rule == rule)
            return (limit->quantity == TERM_DISTANCE ? say_distance : say_duration)(problem, excess);
    return rule >= RULE_WINDOW ? say_duration(problem, excess) : say_figure(excess);
}

/* The breach has a stop if keeping the rule makes the vehicle late there. */
static const char *say_delay(Arena *arena, const Problem *problem, int vehicle, Rule rule, Breach breach,
                             const char *is)
{
    const char *van = words_vehicle(arena, problem, vehicle),
               *kept = rule == RULE_RIDE ? "its ride limits" : "its breaks";
    Word excess = say_duration(problem, breach.excess);
    if (breach.stop != NONE)
        return text_format(arena, "%s: keeping %s, vehicle %s %s %s late at stop %s", RULE_NAMES[rule], kept,
                           van, is, excess.text, problem->stops[breach.stop].id);
    if (breach.excess * problem->exact->scales.time < 2)
        return text_format(arena, "%s: vehicle %s %s unable to keep %s", RULE_NAMES[rule], van, is, kept);
    return text_format(arena, "%s: vehicle %s %s %s short of time to keep %s", RULE_NAMES[rule], van, is,
                       excess.text, kept);
}

const char *report_breach(Arena *arena, const Problem *problem, int vehicle, Rule rule, Breach breach,
                          bool would)
{
    const char *name = RULE_NAMES[rule], *van = words_vehicle(arena, problem, vehicle),
               *is = would ? "would be" : "is";
    const char *stop = breach.stop == NONE ? NULL : problem->stops[breach.stop].id;
    Word excess = say_excess(problem, rule, breach.excess);
    switch (rule) {
    case RULE_BEGUN:
        if (would)
            return text_format(arena, "capacity: vehicle %s has left the depot without the goods", van);
        return text_format(arena, "%s: vehicle %s does not start with what it has begun", name, van);
    case RULE_POSITION:
        return text_format(arena, "%s: stop %s has none that vehicle %s could drive to", name, stop, van);
    case RULE_PIN:
        return text_format(arena, "%s: stop %s is pinned to another vehicle than %s", name, stop, van);
    case RULE_SKILL:
        return text_format(arena, "%s: vehicle %s lacks a skill for stop %s", name, van, stop);
    case RULE_UNREACHABLE:
        return text_format(arena, "%s: no road leads there or onward for vehicle %s%s%s", name, van,
                           stop ? " at stop " : "", stop ? stop : "");
    case RULE_CAPACITY:
        return text_format(arena, "%s: vehicle %s %s overloaded by %s%s%s", name, van, is, excess.text,
                           *problem->load_names[breach.load] ? " " : "", problem->load_names[breach.load]);
    case RULE_GROUP:
        return text_format(arena, "%s: stop %s is served as well as another of its group", name, stop);
    case RULE_PAIR:
        return text_format(arena, "%s: vehicle %s does not pick up and then deliver %s in one trip", name,
                           van, stop);
    case RULE_SITE:
        return text_format(arena, "%s: vehicle %s reloads where it may not", name, van);
    case RULE_RIDE:
    case RULE_BREAK:
        return say_delay(arena, problem, vehicle, rule, breach, is);
    case RULE_ORDER:
        return text_format(arena, "%s: vehicle %s %s out of that order at stop %s", name, van, is, stop);
    case RULE_WINDOW:
        if (stop && visit_match(problem, vehicle, breach.stop).broken >> RULE_WINDOW & 1)
            return text_format(arena, "%s: vehicle %s works after the date of stop %s", name, van, stop);
        return text_format(arena, "%s: vehicle %s %s %s late at %s%s", name, van, is, excess.text,
                           stop ? "stop " : "a later stop", stop ? stop : "");
    case RULE_SHIFT:
        return text_format(arena, "%s: vehicle %s %s %s over its working time", name, van, is, excess.text);
    default:
        return text_format(arena, "%s: vehicle %s %s %s over its limit", name, van, is, excess.text);
    }
}

static const char *say_obstacle(Inquiry *inquiry, const Insertion *obstacle)
{
    const char *text = NULL;
    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        if (!(obstacle->broken >> rule & 1))
            continue;
        const char *part = report_breach(&inquiry->scratch, inquiry->problem, obstacle->vehicle, rule,
                                         obstacle->breaches[rule], true);
        text = text ? text_format(&inquiry->scratch, "%s, and %s", text, part) : part;
    }
    return text;
}

/* What outranks the price of an optional stop, or NULL. */
static const char *say_higher_goal(const Inquiry *inquiry, int vehicle)
{
    const Problem *problem = inquiry->problem;
    if (score_importance(problem, inquiry->stop, 1))
        return NULL;
    if (problem->objective != OBJECTIVE_VEHICLES)
        return problem->balanced ? "a short longest day comes first" : NULL;
    for (int i = 0; i < inquiry->plan->route_count; i++)
        if (inquiry->plan->routes[i].vehicle == vehicle)
            return NULL;
    return "it would take one more vehicle";
}

static void explain_fit(Inquiry *inquiry, const Fit *fit, Omission *omission)
{
    const char *vehicle = words_vehicle(&inquiry->scratch, inquiry->problem, fit->best.vehicle);
    Word cost = say_figure(fabs(fit->best.cost));
    const char *goal = fit->worthwhile ? say_higher_goal(inquiry, fit->best.vehicle) : NULL;
    omission->rule = fit->worthwhile && !goal ? "no obstacle" : "price";
    omission->reason =
        goal ? text_format(inquiry->arena, "price: it is optional, and %s", goal)
        : fit->worthwhile
            ? text_format(inquiry->arena, "no obstacle: vehicle %s could serve it for %s %s", vehicle,
                          cost.text, fit->best.cost < 0 ? "less" : "more")
            : text_format(inquiry->arena,
                          "price: serving it would cost %s%s on vehicle %s, and leaving it out costs %s",
                          fit->best.exact ? "" : "about ", cost.text, vehicle,
                          say_figure(score_unplanned_cost(inquiry->problem, inquiry->stop)).text);
}

static const char *say_skills(Inquiry *inquiry, Span skills, const char *joint)
{
    const Problem *problem = inquiry->problem;
    const char *text = "";
    for (int i = 0; i < MIN(skills.count, LISTED_SKILLS + 1); i++)
        text =
            text_format(&inquiry->scratch, "%s%s%s", text, i ? joint : "",
                        i < LISTED_SKILLS ? problem->skill_names[problem->skills[skills.first + i]] : "more");
    return text;
}

/* Names the most skilled vehicle's skills, so that the user can spot one that is misspelt. */
static const char *say_skilled_vehicle(Inquiry *inquiry)
{
    const Problem *problem = inquiry->problem;
    int best = NONE, most = 0;
    for (int kind = 0; kind < MIN(problem->exact->kind_count, KINDS_LOOKED_AT); kind++) {
        int vehicle = exact_first_of_kind(problem, kind),
            count = problem_type(problem, vehicle)->skills.count;
        if (count > most && !(visit_match(problem, vehicle, inquiry->stop).broken >> RULE_PIN & 1)) {
            best = vehicle;
            most = count;
        }
    }
    return best == NONE ? ""
                        : text_format(&inquiry->scratch, "; vehicle %s has %s", problem->vehicles[best].id,
                                      say_skills(inquiry, problem_type(problem, best)->skills, ", "));
}

static void explain_no_vehicle(Inquiry *inquiry, Omission *omission)
{
    const Problem *problem = inquiry->problem;
    const Stop *stop = &problem->stops[inquiry->stop];
    omission->rule = problem->vehicle_count ? "skill" : "capacity";
    if (!problem->vehicle_count)
        omission->reason = "capacity: there is no vehicle";
    else if (problem->source == SOURCE_VRPLIB)
        omission->reason = "skill: no vehicle is allowed there";
    else
        omission->reason = text_format(
            inquiry->arena, "skill: no vehicle%s has %s%s", stop->pin.count ? " that it is pinned to" : "",
            say_skills(inquiry, stop->skills, " and "), say_skilled_vehicle(inquiry));
}

static void explain_position(const Inquiry *inquiry, Omission *omission)
{
    const Problem *problem = inquiry->problem;
    Place at = problem_position(problem, inquiry->stop);
    omission->rule = RULE_NAMES[RULE_POSITION];
    omission->reason = isnan(at.x) ? "position: it has none, or an address that the map does not settle"
                       : at.x == 0 && at.y == 0
                           ? "position: it is at 0, 0, which stands for none"
                           : "position: it is too far from every depot, or from any road";
}

static bool suits_on_some_day(const Problem *problem, int kind, int stop)
{
    return stop == NONE ||
           !(visit_match(problem, exact_first_of_kind(problem, kind), stop).broken & ~(1U << RULE_WINDOW));
}

static const char *say_remark(Inquiry *inquiry, const Fit *fit)
{
    const Problem *problem = inquiry->problem;
    const Stop *stop = &problem->stops[inquiry->stop];
    if (fit->obstacle.alone)
        return ", even with no other stop";
    if (fit->other.count)
        return text_format(&inquiry->scratch, "; or %s", say_obstacle(inquiry, &fit->other));
    if (stop->pin.count)
        return "; it is pinned";
    for (int kind = 0; stop->skills.count && kind < MIN(problem->exact->kind_count, KINDS_LOOKED_AT); kind++)
        if (!suits_on_some_day(problem, kind, inquiry->stop))
            return "; some vehicles lack the skill";
    return "";
}

static bool is_anyone_allowed(const Inquiry *inquiry)
{
    const Problem *problem = inquiry->problem;
    int partner = problem->stops[inquiry->stop].partner;
    for (int kind = 0; problem->first_day && kind < problem->exact->kind_count; kind++)
        if (suits_on_some_day(problem, kind, inquiry->stop) && suits_on_some_day(problem, kind, partner))
            return true;
    return false;
}

static void explain(Inquiry *inquiry, const Fit *fit, Omission *omission)
{
    int partner = inquiry->problem->stops[inquiry->stop].partner;
    if (partner != NONE && inquiry->problem->stops[partner].bad_position)
        inquiry->stop = partner;
    if (inquiry->problem->stops[inquiry->stop].bad_position) {
        explain_position(inquiry, omission);
    } else if (!fit->allowed && is_anyone_allowed(inquiry)) {
        omission->rule = RULE_NAMES[RULE_WINDOW];
        omission->reason = "window: no vehicle that may serve it works on its date";
    } else if (!fit->allowed) {
        explain_no_vehicle(inquiry, omission);
    } else if (fit->best.count) {
        explain_fit(inquiry, fit, omission);
    } else if (!fit->obstacle.count) {
        omission->rule = RULE_NAMES[RULE_CAPACITY];
        omission->reason = "capacity: each vehicle that could serve it has set out, and has no trip left";
    } else {
        int rule = __builtin_ctz(fit->obstacle.broken);
        omission->rule = RULE_NAMES[rule == RULE_BEGUN ? RULE_CAPACITY : rule];
        omission->reason = text_format(inquiry->arena, "%s%s%s", say_obstacle(inquiry, &fit->obstacle),
                                       fit->obstacle.exact ? "" : " (estimated)", say_remark(inquiry, fit));
    }
}

void reasons_find(Report *report, const Plan *plan)
{
    if (!report->omission_count)
        return;
    Fitter *fitter = fitter_new(report->problem, plan);
    Inquiry inquiry = {report->problem, plan, .arena = &report->arena};
    for (Omission *omission = report->omissions; omission < report->omissions + report->omission_count;
         omission++) {
        Fit fit = fitter_explain(fitter, inquiry.stop = request_of(report->problem, omission->stop));
        explain(&inquiry, &fit, omission);
        arena_reset(&inquiry.scratch);
    }
    arena_free(&inquiry.scratch);
    fitter_free(fitter);
}
