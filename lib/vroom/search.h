/* Running the pipeline `vroom` from inside a program that has the problem in memory. */
#pragma once

#include "model/plan.h"

/* Replaces the plan, from which the search starts unless it is empty, with the best that is found within
 * `seconds` of `began` or, for INFINITY, in the usual time. An interrupt only ends the search early. */
bool search_records(const Problem *problem, Plan *plan, double began, double seconds, int workers,
                    Error *error);
