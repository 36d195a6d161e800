#include "stream/stream.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { READ_SIZE = 1 << 16, MAX_RECORD_FIELDS = 4096, MAX_RECORD_VALUES = 1 << 26 };

/* One msgpack value without its children. */
typedef struct {
    uint64_t size, children;
} Token;

/* False if its header is not all there. A size of 0 marks the one byte that msgpack never uses. */
static bool peek(const uint8_t *bytes, size_t available, Token *token)
{
    /* From 0xc0 on: the bytes of its length, its further bytes, and the children per unit of length. */
    static const uint8_t LAYOUT[32][3] = {
        {0, 0, 0},  {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {4, 0, 0}, {1, 1, 0},
        {2, 1, 0},  {4, 1, 0}, {0, 4, 0}, {0, 8, 0}, {0, 1, 0}, {0, 2, 0}, {0, 4, 0}, {0, 8, 0},
        {0, 1, 0},  {0, 2, 0}, {0, 4, 0}, {0, 8, 0}, {0, 2, 0}, {0, 3, 0}, {0, 5, 0}, {0, 9, 0},
        {0, 17, 0}, {1, 0, 0}, {2, 0, 0}, {4, 0, 0}, {2, 0, 1}, {4, 0, 1}, {2, 0, 2}, {4, 0, 2}};
    if (!available)
        return false;
    unsigned head = bytes[0];
    *token = (Token){.size = head != 0xc1};
    if (head >= 0x80 && head < 0xa0)
        token->children = (uint64_t)(head & 15) * (head < 0x90 ? 2 : 1);
    else if (head >= 0xa0 && head < 0xc0)
        token->size += head & 31;
    if (head < 0xc0 || head >= 0xe0)
        return true;
    const uint8_t *layout = LAYOUT[head - 0xc0];
    if (available <= layout[0])
        return false;
    uint64_t length = 0;
    for (int i = 1; i <= layout[0]; i++)
        length = length << 8 | bytes[i];
    token->size += (uint64_t)layout[0] + layout[1] + (layout[2] ? 0 : length);
    token->children = length * layout[2];
    return true;
}

static bool refuse(const Reader *reader, const char *why, Error *error)
{
    return error_input(error, "record %lld of the stream %s", (long long)reader->count + 1, why);
}

/* Finds the end of the next record before msgpack-c sees it, because msgpack-c allocates whatever a
 * declared length asks for. */
static bool scan(Reader *reader, Error *error)
{
    Token token;
    while (reader->start + reader->scanned < reader->end) {
        const uint8_t *bytes = (const uint8_t *)reader->buffer + reader->start + reader->scanned;
        size_t available = reader->end - reader->start - reader->scanned;
        if (!reader->scanned && (*bytes & 0xf0) != 0x80 && *bytes != 0xde && *bytes != 0xdf)
            return refuse(reader, "is not a msgpack map", error);
        if (!peek(bytes, available, &token))
            return false;
        if (token.size == 0)
            return refuse(reader, "is not msgpack", error);
        if (reader->scanned + token.size + token.children > MAX_RECORD_BYTES ||
            reader->values + token.children > (reader->scanned ? MAX_RECORD_VALUES : 2 * MAX_RECORD_FIELDS))
            return refuse(reader, "is larger than the limit", error);
        if (token.size > available)
            return false;
        if (token.children && reader->depth == MAX_RECORD_DEPTH)
            return refuse(reader, "is nested too deeply", error);
        reader->scanned += token.size;
        reader->values += token.children;
        if (token.children)
            reader->pending[reader->depth++] = token.children;
        while (!token.children && reader->depth && --reader->pending[reader->depth - 1] == 0)
            reader->depth--;
        if (!reader->depth)
            return true;
    }
    return false;
}

static bool read_envelope(const Reader *reader, Record *record, Error *error)
{
    Fields fields = record_fields(record, error);
    const msgpack_object *type = field_find(fields, "type");
    if (!type || type->type != MSGPACK_OBJECT_STR || type->via.str.size >= sizeof record->type)
        return refuse(reader, "has no type", error);
    memory_copy(record->type, type->via.str.ptr, type->via.str.size);
    int version = field_int(fields, "version", 1, INT32_MAX);
    if (version > RECORD_VERSION)
        return error_input(error, "%s record: version %d needs a newer Crosstown", record->type, version);
    return fields_ok(fields);
}

bool reader_take(Reader *reader, Record *record, Error *error)
{
    if (!scan(reader, error))
        return false;
    *record = (Record){.bytes = reader->buffer + reader->start, .size = reader->scanned};
    reader->start += reader->scanned;
    reader->scanned = reader->values = 0;
    if (reader->zone)
        msgpack_zone_clear(reader->zone);
    else
        reader->zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    size_t offset = 0;
    if (!reader->zone || msgpack_unpack(record->bytes, record->size, &offset, reader->zone, &record->map) !=
                             MSGPACK_UNPACK_SUCCESS)
        return refuse(reader, "cannot be unpacked", error);
    if (!read_envelope(reader, record, error))
        return false;
    reader->count++;
    reader->ended = record_is(record, "end");
    return true;
}

bool reader_fill(Reader *reader, Error *error)
{
    if (reader->closed)
        return false;
    if (reader->start) {
        memory_copy(reader->buffer, reader->buffer + reader->start, reader->end - reader->start);
        reader->end -= reader->start;
        reader->start = 0;
    }
    if (reader->capacity - reader->end < READ_SIZE)
        reader->buffer = memory_resize(reader->buffer, reader->capacity = 2 * reader->end + READ_SIZE, 1);
    ssize_t got = read(reader->fd, reader->buffer + reader->end, reader->capacity - reader->end);
    if (got < 0)
        return errno == EAGAIN || errno == EINTR || error_fault(error, "cannot read: %s", strerror(errno));
    reader->end += (size_t)got;
    reader->closed = got == 0;
    return got > 0;
}

bool reader_check_end(const Reader *reader, Error *error)
{
    if (reader->ended && reader->start == reader->end)
        return true;
    return error_input(error,
                       reader->count || reader->end ? "the stream is cut short" : "the stream is empty");
}

bool reader_next(Reader *reader, Record *record, Error *error)
{
    while (!error->status) {
        if (reader_take(reader, record, error)) {
            if (!reader->ended)
                return true;
        } else if (!error->status && !reader_fill(reader, error)) {
            reader_check_end(reader, error);
            break;
        }
    }
    return false;
}

Reader reader_of_bytes(const void *bytes, size_t size)
{
    return (Reader){
        .fd = -1, .buffer = memory_clone(bytes, size, 1), .capacity = size, .end = size, .closed = true};
}

void reader_free(Reader *reader)
{
    free(reader->buffer);
    if (reader->zone)
        msgpack_zone_free(reader->zone);
    *reader = (Reader){.fd = -1};
}

bool stream_flush(Packer *packer, int fd, Error *error)
{
    size_t size = packer->bytes.size;
    packer->bytes.size = 0;
    for (size_t done = 0; done < size;) {
        ssize_t written = write(fd, packer->bytes.data + done, size - done);
        if (written < 0 && errno != EINTR)
            return error_fault(error, "cannot write: %s", strerror(errno));
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

void pack_round_mark(Packer *packer, int round, bool done)
{
    pack_begin(packer, "round");
    pack_int(packer, "round", round);
    pack_flag(packer, "done", done);
    pack_end(packer);
}

void pack_end_mark(Packer *packer)
{
    pack_begin(packer, "end");
    pack_end(packer);
}
