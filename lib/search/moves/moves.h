/* The parts of one step of the search. */
#pragma once

#include "search/insert/state.h"

/* Cuts strings of visits out of the tours near a random stop (Christiaens and Vanden Berghe 2020), and
 * removes the unassigned stops around it. */
void ruin(State *state);
void ruin_at_random(State *state); /* removes any of the stops, or all; for a few stops only */

/* The mean cost of the legs to a stop's nearest neighbours: the scale of the temperature. */
double ruin_scale(State *state);

/* Now and then joins the ruined tours up in another way: a CROSS exchange from two gaps, a reversal, or
 * another vehicle. False if that leaves a tour broken. */
bool reconnect(State *state);

/* Removes all of the tour's free stops. */
void dissolve(State *state, int index);

/* Gives each reload of the touched tours the site that is most on its way, where that is cheaper; or
 * `at_random` any that is legal. */
void choose_sites(State *state, bool at_random);

/* Puts each removed stop where it costs least. Gives up, with false, once the step is sure to lose importance
 * or to cost more than `allowance`. */
bool recreate(State *state, double allowance);

/* Whether the step, as far as it has got, would be refused. */
bool is_lost(const State *state, double allowance);

/* As recreate, without any gamble, for any number of stops. */
void recreate_plainly(State *state);

/* Puts the removed stops anywhere, whatever it breaks. It reaches the plans that no greedy order leads to. */
void scatter(State *state);

/* Puts an unassigned stop into the tour together with those on the quickest ways to and from it, whatever
 * that breaks. False if there is no such way. */
bool insert_chain(State *state, int stop, int index);
