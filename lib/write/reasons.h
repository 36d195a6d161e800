/* Why a stop is left out, and what a broken rule is about. */
#pragma once

#include "write/report.h"

/* Sets the rule and the reason of each omission. The work is bounded: linear in the size of the problem. */
void reasons_find(Report *report, const Plan *plan);

/* Such as "window: A17 would be reached 12 min late". With `would` false, in the present tense. */
const char *report_breach(Arena *arena, const Problem *problem, int vehicle, Rule rule, Breach breach,
                          bool would);
