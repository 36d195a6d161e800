/* VROOM's JSON, as vrp-import reads it and as vrp-vroom -c answers it. */
#include "input.h"
#include "vroom/plan_mode.h"

static void answer_steps(const uint8_t *data, size_t size)
{
    Input input = next_input(&data, &size);
    VroomRequest request = {0};
    Error error = {0};
    Answer answer = {.has_distances = true};
    bool read = vroom_request_read(&input, &request, &error);
    answer.indexed = request.indexed;
    if (read && problem_finish(&request.problem, &error) && plan_mode_report(&request, &answer, &error))
        answer_write(stdout, &answer);
    report_free(&answer.report);
    vroom_request_free(&request);
    input_close(&input);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    answer_steps(data, size);
    Input input = next_input(&data, &size);
    Problem problem = {0};
    Plan plan = {0};
    Error error = {0};
    check_problem(vroom_read(&input, &IMPORT_DEFAULTS, &problem, &plan, &error), &problem, &error);
    plan_free(&plan);
    input_close(&input);
    return 0;
}
