/* The columns that make up an address. They stay among the user's own, so that outputs carry them. */
#pragma once

#include "base/memory.h"

typedef enum { PART_ADDRESS, PART_STREET, PART_NUMBER, PART_POSTCODE, PART_TOWN, PART_COUNT } AddressPart;

/* The AddressPart that a header names, plus PART_COUNT if it is the pickup's; or -1. `rank` may be NULL;
 * lower is more surely meant. */
int address_part(Arena *arena, const char *header, int *rank);

/* The cells of the parts as one text, which is empty without a street. It may be in the arena. */
const char *address_join(Arena *arena, const char *const cells[PART_COUNT]);
