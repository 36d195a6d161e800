/* The search's constants. docs/search.md says how they were chosen. A rate is a share of the steps. */
#pragma once

/* Neighbourhoods. */
static const double PART_STOPS = 400;
static const double STRETCH_STOPS = 160; /* where most routes are long */
static const double LONG_ROUTE = 0.4; /* a route above this share of a neighbourhood gives only a stretch */
static const double PART_EFFORT = 5;  /* steps per stop */
static const double PART_COVER = 0.5; /* the share of the plan that a round's neighbourhoods hold */

/* Temperatures, as multiples of the mean cost of reaching a stop's nearest neighbours. */
static const double HOT = 2.7;
static const double COLD = 0.025;
static const double AMPLE_STEPS = 500;     /* per stop and run; a shorter run starts cooler */
static const double SAVINGS_STEPS = 10000; /* the same, where the first plan is by savings */
static const double HASTE_POWER = 0.6;
static const double CYCLE_STEPS = 20;  /* times the square of the stops: enough for one cooling */
static const double CYCLE_STOPS = 150; /* from which that grows with their cube */
static const double USUAL_ROUTE = 22;  /* visits; with windows, longer routes start hotter */

/* The makespan. */
static const double FIRST_SHARPNESS = 5;
static const double LAST_SHARPNESS = 200;
static const double LENGTH_SHARE = 0.01; /* keeps the routes that are far from the longest tidy */
static const double POLISH_FROM = 0.9; /* the progress from which only cost counts; `polish` in solve.yaml */

/* Stops that are left out. */
static const double GUIDED_UNTIL = 0.7; /* the progress at which their true prices return */
static const double PRESSURE = 0.3;     /* added to a required stop's with each failure, as a temperature */
static const double APPETITE = 0.7;     /* added to an optional stop's at first, as a share of it */
static const double CLEAR_RATE = 0.01;  /* a whole tour is dissolved to make room for them */
static const double GREED_RATE = 0.6;   /* the first optional stops go in at a loss */
static const double GREED_DECAY = 0.4;

/* Ruin. */
static const double MEAN_REMOVED = 12;
static const double TIMED_REMOVED = 15; /* with a clock */
static const double LONGEST_STRING = 10;
static const double CHOOSY_RATE = 0.8; /* with hard skills or pins: only tours that may serve the centre */
static const double CHOOSY_STRING = 6;
static const double STRING_DISTANCE = 30; /* in visits, between two strings of one tour */
static const double SPLIT_RATE = 0.4;     /* of strings, that keep their middle */
static const double SPLIT_GROWTH = 0.97;  /* the chance that the middle is one visit longer */
static const double MAKESPAN_GROWTH = 0.7;

/* Reconnecting. A mixed fleet must also find its mix, so it opens and changes vehicles more often. */
static const double CROSS_RATE = 0.5;
static const double TAIL_RATE = 0.9;   /* of those, that look for the best tail swap */
static const double TAIL_BUDGET = 0.5; /* the most that it may cost, as a share of what the ruin saved */
static const double DIVIDE_RATE = 0.005;
static const double MIXED_DIVIDE_RATE = 0.05;
static const double REFIT_RATE = 0.15;
static const double MERGE_RATE = 0.002;

/* Recreating. */
static const double DEAREST_RATE = 0.5; /* the stops that are hardest to place go first */
static const double BLINK_RATE = 0.01;  /* of stops, that pass over their best edge; not on a board */
static const double WIDE_RATE = 0.05;   /* stops are offered to all tours */
static const double MIXED_WIDE_RATE = 0.15;
static const double OPENING_RATE = 0.01; /* the first stop goes to an idle vehicle */
static const double MIXED_OPENING_RATE = 0.05;
static const double LEVEL_RATE = 0.1; /* of steps that change no cost, that leave the board all the same */
