#include "pipeline/json_lines.h"

#include <float.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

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

/* With few digits if those read back the same, and always so that it reads back as a float. */
static void print_real(FILE *out, double value, bool single)
{
    char text[40];
    snprintf(text, sizeof text, "%.*g", single ? FLT_DIG : DBL_DIG, value);
    if ((single ? (float)strtod(text, NULL) : strtod(text, NULL)) != value)
        snprintf(text, sizeof text, "%.*g", single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG, value);
    if (isfinite(value))
        fprintf(out, "%s%s", text, strpbrk(text, ".e") ? "" : ".0");
    else
        fprintf(out, "\"%s\"", isnan(value) ? "nan" : text);
}

static void print_tagged(FILE *out, int tag, const void *bytes, size_t size)
{
    fprintf(out, "{\"%s\":[", TAGS[tag]);
    for (size_t at = 0, width = width_of(tag); at < size; at += width) {
        Element element = {.i64 = 0};
        memcpy(&element, (const char *)bytes + at, width);
        fputs(at ? "," : "", out);
        if (tag == BLOCK_F32 || tag == BLOCK_F64 || tag == TAG_FLOAT)
            print_real(out, tag == BLOCK_F32 ? element.f32 : element.f64, tag == BLOCK_F32);
        else
            fprintf(out, "%lld", tag == BLOCK_I32 ? element.i32 : (long long)element.i64);
    }
    fputs("]}", out);
}

/* False, having printed nothing, unless it is text in UTF-8. */
static bool print_text(FILE *out, const msgpack_object *value)
{
    if (value->type != MSGPACK_OBJECT_STR)
        return false;
    json_t *text = json_stringn(value->via.str.size ? value->via.str.ptr : "", value->via.str.size);
    bool valid = text != NULL;
    if (valid)
        json_dumpf(text, out, JSON_ENCODE_ANY);
    json_decref(text);
    return valid;
}

static bool print_block(FILE *out, msgpack_object_ext block, Error *error)
{
    size_t width = block_width((BlockType)block.type);
    if (!width || block.size % width)
        return error_input(error, "an extension of type %d and %u bytes is no block", block.type, block.size);
    print_tagged(out, block.type, block.ptr, block.size);
    return true;
}

static bool print_value(FILE *out, const msgpack_object *value, Error *error);

static bool print_container(FILE *out, const msgpack_object *value, Error *error)
{
    bool is_map = value->type == MSGPACK_OBJECT_MAP;
    fputc(is_map ? '{' : '[', out);
    for (uint32_t i = 0; i < (is_map ? value->via.map.size : value->via.array.size); i++) {
        fputs(i ? "," : "", out);
        if (is_map && !print_text(out, &value->via.map.ptr[i].key))
            return error_input(error, "a key is not text in UTF-8");
        fputs(is_map ? ":" : "", out);
        if (!print_value(out, is_map ? &value->via.map.ptr[i].val : &value->via.array.ptr[i], error))
            return false;
    }
    fputc(is_map ? '}' : ']', out);
    return true;
}

static bool print_value(FILE *out, const msgpack_object *value, Error *error)
{
    switch (value->type) {
    case MSGPACK_OBJECT_NIL:
    case MSGPACK_OBJECT_BOOLEAN:
        fputs(value->type == MSGPACK_OBJECT_NIL ? "null" : value->via.boolean ? "true" : "false", out);
        return true;
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        if (value->type == MSGPACK_OBJECT_POSITIVE_INTEGER && value->via.u64 > INT64_MAX)
            return error_input(error, "a whole number is out of range");
        fprintf(out, "%lld", (long long)value->via.i64);
        return true;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        if (isfinite(value->via.f64))
            print_real(out, value->via.f64, false);
        else
            print_tagged(out, TAG_FLOAT, &value->via.f64, sizeof value->via.f64);
        return true;
    case MSGPACK_OBJECT_STR:
        if (!print_text(out, value))
            print_tagged(out, TAG_RAW_TEXT, value->via.str.ptr, value->via.str.size);
        return true;
    case MSGPACK_OBJECT_BIN:
        print_tagged(out, TAG_BYTES, value->via.bin.ptr, value->via.bin.size);
        return true;
    case MSGPACK_OBJECT_EXT:
        return print_block(out, value->via.ext, error);
    default:
        return print_container(out, value, error);
    }
}

bool json_line_print(FILE *out, const Record *record, Error *error)
{
    if (!print_value(out, &record->map, error))
        return error_within(error, "%s record", record->type);
    fputc('\n', out);
    return true;
}

static bool read_element(int tag, const json_t *item, Element *element)
{
    if (tag == BLOCK_F32 || tag == BLOCK_F64 || tag == TAG_FLOAT) {
        const char *word = json_is_string(item) ? json_string_value(item) : "";
        bool special = strcmp(word, "nan") == 0 || strcmp(word, "inf") == 0 || strcmp(word, "-inf") == 0;
        double value = special ? strtod(word, NULL) : json_number_value(item);
        *element = tag == BLOCK_F32 ? (Element){.f32 = (float)value} : (Element){.f64 = value};
        return special || (json_is_number(item) && (tag != BLOCK_F32 || isfinite(element->f32)));
    }
    int64_t value = element->i64 = json_integer_value(item); /* little-endian: the narrower ones follow */
    int64_t narrowed = tag == BLOCK_I32   ? element->i32
                       : tag == BLOCK_U32 ? (int64_t)element->u32
                                          : element->byte;
    return json_is_integer(item) && (tag == BLOCK_I64 || narrowed == value);
}

static bool pack_tagged(msgpack_packer *writer, int tag, const json_t *list, Error *error)
{
    size_t count = json_array_size(list), width = width_of(tag);
    if (tag == TAG_FLOAT && count != 1)
        return error_input(error, "a 'float' holds one number");
    if (tag == TAG_BYTES)
        msgpack_pack_bin(writer, count);
    else if (tag == TAG_RAW_TEXT)
        msgpack_pack_str(writer, count);
    else if (tag != TAG_FLOAT)
        msgpack_pack_ext(writer, count * width, (int8_t)tag);
    for (size_t i = 0; i < count; i++) {
        Element element;
        if (!read_element(tag, json_array_get(list, i), &element))
            return error_input(error, "item %zu is no %s", i + 1, TAGS[tag]);
        if (tag == TAG_FLOAT)
            msgpack_pack_double(writer, element.f64);
        else
            msgpack_pack_bin_body(writer, &element, width);
    }
    return true;
}

static bool pack_value(msgpack_packer *writer, json_t *value, Error *error);

static bool pack_object(msgpack_packer *writer, json_t *object, Error *error)
{
    for (int tag = 1; json_object_size(object) == 1 && tag < TAG_COUNT; tag++)
        if (json_is_array(json_object_get(object, TAGS[tag])))
            return pack_tagged(writer, tag, json_object_get(object, TAGS[tag]), error);
    msgpack_pack_map(writer, json_object_size(object));
    for (void *field = json_object_iter(object); field; field = json_object_iter_next(object, field)) {
        const char *key = json_object_iter_key(field);
        msgpack_pack_str_with_body(writer, key, strlen(key));
        if (!pack_value(writer, json_object_iter_value(field), error))
            return error_within(error, "field '%.60s'", key);
    }
    return true;
}

static bool pack_value(msgpack_packer *writer, json_t *value, Error *error)
{
    if (json_is_object(value))
        return pack_object(writer, value, error);
    if (json_is_array(value))
        msgpack_pack_array(writer, json_array_size(value));
    else if (json_is_string(value))
        msgpack_pack_str_with_body(writer, json_string_value(value), json_string_length(value));
    else if (json_is_integer(value))
        msgpack_pack_int64(writer, json_integer_value(value));
    else if (json_is_real(value))
        msgpack_pack_double(writer, json_real_value(value));
    else if (json_is_boolean(value))
        (json_is_true(value) ? msgpack_pack_true : msgpack_pack_false)(writer);
    else
        msgpack_pack_nil(writer);
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!pack_value(writer, json_array_get(value, i), error))
            return false;
    return true;
}

bool json_line_pack(Packer *out, const char *line, size_t length, bool *is_end, Error *error)
{
    json_error_t failure;
    json_t *value = json_loadb(line, length, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &failure);
    if (!value)
        return error_input(error, "column %d: %s", failure.column, failure.text);
    msgpack_sbuffer bytes = {0};
    bool ok = pack_value(&(msgpack_packer){&bytes, msgpack_sbuffer_write}, value, error);
    json_decref(value);
    /* Through the reader, so that nothing is written that a stage would not take for a record. */
    Reader reader = reader_of_bytes(bytes.data, bytes.size);
    Record record;
    ok = ok && (reader_take(&reader, &record, error) || error_fault(error, "out of memory"));
    if (ok)
        pack_record(out, &record);
    *is_end = reader.ended;
    reader_free(&reader);
    msgpack_sbuffer_destroy(&bytes);
    return ok;
}
