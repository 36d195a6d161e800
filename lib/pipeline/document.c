#include "pipeline/document.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

enum { MAX_NESTING = 16, MAX_ANCHORS = 1024 };

bool origin_blame(Origin origin, Error *error)
{
    return error_within(error, "%s:%d", origin.file, origin.line);
}

static bool refuse(Document *document, size_t line, const char *why)
{
    return error_input(document->error, "%s:%zu: %s", document->path, line + 1, why);
}

static bool refuse_syntax(Document *document, const yaml_parser_t *parser, const char *bytes)
{
    size_t line = parser->problem_mark.line;
    for (size_t i = 0; parser->error == YAML_READER_ERROR && i < parser->problem_offset; i++)
        line += bytes[i] == '\n';
    char why[256];
    const char *problem = parser->problem ? parser->problem : "not YAML";
    if (parser->context)
        snprintf(why, sizeof why, "%s (%s from line %zu)", problem, parser->context,
                 parser->context_mark.line + 1);
    return refuse(document, line, parser->context ? why : problem);
}

static const yaml_char_t *anchor_of(const yaml_event_t *event)
{
    if (event->type == YAML_SCALAR_EVENT)
        return event->data.scalar.anchor;
    if (event->type == YAML_SEQUENCE_START_EVENT)
        return event->data.sequence_start.anchor;
    return event->type == YAML_MAPPING_START_EVENT ? event->data.mapping_start.anchor : NULL;
}

/* A pass of its own, because libyaml's loader takes quadratic time over nesting and anchors. */
static bool check_shape(Document *document, yaml_parser_t *parser, const char *bytes)
{
    int depth = 0, documents = 0, anchors = 0;
    for (bool more = true; more && !document->error->status;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event))
            return refuse_syntax(document, parser, bytes);
        depth += event.type == YAML_SEQUENCE_START_EVENT || event.type == YAML_MAPPING_START_EVENT;
        depth -= event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT;
        documents += event.type == YAML_DOCUMENT_START_EVENT;
        anchors += anchor_of(&event) != NULL;
        if (depth > MAX_NESTING)
            refuse(document, event.start_mark.line, "nested more deeply than the limit of 16");
        if (anchors > MAX_ANCHORS)
            refuse(document, event.start_mark.line, "more anchors than the limit of 1024");
        if (documents > 1)
            refuse(document, event.start_mark.line, "a second document; a file holds one pipeline");
        more = event.type != YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    return !document->error->status && (documents || refuse(document, 0, "the file is empty"));
}

Node document_open(Document *document, const char *bytes, size_t size)
{
    for (int pass = 0; pass < 2 && !document->error->status; pass++) {
        yaml_parser_t parser;
        yaml_parser_initialize(&parser);
        yaml_parser_set_input_string(&parser, (const unsigned char *)bytes, size);
        if (pass == 0)
            check_shape(document, &parser, bytes);
        else if (!yaml_parser_load(&parser, &document->yaml))
            refuse_syntax(document, &parser, bytes);
        yaml_parser_delete(&parser);
    }
    return document->error->status ? NULL : yaml_document_get_root_node(&document->yaml);
}

void document_close(Document *document)
{
    yaml_document_delete(&document->yaml);
}

Origin node_origin(const Document *document, Node node)
{
    return (Origin){document->path, node ? (int)node->start_mark.line + 1 : 1};
}

bool node_invalid(Document *document, Node node, const char *format, ...)
{
    char why[700];
    FORMAT_ARGUMENTS(why, format);
    return refuse(document, node ? node->start_mark.line : 0, why);
}

static bool is_empty(const Document *document, Node node)
{
    return !node || document->error->status || (node->type == YAML_SCALAR_NODE && !node->data.scalar.length);
}

const char *node_text(Document *document, Node node, const char *what)
{
    if (is_empty(document, node))
        return "";
    if (node->type != YAML_SCALAR_NODE)
        node_invalid(document, node, "%s must be text, not a list or a map", what);
    else if (strlen((const char *)node->data.scalar.value) != node->data.scalar.length)
        node_invalid(document, node, "%s holds a null character", what);
    else if ((document->spent += node->data.scalar.length) > MAX_PIPELINE_BYTES)
        node_invalid(document, node, "aliases make the file larger than the limit of %d bytes",
                     MAX_PIPELINE_BYTES);
    else
        return arena_text(document->arena, (const char *)node->data.scalar.value, node->data.scalar.length);
    return "";
}

double node_number(Document *document, Node node, const char *what)
{
    double number = text_number(node_text(document, node, what));
    return isfinite(number) ? number : node_invalid(document, node, "%s must be a number", what);
}

int node_choice(Document *document, Node node, const char *what, const char *const *choices)
{
    const char *word = node_text(document, node, what);
    int index = text_index(choices, word);
    if (index >= 0)
        return index;
    char list[512] = "";
    for (size_t i = 0, used = 0; choices[i]; i++, used = strlen(list))
        snprintf(list + used, sizeof list - used, "%s%s", i ? ", " : "", choices[i]);
    return node_invalid(document, node, "%s '%.60s' is not one of %s", what, word, list);
}

bool node_flag(Document *document, Node node, const char *what)
{
    return node_choice(document, node, what, (const char *const[]){"false", "true", NULL});
}

int node_list(Document *document, Node node, const char *what, int limit)
{
    if (is_empty(document, node))
        return 0;
    if (node->type != YAML_SEQUENCE_NODE)
        return node_invalid(document, node, "%s must be a list, such as [a, b]", what);
    ptrdiff_t count = node->data.sequence.items.top - node->data.sequence.items.start;
    return count <= limit ? (int)count
                          : node_invalid(document, node, "%s is longer than the limit of %d", what, limit);
}

Node node_item(Document *document, Node list, int item)
{
    return yaml_document_get_node(&document->yaml, list->data.sequence.items.start[item]);
}

const char **node_texts(Document *document, Node node, const char *what)
{
    int count = node_list(document, node, what, MAX_WORDS);
    const char **texts = ARENA_NEW(document->arena, const char *, count + 1);
    for (int i = 0; i < count; i++)
        texts[i] = node_text(document, node_item(document, node, i), "each item");
    return texts;
}

Node node_key(Document *document, Node map, int entry)
{
    return yaml_document_get_node(&document->yaml, map->data.mapping.pairs.start[entry].key);
}

static int entry_count(Node map)
{
    bool is_map = map && map->type == YAML_MAPPING_NODE;
    return is_map ? (int)(map->data.mapping.pairs.top - map->data.mapping.pairs.start) : 0;
}

static int find_entry(Document *document, Node map, const char *key)
{
    for (int i = 0; !document->error->status && i < entry_count(map); i++) {
        Node name = node_key(document, map, i);
        if (name->type == YAML_SCALAR_NODE && strcmp((const char *)name->data.scalar.value, key) == 0)
            return i;
    }
    return -1;
}

Node node_get(Document *document, Node map, const char *key)
{
    int entry = find_entry(document, map, key);
    return entry < 0 ? NULL
                     : yaml_document_get_node(&document->yaml, map->data.mapping.pairs.start[entry].value);
}

int node_map(Document *document, Node node, const char *what, const char *const *known)
{
    if (is_empty(document, node))
        return 0;
    if (node->type != YAML_MAPPING_NODE)
        return node_invalid(document, node, "%s must be a map of keys to values", what);
    if (entry_count(node) > MAX_WORDS)
        return node_invalid(document, node, "%s has more keys than the limit of %d", what, MAX_WORDS);
    for (int i = 0; i < entry_count(node); i++) {
        Node key = node_key(document, node, i);
        const char *name = node_text(document, key, "a key");
        if (known)
            node_choice(document, key, "the key", known);
        if (find_entry(document, node, name) != i)
            node_invalid(document, key, "the key '%.60s' is repeated", name);
    }
    return document->error->status ? 0 : entry_count(node);
}
