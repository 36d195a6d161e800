
#include <stdlib.h>

#include "base/numbers.h"
#include "base/vectorised.h"
#include "search/moves/moves.h"
#include "search/tuning.h"

enum { GONE = INT32_MAX };

/* Fills `keys` with each stop's distance from the centre, and `weight` times the time between their visits.
 */
VECTORISED static void measure_from(State *state, int centre, float weight)
{
    const Subproblem *sub = state->sub;
    bool collects = sub->backhauls && sub->deliveries[(centre + 1) * sub->load_count - 1] >
                                          0; /* its legs to the deliveries are barred */
    const int32_t *restrict row =
        table_row(sub, collects ? sub->vans->cost->to : sub->vans->cost->from, centre);
    const int32_t *restrict times = state->times, *restrict seats = state->seats, time = times[centre];
    int32_t *restrict keys = state->keys;
    for (int stop = 0, count = sub->stride & -PADDING, stops = sub->stop_count; stop < count; stop++) {
        int32_t apart = abs(times[stop] - time) & -(seats[stop] != NO_SEAT);
        int32_t key = state_key((float)row[stop] + weight * (float)apart, stop);
        keys[stop] = stop < stops ? key : GONE;
    }
    for (int stop = 0; state->hidden && stop < sub->stride; stop++)
        keys[stop] |= state->hidden[stop];
}

/* Strikes the stop off `keys`, with those of its tour that are less than `reach` positions away, and returns
 * the nearest that is left, or NONE. All unassigned stops share a seat. */
VECTORISED static int next_nearest(State *state, int stop, int reach)
{
    const int32_t *restrict seats = state->seats;
    int32_t *restrict keys = state->keys, nearest = GONE, seat = seats[stop];
    for (int i = 0, count = state->sub->stride & -PADDING; i < count; i++) {
        int32_t key = keys[i] | (((abs(seats[i] - seat) < reach) | (i == stop)) ? GONE : 0);
        keys[i] = key;
        nearest = key < nearest ? key : nearest;
    }
    return nearest == GONE ? NONE : nearest & KEY_STOP;
}

static double leg_cost(const Subproblem *sub, const Van *van, int from, int to)
{
    double paid = van->paid_rate > 0 ? van->paid_rate * (double)table_leg(sub, van->time, from, to) : 0;
    return van->length_rate * (double)table_leg(sub, van->cost, from, to) + paid;
}

double ruin_scale(State *state)
{
    const Subproblem *sub = state->sub;
    double sum = 0, count = 0;
    for (int sample = 0, samples = MIN(SCALE_SAMPLES, sub->stop_count); sample < samples; sample++) {
        int centre = sample * sub->stop_count / samples, stop = centre;
        const Van *van = &sub->vans[MAX(state_tour_of(state, centre), 0)];
        const int32_t *row = table_row(sub, van->cost->from, centre);

        measure_from(
            state, centre,
            0); /* Stops at one address say nothing of the scale, nor do those that the van may not serve. */
        for (int found = 0; found < SCALE_NEIGHBOURS && (stop = next_nearest(state, stop, 0)) != NONE;) {
            bool counts = row[stop] > 0 && row[stop] < HORIZON && van_may_serve(van, stop);
            sum += counts ? leg_cost(sub, van, centre, stop) : 0;
            count += counts;
            found += counts;
        }
    }
    return count > 0 ? sum / count : 0;
}

/* The tour stays open for further cuts until close_gaps. */
static const Tour *open_tour(State *state, int index)
{
    return state->is_touched[index] ? state->tours[index] : state_edit(state, index, true);
}

/* Where the stop is now. It was at least as far on before the step. */
static int position_now(const State *state, int stop)
{
    const Tour *tour = state->tours[state_tour_of(state, stop)];
    int position = MIN(state_position_of(state, stop), tour->count);
    while (tour->nodes[position] != stop)
        position--;
    return position;
}

static void cut_out(State *state, int index, int first, int end)
{
    tour_cut(state->sub, state->tours[index], first, end);
    for (Gap *gap = state->gaps; gap < state->gaps + state->gap_count; gap++)
        gap->edge -= gap->tour == index ? CLAMP(gap->edge - first + 1, 0, end - first) : 0;
}

/* Cuts the free stops from `first` up to `end` out of the tour. */
static void cut(State *state, int index, int first, int end)
{
    Tour *tour = state->tours[index];
    for (int at = end - 1; at >= first; end = at--) {
        for (; at >= first && tour->nodes[at] < state->sub->stop_count; at--)
            state_remove(state, tour->nodes[at]);
        if (at + 1 < end)
            cut_out(state, index, at + 1, end);
    }
}

/* The other halves of the pairs that were cut out. */
static void cut_partners(State *state, int index)
{
    const Tour *tour = state->tours[index];
    for (int at = tour->count; at > 0; at--)
        if (state->is_removed[tour->nodes[at]])
            cut_out(state, index, at, at + 1);
}

/* A string through the stop. A split one keeps some visits in its middle. */
static void cut_string(State *state, int stop, double longest)
{
    Random *random = &state->random;
    int index = state_tour_of(state, stop), position = position_now(state, stop);
    const Tour *tour = open_tour(state, index);
    int length = (int)(1 + random_unit(random) * MIN(longest, (double)tour->count)), kept = 0;
    if (length > 1 && length < tour->count && state_chance(state, SPLIT_RATE))
        kept = (int)MIN(1 + log(random_unit(random)) /
                                log(state->sub->aim.sharpness > 0 ? MAKESPAN_GROWTH : SPLIT_GROWTH),
                        (double)(tour->count - length));
    int span = length + kept;
    int low = MAX(position - span + 1, 1), high = MIN(position, tour->count - span + 1);
    int first = low + random_below(random, high - low + 1);
    int head = kept ? 1 + random_below(random, length - 1) : length;
    state->gaps[state->gap_count++] = (Gap){index, position - 1};
    if (kept)
        cut(state, index, first + head + kept, first + span);
    cut(state, index, first, first + head);
}

static void close_gaps(State *state)
{
    for (int i = 0; i < state->touched_count; i++) {
        if (state->sub->partners)
            cut_partners(state, state->touched[i]);
        tour_close(state->sub, state->tours[state->touched[i]]);
        state_edited(state, state->touched[i]);
    }
    /* An emptied trip takes its reload along, so a gap may now lie past the end. */
    for (Gap *gap = state->gaps; gap < state->gaps + state->gap_count; gap++)
        gap->edge = MIN(gap->edge, state->tours[gap->tour]->count);
}

void ruin_at_random(State *state)
{
    const Subproblem *sub = state->sub;
    double rate = random_unit(&state->random) * RANDOM_RUIN_SHARE;
    int sure = state_served_option(state, random_below(&state->random, sub->stop_count));
    for (int stop = 0; stop < sub->stop_count; stop++) {
        int tour = state_tour_of(state, stop);
        if ((stop != sure && random_unit(&state->random) >= rate) || state->is_removed[stop] ||
            (state->hidden && state->hidden[stop]))
            continue;
        if (tour == NONE) {
            state_remove(state, stop);
            continue;
        }
        open_tour(state, tour);
        int position = position_now(state, stop);
        cut(state, tour, position, position + 1);
    }
    close_gaps(state);
    random_shuffle(&state->random, state->removed, state->removed_count);
}

void ruin(State *state)
{
    const Subproblem *sub = state->sub;
    Random *random = &state->random;
    /* Where vans are barred from stops, it takes less from more of the tours that suit the centre. */
    bool choosy = state->has_bars && state_chance(state, CHOOSY_RATE);
    double longest = MIN(choosy ? CHOOSY_STRING : LONGEST_STRING, state->mean_tour);
    double removed = sub->partners    ? PAIRED_REMOVED
                     : sub->clock     ? TIMED_REMOVED
                     : sub->aim.hasty ? HASTY_REMOVED
                                      : MEAN_REMOVED;
    double most = 4 * removed / (1 + longest) + 1 - FEWEST_STRINGS;
    int strings = (int)(FEWEST_STRINGS + random_unit(random) * MAX(most - FEWEST_STRINGS, 0.0));
    int unassigned = 1 + random_below(random, (int)(2 * TIMED_REMOVED));
    int stop = state_served_option(state, random_below(random, sub->stop_count));
    if (state->unassigned_count) {
        int left_out = state->unassigned[random_below(random, state->unassigned_count)];
        state_remove(state, left_out);
        stop = state_chance(state, UNASSIGNED_CENTRE_RATE) ? left_out : stop;
    }
    int centre = stop;
    bool timely =
        state->time_weight > 0 && state_tour_of(state, centre) != NONE && state_chance(state, TIMELY_RATE);
    measure_from(state, centre, timely ? state->time_weight : 0);
    for (strings = MIN(strings, MAX_GAPS); stop != NONE;) {
        int tour = state_tour_of(state, stop), reach = (int)STRING_DISTANCE;
        if (tour != NONE) {
            if (!state->is_removed[stop] && (!choosy || van_may_serve(&sub->vans[tour], centre)))
                cut_string(state, stop, longest);
            if (state->gap_count == strings || state->touched_count == BOARD_TOURS)
                break;
        } else {
            state_remove(state, stop);
            reach = --unassigned ? 0 : 1;
        }
        stop = next_nearest(state, stop, reach);
    }
    close_gaps(state);
}
