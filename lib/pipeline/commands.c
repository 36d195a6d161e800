#include "pipeline/commands.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/text.h"
#include "pipeline/parameters.h"
#include "pipeline/shipped.h"

/* A stretch of a word: plain text, or a reference to a parameter. */
typedef struct {
    const char *text;
    size_t length;
    Parameter *parameter;
} Piece;

/* False at the end of the word, and after a failure. */
static bool next_piece(Pipeline *pipeline, const char **word, Piece *piece, Error *error)
{
    const char *at = *word;
    if (!*at || error->status)
        return false;
    bool braced = at[0] == '$' && at[1] == '{';
    const char *name = at + 1 + braced;
    size_t length = *at == '$' ? parameter_name_length(name) : 0;
    if (braced && (!length || name[length] != '}'))
        return error_input(error, "'%.60s' is no reference: write ${name}, or $$ for a dollar sign", at);
    if (!length) {
        bool escaped = at[0] == '$' && at[1] == '$';
        *piece = (Piece){at, escaped ? 1 : 1 + strcspn(at + 1, "$"), NULL};
        *word += piece->length + escaped;
        return true;
    }
    *piece = (Piece){.parameter = parameter_find(pipeline, name, length)};
    *word = name + length + braced;
    return piece->parameter ||
           error_input(error, "no parameter is named '%.*s'", (int)MIN(length, 60U), name);
}

static void mark_used(Pipeline *pipeline, const char *word, Error *error)
{
    for (Piece piece; next_piece(pipeline, &word, &piece, error);)
        if (piece.parameter)
            piece.parameter->used = true;
}

static bool check_command(Pipeline *pipeline, const Command *command, Error *error)
{
    for (const char **word = command->words; *word; word++)
        mark_used(pipeline, *word, error);
    for (int i = 0; i < command->condition_count; i++) {
        mark_used(pipeline, command->conditions[i].left, error);
        mark_used(pipeline, command->conditions[i].right, error);
    }
    return !error->status || origin_blame(command->origin, error);
}

static bool check_parameter(Pipeline *pipeline, const Parameter *parameter, Error *error)
{
    const char *preset = parameter->preset;
    for (Piece piece; next_piece(pipeline, &preset, &piece, error);)
        if (piece.parameter && piece.parameter >= parameter)
            error_input(error, "the default of '%s' refers to '%s', which must come before it",
                        parameter->name, piece.parameter->name);
    mark_used(pipeline, parameter->preset, error);
    const Parameter *replaced = parameter_find(pipeline, parameter->replaces, strlen(parameter->replaces));
    if (*parameter->replaces && !parameter->built_in && (!replaced || replaced->type != PARAMETER_INPUT))
        error_input(error, "'replaces' must name an input parameter");
    return !error->status || origin_blame(parameter->origin, error);
}

bool commands_check(Pipeline *pipeline, Error *error)
{
    for (const Section *section = pipeline->sections; section < pipeline->sections + SECTION_COUNT; section++)
        for (int i = 0; i < section->count; i++)
            if (!check_command(pipeline, &section->commands[i], error))
                return false;
    mark_used(pipeline, pipeline->output, error);
    if (error->status)
        return origin_blame(pipeline->output_origin, error);
    /* Backwards, because a default may refer to the parameters before it. */
    for (int i = pipeline->parameter_count - 1; i >= 0; i--)
        if (pipeline->parameters[i].used && !check_parameter(pipeline, &pipeline->parameters[i], error))
            return false;
    return true;
}

/* Takes the `item`th value of a repeated parameter. */
static const char *expand(Pipeline *pipeline, const char *word, int item, size_t *spent, Error *error)
{
    char *text = NULL;
    int length = 0, capacity = 0;
    ++*spent;
    for (Piece piece; *spent <= MAX_PIPELINE_BYTES && next_piece(pipeline, &word, &piece, error);) {
        if (piece.parameter) {
            const TextList *values = &piece.parameter->values;
            piece.text = values->count ? values->items[MIN(item, values->count - 1)] : "";
            piece.length = strlen(piece.text);
        }
        *spent += piece.length;
        for (size_t i = 0; i < piece.length; i++)
            APPEND(text, length, capacity, piece.text[i]);
    }
    if (*spent > MAX_PIPELINE_BYTES)
        error_input(error, "the parameters make this longer than the limit of %d bytes", MAX_PIPELINE_BYTES);
    const char *copy = error->status ? "" : arena_text(&pipeline->arena, text, (size_t)length);
    free(text);
    return copy;
}

const char *text_expand(Pipeline *pipeline, const char *text, Error *error)
{
    return expand(pipeline, text, 0, &(size_t){0}, error);
}

/* Once for each value of a repeated parameter, and never for an option whose parameter is unset. */
static int times_written(Pipeline *pipeline, const char *word, Error *error)
{
    bool is_option = *word == '-';
    int times = 1;
    for (Piece piece; times && next_piece(pipeline, &word, &piece, error);)
        if (piece.parameter && (is_option || piece.parameter->repeat))
            times = piece.parameter->values.count ? MAX(times, piece.parameter->values.count) : 0;
    return times;
}

static void expand_arguments(Pipeline *pipeline, Command *command, size_t *spent, Error *error)
{
    TextList list = {0};
    for (const char **word = command->words; *word; word++) {
        int times = word == command->words ? 1 : times_written(pipeline, *word, error);
        for (int item = 0; item < times && !error->status; item++)
            PUSH(list, expand(pipeline, *word, item, spent, error));
    }
    command->arguments = ARENA_CLONE(&pipeline->arena, list.items, list.count, list.count + 1);
    free(list.items);
}

static void bound_size(Command *command, int test, double bound)
{
    bound = CLAMP(bound, -1e15, 1e15);
    if (test == IS_EQUAL || test == IS_MORE || test == IS_AT_LEAST)
        command->min_size =
            MAX(command->min_size, (int64_t)(test == IS_MORE ? floor(bound) + 1 : ceil(bound)));
    if (test == IS_EQUAL || test == IS_LESS || test == IS_AT_MOST)
        command->max_size =
            MIN(command->max_size, (int64_t)(test == IS_LESS ? ceil(bound) - 1 : floor(bound)));
}

/* A condition on the problem's size holds for now, and narrows the command's sizes. */
static bool holds(Pipeline *pipeline, Command *command, Condition condition, size_t *spent, Error *error)
{
    const char *left = expand(pipeline, condition.left, 0, spent, error);
    const char *right = expand(pipeline, condition.right, 0, spent, error);
    double a = text_number(left), b = text_number(right);
    if (condition.test == IS_SET || condition.test == IS_UNSET)
        return (*left && strcmp(left, "false") != 0) == (condition.test == IS_SET);
    bool on_size = strcmp(condition.left, PROBLEM_SIZE) == 0;
    if (!on_size && (condition.test == IS_EQUAL || condition.test == IS_UNEQUAL))
        return (a == b || strcmp(left, right) == 0) == (condition.test == IS_EQUAL);
    if (!*left || !*right)
        return false;
    if (isnan(b) || (isnan(a) && !on_size))
        return error_input(error, "the condition needs a number, not '%.60s'", isnan(b) ? right : left);
    if (on_size)
        bound_size(command, condition.test, b);
    return on_size || (a == b ? condition.test == IS_AT_MOST || condition.test == IS_AT_LEAST
                              : (a < b) == (condition.test == IS_LESS || condition.test == IS_AT_MOST));
}

static bool try_folder(Pipeline *pipeline, Command *command, const char *folder, size_t length)
{
    char path[PATH_MAX];
    struct stat status;
    int size = snprintf(path, sizeof path, "%.*s%s%s", (int)length, folder, length ? "/" : "",
                        command->arguments[0]);
    if (size < PATH_MAX && stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0)
        command->path = arena_text(&pipeline->arena, path, (size_t)size);
    return command->path != NULL;
}

static bool find_tool(Pipeline *pipeline, Command *command, Error *error)
{
    const char *name = command->arguments[0];
    char *tools = shipped_tools(&pipeline->arena),
         *beside = path_folder(&pipeline->arena, command->origin.file);
    bool bare = !strchr(name, '/');
    command->ours = bare && try_folder(pipeline, command, tools, strlen(tools));
    if (!command->ours && !try_folder(pipeline, command, beside, *name == '/' ? 0 : strlen(beside))) {
        const char *folders = bare ? getenv("PATH") : NULL;
        while (folders && !try_folder(pipeline, command, folders, strcspn(folders, ":")))
            folders = strchr(folders, ':') ? strchr(folders, ':') + 1 : NULL;
    }
    return command->path ||
           error_input(error, "no executable '%.200s' is beside vrp-run, beside this file or on PATH", name);
}

static bool resolve(Pipeline *pipeline, Command *command, Error *error)
{
    size_t spent = 0;
    bool wanted = true;
    command->max_size = INT64_MAX;
    for (int i = 0; wanted && i < command->condition_count; i++)
        wanted = holds(pipeline, command, command->conditions[i], &spent, error);
    if (wanted)
        expand_arguments(pipeline, command, &spent, error);
    if (wanted && !error->status)
        find_tool(pipeline, command, error);
    return !error->status || origin_blame(command->origin, error);
}

bool commands_resolve(Pipeline *pipeline, Error *error)
{
    if (pipeline->keep || !pipeline->sections[SECTION_LOOP].count)
        pipeline->sections[SECTION_GUARD].count = 0; /* there is no best plan to protect */
    for (Section *section = pipeline->sections; section < pipeline->sections + SECTION_COUNT; section++)
        for (int i = 0; i < section->count; i++)
            if (!resolve(pipeline, &section->commands[i], error))
                return false;
    pipeline->output = text_expand(pipeline, pipeline->output, error);
    return !error->status || origin_blame(pipeline->output_origin, error);
}

void lineup_add(Lineup *lineup, const Pipeline *pipeline, SectionKind kind, int64_t size)
{
    int before = lineup->count;
    const Section *section = &pipeline->sections[kind];
    for (int i = 0; i < section->count; i++) {
        Command *command = &section->commands[i];
        if (command->path && (size == ANY_SIZE || (size >= command->min_size && size <= command->max_size)))
            lineup->commands[lineup->count++] = command;
    }
    bool doubtful = false;
    for (int i = before; i < lineup->count; i++)
        doubtful |= kind == SECTION_LOOP || (kind == SECTION_START && !lineup->commands[i]->ours);
    const Section *guard = &pipeline->sections[SECTION_GUARD];
    if (doubtful && guard->count && guard->commands->path &&
        strcmp(lineup->commands[lineup->count - 1]->path, guard->commands->path) != 0)
        lineup->commands[lineup->count++] = guard->commands;
}

static void put_quoted(FILE *out, const char *word)
{
    static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
    const char *quote = *word && !word[strspn(word, PLAIN)] ? "" : "'";
    fputs(quote, out);
    for (; *word; word++)
        if (*word == '\'')
            fputs("'\\''", out);
        else
            fputc(*word, out);
    fputs(quote, out);
}

static void put_command(FILE *out, const Command *command)
{
    put_quoted(out, command->ours ? command->arguments[0] : command->path);
    for (const char **argument = command->arguments + 1; *argument; argument++) {
        fputc(' ', out);
        put_quoted(out, *argument);
    }
}

char *commands_as_shell(const Pipeline *pipeline, int64_t size)
{
    Lineup lineup = {0};
    lineup_add(&lineup, pipeline, SECTION_START, size);
    lineup_add(&lineup, pipeline, SECTION_LOOP, size);
    lineup_add(&lineup, pipeline, SECTION_FINISH, size);
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    for (int i = 0; i < lineup.count; i++) {
        const Command *command = lineup.commands[i];
        fputs(i ? "    " : "", out);
        put_command(out, command);
        if (i + 1 < lineup.count) {
            fputs(" |", out);
        } else if (*pipeline->output && strcmp(pipeline->output, "-") != 0) {
            fputs(" > ", out);
            put_quoted(out, pipeline->output);
        }
        if (size == ANY_SIZE && command->min_size > 0)
            fprintf(out, " # only from size %lld", (long long)command->min_size);
        if (size == ANY_SIZE && command->max_size < INT64_MAX)
            fprintf(out, " # only up to size %lld", (long long)command->max_size);
        fputc('\n', out);
    }
    fclose(out);
    return text;
}
