/* From YAML to a Pipeline. */
#include "pipeline/pipeline.h"

#include <glob.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "pipeline/commands.h"
#include "pipeline/document.h"
#include "pipeline/parameters.h"
#include "pipeline/shipped.h"

enum { MAX_EXTENSIONS = 8, MAX_CONDITIONS = 16 };

/* In the order of a Test. */
static const char *const TEST_NAMES[] = {"==", "!=", "<", "<=", ">", ">=", NULL};

/* What every pipeline extends. */
static const char BASE[] =
    "version: 1\n"
    "guard: [[vc-eval]]\n"
    "parameters:\n"
    "  time: {type: number, min: 0, max: 1e8, value: SECONDS,\n"
    "         help: 'limit for the whole command (default: grows with the problem)'}\n"
    "  rounds: {type: integer, min: 0, max: 1e9, help: 'stop after this many rounds, with the same plan every time'}\n"
    "  checkpoint: {type: output, replaces: start, help: 'save the best plan as the run goes, for --start'}\n"
    "  trace: {type: output, help: log the cost after each round as CSV}\n"
    "  replay: {type: input, help: 'repeat a timed run from its trace or its JSON output'}\n"
    "  patience: {type: number, min: 0.1, max: 1e8, default: 60, value: SECONDS,\n"
    "             help: give up on a stage that holds up a round for this long}\n"
    "  profile: {type: flag, help: show each stage's share of the time}\n"
    "  quiet: {type: flag, help: 'no progress line and no summary'}\n"
    "  dry-run: {type: flag, help: print the shell pipe for one round and run nothing}\n";

static bool read_file(Pipeline *pipeline, const char *path, const char *bytes, size_t size, int depth,
                      Error *error);

/* A bare word is a shipped pipeline's name. Anything else is a path, from `folder` if that is given. */
static const char *locate(Pipeline *pipeline, const char *name, const char *folder, Error *error)
{
    if (strpbrk(name, "./"))
        return folder && *name != '/' ? text_format(&pipeline->arena, "%s/%s", folder, name) : name;
    const char *path =
        shipped_path(&pipeline->arena, text_format(&pipeline->arena, "pipelines/%s.yaml", name));
    if (access(path, F_OK) != 0)
        error_input(error, "no shipped pipeline is named '%.60s'; vrp-run alone lists them", name);
    return path;
}

static void check_preset(Document *document, Node node, const Parameter *parameter)
{
    if (!*parameter->preset || strchr(parameter->preset, '$'))
        return;
    if (parameter->choices) {
        node_choice(document, node, "the default", parameter->choices);
    } else if (parameter->type == PARAMETER_FLAG) {
        node_flag(document, node, "the default");
    } else if (parameter->type == PARAMETER_INTEGER || parameter->type == PARAMETER_NUMBER) {
        double number = node_number(document, node, "the default");
        if (number < parameter->low || number > parameter->high)
            node_invalid(document, node, "the default is outside min and max");
        if (parameter->type == PARAMETER_INTEGER && number != floor(number))
            node_invalid(document, node, "the default must be a whole number");
    }
}

/* Changes only what the node names, so that a file can amend a parameter that it inherits. */
static void read_parameter(Document *document, Node node, Parameter *parameter)
{
    static const char *const KEYS[] = {"help", "default", "type",     "value",    "choices", "min",
                                       "max",  "repeat",  "required", "replaces", NULL};
    static const char *const TYPES[] = {"text", "flag", "integer", "number", "input", "output", NULL};
    Node preset = node, field = NULL;
    if (node && node->type != YAML_SCALAR_NODE) {
        node_map(document, node, "a parameter", KEYS);
        preset = node_get(document, node, "default");
    }
    if ((field = node_get(document, node, "help")))
        parameter->help = node_text(document, field, "help");
    if ((field = node_get(document, node, "value")))
        parameter->placeholder = node_text(document, field, "value");
    if ((field = node_get(document, node, "replaces")))
        parameter->replaces = node_text(document, field, "replaces");
    if ((field = node_get(document, node, "type"))) {
        int type = node_choice(document, field, "the type", TYPES);
        if (parameter->built_in && type != parameter->type)
            node_invalid(document, field, "the type of '%s' is fixed: %s", parameter->name,
                         TYPES[parameter->type]);
        parameter->type = type;
    }
    if ((field = node_get(document, node, "choices")))
        parameter->choices = node_texts(document, field, "choices");
    if ((field = node_get(document, node, "min")))
        parameter->low = node_number(document, field, "min");
    if ((field = node_get(document, node, "max")))
        parameter->high = node_number(document, field, "max");
    if ((field = node_get(document, node, "repeat")))
        parameter->repeat = node_flag(document, field, "repeat");
    if ((field = node_get(document, node, "required")))
        parameter->required = node_flag(document, field, "required");
    if (parameter->low >= parameter->high ||
        (parameter->type == PARAMETER_INTEGER && (parameter->low < INT_MIN || parameter->high > INT_MAX)))
        node_invalid(document, node, "min must be below max, and an integer's within 32 bits");
    if (parameter->repeat && !parameter_is_text(parameter))
        node_invalid(document, node, "only a text or a path can be repeated");
    if (preset) {
        parameter->preset = node_text(document, preset, "the default");
        check_preset(document, preset, parameter);
    }
}

static void read_parameters(Document *document, Node map, Pipeline *pipeline)
{
    int count = node_map(document, map, "parameters", NULL);
    for (int i = 0; i < count && !document->error->status; i++) {
        Node key = node_key(document, map, i);
        const char *name = node_text(document, key, "a name");
        Parameter *parameter = parameter_declare(pipeline, name);
        if (!*name || parameter_name_length(name) != strlen(name))
            node_invalid(document, key, "'%.60s' is no name: use small letters, digits and dashes", name);
        else if (!parameter)
            node_invalid(document, key, "more parameters than the limit of %d", MAX_PARAMETERS);
        else if (parameter->constant || strcmp(name, "help") == 0 || strcmp(name, "version") == 0)
            node_invalid(document, key, "the name '%s' is reserved", name);
        else {
            parameter->origin = node_origin(document, key);
            read_parameter(document, node_get(document, map, name), parameter);
        }
    }
}

static Condition read_condition(Document *document, Node node, SectionKind section)
{
    const char *text = node_text(document, node, "a condition"), *words[4] = {0};
    char *copy = arena_string(document->arena, text), *rest = NULL;
    int count = 0;
    while (count < COUNT_OF(words) && (words[count] = strtok_r(count ? NULL : copy, " \t\n", &rest)))
        count++;
    Condition condition = {"", "", -1};
    if (count == 1)
        condition = (Condition){words[0], "", IS_SET};
    else if (count == 2 && strcmp(words[0], "not") == 0)
        condition = (Condition){words[1], "", IS_UNSET};
    else if (count == 3)
        condition = (Condition){words[0], words[2], text_index(TEST_NAMES, words[1])};
    bool on_size = strcmp(condition.left, PROBLEM_SIZE) == 0;
    if (condition.test < 0 || (on_size ? condition.test >= IS_SET : *condition.left != '$'))
        node_invalid(document, node,
                     "a condition reads like '$flag', 'not $flag', '$name == word' or '%s > 200'",
                     PROBLEM_SIZE);
    if (on_size && (section != SECTION_LOOP || condition.test == IS_UNEQUAL))
        node_invalid(document, node, "%s can only be bounded, and only in the loop", PROBLEM_SIZE);
    return condition;
}

static Command read_command(Document *document, Node node, SectionKind section)
{
    Command command = {.origin = node_origin(document, node)};
    Node run = node, when = NULL;
    if (node->type == YAML_MAPPING_NODE) {
        node_map(document, node, "a stage", (const char *const[]){"run", "when", NULL});
        run = node_get(document, node, "run");
        when = node_get(document, node, "when");
    }
    if (run && run->type != YAML_SEQUENCE_NODE)
        node_invalid(document, run, "a stage is a list such as [tool, --option=value]; no shell reads it");
    command.words = node_texts(document, run, "a stage");
    if (!command.words[0] || !*command.words[0])
        node_invalid(document, node, "the stage names no tool");
    bool several = when && when->type == YAML_SEQUENCE_NODE;
    command.condition_count = several ? node_list(document, when, "when", MAX_CONDITIONS) : when != NULL;
    command.conditions = ARENA_NEW(document->arena, Condition, command.condition_count);
    for (int i = 0; i < command.condition_count; i++)
        command.conditions[i] =
            read_condition(document, several ? node_item(document, when, i) : when, section);
    return command;
}

static void read_sections(Document *document, Node root, Pipeline *pipeline)
{
    static const char *const NAMES[SECTION_COUNT] = {"preflight", "start", "loop", "guard", "finish"};
    for (int kind = 0; kind < SECTION_COUNT; kind++) {
        Node list = node_get(document, root, NAMES[kind]);
        if (!list)
            continue;
        Section *section = &pipeline->sections[kind];
        section->count = node_list(document, list, NAMES[kind], kind == SECTION_GUARD ? 1 : MAX_COMMANDS);
        section->commands = ARENA_NEW(&pipeline->arena, Command, section->count);
        for (int i = 0; i < section->count; i++)
            section->commands[i] = read_command(document, node_item(document, list, i), (SectionKind)kind);
    }
}

static void read_parent(Document *document, Node node, Pipeline *pipeline, int depth)
{
    const char *name = node_text(document, node, "extends");
    if (depth == MAX_EXTENSIONS)
        node_invalid(document, node, "files extend each other in a circle, or more than %d deep",
                     MAX_EXTENSIONS);
    if (document->error->status)
        return;
    const char *path = locate(pipeline, name, path_folder(&pipeline->arena, document->path), document->error);
    Contents file = {0};
    if (document->error->status)
        origin_blame(node_origin(document, node), document->error);
    else if (access(path, R_OK) != 0)
        node_invalid(document, node, "cannot read %.300s", path);
    else if (file_read(path, MAX_PIPELINE_BYTES, &file, document->error))
        read_file(pipeline, path, file.bytes, file.size, depth + 1, document->error);
    free(file.bytes);
}

static bool read_file(Pipeline *pipeline, const char *path, const char *bytes, size_t size, int depth,
                      Error *error)
{
    static const char *const KEYS[] = {"version", "about",  "extends", "parameters", "preflight",
                                       "start",   "loop",   "polish",  "guard",      "keep",
                                       "finish",  "output", NULL};
    Document document = {.path = path, .arena = &pipeline->arena, .error = error};
    Node root = document_open(&document, bytes, size), field = node_get(&document, root, "version");
    double version = field ? node_number(&document, field, "the version") : 0;
    if (version > PIPELINE_VERSION)
        node_invalid(&document, field, "version %g needs a newer Crosstown", version);
    node_map(&document, root, "a pipeline", KEYS);
    if (version != PIPELINE_VERSION)
        node_invalid(&document, field, "a pipeline needs the line 'version: %d'", PIPELINE_VERSION);
    if ((field = node_get(&document, root, "extends")))
        read_parent(&document, field, pipeline, depth);
    pipeline->about = node_text(&document, node_get(&document, root, "about"), "about");
    read_parameters(&document, node_get(&document, root, "parameters"), pipeline);
    read_sections(&document, root, pipeline);
    if (node_get(&document, root, "loop"))
        pipeline->polish = 0; /* it belongs to the loop that it was written for */
    if ((field = node_get(&document, root, "polish"))) {
        pipeline->polish = node_number(&document, field, "polish");
        if (!(pipeline->polish > 0 && pipeline->polish <= 1))
            node_invalid(&document, field, "polish is a progress above 0, up to 1");
    }
    if ((field = node_get(&document, root, "keep"))) {
        const char **types = node_texts(&document, field, "keep");
        pipeline->keep = *types ? types : NULL;
    }
    if ((field = node_get(&document, root, "output"))) {
        pipeline->output = node_text(&document, field, "output");
        pipeline->output_origin = node_origin(&document, field);
    }
    document_close(&document);
    return !error->status;
}

bool pipeline_parse(Pipeline *pipeline, const char *path, const char *bytes, size_t size, Error *error)
{
    pipeline->path = path;
    pipeline->output = "";
    parameters_declare_constants(pipeline);
    read_file(pipeline, "the runner's defaults", BASE, sizeof BASE - 1, 0, error);
    for (int i = 0; i < pipeline->parameter_count; i++)
        pipeline->parameters[i].built_in = true;
    if (!read_file(pipeline, path, bytes, size, 0, error))
        return false;
    if (!pipeline->sections[SECTION_START].count)
        return error_input(error, "%s:1: a pipeline needs a stage under 'start'", path);
    /* An inherited parameter that nothing uses would be an option without effect. */
    for (int i = 0; i < pipeline->parameter_count; i++)
        pipeline->parameters[i].used =
            pipeline->parameters[i].built_in || pipeline->parameters[i].origin.file == path;
    return commands_check(pipeline, error);
}

bool pipeline_load(Pipeline *pipeline, const char *name, Error *error)
{
    const char *path = locate(pipeline, name, NULL, error);
    Contents file = {0};
    bool ok = !error->status && file_read(path, MAX_PIPELINE_BYTES, &file, error) &&
              pipeline_parse(pipeline, path, file.bytes, file.size, error);
    free(file.bytes);
    return ok;
}

void pipeline_free(Pipeline *pipeline)
{
    for (int i = 0; i < pipeline->parameter_count; i++)
        free(pipeline->parameters[i].values.items);
    arena_free(&pipeline->arena);
    *pipeline = (Pipeline){0};
}

bool pipeline_list(FILE *stream, Error *error)
{
    Arena arena = {0};
    const char *folder = shipped_path(&arena, "pipelines");
    glob_t files = {0};
    /* From inside the folder, whose own name may look like a pattern. */
    if (chdir(folder) != 0 || glob("*.yaml", 0, NULL, &files) != 0)
        error_fault(error, "there are no pipelines in %s", folder);
    for (size_t i = 0; !error->status && i < files.gl_pathc; i++) {
        Pipeline pipeline = {0};
        const char *file = files.gl_pathv[i];
        if (pipeline_load(&pipeline, file, error))
            fprintf(stream, "%-16.*s %.*s\n", (int)(strlen(file) - strlen(".yaml")), file,
                    (int)strcspn(pipeline.about, "\n"), pipeline.about);
        pipeline_free(&pipeline);
    }
    globfree(&files);
    arena_free(&arena);
    return !error->status;
}
