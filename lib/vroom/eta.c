/* Each start is counted from the earliest that the work and driving before it allow. These shifts never fall
 * along the route, and in some best schedule each equals that at which a step meets the edge of one of its
 * windows. So a shortest path through the steps, over that grid of shifts, is exact.
 *
 * A break may begin while the leg is still to be driven, so its shift may exceed the next step's by that leg.
 */
#include "vroom/eta.h"

#include <stdlib.h>

#include "base/list.h"
#include "base/numbers.h"

static const double MOST_CELLS = 1 << 25, MOST_WORK = 2e9;

/* Lower is better, field by field. `out` holds minus the first step's shift until the last step's is added.
 */
typedef struct {
    double missed, out;
} Label;
static const Label IMPOSSIBLE = {INFINITY, 0};

typedef struct {
    Eta *etas;
    double *offsets; /* per step: its start at a shift of 0 */
    LIST(double) grid;
    int *came_from; /* [step][grid]: the best shift of the step before; after breaks, of the step before them
                     */
    Label *row, *spare, *next;
} Chooser;

static bool is_better(Label a, Label b)
{
    return a.missed != b.missed ? a.missed < b.missed : a.missed < INFINITY && a.out < b.out;
}

double eta_miss(const Eta *eta, double time)
{
    int next = 0;
    BISECT(next, eta->window_count, eta->windows[next].close < time);
    double late = next ? time - eta->windows[next - 1].close : INFINITY;
    double early = next < eta->window_count ? fmax(eta->windows[next].open - time, 0) : next ? INFINITY : 0;
    return late < early ? late : -early;
}

static void add_edges(Chooser *chooser, Window window, double offset)
{
    if (window.open > 0)
        PUSH(chooser->grid, window.open - offset);
    if (window.close < INFINITY)
        PUSH(chooser->grid, window.close - offset);
}

static void add_step_edges(Chooser *chooser, const Eta *eta, double offset)
{
    add_edges(chooser, eta->bounds, offset);
    for (int i = 0; i < eta->window_count; i++)
        add_edges(chooser, eta->windows[i], offset);
}

static int ascending(const void *a, const void *b)
{
    return COMPARE(*(const double *)a, *(const double *)b);
}

/* No time is negative, and so no shift is. */
static void tidy_grid(Chooser *chooser)
{
    double *shifts = chooser->grid.items;
    qsort(shifts, (size_t)chooser->grid.count, sizeof *shifts, ascending);
    int kept = 0;
    for (int i = 0; i < chooser->grid.count; i++)
        if (shifts[i] >= 0 && (!kept || shifts[i] > shifts[kept - 1]))
            shifts[kept++] = shifts[i];
    chooser->grid.count = kept;
}

static bool lay_grid(Chooser *chooser, int count, Error *error)
{
    const Eta *etas = chooser->etas;
    double breaks = 0;
    for (int i = 1; i < count; i++)
        chooser->offsets[i] = chooser->offsets[i - 1] + etas[i - 1].work + etas[i].drive;
    PUSH(chooser->grid, 0);
    for (int i = count - 1, next = i; i >= 0; i--) {
        next = etas[i].is_break ? next : i;
        breaks += etas[i].is_break;
        add_step_edges(chooser, &etas[i], chooser->offsets[i]);
        if (etas[i].is_break)
            add_step_edges(chooser, &etas[i], chooser->offsets[i] + etas[next].drive);
    }
    tidy_grid(chooser);
    for (int i = 1, edges = chooser->grid.count; i < count && chooser->grid.count < MOST_CELLS; i++)
        for (int k = 0; etas[i - 1].is_break && etas[i].drive > 0 && k < edges; k++)
            PUSH(chooser->grid, chooser->grid.items[k] + etas[i].drive);
    tidy_grid(chooser);
    double size = chooser->grid.count;
    return (count * size <= MOST_CELLS && breaks * size * size <= MOST_WORK) ||
           error_input(error, "its route has more steps with windows than can be timed");
}

static int *came_from(const Chooser *chooser, int step)
{
    return chooser->came_from + (size_t)step * (size_t)chooser->grid.count;
}

static Label with_step(const Chooser *chooser, Label label, int step, int at)
{
    const Eta *eta = &chooser->etas[step];
    double start = chooser->offsets[step] + chooser->grid.items[at];
    label.missed +=
        start < eta->bounds.open || start > eta->bounds.close ? INFINITY : fabs(eta_miss(eta, start));
    return label;
}

/* Turns the labels of the step before into this step's, from the shift `first` on. */
static void advance(const Chooser *chooser, Label *row, int step, int first)
{
    Label best = IMPOSSIBLE;
    for (int at = first, from = first; at < chooser->grid.count; at++) {
        if (is_better(row[at], best))
            best = row[from = at];
        came_from(chooser, step)[at] = from;
        row[at] = with_step(chooser, best, step, at);
    }
}

/* Fills `spare` with the labels of the last break between two steps, for one shift of the first. */
static void take_breaks(const Chooser *chooser, int before, int step, int from, Label label)
{
    for (int at = from; at < chooser->grid.count; at++)
        chooser->spare[at] = at == from ? label : IMPOSSIBLE;
    for (int pause = before + 1; pause < step; pause++)
        advance(chooser, chooser->spare, pause, from);
}

/* The best shift of the last break that lets the step have the shift `at`. The search goes on from `*seen`.
 */
static int best_break(const Chooser *chooser, int step, int at, int best, int *seen)
{
    const double *shifts = chooser->grid.items;
    for (; *seen < chooser->grid.count && shifts[*seen] <= shifts[at] + chooser->etas[step].drive; ++*seen)
        best = is_better(chooser->spare[*seen], chooser->spare[best]) ? *seen : best;
    return best;
}

static void advance_over_breaks(Chooser *chooser, int before, int step)
{
    int size = chooser->grid.count;
    for (int at = 0; at < size; at++)
        chooser->next[at] = IMPOSSIBLE;
    Label earlier = IMPOSSIBLE; /* a later shift is of use only if it is better */
    for (int from = 0; from < size; from++) {
        if (!is_better(chooser->row[from], earlier))
            continue;
        take_breaks(chooser, before, step, from, earlier = chooser->row[from]);
        for (int at = from, best = from, seen = from; at < size; at++) {
            best = best_break(chooser, step, at, best, &seen);
            if (is_better(chooser->spare[best], chooser->next[at])) {
                chooser->next[at] = chooser->spare[best];
                came_from(chooser, step)[at] = from;
            }
        }
    }
    for (int at = 0; at < size; at++)
        chooser->row[at] = with_step(chooser, chooser->next[at], step, at);
}

static int last_place_before(const Eta *etas, int step)
{
    while (etas[--step].is_break)
        continue;
    return step;
}

static void set_start(const Chooser *chooser, int step, int at)
{
    chooser->etas[step].start = chooser->offsets[step] + chooser->grid.items[at];
}

static void trace_back(const Chooser *chooser, int step, int at)
{
    while (step > 0) {
        int before = last_place_before(chooser->etas, step), from = came_from(chooser, step)[at];
        set_start(chooser, step, at);
        if (before + 1 < step) {
            take_breaks(chooser, before, step, from, (Label){0});
            at = best_break(chooser, step, at, from, &(int){from});
        }
        for (int pause = step - 1; pause > before; at = came_from(chooser, pause--)[at])
            set_start(chooser, pause, at);
        step = before;
        at = from;
    }
    set_start(chooser, 0, at);
}

static bool find_path(Chooser *chooser, int count, Error *error)
{
    int size = chooser->grid.count, best = 0;
    for (int at = 0; at < size; at++)
        chooser->row[at] = with_step(chooser, (Label){0, -chooser->grid.items[at]}, 0, at);
    for (int step = 1; step < count; step++) {
        if (chooser->etas[step].is_break)
            continue;
        if (chooser->etas[step - 1].is_break)
            advance_over_breaks(chooser, last_place_before(chooser->etas, step), step);
        else
            advance(chooser, chooser->row, step, 0);
    }
    for (int at = 0; at < size; at++) {
        chooser->row[at].out += chooser->grid.items[at];
        best = is_better(chooser->row[at], chooser->row[best]) ? at : best;
    }
    if (chooser->row[best].missed == INFINITY)
        return error_input(error,
                           "no times keep the service_at, service_after and service_before of its steps");
    trace_back(chooser, count - 1, best);
    return true;
}

bool eta_choose(Eta *etas, int count, Error *error)
{
    Arena arena = {0};
    Chooser chooser = {etas, .offsets = ARENA_NEW(&arena, double, count)};
    bool ok = lay_grid(&chooser, count, error);
    if (ok) {
        chooser.came_from = ARENA_NEW(&arena, int, count *chooser.grid.count);
        chooser.row = ARENA_NEW(&arena, Label, chooser.grid.count);
        chooser.spare = ARENA_NEW(&arena, Label, chooser.grid.count);
        chooser.next = ARENA_NEW(&arena, Label, chooser.grid.count);
        ok = find_path(&chooser, count, error);
    }
    free(chooser.grid.items);
    arena_free(&arena);
    return ok;
}
