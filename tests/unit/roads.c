/* Routing on maps, the meaning of tags, addresses and polylines. */
#include "check.h"

#include "../roads/grid.h"
#include "base/text.h"
#include "roads/address.h"

static void on_random_grids(int count, void (*check)(const Router *router, Choices *choices, Tally *tally),
                            Tally *tally)
{
    Choices choices = {.seed = {1, 2, 3}};
    for (int i = 0; i < count; i++) {
        Prepared prepared;
        assert_true(grid_open(&prepared, &choices));
        Router router = prepared_router(&prepared, (Mode)(i % MODE_COUNT));
        check(&router, &choices, tally);
        prepared_close(&prepared);
    }
}

TEST(the_hierarchy_finds_what_a_plain_search_does)
{
    Tally tally = {0};
    on_random_grids(100, grid_check, &tally);
    assert_true(tally.routes > 1500);
    assert_int_equal(tally.wrong, 0);
    assert_true(tally.ties <= tally.routes / 500);
}

/* The vertex to which a turn onto the arc leads, or NONE. */
static int follow(const Network *network, int vertex, int arc)
{
    EACH (turn, network->turns)
        if (turn->from == vertex && network->arcs.items[turn->to] == arc)
            return turn->to;
    return NONE;
}

/* From each vertex of a ban's first arc, so also in the midst of another ban. */
static void try_banned_turns(const Router *router, Choices *choices, Tally *tally)
{
    (void)choices;
    const Network *network = router->network;
    EACH (ban, router->map->bans)
        for (int start = 0; start < network->arcs.count; start++) {
            const int *arcs = router->map->ban_arcs.items + ban->arcs.first;
            int vertex = network->arcs.items[start] == arcs[0] ? start : NONE, last = ban->arcs.count - 1;
            for (int i = 1; i < last && vertex != NONE; i++)
                vertex = follow(network, vertex, arcs[i]);
            if (vertex != NONE && modes_have(ban->forbids, router->mode)) {
                tally->routes += last > 1;
                tally->wrong += follow(network, vertex, arcs[last]) != NONE;
            }
        }
}

TEST(no_chain_of_turns_breaks_a_ban)
{
    Tally tally = {0};
    on_random_grids(100, try_banned_turns, &tally);
    assert_true(tally.routes > 100);
    assert_int_equal(tally.wrong, 0);
}

/* In km/h, of "key=value key=value". */
static double speed_of(const char *text, Mode mode, bool against)
{
    Arena arena = {0};
    readosm_tag *items = ARENA_NEW(&arena, readosm_tag, 8);
    Tags tags = {items, 0};
    for (char *rest = arena_string(&arena, text), *value; (value = strsep(&rest, " ")); tags.count++) {
        items[tags.count].key = strsep(&value, "=");
        items[tags.count].value = value;
    }
    Way way = {0};
    way_of_tags(tags, &way);
    arena_free(&arena);
    return way.speeds[mode][against] * 3.6;
}

TEST(tags_open_and_close_ways_for_each_mode)
{
    static const struct {
        const char *tags;
        double along[MODE_COUNT], against[MODE_COUNT];
    } WAYS[] = {
        {"highway=residential", {25, 22.5, 15, 5}, {25, 22.5, 15, 5}},
        {"highway=motorway maxspeed=130", {104, 80, 0, 0}, {0, 0, 0, 0}},
        {"highway=primary oneway=-1 maxspeed=50mph", {0, 0, 4, 5}, {64.4, 57.9, 15, 5}},
        {"highway=primary junction=roundabout maxspeed=DE:urban", {40, 36, 15, 5}, {0, 0, 4, 5}},
        {"highway=tertiary oneway=yes oneway:bicycle=no", {40, 36, 15, 5}, {0, 0, 15, 5}},
        {"highway=tertiary maxspeed:backward=30 surface=cobblestone", {30, 27, 15, 5}, {24, 21.6, 15, 5}},
        {"highway=tertiary maxheight=11'6\"", {40, 0, 15, 5}, {40, 0, 15, 5}},
        {"highway=tertiary maxheight=3,9 maxweight=40", {40, 36, 15, 5}, {40, 36, 15, 5}},
        {"highway=tertiary hgv=no foot=no", {40, 0, 15, 0}, {40, 0, 15, 0}},
        {"highway=tertiary motorcar=no", {0, 0, 15, 5}, {0, 0, 15, 5}},
        {"highway=tertiary access=no bicycle=yes", {0, 0, 15, 0}, {0, 0, 15, 0}},
        {"highway=trunk motorroad=yes", {85, 76.5, 0, 0}, {85, 76.5, 0, 0}},
        {"highway=footway access=yes", {0, 0, 4, 5}, {0, 0, 4, 5}},
        {"highway=pedestrian motor_vehicle=delivery", {10, 9, 4, 5}, {10, 9, 4, 5}},
        {"highway=track", {0, 0, 12, 5}, {0, 0, 12, 5}},
        {"highway=track access=yes", {10, 9, 12, 5}, {10, 9, 12, 5}},
        {"highway=steps", {0, 0, 0, 2}, {0, 0, 0, 2}},
        {"highway=construction", {0}, {0}},
        {"route=ferry", {0, 0, 12, 12}, {0, 0, 12, 12}},
        {"route=ferry motorcar=yes", {12, 12, 12, 12}, {12, 12, 12, 12}},
    };
    for (int i = 0; i < COUNT_OF(WAYS); i++)
        for (Mode mode = 0; mode < MODE_COUNT; mode++)
            if (fabs(speed_of(WAYS[i].tags, mode, false) - WAYS[i].along[mode]) > 0.1 ||
                fabs(speed_of(WAYS[i].tags, mode, true) - WAYS[i].against[mode]) > 0.1)
                fail_msg("%s, for %s", WAYS[i].tags, MODE_NAMES[mode]);
}

TEST(a_restriction_binds_the_modes_that_it_names)
{
    Tags excepting = {(const readosm_tag[]){{"restriction", "no_left_turn"}, {"except", "psv;bicycle"}}, 2};
    Tags trucks = {(const readosm_tag[]){{"restriction:hgv", "no_left_turn"}}, 1};
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        assert_int_equal(*restriction_of_tags(excepting, mode) != '\0', mode <= MODE_TRUCK);
        assert_int_equal(*restriction_of_tags(trucks, mode) != '\0', mode == MODE_TRUCK);
    }
}

TEST(an_address_is_found_however_it_is_typed_and_never_guessed)
{
    static const char *const TEXTS[][2] = {
        /* What is typed; and the same house as the map has it, or the start of the refusal. */
        {"HIGH  STREET 7", "7 High Street"},
        {"highstreet7", "7 High Street"},
        {"High St., no. 7", "7 High Street"},
        {"Acme Ltd, 7, High Street, 2nd floor, Millbrook, France", "7 High Street"},
        {"7 High Street 4100 Millbrook", "7 High Street"},
        {"High Street 7, Tanneries", "7 High Street"},
        {"Millbrook, High Street 3", "3 High Street, 4100"},
        {"High Street 3, eastwick", "3 High Street, 4400"},
        {"High Street 3 a", "3A High Street, 4400"},
        {"allee des erables 5", "5 Allée des Érables"},
        {"Alle\u0301e des E\u0301rables 5", "5 Allée des Érables"},
        {"MOLLEVEJ 5", "5 Møllevej"},
        {"Smith & Sons Yard 5", "5 Smith & Sons <Yard>"},
        {"High Street 3", "several places"},
        {"High Street 7, 4400", "the map has that house only"},
        {"High Street 7, Eastwick", "the map has that house only"},
        {"High Street 7, Paris", "the map has that house only"},
        {"7 High Street North", "the map has that house only"},
        {"7 High Street North, 4100", "the map has that house only"},
        {"7 High Street North, Millbrook", "the map has that house only"},
        {"7 High Street Millbrook 4100", "7 High Street"},
        {"7 High Street Flat 2, 4100", "7 High Street"},
        {"7 High Street N", "the map has no address"},
        {"New Mill Road 3", "the map has no address"},
        {"Hihg Street 7", "the map has no address"},
        {"High Street 7B", "the map has the street"},
        {"High Street 7-9", "the map has the street"},
        {"High Street 70", "the map has the street"},
        {"High Street", "the map has the street"},
        {"", "the map has no address"},
    };
    Prepared town;
    unsetenv("HOME"); /* no cache */
    unsetenv("XDG_CACHE_HOME");
    assert_true(prepared_open(&town, "testdata/demo/town.osm", true, &(Error){0}));
    Point found = {0}, meant = {0};
    for (int i = 0; i < COUNT_OF(TEXTS); i++) {
        const char *refusal = address_find(&town.map, TEXTS[i][0], &found), *expected = TEXTS[i][1];
        if (refusal ? strncmp(refusal, expected, strlen(expected)) != 0
                    : address_find(&town.map, expected, &meant) || points_apart(found, meant) > 0)
            fail_msg("%s: %s", TEXTS[i][0], refusal ? refusal : "found elsewhere");
    }
    assert_null(address_find(&town.map, "Old Mill Road 3", &found));
    assert_null(address_find(&town.map, "Mill Road 3", &meant));
    assert_true(points_apart(found, meant) > 1000);
    prepared_close(&town);
}

TEST(polylines_are_those_of_their_specification)
{
    const Point points[] = {{-1202000000, 385000000}, {-1209500000, 407000000}, {-1264530000, 432520000}};
    char *text = line_encode(points, 3);
    assert_string_equal(text, "_p~iF~ps|U_ulLnnqC_mqNvxq`@");
    Line line = {0};
    assert_true(line_decode(text, &line)); /* as six decimals, so a tenth of the size */
    for (int i = 0; i < 3; i++)
        assert_true(line.items[i].x == points[i].x / 10 && line.items[i].y == points[i].y / 10);
    assert_false(line_decode("_p~iF~ps|", &line));
    free(line.items);
    free(text);
}

TEST(simplifying_keeps_corners_and_turns_back)
{
    Point points[] = {{0, 0}, {5000, 40}, {10000, 0}, {10000, 9000}, {10000, 4000}};
    assert_int_equal(line_simplify(points, 5, 1), 4);
    assert_memory_equal(points, ((Point[]){{0, 0}, {10000, 0}, {10000, 9000}, {10000, 4000}}),
                        4 * sizeof *points);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hierarchy_finds_what_a_plain_search_does),
        cmocka_unit_test(no_chain_of_turns_breaks_a_ban),
        cmocka_unit_test(tags_open_and_close_ways_for_each_mode),
        cmocka_unit_test(a_restriction_binds_the_modes_that_it_names),
        cmocka_unit_test(an_address_is_found_however_it_is_typed_and_never_guessed),
        cmocka_unit_test(polylines_are_those_of_their_specification),
        cmocka_unit_test(simplifying_keeps_corners_and_turns_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
