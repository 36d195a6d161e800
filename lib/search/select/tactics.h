/* Choosing a run's Tactic, once its first rounds have shown how many steps it has time for. */
#pragma once

#include "model/plan.h"

enum { TACTIC_ROUND = 2, MAX_TACTICS = 8 };

/* The simple rule for a tactic's heat. */
double tactics_heat(const Problem *problem, const Plan *plan);

/* Fills in the tactic of a simple rule and, after it, others for a ranker to compare with it. Returns their
 * number. `steps` is the forecast for the whole run. */
int tactics_list(const Problem *problem, const Plan *plan, double steps, int workers, Tactic *tactics);
