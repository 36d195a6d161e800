/* Errors, memory, random numbers, threads and files. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "check.h"

TEST(the_first_failure_is_kept_and_gains_context)
{
    Error error = {0};
    assert_false(error_input(&error, "line %d", 3));
    error_fault(&error, "a consequence");
    error_within(&error, "%s", "stops.csv");
    assert_int_equal(error.status, STATUS_BAD_INPUT);
    assert_string_equal(error.message, "stops.csv: line 3");
}

TEST(an_arena_gives_separate_zeroed_blocks_even_after_a_reset)
{
    Arena arena = {0};
    for (int round = 0; round < 3; round++, arena_reset(&arena))
        for (size_t size = 1; size < 1 << 18; size += size / 2 + 1) {
            assert_string_equal(arena_text(&arena, "abc", 2), "ab");
            double *block = ARENA_NEW(&arena, double, size);
            assert_int_equal((uintptr_t)block % sizeof(double), 0);
            assert_true(block[0] == 0 && block[size - 1] == 0);
            memset(block, 0x55, size * sizeof *block);
        }
    arena_free(&arena);
}

TEST(random_numbers_are_splitmix64_and_shuffles_are_fair)
{
    Random random = {0};
    assert_true(random_next(&random) == 0xe220a8397b1dcdafU);
    int orders[9] = {0};
    for (int i = 0; i < 6000; i++) {
        int items[] = {0, 1, 2};
        random_shuffle(&random, items, 3);
        orders[3 * items[0] + items[1]]++;
    }
    for (int order = 0; order < 9; order++)
        assert_in_range(orders[order], order % 4 ? 900 : 0, order % 4 ? 1100 : 0);
}

enum { ITEMS = 1000, WORKERS = 3 };

static void count_item(void *context, int item, int worker)
{
    ((int(*)[ITEMS])context)[worker][item]++;
}

TEST(every_item_is_done_once)
{
    static int done[WORKERS][ITEMS];
    parallel_for(0, WORKERS, count_item, done);
    parallel_for(ITEMS, WORKERS, count_item, done);
    for (int item = 0; item < ITEMS; item++)
        assert_int_equal(done[0][item] + done[1][item] + done[2][item], 1);
}

static void assert_holds(const char *path, const char *text)
{
    Contents contents;
    assert_true(file_read(path, strlen(text), &contents, &(Error){0}));
    assert_string_equal(contents.bytes, text);
    free(contents.bytes);
}

static Output begin_writing(const char *path, const char *text)
{
    Output output;
    assert_true(output_open(&output, path, &(Error){0}));
    fputs(text, output.stream);
    fflush(output.stream);
    return output;
}

TEST(a_file_is_replaced_whole_or_not_at_all_and_keeps_its_mode_and_links)
{
    char folder[] = "/tmp/crosstown-XXXXXX";
    assert_true(mkdtemp(folder) && chdir(folder) == 0);
    Output output = begin_writing("plan", "old");
    assert_true(output_commit(&output, &(Error){0}));
    assert_true(chmod("plan", 0600) == 0 && symlink("plan", "link") == 0 && file_same("plan", "link"));

    output = begin_writing("link", "lost");
    output_abandon(&output);
    output = begin_writing("link", "new");
    assert_holds("plan", "old");
    assert_true(output_commit(&output, &(Error){0}));
    assert_holds("plan", "new");
    struct stat status;
    assert_true(stat("plan", &status) == 0 && (status.st_mode & 0777) == 0600);
    assert_true(unlink("link") == 0 && unlink("plan") == 0 && chdir("/") == 0 &&
                rmdir(folder) == 0); /* no litter */
}

TEST(failures_name_the_path)
{
    Error endless = {0}, missing = {0}, full = {0};
    assert_false(file_read("/dev/zero", 100000, &(Contents){0}, &endless));
    assert_refused(endless, "/dev/zero: larger than the limit");
    assert_false(output_open(&(Output){0}, "/no/such/folder/plan", &missing));
    assert_refused(missing, "/no/such/folder/plan");
    Output output = begin_writing("/dev/full", "text");
    assert_false(output_commit(&output, &full));
    assert_non_null(strstr(full.message, "/dev/full"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_failure_is_kept_and_gains_context),
        cmocka_unit_test(an_arena_gives_separate_zeroed_blocks_even_after_a_reset),
        cmocka_unit_test(random_numbers_are_splitmix64_and_shuffles_are_fair),
        cmocka_unit_test(every_item_is_done_once),
        cmocka_unit_test(a_file_is_replaced_whole_or_not_at_all_and_keeps_its_mode_and_links),
        cmocka_unit_test(failures_name_the_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
