/* A VRPLIB, TSPLIB or Solomon file. */
#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Input input = next_input(&data, &size);
    Problem problem = {0};
    Error error = {0};
    check_problem(vrplib_read(&input, &IMPORT_DEFAULTS, &problem, &error), &problem, &error);
    input_close(&input);
    return 0;
}
