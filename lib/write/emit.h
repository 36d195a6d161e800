/* JSON, written as it goes. Set `out` and zero the rest. A key is NULL inside a list. */
#pragma once

#include <stdio.h>

#include "model/problem.h"

typedef struct {
    FILE *out;
    bool comma, newline; /* owed before the next value */
} Emitter;

void emit_open(Emitter *json, const char *key, char bracket); /* '{' or '[' */
void emit_close(Emitter *json, char bracket);
void emit_break(Emitter *json); /* the next value starts a line */

/* Safe inside an HTML script element. Bytes that are not UTF-8 become U+FFFD. */
void emit_text(Emitter *json, const char *key, const char *text);
void emit_raw(Emitter *json, const char *key, const char *literal);
void emit_number(Emitter *json, const char *key, double value); /* null unless it is finite */
void emit_numbers(Emitter *json, const char *key, const double *values, int count);
void emit_id(Emitter *json, const char *key, const Problem *problem, const char *id); /* a number or a text */
