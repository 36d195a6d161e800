#include "write/emit.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_gen.h>

#include "base/text.h"
#include "model/words.h"

enum { FLUSH_TOKENS = 4096 };

/* Adds the two things that YAJL lacks: a line break after a comma, and an escape for '<'. */
static void flush(Emitter *json)
{
    const unsigned char *at = NULL;
    size_t size = 0;
    yajl_gen_get_buf(json->yajl, &at, &size);
    if (!size)
        return;
    const unsigned char *end = at + size;
    if (json->newline) {
        fputs(*at == ',' ? ",\n" : "\n", json->out);
        at += *at == ',';
    }
    for (const unsigned char *less; (less = memchr(at, '<', (size_t)(end - at))); at = less + 1) {
        fwrite(at, 1, (size_t)(less - at), json->out);
        fputs("\\u003c", json->out);
    }
    fwrite(at, 1, (size_t)(end - at), json->out);
    yajl_gen_clear(json->yajl);
    json->newline = false;
}

static void put(Emitter *json, yajl_gen_status status __attribute__((unused)))
{
    assert(status == yajl_gen_status_ok);
    if (++json->tokens % FLUSH_TOKENS == 0)
        flush(json);
}

void emit_utf8(Emitter *json, const char *text, size_t length)
{
    put(json, yajl_gen_string(json->yajl, (const unsigned char *)text, length));
}

static void put_text(Emitter *json, const char *text)
{
    if (!text)
        return;
    char *mended = utf8_mended(text);
    emit_utf8(json, mended ? mended : text, strlen(mended ? mended : text));
    free(mended);
}

void emit_open(Emitter *json, const char *key, char bracket)
{
    if (!json->depth++ && !(json->yajl = yajl_gen_alloc(NULL)))
        abort();
    put_text(json, key);
    put(json, bracket == '{' ? yajl_gen_map_open(json->yajl) : yajl_gen_array_open(json->yajl));
}

void emit_close(Emitter *json, char bracket)
{
    put(json, bracket == '}' ? yajl_gen_map_close(json->yajl) : yajl_gen_array_close(json->yajl));
    if (--json->depth)
        return;
    flush(json);
    emit_abandon(json);
}

void emit_abandon(Emitter *json)
{
    if (json->yajl)
        yajl_gen_free(json->yajl);
    *json = (Emitter){.out = json->out};
}

void emit_break(Emitter *json)
{
    flush(json);
    json->newline = true;
}

void emit_text(Emitter *json, const char *key, const char *text)
{
    put_text(json, key);
    put_text(json, text);
}

void emit_raw(Emitter *json, const char *key, const char *literal)
{
    put_text(json, key);
    put(json, yajl_gen_number(json->yajl, literal, strlen(literal)));
}

void emit_number(Emitter *json, const char *key, double value)
{
    emit_raw(json, key, value == 0 ? "0" : isfinite(value) ? say_number(value).text : "null");
}

void emit_exact(Emitter *json, const char *key, double value)
{
    char text[32] = "null";
    for (int digits = 15; isfinite(value) && (digits == 15 || strtod(text, NULL) != value); digits++)
        snprintf(text, sizeof text, "%.*g", digits, value);
    emit_raw(json, key, text);
}

void emit_numbers(Emitter *json, const char *key, const double *values, int count)
{
    emit_open(json, key, '[');
    for (int i = 0; i < count; i++)
        emit_number(json, NULL, values[i]);
    emit_close(json, ']');
}

void emit_id(Emitter *json, const char *key, const Problem *problem, const char *id)
{
    const char *digits = id + (*id == '-');
    bool whole = *digits && !digits[strspn(digits, "0123456789")] && (*digits != '0' || !digits[1]);
    (problem->numeric_ids && whole ? emit_raw : emit_text)(json, key, id);
}

void emit_flag(Emitter *json, const char *key, bool value)
{
    emit_raw(json, key, value ? "true" : "false");
}

void emit_line(Emitter *json, const char *key, const Point *points, int count)
{
    char *line = line_encode(points, count);
    emit_text(json, key, line);
    free(line);
}

void emit_violation(Emitter *json, const char *cause, double duration)
{
    emit_open(json, NULL, '{');
    emit_text(json, "cause", cause);
    if (duration > 0)
        emit_number(json, "duration", duration);
    emit_close(json, '}');
}

void emit_description(Emitter *json, const char *description)
{
    if (description && *description)
        emit_text(json, "description", description);
}
