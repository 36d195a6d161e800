/* The recipes, and what they share. Private to lib/generate. */
#pragma once

#include "base/random.h"
#include "base/text.h"
#include "generate/generate.h"

/* Each fills a problem that has only its name and profile. */
void recipe_day(const Recipe *recipe, Random *random, Problem *problem);
void recipe_capacities(const Recipe *recipe, Random *random, Problem *problem);
void recipe_variant(const Recipe *recipe, Random *random, Problem *problem);
void recipe_unit_square(const Recipe *recipe, Random *random, Problem *problem);

/* Makes the places, depots first, and default stops with no load, numbered from `first_id`. */
void recipe_lay_out(Problem *problem, int depots, int stops, int loads, int first_id);

/* Replaces the vehicles by so many of the first type, numbered from 1. */
void recipe_add_vehicles(Problem *problem, int count);

/* Gives a problem a matrix of distances, none above MOST_ROAD_DETOUR times the direct one. */
void recipe_add_roads(Random *random, Problem *problem);
static const double MOST_ROAD_DETOUR = 1.5;

/* The grid of recipe_capacities grows past 1,000 stops, so that rounding to whole numbers stays as fine. */
static inline double plane_side(int stops)
{
    return 1000 * ceil(sqrt(stops / 1000.0));
}

static inline double draw_between(Random *random, double low, double high)
{
    return low + (high - low) * random_unit(random);
}

/* Both ends count. */
static inline int draw_whole(Random *random, int low, int high)
{
    return low + random_below(random, high - low + 1);
}

static inline bool draw_chance(Random *random, double chance)
{
    return random_unit(random) < chance;
}

/* A point whose density falls by a factor of e with every `decay` from the centre. */
static inline Place draw_near(Random *random, Place centre, double decay)
{
    double distance = -decay * log(random_unit(random) * random_unit(random));
    double angle = draw_between(random, 0, 2 * M_PI);
    return (Place){centre.x + distance * cos(angle), centre.y + distance * sin(angle), 0};
}
