/* A record is one msgpack map with text keys, among them `type` and `version`. See docs/records.md.
 * Nothing here knows of routing. */
#pragma once

#include <msgpack.h>

#include "base/error.h"
#include "base/memory.h"

enum { RECORD_VERSION = 1, MAX_RECORD_BYTES = 1 << 30, MAX_RECORD_DEPTH = 16 };

/* An array of numbers travels as a msgpack extension of this type, little-endian. */
typedef enum { BLOCK_I32 = 1, BLOCK_I64, BLOCK_F32, BLOCK_F64, BLOCK_U32 } BlockType;
size_t block_width(BlockType type); /* bytes an element; 0 for an unknown type */

/* A view of bytes that someone else owns. */
typedef struct {
    char type[32];
    msgpack_object map;
    const char *bytes;
    size_t size;
} Record;

bool record_is(const Record *record, const char *type);
bool object_is_text(const msgpack_object *object, const char *text);

/* Reads the fields of one map. After a failure, which is bad input naming the field, every getter returns
 * zero or an empty value: read all fields, then test fields_ok once. */
typedef struct {
    const msgpack_object *map;
    const char *name; /* for messages */
    Error *error;
} Fields;

Fields record_fields(const Record *record, Error *error);
bool fields_ok(Fields fields);
bool field_invalid(Fields fields, const char *key, const char *why); /* fails for a reason of the caller's */

const msgpack_object *field_find(Fields fields, const char *key); /* NULL, and no failure, if absent or nil */
Fields field_map(Fields fields, const char *key);
int64_t field_i64(Fields fields, const char *key);
int field_int(Fields fields, const char *key, int low, int high);
double field_number(Fields fields, const char *key); /* an integer or a float; never NAN */
double field_number_or(Fields fields, const char *key, double if_absent);
bool field_flag(Fields fields, const char *key); /* false if absent */
const char *field_text(Fields fields, const char *key, Arena *arena);
int field_choice(Fields fields, const char *key, const char *const *choices); /* the index of a word */

/* For both: if *count is ANY_COUNT it receives the length, otherwise the length must equal it. */
enum { ANY_COUNT = -1 };
const char **field_texts(Fields fields, const char *key, int *count, Arena *arena);
/* A copy of the elements, in the arena or, if that is NULL, for the caller to free. Never NULL. */
void *field_block(Fields fields, const char *key, BlockType type, int *count, Arena *arena);
/* The elements where they are, which may be unaligned; NULL after a failure. */
const char *field_block_bytes(Fields fields, const char *key, BlockType type, int *count);

/* Builds records, one after another, in `bytes`. Starts zeroed, and counts each map's fields itself. */
typedef struct {
    msgpack_sbuffer bytes;
    int depth;
    size_t starts[MAX_RECORD_DEPTH];
    unsigned counts[MAX_RECORD_DEPTH];
} Packer;

void pack_begin(Packer *packer, const char *type);
/* Begins a copy of `record` without the fields named in the NULL-terminated list, to add or replace them. */
void pack_begin_copy(Packer *packer, const Record *record, const char *const *without);
void pack_begin_map(Packer *packer, const char *key);
void pack_end(Packer *packer);                          /* of a record or a map */
void pack_record(Packer *packer, const Record *record); /* whole and unchanged */

void pack_int(Packer *packer, const char *key, int64_t value);
void pack_number(Packer *packer, const char *key, double value);
void pack_flag(Packer *packer, const char *key, bool value);
void pack_text(Packer *packer, const char *key, const char *text);                     /* NULL as "" */
void pack_texts(Packer *packer, const char *key, const char *const *texts, int count); /* likewise */
void pack_block(Packer *packer, const char *key, BlockType type, const void *elements, size_t count);

void packer_free(Packer *packer);
