#include "nn/graph_codec.h"

#include "nn/model.h"

void pack_graph(Packer *packer, const Graph *graph, const Schema *schema)
{
    for (int type = 0; type < MAX_NODE_TYPES; type++) {
        const Nodes *nodes = &graph->nodes[type];
        if (!schema->nodes[type].name)
            continue;
        pack_begin_map(packer, schema->nodes[type].name);
        pack_int(packer, "count", nodes->count);
        pack_block(packer, "features", BLOCK_F32, nodes->features,
                   (size_t)nodes->count * (size_t)schema->nodes[type].width);
        pack_end(packer);
    }
    for (int type = 0; type < MAX_EDGE_TYPES; type++) {
        const Edges *edges = &graph->edges[type];
        if (!schema->edges[type].name)
            continue;
        pack_begin_map(packer, schema->edges[type].name);
        pack_block(packer, "from", BLOCK_I32, edges->from, (size_t)edges->count);
        pack_block(packer, "to", BLOCK_I32, edges->to, (size_t)edges->count);
        pack_block(packer, "features", BLOCK_F32, edges->features,
                   (size_t)edges->count * (size_t)schema->edges[type].width);
        pack_end(packer);
    }
}

static float *unpack_features(Fields fields, int width, int count, Arena *arena)
{
    int length = ANY_COUNT;
    field_block_bytes(fields, "features", BLOCK_F32, &length);
    if (length != (int64_t)count * width)
        field_invalid(fields, "features", "has the wrong length");
    float *features = ARENA_NEW(arena, float, length);
    field_floats(fields, "features", features, length);
    return features;
}

int *field_indices(Fields fields, const char *key, int *count, int bound, Arena *arena)
{
    int *indices = field_block(fields, key, BLOCK_I32, count, arena);
    int outside = 0, length = fields_ok(fields) ? *count : 0;
    for (int i = 0; i < length; i++)
        outside |= (unsigned)indices[i] >= (unsigned)bound;
    if (outside)
        field_invalid(fields, key, "has an index that is out of range");
    return indices;
}

bool unpack_graph(Fields fields, const Schema *schema, Graph *graph, Arena *arena)
{
    *graph = (Graph){0};
    for (int t = 0; t < MAX_NODE_TYPES; t++) {
        const NodeType *type = &schema->nodes[t];
        Nodes *nodes = &graph->nodes[t];
        if (!type->name)
            continue;
        Fields map = field_map(fields, type->name);
        nodes->count = field_int(map, "count", 0, MAX_GRAPH_NODES);
        nodes->features = unpack_features(map, type->width, nodes->count, arena);
        if (!fields_ok(fields))
            return error_within(fields.error, "%s nodes", type->name);
    }
    for (int t = 0; t < MAX_EDGE_TYPES; t++) {
        const EdgeType *type = &schema->edges[t];
        Edges *edges = &graph->edges[t];
        if (!type->name)
            continue;
        Fields map = field_map(fields, type->name);
        edges->count = ANY_COUNT;
        edges->from = field_indices(map, "from", &edges->count, graph->nodes[type->from].count, arena);
        edges->to = field_indices(map, "to", &edges->count, graph->nodes[type->to].count, arena);
        edges->features = unpack_features(map, type->width, edges->count, arena);
        if (!fields_ok(fields))
            return error_within(fields.error, "%s edges", type->name);
    }
    return true;
}
