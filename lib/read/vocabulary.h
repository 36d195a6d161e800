/* The words by which headers are known. Private to fields.c. */
#pragma once

#include "read/fields.h"

/* How a header may go on after the field's name, other than with a unit. */
typedef enum { ALONE, LOAD, NAMED, NUMBERED } Family;

/* Our name comes first, then others by how surely they mean it. Marks before a name:
 *   +  it needs a unit
 *   ~  it is a guess
 *   ?  it is a guess that the cells must bear out
 *   #  it is a guess if the cells are numbers
 * The first row that takes a header has it. */
typedef struct {
    Field field;
    int sheets;
    Measure measure;
    Family family;
    double unit; /* of a bare number, in the model's units */
    const char *names;
} FieldNames;
#define NAME_MARKS "+~?#"

extern const FieldNames FIELDS[];
extern const int FIELD_ROWS;

/* A header whose words come in any order. It has a word of each list in `needs`, and any other is in `beside`
 * or says whose value it is. The cells must bear it out. */
typedef struct {
    int sheets;
    const char *ours;
    const char *needs[2], *beside;
} Wording;

extern const Wording WORDINGS[];
extern const int WORDING_ROWS;

/* Words that say whose value it is, and leave its meaning alone. */
extern const char STOP_WORDS[], FLEET_WORDS[];
