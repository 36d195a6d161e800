#include "pipeline/json_lines.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "read/json.h"
#include "write/emit.h"

/* What JSON lacks is written {"tag": [numbers]}. The first five are the BlockTypes. */
enum { TAG_BYTES = BLOCK_U32 + 1, TAG_RAW_TEXT, TAG_FLOAT, TAG_COUNT };
static const char *const TAGS[TAG_COUNT] = {"",    "i32",   "i64",      "f32",  "f64",
                                            "u32", "bytes", "raw_text", "float"};

typedef union {
    int32_t i32;
    int64_t i64;
    float f32;
    double f64;
    uint32_t u32;
    uint8_t byte;
} Element;

static size_t width_of(int tag)
{
    return tag == TAG_FLOAT ? sizeof(double) : tag >= TAG_BYTES ? 1 : block_width((BlockType)tag);
}

static bool holds_reals(int tag)
{
    return tag == BLOCK_F32 || tag == BLOCK_F64 || tag == TAG_FLOAT;
}

/* With few digits if those read back the same, and with a point unless a tag says that it is a float. */
static void print_real(Emitter *json, double value, int tag)
{
    bool single = tag == BLOCK_F32;
    char text[40];
    int length = snprintf(text, sizeof text, "%.*g", single ? FLT_DIG : DBL_DIG, value);
    if ((single ? (float)strtod(text, NULL) : strtod(text, NULL)) != value)
        length = snprintf(text, sizeof text, "%.*g", single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG, value);
    if (!tag && !strpbrk(text, ".e"))
        memcpy(text + length, ".0", sizeof ".0");
    (isfinite(value) ? emit_raw : emit_text)(json, NULL, isnan(value) ? "nan" : text);
}

static void print_whole(Emitter *json, long long value)
{
    char text[24];
    snprintf(text, sizeof text, "%lld", value);
    emit_raw(json, NULL, text);
}

static void print_tagged(Emitter *json, int tag, const void *bytes, size_t size)
{
    emit_open(json, NULL, '{');
    emit_open(json, TAGS[tag], '[');
    for (size_t at = 0, width = width_of(tag); at < size; at += width) {
        Element element = {.i64 = 0};
        memcpy(&element, (const char *)bytes + at, width);
        if (holds_reals(tag))
            print_real(json, tag == BLOCK_F32 ? element.f32 : element.f64, tag);
        else
            print_whole(json, tag == BLOCK_I32 ? element.i32 : element.i64);
    }
    emit_close(json, ']');
    emit_close(json, '}');
}

/* False, having printed nothing, unless it is text in UTF-8. */
static bool print_text(Emitter *json, const msgpack_object *value)
{
    bool valid = value->type == MSGPACK_OBJECT_STR && utf8_is_valid(value->via.str.ptr, value->via.str.size);
    if (valid)
        emit_utf8(json, value->via.str.size ? value->via.str.ptr : "", value->via.str.size);
    return valid;
}

static bool print_value(Emitter *json, const msgpack_object *value, Error *error);

static bool print_container(Emitter *json, const msgpack_object *value, Error *error)
{
    bool is_map = value->type == MSGPACK_OBJECT_MAP;
    emit_open(json, NULL, is_map ? '{' : '[');
    for (uint32_t i = 0; i < (is_map ? value->via.map.size : value->via.array.size); i++) {
        if (is_map && !print_text(json, &value->via.map.ptr[i].key))
            return error_input(error, "a key is not text in UTF-8");
        if (!print_value(json, is_map ? &value->via.map.ptr[i].val : &value->via.array.ptr[i], error))
            return false;
    }
    emit_close(json, is_map ? '}' : ']');
    return true;
}

static bool print_value(Emitter *json, const msgpack_object *value, Error *error)
{
    const msgpack_object_ext *block = &value->via.ext;
    switch (value->type) {
    case MSGPACK_OBJECT_NIL:
        emit_raw(json, NULL, "null");
        return true;
    case MSGPACK_OBJECT_BOOLEAN:
        emit_flag(json, NULL, value->via.boolean);
        return true;
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        if (value->type == MSGPACK_OBJECT_POSITIVE_INTEGER && value->via.u64 > INT64_MAX)
            return error_input(error, "a whole number is out of range");
        print_whole(json, value->via.i64);
        return true;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        if (isfinite(value->via.f64))
            print_real(json, value->via.f64, 0);
        else
            print_tagged(json, TAG_FLOAT, &value->via.f64, sizeof value->via.f64);
        return true;
    case MSGPACK_OBJECT_STR:
        if (!print_text(json, value))
            print_tagged(json, TAG_RAW_TEXT, value->via.str.ptr, value->via.str.size);
        return true;
    case MSGPACK_OBJECT_BIN:
        print_tagged(json, TAG_BYTES, value->via.bin.ptr, value->via.bin.size);
        return true;
    case MSGPACK_OBJECT_EXT:
        if (!block_width((BlockType)block->type) || block->size % block_width((BlockType)block->type))
            return error_input(error, "an extension of type %d and %u bytes is no block", block->type,
                               block->size);
        print_tagged(json, block->type, block->ptr, block->size);
        return true;
    default:
        return print_container(json, value, error);
    }
}

bool json_line_print(FILE *out, const Record *record, Error *error)
{
    Emitter json = {.out = out};
    if (!print_value(&json, &record->map, error)) {
        emit_abandon(&json);
        return error_within(error, "%s record", record->type);
    }
    fputc('\n', out);
    return true;
}

static bool is_whole(const Value *value)
{
    return value->kind == VALUE_NUMBER && !strpbrk(value->text, ".eE");
}

static bool read_element(int tag, const Value *item, Element *element)
{
    if (holds_reals(tag)) {
        bool special = item->kind == VALUE_TEXT && text_among(item->text, "nan inf -inf");
        double value = special || item->kind == VALUE_NUMBER ? strtod(item->text, NULL) : NAN;
        *element = tag == BLOCK_F32 ? (Element){.f32 = (float)value} : (Element){.f64 = value};
        return special || isfinite(tag == BLOCK_F32 ? element->f32 : value);
    }
    errno = 0;
    /* Little-endian: the narrower members follow. */
    int64_t value = element->i64 = is_whole(item) ? strtoll(item->text, NULL, 10) : 0;
    int64_t narrowed = tag == BLOCK_I32   ? element->i32
                       : tag == BLOCK_U32 ? (int64_t)element->u32
                                          : element->byte;
    return is_whole(item) && !errno && (tag == BLOCK_I64 || narrowed == value);
}

static bool pack_tagged(msgpack_packer *writer, int tag, const Value *list, Error *error)
{
    size_t count = list->count, width = width_of(tag), number = 1;
    if (tag == TAG_FLOAT && count != 1)
        return error_input(error, "a 'float' holds one number");
    if (tag == TAG_BYTES)
        msgpack_pack_bin(writer, count);
    else if (tag == TAG_RAW_TEXT)
        msgpack_pack_str(writer, count);
    else if (tag != TAG_FLOAT)
        msgpack_pack_ext(writer, count * width, (int8_t)tag);
    for (const Value *item = list->first; item; item = item->next, number++) {
        Element element;
        if (!read_element(tag, item, &element))
            return error_input(error, "item %zu is no %s", number, TAGS[tag]);
        if (tag == TAG_FLOAT)
            msgpack_pack_double(writer, element.f64);
        else
            msgpack_pack_bin_body(writer, &element, width);
    }
    return true;
}

static bool pack_value(msgpack_packer *writer, const Value *value, Error *error);

static bool pack_object(msgpack_packer *writer, const Value *object, Error *error)
{
    for (int tag = 1; object->count == 1 && tag < TAG_COUNT; tag++)
        if (object->first->kind == VALUE_LIST && text_is(object->first->key, TAGS[tag]))
            return pack_tagged(writer, tag, object->first, error);
    msgpack_pack_map(writer, object->count);
    Names keys = {0};
    for (const Value *field = object->first; field && !error->status; field = field->next) {
        int known = keys.count;
        msgpack_pack_str_with_body(writer, field->key, strlen(field->key));
        if (names_add(&keys, field->key, known) != known)
            error_input(error, "the key '%.60s' is repeated", field->key);
        else if (!pack_value(writer, field, error))
            error_within(error, "field '%.60s'", field->key);
    }
    names_free(&keys);
    return !error->status;
}

static bool pack_value(msgpack_packer *writer, const Value *value, Error *error)
{
    Element number;
    switch (value->kind) {
    case VALUE_OBJECT:
        return pack_object(writer, value, error);
    case VALUE_LIST:
        msgpack_pack_array(writer, value->count);
        for (const Value *item = value->first; item && !error->status; item = item->next)
            pack_value(writer, item, error);
        return !error->status;
    case VALUE_TEXT:
        return !msgpack_pack_str_with_body(writer, value->text, value->count);
    case VALUE_NUMBER:
        if (!read_element(is_whole(value) ? BLOCK_I64 : BLOCK_F64, value, &number))
            return error_input(error, "%.40s is out of range", value->text);
        return !(is_whole(value) ? msgpack_pack_int64(writer, number.i64)
                                 : msgpack_pack_double(writer, number.f64));
    case VALUE_FLAG:
        return !(text_is(value->text, "true") ? msgpack_pack_true : msgpack_pack_false)(writer);
    default:
        return !msgpack_pack_nil(writer);
    }
}

bool json_line_pack(Packer *out, const char *line, size_t length, int number, bool *is_end, Error *error)
{
    Json json;
    msgpack_sbuffer bytes = {0};
    bool parsed = json_parse_verbatim(line, length, number, &json, error);
    bool ok = parsed && pack_value(&(msgpack_packer){&bytes, msgpack_sbuffer_write}, json.root, error);
    json_free(&json);
    /* Through the reader, so that nothing is written that a stage would not take for a record. */
    Reader reader = reader_of_bytes(bytes.data, bytes.size);
    Record record;
    ok = ok && (reader_take(&reader, &record, error) || error_fault(error, "out of memory"));
    if (ok)
        pack_record(out, &record);
    *is_end = reader.ended;
    reader_free(&reader);
    msgpack_sbuffer_destroy(&bytes);
    return ok || (parsed && error_within(error, "line %d", number));
}
