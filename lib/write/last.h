/* Reading a stream for its results. */
#pragma once

#include "stream/stage.h"
#include "write/report.h"

/* Calls `use` with a report on the last plan of each problem, until the stage's input ends or fails.
 * A stream without a problem, and a problem without a plan, are bad input. */
void report_last_plans(Stage *stage, void (*use)(const Report *report, void *context), void *context);
