/* Random problems, for training, benchmarks and trying things out. A recipe always gives the same problem. */
#pragma once

#include "model/problem.h"

typedef enum {
    RECIPE_DAY,         /* last-mile deliveries to towns and countryside */
    RECIPE_CVRP,        /* capacity alone, in the manner of Uchoa et al. 2017 */
    RECIPE_MTSP,        /* these three are uniform in the unit square, as in Kim, Park and Park 2023 */
    RECIPE_FMDVRP,      /* vehicles start at random depots and end at any */
    RECIPE_MINMAX_CVRP, /* vehicles reload as often as they need */
    RECIPE_VARIANT,     /* RECIPE_CVRP with those of the rules that the literature adds to it */
} RecipeKind;
extern const char *const RECIPE_NAMES[]; /* NULL-terminated */

/* The groups of rules that a day can have. Capacity is always on. */
enum {
    WITH_WINDOWS = 1 << 0, /* delivery slots and shifts */
    WITH_SEVERAL = 1 << 1, /* second windows */
    WITH_SOFT = 1 << 2,    /* prices for lateness and for unmet skills */
    WITH_FLEET = 1 << 3,   /* three sizes of vehicle, with fixed costs */
    WITH_DEPOTS = 1 << 4,
    WITH_ENDS = 1 << 5,  /* routes that end anywhere, or at any depot */
    WITH_TRIPS = 1 << 6, /* reloads and release times */
    WITH_LOADS = 1 << 7, /* volume as well as weight */
    WITH_PICKUPS = 1 << 8,
    WITH_SKILLS = 1 << 9,
    WITH_PINS = 1 << 10,
    WITH_LIMITS = 1 << 11, /* on distance and on the number of stops */
    WITH_OVERTIME = 1 << 12,
    WITH_OVERLOAD = 1 << 13,
    WITH_PAID = 1 << 14, /* paid time and waiting */
    WITH_CO2 = 1 << 15,
    WITH_PRIORITIES = 1 << 16,
    WITH_OPTIONAL = 1 << 17,
    WITH_ALL = (1 << 18) - 1,
    WITH_VROOM = WITH_WINDOWS | WITH_SEVERAL | WITH_FLEET | WITH_DEPOTS | WITH_LOADS | WITH_PICKUPS |
                 WITH_SKILLS | WITH_LIMITS | WITH_PRIORITIES, /* those that VROOM has */
    WITH_RANDOM = 1 << 18, /* and each other group of WITH_ALL by the toss of a coin */

    /* The rules of particular trades. */
    WITH_PAIRS = 1 << 19,      /* every stop is in a pair */
    WITH_SOME_PAIRS = 1 << 20, /* or only about a third */
    WITH_RIDES = 1 << 21,      /* pairs, most with a limit on the ride */
    WITH_BREAKS = 1 << 22,     /* a lunch in a window */
    WITH_RESTS = 1 << 23,      /* breaks that fall due */
    WITH_SITES = 1 << 24,      /* small vehicles that reload at hubs too, and unload last */
    WITH_GROUPS = 1 << 25,
    WITH_DELIVERIES_FIRST = 1 << 26,
    WITH_SETUP = 1 << 27,
    WITH_DAYS = 1 << 28,
    WITH_TRADES = (1 << 29) - WITH_SOME_PAIRS,
    WITH_RANDOM_TRADES = 1 << 29, /* and each of those with a chance of a third */

    WITH_ROADS = 1 << 30, /* a matrix of distances that differ by direction */
};

typedef struct {
    int kind; /* a RecipeKind */
    int seed;
    int stops;
    int vehicles;  /* 0 for a number that suits the stops */
    int depots;    /* likewise; for a day, RECIPE_FMDVRP and RECIPE_VARIANT */
    int objective; /* an Objective, or NONE for the recipe's own */
    int rules;     /* of a day or a variant */
} Recipe;

/* From words between commas, such as "windows,trips". An unknown word is bad input. */
bool generate_parse_rules(const char *text, int *rules, Error *error);

/* Fills and finishes a zeroed problem, which the caller frees even after a failure. */
bool generate_problem(const Recipe *recipe, Problem *problem, Error *error);

typedef struct {
    const char *stops, *fleet, *sites; /* the last two are for a .csv, and may be NULL */
} Paths;

/* Writes the recipe's problem as the files that users would bring, by the first one's extension: .csv, .json
 * or .vrp. A format that cannot hold the problem is bad input. JSON has costs in hundredths, because VROOM
 * takes whole numbers. */
bool generate_files(const Recipe *recipe, Paths paths, Error *error);
