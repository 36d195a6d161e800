#include "roads/modes.h"

#include <math.h>
#include <stdio.h>

#include "base/decimal.h"
#include "base/text.h"

/* Speeds here are in km/h. A car's are those of OSRM's car profile, so that the two can stand in for each
 * other. */
static const double LIMIT_SHARE = 0.8, TRUCK_SHARE = 0.9, TRUCK_TOP = 80, CRAWL = 10, RIDE = 15, WALK = 5,
                    PUSH = 4, CLIMB = 2, SAIL = 12, MILE = 1.609344;

static const struct {
    const char *access[4]; /* the keys that bind it, the most particular first */
    double metres[3], tonnes;
} MODES[] = {
    {{"motorcar", "motor_vehicle", "vehicle", "access"}, {2, 1.9, 4.8}, 2},
    {{"hgv", "motor_vehicle", "vehicle", "access"}, {3.8, 2.5, 10}, 12},
    {{"bicycle", "vehicle", "access"}, {0}, 0},
    {{"foot", "access"}, {0}, 0},
};

/* A speed of 0 closes the road unless a tag opens it. */
typedef struct {
    const char *values;
    FeatureKind kind;
    double motor, bike, foot;
} Highway;

static const Highway *highway_of(Tags tags)
{
    static const Highway FERRY = {"", FEATURE_FERRY, 0, 1, 1};
    static const Highway HIGHWAYS[] = {
        {"residential unclassified", FEATURE_STREET, 25, 15, 5},
        {"service", FEATURE_SERVICE_ROAD, 15, 15, 5},
        {"footway pedestrian platform corridor", FEATURE_PATH, 0, 4, 5},
        {"track path", FEATURE_PATH, 0, 12, 5},
        {"cycleway", FEATURE_PATH, 0, 15, 5},
        {"bridleway busway", FEATURE_PATH, 0, 0, 0},
        {"steps", FEATURE_PATH, 0, 0, 2},
        {"living_street road", FEATURE_STREET, 10, 12, 5},
        {"tertiary", FEATURE_MAIN_ROAD, 40, 15, 5},
        {"tertiary_link", FEATURE_MAIN_ROAD, 20, 15, 5},
        {"secondary", FEATURE_MAIN_ROAD, 55, 15, 5},
        {"secondary_link", FEATURE_MAIN_ROAD, 25, 15, 5},
        {"primary", FEATURE_MAIN_ROAD, 65, 15, 5},
        {"primary_link", FEATURE_MAIN_ROAD, 30, 15, 5},
        {"trunk", FEATURE_MOTORWAY, 85, 15, 5},
        {"trunk_link", FEATURE_MOTORWAY, 40, 15, 5},
        {"motorway", FEATURE_MOTORWAY, 90, 0, 0},
        {"motorway_link", FEATURE_MOTORWAY, 45, 0, 0},
    };
    const char *value = tag(tags, "highway");
    for (int i = 0; *value && i < COUNT_OF(HIGHWAYS); i++)
        if (text_among(value, HIGHWAYS[i].values))
            return &HIGHWAYS[i];
    return text_among(tag(tags, "route"), "ferry shuttle_train") ? &FERRY : NULL;
}

/* The value of the key that is `head` followed by `tail`. */
static const char *joined_tag(Tags tags, const char *head, const char *tail)
{
    size_t length = strlen(head);
    for (const readosm_tag *item = tags.items; item && item < tags.items + tags.count; item++)
        if (item->key && item->value && *item->key == *head && strncmp(item->key, head, length) == 0 &&
            text_is(item->key + length, tail))
            return item->value;
    return "";
}

const char *tag(Tags tags, const char *key)
{
    return joined_tag(tags, key, "");
}

static bool tag_among(Tags tags, const char *key, const char *words)
{
    const char *value = tag(tags, key);
    return *value && text_among(value, words);
}

/* A positive number and its unit, in metres, tonnes or km/h; INFINITY for anything else. */
static double amount_of(const char *text)
{
    double value, inches = 0;
    const char *unit = decimal_scan(text, &value);
    if (!unit || !(value > 0))
        return INFINITY;
    if (*unit == ',' && is_digit(unit[1]) && !is_digit(unit[2]))
        value += (unit[1] - '0') / 10.0;
    unit += *unit == ' ';
    if (*unit == '\'')
        decimal_scan(unit + 1 + (unit[1] == ' '), &inches);
    return *unit == '\'' || text_is(unit, "ft") ? (value + inches / 12) * 0.3048
           : text_is(unit, "mph")               ? value * MILE
           : text_is(unit, "kg")                ? value / 1000
           : text_is(unit, "lbs")               ? value / 2204.6
                                                : value;
}

static bool fits(Tags tags, Mode mode)
{
    static const char *const KEYS[] = {"maxheight", "maxwidth", "maxlength"};
    for (int i = 0; i < COUNT_OF(KEYS); i++)
        if (fmin(amount_of(tag(tags, KEYS[i])), amount_of(joined_tag(tags, KEYS[i], ":physical"))) <
            MODES[mode].metres[i])
            return false;
    return amount_of(tag(tags, "maxweight")) >= MODES[mode].tonnes;
}

typedef enum { ACCESS_USUAL, ACCESS_OPEN, ACCESS_PRIVATE, ACCESS_CLOSED } Access;

/* `direction` is "", ":forward" or ":backward". */
static Access access_of(Tags tags, Mode mode, const char *direction)
{
    for (const char *const *key = MODES[mode].access; key < MODES[mode].access + 4 && *key; key++) {
        const char *value = joined_tag(tags, *key, direction);
        if (!*value && !*(value = tag(tags, *key)) && mode == MODE_TRUCK && key == MODES[mode].access &&
            tag_among(tags, "motorcar", "no"))
            return ACCESS_CLOSED;
        if (!*value)
            continue;
        if (text_among(value, "yes permissive designated official dismount"))
            return text_is(*key, "access") ? ACCESS_USUAL : ACCESS_OPEN;
        if (strstr(value, "destination") || strstr(value, "delivery") ||
            text_among(value, "private customers permit residents unknown use_sidepath"))
            return ACCESS_PRIVATE;
        return ACCESS_CLOSED;
    }
    return ACCESS_USUAL;
}

/* 1 or -1 for the only direction in which the mode may go, or 0. */
static int direction_of(Tags tags, Mode mode)
{
    const char *value = joined_tag(tags, "oneway:", MODES[mode].access[0]);
    if (!*value && mode == MODE_BIKE &&
        (strstr(tag(tags, "cycleway"), "opposite") || strstr(tag(tags, "cycleway:left"), "opposite") ||
         strstr(tag(tags, "cycleway:right"), "opposite")))
        return 0;
    if (!*value && mode <= MODE_TRUCK)
        value = tag(tags, "oneway:motor_vehicle");
    if (!*value && mode != MODE_FOOT)
        value = tag(tags, "oneway");
    if (*value || mode == MODE_FOOT)
        return text_among(value, "yes 1 true") - text_among(value, "-1 reverse");
    return tag_among(tags, "junction", "roundabout circular") || tag_among(tags, "highway", "motorway");
}

static double speed_limit(Tags tags, const char *direction)
{
    static const char *const KEYS[] = {"maxspeed:advisory", "maxspeed", "source:maxspeed", "maxspeed:type"};
    static const struct {
        const char *zones;
        double limit;
    } ZONES[] = {
        {"walk living_street", 10}, {"zone30 zone:30 30", 30}, {"urban", 50}, {"rural nsl_single", 90},
        {"trunk nsl_dual", 110},    {"motorway", 130},         {"none", 140}};
    const char *value = "";
    for (int i = 0; i < COUNT_OF(KEYS) && !*value; i++)
        if (!*(value = joined_tag(tags, KEYS[i], direction)))
            value = tag(tags, KEYS[i]);
    const char *zone = strchr(value, ':') ? strchr(value, ':') + 1 : value; /* as in DE:urban */
    for (int i = 0; *zone && i < COUNT_OF(ZONES); i++)
        if (text_among(zone, ZONES[i].zones))
            return ZONES[i].limit;
    double limit = amount_of(value);
    return limit >= 1 && limit <= 200 ? limit : INFINITY;
}

static double surface_limit(Tags tags)
{
    static const struct {
        const char *key, *values;
        double limit;
    } SURFACES[] = {
        {"surface", "compacted fine_gravel cement", 80},
        {"surface", "paving_stones bricks metal", 60},
        {"surface", "sett gravel unpaved ground dirt grass grass_paver pebblestone wood", 40},
        {"surface", "cobblestone unhewn_cobblestone clay", 30},
        {"surface", "earth sand stone rocky", 20},
        {"surface", "mud", 10},
        {"tracktype", "grade2", 40},
        {"tracktype", "grade3 grade4 grade5", 25},
        {"smoothness", "bad", 40},
        {"smoothness", "very_bad", 20},
        {"smoothness", "horrible very_horrible", 10},
    };
    double limit = INFINITY;
    for (int i = 0; i < COUNT_OF(SURFACES); i++)
        if (tag_among(tags, SURFACES[i].key, SURFACES[i].values))
            limit = fmin(limit, SURFACES[i].limit);
    return limit;
}

static double motor_speed(Tags tags, const Highway *highway, Mode mode, Access access, const char *direction)
{
    bool opened = access == ACCESS_OPEN ||
                  (tag_among(tags, "highway", "track") && tag_among(tags, "access", "yes permissive")) ||
                  (highway->kind == FEATURE_FERRY && tag_among(tags, "motorcar", "yes")) ||
                  (access == ACCESS_PRIVATE && tag_among(tags, "highway", "pedestrian track") &&
                   !tag_among(tags, "access", "private"));
    if ((highway->motor == 0 && !opened) || !fits(tags, mode) || tag_among(tags, "area", "yes") ||
        tag_among(tags, "highway", "steps") || tag_among(tags, "service", "emergency_access") ||
        tag_among(tags, "oneway", "reversible") ||
        (highway->kind == FEATURE_SERVICE_ROAD && access == ACCESS_PRIVATE &&
         tag_among(tags, "access", "no")))
        return 0;
    double limit = speed_limit(tags, direction);
    double speed = isfinite(limit) ? LIMIT_SHARE * limit : highway->motor > 0 ? highway->motor : CRAWL;
    speed = fmin(speed, surface_limit(tags));
    return mode == MODE_TRUCK ? fmin(TRUCK_SHARE * speed, TRUCK_TOP) : speed;
}

static double muscle_speed(Tags tags, const Highway *highway, Mode mode, Access access)
{
    double usual = mode == MODE_BIKE ? highway->bike : highway->foot;
    if (access != ACCESS_OPEN)
        return tag_among(tags, "motorroad", "yes") ? 0 : usual;
    if (tag_among(tags, "highway", "steps"))
        return CLIMB;
    if (mode == MODE_FOOT)
        return WALK;
    return tag_among(tags, "bicycle", "dismount") ? PUSH : usual > PUSH ? usual : RIDE;
}

static double dislike_of(Tags tags, bool two_way)
{
    double width = amount_of(tag(tags, "width"));
    if (tag_among(tags, "service", "alley parking parking_aisle driveway drive-through") ||
        tag_among(tags, "oneway", "alternating") ||
        (two_way && (width <= 3 || tag_among(tags, "lanes", "1"))))
        return 2;
    return two_way && width < 6 ? (width < 4 ? 1.6 : 1.3) : 1;
}

bool way_of_tags(Tags tags, Way *way)
{
    const Highway *highway = highway_of(tags);
    if (!highway || tag_among(tags, "smoothness", "impassable") || tag_among(tags, "impassable", "yes"))
        return false;
    bool open = false;
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        int only = direction_of(tags, mode);
        for (int against = 0; against < 2; against++) {
            const char *direction = against ? ":backward" : ":forward";
            Access access = access_of(tags, mode, direction);
            double speed = access == ACCESS_CLOSED ? 0
                           : mode <= MODE_TRUCK    ? motor_speed(tags, highway, mode, access, direction)
                                                   : muscle_speed(tags, highway, mode, access);
            if (only == (against ? 1 : -1)) /* a bike may be pushed against the traffic */
                speed = mode == MODE_BIKE && highway->kind != FEATURE_MOTORWAY ? fmin(speed, PUSH) : 0;
            if (highway->kind == FEATURE_FERRY && speed > 0)
                speed = SAIL;
            way->speeds[mode][against] = (float)(speed / 3.6);
            way->private |= (Modes)((access == ACCESS_PRIVATE && speed > 0) << mode);
            open |= speed > 0;
        }
    }
    way->kind = (uint8_t)highway->kind;
    way->dislike = (float)dislike_of(tags, !direction_of(tags, MODE_CAR));
    way->doorless = tag_among(tags, "highway", "motorway motorway_link") ||
                    tag_among(tags, "motorroad", "yes") || tag_among(tags, "tunnel", "yes");
    way->roundabout = tag_among(tags, "junction", "roundabout circular");
    return open;
}

double ferry_seconds(Tags tags)
{
    double parts[3] = {0};
    int count = 0;
    for (const char *at = tag(tags, "duration"); count < 3 && (at = decimal_scan(at, &parts[count]));) {
        count++;
        at += *at == ':';
    }
    double seconds = count == 1 ? 60 * parts[0] : 3600 * parts[0] + 60 * parts[1] + parts[2];
    return seconds >= 1 && seconds < 1e6 ? seconds : 0;
}

static bool is_barred(Tags tags, Mode mode)
{
    const char *barrier = tag(tags, "barrier");
    Access access = access_of(tags, mode, "");
    if (access == ACCESS_CLOSED || !fits(tags, mode))
        return true;
    if (access != ACCESS_USUAL || tag_among(tags, "access", "yes permissive"))
        return false;
    if (mode > MODE_TRUCK)
        return text_among(barrier,
                          mode == MODE_BIKE ? "wall fence stile turnstile kissing_gate" : "wall fence");
    return *barrier && !tag_among(tags, "bollard", "rising") &&
           !(text_is(barrier, "kerb") &&
             (tag_among(tags, "kerb", "lowered flush") || tag_among(tags, "highway", "crossing"))) &&
           !text_among(barrier,
                       "gate lift_gate swing_gate sliding_gate cattle_grid border_control toll_booth "
                       "sally_port entrance height_restrictor arch no");
}

Obstacle obstacle_of_tags(Tags tags)
{
    Obstacle obstacle = {0};
    if (!*tag(tags, "barrier") && !*tag(tags, "highway"))
        return obstacle;
    for (Mode mode = 0; mode < MODE_COUNT; mode++)
        obstacle.barred |= (Modes)(is_barred(tags, mode) << mode);
    obstacle.delay = tag_among(tags, "barrier", "gate lift_gate swing_gate sliding_gate") ? 60
                     : tag_among(tags, "highway", "traffic_signals stop")                 ? 2
                                                                                          : 0;
    return obstacle;
}

const char *restriction_of_tags(Tags tags, Mode mode)
{
    const char *own = MODES[mode].access[0], *value = joined_tag(tags, "restriction:", own);
    if (*value || mode == MODE_FOOT)
        return value;
    if (strstr(tag(tags, "except"), own))
        return "";
    if (mode <= MODE_TRUCK &&
        (*(value = tag(tags, "restriction:motor_vehicle")) || *(value = tag(tags, "restriction:motorcar"))))
        return value;
    return tag(tags, "restriction");
}
