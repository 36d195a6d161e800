#include "model/kinds.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

_Static_assert(offsetof(VehicleType, pace) == offsetof(VehicleType, breaks) + sizeof(Span),
               "types are compared as bytes, so they must have no padding");

/* What tells vehicles apart. `pins` counts the ends of pinned ranges up to the vehicle. */
typedef struct {
    int vehicle, type, pins;
    bool unique;
} Traits;

/* Any order that keeps equal values together will do. */
static int compare_bytes(const void *a, const void *b, size_t count, size_t size)
{
    return count ? memcmp(a, b, count * size) : 0;
}

static int compare_breaks(const ExactBreak *a, const ExactBreak *b)
{
    int64_t left[] = {a->duration, a->skippable, a->window_count},
            right[] = {b->duration, b->skippable, b->window_count};
    int order = memcmp(left, right, sizeof left);
    order = order ? order : memcmp(a->max_load, b->max_load, sizeof a->max_load);
    return order ? order : compare_bytes(a->windows, b->windows, (size_t)a->window_count, sizeof *a->windows);
}

/* Lists are compared by what they hold, and not by where it is. */
static int compare_types(const Problem *problem, const Exact *exact, int a, int b)
{
    if (a == b)
        return 0;
    VehicleType left = problem->types[a], right = problem->types[b];
    left.skills = right.skills;
    left.start_x = left.start_y = left.end_x = left.end_y = 0; /* only outputs show these */
    right.start_x = right.start_y = right.end_x = right.end_y = 0;
    left.breaks.first = right.breaks.first;
    left.reload_sites.first = right.reload_sites.first;
    int order = compare_bytes(&left, &right, 1, sizeof left);
    order = order ? order
                  : compare_bytes(exact->types[a].skills, exact->types[b].skills,
                                  (size_t)skill_words(problem), sizeof(uint64_t));
    for (int i = 0; !order && i < left.reload_sites.count; i++)
        order = problem->site_lists[problem->types[a].reload_sites.first + i] -
                problem->site_lists[right.reload_sites.first + i];
    for (int i = 0; !order && i < left.breaks.count; i++)
        order = compare_breaks(&exact->types[a].breaks[i], &exact->types[b].breaks[i]);
    return order;
}

typedef struct {
    const Problem *problem;
    const Exact *exact;
} Fleet;

static int compare_kinds(const Traits *a, const Traits *b, const Fleet *fleet)
{
    if (a->unique || b->unique)
        return a->unique == b->unique ? COMPARE(a->vehicle, b->vehicle) : a->unique - b->unique;
    return a->pins != b->pins ? a->pins - b->pins
                              : compare_types(fleet->problem, fleet->exact, a->type, b->type);
}

static int compare_traits(const void *left, const void *right, void *fleet)
{
    const Traits *a = left, *b = right;
    int order = compare_kinds(a, b, fleet);
    return order ? order : a->vehicle - b->vehicle;
}

void kinds_find(const Problem *problem, Exact *exact)
{
    int count = problem->vehicle_count;
    Traits *traits = NEW(Traits, count + 1);
    for (int i = 0; i < problem->stop_count; i++) {
        const Stop *stop = &problem->stops[i];
        if (stop->pin.count)
            traits[stop->pin.first].pins = traits[stop->pin.first + stop->pin.count].pins = 1;
        if (stop->usual_vehicle != NONE)
            traits[stop->usual_vehicle].unique = true;
    }
    for (int i = 0; i < count; i++) {
        traits[i].vehicle = i;
        traits[i].type = problem->vehicles[i].type;
        traits[i].pins += i ? traits[i - 1].pins : 0;
        traits[i].unique |= problem->vehicles[i].begun.count > 0;
    }
    Fleet fleet = {problem, exact};
    qsort_r(traits, (size_t)count, sizeof *traits, compare_traits, &fleet);
    exact->kind_of = ARENA_NEW(&exact->arena, int, count);
    exact->kinds = ARENA_NEW(&exact->arena, Span, count);
    exact->kind_vehicles = ARENA_NEW(&exact->arena, int, count);
    for (int i = 0; i < count; i++) {
        if (i == 0 || compare_kinds(&traits[i - 1], &traits[i], &fleet) != 0)
            exact->kinds[exact->kind_count++].first = i;
        exact->kinds[exact->kind_count - 1].count++;
        exact->kind_vehicles[i] = traits[i].vehicle;
        exact->kind_of[traits[i].vehicle] = exact->kind_count - 1;
    }
    free(traits);
}
