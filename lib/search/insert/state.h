/* The tours of a subproblem while one step changes them. Each tour has two buffers, so undoing a step
 * only swaps pointers. */
#pragma once

#include "base/numbers.h"
#include "base/random.h"
#include "search/insert/scan.h"

/* Where a string was cut out. */
typedef struct {
    int tour, edge;
} Gap;

enum { MAX_GAPS = 32, SEAT_BITS = 20, NO_SEAT = -(1 << SEAT_BITS) };

/* Which stop is put back first: by load, by distance from the depot, or by window. */
typedef enum { LARGEST, FARTHEST, NEAREST, NARROWEST, EARLIEST, LATEST, ORDER_COUNT } Order;

typedef struct {
    const Subproblem *sub;
    Random random;
    Scans scans;
    Board *board; /* NULL if the rules do not allow one */
    Tour **tours; /* one for each van */
    Tour **twins; /* the other buffers: for a touched tour, what it was before the step */
    Tour *trial;
    Pricer *pricer;
    Visit *visits; /* scratch, for the longest possible route */
    bool careful; /* route_price confirms each insertion, since the scans' choices have often broken a rule */
    bool emptying; /* it looks for any way to serve the unassigned stops without another vehicle */
    Load *rooms;   /* each tour's `room` */

    /* As before the step. */
    int32_t *seats;    /* per stop, its tour and its position in one number; or NO_SEAT */
    int32_t *times;    /* per stop, when it was last served */
    float time_weight; /* of those in choosing a ruin, against lengths; 0 without windows */
    int32_t *hidden; /* per stop, INT32_MAX if another request of its group is served; NULL without groups */
    int *unassigned, unassigned_count; /* the requests that are left out, though they have an importance */
    double scale;                      /* see ruin_scale */
    bool far_out;     /* a route costs far more than its stops do, so cheap steps would never empty one */
    bool has_bars;    /* some van may not serve some stop */
    double mean_tour; /* of free stops */

    /* The step. */
    int *touched, touched_count;
    bool *is_touched, *is_removed;
    int *removed, removed_count; /* the requests that are taken out, to be put back */

    Gap gaps[MAX_GAPS];
    int gap_count;
    double change;             /* in cost, not counting the removed stops */
    int64_t importance_change; /* likewise */
    float budget;              /* an insertion that costs more is of no use */
    bool wide;                 /* the removed stops are offered to all tours */
    int broken_count;          /* of touched tours */

    /* Per stop: a further price for leaving it out, which only guides the search. Where the stop has an
     * importance, it grows with every failure. */
    double *pressures, pressure_step, pressure_change;

    float *dearness;              /* per stop, a running mean of what it cost to put back */
    int32_t *orders[ORDER_COUNT]; /* per stop, keys to sort the removed ones by */
    int32_t *keys, *buffer; /* scratch; the buffer has room for all nodes of all tours, or a number a tour */
    Offer *offers;
} State;

State state_new(const Subproblem *sub, uint64_t seed);
void state_free(State *state); /* what is not in the arena */

/* Between steps: gives a tour these nodes. After the last such call, state_locate must follow. */
void state_set_tour(State *state, int tour, const int32_t *nodes, int count);
void state_locate(State *state);

/* The true price of some nodes on a van. */
Price state_price(State *state, int van, const int32_t *nodes, int count);

static inline int state_tour_of(const State *state, int stop)
{
    return state->seats[stop] >> SEAT_BITS;
}

static inline int state_position_of(const State *state, int stop)
{
    return state->seats[stop] & ((1 << SEAT_BITS) - 1);
}

/* The request of the stop's group that is served or, if none is, the stop. */
static inline int state_served_option(const State *state, int stop)
{
    int own = node_request(state->sub, stop), option = own;
    while (state_tour_of(state, option) == NONE && (option = node_next_option(state->sub, option)) != own)
        continue;
    return option == own ? stop : option;
}

/* Whether the stop stands for a request, or a group, that is on no tour. */
static inline bool state_is_left_out(const State *state, int stop)
{
    return state_tour_of(state, stop) == NONE && node_request(state->sub, stop) == stop &&
           node_next_option(state->sub, stop) <= stop && !(state->hidden && state->hidden[stop]);
}

/* Edits go between these two. With `copy` the tour is as it was; otherwise its nodes are to be written. */
static inline Tour *state_edit(State *state, int tour, bool copy)
{
    state->change -= state->tours[tour]->cost;
    if (state->is_touched[tour]) {
        state->broken_count -= state->tours[tour]->broken;
        return state->tours[tour];
    }
    state->is_touched[tour] = true;
    state->touched[state->touched_count++] = tour;
    SWAP(state->tours[tour], state->twins[tour]);
    if (copy)
        tour_copy(state->sub, state->tours[tour], state->twins[tour]);
    return state->tours[tour];
}

static inline void state_edited(State *state, int tour)
{
    state->change += state->tours[tour]->cost;
    state->broken_count += state->tours[tour]->broken;
    state->rooms[tour] = state->tours[tour]->room;
}

/* Ends an edit that rewrote the tour's nodes. */
static inline void state_refresh(State *state, int tour)
{
    tour_refresh(state->sub, state->tours[tour]);
    state_edited(state, tour);
}

/* Adds the stop's request to the removed ones, unless it is there. It is unassigned, with all of its group,
 * or about to be cut out. */
void state_remove(State *state, int stop);
/* Charges for a removed stop that stays out. */
void state_leave_out(State *state, int stop);

/* End the step. */
void state_keep(State *state);
void state_undo(State *state);

/* A key that sorts by `value`, to three digits, and then names the stop. */
enum { KEY_STOP = MAX_SUBPROBLEM_STOPS - 1 };
static inline int32_t state_key(float value, int stop)
{
    int32_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return ((bits ^ ((bits >> 31) & INT32_MAX)) & ~KEY_STOP) | stop;
}

static inline bool state_chance(State *state, double rate)
{
    return (uint32_t)random_next(&state->random) < (uint32_t)(rate * UINT32_MAX);
}

static inline bool state_coin(State *state)
{
    return state_chance(state, 0.5);
}
