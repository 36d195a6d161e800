/* Finding an address on a map. Nothing is guessed; docs/roads.md has the rules. Private to lib/roads. */
#pragma once

#include "roads/map.h"

/* A text without what does not count: letter case, accents, spacing, punctuation, and whether the "Street" at
 * its end is written out. It is in the arena. */
const char *address_key(Arena *arena, const char *text);

/* Sorts the map's addresses and labels, as address_find needs them. */
void address_sort(Map *map);

/* NULL if exactly one place matches, which is then in `point`. Otherwise says why not. */
const char *address_find(const Map *map, const char *text, Point *point);
