/* The ranker's arithmetic, against plain loops, central differences and PyTorch Geometric. */
#include "learn/ranker.h"

#include "base/text.h"
#include "check.h"
#include "learn/labelling.h"
#include "learn/ranker_records.h"
#include "learn/variant.h"
#include "nn/blas.h"

static float *random_floats(int count, Random *random, Arena *arena)
{
    float *values = ARENA_NEW(arena, float, count);
    for (int i = 0; i < count; i++)
        values[i] = (float)(2 * random_unit(random) - 1);
    return values;
}

TEST(products_match_plain_loops)
{
    Random random = {1};
    Arena arena = {0};
    for (int trial = 0; trial < 200; trial++) {
        int rows = random_below(&random, 20), inner = random_below(&random, 40);
        int columns = random_below(&random, 40), flags = trial % 8;
        float *a = random_floats(rows * inner, &random, &arena);
        float *b = random_floats(inner * columns, &random, &arena);
        float *before = random_floats(rows * columns, &random, &arena);
        float *c = ARENA_NEW(&arena, float, rows *columns);
        COPY(c, before, rows * columns);
        blas_multiply(c, a, b, rows, inner, columns, flags);
        for (int cell = 0; cell < rows * columns; cell++) {
            int i = cell / columns, j = cell % columns;
            float sum = flags & BLAS_ADD ? before[cell] : 0;
            for (int k = 0; k < inner; k++)
                sum += a[flags & BLAS_TRANSPOSE_A ? k * rows + i : i * inner + k] *
                       b[flags & BLAS_TRANSPOSE_B ? j * inner + k : k * columns + j];
            assert_true(fabsf(c[cell] - sum) < 1e-4);
        }
    }
    arena_free(&arena);
}

static Graph random_graph(const Schema *schema, Random *random, Arena *arena)
{
    Graph graph = {0};
    for (int t = 0; t < MAX_NODE_TYPES; t++) {
        int count = schema->nodes[t].name ? 2 + random_below(random, 3) : 0;
        graph.nodes[t] = (Nodes){count, random_floats(count * schema->nodes[t].width, random, arena)};
    }
    for (int t = 0; t < MAX_EDGE_TYPES; t++) {
        const EdgeType *type = &schema->edges[t];
        int count = type->name ? random_below(random, 6) : 0;
        graph.edges[t] = (Edges){count, ARENA_NEW(arena, int, count), ARENA_NEW(arena, int, count),
                                 random_floats(count * type->width, random, arena)};
        for (int e = 0; e < count; e++) {
            graph.edges[t].from[e] = random_below(random, graph.nodes[type->from].count);
            graph.edges[t].to[e] = random_below(random, graph.nodes[type->to].count);
        }
    }
    return graph;
}

typedef struct {
    Parameters parameters;
    Ranker ranker;
    Graph graphs[3];
    Pairs pairs;
    Arena arena, scratch;
} Lesson;

static void lesson_open(Lesson *lesson, int variant)
{
    *lesson = (Lesson){.parameters.random = {(uint64_t)variant}};
    Random *random = &lesson->parameters.random;
    Schema schema = variant_schema(variant);
    lesson->ranker = ranker_new(&lesson->parameters, &schema, 2, 4);
    for (int i = 0; i < lesson->parameters.count; i++) /* no bias stays at 0, on a ReLU's corner */
        lesson->parameters.values[i] += (float)(0.3 * random_unit(random) - 0.1);
    for (int g = 0; g < 3; g++)
        lesson->graphs[g] = random_graph(&schema, random, &lesson->arena);
    lesson->pairs = pairs_label((double[]){1, 4, 2}, 3, &lesson->arena);
}

static double lesson_loss(Lesson *lesson, bool learn)
{
    arena_reset(&lesson->scratch);
    return ranker_loss((float[3]){0}, lesson->graphs, 3, &lesson->pairs, &lesson->ranker, &lesson->parameters,
                       learn, &lesson->scratch);
}

static void lesson_close(Lesson *lesson)
{
    parameters_free(&lesson->parameters);
    arena_free(&lesson->arena);
    arena_free(&lesson->scratch);
}

static double central_difference(Lesson *lesson, int index, float step)
{
    float *value = &lesson->parameters.values[index], original = *value;
    *value = original + step;
    double above = lesson_loss(lesson, false);
    *value = original - step;
    double below = lesson_loss(lesson, false);
    *value = original;
    return (above - below) / (2 * step);
}

/* A long step may cross the corner of a ReLU or a maximum, and a short one drowns in rounding. */
static bool slope_matches(Lesson *lesson, int index)
{
    double slope = lesson->parameters.gradients[index];
    for (int shorter = 0; shorter < 4; shorter++) {
        float step = 0.01F / (float)(1 << 2 * shorter);
        if (fabs(central_difference(lesson, index, step) - slope) < 0.005 * fabs(slope) + 4e-7 / step)
            return true;
    }
    return false;
}

TEST(gradients_match_central_differences)
{
    for (const char *const *name = (const char *[]){"routes", "stops", "5-both-ways", "7", NULL}; *name;
         name++) {
        Lesson lesson;
        lesson_open(&lesson, text_index(VARIANT_NAMES, *name));
        lesson_loss(&lesson, true);
        int steep = 0;
        for (int i = 0; i < lesson.parameters.count; i++) {
            if (!slope_matches(&lesson, i))
                fail_msg("variant %s, parameter %d", *name, i);
            steep += fabsf(lesson.parameters.gradients[i]) > 0.01;
        }
        assert_true(steep > lesson.parameters.count / 5);
        lesson_close(&lesson);
    }
}

TEST(a_learned_order_comes_back_as_wins)
{
    Lesson lesson;
    lesson_open(&lesson, text_index(VARIANT_NAMES, "7"));
    Adam adam = adam_new(&lesson.parameters);
    for (int step = 0; step < 200; step++) {
        lesson_loss(&lesson, true);
        adam_step(&adam, &lesson.parameters, 0.01F, 0);
    }
    assert_true(lesson_loss(&lesson, false) < 0.05);
    float *embeddings = ARENA_NEW(&lesson.arena, float, 3 * lesson.ranker.width);
    for (int g = 0; g < 3; g++)
        ranker_embed(ROW(embeddings, g, lesson.ranker.width), &lesson.graphs[g], &lesson.ranker,
                     &lesson.parameters, &lesson.scratch);
    double scores[3];
    ranker_score(scores, embeddings, 3, &lesson.ranker, &lesson.parameters, &lesson.scratch);
    assert_true(lround(scores[0]) == 0 && lround(scores[1]) == 2 && lround(scores[2]) == 1);
    adam_free(&adam);
    lesson_close(&lesson);
}

TEST(pairs_drop_ties_and_weigh_by_the_difference)
{
    Arena arena = {0};
    Pairs pairs = pairs_label((double[]){0.1 + 0.2, 0.3, 3.3, 0.3}, 4, &arena);
    assert_int_equal(pairs.count, 3);
    assert_true(pairs.better[0] == 2 && pairs.worse[2] == 3);
    assert_near(pairs_agreement(&pairs, (double[]){0, 1, 1, 2}), 1.5);
    pairs = pairs_label((double[]){3, 0, 1}, 3, &arena);
    assert_memory_equal(pairs.weights, ((float[]){1.5F, 1, 0.5F}), 3 * sizeof(float));
    arena_free(&arena);
}

static void assert_like_pyg(Fields fields, const char *key, const float *ours, int count, Arena *arena)
{
    const float *theirs = field_block(fields, key, BLOCK_F32, &count, arena);
    assert_true(fields_ok(fields));
    float worst = 0, largest = 0;
    for (int i = 0; i < count; i++) {
        worst = fmaxf(worst, fabsf(ours[i] - theirs[i]));
        largest = fmaxf(largest, fabsf(theirs[i]));
    }
    print_message("%s differ by %g at most, and reach %g\n", key, worst, largest);
    assert_true(worst < 1e-4 && largest > 0.01);
}

/* `make pyg-example` writes both files. */
TEST(the_forward_pass_matches_pytorch_geometric)
{
    Error error = {0};
    Model model;
    Reader reader;
    Record record;
    Arena arena = {0};
    assert_true(model_load(&model, &RANKER_SUBJECT, "testdata/stored/pyg.model", &error));
    assert_true(record_load(&reader, &record, "testdata/stored/pyg.pairs", &error));
    const Ranker *ranker = model.network;
    RankerExample example;
    assert_true(ranker_unpack_example(&record, &model, &example, &arena, &error));
    float *embeddings = ARENA_NEW(&arena, float, example.count * ranker->width);
    float *logits = ARENA_NEW(&arena, float, example.pairs.count);
    for (int g = 0; g < example.count; g++)
        ranker_embed(ROW(embeddings, g, ranker->width), &example.graphs[g], ranker, &model.parameters,
                     &arena);
    ranker_loss(logits, example.graphs, example.count, &example.pairs, ranker, &model.parameters, false,
                &arena);
    Fields fields = record_fields(&record, &error);
    assert_like_pyg(fields, "embeddings", embeddings, example.count * ranker->width, &arena);
    assert_like_pyg(fields, "logits", logits, example.pairs.count, &arena);
    arena_free(&arena);
    reader_free(&reader);
    model_free(&model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_match_plain_loops),
        cmocka_unit_test(gradients_match_central_differences),
        cmocka_unit_test(a_learned_order_comes_back_as_wins),
        cmocka_unit_test(pairs_drop_ties_and_weigh_by_the_difference),
        cmocka_unit_test(the_forward_pass_matches_pytorch_geometric),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
