/* A capacity problem with the rules that the literature adds to it. Distance is both cost and time. */
#include "base/numbers.h"
#include "generate/recipes.h"

enum {
    KINDS = 4, /* of vehicle, at each depot */
    VARIANT_RULES = WITH_WINDOWS | WITH_FLEET | WITH_DEPOTS | WITH_TRIPS | WITH_SKILLS | WITH_OVERTIME |
                    WITH_OPTIONAL | WITH_ROADS
};

/* What the plain problem implies for a usual route. */
typedef struct {
    double stops, hop, farthest; /* a leg between two of its stops; from the first depot to any stop */
    double service, day;
} Usual;

static double distance_between(Place a, Place b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

static double reach_of(const Problem *problem, int stop)
{
    return distance_between(problem->places[0], problem->places[problem->stops[stop].place]);
}

static Usual draw_usual(Random *random, const Problem *problem, int rules)
{
    Usual usual = {0};
    double demand = 0;
    for (int i = 0; i < problem->stop_count; i++) {
        demand += problem->deliveries[i] / problem->stop_count;
        usual.farthest = MAX(usual.farthest, reach_of(problem, i));
    }
    usual.farthest = (rules & WITH_ROADS ? MOST_ROAD_DETOUR : 1) * usual.farthest + 1;
    usual.stops = MIN(problem->types->capacity[0] / demand, (double)problem->stop_count);
    usual.hop = plane_side(problem->stop_count) / sqrt(problem->stop_count);
    usual.service = round(usual.hop * 0.3 * pow(15, random_unit(random)));
    double work = usual.stops * (usual.service + usual.hop) * draw_between(random, 0.5, 1.5);
    usual.day = ceil(2 * usual.farthest + usual.service + (rules & WITH_TRIPS ? 3 : 1) * work);
    return usual;
}

/* Each lies where a vehicle can reach it and be back in time. */
static void draw_windows(Random *random, Problem *problem, Usual usual, int rules)
{
    double share = 0.25 * draw_whole(random, 1, 4), width = usual.day * 0.03 * pow(8, random_unit(random));
    problem->windows = ARENA_NEW(&problem->arena, Window, problem->stop_count);
    for (int i = 0; i < problem->stop_count; i++) {
        double reach = (rules & WITH_ROADS ? MOST_ROAD_DETOUR : 1) * reach_of(problem, i) + 1;
        double middle = draw_between(random, reach, usual.day - reach - usual.service);
        double half = width * draw_between(random, 0.25, 0.75);
        if (!draw_chance(random, share))
            continue;
        problem->stops[i].windows = (Span){problem->window_count, 1};
        problem->windows[problem->window_count++] =
            (Window){floor(MAX(middle - half, 0.0)), ceil(middle + half)};
    }
}

/* A larger vehicle costs more, but less for what it carries. The smallest is the plain problem's. */
static void draw_kind(Random *random, VehicleType *type, int kind, Usual usual, int rules)
{
    double size = pow(1.35, kind), fixed = usual.farthest * 1.5 * random_unit(random);
    if (rules & WITH_SKILLS)
        type->skills = (Span){0, kind};
    if (!(rules & WITH_FLEET))
        return;
    type->capacity[0] = round(size * type->capacity[0]);
    type->rates[TERM_FIXED] = round(fixed * pow(size, 0.9));
    type->rates[TERM_DISTANCE] = round(100 * pow(size, 0.55)) / 100;
}

static void add_fleet(Random *random, Problem *problem, int depots, int vehicles, Usual usual, int rules)
{
    static const char *skill_names[] = {"a", "b", "c"};
    static int skills[] = {0, 1, 2};
    int kinds = rules & (WITH_FLEET | WITH_SKILLS) ? KINDS : 1;
    VehicleType plain = *problem->types;
    if (rules & (WITH_WINDOWS | WITH_TRIPS))
        plain.shift_end = usual.day;
    if (rules & WITH_OVERTIME)
        plain.max_duration = round(0.8 * usual.day + 0.2 * (2 * usual.farthest + usual.service));
    plain.max_trips = rules & WITH_TRIPS ? INT_MAX : 1;
    problem->type_count = depots * kinds;
    problem->types = ARENA_NEW(&problem->arena, VehicleType, problem->type_count);
    for (int t = 0; t < problem->type_count; t++) {
        VehicleType *type = &problem->types[t];
        *type = plain;
        type->start = type->end = t / kinds;
        type->reload_at = rules & WITH_TRIPS ? type->start : NONE;
        draw_kind(&(Random){random->state}, type, t % kinds, usual, rules);
    }
    double needed = problem->stop_count / usual.stops;
    int each = 2 + (int)((rules & WITH_TRIPS ? 1 : 3) * needed / sqrt(problem->type_count));
    recipe_add_vehicles(problem, vehicles ? vehicles : each * problem->type_count);
    for (int v = 0; v < problem->vehicle_count; v++)
        problem->vehicles[v].type = (int)((int64_t)v * problem->type_count / problem->vehicle_count);
    problem->skill_names = skill_names;
    problem->skills = skills;
    problem->skill_name_count = problem->skill_count = rules & WITH_SKILLS ? COUNT_OF(skills) : 0;
}

void recipe_variant(const Recipe *recipe, Random *random, Problem *problem)
{
    int rules = recipe->rules;
    for (int rule = 1; (recipe->rules & WITH_RANDOM) && rule < WITH_ALL; rule *= 2)
        rules |= draw_chance(random, rule == WITH_WINDOWS ? 0.6 : 0.2) ? rule : 0;
    rules &= VARIANT_RULES;
    int depots = recipe->depots ? recipe->depots : rules & WITH_DEPOTS ? draw_whole(random, 2, 6) : 1;
    recipe_capacities(&(Recipe){RECIPE_VARIANT, .stops = recipe->stops, .depots = depots}, random, problem);
    Usual usual = draw_usual(random, problem, rules);
    double prize = draw_between(random, 2.5, 7) * (usual.hop + usual.farthest / usual.stops);
    for (Stop *stop = problem->stops; stop < problem->stops + problem->stop_count; stop++) {
        int skill = random_below(random, 2 * (KINDS - 1));
        stop->service = rules & (WITH_WINDOWS | WITH_OVERTIME | WITH_TRIPS) ? usual.service : 0;
        stop->skills = (Span){skill, 1};
        if (!(rules & WITH_SKILLS) || skill >= KINDS - 1)
            stop->skills = (Span){0};
        if (rules & WITH_OPTIONAL)
            stop->unplanned_cost = ceil(prize * random_unit(random));
    }
    if (rules & WITH_WINDOWS)
        draw_windows(random, problem, usual, rules);
    add_fleet(random, problem, depots, recipe->vehicles, usual, rules);
}
