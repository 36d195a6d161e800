/* The examples of a dataset for the CROSS scorer. */
#include "learn/cross_scorer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Model model = cross_model_blank();
    Reader reader = reader_of_bytes(data, size);
    Arena scratch = {0};
    Error error = {0};
    Record record;
    while (!error.status && reader_next(&reader, &record, &error))
        CROSS_SUBJECT.evaluate(&model, &record, true, &(Tally){0}, &scratch, &error);
    arena_free(&scratch);
    reader_free(&reader);
    model_free(&model);
    return 0;
}
