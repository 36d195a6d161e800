/* VROOM's JSON. */
#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Input input = next_input(&data, &size);
    Problem problem = {0};
    Plan plan = {0};
    Error error = {0};
    check_problem(vroom_read(&input, &IMPORT_DEFAULTS, &problem, &plan, &error), &problem, &error);
    plan_free(&plan);
    input_close(&input);
    return 0;
}
