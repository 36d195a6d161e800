/* What OpenStreetMap's tags mean for each mode. The tables are in docs/roads.md. */
#pragma once

#include <readosm.h>

#include "model/shapes.h"
#include "read/profiles.h"

typedef uint8_t Modes; /* a bit for each */
static inline bool modes_have(Modes modes, Mode mode)
{
    return modes >> mode & 1;
}

typedef struct {
    const readosm_tag *items;
    int count;
} Tags;

const char *tag(Tags tags, const char *key); /* "" if it is absent */

typedef struct {
    float speeds[MODE_COUNT][2]; /* metres a second, along the way and against it; 0 where it is closed */
    float dislike;               /* drivers choose routes as if it took so many times longer */
    int name;                    /* in Map.text */
    uint8_t kind;                /* a FeatureKind */
    Modes private;               /* those that may use it only to reach a stop on it */
    bool doorless;               /* a motorway, motor road or tunnel, from which no house is entered */
    bool roundabout;             /* turning into or out of it crosses no oncoming traffic */
} Way;

/* False if no mode may use it. Leaves the name alone. */
bool way_of_tags(Tags tags, Way *way);

/* A ferry's stated time in seconds, or 0. */
double ferry_seconds(Tags tags);

/* What a node of a road does to those who pass it. */
typedef struct {
    Modes barred;
    uint8_t delay; /* seconds, for motor vehicles */
} Obstacle;

Obstacle obstacle_of_tags(Tags tags);

/* The value of a turn restriction that binds the mode, such as "no_left_turn"; or "". */
const char *restriction_of_tags(Tags tags, Mode mode);
