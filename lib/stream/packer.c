/* Writing records. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "stream/record.h"

enum { MAP16 = 0xde };

/* Unlike msgpack-c's own writer it cannot fail, so no caller has a result to check. */
static int append(void *buffer, const char *bytes, size_t size)
{
    msgpack_sbuffer *out = buffer;
    if (out->size + size > out->alloc)
        out->data = memory_resize(out->data, out->alloc = 2 * (out->size + size), 1);
    if (size)
        memcpy(out->data + out->size, bytes, size);
    out->size += size;
    return 0;
}

static void put_text(msgpack_packer *writer, const char *text)
{
    char *mended = text ? utf8_mended(text) : NULL; /* other languages' libraries refuse bad UTF-8 */
    text = mended ? mended : text ? text : "";
    msgpack_pack_str_with_body(writer, text, strlen(text));
    free(mended);
}

/* The caller packs one value with the result. */
static msgpack_packer pack_key(Packer *packer, const char *key)
{
    msgpack_packer writer = {&packer->bytes, append};
    packer->counts[packer->depth - 1]++;
    put_text(&writer, key);
    return writer;
}

/* Leaves room for the number of fields, which pack_end fills in. */
static void open_map(Packer *packer)
{
    assert(packer->depth < MAX_RECORD_DEPTH);
    packer->starts[packer->depth] = packer->bytes.size;
    packer->counts[packer->depth++] = 0;
    append(&packer->bytes, (const char[]){(char)MAP16, 0, 0}, 3);
}

void pack_end(Packer *packer)
{
    unsigned count = packer->counts[--packer->depth];
    assert(count <= UINT16_MAX);
    char *header = packer->bytes.data + packer->starts[packer->depth];
    header[1] = (char)(count >> 8);
    header[2] = (char)count;
}

void pack_begin(Packer *packer, const char *type)
{
    open_map(packer);
    pack_text(packer, "type", type);
    pack_int(packer, "version", RECORD_VERSION);
}

void pack_begin_copy(Packer *packer, const Record *record, const char *const *without)
{
    open_map(packer);
    msgpack_packer writer = {&packer->bytes, append};
    for (uint32_t i = 0; i < record->map.via.map.size; i++) {
        const msgpack_object_kv *field = &record->map.via.map.ptr[i];
        const char *const *name = without;
        while (*name && !object_is_text(&field->key, *name))
            name++;
        if (*name)
            continue;
        packer->counts[packer->depth - 1]++;
        msgpack_pack_object(&writer, field->key);
        msgpack_pack_object(&writer, field->val);
    }
}

void pack_begin_map(Packer *packer, const char *key)
{
    pack_key(packer, key);
    open_map(packer);
}

void pack_record(Packer *packer, const Record *record)
{
    append(&packer->bytes, record->bytes, record->size);
}

void pack_int(Packer *packer, const char *key, int64_t value)
{
    msgpack_packer writer = pack_key(packer, key);
    msgpack_pack_int64(&writer, value);
}

void pack_number(Packer *packer, const char *key, double value)
{
    msgpack_packer writer = pack_key(packer, key);
    msgpack_pack_double(&writer, value);
}

void pack_flag(Packer *packer, const char *key, bool value)
{
    msgpack_packer writer = pack_key(packer, key);
    (value ? msgpack_pack_true : msgpack_pack_false)(&writer);
}

void pack_text(Packer *packer, const char *key, const char *text)
{
    msgpack_packer writer = pack_key(packer, key);
    put_text(&writer, text);
}

void pack_texts(Packer *packer, const char *key, const char *const *texts, int count)
{
    msgpack_packer writer = pack_key(packer, key);
    msgpack_pack_array(&writer, (size_t)count);
    for (int i = 0; i < count; i++)
        put_text(&writer, texts[i]);
}

void pack_block(Packer *packer, const char *key, BlockType type, const void *elements, size_t count)
{
    msgpack_packer writer = pack_key(packer, key);
    msgpack_pack_ext_with_body(&writer, elements, count * block_width(type), (int8_t)type);
}

void packer_free(Packer *packer)
{
    msgpack_sbuffer_destroy(&packer->bytes);
    *packer = (Packer){0};
}
