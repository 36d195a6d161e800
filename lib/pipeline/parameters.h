/* A pipeline's parameters: from the command line to their values. */
#pragma once

#include "pipeline/pipeline.h"

/* The length of the parameter name that the text starts with. */
size_t parameter_name_length(const char *text);

/* The parameter of that name; a new one if there is none, or NULL if there is no room for it. */
Parameter *parameter_declare(Pipeline *pipeline, const char *name);
void parameters_declare_constants(Pipeline *pipeline); /* $cores and $models */

Parameter *parameter_find(Pipeline *pipeline, const char *name, size_t length); /* or NULL */
bool parameter_is_text(const Parameter *parameter);                             /* any text or path */

/* Parses `vrp-run PIPELINE [INPUT] [OPTION]...`. Like options_parse, exits after --help and a mistake. */
bool parameters_bind(Pipeline *pipeline, int argc, char **argv, Error *error);
/* Gives each parameter that has no value its default. */
bool parameters_complete(Pipeline *pipeline, Error *error);

/* A bound parameter's first value. One that is unset gives "", `otherwise` and false. */
const char *parameter_text(Pipeline *pipeline, const char *name);
double parameter_number(Pipeline *pipeline, const char *name, double otherwise);
bool parameter_flag(Pipeline *pipeline, const char *name);

/* Whether the inputs can be read, and no output is an input or another output. */
bool parameters_check_paths(Pipeline *pipeline, Error *error);
