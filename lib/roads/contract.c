/* Contraction hierarchies (Geisberger, Sanders, Schultes and Delling 2008). Vertices are taken out one by
 * one, and a shortcut replaces each best path through them. The order is their rank. */
#include <stdlib.h>
#include <time.h>

#include "base/heap.h"
#include "base/numbers.h"
#include "roads/network.h"

/* A search for another path that gives up costs a needless shortcut, never a wrong route. */
enum { WITNESS_STEPS = 400 };
enum { SECONDS_BETWEEN_NOTES = 3 };

typedef struct {
    int vertex, middle;
    Effort effort;
    int hops; /* the turns that it stands for */
} Neighbour;
typedef LIST(Neighbour) Neighbours;

typedef struct {
    int from;
    Neighbour to;
} Shortcut;

typedef struct {
    uint32_t weight; /* from the witness search's start, or FAR */
    uint32_t wanted; /* for a target that has no witness yet: the weight through the vertex, plus 1 */
} Reach;

typedef struct {
    Neighbours (*neighbours)[2]; /* per vertex: FORWARD and BACKWARD, among those not yet taken out */
    int *levels;
    Reach *reaches;
    LIST(int) reached;
    Heap heap;
    LIST(Shortcut) shortcuts; /* that the vertex last tried needs */
} Contraction;

static void put(Neighbours *list, Neighbour neighbour)
{
    EACH (old, *list)
        if (old->vertex == neighbour.vertex) {
            if (neighbour.effort.weight < old->effort.weight)
                *old = neighbour;
            return;
        }
    /* Most lists stay very short, and there are millions. */
    if (list->count == list->capacity)
        list->items =
            memory_resize(list->items, (size_t)(list->capacity += 2 + list->count / 2), sizeof neighbour);
    list->items[list->count++] = neighbour;
}

static void connect(Contraction *work, Shortcut edge)
{
    int to = edge.to.vertex;
    put(&work->neighbours[edge.from][FORWARD], edge.to);
    edge.to.vertex = edge.from;
    put(&work->neighbours[to][BACKWARD], edge.to);
}

static uint32_t most_wanted(const Contraction *work, const Neighbours *targets)
{
    uint32_t most = 0;
    EACH (target, *targets)
        most = MAX(most, work->reaches[target->vertex].wanted);
    return most;
}

/* Clears `wanted` for each target that some path from the start reaches as cheaply without the vertex. */
static void find_witnesses(Contraction *work, int start, int vertex)
{
    const Neighbours *targets = &work->neighbours[vertex][FORWARD];
    Reach *reaches = work->reaches;
    uint32_t limit = most_wanted(work, targets);
    work->heap.count = 0;
    heap_push(&work->heap, (HeapEntry){0, start});
    reaches[start].weight = reaches[vertex].weight = 0; /* so that no path improves on either */
    for (int steps = 0; work->heap.count && steps < WITNESS_STEPS;) {
        HeapEntry top = heap_pop(&work->heap);
        uint32_t weight = reaches[top.item].weight;
        if (top.key > (float)weight)
            continue;
        if (weight >= limit)
            break;
        steps++;
        EACH (next, work->neighbours[top.item][FORWARD]) {
            Reach *reach = &reaches[next->vertex];
            uint32_t sum = weight + next->effort.weight;
            if (sum >= reach->weight || sum >= limit)
                continue;
            if (reach->weight == FAR)
                PUSH(work->reached, next->vertex);
            reach->weight = sum;
            heap_push(&work->heap, (HeapEntry){(float)sum, next->vertex});
            if (sum < reach->wanted) {
                reach->wanted = 0;
                limit = most_wanted(work, targets);
            }
        }
    }
    EACH (touched, work->reached)
        reaches[*touched].weight = FAR;
    reaches[start].weight = reaches[vertex].weight = FAR;
    work->reached.count = 0;
}

static void list_shortcuts(Contraction *work, int vertex, const Neighbour *from)
{
    const Neighbours *targets = &work->neighbours[vertex][FORWARD];
    bool rivalled = false; /* whether some target has another way in */
    EACH (to, *targets) {
        uint32_t weight = from->effort.weight + to->effort.weight;
        work->reaches[to->vertex].wanted = to->vertex == from->vertex || weight >= FAR ? 0 : weight + 1;
        rivalled |= work->neighbours[to->vertex][BACKWARD].count > 1;
    }
    if (rivalled)
        find_witnesses(work, from->vertex, vertex);
    EACH (to, *targets) {
        if (work->reaches[to->vertex].wanted)
            PUSH(work->shortcuts, (Shortcut){from->vertex,
                                             {to->vertex, vertex, effort_add(from->effort, to->effort),
                                              from->hops + to->hops}});
        work->reaches[to->vertex].wanted = 0;
    }
}

/* Lists the shortcuts that taking the vertex out needs, and says how bad that would be, by the measure of
 * Dibbelt, Strasser and Wagner (2016). */
static float try_vertex(Contraction *work, int vertex)
{
    work->shortcuts.count = 0;
    EACH (from, work->neighbours[vertex][BACKWARD])
        list_shortcuts(work, vertex, from);
    float removed = 1, hops_removed = 1, hops_added = 0;
    for (int side = FORWARD; side <= BACKWARD; side++)
        EACH (neighbour, work->neighbours[vertex][side]) {
            removed++;
            hops_removed += (float)neighbour->hops;
        }
    EACH (shortcut, work->shortcuts)
        hops_added += (float)shortcut->to.hops;
    return (float)work->levels[vertex] + 4 * (float)work->shortcuts.count / removed +
           2 * hops_added / hops_removed;
}

/* Its edges name vertices until all ranks are known. */
static void take_out(Contraction *work, Network *network, int vertex)
{
    network->ranks.items[vertex] = network->vertices.count;
    PUSH(network->vertices, vertex);
    for (int side = FORWARD; side <= BACKWARD; side++) {
        PUSH(network->first_edges, network->edges.count);
        EACH (neighbour, work->neighbours[vertex][side]) {
            PUSH(network->edges, (Edge){neighbour->vertex, neighbour->middle, neighbour->effort});
            work->levels[neighbour->vertex] = MAX(work->levels[neighbour->vertex], work->levels[vertex] + 1);
            Neighbours *back = &work->neighbours[neighbour->vertex][!side];
            EACH (mirror, *back)
                if (mirror->vertex == vertex)
                    *mirror = back->items[--back->count];
        }
        free(work->neighbours[vertex][side].items);
    }
    EACH (shortcut, work->shortcuts)
        connect(work, *shortcut);
}

static void take_all_out(Contraction *work, Network *network, bool show_progress)
{
    int count = network->arcs.count;
    Heap queue = {0};
    time_t shown = time(NULL);
    for (int vertex = 0; vertex < count; vertex++)
        heap_push(&queue, (HeapEntry){try_vertex(work, vertex), vertex});
    /* A vertex's place in the queue is renewed only when it comes up. */
    while (queue.count) {
        int vertex = heap_pop(&queue).item;
        float badness = try_vertex(work, vertex);
        if (queue.count && badness > queue.entries->key) {
            heap_push(&queue, (HeapEntry){badness, vertex});
            continue;
        }
        take_out(work, network, vertex);
        if (show_progress && queue.count % 1024 == 1023 && time(NULL) >= shown + SECONDS_BETWEEN_NOTES) {
            note("%.0f%% prepared",
                 100 * pow(1 - (double)queue.count / count, 3)); /* the last take longest */
            shown = time(NULL);
        }
    }
    free(queue.entries);
}

void network_contract(Network *network, const Map *map, Mode mode, bool show_progress)
{
    int count = network->arcs.count;
    Contraction work = {.neighbours = memory_new((size_t)count, sizeof *work.neighbours),
                        .levels = NEW(int, count),
                        .reaches = NEW(Reach, count)};
    for (int vertex = 0; vertex < count; vertex++)
        work.reaches[vertex].weight = FAR;
    EACH (turn, network->turns) {
        Effort effort = effort_add(turn->effort, arc_effort(map, mode, network->arcs.items[turn->to], 1));
        if (turn->from != turn->to)
            connect(&work, (Shortcut){turn->from, {turn->to, NONE, effort, 1}});
    }
    FILL(network->ranks, count);
    take_all_out(&work, network, show_progress);
    PUSH(network->first_edges, network->edges.count);
    EACH (edge, network->edges) {
        edge->rank = network->ranks.items[edge->rank];
        edge->middle = edge->middle == NONE ? NONE : network->ranks.items[edge->middle];
    }
    free(work.neighbours);
    free(work.levels);
    free(work.reaches);
    free(work.reached.items);
    free(work.heap.entries);
    free(work.shortcuts.items);
}
