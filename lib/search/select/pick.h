/* Cutting a plan into neighbourhoods. Needs no matrices. */
#pragma once

#include "model/neighbourhood.h"

/* Whether it chooses a Tactic for the run by a rule, offers several to a ranker, or neither. */
typedef enum { TACTICS_NONE, TACTICS_BY_RULE, TACTICS_OFFERED } Tactics;

/* A 0 in `groups`, `size` or `effort` asks for what suits the problem. */
typedef struct {
    int workers, groups, candidates;
    int size;         /* stops */
    double effort;    /* steps per stop */
    double heat;      /* multiplies the cooling schedule's */
    bool placing;     /* only around the stops that are left out, and all of those */
    bool by_place;    /* never by time, which scatters a neighbourhood over the map */
    int tactics;      /* a Tactics */
    double run_steps; /* above 0: it does so at once, and for a run of so many steps */
} PickOptions;

typedef struct {
    Neighbourhood *items;
    int count, capacity;
} Neighbourhoods;
void neighbourhoods_clear(Neighbourhoods *parts); /* and keeps the list's memory */

/* Borrows the problem. */
typedef struct Picker Picker;
Picker *picker_new(const Problem *problem);
void picker_free(Picker *picker); /* accepts NULL */

/* Appends a round's candidates, group by group. The groups' first candidates do not overlap, and do not
 * depend on how many more there are. */
void picker_pick(Picker *picker, const Plan *plan, PickOptions options, Neighbourhoods *parts);
