/* A first plan by Clarke and Wright's savings (1964), between near stops only. */
#pragma once

#include "model/plan.h"

/* Adds routes to an empty plan. They may break rules on length, and there may be too few for all stops. */
void savings_build(const Problem *problem, Plan *plan);
