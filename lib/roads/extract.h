/* What a map needs of an OpenStreetMap file, still by its ids. Private to lib/roads. */
#pragma once

#include "roads/map.h"

/* Each of these three begins with the id by which its list is sorted. */
typedef struct {
    int64_t id;
    Point point;
} Node;

typedef struct {
    int64_t id;
    Obstacle obstacle;
} Hindrance;

typedef struct {
    int64_t id;
    Span nodes; /* in Extract.ids */
    int way;    /* in Map.ways */
    float ferry_seconds;
    Span links; /* once it is cut into them */
} Road;

/* One turn of a restriction. Its members, in Extract.ids, are the way it comes from, the node or the ways
 * that it passes, and the way it goes to. */
typedef struct {
    Span members;
    bool via_node;
    Modes forbids, compels;
} Restriction;

typedef struct {
    LIST(Node) nodes;
    LIST(Hindrance) hindrances;
    LIST(Road) roads;
    LIST(Restriction) restrictions;
    LIST(int64_t) ids;
} Extract;

/* Also gives the map its text, ways, addresses, labels and waters. Free both, also after a failure. */
bool extract_read(const char *path, Extract *extract, Map *map, Error *error);
void extract_free(Extract *extract);

/* The index in one of the sorted lists, or NONE. */
#define FIND_ID(list, id) extract_find((list).items, (list).count, sizeof *(list).items, id)
int extract_find(const void *items, int count, size_t size, int64_t id);
