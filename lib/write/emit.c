#include "write/emit.h"

#include <string.h>

#include "write/words.h"

/* The length of the UTF-8 sequence that begins with a byte above 127, or 0 if it is malformed. */
static int decode(const unsigned char *bytes, unsigned *code)
{
    static const unsigned LEAST[] = {0, 0, 0x80, 0x800, 0x10000};
    int length = bytes[0] >= 0xf8 || bytes[0] < 0xc0 ? 0 : 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    *code = bytes[0] & (0x7fU >> length);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3fU);
    }
    return *code >= LEAST[length] && *code <= 0x10ffff && (*code < 0xd800 || *code > 0xdfff) ? length : 0;
}

static void put_string(FILE *out, const char *text)
{
    putc_unlocked('"', out);
    for (const unsigned char *c = (const unsigned char *)text; *c;) {
        unsigned code = *c;
        int length = code < 0x80 ? 1 : decode(c, &code);
        if (code == '"' || code == '\\')
            putc_unlocked('\\', out);
        if (!length)
            fputs("\\ufffd", out);
        else if (code == '\n')
            fputs("\\n", out);
        else if (code < ' ' || code == '<' || code == 0x7f || code == 0x2028 || code == 0x2029)
            fprintf(out, "\\u%04x", code);
        else
            for (int i = 0; i < length; i++)
                putc_unlocked(c[i], out);
        c += length ? length : 1;
    }
    putc_unlocked('"', out);
}

static void begin_value(Emitter *json, const char *key)
{
    if (json->comma)
        putc_unlocked(',', json->out);
    if (json->newline)
        putc_unlocked('\n', json->out);
    json->comma = true;
    json->newline = false;
    if (key) {
        put_string(json->out, key);
        putc_unlocked(':', json->out);
    }
}

void emit_open(Emitter *json, const char *key, char bracket)
{
    begin_value(json, key);
    putc_unlocked(bracket, json->out);
    json->comma = false;
}

void emit_close(Emitter *json, char bracket)
{
    putc_unlocked(bracket, json->out);
    json->comma = true;
}

void emit_break(Emitter *json)
{
    json->newline = true;
}

void emit_text(Emitter *json, const char *key, const char *text)
{
    begin_value(json, key);
    put_string(json->out, text);
}

void emit_raw(Emitter *json, const char *key, const char *literal)
{
    begin_value(json, key);
    for (; *literal; literal++)
        putc_unlocked(*literal, json->out);
}

void emit_number(Emitter *json, const char *key, double value)
{
    emit_raw(json, key, value == 0 ? "0" : isfinite(value) ? say_number(value).text : "null");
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
