/* The end of each round: from a plan and its patches to the next plan. */
#pragma once

#include "stream/stage.h"

/* Runs the stage to the end of its input. With `improving`, no round keeps a patch that makes the plan worse.
 * A false patch is named on stderr and left out; a plan that breaks a hard rule is an error. */
void patch_stage_run(Stage *stage, bool improving);
