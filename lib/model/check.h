/* Private to lib/model. */
#pragma once

#include "model/problem.h"

/* Every index and range. Failures are bad input. */
bool problem_check(const Problem *problem, Error *error);
