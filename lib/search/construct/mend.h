/* Making any plan of sound shape one that keeps the rules. */
#pragma once

#include "model/plan.h"

/* Each route starts with what its vehicle has begun, and keeps the requests that still fit, in their order.
 */
void mend(const Problem *problem, Plan *plan);
