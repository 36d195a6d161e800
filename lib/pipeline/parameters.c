#include "pipeline/parameters.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/parallel.h"
#include "base/text.h"
#include "pipeline/commands.h"
#include "pipeline/shipped.h"

size_t parameter_name_length(const char *text)
{
    return *text >= 'a' && *text <= 'z' ? strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-_") : 0;
}

Parameter *parameter_find(Pipeline *pipeline, const char *name, size_t length)
{
    for (int i = 0; i < pipeline->parameter_count; i++)
        if (strncmp(pipeline->parameters[i].name, name, length) == 0 && !pipeline->parameters[i].name[length])
            return &pipeline->parameters[i];
    return NULL;
}

Parameter *parameter_declare(Pipeline *pipeline, const char *name)
{
    Parameter *parameter = parameter_find(pipeline, name, strlen(name));
    if (!parameter && pipeline->parameter_count < MAX_PARAMETERS) {
        parameter = &pipeline->parameters[pipeline->parameter_count++];
        *parameter = (Parameter){
            .name = name, .help = "", .preset = "", .replaces = "", .low = INT_MIN, .high = INT_MAX};
    }
    return parameter;
}

static void add_value(Pipeline *pipeline, Parameter *parameter, const char *value)
{
    if (*value)
        PUSH(parameter->values, arena_string(&pipeline->arena, value));
}

static void add_number(Pipeline *pipeline, Parameter *parameter, double number)
{
    add_value(pipeline, parameter, text_format(&pipeline->arena, "%.15g", number));
}

void parameters_declare_constants(Pipeline *pipeline)
{
    Parameter *cores = parameter_declare(pipeline, "cores"), *models = parameter_declare(pipeline, "models");
    cores->constant = models->constant = true;
    add_number(pipeline, cores, parallel_cores());
    add_value(pipeline, models, shipped_path(&pipeline->arena, "models"));
}

bool parameter_is_text(const Parameter *parameter)
{
    return !parameter->choices && (parameter->type == PARAMETER_TEXT || parameter->type >= PARAMETER_INPUT);
}

/* Where options_parse leaves a value that it has checked. */
typedef struct {
    bool flag;
    int integer;
    double number;
    const char *text;
} Slot;

static const char *help_of(Pipeline *pipeline, const Parameter *parameter)
{
    if (!*parameter->preset || strchr(parameter->preset, '$'))
        return parameter->help;
    return text_format(&pipeline->arena, "%s (default: %s)", parameter->help, parameter->preset);
}

static Option option_of(Pipeline *pipeline, Parameter *parameter, Slot *slot)
{
    static const char *const PLACEHOLDERS[] = {"TEXT", NULL, "N", "X", "FILE", "FILE"};
    *slot = (Slot){strcmp(parameter->preset, "true") == 0, INT_MIN, NAN, ""};
    Option option = {.name = parameter->name,
                     .value = parameter->placeholder ? parameter->placeholder : PLACEHOLDERS[parameter->type],
                     .help = help_of(pipeline, parameter),
                     .low = parameter->low,
                     .high = parameter->high,
                     .choices = parameter->choices};
    if (parameter->choices || parameter->type == PARAMETER_INTEGER)
        option.integer = &slot->integer;
    else if (parameter->type == PARAMETER_NUMBER)
        option.number = &slot->number;
    else if (parameter->type == PARAMETER_FLAG)
        option.flag = &slot->flag;
    else if (parameter->repeat)
        option.list = &parameter->values;
    else
        option.text = &slot->text;
    return option;
}

static void take_slot(Pipeline *pipeline, Parameter *parameter, const Slot *slot)
{
    if (slot->integer != INT_MIN && parameter->choices)
        add_value(pipeline, parameter, parameter->choices[slot->integer]);
    else if (slot->integer != INT_MIN || !isnan(slot->number))
        add_number(pipeline, parameter, isnan(slot->number) ? slot->integer : slot->number);
    else if (parameter->type == PARAMETER_FLAG && (slot->flag || *parameter->preset))
        add_value(pipeline, parameter, slot->flag ? "true" : "false");
    else
        add_value(pipeline, parameter, slot->text);
}

/* So that help and messages speak of `vrp-run solve`, whose options these are. */
static int parse_as_subcommand(const Usage *usage, int argc, char **argv)
{
    char *tool = program_invocation_short_name, command[PATH_MAX];
    snprintf(command, sizeof command, "%s %s", tool, argv[0]);
    program_invocation_short_name = command;
    int first_operand = options_parse(usage, argc, argv);
    program_invocation_short_name = tool;
    return first_operand;
}

bool parameters_bind(Pipeline *pipeline, int argc, char **argv, Error *error)
{
    Option options[MAX_PARAMETERS + 1] = {0};
    Slot slots[MAX_PARAMETERS];
    Parameter *listed[MAX_PARAMETERS], *operand = NULL;
    int count = 0;
    for (int i = 0; i < pipeline->parameter_count; i++) {
        Parameter *parameter = &pipeline->parameters[i];
        if (parameter->used && strcmp(parameter->name, "input") == 0) {
            operand = parameter;
        } else if (parameter->used && !parameter->constant) {
            options[count] = option_of(pipeline, parameter, &slots[count]);
            listed[count++] = parameter;
        }
    }
    const char *operands = operand && operand->repeat ? "INPUT..." : "INPUT";
    Usage usage = {.operands = operand ? operands : NULL,
                   .min_operands = operand && operand->required,
                   .max_operands = operand && operand->repeat ? INT_MAX : operand != NULL,
                   .about = pipeline->about,
                   .options = options};
    for (int i = parse_as_subcommand(&usage, argc - 1, argv + 1) + 1; operand && i < argc; i++)
        add_value(pipeline, operand, argv[i]);
    for (int i = 0; i < count; i++)
        take_slot(pipeline, listed[i], &slots[i]);
    return parameters_complete(pipeline, error);
}

bool parameters_complete(Pipeline *pipeline, Error *error)
{
    for (int i = 0; i < pipeline->parameter_count; i++) {
        Parameter *parameter = &pipeline->parameters[i];
        if (!parameter->used || parameter->values.count)
            continue;
        add_value(pipeline, parameter, text_expand(pipeline, parameter->preset, error));
        if (error->status)
            return origin_blame(parameter->origin, error);
        if (parameter->required && !parameter->values.count)
            return error_input(error, "this pipeline needs --%s", parameter->name);
    }
    return true;
}

const char *parameter_text(Pipeline *pipeline, const char *name)
{
    const Parameter *parameter = parameter_find(pipeline, name, strlen(name));
    return parameter && parameter->values.count ? parameter->values.items[0] : "";
}

double parameter_number(Pipeline *pipeline, const char *name, double otherwise)
{
    const char *text = parameter_text(pipeline, name);
    return *text ? strtod(text, NULL) : otherwise;
}

bool parameter_flag(Pipeline *pipeline, const char *name)
{
    return strcmp(parameter_text(pipeline, name), "true") == 0;
}

/* Unlike file_same, it also knows two spellings of a file that is yet to be written. */
static bool same_destination(const char *path, const char *other)
{
    if (access(path, F_OK) == 0)
        return file_same(path, other);
    Arena arena = {0};
    struct stat a, b;
    bool same = text_is(basename(path), basename(other)) && stat(path_folder(&arena, path), &a) == 0 &&
                stat(path_folder(&arena, other), &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
    arena_free(&arena);
    return same;
}

static bool check_pair(const Parameter *one, const char *path, const Parameter *other, const char *other_path,
                       Error *error)
{
    bool standard = strcmp(path, "-") == 0, other_standard = strcmp(other_path, "-") == 0;
    if (standard && other_standard && one->type == other->type)
        return error_input(error, "%s and %s cannot both be '-'", other->name, one->name);
    if (other_standard && other->type == PARAMETER_INPUT)
        other_path = "/dev/stdin";
    if (standard || one->type != PARAMETER_OUTPUT || strcmp(one->replaces, other->name) == 0 ||
        !same_destination(path, other_path))
        return true;
    return error_input(error, "--%s %s would overwrite the %s file", one->name, path, other->name);
}

static bool check_path(Pipeline *pipeline, const Parameter *parameter, int item, Error *error)
{
    const char *path = parameter->values.items[item];
    if (parameter->type == PARAMETER_INPUT && strcmp(path, "-") == 0 && isatty(STDIN_FILENO))
        return error_input(error, "'-' reads a pipe or a file, not a terminal");
    if (parameter->type == PARAMETER_INPUT && strcmp(path, "-") != 0 && access(path, R_OK) != 0)
        return error_input(error, "%s: %s", path, strerror(errno));
    check_pair(parameter, path, &(Parameter){.name = "pipeline"}, pipeline->path, error);
    for (int i = 0; i < pipeline->parameter_count; i++) {
        const Parameter *other = &pipeline->parameters[i];
        for (int j = 0; other->type >= PARAMETER_INPUT && j < other->values.count; j++)
            if (other != parameter || j != item)
                check_pair(parameter, path, other, other->values.items[j], error);
    }
    return !error->status;
}

bool parameters_check_paths(Pipeline *pipeline, Error *error)
{
    for (int i = 0; i < pipeline->parameter_count; i++) {
        const Parameter *parameter = &pipeline->parameters[i];
        for (int item = 0; parameter->type >= PARAMETER_INPUT && item < parameter->values.count; item++)
            if (!check_path(pipeline, parameter, item, error))
                return false;
    }
    return true;
}
