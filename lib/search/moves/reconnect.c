/* Ruin and recreate moves a few stops at a time. These moves carry whole stretches, and the recreation that
 * follows mends the joins. */
#include "base/numbers.h"
#include "search/moves/cross.h"
#include "search/moves/moves.h"
#include "search/tuning.h"

static int index_of(const State *state, Stretch stretch)
{
    return (int)(stretch.tour->van - state->sub->vans);
}

/* The same stretch in the buffer that the step may write to. */
static Stretch edit(State *state, Stretch stretch)
{
    return (Stretch){state_edit(state, index_of(state, stretch), true), stretch.from, stretch.to};
}

static void reverse(State *state, Stretch stretch)
{
    if (!state->sub->reversible || !stretch_can_cut(state->sub, stretch))
        return;
    stretch_reverse(edit(state, stretch));
    state_refresh(state, index_of(state, stretch));
}

static void exchange(State *state, Stretch a, Stretch b, bool backwards)
{
    if (!stretch_can_cut(state->sub, a) || !stretch_can_cut(state->sub, b))
        return;
    a = edit(state, a);
    b = edit(state, b);
    if (backwards) {
        stretch_reverse(a);
        stretch_reverse(b);
    }
    stretch_exchange(a, b, state->buffer);
    state_refresh(state, index_of(state, a));
    state_refresh(state, index_of(state, b));
}

/* From the edge to the next gap of its tour, to the end of its trip, or a few visits on. */
static Stretch stretch_from(State *state, int index, int edge)
{
    const Tour *tour = state->tours[index];
    int end = edge + random_below(&state->random, LONGEST_CROSSING);
    for (int i = 0; i < state->gap_count; i++)
        if (state->gaps[i].tour == index && state->gaps[i].edge > edge)
            end = state->gaps[i].edge;
    for (int t = tour->trip_count - 1; tour->trip_count > 1 && t >= 0 && tour->trips[t].end > edge; t--)
        end = tour->trips[t].end - 1;
    return (Stretch){state->tours[index], edge, MIN(end, tour->count)};
}

/* Of the positions after `from`, up to `to`. */
static Load load_between(const Subproblem *sub, const Tour *tour, int from, int to, int load)
{
    Load sum = 0;
    for (int i = from + 1; i <= to; i++)
        sum += sub->deliveries[tour->nodes[i] * sub->load_count + load];
    return sum;
}

static const Trip *trip_at(const Tour *tour, int edge)
{
    const Trip *trip = tour->trips;
    while (trip < tour->trips + tour->trip_count - 1 && trip->end <= edge)
        trip++;
    return trip;
}

/* A quick screen of one tour up to an edge, followed by another from an edge on. A swap that breaks a rule
 * wastes the whole step, and on days with many rules most would. */
static bool may_take_tail(const State *state, const Tour *head, int edge, const Tour *tail, int cut)
{
    const Subproblem *sub = state->sub;
    const Van *van = head->van;
    const Trip *left = trip_at(head, edge), *right = trip_at(tail, cut),
               *end = tail->trips + tail->trip_count;
    int reloads = (int)(left - head->trips) + (int)(end - right) - 1;
    if (reloads >= van->max_trips || edge + tail->count - cut - reloads > van->max_stops ||
        (sub->clock && head->busy[edge] + tail->busy[tail->count + 1] - tail->busy[cut] > van->longest))
        return false;
    for (int load = 0; load < sub->load_count; load++) {
        Load most = load_between(sub, head, left->first, edge, load) +
                    load_between(sub, tail, cut, right->end - 1, load);
        for (const Trip *later = right + 1; later < end; later++)
            most = MAX(most, later->peak[load]);
        if (most > van->capacity[load] && van->overload_rate[load] == INFINITY)
            return false;
    }
    for (int i = cut + 1; state->has_bars && van->kind != tail->van->kind && i <= tail->count; i++)
        if (!van_may_serve(van, tail->nodes[i]))
            return false;
    return true;
}

/* Swaps the tail after the edge with the other tour's most promising one, or with its head backwards, if the
 * first load and the windows allow it and it costs less than `budget`. */
static void swap_tails(State *state, int index, int edge, int other, double budget)
{
    const Subproblem *sub = state->sub;
    const Tour *a = state->tours[index], *b = state->tours[other];
    const Table *costs = a->van->cost, *times = a->van->time;
    bool loaded = a->trip_count + b->trip_count == 2 && a->room < ENDLESS && b->room < ENDLESS;
    int last = a->nodes[edge], next = a->nodes[edge + 1], best = NONE;
    Load tail = loaded ? a->trips->peak[0] - load_between(sub, a, 0, edge, 0) : 0, head = 0;
    double least = budget / a->van->length_rate + a->lengths[edge];
    bool backwards = false;
    const int32_t *from_last = table_row(sub, costs->from, last), *to_next = table_row(sub, costs->to, next);
    /* Where the checks in the loop cover all that may_take_tail would. */
    bool plain = loaded && sub->load_count == 1 && !state->has_bars &&
                 MIN(a->van->max_stops, b->van->max_stops) >= a->count + b->count && a->van->longest == NEVER;
    bool pairs = sub->partners, reversible = sub->reversible;
    if (pairs && !tour_can_cut(sub, a, edge))
        return;
    for (int k = 0, aboard = 0; k <= b->count; head += sub->deliveries[b->nodes[++k] * sub->load_count]) {
        int from = b->nodes[k], to = b->nodes[k + 1];
        if (pairs && (aboard += tour_boarding(sub, from)))
            continue;
        Load shift = b->trips->peak[0] - head - tail;
        int32_t added = from_last[to] + to_next[from] - b->lengths[k];
        if (added < least && (k < b->count || edge < a->count) && (k || edge) &&
            (!loaded || (shift <= a->room && -shift <= b->room)) &&
            (!sub->clock || (a->early[edge] + table_leg(sub, times, last, to) <= b->late[k + 1] &&
                             b->early[k] + table_leg(sub, times, from, next) <= a->late[edge + 1])) &&
            (plain || (may_take_tail(state, a, edge, b, k) && may_take_tail(state, b, k, a, edge)))) {
            least = added;
            best = k;
            backwards = false;
        }
        if (!reversible)
            continue;
        added = from_last[from] + table_leg(sub, costs, next, to) - b->lengths[k];
        if (added < least && (k || edge < a->count) && (k < b->count || edge) &&
            (!loaded || (head - tail <= a->room && tail - head <= b->room))) {
            least = added;
            best = k;
            backwards = true;
        }
    }
    if (best != NONE)
        exchange(state, (Stretch){state->tours[index], edge, a->count},
                 backwards ? (Stretch){state->tours[other], 0, best}
                           : (Stretch){state->tours[other], best, b->count},
                 backwards);
}

static void exchange_short_stretches(State *state, Gap a, Gap b)
{
    /* Not as arguments of one call, whose order of evaluation differs between compilers. */
    Stretch second = stretch_from(state, b.tour, b.edge), first = stretch_from(state, a.tour, a.edge);
    exchange(state, first, second, false);
}

static void cross_gaps(State *state)
{
    int pick = random_below(&state->random, state->gap_count);
    Gap a = state->gaps[pick];
    Gap b = state->gaps[(pick + 1 + random_below(&state->random, state->gap_count - 1)) % state->gap_count];
    int way = random_below(&state->random, 5);
    Stretch a_tail = {state->tours[a.tour], a.edge, state->tours[a.tour]->count};
    if (a.tour == b.tour)
        reverse(state, (Stretch){state->tours[a.tour], MIN(a.edge, b.edge), MAX(a.edge, b.edge)});
    else if (state_chance(state, TAIL_RATE))
        swap_tails(state, a.tour, a.edge, b.tour, -state->change * TAIL_BUDGET * random_unit(&state->random));
    else if (way == 0)
        exchange_short_stretches(state, a, b);
    else if (way <= 2 && state->sub->reversible)
        exchange(state, a_tail, (Stretch){state->tours[b.tour], 0, b.edge}, true);
    else
        exchange(state, a_tail, (Stretch){state->tours[b.tour], b.edge, state->tours[b.tour]->count}, false);
}

static void drop_removed(const State *state, Tour *tour)
{
    int kept = 0;
    for (int i = 1; i <= tour->count; i++)
        if (!state->is_removed[tour->nodes[i]])
            tour->nodes[++kept] = tour->nodes[i];
    tour->count = kept;
}

/* Removes the stops that the van may not serve and then, from a random one on, ever more of the others, until
 * the tour is legal. */
static void shed(State *state, int index)
{
    const Subproblem *sub = state->sub;
    const Tour *tour = state->tours[index];
    int position = 1 + random_below(&state->random, tour->count), first = state->removed_count;
    for (int i = 1; tour->broken && state->has_bars && i <= tour->count; i++)
        if (tour->nodes[i] < sub->stop_count && !van_may_serve(tour->van, tour->nodes[i]))
            state_remove(state, tour->nodes[i]);
    int more = MAX(tour->stop_count - tour->van->max_stops, state->removed_count == first);
    for (int count = state->removed_count - first;
         tour->broken && tour->count && (count += more) <= MOST_SHED; more = 1 + (int)(count * SHED_GROWTH)) {
        position = position > tour->count ? 1 : position;
        for (int i = 0; i < more; i++) {
            int node = tour->nodes[(position - 1 + i) % tour->count + 1];
            if (node < sub->stop_count)
                state_remove(state, node);
        }
        position += tour->nodes[position] >= sub->stop_count;
        drop_removed(state, state_edit(state, index, true));
        state_refresh(state, index);
    }
}

static Stretch whole(const State *state, int tour)
{
    return (Stretch){state->tours[tour], 0, state->tours[tour]->count};
}

/* Whether the van could drive the tour, were it to shed a part of it. */
static bool may_take_over(const Van *van, const Tour *tour)
{
    double kept = 1 - REFIT_LOSS;
    return kept * tour->stop_count <= van->max_stops &&
           (kept * (double)tour->trips->peak[0] <= (double)van->capacity[0] ||
            van->overload_rate[0] < INFINITY);
}

/* The tour changes vehicles with one of another kind: an idle one, or else preferably a ruined one. */
static void refit(State *state, int one, bool idle)
{
    const Subproblem *sub = state->sub;
    int other = one;
    for (int tries = 0; tries < 2 * sub->van_count; tries++) {
        int tour = random_below(&state->random, sub->van_count);
        if (sub->vans[tour].kind == sub->vans[one].kind ||
            !may_take_over(&sub->vans[tour], state->tours[one]) ||
            !may_take_over(&sub->vans[one], state->tours[tour]))
            continue;
        other = tour;
        if (idle ? !state->tours[tour]->count : state->is_touched[tour])
            break;
    }
    if (other == one)
        return;
    exchange(state, whole(state, one), whole(state, other), false);
    state->wide = state_chance(state, WIDE_REFIT_RATE);
    shed(state, one);
    if (!state->tours[one]->broken)
        shed(state, other);
}

/* The tail after the gap goes to an idle vehicle, or becomes a trip of its own. */
static void divide(State *state, Gap gap)
{
    const Subproblem *sub = state->sub;
    int edge = gap.edge;
    Tour *tour = state->tours[gap.tour];
    if (tour->trip_count < tour->van->max_trips && tour_can_cut(sub, tour, edge) && state_coin(state)) {
        int32_t reload = van_reload_between(sub, tour->van, tour->nodes[edge], tour->nodes[edge + 1]);
        tour_splice(state_edit(state, gap.tour, true), edge + 1, edge + 1, &reload, 1);
        state_refresh(state, gap.tour);
        return;
    }
    for (int i = 0, first = random_below(&state->random, sub->van_count); i < sub->van_count; i++) {
        int idle = (first + i) % sub->van_count;
        if (idle != gap.tour && !state->tours[idle]->count) {
            exchange(state, (Stretch){state->tours[gap.tour], edge, tour->count}, whole(state, idle), false);
            if (sub->mixed && state_chance(state, DIVIDED_REFIT_RATE))
                refit(state, gap.tour, true);
            return;
        }
    }
}

void dissolve(State *state, int index)
{
    Tour *tour = state_edit(state, index, true);
    for (int i = 1; i <= tour->count; i++)
        if (tour->nodes[i] < state->sub->stop_count)
            state_remove(state, tour->nodes[i]);
    drop_removed(state, tour);
    state_refresh(state, index);
}

/* A large stop may need more room than a few strings leave. The one of highest rank gets a whole tour's. */
static void clear(State *state, int index)
{
    const int64_t *importances = state->sub->importances;
    int best = state->unassigned[random_below(&state->random, state->unassigned_count)];
    for (int i = 0; i < state->unassigned_count; i++)
        best = importances[state->unassigned[i]] > importances[best] ? state->unassigned[i] : best;
    state_remove(state, best);
    dissolve(state, index);
}

/* A dear vehicle pays only once it replaces several. So an idle one takes the tour over, and others are
 * dissolved while it has room, the ruined ones first. */
static void merge(State *state, int one)
{
    const Subproblem *sub = state->sub;
    int vans = sub->van_count, first = random_below(&state->random, vans), heir = NONE;
    for (int i = 0; i < vans; i++) {
        int v = (first + i) % vans;
        if (!state->tours[v]->count && sub->vans[v].fixed > sub->vans[heir == NONE ? one : heir].fixed) {
            heir = v;
            if (state_coin(state))
                break;
        }
    }
    if (heir == NONE)
        return;
    exchange(state, whole(state, one), whole(state, heir), false);
    Load room = !sub->load_count ? state->tours[heir]->room
                                 : sub->vans[heir].capacity[0] - state->tours[heir]->trips->peak[0];
    int left = 1 + random_below(&state->random, MOST_MERGED), ruined = state->touched_count;
    for (int i = 0; left && !state->broken_count && i < ruined + vans; i++) {
        int v = i < ruined ? state->touched[i] : (first + i) % vans;
        const Tour *tour = state->tours[v];
        if (v == heir || !tour->count)
            continue;
        if ((room -= load_between(sub, tour, 0, tour->count, 0)) < 0)
            break;
        dissolve(state, v);
        left--;
    }
}

/* The emptiest tour's stops are offered to all others, if those have room. */
static void empty_a_tour(State *state)
{
    int emptiest = NONE;
    Load room = 0;
    for (int v = 0; v < state->sub->van_count; v++) {
        const Tour *tour = state->tours[v];
        if (!tour->count)
            continue;
        room = MIN(room + tour->room, ENDLESS);
        emptiest = emptiest == NONE || tour->room > state->tours[emptiest]->room ? v : emptiest;
    }
    if (emptiest == NONE || room == ENDLESS || room < state->sub->vans[emptiest].capacity[0])
        return;
    dissolve(state, emptiest);
    state->wide = true;
}

/* Only the last stop to leave a tour saves its fixed cost, so single stops seldom would. The smallest of the
 * ruined tours that have one is dissolved, if it is small. */
static bool close_a_tour(State *state)
{
    int smallest = NONE, most = (int)MOST_CLOSED;
    for (int i = 0; i < state->touched_count; i++) {
        const Tour *tour = state->tours[state->touched[i]];
        if (tour->count && tour->count <= most && tour->van->fixed > 0) {
            smallest = state->touched[i];
            most = tour->count;
        }
    }
    if (smallest != NONE)
        dissolve(state, smallest);
    return state->wide = smallest != NONE;
}

void choose_sites(State *state, bool at_random)
{
    const Subproblem *sub = state->sub;
    for (int i = 0; i < state->touched_count; i++) {
        const Tour *tour = state->tours[state->touched[i]];
        const Van *van = tour->van;
        for (int t = 1; van->reload_count > 1 && t < tour->trip_count; t++) {
            int at = tour->trips[t].first;
            int site = at_random ? van->reloads[random_below(&state->random, van->reload_count)]
                                 : van_reload_between(sub, van, tour->nodes[at - 1], tour->nodes[at + 1]);
            if (site == tour->nodes[at] || at <= van->begun - (van->begun > van->node_count))
                continue;
            tour_copy(sub, state->trial, tour);
            state->trial->nodes[at] = site;
            tour_refresh(sub, state->trial);
            if (state->trial->broken || (!at_random && !tour->broken && state->trial->cost >= tour->cost))
                continue;
            state_edit(state, state->touched[i], true)->nodes[at] = site;
            state_refresh(state, state->touched[i]);
        }
    }
}

bool reconnect(State *state)
{
    if (!state->gap_count || state->broken_count)
        return true;
    const Uses *uses = &state->sub->uses;
    if (state->unassigned_count && (uses->priorities || uses->optional_stops || uses->lateness) &&
        state_chance(state, CLEAR_RATE)) {
        clear(state, state->gaps[0].tour);
        return !state->broken_count;
    }
    if (uses->sites && state_chance(state, RANDOM_SITE_RATE))
        choose_sites(state, true);
    if (state->far_out && state_chance(state, EMPTYING_RATE)) {
        empty_a_tour(state);
        return !state->broken_count;
    }
    if (state_chance(state, CLOSE_RATE) && close_a_tour(state))
        return !state->broken_count;
    double dice = random_unit(&state->random);
    bool mixed = state->sub->mixed,
         untimed = !state->sub->clock && state->sub->problem->objective != OBJECTIVE_MAKESPAN;
    if ((dice -= mixed ? MIXED_DIVIDE_RATE : DIVIDE_RATE) < 0)
        divide(state, state->gaps[0]);
    else if (mixed && (dice -= REFIT_RATE) < 0)
        refit(state, state->gaps[0].tour, state_coin(state));
    else if (mixed && (dice -= MERGE_RATE) < 0)
        merge(state, state->gaps[0].tour);
    else if (dice < (untimed ? UNTIMED_CROSS_RATE : CROSS_RATE) && state->gap_count > 1)
        cross_gaps(state);
    return !state->broken_count;
}
