/* The graphs of a plan that is small enough to count by hand. */
#define SAMPLE_TRADES ALL_TRADES
#include "learn/encode.h"

#include <stdlib.h>

#include "base/text.h"
#include "solving.h"
#include "street.h"

/* How a problem is written down. */
typedef struct {
    double length, time, money, weight; /* units */
    double east, angle, clock;
} Frame;
static const Frame PLAIN = {1, 1, 1, 1, 0, 0, 0};

typedef struct {
    Street street;
    Plan plan;
    int *route_of_stops;
    Features features;
    Encoder encoder;
} Scene;

/* Red serves a and b, reloads, and serves c. Green serves d. Blue is spare. */
static void scene_open(Scene *scene, Frame frame)
{
    *scene = (Scene){0};
    Street *street = &scene->street;
    street_open(street);
    for (int i = 0; i <= STREET_STOPS; i++) {
        double x = 10 * i, y = i * i * i % 11;
        street->places[i] =
            (Place){.x = frame.length * (x * cos(frame.angle) - y * sin(frame.angle)) + frame.east,
                    .y = frame.length * (x * sin(frame.angle) + y * cos(frame.angle))};
    }
    for (int i = 0; i < STREET_STOPS; i++) {
        street->deliveries[i] = frame.weight;
        street->stops[i].service = 3 * frame.time;
        street_window(street, i, frame.clock + frame.time * 45 * i,
                      frame.clock + frame.time * (200 + 10 * i));
    }
    street->van.pace = frame.time / frame.length;
    street->van.shift_start = frame.clock;
    street->van.shift_end = frame.clock + 400 * frame.time;
    street->van.max_trips = 2;
    street->van.capacity[0] = 3 * frame.weight;
    street->van.rates[TERM_DISTANCE] = frame.money / frame.length;
    street->van.rates[TERM_FIXED] = 20 * frame.money;
    const Problem *problem = street_finish(street);
    plan_add_route(&scene->plan, 0, (int[]){0, 1, RELOAD, 2}, 4);
    plan_add_route(&scene->plan, 1, (int[]){3}, 1);
    scene->route_of_stops = plan_route_of_stops(problem, &scene->plan);
    scene->features = features_open(problem);
    features_set_plan(&scene->features, &scene->plan, scene->route_of_stops);
}

static const Graph *scene_graph(Scene *scene, int variant)
{
    Neighbourhood all = {.anchor = 1, .steps = 10, .vehicle_count = 3, .stop_count = 4};
    all.vehicles = (int[]){0, 1, 2};
    all.stops = (int[]){0, 1, 2, 3};
    return encode_neighbourhood(&scene->encoder, &scene->features, &all, variant);
}

static void scene_close(Scene *scene)
{
    encoder_free(&scene->encoder);
    features_close(&scene->features);
    free(scene->route_of_stops);
    plan_free(&scene->plan);
    problem_free(&scene->street.problem);
}

TEST(each_variant_has_its_nodes_and_edges)
{
    static const struct {
        const char *name;
        int nodes[3], edges[EDGE_COUNT];
    } expected[] = {
        {"routes", {0, 0, 2}, {[EDGE_CONTACT] = 2}},
        {"stops", {5, 0, 2}, {14, [EDGE_NEAR] = 6, 4, 2}},
        {"1-one-way", {5}, {7}},
        {"1-both-ways", {5}, {14}},
        {"2-one-way", {5, 3}, {14, 4}},
        {"2-both-ways", {5, 3}, {14, 4, 4}},
        {"3", {5, 3}, {14, 4, 0, 6}},
        {"4-attributes", {5, 3}, {14, 4, 0, 6}},
        {"4-edge-type", {5, 3}, {14, 4, 0, 6, 1}},
        {"4-without-3", {5, 3}, {14, 4, 0, 0, 1}},
        {"5-one-way", {5, 3, 2}, {14, 4, 0, 0, 1, 3}},
        {"5-both-ways", {5, 3, 2}, {14, 4, 0, 0, 1, 3, 3}},
        {"6", {5, 3, 2}, {14, 4, 0, 0, 1, 3, 0, 2}},
        {"6-without-5", {5, 3, 2}, {14, 4, 0, 0, 1, 0, 0, 2}},
        {"7", {5, 4, 3}, {14, 4, 0, 0, 1, 4, 0, 6}},
        {"tactics", {0, 0, 2}, {[EDGE_CONTACT] = 2, 2, 2}},
    };
    Scene scene;
    scene_open(&scene, PLAIN);
    for (int v = 0; v < COUNT_OF(expected); v++) {
        const Graph *graph = scene_graph(&scene, text_index(VARIANT_NAMES, expected[v].name));
        for (int type = 0; type < 3; type++)
            assert_int_equal(graph->nodes[type].count, expected[v].nodes[type]);
        for (int type = 0; type < EDGE_COUNT; type++)
            assert_int_equal(graph->edges[type].count, expected[v].edges[type]);
    }
    assert_null(VARIANT_NAMES[COUNT_OF(expected)]);
    const Edges *path = &scene_graph(&scene, text_index(VARIANT_NAMES, "1-one-way"))->edges[EDGE_PATH];
    assert_memory_equal(path->from, ((int[]){4, 0, 1, 4, 2, 4, 3}), 7 * sizeof(int));
    assert_memory_equal(path->to, ((int[]){0, 1, 4, 2, 4, 3, 4}), 7 * sizeof(int));
    scene_close(&scene);
}

static void assert_same(const float *a, const float *b, int count, const char *const *names, int width)
{
    for (int i = 0; i < count * width; i++)
        if (!(fabsf(a[i] - b[i]) < 1e-3))
            fail_msg("%s is %g or %g", names[i % width], a[i], b[i]);
}

TEST(features_ignore_units_position_and_clock)
{
    Scene plain, other;
    scene_open(&plain, PLAIN);
    scene_open(&other, (Frame){1000, 60, 0.37, 25, 5e6, 2, 86400});
    for (int variant = 0; VARIANT_NAMES[variant]; variant++) {
        Schema schema = variant_schema(variant);
        const Graph *a = scene_graph(&plain, variant), *b = scene_graph(&other, variant);
        for (int t = 0; t < MAX_NODE_TYPES; t++)
            assert_same(a->nodes[t].features, b->nodes[t].features, a->nodes[t].count,
                        schema.nodes[t].features, schema.nodes[t].width);
        for (int t = 0; t < MAX_EDGE_TYPES; t++)
            assert_same(a->edges[t].features, b->edges[t].features, a->edges[t].count,
                        schema.edges[t].features, schema.edges[t].width);
    }
    scene_close(&plain);
    scene_close(&other);
}

static void assert_finite(const float *values, int count)
{
    for (int i = 0; i < count; i++)
        assert_true(isfinite(values[i]));
}

static void assert_sound(const Graph *graph, Schema schema)
{
    for (int t = 0; t < MAX_NODE_TYPES; t++)
        assert_finite(graph->nodes[t].features, graph->nodes[t].count * schema.nodes[t].width);
    for (int t = 0; t < MAX_EDGE_TYPES; t++) {
        const Edges *edges = &graph->edges[t];
        assert_finite(edges->features, edges->count * schema.edges[t].width);
        for (int i = 0; i < edges->count; i++) {
            assert_in_range(edges->from[i], 0, graph->nodes[schema.edges[t].from].count - 1);
            assert_in_range(edges->to[i], 0, graph->nodes[schema.edges[t].to].count - 1);
        }
    }
}

/* Returns the number of reloads at sites. */
static int check_trips(Features *features, int index)
{
    const Route *route = &features->plan->routes[index];
    const TripFeatures *trip = features_of_route(features, index)->trips;
    int at_sites = 0;
    for (const Visit *visit = route->visits; visit < route->visits + route->count; visit++) {
        if (is_stop(*visit)) {
            assert_ptr_equal(features->stops[*visit].trip, trip);
            assert_true(trip->row.stops > 0);
            continue;
        }
        trip = trip->next;
        if (*visit != RELOAD) {
            int place = features->problem->sites[site_of_reload(*visit)].place;
            assert_true(features->stops[visit[-1]].after == place &&
                        features->stops[visit[1]].before == place);
            at_sites++;
        }
    }
    assert_null(trip->next);
    return at_sites;
}

TEST(every_mix_of_rules_gives_sound_graphs)
{
    int numbers[SAMPLE_STOPS], at_sites = 0;
    for (int i = 0; i < SAMPLE_STOPS; i++)
        numbers[i] = i;
    EACH_SEED(seed, 300)
    {
        Sample sample;
        sample_draw(&sample, seed, 20, 3);
        const Problem *problem = &sample.problem;
        Solving solving = solving_open(problem, (Plan){.seed = seed});
        int *route_of_stops = plan_route_of_stops(problem, &solving.plan);
        Features features = features_open(problem);
        features_set_plan(&features, &solving.plan, route_of_stops);
        for (int r = 0; r < solving.plan.route_count; r++)
            at_sites += check_trips(&features, r);
        Neighbourhood all = {.vehicles = numbers,
                             .vehicle_count = problem->vehicle_count,
                             .stops = numbers,
                             .stop_count = problem->stop_count};
        Encoder encoder = {0};
        for (int variant = 0; VARIANT_NAMES[variant]; variant++)
            assert_sound(encode_neighbourhood(&encoder, &features, &all, variant), variant_schema(variant));
        encoder_free(&encoder);
        features_close(&features);
        free(route_of_stops);
        solving_free(&solving);
        problem_free(&sample.problem);
    }
    assert_true(at_sites > 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_variant_has_its_nodes_and_edges),
        cmocka_unit_test(features_ignore_units_position_and_clock),
        cmocka_unit_test(every_mix_of_rules_gives_sound_graphs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
