#include "write/run.h"

static TextMap unpack_texts(Fields parent, const char *key, Arena *arena)
{
    Fields fields = field_map(parent, key);
    if (!fields_ok(fields))
        return (TextMap){0};
    msgpack_object_map map = fields.map->via.map;
    TextMap texts = {ARENA_NEW(arena, const char *, map.size), ARENA_NEW(arena, const char *, map.size), 0};
    for (const msgpack_object_kv *entry = map.ptr; texts.count < (int)map.size; entry++) {
        if (entry->key.type != MSGPACK_OBJECT_STR || entry->val.type != MSGPACK_OBJECT_STR) {
            field_invalid(parent, key, "must map texts to texts");
            break;
        }
        texts.keys[texts.count] = arena_text(arena, entry->key.via.str.ptr, entry->key.via.str.size);
        texts.values[texts.count++] = arena_text(arena, entry->val.via.str.ptr, entry->val.via.str.size);
    }
    return texts;
}

bool run_unpack(const Record *record, Run *run, Error *error)
{
    Fields fields = record_fields(record, error);
    run_free(run);
    run->release = field_text(fields, "release", &run->arena);
    run->pipeline = field_text(fields, "pipeline", &run->arena);
    run->parameters = unpack_texts(fields, "parameters", &run->arena);
    run->hashes = unpack_texts(fields, "hashes", &run->arena);
    Fields trace = field_map(fields, "trace");
    run->rounds = ANY_COUNT;
    run->seconds = field_block(trace, "seconds", BLOCK_F64, &run->rounds, &run->arena);
    run->progress = field_block(trace, "progress", BLOCK_F64, &run->rounds, &run->arena);
    run->cost = field_block(trace, "cost", BLOCK_F64, &run->rounds, &run->arena);
    return fields_ok(fields);
}

void run_free(Run *run)
{
    arena_free(&run->arena);
    *run = (Run){0};
}
