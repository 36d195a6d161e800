/* The search's constants. docs/search.md says how they were measured. */
#pragma once

/* Neighbourhoods. */
static const double PART_STOPS = 400; /* of a neighbourhood */
static const double PART_EFFORT = 6;  /* steps per stop */
static const double PART_COVER = 0.5; /* the share of the plan that a round's neighbourhoods hold */
static const double LONG_ROUTE = 0.4; /* a route above this share of a neighbourhood gives only a stretch */
static const double STRETCH_STOPS = 160; /* of a neighbourhood, where most routes are long */

/* Temperatures, as multiples of the mean cost of reaching a stop's nearest neighbours. */
static const double HOT = 2.7;
static const double COLD = 0.035;
static const double AMPLE_STEPS = 500; /* per stop and run; a shorter run starts cooler */
static const double HASTE_POWER = 0.6;

/* The makespan. */
static const double FIRST_SHARPNESS = 5;
static const double LAST_SHARPNESS = 300;
static const double LENGTH_SHARE = 0.01; /* keeps the routes that are far from the longest tidy */
static const double POLISH_FROM = 0.9;   /* the progress from which only the cost is worked on */

/* Ruin and recreate. */
static const double MEAN_REMOVED = 15;
static const double LONGEST_STRING = 10;
static const double SPLIT_RATE = 0.5;
static const double SPLIT_GROWTH = 0.97;
static const double STRING_DISTANCE = 30; /* in visits, between two strings of one tour */
static const double BLINK_RATE = 0.01;
static const double WIDE_RATE = 0.05;
static const double CROSS_RATE = 0.4;
static const double REFIT_RATE = 0.15;
static const double OPENING_RATE = 0.01;
static const double GREED_RATE = 0.6;
static const double GREED = 2;
static const double PRESSURE = 0.3;
static const double APPETITE = 0.7;
static const double GREED_DECAY = 0.4;
static const double INFORMED = 0.75;
static const double TAIL_BUDGET = 0.5;
static const double W_SIZE = 2;
static const double W_FAR = 4;
static const double W_NEAR = 1.5;
static const double W_WIDTH = 0.5;
static const double W_TIME = 1.5;
static const double FORESIGHT = 0.1;
static const double WIDE_M = 0.1;
static const double SPLIT_TOUR_RATE = 0.005;
static const double MIXED_WIDE = 0.3;
static const double GROWTH_M = 0.7;
static const double REMOVED_NONE = 11;
static const double GUIDED_UNTIL = 0.7;
static const double MIXED_SPLIT_RATE = 0.05;
static const double USUAL_ROUTE = 22;
