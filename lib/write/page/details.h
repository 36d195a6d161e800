/* What the user's own columns mean to a driver, going by their headers. */
#pragma once

#include "model/problem.h"
#include "read/addresses.h"

typedef struct {
    bool withheld; /* it holds prices, or names a driver */
    bool is_phone;
    bool is_address; /* or a part of one */
    int end;         /* STOP_PICKUP or STOP_DELIVERY if it is about that end of a pair; else STOP_JOB */
} Detail;

typedef struct {
    const Problem *problem;
    Detail *columns;
    int address[2 * PART_COUNT]; /* columns or NONE, as address_part numbers them */
} Details;

Details details_new(Arena *arena, const Problem *problem);

/* The stop's cell, or "" if it is not for the driver at this stop. */
const char *details_cell(const Details *details, int stop, int column);
const char *details_address(Arena *arena, const Details *details, int stop); /* or "" */

/* Finds the next telephone number in `*text`, moves past it, and leaves only what is dialled in `number`. */
enum { PHONE_SIZE = 17 }; /* a plus, the 15 digits that E.164 allows, and a terminator */
bool details_next_phone(const char **text, char number[PHONE_SIZE]);
