/* From a pipeline's words to the commands that run: parameters, conditions and the search for tools. */
#pragma once

#include "pipeline/pipeline.h"

/* Whether every parameter that is referred to exists. Marks those as used. */
bool commands_check(Pipeline *pipeline, Error *error);

/* The text with its references replaced; "" after a failure. A value is never expanded again. */
const char *text_expand(Pipeline *pipeline, const char *text, Error *error);

/* Needs the parameters' values. */
bool commands_resolve(Pipeline *pipeline, Error *error);

/* Commands that run together, each one's stdout being the next one's stdin. Starts zeroed. */
typedef struct {
    Command *commands[3 * MAX_COMMANDS + 2];
    int count;
} Lineup;

enum { ANY_SIZE = -1 };

/* Appends the commands of a section that apply to a problem of this size. A loop gets the guard, and so
 * does a start with a foreign stage. */
void lineup_add(Lineup *lineup, const Pipeline *pipeline, SectionKind kind, int64_t size);

/* The shell pipe that does one round. The caller frees it. */
char *commands_as_shell(const Pipeline *pipeline, int64_t size);
