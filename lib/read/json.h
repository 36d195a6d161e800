/* JSON as a compact tree whose values know their lines. Travel matrices, which can be a thousand times the
 * size of the rest, go straight into cells. */
#pragma once

#include "base/text.h"
#include "model/problem.h"
#include "read/input.h"

enum { MAX_JSON_DEPTH = 64, MAX_JSON_ITEMS = MAX_STOPS, MAX_JSON_VALUES = 1 << 25 };

typedef enum {
    VALUE_NULL,
    VALUE_FLAG,
    VALUE_NUMBER,
    VALUE_TEXT,
    VALUE_LIST,
    VALUE_OBJECT,
    VALUE_MATRIX
} ValueKind;

typedef struct Value {
    const char *key; /* in its object; for an item of a list, the list's */
    struct Value *next;
    union {
        const char *text;    /* also of a number, as it is written */
        struct Value *first; /* of a list or an object */
        Matrix *matrix;      /* whoever takes its cells sets them to NULL */
    };
    int line;
    unsigned kind : 4, count : 28; /* of items, members or rows, or the bytes of a verbatim text */
} Value;

/* Of a list or an object, which may be NULL. */
static inline const Value *value_first(const Value *parent)
{
    return parent ? parent->first : NULL;
}

typedef struct {
    Arena arena;
    Error *error;
    Value *root; /* an object */
    Matrix **matrices;
    int matrix_count, matrix_capacity;
    bool allows_slips; /* a misspelt key is only noted */
    Names ignored;     /* the unknown keys that have been named */
} Json;

/* The caller frees the result, also after a failure. */
bool json_parse(const Input *input, Json *json, Error *error);
/* For JSON that we wrote: texts stay byte for byte, no list is a matrix, and lists may be far longer. The
 * text has a terminator, and begins on line `line` of its file. */
bool json_parse_verbatim(const char *text, size_t size, int line, Json *json, Error *error);
void json_free(Json *json);

/* In what follows a value may be NULL, for one that is absent. A failure names the value's line and key, and
 * gives NULL or the fallback: read on, and test the error once. */

bool value_fail(Json *json, const Value *value, const char *format, ...) PRINTF_LIKE(3);
bool value_blame(Json *json, const Value *value); /* adds the place to a failure that has none */

const Value *value_at(const Value *object, const char *key); /* NULL also for a null */
const Value *value_as(Json *json, const Value *value, ValueKind kind);
const char *value_text(Json *json, const Value *value, const char *fallback);
bool value_flag(Json *json, const Value *value); /* true or false, or a word such as "yes" */
double value_signed(Json *json, const Value *value, double fallback);
double value_amount(Json *json, const Value *value, double fallback); /* not negative */
int value_whole(Json *json, const Value *value, int low, int high, int fallback);
const char *value_id(Json *json, const Value *value); /* text, or a whole number in its plain digits */
Place value_position(Json *json, const Value *value); /* [longitude, latitude]; x is NAN if absent */

/* Sets members[i] to the object's value for keys[i], a NULL-terminated list in which "per_km_*" stands for
 * any key that starts so. A repeated key, or a slip for one that is absent, is refused. Any other is noted.
 */
bool value_members(Json *json, const Value *object, const char *const *keys, const Value **members);
