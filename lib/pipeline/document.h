/* A YAML document, read within limits. After a failure, which names the line, every getter returns an
 * empty value: read all that you need, then test the error once. */
#pragma once

#include <yaml.h>

#include "pipeline/pipeline.h"

typedef struct {
    yaml_document_t yaml;
    const char *path;
    size_t spent; /* on texts so far, which bounds what aliases can repeat */
    Arena *arena; /* owns every text and list that is returned */
    Error *error;
} Document;

typedef const yaml_node_t *Node; /* NULL stands for an absent one */

/* Returns the root, or NULL after a failure. Close the document either way. */
Node document_open(Document *document, const char *bytes, size_t size);
void document_close(Document *document);

Origin node_origin(const Document *document, Node node);
bool node_invalid(Document *document, Node node, const char *format, ...) PRINTF_LIKE(3);

/* The number of entries of a map, whose keys must be distinct and, if `known` is given, among those. */
int node_map(Document *document, Node node, const char *what, const char *const *known);
Node node_key(Document *document, Node map, int entry);
Node node_get(Document *document, Node map, const char *key);

/* The number of items of a list, at most `limit`. An empty value is an empty list. */
int node_list(Document *document, Node node, const char *what, int limit);
Node node_item(Document *document, Node list, int item);

const char *node_text(Document *document, Node node, const char *what);
const char **node_texts(Document *document, Node node, const char *what); /* NULL-terminated */
double node_number(Document *document, Node node, const char *what);
bool node_flag(Document *document, Node node, const char *what);
int node_choice(Document *document, Node node, const char *what, const char *const *choices);
