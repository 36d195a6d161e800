/* A map's roads for one mode, prepared for quick searches. Private to lib/roads.
 *
 * A vertex is the end of an arc, so an edge is a turn and the arc that it leads to. Vertex i stands for arc
 * i. Further vertices stand for an arc that was reached along the first part of a longer ban. */
#pragma once

#include "roads/map.h"

/* In hundredths of a second and of a metre. Routes have the least weight, which is their time plus what
 * drivers would give to avoid private and narrow roads. */
typedef struct {
    uint32_t weight, time, length;
} Effort;
#define FAR (1u << 30) /* a weight that counts as no way; the sum of three lesser ones fits */

static inline Effort effort_add(Effort a, Effort b)
{
    return (Effort){a.weight + b.weight, a.time + b.time, a.length + b.length};
}

/* Of so much of an arc that is open to the mode. */
Effort arc_effort(const Map *map, Mode mode, int arc, double share);

typedef struct {
    int from, to;  /* vertices */
    Effort effort; /* of the turn alone */
} Turn;

/* To a vertex of higher rank, or from one. */
typedef struct {
    int rank;
    int middle; /* the rank of the vertex that a shortcut skips, or NONE */
    Effort effort;
} Edge;

enum { FORWARD, BACKWARD };

/* Only lists, so that the cache can hold it. */
typedef struct {
    LIST(int) arcs;        /* of the vertices */
    LIST(Turn) turns;      /* sorted by the arc that they lead to */
    LIST(int) first_turns; /* per arc, and one more */
    /* Per arc: the number of the large strongly connected component that has it, or NONE. */
    LIST(int) components;
    /* Per link: the same number for those that any roads or paths join, or the mode's own ferries.
     * It is negative if a ferry for other modes lands there. */
    LIST(int) islands;

    /* The contraction hierarchy. Edges are listed by the rank of their lower vertex. */
    LIST(int) ranks;    /* of the vertices */
    LIST(int) vertices; /* of the ranks */
    LIST(Edge) edges;
    LIST(int) first_edges; /* at 2 * rank + FORWARD or BACKWARD, and one more */
} Network;

/* The steps that fill a zeroed network, in this order. */
void network_add_turns(Network *network, const Map *map, Mode mode);
void network_add_components(Network *network, const Map *map, Mode mode);
void network_contract(Network *network, const Map *map, Mode mode, bool show_progress);
