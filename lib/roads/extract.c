#include "roads/extract.h"

#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "base/text.h"
#include "roads/address.h"

/* A way that is no road, whose nodes may come later in the file. */
typedef struct {
    Span nodes;
    int address; /* in Map.addresses; or NONE, and then it is water of this kind */
    FeatureKind kind;
} Outline;

typedef struct {
    Extract *extract;
    Map *map;
    LIST(Outline) outlines;
    Arena words, scratch;
    Names offsets; /* of the words in Map.text */
    bool has_relations;
    bool *has_use; /* per node: tags, or a way through it */
} Reading;

static int keep_text(Reading *reading, const char *text)
{
    Map *map = reading->map;
    int offset = names_find(&reading->offsets, text), size = (int)strlen(text) + 1;
    if (offset != NONE)
        return offset;
    offset = names_add(&reading->offsets, arena_text(&reading->words, text, strlen(text)), map->text.count);
    RESERVE(map->text.items, map->text.capacity, map->text.count + size);
    COPY(map->text.items + offset, text, size);
    map->text.count += size;
    return offset;
}

static int keep_name(Reading *reading, const char *name)
{
    const char *clean = text_clean(&reading->scratch, name, strlen(name));
    return clean ? keep_text(reading, clean) : 0;
}

static int keep_key(Reading *reading, const char *text)
{
    return keep_text(reading, address_key(&reading->scratch, text));
}

static Span keep_ids(Extract *extract, const long long *ids, int count)
{
    for (int i = 0; i < count; i++)
        PUSH(extract->ids, ids[i]);
    return (Span){extract->ids.count - count, count};
}

/* One for each of a list of house numbers. A building's position comes later, from its `nodes`. */
static void take_addresses(Reading *reading, Tags tags, Point point, const long long *nodes, int count)
{
    const char *list = tag(tags, "addr:housenumber"), *street = tag(tags, "addr:street");
    if (!*list || (!*street && !*(street = tag(tags, "addr:place"))))
        return;
    Address address = {.street = keep_key(reading, street),
                       .postcode = keep_key(reading, tag(tags, "addr:postcode")),
                       .town = keep_key(reading, tag(tags, "addr:city")),
                       .is_tenant = *tag(tags, "name") || *tag(tags, "shop") || *tag(tags, "amenity"),
                       .point = point};
    Span outline = keep_ids(reading->extract, nodes, count);
    char *rest = arena_text(&reading->scratch, list, strlen(list));
    for (const char *number; (number = strsep(&rest, ";,"));) {
        address.number = keep_key(reading, number);
        if (nodes)
            PUSH(reading->outlines, (Outline){outline, .address = reading->map->addresses.count});
        PUSH(reading->map->addresses, address);
    }
}

static void take_labels(Reading *reading, Tags tags, Point point)
{
    static const char *const PLACES[] = {[FEATURE_CITY] = "city",
                                         [FEATURE_TOWN] = "town",
                                         [FEATURE_DISTRICT] = "borough suburb quarter",
                                         [FEATURE_VILLAGE] = "village",
                                         [FEATURE_HAMLET] = "hamlet neighbourhood"};
    const char *place = tag(tags, "place");
    for (int kind = FEATURE_CITY; *place && kind <= FEATURE_HAMLET; kind++)
        for (int i = 0; text_among(place, PLACES[kind]) && i < tags.count; i++) {
            const char *key = tags.items[i].key, *name = tags.items[i].value;
            if (key && name && (text_among(key, "name alt_name") || strncmp(key, "name:", 5) == 0))
                PUSH(reading->map->labels, (Label){text_is(key, "name") ? keep_name(reading, name) : 0,
                                                   keep_key(reading, name), kind, point});
        }
}

static int take_node(const void *context, const readosm_node *node)
{
    Reading *reading = (Reading *)context;
    if (!(fabs(node->latitude) <= 90 && fabs(node->longitude) <= 180))
        return READOSM_OK;
    Point point = {(int32_t)lround(node->longitude * POINTS_PER_DEGREE),
                   (int32_t)lround(node->latitude * POINTS_PER_DEGREE)};
    PUSH(reading->extract->nodes, (Node){node->id, point});
    if (!node->tag_count)
        return READOSM_OK;
    Tags tags = {node->tags, node->tag_count};
    Obstacle obstacle = obstacle_of_tags(tags);
    if (obstacle.barred || obstacle.delay)
        PUSH(reading->extract->hindrances, (Hindrance){node->id, obstacle});
    take_addresses(reading, tags, point, NULL, 0);
    take_labels(reading, tags, point);
    arena_reset(&reading->scratch);
    return READOSM_OK;
}

/* FEATURE_KINDS if it is none. */
static FeatureKind water_of_tags(Tags tags, bool closed)
{
    if (closed && (text_is(tag(tags, "natural"), "water") || text_is(tag(tags, "waterway"), "riverbank")))
        return FEATURE_LAKE;
    if (text_among(tag(tags, "waterway"), "river canal") && !*tag(tags, "tunnel"))
        return FEATURE_RIVER;
    return text_is(tag(tags, "natural"), "coastline") ? FEATURE_COAST : FEATURE_KINDS;
}

static int take_way(const void *context, const readosm_way *osm)
{
    Reading *reading = (Reading *)context;
    Extract *extract = reading->extract;
    Tags tags = {osm->tags, osm->tag_count};
    int count = osm->node_ref_count;
    if (count < 2)
        return READOSM_OK;
    bool closed = osm->node_refs[0] == osm->node_refs[count - 1];
    Way way = {0};
    FeatureKind water = water_of_tags(tags, closed);
    if (way_of_tags(tags, &way)) {
        way.name = keep_name(reading, tag(tags, *tag(tags, "name") ? "name" : "ref"));
        PUSH(extract->roads,
             (Road){osm->id, keep_ids(extract, osm->node_refs, count), reading->map->ways.count,
                    .ferry_seconds = way.kind == FEATURE_FERRY ? (float)ferry_seconds(tags) : 0});
        PUSH(reading->map->ways, way);
    } else if (water != FEATURE_KINDS) {
        PUSH(reading->outlines, (Outline){keep_ids(extract, osm->node_refs, count), NONE, water});
    }
    take_addresses(reading, tags, (Point){0}, osm->node_refs, count - closed);
    arena_reset(&reading->scratch);
    return reading->map->ways.count > MAX_LINKS ? READOSM_ABORT : READOSM_OK;
}

static bool plays(const readosm_member *member, const char *role)
{
    return member->role && text_is(member->role, role) &&
           (member->member_type == READOSM_MEMBER_WAY || text_is(role, "via"));
}

static void take_turn(Extract *extract, const readosm_relation *relation, Restriction turn, int64_t from,
                      int64_t to)
{
    turn.members.first = extract->ids.count;
    PUSH(extract->ids, from);
    for (const readosm_member *via = relation->members; via < relation->members + relation->member_count;
         via++)
        if (plays(via, "via")) {
            PUSH(extract->ids, via->id);
            turn.via_node |= via->member_type == READOSM_MEMBER_NODE;
        }
    PUSH(extract->ids, to);
    turn.members.count = extract->ids.count - turn.members.first;
    if (turn.members.count == 3 || (turn.members.count > 3 && !turn.via_node))
        PUSH(extract->restrictions, turn);
}

static int take_relation(const void *context, const readosm_relation *relation)
{
    enum { MOST_MEMBERS = 16 };
    Reading *reading = (Reading *)context;
    Tags tags = {relation->tags, relation->tag_count};
    reading->has_relations = true;
    if (strncmp(tag(tags, "type"), "restriction", 11) != 0 || relation->member_count > MOST_MEMBERS)
        return READOSM_OK;
    Restriction turn = {0};
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        const char *value = restriction_of_tags(tags, mode);
        turn.forbids |= (Modes)((strncmp(value, "no_", 3) == 0 && !strstr(value, "_on_red")) << mode);
        turn.compels |= (Modes)((strncmp(value, "only_", 5) == 0) << mode);
    }
    const readosm_member *members = relation->members;
    for (int from = 0; from < relation->member_count; from++)
        for (int to = 0; to < relation->member_count; to++)
            if (plays(&members[from], "from") && plays(&members[to], "to"))
                take_turn(reading->extract, relation, turn, members[from].id, members[to].id);
    return READOSM_OK;
}

static int by_id(const void *a, const void *b)
{
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

/* Most files are sorted already. */
static void sort_by_id(void *items, int count, size_t size)
{
    for (size_t i = 1; i < (size_t)count; i++)
        if (by_id((char *)items + (i - 1) * size, (char *)items + i * size) > 0) {
            qsort(items, (size_t)count, size, by_id);
            return;
        }
}

int extract_find(const void *items, int count, size_t size, int64_t id)
{
    const char *found = count ? bsearch(&id, items, (size_t)count, size, by_id) : NULL;
    return found ? (int)((size_t)(found - (const char *)items) / size) : NONE;
}

/* Water keeps its points, and a building's address gets their mean. */
static void place_outline(const Extract *extract, Map *map, const Outline *outline)
{
    Span points = {map->points.count, 0};
    Point mean = {0};
    for (int i = 0; i < outline->nodes.count; i++) {
        int node = FIND_ID(extract->nodes, extract->ids.items[outline->nodes.first + i]);
        if (node == NONE)
            continue;
        mean = point_between(mean, extract->nodes.items[node].point, 1.0 / ++points.count);
        if (outline->address == NONE)
            PUSH(map->points, extract->nodes.items[node].point);
    }
    if (outline->address == NONE && points.count > 1)
        PUSH(map->waters, (Water){(int)outline->kind, points});
    else if (outline->address != NONE && points.count)
        map->addresses.items[outline->address].point = mean;
    else if (outline->address != NONE)
        map->addresses.items[outline->address].street = 0; /* which nothing matches */
}

static sigjmp_buf after_crash;

static void leave_parser(int signal)
{
    siglongjmp(after_crash, signal);
}

/* readosm follows a null pointer where the XML has a tag without its key, or a member without its role. */
static int parse_guarded(const void *handle, Reading *reading)
{
    struct sigaction before;
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = leave_parser}, &before);
    volatile int result = READOSM_READ_ERROR;
    if (!sigsetjmp(after_crash, true))
        result = readosm_parse(handle, reading, take_node, take_way, take_relation);
    sigaction(SIGSEGV, &before, NULL);
    return result;
}

static bool parse(const char *path, Reading *reading, Error *error)
{
    const void *handle;
    int result = readosm_open(path, &handle);
    if (result == READOSM_OK)
        result = parse_guarded(handle, reading);
    readosm_close(handle);
    switch (result) {
    case READOSM_OK:
        return reading->extract->nodes.count || !reading->extract->roads.count ||
               error_input(error,
                           "it has no nodes, or none in PBF's usual dense form, which `osmium cat` writes");
    case READOSM_INVALID_SUFFIX:
        return error_input(error, "a map's name must end in .osm.pbf or .osm");
    case READOSM_FILE_NOT_FOUND:
        return error_input(error, "it cannot be opened");
    default:
        return reading->map->ways.count > MAX_LINKS ||
               error_input(error, "it is cut short, corrupt or no OpenStreetMap extract; download it again");
    }
}

static void mark_use(const Reading *reading, int64_t id)
{
    int node = FIND_ID(reading->extract->nodes, id);
    if (node != NONE)
        reading->has_use[node] = true;
}

static int mark_node(const void *reading, const readosm_node *node)
{
    if (node->tag_count)
        mark_use(reading, node->id);
    return READOSM_OK;
}

static int mark_way(const void *reading, const readosm_way *way)
{
    for (int i = 0; i < way->node_ref_count; i++)
        mark_use(reading, way->node_refs[i]);
    return READOSM_OK;
}

/* PBF has no end mark. It lists nodes, then ways, then relations, so a file that is cut between two blocks of
 * ways has no relations, and many nodes that serve nothing. A whole one has about 1 such node in 2,000. */
static bool check_end(const char *path, Reading *reading, Error *error)
{
    if (reading->has_relations || strcasecmp(strrchr(path, '.'), ".pbf") != 0)
        return true;
    int count = reading->extract->nodes.count, unused = 0;
    reading->has_use = NEW(bool, count);
    const void *handle;
    if (readosm_open(path, &handle) == READOSM_OK)
        readosm_parse(handle, reading, mark_node, mark_way, NULL);
    readosm_close(handle);
    for (int i = 0; i < count; i++)
        unused += !reading->has_use[i];
    free(reading->has_use);
    return unused <= 100 + count / 200 ||
           error_input(error, "it is cut short, as it ends before the ways of %d nodes; download it again",
                       unused);
}

bool extract_read(const char *path, Extract *extract, Map *map, Error *error)
{
    Reading reading = {.extract = extract, .map = map};
    keep_text(&reading, "");
    bool ok = parse(path, &reading, error);
    sort_by_id(extract->nodes.items, extract->nodes.count, sizeof(Node));
    sort_by_id(extract->hindrances.items, extract->hindrances.count, sizeof(Hindrance));
    sort_by_id(extract->roads.items, extract->roads.count, sizeof(Road));
    ok = ok && check_end(path, &reading, error);
    EACH (outline, reading.outlines)
        place_outline(extract, map, outline);
    free(reading.outlines.items);
    names_free(&reading.offsets);
    arena_free(&reading.words);
    arena_free(&reading.scratch);
    return ok;
}

void extract_free(Extract *extract)
{
    free(extract->nodes.items);
    free(extract->hindrances.items);
    free(extract->roads.items);
    free(extract->restrictions.items);
    free(extract->ids.items);
}
