/* Running the pipeline `vroom` from inside a program that has the problem in memory. */
#pragma once

#include "model/plan.h"

/* What a search takes when it is given no time. */
double search_usual_seconds(const Problem *problem);

/* Replaces the plan, from which the search starts unless it is empty, with the best that is found within
 * `seconds` of `began`. An interrupt only ends the search early. */
bool search_records(const Problem *problem, Plan *plan, double began, double seconds, int workers,
                    Error *error);
