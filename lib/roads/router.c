/* Searches in a contraction hierarchy. A best route climbs from both of its ends to a vertex where the two
 * meet. A table climbs once from each place, and keeps what it reached in buckets (Knopp et al. 2007). */
#include "roads/router.h"

#include <stdlib.h>
#include <string.h>

#include "base/heap.h"
#include "base/numbers.h"
#include "base/parallel.h"

typedef struct {
    Effort effort;
    int parent; /* a rank; or, where the climb began, -1 less the index of its spot */
} Trail;

typedef struct Climb {
    Trail *trails; /* per rank; FAR where it has not been */
    LIST(int) reached;
    LIST(int) settled; /* those at which a best route may meet */
    Heap heap;
} Climb;

static Climb *climbs_new(const Network *network, int count)
{
    Climb *climbs = NEW(Climb, count);
    for (Climb *climb = climbs; climb < climbs + count; climb++) {
        climb->trails = NEW(Trail, network->ranks.count);
        for (int rank = 0; rank < network->ranks.count; rank++)
            climb->trails[rank].effort.weight = FAR;
    }
    return climbs;
}

static void climbs_free(Climb *climbs, int count)
{
    for (int i = 0; climbs && i < count; i++) {
        free(climbs[i].trails);
        free(climbs[i].reached.items);
        free(climbs[i].settled.items);
        free(climbs[i].heap.entries);
    }
    free(climbs);
}

static inline void reach(Climb *climb, int rank, Trail trail)
{
    if (trail.effort.weight >= climb->trails[rank].effort.weight)
        return;
    if (climb->trails[rank].effort.weight == FAR)
        PUSH(climb->reached, rank);
    climb->trails[rank] = trail;
    heap_push(&climb->heap, (HeapEntry){(float)trail.effort.weight, rank});
}

/* Forwards, a climb starts at the end of the spot's arc. Backwards, it starts before the turns into it. */
static void start_at(const Router *router, Climb *climb, Spot spot, int index, int side)
{
    const Network *network = router->network;
    Effort part =
        arc_effort(router->map, router->mode, spot.arc, side == FORWARD ? 1 - spot.share : spot.share);
    if (side == FORWARD) {
        reach(climb, network->ranks.items[spot.arc], (Trail){part, -1 - index});
        return;
    }
    for (int i = network->first_turns.items[spot.arc]; i < network->first_turns.items[spot.arc + 1]; i++) {
        const Turn *turn = &network->turns.items[i];
        reach(climb, network->ranks.items[turn->from], (Trail){effort_add(turn->effort, part), -1 - index});
    }
}

static inline const Edge *edges_of(const Network *network, int rank, int side, const Edge **end)
{
    *end = network->edges.items + network->first_edges.items[2 * rank + side + 1];
    return network->edges.items + network->first_edges.items[2 * rank + side];
}

/* Whether a way down from a higher vertex beats the way up, so that no best route passes here. */
static inline bool is_stalled(const Network *network, const Climb *climb, int rank, int side)
{
    for (const Edge *end, *edge = edges_of(network, rank, !side, &end); edge < end; edge++)
        if (climb->trails[edge->rank].effort.weight + edge->effort.weight < climb->trails[rank].effort.weight)
            return true;
    return false;
}

static void climb_from(const Router *router, Climb *climb, const Snap *snap, int side)
{
    EACH (rank, climb->reached)
        climb->trails[*rank].effort.weight = FAR;
    climb->reached.count = climb->settled.count = 0;
    for (int i = 0; i < snap->count; i++)
        start_at(router, climb, snap->spots[i], i, side);
    while (climb->heap.count) {
        HeapEntry top = heap_pop(&climb->heap);
        Effort effort = climb->trails[top.item].effort;
        if (top.key > (float)effort.weight || is_stalled(router->network, climb, top.item, side))
            continue;
        PUSH(climb->settled, top.item);
        for (const Edge *end, *edge = edges_of(router->network, top.item, side, &end); edge < end; edge++)
            reach(climb, edge->rank, (Trail){effort_add(effort, edge->effort), top.item});
    }
}

/* The route that stays on one arc, and its two spots; its weight is FAR if there is none. */
static Effort stay_on_arc(const Router *router, const Snap *from, const Snap *to, Spot ends[2])
{
    Effort best = {.weight = FAR};
    for (const Spot *a = from->spots; a < from->spots + from->count; a++)
        for (const Spot *b = to->spots; b < to->spots + to->count; b++) {
            if (a->arc != b->arc || a->share > b->share)
                continue;
            Effort effort = arc_effort(router->map, router->mode, a->arc, b->share - a->share);
            if (effort.weight < best.weight) {
                best = effort;
                ends[0] = *a;
                ends[1] = *b;
            }
        }
    return best;
}

/* A target's backward climb has settled this rank. */
typedef struct {
    int rank;
    Effort effort;
} Entry;

/* In a linked list of the targets on one link. */
typedef struct {
    int target, next;
} OnLink;

/* Apart from its Entry, as the innermost loop reads nothing else. */
typedef struct {
    uint32_t target, weight;
} Offer;

typedef struct {
    const Router *router;
    const Snap *snaps;
    int count;
    uint32_t *times, *lengths;
    Climb *climbs;         /* per worker */
    uint64_t *bests;       /* per worker and target: the least weight, above the index of its entry */
    LIST(Entry) * settled; /* per target */
    int *buckets;          /* per rank and one more: the first of its entries */
    Entry *entries;
    Offer *offers;
    int *first_on_links; /* per link: where its list starts in `on_links`, counted from 1 */
    LIST(OnLink) on_links;
} Table;

static void climb_to_target(void *context, int target, int worker)
{
    Table *table = context;
    Climb *climb = &table->climbs[worker];
    climb_from(table->router, climb, &table->snaps[target], BACKWARD);
    EACH (rank, climb->settled)
        PUSH(table->settled[target], (Entry){*rank, climb->trails[*rank].effort});
}

static void fill_buckets(Table *table)
{
    int ranks = table->router->network->ranks.count;
    table->buckets = NEW(int, ranks + 1);
    for (int target = 0; target < table->count; target++)
        EACH (entry, table->settled[target])
            table->buckets[entry->rank]++;
    for (int rank = 0; rank < ranks; rank++)
        table->buckets[rank + 1] += table->buckets[rank];
    table->entries = NEW(Entry, table->buckets[ranks]);
    table->offers = NEW(Offer, table->buckets[ranks]);
    for (int target = table->count; target-- > 0;) {
        EACH (entry, table->settled[target]) {
            int at = --table->buckets[entry->rank];
            table->entries[at] = *entry;
            table->offers[at] = (Offer){(uint32_t)target, entry->effort.weight};
        }
        free(table->settled[target].items);
        for (int i = 0; i < table->snaps[target].count; i++) {
            int *first = &table->first_on_links[table->snaps[target].spots[i].arc / 2];
            PUSH(table->on_links, (OnLink){target, *first});
            *first = table->on_links.count;
        }
    }
}

static void set_cell(const Table *table, int source, int target, Effort effort)
{
    size_t at = (size_t)source * (size_t)table->count + (size_t)target;
    table->times[at] = effort.weight >= FAR ? UNREACHABLE : (effort.time + 5) / 10;
    table->lengths[at] = effort.weight >= FAR ? UNREACHABLE : (effort.length + 5) / 10;
}

static void scan_buckets(const Table *table, const Climb *climb, uint64_t *restrict bests)
{
    memset(bests, 0xff, (size_t)table->count * sizeof *bests);
    EACH (rank, climb->settled) {
        uint64_t weight = climb->trails[*rank].effort.weight;
        for (uint32_t at = (uint32_t)table->buckets[*rank], end = (uint32_t)table->buckets[*rank + 1];
             at < end; at++) {
            Offer offer = table->offers[at];
            bests[offer.target] = MIN(bests[offer.target], (weight + offer.weight) << 32 | at);
        }
    }
}

static void fill_row(void *context, int source, int worker)
{
    const Table *table = context;
    const Snap *from = &table->snaps[source];
    Climb *climb = &table->climbs[worker];
    uint64_t *bests = table->bests + (size_t)worker * (size_t)table->count;
    climb_from(table->router, climb, from, FORWARD);
    scan_buckets(table, climb, bests);
    for (int target = 0; target < table->count; target++) {
        const Entry *entry = bests[target] == UINT64_MAX ? NULL : &table->entries[(uint32_t)bests[target]];
        set_cell(table, source, target,
                 entry ? effort_add(climb->trails[entry->rank].effort, entry->effort)
                       : (Effort){.weight = FAR});
    }
    for (const Spot *spot = from->spots; spot < from->spots + from->count; spot++)
        for (int at = table->first_on_links[spot->arc / 2]; at; at = table->on_links.items[at - 1].next) {
            int target = table->on_links.items[at - 1].target;
            Effort effort = stay_on_arc(table->router, from, &table->snaps[target], (Spot[2]){0});
            if (effort.weight < FAR && effort.weight <= bests[target] >> 32)
                set_cell(table, source, target, effort);
        }
    set_cell(table, source, source, (Effort){0});
}

void router_table(const Router *router, const Snap *snaps, int count, int workers, uint32_t *times,
                  uint32_t *lengths)
{
    workers = CLAMP(count / 64, 1, workers); /* each needs memory for the whole map */
    Table table = {router,
                   snaps,
                   count,
                   times,
                   lengths,
                   .climbs = climbs_new(router->network, workers),
                   .bests = NEW(uint64_t, workers * count),
                   .settled = memory_new((size_t)count, sizeof *table.settled),
                   .first_on_links = NEW(int, router->map->links.count)};
    parallel_for(count, workers, climb_to_target, &table);
    fill_buckets(&table);
    parallel_for(count, workers, fill_row, &table);
    climbs_free(table.climbs, workers);
    free(table.bests);
    free(table.settled);
    free(table.buckets);
    free(table.entries);
    free(table.offers);
    free(table.first_on_links);
    free(table.on_links.items);
}

/* The arc's points after the share `from`, and before the share `to`. */
static void trace_arc(const Map *map, int arc, double from, double to, Line *line)
{
    const Link *link = arc_link(map, arc);
    double along = 0;
    for (int i = 1; i < link->points.count; i++) {
        along += points_apart(arc_point(map, arc, i - 1), arc_point(map, arc, i));
        if (along > from * link->metres && (to == 1 || along < to * link->metres))
            PUSH(*line, arc_point(map, arc, i));
    }
}

/* The arcs after the rank `from`, up to the rank `to`, which an edge joins. */
static void trace_edge(const Router *router, int from, int to, Line *line)
{
    const Network *network = router->network;
    const Edge *end, *edge = edges_of(network, MIN(from, to), from < to ? FORWARD : BACKWARD, &end);
    while (edge->rank != MAX(from, to))
        edge++;
    if (edge->middle == NONE) {
        trace_arc(router->map, network->arcs.items[network->vertices.items[to]], 0, 1, line);
    } else {
        trace_edge(router, from, edge->middle, line);
        trace_edge(router, edge->middle, to, line);
    }
}

static void trace_up_to(const Router *router, const Trail *trails, const Snap *from, int rank, Line *line)
{
    int parent = trails[rank].parent;
    if (parent < 0) {
        trace_arc(router->map, from->spots[-1 - parent].arc, from->spots[-1 - parent].share, 1, line);
    } else {
        trace_up_to(router, trails, from, parent, line);
        trace_edge(router, parent, rank, line);
    }
}

static void trace_down_from(const Router *router, const Trail *trails, int rank, const Snap *to, Line *line)
{
    for (; trails[rank].parent >= 0; rank = trails[rank].parent)
        trace_edge(router, rank, trails[rank].parent, line);
    Spot spot = to->spots[-1 - trails[rank].parent];
    trace_arc(router->map, spot.arc, 0, spot.share, line);
}

void router_trace(const Router *router, Tracer *tracer, const Snap *from, const Snap *to, Line *line)
{
    if (!tracer->climbs)
        tracer->climbs = climbs_new(router->network, 2);
    Climb *up = &tracer->climbs[FORWARD], *down = &tracer->climbs[BACKWARD];
    climb_from(router, up, from, FORWARD);
    climb_from(router, down, to, BACKWARD);
    Spot ends[2] = {0};
    uint32_t least = stay_on_arc(router, from, to, ends).weight;
    int top = NONE;
    EACH (rank, up->settled) {
        uint32_t weight = up->trails[*rank].effort.weight + down->trails[*rank].effort.weight;
        if (weight < least) {
            least = weight;
            top = *rank;
        }
    }
    if (least >= FAR)
        return;
    PUSH(*line, from->point);
    if (top == NONE) {
        trace_arc(router->map, ends[0].arc, ends[0].share, ends[1].share, line);
    } else {
        trace_up_to(router, up->trails, from, top, line);
        trace_down_from(router, down->trails, top, to, line);
    }
    PUSH(*line, to->point);
}

void tracer_free(Tracer *tracer)
{
    climbs_free(tracer->climbs, 2);
    tracer->climbs = NULL;
}
