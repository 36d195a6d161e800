/* The plan that a run starts from: --start and --now. See docs/replanning.md. */
#pragma once

#include "read/itinerary.h"

/* Replaces *plan with one of sound shape, which may break rules, and sets the problem up for re-planning. */
bool start_from(const Itinerary *itinerary, Problem *problem, Plan *plan, Error *error);

/* Freezes what the itinerary has begun by `now`, heeding its marks and those of the stops' `status` column.
 * Uses up the itinerary's calls. */
bool start_freeze(Itinerary *itinerary, double now, Problem *problem, Plan *plan, Error *error);

/* All of that, as the options ask, for a finished problem, which stays finished. `planned` says that *plan
 * came with the problem. */
bool start_apply(const ImportOptions *options, Problem *problem, Plan *plan, bool planned, Error *error);
