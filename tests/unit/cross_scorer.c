/* The CROSS scorer's labels and gradients. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "generate/generate.h"
#include "learn/cross_scorer.h"
#include "search/construct/greedy.h"
#include "search/select/extremes.h"

/* The example that the greedy plan of a small problem gives. */
static Reader new_example(const Model *model, Record *record)
{
    Problem problem = {0};
    Plan plan = {0};
    Neighbourhood part = {0};
    Error error = {0};
    assert_true(generate_problem(&(Recipe){RECIPE_FMDVRP, 3, 12, 2, 0, NONE, 0}, &problem, &error) &&
                construct_greedy(&problem, &plan, &error) && select_extremes(&problem, &plan, 0, &part));
    Arena arena = {0};
    Crossing *crossing = crossing_open(&arena, &problem, &plan, &part);
    Packer packer = {0};
    cross_label(&packer, model, SPLIT_TRAIN, crossing, &arena);
    Reader reader = reader_of_bytes(packer.bytes.data, packer.bytes.size);
    assert_true(reader_next(&reader, record, &error));
    packer_free(&packer);
    crossing_close(crossing);
    arena_free(&arena);
    neighbourhood_free(&part);
    plan_free(&plan);
    problem_free(&problem);
    return reader;
}

static double loss(Model *model, const Record *record, bool learn)
{
    Tally tally = {0};
    Arena scratch = {0};
    assert_true(CROSS_SUBJECT.evaluate(model, record, learn, &tally, &scratch, &(Error){0}));
    arena_free(&scratch);
    return tally.loss;
}

static void gradients_match_central_differences(void **state)
{
    (void)state;
    Model model;
    Record record;
    assert_true(model_create(&model, &CROSS_SUBJECT, "cut-pairs", 2, 4, 1, &(Error){0}));
    Reader reader = new_example(&model, &record);
    loss(&model, &record, true);
    double miss = 0, size = 0;
    for (int i = 0; i < model.parameters.count; i++) {
        const float step = 1e-3F, value = model.parameters.values[i];
        model.parameters.values[i] = value + step;
        double above = loss(&model, &record, false);
        model.parameters.values[i] = value - step;
        double slope = (above - loss(&model, &record, false)) / (2 * step);
        model.parameters.values[i] = value;
        miss += fabs(slope - model.parameters.gradients[i]);
        size += fabs(slope);
    }
    assert_true(size > 1 && miss < 0.01 * size);
    reader_free(&reader);
    model_free(&model);
}

static void a_graph_of_all_pairs_has_the_best_start(void **state)
{
    (void)state;
    Model model = cross_model_blank();
    Record record;
    Reader reader = new_example(&model, &record);
    Error error = {0};
    Fields fields = record_fields(&record, &error);
    int count = ANY_COUNT, as_good = 0;
    const float *decrements = field_block(fields, "decrements", BLOCK_F32, &count, &model.arena);
    double best = field_number(fields, "best");
    for (int node = 0; node < count; node++) {
        assert_true(decrements[node] < best + 0.001);
        as_good += decrements[node] >= best;
    }
    assert_in_range(as_good, 1, 2);
    reader_free(&reader);
    model_free(&model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gradients_match_central_differences),
        cmocka_unit_test(a_graph_of_all_pairs_has_the_best_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
