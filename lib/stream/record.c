/* Reading the fields of a record. */
#include "stream/record.h"

#include <math.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "blocks are copied as they are");

size_t block_width(BlockType type)
{
    if (type == BLOCK_I64 || type == BLOCK_F64)
        return 8;
    return type == BLOCK_I32 || type == BLOCK_F32 || type == BLOCK_U32 ? 4 : 0;
}

bool record_is(const Record *record, const char *type)
{
    return strcmp(record->type, type) == 0;
}

bool object_is_text(const msgpack_object *object, const char *text)
{
    size_t length = strlen(text);
    return object->type == MSGPACK_OBJECT_STR && object->via.str.size == length &&
           (!length || memcmp(object->via.str.ptr, text, length) == 0);
}

Fields record_fields(const Record *record, Error *error)
{
    return (Fields){&record->map, record->type, error};
}

bool fields_ok(Fields fields)
{
    return fields.error->status == STATUS_OK;
}

bool field_invalid(Fields fields, const char *key, const char *why)
{
    return error_input(fields.error, "%s record: field '%s' %s", fields.name, key, why);
}

const msgpack_object *field_find(Fields fields, const char *key)
{
    for (uint32_t i = 0; fields_ok(fields) && fields.map && i < fields.map->via.map.size; i++) {
        const msgpack_object_kv *field = &fields.map->via.map.ptr[i];
        if (object_is_text(&field->key, key))
            return field->val.type == MSGPACK_OBJECT_NIL ? NULL : &field->val;
    }
    return NULL;
}

static const msgpack_object *typed(Fields fields, const char *key, msgpack_object_type type, const char *why)
{
    const msgpack_object *value = field_find(fields, key);
    if (value && value->type == type)
        return value;
    field_invalid(fields, key, value ? why : "is missing");
    return NULL;
}

Fields field_map(Fields fields, const char *key)
{
    return (Fields){typed(fields, key, MSGPACK_OBJECT_MAP, "is not a map"), fields.name, fields.error};
}

int64_t field_i64(Fields fields, const char *key)
{
    const msgpack_object *value = field_find(fields, key);
    if (value && value->type == MSGPACK_OBJECT_NEGATIVE_INTEGER)
        return value->via.i64;
    value = typed(fields, key, MSGPACK_OBJECT_POSITIVE_INTEGER, "is not a whole number");
    if (value && value->via.u64 > INT64_MAX)
        return field_invalid(fields, key, "is out of range");
    return value ? (int64_t)value->via.u64 : 0;
}

int field_int(Fields fields, const char *key, int low, int high)
{
    int64_t value = field_i64(fields, key);
    return value >= low && value <= high ? (int)value : field_invalid(fields, key, "is out of range");
}

double field_number(Fields fields, const char *key)
{
    const msgpack_object *value = field_find(fields, key);
    if (!value || (value->type != MSGPACK_OBJECT_FLOAT64 && value->type != MSGPACK_OBJECT_FLOAT32))
        return (double)field_i64(fields, key);
    return isnan(value->via.f64) ? field_invalid(fields, key, "is not a number") : value->via.f64;
}

double field_number_or(Fields fields, const char *key, double if_absent)
{
    return field_find(fields, key) ? field_number(fields, key) : if_absent;
}

bool field_flag(Fields fields, const char *key)
{
    const msgpack_object *value = field_find(fields, key);
    if (value)
        value = typed(fields, key, MSGPACK_OBJECT_BOOLEAN, "is neither true nor false");
    return value && value->via.boolean;
}

const char *field_text(Fields fields, const char *key, Arena *arena)
{
    const msgpack_object *value = typed(fields, key, MSGPACK_OBJECT_STR, "is not text");
    return value ? arena_text(arena, value->via.str.ptr, value->via.str.size) : "";
}

int field_choice(Fields fields, const char *key, const char *const *choices)
{
    const msgpack_object *value = typed(fields, key, MSGPACK_OBJECT_STR, "is not text");
    for (int i = 0; value && choices[i]; i++)
        if (object_is_text(value, choices[i]))
            return i;
    return field_invalid(fields, key, "has an unknown value");
}

/* The number of elements to copy: none after a failure. */
static size_t agree_on_length(Fields fields, const char *key, size_t length, int *count)
{
    if (*count != ANY_COUNT && length != (size_t)*count)
        field_invalid(fields, key, "has the wrong length");
    if (!fields_ok(fields))
        length = 0;
    if (*count == ANY_COUNT)
        *count = (int)length;
    return length;
}

const char **field_texts(Fields fields, const char *key, int *count, Arena *arena)
{
    const msgpack_object *list = typed(fields, key, MSGPACK_OBJECT_ARRAY, "is not a list");
    size_t length = agree_on_length(fields, key, list ? list->via.array.size : 0, count);
    const char **texts = ARENA_NEW(arena, const char *, length);
    for (size_t i = 0; list && i < length; i++) {
        const msgpack_object *item = &list->via.array.ptr[i];
        bool is_text =
            item->type == MSGPACK_OBJECT_STR || field_invalid(fields, key, "is not a list of texts");
        texts[i] =
            is_text && item->via.str.size ? arena_text(arena, item->via.str.ptr, item->via.str.size) : "";
    }
    return texts;
}

const char *field_block_bytes(Fields fields, const char *key, BlockType type, int *count)
{
    static const char WHY[] = "is not a block of the right type";
    const msgpack_object *block = typed(fields, key, MSGPACK_OBJECT_EXT, WHY);
    size_t width = block_width(type);
    if (block && (!width || block->via.ext.type != (int8_t)type || block->via.ext.size % width))
        field_invalid(fields, key, WHY);
    agree_on_length(fields, key, block && width ? block->via.ext.size / width : 0, count);
    return block && fields_ok(fields) ? block->via.ext.ptr : NULL;
}

void *field_block(Fields fields, const char *key, BlockType type, int *count, Arena *arena)
{
    const char *bytes = field_block_bytes(fields, key, type, count);
    size_t length = bytes ? (size_t)*count : 0, width = block_width(type);
    return memory_copy(arena ? arena_new(arena, length, width) : memory_resize(NULL, length, width), bytes,
                       length * width);
}
