/* Records: round trips, streams that are cut or damaged, and lengths that lie. */
#include <unistd.h>

#define SAMPLE_TRADES ALL_TRADES
#include "check.h"
#include "sample.h"
#include "stream/codec.h"
#include "stream/stream.h"

/* What a stream of a problem, its matrices and a plan holds. */
typedef struct {
    Problem problem;
    Plan plan;
} Unpacked;

static Packer pack_whole(const Problem *problem, const Plan *plan)
{
    Packer packer = {0};
    pack_problem(&packer, problem);
    for (int chunk = 0; chunk < problem_chunk_count(problem); chunk++)
        pack_matrix_chunk(&packer, problem, chunk);
    pack_plan(&packer, problem, plan, NULL);
    pack_end_mark(&packer);
    return packer;
}

static bool unpack_whole(const char *bytes, size_t size, Unpacked *result, Error *error)
{
    Reader reader = reader_of_bytes(bytes, size);
    Record record;
    *result = (Unpacked){0};
    bool ok = reader_next(&reader, &record, error) && unpack_problem(&record, &result->problem, error);
    for (int chunk = 0; ok && chunk < problem_chunk_count(&result->problem); chunk++)
        ok = reader_next(&reader, &record, error) &&
             unpack_matrix_chunk(&record, &result->problem, chunk, error);
    ok = ok && reader_next(&reader, &record, error) &&
         unpack_plan(&record, &result->problem, &result->plan, error) &&
         !reader_next(&reader, &record, error) && !error->status;
    reader_free(&reader);
    return ok;
}

static void unpacked_free(Unpacked *unpacked)
{
    problem_free(&unpacked->problem);
    plan_free(&unpacked->plan);
}

static Unpacked draw(int seed)
{
    Sample sample;
    sample_draw(&sample, seed, 6, 3);
    Plan plan = {
        .round = seed, .seed = -seed, .steps = 1LL << 40, .resume = 0.25, .stamped = true, .progress = 0.5};
    int visits[SAMPLE_VISITS], count = sample_visits(&sample, 0, sample.problem.stop_count, visits);
    plan_add_route(&plan, sample.problem.vehicle_count - 1, visits, count);
    plan.routes->changed = 3;
    plan.routes->tried = 4;
    return (Unpacked){sample.problem, plan};
}

static Price price_of(const Unpacked *unpacked)
{
    Pricer *pricer = pricer_new(&unpacked->problem);
    const Route *route = unpacked->plan.routes;
    Price price = route_evaluate(pricer, route->vehicle, route->visits, route->count).price;
    pricer_free(pricer);
    return price;
}

TEST(problems_and_plans_come_back_the_same)
{
    for (int seed = 1; seed <= 500; seed++) {
        Unpacked sent = draw(seed), received;
        Packer first = pack_whole(&sent.problem, &sent.plan);
        assert_true(unpack_whole(first.bytes.data, first.bytes.size, &received, &(Error){0}));
        Price before = price_of(&sent), after = price_of(&received);
        assert_true(before.broken == after.broken && before.cost == after.cost &&
                    before.leave == after.leave);
        assert_true(received.plan.steps == 1LL << 40 && received.plan.routes->tried == 4);
        Packer second = pack_whole(&received.problem, &received.plan);
        assert_int_equal(first.bytes.size, second.bytes.size);
        assert_memory_equal(first.bytes.data, second.bytes.data, first.bytes.size);
        packer_free(&first);
        packer_free(&second);
        unpacked_free(&sent);
        unpacked_free(&received);
    }
}

TEST(a_matrix_of_many_chunks_comes_back_the_same)
{
    enum { PLACES = 700 };
    Unpacked sent = {.problem = {.name = "", .stretch = 1, .place_count = PLACES, .profile_count = 1}},
             received;
    sent.problem.places = ARENA_NEW(&sent.problem.arena, Place, PLACES);
    sent.problem.profiles = ARENA_NEW(&sent.problem.arena, Profile, 1);
    Matrix *matrix = &sent.problem.profiles->matrices[MATRIX_DURATION];
    *matrix = matrix_new(PLACES);
    for (int at = 0; at < PLACES * PLACES; at++)
        matrix_set(matrix, (size_t)at, at % 1001 ? at / 10.0 : INFINITY);
    assert_true(problem_finish(&sent.problem, &(Error){0}) && problem_chunk_count(&sent.problem) > 4);
    Packer packer = pack_whole(&sent.problem, &sent.plan);
    assert_true(unpack_whole(packer.bytes.data, packer.bytes.size, &received, &(Error){0}));
    assert_memory_equal(received.problem.profiles->matrices[MATRIX_DURATION].cells, matrix->cells,
                        sizeof(uint32_t[PLACES][PLACES]));
    packer_free(&packer);
    unpacked_free(&sent);
    unpacked_free(&received);
}

static Packer pack_rich_sample(void)
{
    for (int seed = 1;; seed++) {
        Unpacked sent = draw(seed);
        const Problem *problem = &sent.problem;
        bool rich = problem_chunk_count(problem) && problem->begun_count && problem->window_count &&
                    problem->task_time_count;
        Packer packer = rich ? pack_whole(problem, &sent.plan) : (Packer){0};
        unpacked_free(&sent);
        if (rich)
            return packer;
    }
}

TEST(a_stream_cut_at_any_byte_is_an_error)
{
    Packer packer = pack_rich_sample();
    for (size_t size = 0; size < packer.bytes.size; size++) {
        Unpacked received;
        Error error = {0};
        assert_false(unpack_whole(packer.bytes.data, size, &received, &error));
        assert_refused(error, size ? "cut short" : "empty");
        unpacked_free(&received);
    }
    packer_free(&packer);
}

/* The sanitizers do the rest of the asserting. */
TEST(a_damaged_stream_is_refused_or_safe_to_price)
{
    Packer packer = pack_rich_sample();
    int refused = 0;
    for (size_t at = 0; at < 2 * packer.bytes.size; at++) {
        Unpacked received;
        Error error = {0};
        unsigned char *byte = (unsigned char *)packer.bytes.data + at / 2, flip = at % 2 ? 0x01 : 0xc0;
        *byte ^= flip;
        if (unpack_whole(packer.bytes.data, packer.bytes.size, &received, &error))
            assert_true(price_of(&received).cost >= 0);
        assert_int_not_equal(error.status, STATUS_FAULT);
        refused += error.status == STATUS_BAD_INPUT;
        *byte ^= flip;
        unpacked_free(&received);
    }
    assert_true(refused > 1000);
    packer_free(&packer);
}

TEST(records_may_arrive_a_byte_at_a_time)
{
    Packer packer = pack_rich_sample();
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    Reader reader = {.fd = ends[0]};
    Error error = {0};
    Record record;
    size_t taken = 0;
    for (size_t at = 0; at < packer.bytes.size; at++) {
        assert_true(write(ends[1], packer.bytes.data + at, 1) == 1 && reader_fill(&reader, &error));
        if (reader_take(&reader, &record, &error)) {
            assert_memory_equal(record.bytes, packer.bytes.data + taken, record.size);
            assert_int_equal(taken += record.size, at + 1);
        }
    }
    assert_true(taken == packer.bytes.size && reader_check_end(&reader, &error));
    close(ends[0]);
    close(ends[1]);
    reader_free(&reader);
    packer_free(&packer);
}

static void assert_not_a_record(const char *bytes, const char *words)
{
    Reader reader = reader_of_bytes(bytes, strlen(bytes));
    Error error = {0};
    assert_false(reader_next(&reader, &(Record){0}, &error));
    assert_refused(error, words);
    reader_free(&reader);
}

TEST(other_bytes_are_refused_by_name)
{
    assert_not_a_record("id,lat,lon\n", "not a msgpack map");
    assert_not_a_record("\x81\xa1k\xc1", "not msgpack");
    assert_not_a_record("\x81\xa1k\xdd\xff\xff\xff\xff", "larger than the limit");
    assert_not_a_record("\x81\xa1k\xdb\x7f\xff\xff\xff", "larger than the limit");
    assert_not_a_record("\x81\xa1k\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x01",
                        "nested too deeply");
    assert_not_a_record("\x81\xa1k\x01", "no type");
    assert_not_a_record("\x82\xa4type\xa4plan\xa7version\x7f", "needs a newer");
}

static Record only_record(Packer *packer, Reader *reader)
{
    Record record;
    *reader = reader_of_bytes(packer->bytes.data, packer->bytes.size);
    packer_free(packer);
    assert_true(reader_take(reader, &record, &(Error){0}));
    return record;
}

TEST(a_patch_comes_back_the_same)
{
    Route routes[] = {{.vehicle = 2, .count = 3, .visits = (int[]){5, RELOAD, 0}}, {.vehicle = 7}};
    Patch sent = {3, routes, 2, (int[]){9}, 1, (1LL << 60) + 1, 12, -0.5, .peak = true}, got;
    Packer packer = {0};
    Reader reader;
    pack_patch(&packer, &sent);
    Record record = only_record(&packer, &reader);
    assert_true(unpack_patch(&record, &got, &(Error){0}));
    assert_true(got.round == 3 && got.cost == sent.cost && got.steps == 12 && got.gain == -0.5 && got.peak);
    assert_true(got.route_count == 2 && got.routes[1].vehicle == 7 && got.routes[1].count == 0);
    assert_true(got.dropped_count == 1 && got.dropped[0] == 9);
    assert_memory_equal(got.routes[0].visits, routes[0].visits, sizeof(int[3]));
    patch_free(&got);
    reader_free(&reader);
}

TEST(a_neighbourhood_must_list_the_vehicles_of_its_stops)
{
    Problem problem = {.stop_count = 3, .vehicle_count = 2};
    Plan plan = {.routes = &(Route){.vehicle = 1, .count = 1, .visits = (int[]){2}}, .route_count = 1};
    for (int vehicle = 0; vehicle < 2; vehicle++) {
        Neighbourhood sent = {.rank = NONE,
                              .heat = 0.5,
                              .vehicle_count = 1,
                              .stop_count = 2,
                              .vehicles = &vehicle,
                              .stops = (int[]){0, 2}},
                      got;
        Packer packer = {0};
        Reader reader;
        pack_neighbourhood(&packer, &sent);
        Record record = only_record(&packer, &reader);
        bool ok = unpack_neighbourhood(&record, &problem, &plan, (int[]){NONE, NONE, 0}, &got, &(Error){0});
        assert_int_equal(ok, vehicle == 1);
        if (ok) {
            assert_true(got.rank == NONE && got.heat == 0.5 && got.stop_count == 2 && got.stops[1] == 2);
            neighbourhood_free(&got);
        }
        reader_free(&reader);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(problems_and_plans_come_back_the_same),
        cmocka_unit_test(a_matrix_of_many_chunks_comes_back_the_same),
        cmocka_unit_test(a_stream_cut_at_any_byte_is_an_error),
        cmocka_unit_test(a_damaged_stream_is_refused_or_safe_to_price),
        cmocka_unit_test(records_may_arrive_a_byte_at_a_time),
        cmocka_unit_test(other_bytes_are_refused_by_name),
        cmocka_unit_test(a_patch_comes_back_the_same),
        cmocka_unit_test(a_neighbourhood_must_list_the_vehicles_of_its_stops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
