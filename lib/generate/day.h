/* A last-mile day while it is being drawn. Private to lib/generate. */
#pragma once

#include <stdio.h>

#include "generate/recipes.h"

enum { SKILL_CHILLED, SKILL_TAIL_LIFT };
#define DETOUR 1.3 /* the default for a CSV, so that the files give the same problem */

/* Until the day is done, its places are kilometres from the region's centre. */
typedef struct {
    Problem *problem;
    int rules;
    int depots;
    int days;
    int *home_of;  /* per stop, the nearest depot */
    double radius; /* of the region, in kilometres */
} Day;

/* Adds the stops' and the sites' part of the rules from WITH_PAIRS on. */
void day_add_trades(const Day *day, int seed);

/* Gives each depot the vehicles that its stops need, or shares out `vehicles` if that is not 0. */
void day_add_fleet(const Day *day, Random *random, int vehicles);

/* Of a day that is done. */
void day_write_stops_csv(FILE *file, const Problem *problem);
void day_write_fleet_csv(FILE *file, const Problem *problem);
void day_write_sites_csv(FILE *file, const Problem *problem);
void day_write_json(FILE *file, const Problem *problem);
