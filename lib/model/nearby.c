#include "model/nearby.h"

#include <stdlib.h>

#include "base/numbers.h"

enum { LEAF_STOPS = 10 };

static float along(NearbyStop stop, bool by_x)
{
    return by_x ? stop.x : stop.y;
}

/* Hoare's selection: the stops before `middle` end up no larger than those from there on. */
static void partition(NearbyStop *stops, int count, int middle, bool by_x)
{
    for (int low = 0, high = count - 1; low < high;) {
        float pivot = along(stops[middle], by_x);
        int left = low, right = high;
        while (left <= right) {
            while (along(stops[left], by_x) < pivot)
                left++;
            while (along(stops[right], by_x) > pivot)
                right--;
            if (left <= right) {
                SWAP(stops[left], stops[right]);
                left++;
                right--;
            }
        }
        low = right < middle ? left : low;
        high = middle < left ? right : high;
    }
}

static void build(Nearby *nearby, int index, int first, int count)
{
    Box box = {INFINITY, INFINITY, -INFINITY, -INFINITY, first, count};
    for (const NearbyStop *stop = nearby->stops + first; stop < nearby->stops + first + count; stop++)
        box = (Box){MIN(box.low_x, stop->x),
                    MIN(box.low_y, stop->y),
                    MAX(box.high_x, stop->x),
                    MAX(box.high_y, stop->y),
                    first,
                    count};
    nearby->boxes[index] = box;
    if (index >= nearby->first_leaf)
        return;
    partition(nearby->stops + first, count, count / 2, box.high_x - box.low_x > box.high_y - box.low_y);
    build(nearby, 2 * index, first, count / 2);
    build(nearby, 2 * index + 1, first + count / 2, count - count / 2);
}

Nearby nearby_new(const Problem *problem, const int *stops, int count)
{
    Nearby nearby = {.stops = NEW(NearbyStop, count), .first_leaf = 1};
    for (int i = 0; i < count; i++) {
        int stop = stops ? stops[i] : i;
        Place at = problem->sketch[problem->stops[stop].place];
        if (i == 0)
            nearby.origin = at;
        nearby.stops[i] =
            (NearbyStop){(float)(at.x - nearby.origin.x), (float)(at.y - nearby.origin.y), stop};
    }
    while (nearby.first_leaf * LEAF_STOPS < count)
        nearby.first_leaf *= 2;
    nearby.boxes = NEW(Box, 2 * nearby.first_leaf);
    build(&nearby, 1, 0, count);
    return nearby;
}

void nearby_free(Nearby *nearby)
{
    free(nearby->stops);
    free(nearby->boxes);
    *nearby = (Nearby){0};
}

static HeapEntry measure(const Walk *walk, int index)
{
    const Box *box = &walk->nearby->boxes[index];
    float dx = MAX(MAX(box->low_x - walk->x, walk->x - box->high_x), 0.0F);
    float dy = MAX(MAX(box->low_y - walk->y, walk->y - box->high_y), 0.0F);
    return (HeapEntry){dx * dx + dy * dy, index};
}

void walk_start(Walk *walk, const Nearby *nearby, Place from)
{
    walk->nearby = nearby;
    walk->x = (float)(from.x - nearby->origin.x);
    walk->y = (float)(from.y - nearby->origin.y);
    walk->boxes.count = 0;
    heap_push(&walk->boxes, (HeapEntry){0, 1});
}

const Box *walk_next(Walk *walk, float within)
{
    while (walk->boxes.count && walk->boxes.entries[0].key < within) {
        HeapEntry near = heap_pop(&walk->boxes);
        while (near.item < walk->nearby->first_leaf &&
               (!walk->boxes.count || near.key <= walk->boxes.entries[0].key)) {
            HeapEntry far = measure(walk, 2 * near.item + 1);
            near = measure(walk, 2 * near.item);
            if (far.key < near.key ||
                (far.key == near.key && (walk->salt * 2654435761U * (uint32_t)far.item) >> 31))
                SWAP(near, far);
            heap_push(&walk->boxes, far);
        }
        if (near.item >= walk->nearby->first_leaf)
            return &walk->nearby->boxes[near.item];
        heap_push(&walk->boxes, near);
    }
    return NULL;
}

void walk_free(Walk *walk)
{
    free(walk->boxes.entries);
    *walk = (Walk){0};
}

int nearby_find(Walk *walk, const Nearby *nearby, Place from, int wanted, int *found)
{
    float distances[MOST_FOUND + 1], within = INFINITY;
    int stops[MOST_FOUND + 1], count = 0;
    walk_start(walk, nearby, from);
    for (const Box *leaf; (leaf = walk_next(walk, within));)
        for (const NearbyStop *stop = nearby->stops + leaf->first;
             stop < nearby->stops + leaf->first + leaf->count; stop++) {
            float dx = stop->x - walk->x, dy = stop->y - walk->y, distance = dx * dx + dy * dy;
            if (distance >= within)
                continue;
            int at = count;
            for (; at && distance < distances[at - 1]; at--) {
                distances[at] = distances[at - 1];
                stops[at] = stops[at - 1];
            }
            distances[at] = distance;
            stops[at] = stop->index;
            count = MIN(count + 1, wanted);
            within = count == wanted ? distances[count - 1] : INFINITY;
        }
    COPY(found, stops, count);
    return count;
}
