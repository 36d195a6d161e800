/* The inner loop of the search: the cheapest edge for one stop, a vector of edges at a time. */
#pragma once

#include "search/insert/board.h"

/* Edges of one trip on which the stop's load fits. */
typedef struct {
    const Tour *tour;
    int first, end;
    int trip_start;  /* the position from which the trip leaves */
    float surcharge; /* whichever edge it takes */
    float budget;    /* an edge that costs more, beside the surcharge, may be passed over */
    bool crowded;    /* for a pair: its load does not fit on all of them */
} Offer;

typedef struct {
    float cost;              /* what it adds to the tour's `linear`; INFINITY if no edge is legal */
    int offer, edge, second; /* the last is that of a pair's delivery */
} BestEdge;

/* One register holds it. A wider answer goes through memory, which makes a step 4% slower. */
typedef struct {
    float cost; /* rounded down, in its fifth digit */
    int slot;
} BestSlot;

/* Of equal edges each scan returns the first, so every instruction set gives the same answer. */
typedef struct {
    /* Lateness further down the tour is estimated; the rest is exact. */
    BestEdge (*tours)(const Subproblem *sub, int stop, const Offer *offers, int count);
    /* The same for a pickup with its delivery. A limit is looked at only if it is on what the van pays for.
     */
    BestEdge (*pairs)(const Subproblem *sub, int pickup, const Offer *offers, int count);
    BestSlot (*board)(const Subproblem *sub, int stop, const Board *board);
} Scans;

/* The widest that the processor has. CROSSTOWN_LANES in the environment caps the width: 4, 8 or 16. */
Scans scan_choose(void);

extern const Scans SCANS_8, SCANS_16;
