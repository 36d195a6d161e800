/* Running a pipeline: start, the loop for each problem, finish. */
#pragma once

#include "pipeline/pipeline.h"

/* Needs a resolved pipeline. `began` is clock_seconds() at the start of the command. Reports what went wrong
 * and returns the exit status. It takes over the process's signals for good. */
int pipeline_run(Pipeline *pipeline, double began);
