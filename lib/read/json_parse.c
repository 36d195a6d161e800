#include <sys/mman.h>
#include <unistd.h>
#include <yajl/yajl_parse.h>

#include "base/decimal.h"
#include "base/numbers.h"
#include "base/text.h"
#include "model/matrix.h"
#include "read/json.h"

enum { MAX_COUNT = (1 << 28) - 1 }; /* that a Value holds */

typedef struct {
    Json *json;
    bool verbatim;
    yajl_handle yajl;
    const char *piece, *end; /* what YAJL is reading, and the end of the file */
    const char *counted;     /* `line` is the line of this byte */
    int line, depth, values;
    size_t fed;
    const char *key;
    Value *open[MAX_JSON_DEPTH], *last[MAX_JSON_DEPTH];
} Builder;

static int line_at(Builder *builder, const char *at)
{
    while (builder->counted < at) {
        const char *newline = memchr(builder->counted, '\n', (size_t)(at - builder->counted));
        builder->line += newline != NULL;
        builder->counted = newline ? newline + 1 : at;
    }
    return builder->line;
}

static int current_line(Builder *builder)
{
    return line_at(builder, MIN(builder->piece + yajl_get_bytes_consumed(builder->yajl), builder->end));
}

static Value *add(Builder *builder, ValueKind kind)
{
    Value *value = ARENA_NEW(&builder->json->arena, Value, 1);
    *value = (Value){.key = "the file", .line = current_line(builder), .kind = kind & 15U};
    int most = builder->verbatim ? MAX_COUNT : MAX_JSON_VALUES;
    if (++builder->values > most)
        error_input(builder->json->error, "more than the limit of %d values", most);
    if (!builder->depth)
        return builder->json->root = value;
    Value *parent = builder->open[builder->depth - 1], **last = &builder->last[builder->depth - 1];
    value->key = parent->kind == VALUE_OBJECT ? builder->key : parent->key;
    if (parent->count == MAX_JSON_ITEMS && !builder->verbatim)
        value_fail(builder->json, parent, "more than the limit of %d items", MAX_JSON_ITEMS);
    *(parent->count++ ? &(*last)->next : &parent->first) = value;
    return *last = value;
}

static int carry_on(const Builder *builder)
{
    return !builder->json->error->status;
}

static int on_null(void *builder)
{
    add(builder, VALUE_NULL);
    return carry_on(builder);
}

static int on_flag(void *builder, int flag)
{
    add(builder, VALUE_FLAG)->text = flag ? "true" : "false";
    return carry_on(builder);
}

static int on_number(void *context, const char *text, size_t length)
{
    Builder *builder = context;
    add(builder, VALUE_NUMBER)->text = arena_text(&builder->json->arena, text, length);
    return carry_on(builder);
}

static const char *clean(Builder *builder, const unsigned char *text, size_t length)
{
    Arena *arena = &builder->json->arena;
    const char *bytes = (const char *)text;
    const char *copy = !builder->verbatim             ? text_clean(arena, bytes, length)
                       : utf8_is_valid(bytes, length) ? arena_text(arena, bytes, length)
                                                      : NULL;
    if (!copy)
        error_input(builder->json->error, "line %d: the text is not UTF-8", current_line(builder));
    return copy ? copy : "";
}

static int on_text(void *builder, const unsigned char *text, size_t length)
{
    Value *value = add(builder, VALUE_TEXT);
    value->text = clean(builder, text, length);
    value->count = length & MAX_COUNT;
    if (length > MAX_COUNT)
        value_fail(((Builder *)builder)->json, value, "a text is above the limit of %d bytes", MAX_COUNT);
    return carry_on(builder);
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
    Builder *builder = context;
    if (memchr(text, 0, length))
        error_input(builder->json->error, "line %d: a key holds \\u0000", current_line(builder));
    builder->key = clean(builder, text, length);
    return carry_on(builder);
}

static int begin(Builder *builder, ValueKind kind)
{
    if (builder->depth == MAX_JSON_DEPTH)
        return error_input(builder->json->error, "line %d: nested deeper than the limit of %d",
                           current_line(builder), MAX_JSON_DEPTH);
    Value *value = add(builder, kind);
    builder->open[builder->depth++] = value;
    return carry_on(builder);
}

static int on_object(void *builder)
{
    return begin(builder, VALUE_OBJECT);
}

static int on_list(void *builder)
{
    return begin(builder, VALUE_LIST);
}

static int on_end(void *builder)
{
    ((Builder *)builder)->depth--;
    return true;
}

static const char *skip_space(const char *at)
{
    while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')
        at++;
    return at;
}

/* So that a matrix's text and its cells are never both in memory. */
static void release(const char *from, const char *to)
{
    uintptr_t page = (uintptr_t)getpagesize();
    from += -(uintptr_t)from % page;
    to -= (uintptr_t)to % page;
    if (from < to)
        madvise((void *)from, (size_t)(to - from), MADV_DONTNEED);
}

static const char *fail_in_matrix(Builder *builder, const Value *value, const char *at, size_t cell,
                                  const char *why)
{
    error_input(builder->json->error, "line %d: %s[%zu][%zu]: %s", line_at(builder, at), value->key,
                cell / value->count, cell % value->count, at == builder->end ? "the file ends here" : why);
    return NULL;
}

/* OSRM gives slightly negative cells for places on one piece of road. A time of -1 is more likely someone's
 * mark for "no way". */
static bool is_rounding_error(const Builder *builder, const Value *matrix, double number)
{
    bool osrm = builder->depth == 2 && !text_is(matrix->key, "matrix");
    return osrm && number > (text_is(matrix->key, "distances") ? -25 : -1);
}

/* From just inside the row's bracket to just after it. */
static const char *read_row(Builder *builder, Value *value, const char *at, size_t row)
{
    size_t size = value->count, last = row * size + size - 1;
    for (size_t cell = row * size; cell <= last; cell++) {
        double number = INFINITY;
        const char *after = decimal_scan(at = skip_space(at), &number);
        if (number < 0 && is_rounding_error(builder, value, number))
            number = 0;
        if (after ? !(number >= 0 && number <= MAX_MAGNITUDE) : strncmp(at, "null", 4) != 0)
            return fail_in_matrix(builder, value, at, cell,
                                  "expected null or a number from 0 to the limit of 1e12");
        matrix_set(value->matrix, cell, !after && cell == row * size + row ? 0 : number);
        at = skip_space(after ? after : at + 4);
        if (*at != (cell < last ? ',' : ']'))
            return fail_in_matrix(builder, value, at, cell, "expected a row of numbers as long as the first");
        at++;
    }
    return at;
}

/* Reads the rows of the list that has just been opened, and returns its closing bracket. This is five times
 * as fast as a callback for each number. */
static const char *read_matrix(Builder *builder, Value *value, const char *at)
{
    Json *json = builder->json;
    size_t size = 1;
    for (const char *scan = at; *scan && *scan != ']'; scan++)
        size += *scan == ',';
    if (size > MAX_MATRIX_PLACES)
        value_fail(json, value, "more than the limit of %d places in a matrix", MAX_MATRIX_PLACES);
    else if (2 * size * size > (size_t)(builder->end - at))
        value_fail(json, value, "the matrix is not square, or is cut short: its first row has %zu entries",
                   size);
    if (json->error->status)
        return NULL;
    value->kind = VALUE_MATRIX;
    value->count = size & MAX_COUNT;
    value->matrix = ARENA_NEW(&json->arena, Matrix, 1);
    *value->matrix = matrix_new((int)size);
    APPEND(json->matrices, json->matrix_count, json->matrix_capacity, value->matrix);
    const char *kept = at;
    for (size_t row = 0; row < size; row++) {
        if (*(at = skip_space(at)) != '[')
            return fail_in_matrix(builder, value, at, row * size, "expected a row");
        if (!(at = read_row(builder, value, at + 1, row)))
            return NULL;
        if (*(at = skip_space(at)) != (row + 1 < size ? ',' : ']'))
            return fail_in_matrix(builder, value, at, row * size, "the matrix is not square");
        at += row + 1 < size;
        if (at - kept > 1 << 22 || row + 1 == size) {
            line_at(builder, at);
            release(kept, at);
            kept = at;
        }
    }
    return at;
}

/* VROOM's `matrix` and `matrices.PROFILE.*`, and OSRM's. */
static bool has_opened_matrix(const Builder *builder)
{
    const Value *list = builder->depth ? builder->open[builder->depth - 1] : NULL;
    if (!list || list->kind != VALUE_LIST || list->count)
        return false;
    if (builder->depth == 2)
        return text_among(list->key, "matrix durations distances");
    return builder->depth == 4 && text_is(builder->open[1]->key, "matrices") &&
           text_among(list->key, "durations distances costs");
}

/* Just after the first bracket of the next list of lists, or the end. */
static const char *next_pause(const char *at, const char *end)
{
    while ((at = memchr(at, '[', (size_t)(end - at))))
        if (*skip_space(++at) == '[')
            return at;
    return end;
}

static bool check(Builder *builder, yajl_status status)
{
    if (status != yajl_status_error)
        return status == yajl_status_ok;
    unsigned char *message = yajl_get_error(builder->yajl, 0, NULL, 0);
    int line = current_line(builder);
    const char *at = builder->counted, *before = at > builder->piece ? at - 1 : at;
    const char *comma = before;
    while (comma > builder->piece && strchr(" \t\r\n", *--comma))
        continue;
    if (*comma == ',' && (*before == '}' || *before == ']'))
        error_input(builder->json->error, "line %d: JSON allows no comma after the last item", line);
    error_input(builder->json->error, "line %d: not valid JSON near \"%.*s\": %.*s", line,
                (int)MIN(strcspn(before, "\r\n"), 20U), before, (int)strcspn((char *)message, "\n"), message);
    yajl_free_error(builder->yajl, message);
    return false;
}

static bool feed(Builder *builder)
{
    for (const char *at = builder->piece; at < builder->end;) {
        builder->piece = at;
        const char *pause = builder->verbatim ? builder->end : next_pause(at, builder->end);
        if (!builder->verbatim && (builder->fed += (size_t)(pause - at)) > MAX_TEXT_BYTES)
            return error_input(builder->json->error, "more than the limit of %zu bytes outside matrices",
                               MAX_TEXT_BYTES);
        if (!check(builder, yajl_parse(builder->yajl, (const unsigned char *)at, (size_t)(pause - at))))
            return false;
        at = pause;
        if (at < builder->end && has_opened_matrix(builder) &&
            !(at = read_matrix(builder, builder->open[builder->depth - 1], at)))
            return false;
    }
    builder->piece = builder->end;
    return check(builder, yajl_complete_parse(builder->yajl));
}

static bool parse(const char *text, size_t size, int line, bool verbatim, Json *json, Error *error)
{
    static const yajl_callbacks CALLBACKS = {on_null,   on_flag, NULL,   NULL,    on_number, on_text,
                                             on_object, on_key,  on_end, on_list, on_end};
    *json = (Json){.error = error};
    Builder builder = {json, verbatim, .piece = text, .end = text + size, .counted = text, .line = line};
    if (!(builder.yajl = yajl_alloc(&CALLBACKS, NULL, &builder)))
        return error_fault(error, "out of memory");
    yajl_config(builder.yajl, yajl_allow_comments, 1);
    yajl_config(builder.yajl, yajl_dont_validate_strings, 1); /* utf8proc does */
    bool ok = feed(&builder) && value_as(json, json->root, VALUE_OBJECT);
    yajl_free(builder.yajl);
    return ok;
}

bool json_parse(const Input *input, Json *json, Error *error)
{
    return parse(input->bytes, input->size, 1, false, json, error);
}

bool json_parse_verbatim(const char *text, size_t size, int line, Json *json, Error *error)
{
    return parse(text, size, line, true, json, error);
}

void json_free(Json *json)
{
    for (int i = 0; i < json->matrix_count; i++)
        free(json->matrices[i]->cells);
    free(json->matrices);
    names_free(&json->ignored);
    arena_free(&json->arena);
}
