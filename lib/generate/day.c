/* The stops of a last-mile day. Every rule draws its numbers whether it is on or not, so that days of one
 * seed differ only in their rules. */
#include "generate/day.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "model/geometry.h"

static const Place REGION_CENTRE = {1.75, 48.2, 0}; /* open farmland, far from any coast */

static Place draw_in_disc(Random *random, double radius)
{
    double distance = radius * sqrt(random_unit(random)), angle = draw_between(random, 0, 2 * M_PI);
    return (Place){distance * cos(angle), distance * sin(angle), 0};
}

/* Places the stops and depots. The nth largest town gets about 1 / n of the stops, as in Zipf's law. */
static void place_towns(const Day *day, Random *random)
{
    Problem *problem = day->problem;
    int town_count = 2 + (int)(sqrt(problem->stop_count) * draw_between(random, 0.2, 0.5));
    double rural_share = draw_between(random, 0.08, 0.3);
    Place *towns = NEW(Place, town_count);
    for (int town = 0; town < town_count; town++)
        towns[town] = draw_in_disc(random, day->radius * (town ? 0.9 : 0.4));
    for (int i = 0; i < problem->stop_count; i++) {
        int town = (int)pow(town_count + 1, random_unit(random)) - 1;
        problem->places[day->depots + i] =
            draw_chance(random, rural_share)
                ? draw_in_disc(random, day->radius)
                : draw_near(random, towns[town], 0.06 * day->radius / sqrt(town + 1));
    }
    for (int depot = 0; depot < day->depots; depot++)
        problem->places[depot] = draw_near(random, towns[depot % town_count], 0.07 * day->radius);
    free(towns);
}

static int nearest_depot(const Day *day, int stop)
{
    const Place *places = day->problem->places, *at = &places[day->depots + stop];
    int nearest = 0;
    double least = INFINITY;
    for (int depot = 0; depot < day->depots; depot++) {
        double dx = places[depot].x - at->x, dy = places[depot].y - at->y;
        if (dx * dx + dy * dy < least) {
            least = dx * dx + dy * dy;
            nearest = depot;
        }
    }
    return nearest;
}

/* Parcels, and now and then something bulky. */
static void draw_goods(const Day *day, Random *random, int index)
{
    Problem *problem = day->problem;
    Stop *stop = &problem->stops[index];
    bool bulky = draw_chance(random, 0.05), chilled = draw_chance(random, 0.1) && !bulky;
    double kilos = round(bulky ? draw_between(random, 60, 180) : 3 * pow(20, random_unit(random)));
    double amounts[] = {kilos, round(kilos * draw_between(random, 4, 11))};
    double returned = random_unit(random);
    bool collects = (day->rules & WITH_PICKUPS) && returned < 0.15, delivers = !collects || returned < 0.08;
    for (int load = 0; load < problem->load_count; load++) {
        int at = index * problem->load_count + load;
        problem->deliveries[at] = delivers ? amounts[load] : 0;
        problem->pickups[at] = !collects ? 0 : delivers ? ceil(amounts[load] / 2) : amounts[load];
    }
    stop->service = MINUTE * (draw_whole(random, 2, 5) + round(kilos / 15));
    if ((day->rules & WITH_SKILLS) && (bulky || chilled))
        stop->skills = (Span){bulky ? SKILL_TAIL_LIFT : SKILL_CHILLED, 1};
    if (stop->skills.count && bulky && (day->rules & WITH_SOFT))
        stop->skill_cost = 25; /* a helper can stand in for the tail lift */
}

static void add_window(Problem *problem, Stop *stop, int from_hour, int hours)
{
    if (!stop->windows.count++)
        stop->windows.first = problem->window_count;
    problem->windows[problem->window_count++] = (Window){from_hour * HOUR, (from_hour + hours) * HOUR};
}

/* Slots of one, two or four hours from 8:00 to 16:00. Goods for the afternoon may reach the depot late. */
static void draw_times(const Day *day, Random *random, Stop *stop, double slot_share)
{
    static const int SLOT_HOURS[] = {1, 2, 2, 2, 4, 4};
    int hours = SLOT_HOURS[random_below(random, COUNT_OF(SLOT_HOURS))];
    int from = 8 + hours * random_below(random, 8 / hours);
    bool slotted = draw_chance(random, slot_share), twice = draw_chance(random, 0.35);
    bool lenient = draw_chance(random, 0.7), goods_late = draw_chance(random, 0.2);
    int late_cost = 30 * draw_whole(random, 1, 3);
    if (slotted && (day->rules & WITH_WINDOWS)) {
        add_window(day->problem, stop, from, hours);
        if (twice && hours < 4 && from < 12 && (day->rules & WITH_SEVERAL))
            add_window(day->problem, stop, from + 4, hours);
        if (lenient && (day->rules & WITH_SOFT))
            stop->late_cost = (double)late_cost / HOUR;
    }
    if (goods_late && from + hours >= 14 && (day->rules & WITH_TRIPS))
        stop->release = 11 * HOUR;
}

static void draw_importance(const Day *day, Random *random, Stop *stop)
{
    double importance = random_unit(random);
    int price = draw_whole(random, 15, 40);
    if (importance > 0.95 && (day->rules & WITH_PRIORITIES))
        stop->priority = importance > 0.99 ? 50 : 10;
    if (importance < 0.08 && (day->rules & WITH_OPTIONAL))
        stop->unplanned_cost = price;
}

/* To five decimals of a degree, which is about a metre. */
static void move_to_globe(Problem *problem)
{
    double degrees = 1000 / EARTH_RADIUS * 180 / M_PI, squeeze = cos(REGION_CENTRE.y * M_PI / 180);
    for (int i = 0; i < problem->place_count; i++) {
        Place *place = &problem->places[i];
        place->x = round((REGION_CENTRE.x + place->x * degrees / squeeze) * 1e5) / 1e5;
        place->y = round((REGION_CENTRE.y + place->y * degrees) * 1e5) / 1e5;
    }
    problem->geometry = GEOMETRY_GLOBE;
    problem->stretch = DETOUR;
}

static void lay_out_lists(const Day *day, int stops)
{
    static const char *load_names[] = {"kg", "litres"}, *skill_names[] = {"chilled", "tail-lift"};
    static int skills[] = {SKILL_CHILLED, SKILL_TAIL_LIFT};
    static Extra co2 = {"co2", TERM_DISTANCE};
    Problem *problem = day->problem;
    recipe_lay_out(problem, day->depots, stops, day->rules & WITH_LOADS ? 2 : 1, 1);
    problem->source = SOURCE_CSV;
    problem->load_names = load_names;
    problem->windows = ARENA_NEW(&problem->arena, Window, 3 * (1 + day->days) * stops);
    problem->skill_names = skill_names;
    problem->skills = skills;
    problem->skill_name_count = problem->skill_count = day->rules & WITH_SKILLS ? COUNT_OF(skills) : 0;
    problem->extras = &co2;
    problem->extra_count = day->rules & WITH_CO2 ? 1 : 0;
}

static int draw_trades(int seed)
{
    Random random = random_seeded((uint64_t)seed, 99);
    int rules = 0;
    for (int rule = WITH_PAIRS; rule <= WITH_DAYS; rule *= 2)
        rules |= draw_chance(&random, rule == WITH_PAIRS ? 0.1 : 1 / 3.0) ? rule : 0;
    return rules;
}

void recipe_day(const Recipe *recipe, Random *random, Problem *problem)
{
    int random_rules = (int)(random_next(random) & WITH_ALL), stops = recipe->stops;
    Day day = {.problem = problem, .rules = recipe->rules | (recipe->rules & WITH_RANDOM ? random_rules : 0)};
    day.rules |= recipe->rules & WITH_RANDOM_TRADES ? draw_trades(recipe->seed) : 0;
    day.days = day.rules & WITH_DAYS ? CLAMP(stops / 2, 1, 3) : 1;
    day.depots = recipe->depots ? recipe->depots : day.rules & WITH_DEPOTS ? 2 + (int)sqrt(stops / 500.0) : 1;
    day.radius = MIN(draw_between(random, 4, 6) * pow(stops, 0.2), 40.0);
    day.home_of = NEW(int, stops);
    Random map =
        random_seeded(random_next(random), 0); /* apart, as its number of draws varies with the depots */
    lay_out_lists(&day, stops);
    place_towns(&day, &map);
    double slot_share = draw_between(random, 0.5, 0.95);
    for (int i = 0; i < stops; i++) {
        day.home_of[i] = nearest_depot(&day, i);
        draw_goods(&day, random, i);
        draw_times(&day, random, &problem->stops[i], slot_share);
        draw_importance(&day, random, &problem->stops[i]);
    }
    day_add_trades(&day, recipe->seed);
    day_add_fleet(&day, random, recipe->vehicles);
    move_to_globe(problem);
    free(day.home_of);
}
