/* Where roads are closed or one-way, a stop may be reachable only by way of other unassigned ones, so that no
 * insertion of one stop at a time ever serves it. */
#include "search/moves/moves.h"

/* The quickest ways between one stop and every node, through unassigned stops only. */
typedef struct {
    int64_t *lengths;
    int *towards; /* the next node on the way to the stop */
} Ways;

/* An unassigned stop that needs no other, and excludes none. */
static bool is_plain_job(const State *state, int stop)
{
    return state_tour_of(state, stop) == NONE && node_partner(state->sub, stop) == NONE &&
           node_next_option(state->sub, stop) == stop;
}

/* Dijkstra's method. `cells` is a table's `from` for the ways out of the stop, or its `to` for those into it.
 */
static Ways find_ways(State *state, const Van *van, const int32_t *cells, int stop)
{
    const Subproblem *sub = state->sub;
    Ways ways = {ARENA_NEW(sub->arena, int64_t, sub->node_count),
                 ARENA_NEW(sub->arena, int, sub->node_count)};
    bool *settled = ARENA_NEW(sub->arena, bool, sub->node_count);
    for (int node = 0; node < sub->node_count; node++)
        ways.lengths[node] = node == stop ? 0 : BARRED;
    for (int at = stop, next; at != NONE; at = next) {
        const int32_t *row = table_row(sub, cells, at);
        settled[at] = true;
        next = NONE;
        for (int node = 0; node < sub->node_count; node++) {
            if (ways.lengths[at] + row[node] < ways.lengths[node]) {
                ways.lengths[node] = ways.lengths[at] + row[node];
                ways.towards[node] = at;
            }
            if (node < sub->stop_count && !settled[node] && is_plain_job(state, node) &&
                van_may_serve(van, node) && ways.lengths[node] < (next == NONE ? BARRED : ways.lengths[next]))
                next = node;
        }
    }
    return ways;
}

static int cheapest_edge(const Tour *tour, Ways in, Ways out)
{
    int best = NONE;
    int64_t least = BARRED;
    for (int edge = 0; edge <= tour->count; edge++) {
        int64_t length = in.lengths[tour->nodes[edge]] + out.lengths[tour->nodes[edge + 1]];
        if (tour_is_open(tour, edge) && length < least) {
            least = length;
            best = edge;
        }
    }
    return best;
}

bool insert_chain(State *state, int stop, int index)
{
    if (!is_plain_job(state, stop))
        return false;
    const Van *van = state->tours[index]->van;
    const Table *table = van->time ? van->time : van->cost;
    Ways in = find_ways(state, van, table->to, stop), out = find_ways(state, van, table->from, stop);
    int edge = cheapest_edge(state->tours[index], in, out), count = 0;
    if (edge == NONE)
        return false;
    int32_t *chain = state->buffer;
    for (int at = state->tours[index]->nodes[edge]; at != stop; state_remove(state, at))
        chain[count++] = at = in.towards[at];
    int inward = count;
    for (int at = out.towards[state->tours[index]->nodes[edge + 1]]; at != stop; at = out.towards[at]) {
        if (state->is_removed[at]) /* the way in has it */
            continue;
        COPY(chain + inward + 1, chain + inward, count++ - inward);
        state_remove(state, chain[inward] = at);
    }
    tour_splice(state_edit(state, index, true), edge + 1, edge + 1, chain, count);
    state_refresh(state, index);
    return true;
}
