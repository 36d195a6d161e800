/* Which vehicles can replace each other. Private to lib/model. */
#pragma once

#include "model/exact.h"

/* Fills in the kinds, once the types are converted. */
void kinds_find(const Problem *problem, Exact *exact);
