/* A plan's parts in words, for the outputs that people read. The results are constants or in the arena, and
 * may hold users' text. */
#pragma once

#include "model/words.h"
#include "write/report.h"

/* What is counted as served or unplanned: an "order" if some have a pickup, and so two stops; else a "stop".
 */
const char *phrase_order(const Problem *problem);
Word phrase_unplanned(const Report *report); /* "2 stops unplanned" */
/* The stop's id, and the others of its group: "a or b". */
const char *phrase_options(Arena *arena, const Problem *problem, int stop);

/* A sentence, without its full stop, on how the plan does by an objective other than cost; else "". */
const char *phrase_aim(Arena *arena, const Report *report);

/* For a route's step that is no stop: "Leave the depot", "Unload at tip", "Break of 30 min on the way". */
const char *phrase_step(Arena *arena, const Problem *problem, const Step *step);
