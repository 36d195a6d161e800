/* Which roads hang together. */
#include <stdlib.h>

#include "base/numbers.h"
#include "roads/network.h"

/* A smaller component is a car park or a road that the extract's edge cuts off, unless it is the largest. */
enum { LARGE_COMPONENT = 1000 };

typedef struct {
    int order, low; /* Tarjan's; the order counts from 1 */
    int next_turn, caller;
    int root; /* of its component, once that is complete; or NONE */
    int size; /* of the component, for a root */
} Mark;

/* Tarjan's algorithm without recursion. It follows turns backwards, which gives the same components. */
static void explore(const Network *network, Mark *marks, int *stack, int *order, int start)
{
    const int *firsts = network->first_turns.items, *arcs = network->arcs.items;
    int height = 0;
    for (int vertex = start, caller = NONE; vertex != NONE;) {
        Mark *mark = &marks[vertex];
        if (!mark->order) {
            ++*order;
            *mark = (Mark){*order, *order, firsts[arcs[vertex]], caller, NONE, 0};
            stack[height++] = vertex;
        }
        if (mark->next_turn < firsts[arcs[vertex] + 1]) {
            const Turn *turn = &network->turns.items[mark->next_turn++];
            if (turn->to == vertex && !marks[turn->from].order) {
                caller = vertex;
                vertex = turn->from;
            } else if (turn->to == vertex && marks[turn->from].root == NONE) {
                mark->low = MIN(mark->low, marks[turn->from].order);
            }
            continue;
        }
        for (; mark->low == mark->order && mark->root == NONE; mark->size++)
            marks[stack[--height]].root = vertex;
        if ((vertex = mark->caller) != NONE)
            marks[vertex].low = MIN(marks[vertex].low, mark->low);
    }
}

static int leader(int *leaders, int junction)
{
    while (leaders[junction] != junction)
        junction = leaders[junction] = leaders[leaders[junction]];
    return junction;
}

static bool is_closed_ferry(const Way *way, Mode mode)
{
    return way->kind == FEATURE_FERRY && way->speeds[mode][0] == 0;
}

static void add_islands(Network *network, const Map *map, Mode mode)
{
    int *leaders = NEW(int, map->junctions.count);
    for (int i = 0; i < map->junctions.count; i++)
        leaders[i] = i;
    EACH (link, map->links)
        if (!is_closed_ferry(&map->ways.items[link->way], mode)) {
            int joined = leader(leaders, link->ends[1]);
            leaders[leader(leaders, link->ends[0])] = joined;
        }
    bool *has_ferry = NEW(bool, map->junctions.count);
    EACH (link, map->links)
        if (is_closed_ferry(&map->ways.items[link->way], mode))
            has_ferry[leader(leaders, link->ends[0])] = has_ferry[leader(leaders, link->ends[1])] = true;
    EACH (link, map->links) {
        int island = leader(leaders, link->ends[0]);
        PUSH(network->islands, has_ferry[island] ? -1 - island : island);
    }
    free(has_ferry);
    free(leaders);
}

void network_add_components(Network *network, const Map *map, Mode mode)
{
    int count = network->arcs.count, order = 0, largest = 2;
    Mark *marks = NEW(Mark, count);
    int *stack = NEW(int, count);
    for (int vertex = 0; vertex < count; vertex++)
        if (!marks[vertex].order)
            explore(network, marks, stack, &order, vertex);
    for (int vertex = 0; vertex < count; vertex++)
        largest = MAX(largest, marks[vertex].size);
    for (int arc = 0; arc < 2 * map->links.count; arc++) {
        int root = marks[arc].root;
        PUSH(network->components, marks[root].size >= MIN(largest, (int)LARGE_COMPONENT) ? root : NONE);
    }
    /* An arc that is only reached along a ban's first part is as good as its other vertex. */
    for (int vertex = 2 * map->links.count; vertex < count; vertex++)
        if (marks[marks[vertex].root].size >= MIN(largest, (int)LARGE_COMPONENT))
            network->components.items[network->arcs.items[vertex]] = marks[vertex].root;
    free(marks);
    free(stack);
    add_islands(network, map, mode);
}
