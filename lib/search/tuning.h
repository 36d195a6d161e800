/* The search's constants. docs/search.md says how they were chosen. A rate is a share of the steps. */
#pragma once

/* The first plan. Nothing cuts it short, so its work has bounds. */
enum {
    MOST_PARTNERS = 12,  /* savings look for a stop's partner among so many ends that it can join, */
    MOST_MISFITS = 100,  /* or that it cannot, */
    KEPT_PARTNERS = 6,   /* and remember the best of them */
    PLACING_STOPS = 200, /* in a neighbourhood; more where routes are long */
    MOST_PLACING_STOPS = 1000,
    FAIR_SHARE = 16, /* a round that places under one in so many of its stops is a setback */
    MOST_SETBACKS = 3,
    MOST_PLACING = 5000000, /* rounds times stops */
    ASSURED_ROUNDS = 40,
    MOST_MENDING = 30000000, /* visits priced to mend one route */
    TIDY_WORK = 1000000,     /* visits priced to join the calls at doors */
    TIDY_NEIGHBOURS = 3,     /* stops at its door that each is tried beside */
};
static const double PLACING_STEPS = 20;

/* Neighbourhoods. */
enum {
    GROUPS_A_WORKER = 48, /* more would make rounds too coarse for the clock */
    TIMED_GROUPS_A_WORKER = 16,
    FEWEST_STOPS = 70, /* that are worth a worker of their own */
    FEWEST_ROUTES = 4,
    FEWEST_STEPS = 2000,
    MOST_EFFORT = 40,
    ANCHOR_TRIES = 64,
    ANCHOR_RIVALS = 4,     /* of which the least recently searched is taken */
    UNASSIGNED_ONE_IN = 3, /* of the anchors */
    CHOOSY_ONE_IN = 4,     /* begin with the routes that could serve the anchor */
    WALK_LIMIT = 20,       /* times the size: stops looked at for one neighbourhood */
    MOST_ROUTES = 100,
    MOST_SPARES = 100,
    MOST_SPECIALISTS = 50, /* further spares, for unassigned stops that no other suits */
    MOST_KINDS = 10,       /* of spare vehicles */
    KIND_SAMPLE = 128,     /* are compared to choose them */
    PLACING_KINDS = 3,     /* among which a first plan's share of them is split */
};
static const double AMPLE_GROUPS = 6; /* for each worker; with fewer, each gets more effort */
static const double MOST_TEAM_EFFORT = 2;
static const double STAND_IN_RATIO = 1e4; /* a matrix's leg of so many usual ones stands for "no way" */
static const double STOP_WORTH =
    10; /* a required stop in a patch's gain, as a multiple of a stop's mean cost */
static const double PART_STOPS = 400;
static const double MIXED_PART_STOPS = 600; /* where the fleet must also find its mix */
static const double STRETCH_STOPS = 160;    /* where most routes are long */
static const double LONG_ROUTE = 0.4;   /* a route above this share of a neighbourhood gives only a stretch */
static const double PART_EFFORT = 5;    /* steps per stop */
static const double LEAST_EFFORT = 1.5; /* the same in a run that could not otherwise */
static const double SWEEPS = 10;        /* come to each stop so often */
static const double FEWEST_ROUNDS = 45;
static const double ROUND_STEPS = 0.4; /* per stop of the problem, at least */
static const double PAIRED_ROUTE =
    20; /* stops on a route that add a plain step's time to a step with pairs */
static const double PRICED_SLOWNESS = 2; /* where route_price decides the steps */
static const double MOST_SLOWNESS = 5;
static const double PART_COVER = 0.5; /* the share of the plan that a round's neighbourhoods hold */

/* Temperatures, as multiples of the mean cost of reaching a stop's nearest neighbours. */
enum { SCALE_SAMPLES = 16, SCALE_NEIGHBOURS = 20 };
static const double HOT = 5.5;
static const double COLD = 0.03;
/* The last QUENCH of a cooling begins at no less than QUENCH_HEAT times its first temperature. */
static const double QUENCH = 0.15, QUENCH_HEAT = 0.025;
static const double AMPLE_STEPS = 150;    /* per stop and run; a shorter run starts cooler */
static const double SAVINGS_STEPS = 4000; /* the same, where the first plan is by savings */
static const double HASTE_POWER = 0.6;
static const double CYCLE_STEPS = 20;  /* times the square of the stops: enough for one cooling */
static const double CYCLE_STOPS = 150; /* from which that grows with their cube */
static const double FEWEST_CYCLE_STOPS = 50;

/* The rule's factors on HOT. */
static const double UNTIMED_HEAT = 0.65;  /* without windows */
static const double FIXED_HEAT = 2;       /* with windows, and vehicles that have a fixed cost */
static const double PAID_HEAT = 1.4;      /* where drivers are paid by the hour */
static const double OPTIONAL_HEAT = 0.35; /* where all stops are optional */
static const double MILD_HEAT = 0.5;      /* for the makespan, and for a re-plan */
static const double USUAL_ROUTE = 22;     /* visits; with windows, longer routes start hotter */
static const double LEAST_ROUTE_HEAT = 0.7, MOST_ROUTE_HEAT = 1.5;

/* A large problem with little time does better with smaller ruins and less thrift. */
enum { HASTY_STOPS = 2000 };
static const double HASTY_STEPS = 400; /* per stop and run */
static const double HASTY_REMOVED = 8, HASTY_THRIFT = 0.3;

/* The tactics on offer. */
static const double HEAT_STEP = 2.2;            /* from one to the next */
static const double OFFERED_BREEDING = 1.0 / 3; /* of the steps from which the rule has a population */
static const double MOST_RANKED_STEPS = 5000;   /* per stop and run */

/* A population. */
enum { FEWEST_BRED_STOPS = 30, MOST_BRED_STOPS = 2500, FEWEST_BRED_ROUTES = 3 };
static const double BREEDING_STEPS = 900;           /* per stop and run, from which it has one */
static const double UNTIMED_BREEDING_STEPS = 20000; /* the same without windows */
static const double BREEDING_STOPS = 300;           /* from which both grow with the stops */
static const double FEWEST_MEMBERS = 4;
static const double FEWEST_TURNS = 5; /* rounds of annealing for each */
static const double FOUNDING = 0.5;   /* the share of the run in which its members are annealed */
static const double THINNING_FROM = 0.1,
                    THINNING_UNTIL = 0.5;  /* of that: every other one seeks fewer routes, */
static const double THINNING_SHARE = 0.25; /* with this share of a round's steps */
static const double MOST_GIFT = 250;       /* stops that a child gets from its donor, */
static const double GIFT_SHARE = 0.5;      /* and as a share of all */
static const double DISSOLVING_LOSS = 0.5; /* of its visits, above which a route of the base is dissolved */
static const double CHILD_MARGIN = 60;     /* stops around the changed routes that are annealed with them */
static const double CHILD_EFFORT = 16;
static const double CHILD_HEAT = 0.5;
static const double CHILD_COOLING = 0.1; /* the share of that heat at which it ends */
static const double CHILD_SPARE_RATE = 0.3;
static const double POLISH_PHASE = 0.55; /* the share of a cooling that the last one repeats */

/* The makespan. */
static const double STRAIGHT_FROM = 10; /* the exponent from which the soft maximum rises in a line */
static const double DRIVING_SHARE =
    0.001; /* counts beside a tour's duration, to tell equally long ones apart */
static const double FIRST_SHARPNESS = 5;
static const double LAST_SHARPNESS = 200;
static const double LENGTH_SHARE = 0.01; /* keeps the routes that are far from the longest tidy */
static const double LAST_COOLING = 0.1;  /* its share of the run, in a pipeline without `polish` */

/* What vehicles count for while the search is hot; see thrift.c. */
enum { FEWEST_THRIFTY_STOPS = 30 };
static const double THRIFT = 1;                        /* added to a fixed cost, as a share of it */
static const double MIX_WEIGHT = 4;                    /* of what a van's full day costs above the usual */
static const double MOST_DISCOUNT = 0.6;               /* of its fixed cost */
static const double HAUL_SHARE = 0.9, HOP_SHARE = 0.7; /* a finished plan's legs over a hot one's */
static const double THRIFT_UNTIL = 0.75;               /* the share of a cooling at which thrift is over, */
static const double THRIFT_FADING = 0.3;               /* having faded for so long */

/* Stops that are left out. */
static const double GUIDED_UNTIL = 0.7; /* the progress at which their true prices return */
static const double PRESSURE = 0.3;     /* added to a required stop's with each failure, as a temperature */
static const double APPETITE = 0.7;     /* added to an optional stop's at first, as a share of it */
static const double CLEAR_RATE = 0.01;  /* a whole tour is dissolved to make room for them */
static const double GREED_RATE = 0.6;   /* the first optional stops go in at a loss */
static const double GREED_DECAY = 0.4;
static const double UNASSIGNED_CENTRE_RATE = 0.3; /* the ruin is around one */
static const double UNASSIGNED_FIRST_RATE = 0.7;
static const double ANY_ORDER_RATE = 0.2; /* stops that outrank others do not go first */
enum { MOST_FAILED_CHAINS = 3 };

/* Ruin. */
static const double MEAN_REMOVED = 12;
static const double TIMED_REMOVED = 15;  /* with a clock */
static const double PAIRED_REMOVED = 12; /* with pairs, whose other halves follow */
static const double FEWEST_STRINGS = 2;
static const double LONGEST_STRING = 10;
/* With windows, most ruins count a stop as farther by a share of the way that could be driven between the two
 * visits. */
static const double TIMELY_RATE = 0.7, TIME_WEIGHT = 0.04;
static const double CHOOSY_RATE = 0.8; /* with hard skills or pins: only tours that may serve the centre */
static const double CHOOSY_STRING = 6;
static const double STRING_DISTANCE = 30; /* in visits, between two strings of one tour */
static const double SPLIT_RATE = 0.3;     /* of strings, that keep their middle */
static const double SPLIT_GROWTH = 0.97;  /* the chance that the middle is one visit longer */
static const double MAKESPAN_GROWTH = 0.7;

/* Reconnecting. A mixed fleet must also find its mix, so it opens and changes vehicles more often. */
static const double CROSS_RATE = 0.5;
static const double UNTIMED_CROSS_RATE = 0.28; /* without a clock, unless for the makespan */
static const double TAIL_RATE = 0.9;           /* of those, that look for the best tail swap */
static const double TAIL_BUDGET = 0.5; /* the most that it may cost, as a share of what the ruin saved */
static const double DIVIDE_RATE = 0.005;
static const double MIXED_DIVIDE_RATE = 0.02;
static const double REFIT_RATE = 0.12;
static const double REFIT_LOSS = 0.3; /* the most of its stops or its load that a tour may have to shed */
static const double DIVIDED_REFIT_RATE = 0.7;
static const double WIDE_REFIT_RATE = 0.5; /* of refits, whose stops are offered to all tours */
static const double CLOSE_RATE = 0.05;
static const double MOST_CLOSED = 14; /* visits */
static const double MERGE_RATE = 0.005;
static const double RANDOM_SITE_RATE = 0.05;
static const double FAR_OUT = 100;        /* the depot is so many times farther than a stop's neighbours */
static const double EMPTYING_RATE = 0.02; /* a tour is then offered to the others */
static const double SHED_GROWTH = 0.5;    /* the stops to shed next, as a share of those shed so far */
enum { LONGEST_CROSSING = 12, MOST_SHED = 24, MOST_MERGED = 16 };

/* Recreating. */
static const double DEAREST_RATE = 0.5; /* the stops that are hardest to place go first */
static const double BLINK_RATE = 0.005; /* of stops, that pass over their best edge; not on a board */
static const double WIDE_RATE = 0.05;   /* stops are offered to all tours */
static const double MIXED_WIDE_RATE = 0.06;
static const double OPENING_RATE = 0.01; /* the first stop goes to an idle vehicle */
static const double MIXED_OPENING_RATE = 0.02;
static const double LEVEL_RATE = 0.1; /* of steps that change no cost, that leave the board all the same */
static const double DEARNESS_WEIGHT = 0.1; /* of the last insertion, in a stop's running mean */
static const double MOST_DEARNESS = 20;    /* on the scale of the temperatures */
enum { MOST_BLINKS = 6 };
static const double MOST_DOUBT =
    0.7; /* the share of steps that may break a rule unseen, before insertions are confirmed */
static const double DOUBT_WEIGHT = 0.05;

/* The fewest vehicles. */
static const double EMPTYING_UNTIL = 0.5;        /* the progress at which it turns to the cost */
static const double EMPTYING_SHARE = 0.15;       /* of the run's steps, at most, in one round */
static const double MOST_EMPTYING_EFFORT = 1000; /* steps per stop, in one round */
static const double EMPTYING_HEAT = 1;
static const double EMPTYING_STOPS = 800; /* in a neighbourhood */

/* Balance. */
static const double BALANCING_PHASE = 0.35; /* of the cooling, from which its second half starts again */
static const double TARGET_RATE =
    10; /* the price of time past the target, as a multiple of the plan's cost by time */
static const double LEAST_TIGHTENING = 0.003, MOST_TIGHTENING = 0.3; /* of the longest route, in one round */

/* Subproblems of a few stops. */
enum { REHEAT_STEPS = 50 };
static const double FEW_BLINK_RATE = 0.1;
static const double RANDOM_RUIN_RATE = 0.5;
static const double RANDOM_RUIN_SHARE = 1.5; /* the most; above 1, so that it often takes all stops */
static const double SCATTER_RATE = 0.3;      /* the stops go back anywhere */
static const double SCATTER_TOUR_RATE = 0.4; /* of those stops: go to another tour than the last, */
static const double SCATTER_TRIP_RATE = 0.3; /* begin or end a trip, */
static const double SCATTER_DROP_RATE = 0.1, SCATTER_STAY_OUT_RATE = 0.3; /* or are left out */

/* The CROSS exchange heuristic. It anneals each tour: steps per stop after an exchange, and in a round
 * without one. */
enum { TOUR_EFFORT = 2, LONE_TOUR_EFFORT = 10, PERTURBATION_TRIES = 100 };
static const double TOUR_HEAT = 0.1;
