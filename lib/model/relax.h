/* Making a route legal by changing the rules, for one that has already been driven. */
#pragma once

#include "model/route.h"

/* Loosens each hard rule that the evaluation breaks, just enough for that route; an unreachable leg stays so.
 * The vehicle must have a type of its own. The problem has to be finished again afterwards. */
void relax_rules(Problem *problem, int vehicle, const Evaluation *evaluation);
