/* JSON, written through YAJL. Set `out` and zero the rest. A key is NULL inside a list. Closing the
 * outermost bracket writes what is left, and frees the emitter. */
#pragma once

#include <stdio.h>

#include "model/line.h"

typedef struct {
    FILE *out;
    struct yajl_gen_t *yajl;
    unsigned depth, tokens;
    bool newline; /* owed before the next value */
} Emitter;

void emit_open(Emitter *json, const char *key, char bracket); /* '{' or '[' */
void emit_close(Emitter *json, char bracket);
void emit_abandon(Emitter *json); /* frees one that has open brackets */
void emit_break(Emitter *json);   /* the next value starts a line */

/* Safe inside an HTML script element. Bytes that are not UTF-8 become U+FFFD. */
void emit_text(Emitter *json, const char *key, const char *text);
void emit_utf8(Emitter *json, const char *text, size_t length); /* a key or a value, known to be valid */
void emit_raw(Emitter *json, const char *key, const char *literal);
void emit_flag(Emitter *json, const char *key, bool value);
void emit_number(Emitter *json, const char *key, double value); /* null unless it is finite */
void emit_exact(Emitter *json, const char *key, double value);  /* the same, with digits for every bit */
void emit_numbers(Emitter *json, const char *key, const double *values, int count);
void emit_line(Emitter *json, const char *key, const Point *points, int count); /* as an encoded polyline */
void emit_id(Emitter *json, const char *key, const Problem *problem, const char *id); /* a number or a text */

/* As VROOM writes them. A duration of 0 is left out, and so is a description that is NULL or empty. */
void emit_violation(Emitter *json, const char *cause, double duration);
void emit_description(Emitter *json, const char *description);
