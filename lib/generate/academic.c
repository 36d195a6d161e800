/* Problems in the plane, as the literature draws them. */
#include "base/numbers.h"
#include "generate/recipes.h"

void recipe_add_vehicles(Problem *problem, int count)
{
    problem->vehicle_count = count;
    problem->vehicles = ARENA_NEW(&problem->arena, Vehicle, count);
    for (int i = 0; i < count; i++)
        problem->vehicles[i].id = text_format(&problem->arena, "%d", i + 1);
}

/* One type for each depot, with distance as both cost and time, and all vehicles at the first depot. */
static void lay_out_plane(Problem *problem, int depots, int stops, int loads, int vehicles)
{
    recipe_lay_out(problem, depots, stops, loads, depots);
    problem->source = SOURCE_VRPLIB;
    problem->geometry = GEOMETRY_EUCLID;
    problem->stretch = 1;
    problem->numeric_ids = true;
    problem->type_count = depots;
    problem->types = ARENA_NEW(&problem->arena, VehicleType, depots);
    for (int depot = 0; depot < depots; depot++) {
        VehicleType *type = &problem->types[depot];
        *type = TYPE_DEFAULTS;
        type->start = type->end = depot;
        type->rates[TERM_DISTANCE] = 1;
    }
    recipe_add_vehicles(problem, vehicles);
}

static Place draw_in_square(Random *random, double side)
{
    double x = side * random_unit(random);
    return (Place){x, side * random_unit(random), 0};
}

/* None, half or all of the stops gather round the first few. */
static void scatter_stops(Random *random, Place *stops, int count, double side)
{
    int clustered = count * random_below(random, 3) / 2;
    int centres = (int)(draw_whole(random, 3, 8) * side / 1000);
    for (int i = 0; i < count; i++) {
        Place place;
        do
            place = i >= centres && i < clustered
                        ? draw_near(random, stops[random_below(random, centres)], 40)
                        : draw_in_square(random, side);
        while (MIN(place.x, place.y) < 0 || MAX(place.x, place.y) > side);
        stops[i] = (Place){round(place.x), round(place.y), 0};
    }
}

static void draw_demands(Random *random, Problem *problem, double side)
{
    enum { BY_QUADRANT = 5, MOSTLY_SMALL, STYLES };
    static const int RANGES[][2] = {{1, 1}, {1, 10}, {5, 10}, {1, 100}, {50, 100}, {1, 50}, {1, 10}};
    int style = random_below(random, STYLES);
    double small_share = draw_between(random, 0.7, 0.95);
    for (int i = 0; i < problem->stop_count; i++) {
        Place at = problem->places[problem->stops[i].place];
        bool large = (style == BY_QUADRANT && (at.x < side / 2) == (at.y < side / 2)) ||
                     (style == MOSTLY_SMALL && !draw_chance(random, small_share));
        problem->deliveries[i] =
            large ? draw_whole(random, 50, 100) : draw_whole(random, RANGES[style][0], RANGES[style][1]);
    }
}

/* A capacity that is enough for 4 to 60 stops a route, and for a given fleet to carry everything. */
static double draw_capacity(Random *random, const Problem *problem)
{
    double total = 0, largest = 0;
    for (int i = 0; i < problem->stop_count; i++) {
        total += problem->deliveries[i];
        largest = MAX(largest, problem->deliveries[i]);
    }
    double stops_a_route = 4 * pow(15, random_unit(random));
    return ceil(MAX(stops_a_route * total / problem->stop_count, total / problem->vehicle_count + largest));
}

void recipe_capacities(const Recipe *recipe, Random *random, Problem *problem)
{
    double side = plane_side(recipe->stops);
    int depots = recipe->kind == RECIPE_VARIANT ? recipe->depots : 1;
    lay_out_plane(problem, depots, recipe->stops, 1, recipe->vehicles ? recipe->vehicles : recipe->stops);
    problem->rounding = ROUNDING_NINT;
    for (int depot = 0; depot < depots; depot++) {
        Place anywhere = draw_in_square(random, side);
        Place usual[] = {{side / 2, side / 2, 0}, {0, 0, 0}, {round(anywhere.x), round(anywhere.y), 0}};
        problem->places[depot] = usual[depot ? 2 : random_below(random, COUNT_OF(usual))];
    }
    scatter_stops(random, problem->places + depots, recipe->stops, side);
    draw_demands(random, problem, side);
    problem->types->capacity[0] = draw_capacity(random, problem);
}

void recipe_unit_square(const Recipe *recipe, Random *random, Problem *problem)
{
    bool flexible = recipe->kind == RECIPE_FMDVRP, loaded = recipe->kind == RECIPE_MINMAX_CVRP;
    int depots = !flexible ? 1 : recipe->depots ? recipe->depots : draw_whole(random, 2, 9);
    int vehicles = recipe->vehicles ? recipe->vehicles : MAX(2, (int)sqrt(recipe->stops / 2.0));
    lay_out_plane(problem, depots, recipe->stops, loaded, vehicles);
    problem->objective = OBJECTIVE_MAKESPAN;
    for (int i = 0; i < problem->place_count; i++) {
        Place place = draw_in_square(random, 1e6); /* six decimals, which a file keeps exactly */
        problem->places[i] = (Place){round(place.x) / 1e6, round(place.y) / 1e6, 0};
    }
    for (int depot = 0; flexible && depot < depots; depot++)
        problem->types[depot].end = ANY_DEPOT;
    for (int i = 0; i < vehicles; i++)
        problem->vehicles[i].type = random_below(random, depots);
    if (loaded) {
        for (int i = 0; i < recipe->stops; i++)
            problem->deliveries[i] = draw_whole(random, 1, 9);
        problem->types->capacity[0] = recipe->stops <= 20 ? 30 : recipe->stops <= 50 ? 40 : 50;
        problem->types->reload_at = 0;
        problem->types->max_trips = INT_MAX;
    }
}
