/* A stream reads the same however its bytes arrive, and is an error wherever it is cut. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

#include "base/file.h"
#include "stream/stage.h"

enum { RECORDS = 7 };

static Contents stored(void)
{
    Contents file;
    assert_true(file_read("testdata/stored/round.records", 1 << 16, &file, &(Error){0}));
    return file;
}

static void a_cut_at_any_byte_is_an_error(void **state)
{
    (void)state;
    Contents file = stored();
    for (size_t length = 0; length <= file.size; length++) {
        Stage stage = {.flags = STAGE_MATRICES, .in = reader_of_bytes(file.bytes, length)};
        while (stage_next(&stage))
            continue;
        assert_int_equal(stage.error.status, length < file.size ? STATUS_BAD_INPUT : STATUS_OK);
        stage.error = (Error){0};
        stage_close(&stage);
    }
    free(file.bytes);
}

static void bytes_may_arrive_one_by_one(void **state)
{
    (void)state;
    Contents file = stored();
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    Reader reader = {.fd = ends[0]};
    Error error = {0};
    for (size_t sent = 0; sent < file.size;) {
        assert_int_equal(write(ends[1], file.bytes + sent++, 1), 1);
        assert_true(reader_fill(&reader, &error));
        Record record;
        if (reader_take(&reader, &record, &error))
            assert_memory_equal(record.bytes, file.bytes + sent - record.size, record.size);
    }
    assert_int_equal(reader.count, RECORDS);
    assert_true(reader_check_end(&reader, &error));
    reader_free(&reader);
    close(ends[0]);
    close(ends[1]);
    free(file.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cut_at_any_byte_is_an_error),
        cmocka_unit_test(bytes_may_arrive_one_by_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
