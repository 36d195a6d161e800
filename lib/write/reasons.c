#include "write/reasons.h"

#include "base/numbers.h"
#include "write/gaps.h"
#include "write/words.h"

/* The work for one plan is a fixed part plus a part per stop of the problem, shared by the omissions. It
 * counts estimates, and visits priced. */
enum { BASE_WORK = 60000, ESTIMATES_PER_STOP = 2, VISITS_PER_STOP = 6, FEWEST_GAPS = 6, FITS = 8 };
enum { LISTED_SKILLS = 8 };

/* The best ways found to add one stop. */
typedef struct {
    Way fits[FITS]; /* that break nothing, cheapest first */
    int fit_count;
    Way closest[RULE_COUNT];     /* of those that break only this rule, the one that breaks it least */
    double cheapest[RULE_COUNT]; /* and the lowest cost among them */
    Way tangled;                 /* of those that break several, the one with fewest */
} Shortlist;

typedef struct {
    Gaps gaps;
    const Problem *problem;
    Arena *arena, scratch;
    int reach;      /* the gaps to try for a stop */
    int64_t credit; /* the visits that may still be priced */
    int64_t overdraft;
    bool thorough; /* the credit covers every way, so none is left to an estimate */
    int stop;
} Inquiry;

const char *report_breach(Arena *arena, const Problem *problem, int vehicle, Rule rule, Breach breach,
                          bool would)
{
    const char *name = RULE_NAMES[rule], *van = problem->vehicles[vehicle].id,
               *is = would ? "would be" : "is";
    const char *stop = breach.stop == NONE ? NULL : problem->stops[breach.stop].id;
    Word excess = rule == RULE_DISTANCE  ? say_distance(problem, breach.excess)
                  : rule >= RULE_DRIVING ? say_duration(problem, breach.excess)
                                         : say_figure(breach.excess);
    switch (rule) {
    case RULE_BEGUN:
        if (would)
            return words_print(arena, "capacity: vehicle %s has left the depot without the goods", van);
        return words_print(arena, "%s: vehicle %s does not start with what it has begun", name, van);
    case RULE_PIN:
        return words_print(arena, "%s: stop %s is pinned to another vehicle than %s", name, stop, van);
    case RULE_SKILL:
        return words_print(arena, "%s: vehicle %s lacks a skill for stop %s", name, van, stop);
    case RULE_UNREACHABLE:
        return words_print(arena, "%s: the matrix has no way there or onward for vehicle %s%s%s", name, van,
                           stop ? " at stop " : "", stop ? stop : "");
    case RULE_CAPACITY:
        return words_print(arena, "%s: vehicle %s %s overloaded by %s%s%s", name, van, is, excess.text,
                           *problem->load_names[breach.load] ? " " : "", problem->load_names[breach.load]);
    case RULE_WINDOW:
        return words_print(arena, "%s: vehicle %s %s %s late at %s%s", name, van, is, excess.text,
                           stop ? "stop " : "a later stop", stop ? stop : "");
    case RULE_SHIFT:
        return words_print(arena, "%s: vehicle %s %s %s over its working time", name, van, is, excess.text);
    default:
        return words_print(arena, "%s: vehicle %s %s %s over its limit", name, van, is, excess.text);
    }
}

static int rule_count(const Way *way)
{
    return __builtin_popcount(way->broken);
}

static void add_fit(Shortlist *list, const Way *way)
{
    if (list->fit_count == FITS && way->cost >= list->fits[FITS - 1].cost)
        return;
    int at = list->fit_count < FITS ? list->fit_count++ : FITS - 1;
    for (; at > 0 && way->cost < list->fits[at - 1].cost; at--)
        list->fits[at] = list->fits[at - 1];
    list->fits[at] = *way;
}

static void add_way(Shortlist *list, const Way *way)
{
    if (!way->broken) {
        add_fit(list, way);
    } else if (rule_count(way) == 1) {
        int rule = __builtin_ctz(way->broken);
        Way *closest = &list->closest[rule];
        list->cheapest[rule] = closest->gap ? MIN(list->cheapest[rule], way->cost) : way->cost;
        double by = closest->gap ? way->breaches[rule].excess - closest->breaches[rule].excess : -1;
        if (by < 0 || (by == 0 && way->cost < closest->cost))
            *closest = *way;
    } else {
        int more = list->tangled.gap ? rule_count(way) - rule_count(&list->tangled) : -1;
        if (more < 0 || (more == 0 && way->cost < list->tangled.cost))
            list->tangled = *way;
    }
}

static void clear(Shortlist *list)
{
    list->fit_count = 0;
    list->tangled.gap = NULL;
    for (int rule = 0; rule < RULE_COUNT; rule++)
        list->closest[rule].gap = NULL;
}

/* Removes the way of the rule that is cheapest to break. */
static Way take_obstacle(Shortlist *list)
{
    int best = NONE;
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (list->closest[rule].gap && (best == NONE || list->cheapest[rule] < list->cheapest[best]))
            best = rule;
    Way *slot = best == NONE ? &list->tangled : &list->closest[best];
    Way way = slot->gap ? *slot : (Way){0};
    slot->gap = NULL;
    return way;
}

static bool may_serve(const Problem *problem, int vehicle, int stop)
{
    return route_fits_pin(problem, vehicle, stop) &&
           (problem->stops[stop].skill_cost != HARD || route_has_skills(problem, vehicle, stop));
}

static Way find_way(Inquiry *inquiry, const Gap *gap, Shape shape)
{
    Way way = way_estimate(inquiry->problem, gap, shape, inquiry->stop);
    if (inquiry->thorough)
        way_price(&inquiry->gaps, &way, inquiry->stop);
    return way;
}

static bool try_gap(Inquiry *inquiry, const Gap *gap, Shortlist *list)
{
    bool tried = false;
    if (!may_serve(inquiry->problem, gap->tour->vehicle, inquiry->stop))
        return false;
    for (Shape shape = 0; shape < SHAPE_COUNT; shape++)
        if (gap_allows(inquiry->problem, gap, shape, inquiry->stop)) {
            Way way = find_way(inquiry, gap, shape);
            add_way(list, &way);
            tried = true;
        }
    return tried;
}

/* Outwards along the curve, so that a small plan is tried whole. Then the last gap of a vehicle that may
 * serve the stop, in case no near one may. */
static void try_tours(Inquiry *inquiry, int eligible, Shortlist *list)
{
    const Gaps *gaps = &inquiry->gaps;
    int middle = gaps_find_on_curve(gaps, inquiry->stop), tried = 0;
    int64_t farthest = MIN(8 * (int64_t)inquiry->reach, gaps->gap_count);
    for (int distance = 0; distance < farthest && tried < inquiry->reach; distance++) {
        if (middle + distance < gaps->gap_count)
            tried += try_gap(inquiry, &gaps->gaps[(uint32_t)gaps->curve[middle + distance]], list);
        if (middle - distance > 0)
            tried += try_gap(inquiry, &gaps->gaps[(uint32_t)gaps->curve[middle - distance - 1]], list);
    }
    Span span = gaps->of_vehicle[eligible];
    if (!tried && span.count)
        try_gap(inquiry, &gaps->gaps[span.first + span.count - 1], list);
}

/* Tries the stop alone on each kind of vehicle; an unused one is also a way to add it. Returns a vehicle that
 * may serve it, or NONE. `alone` stays empty unless every kind was tried. */
static int try_vehicles(Inquiry *inquiry, Shortlist *list, Shortlist *alone)
{
    const Problem *problem = inquiry->problem;
    int eligible = NONE, tried = 0, kind = 0;
    for (; kind < problem->exact->kind_count && tried < inquiry->reach; kind++) {
        const Gap *gap = &inquiry->gaps.idle[kind];
        int vehicle = gap->tour->vehicle;
        if (!may_serve(problem, vehicle, inquiry->stop))
            continue;
        eligible = vehicle;
        tried++;
        Way way = find_way(inquiry, gap, SHAPE_IN_TRIP);
        add_way(alone, &way);
        if (!inquiry->gaps.of_vehicle[vehicle].count)
            add_way(list, &way);
    }
    if (kind < problem->exact->kind_count || problem->exact->uses.begun)
        clear(alone);
    return eligible;
}

static bool is_worthwhile(const Inquiry *inquiry, const Way *way)
{
    return !way->broken && (problem_requires(inquiry->problem, inquiry->stop) ||
                            way->cost < inquiry->problem->stops[inquiry->stop].unplanned_cost);
}

/* While the credit lasts. That a stop should have been served is a claim worth going into debt for. */
static void confirm(Inquiry *inquiry, Way *way)
{
    if (!way->gap || way->exact || inquiry->credit < (is_worthwhile(inquiry, way) ? -inquiry->overdraft : 0))
        return;
    inquiry->credit -= way->gap->tour->step_count;
    way_price(&inquiry->gaps, way, inquiry->stop);
}

/* Returns the cheapest way that breaks no rule. Those that turn out to break one join the obstacles. */
static Way best_fit(Inquiry *inquiry, Shortlist *list)
{
    Way best = {0};
    for (Way *way = list->fits; way < list->fits + list->fit_count; way++) {
        if (best.gap && (inquiry->credit < 0 || way->cost >= best.cost))
            break;
        confirm(inquiry, way);
        if (way->broken)
            add_way(list, way);
        else if (!best.gap || way->cost < best.cost)
            best = *way;
    }
    return best;
}

static const char *say_obstacle(Inquiry *inquiry, const Way *way)
{
    const char *text = NULL;
    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        if (!(way->broken >> rule & 1))
            continue;
        const char *part = report_breach(&inquiry->scratch, inquiry->problem, way->gap->tour->vehicle, rule,
                                         way->breaches[rule], true);
        text = text ? words_print(&inquiry->scratch, "%s, and %s", text, part) : part;
    }
    return text;
}

static void explain_fit(Inquiry *inquiry, const Way *way, Omission *omission)
{
    const char *vehicle = inquiry->problem->vehicles[way->gap->tour->vehicle].id;
    const char *about = way->exact ? "" : "about ";
    Word cost = say_figure(fabs(way->cost));
    omission->rule = is_worthwhile(inquiry, way) ? "no obstacle" : "price";
    omission->reason =
        is_worthwhile(inquiry, way)
            ? words_print(inquiry->arena, "no obstacle: vehicle %s could serve it for %s%s %s", vehicle,
                          about, cost.text, way->cost < 0 ? "less" : "more")
            : words_print(inquiry->arena,
                          "price: serving it would cost %s%s on vehicle %s, and leaving it out costs %s",
                          about, cost.text, vehicle, say_figure(omission->cost).text);
}

static void explain_obstacle(Inquiry *inquiry, const Way *way, const char *remark, Omission *omission)
{
    int rule = __builtin_ctz(way->broken);
    omission->rule = RULE_NAMES[rule == RULE_BEGUN ? RULE_CAPACITY : rule];
    omission->reason = words_print(inquiry->arena, "%s%s%s", say_obstacle(inquiry, way),
                                   way->exact ? "" : " (estimated)", remark);
}

static const char *say_skills(Inquiry *inquiry, Span skills, const char *joint)
{
    const Problem *problem = inquiry->problem;
    const char *text = "";
    for (int i = 0; i < MIN(skills.count, LISTED_SKILLS + 1); i++)
        text =
            words_print(&inquiry->scratch, "%s%s%s", text, i ? joint : "",
                        i < LISTED_SKILLS ? problem->skill_names[problem->skills[skills.first + i]] : "more");
    return text;
}

/* Beside what the stop needs, a vehicle's skills show a slip of spelling at a glance. */
static const char *say_skilled_vehicle(Inquiry *inquiry)
{
    const Problem *problem = inquiry->problem;
    int best = NONE, most = 0;
    for (int kind = 0; kind < MIN(problem->exact->kind_count, inquiry->reach); kind++) {
        int vehicle = inquiry->gaps.idle[kind].tour->vehicle,
            count = problem_type(problem, vehicle)->skills.count;
        if (count > most && route_fits_pin(problem, vehicle, inquiry->stop)) {
            best = vehicle;
            most = count;
        }
    }
    return best == NONE ? ""
                        : words_print(&inquiry->scratch, "; vehicle %s has %s", problem->vehicles[best].id,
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
        omission->reason = words_print(
            inquiry->arena, "skill: no vehicle%s has %s%s", stop->pin.count ? " that it is pinned to" : "",
            say_skills(inquiry, stop->skills, " and "), say_skilled_vehicle(inquiry));
}

static const char *say_alternatives(Inquiry *inquiry, const Way *chosen, Shortlist *list)
{
    const Problem *problem = inquiry->problem;
    Way other = take_obstacle(list);
    if (rule_count(&other) == 1)
        confirm(inquiry, &other);
    if (other.exact && rule_count(&other) == 1 && !(other.broken & chosen->broken))
        return words_print(&inquiry->scratch, "; or %s", say_obstacle(inquiry, &other));
    const Stop *stop = &problem->stops[inquiry->stop];
    if (stop->pin.count)
        return "; it is pinned";
    for (int kind = 0; stop->skills.count && kind < MIN(problem->exact->kind_count, inquiry->reach); kind++)
        if (!may_serve(problem, inquiry->gaps.idle[kind].tour->vehicle, inquiry->stop))
            return "; some vehicles lack the skill";
    return "";
}

static void explain(Inquiry *inquiry, Omission *omission)
{
    Shortlist list, alone;
    clear(&list);
    clear(&alone);
    int eligible = try_vehicles(inquiry, &list, &alone);
    if (eligible == NONE) {
        explain_no_vehicle(inquiry, omission);
        return;
    }
    try_tours(inquiry, eligible, &list);
    Way way = best_fit(inquiry, &list);
    Way lone = way.gap || best_fit(inquiry, &alone).gap ? (Way){0} : take_obstacle(&alone);
    confirm(inquiry, &lone);
    if (lone.broken) {
        explain_obstacle(inquiry, &lone, ", even with no other stop", omission);
        return;
    }
    if (!way.gap)
        way = take_obstacle(&list);
    confirm(inquiry, &way);
    if (!way.gap)
        *omission =
            (Omission){omission->stop, omission->cost, "capacity",
                       "capacity: each vehicle that could serve it has set out, and has no trip left"};
    else if (way.broken)
        explain_obstacle(inquiry, &way, say_alternatives(inquiry, &way, &list), omission);
    else
        explain_fit(inquiry, &way, omission);
}

static int64_t visits_in_all_ways(const Report *report)
{
    int64_t visits = 2 * (int64_t)report->problem->exact->kind_count;
    for (const Tour *tour = report->tours; tour < report->tours + report->tour_count; tour++)
        visits += (int64_t)tour->step_count * (tour->step_count + tour->totals.trips);
    return visits;
}

/* Neighbours in turn find each other's tours still in the cache. */
static uint64_t *order_omissions(const Report *report, Gaps *gaps)
{
    uint64_t *order = ARENA_NEW(&gaps->arena, uint64_t, report->omission_count);
    for (int i = 0; i < report->omission_count; i++)
        order[i] = gaps_curve_key(gaps, report->problem->stops[report->omissions[i].stop].place, i);
    gaps_sort_keys(order, report->omission_count);
    return order;
}

void reasons_find(Report *report)
{
    if (!report->omission_count)
        return;
    int64_t stops = report->problem->stop_count, visits = BASE_WORK + VISITS_PER_STOP * stops;
    Inquiry inquiry = {gaps_new(report), report->problem, &report->arena, .overdraft = 20 * visits};
    inquiry.reach = (int)MAX((BASE_WORK + ESTIMATES_PER_STOP * stops) / report->omission_count, FEWEST_GAPS);
    inquiry.thorough = visits_in_all_ways(report) <= visits / report->omission_count;
    uint64_t *order = order_omissions(report, &inquiry.gaps);
    for (int i = 0; i < report->omission_count; i++) {
        Omission *omission = &report->omissions[(uint32_t)order[i]];
        inquiry.stop = omission->stop;
        inquiry.credit += visits / report->omission_count;
        explain(&inquiry, omission);
        arena_reset(&inquiry.scratch);
    }
    arena_free(&inquiry.scratch);
    gaps_free(&inquiry.gaps);
}
