#include <string.h>

#include "generate/recipes.h"

const char *const RECIPE_NAMES[] = {"day", "cvrp", "mtsp", "fmdvrp", "minmax-cvrp", "variant", NULL};

static const struct {
    const char *word;
    int rules;
} RULE_WORDS[] = {
    {"all", WITH_ALL},
    {"random", WITH_RANDOM},
    {"vroom", WITH_VROOM},
    {"capacity", 0},
    {"windows", WITH_WINDOWS},
    {"several", WITH_SEVERAL | WITH_WINDOWS},
    {"soft", WITH_SOFT | WITH_WINDOWS},
    {"fleet", WITH_FLEET},
    {"depots", WITH_DEPOTS},
    {"ends", WITH_ENDS},
    {"trips", WITH_TRIPS},
    {"loads", WITH_LOADS},
    {"pickups", WITH_PICKUPS},
    {"skills", WITH_SKILLS},
    {"pins", WITH_PINS},
    {"limits", WITH_LIMITS},
    {"overtime", WITH_OVERTIME},
    {"overload", WITH_OVERLOAD},
    {"paid", WITH_PAID},
    {"co2", WITH_CO2},
    {"priorities", WITH_PRIORITIES},
    {"optional", WITH_OPTIONAL},
    {"trades", WITH_TRADES},
    {"random-trades", WITH_RANDOM_TRADES},
    {"pairs", WITH_PAIRS},
    {"some-pairs", WITH_SOME_PAIRS},
    {"rides", WITH_RIDES},
    {"breaks", WITH_BREAKS},
    {"rests", WITH_RESTS},
    {"sites", WITH_SITES | WITH_PICKUPS},
    {"groups", WITH_GROUPS},
    {"deliveries-first", WITH_DELIVERIES_FIRST | WITH_PICKUPS},
    {"setup", WITH_SETUP},
    {"days", WITH_DAYS},
    {"roads", WITH_ROADS},
};

bool generate_parse_rules(const char *text, int *rules, Error *error)
{
    *rules = 0;
    while (*(text += strspn(text, ", "))) {
        size_t length = strcspn(text, ", ");
        int i = 0;
        while (i < COUNT_OF(RULE_WORDS) &&
               (strlen(RULE_WORDS[i].word) != length || strncmp(text, RULE_WORDS[i].word, length) != 0))
            i++;
        if (i == COUNT_OF(RULE_WORDS))
            return error_input(error, "no group of rules is called '%.*s'; see --help", (int)length, text);
        *rules |= RULE_WORDS[i].rules;
        text += length;
    }
    return true;
}

void recipe_lay_out(Problem *problem, int depots, int stops, int loads, int first_id)
{
    static const char *plain_load[] = {""};
    problem->place_count = depots + stops;
    problem->places = ARENA_NEW(&problem->arena, Place, depots + stops);
    problem->stop_count = stops;
    problem->stops = ARENA_NEW(&problem->arena, Stop, stops);
    problem->load_count = loads;
    problem->load_names = plain_load;
    problem->deliveries = ARENA_NEW(&problem->arena, double, (size_t)stops *(size_t)loads);
    problem->pickups = ARENA_NEW(&problem->arena, double, (size_t)stops *(size_t)loads);
    for (int i = 0; i < stops; i++) {
        problem->stops[i] = STOP_DEFAULTS;
        problem->stops[i].id = text_format(&problem->arena, "%d", first_id + i);
        problem->stops[i].place = depots + i;
    }
}

bool generate_problem(const Recipe *recipe, Problem *problem, Error *error)
{
    Random random = random_seeded((uint64_t)recipe->seed, (uint64_t)recipe->kind);
    problem->name =
        text_format(&problem->arena, "%s-%d-%d", RECIPE_NAMES[recipe->kind], recipe->stops, recipe->seed);
    problem->profile_count = 1;
    problem->profiles = ARENA_NEW(&problem->arena, Profile, 1);
    problem->profiles->name = "car";
    if (recipe->kind == RECIPE_DAY)
        recipe_day(recipe, &random, problem);
    else if (recipe->kind == RECIPE_CVRP)
        recipe_capacities(recipe, &random, problem);
    else if (recipe->kind == RECIPE_VARIANT)
        recipe_variant(recipe, &random, problem);
    else
        recipe_unit_square(recipe, &random, problem);
    if ((recipe->rules & WITH_ROADS) && problem->place_count > MAX_MATRIX_PLACES)
        return error_input(error, "roads are for at most %d places", MAX_MATRIX_PLACES);
    if (recipe->rules & WITH_ROADS)
        recipe_add_roads(&random, problem);
    if (recipe->objective != NONE)
        problem->objective = recipe->objective;
    return problem_finish(problem, error);
}
