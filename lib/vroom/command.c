#include "vroom/command.h"

#include <string.h>

#include "base/file.h"
#include "base/numbers.h"
#include "base/parallel.h"
#include "pipeline/signals.h"
#include "stream/codec.h"
#include "vroom/answer.h"
#include "vroom/plan_mode.h"
#include "vroom/search.h"

enum { CODE_ROUTING = 3 }; /* VROOM's other codes are our statuses */

static bool read_request(const VroomCommand *command, VroomRequest *request, Error *error)
{
    Input input = {0};
    if (command->json && !command->input)
        input = (Input){"the operand", command->json, .size = strlen(command->json)};
    bool ok = (input.bytes || input_open(command->input ? command->input : "-", &input, error)) &&
              vroom_request_read(&input, request, error);
    input_close(&input);
    if (ok && !request->problem.vehicle_count)
        return error_input(error, "there are no vehicles");
    if (ok && !request->problem.stop_count)
        return error_input(error, "there are no jobs and no shipments");
    return ok && problem_finish(&request->problem, error);
}

/* VROOM stops when it has tried all that it knows, so its clients set limits that they never expect to reach.
 * A limit therefore buys at most ten times the usual search. That one has no deadline, INFINITY, so that a
 * busy machine makes the answer later and not worse. */
static double seconds_allowed(const VroomCommand *command, const Problem *problem)
{
    const double SHORTEST = 0.05, TO_SPARE = 0.01; /* a client's clock starts before ours */
    double usual = plan_suggested_seconds(problem->stop_count);
    double wanted = ldexp(isfinite(command->limit) ? 10 * usual : usual,
                          MIN(command->exploration, MOST_EXPLORATION) - MOST_EXPLORATION);
    wanted = fmax(wanted, SHORTEST);
    if (!isfinite(command->limit) && wanted >= usual)
        return INFINITY;
    return fmin(command->limit - TO_SPARE, clock_seconds() - command->began + wanted);
}

static bool solve(const VroomCommand *command, VroomRequest *request, Answer *answer, Error *error)
{
    const Problem *problem = &request->problem;
    if (command->checks)
        return plan_mode_report(request, answer, error);
    if (!search_records(problem, &request->plan, command->began, seconds_allowed(command, problem),
                        CLAMP(command->threads, 1, parallel_cores()), error))
        return false;
    answer->report = report_routes(problem, &request->plan);
    return true;
}

/* The seconds since `*mark`, which moves on. */
static double lap(double *mark)
{
    double before = *mark;
    return (*mark = clock_seconds()) - before;
}

static int answer_request(const VroomCommand *command, VroomRequest *request, FILE *out, Error *error)
{
    const Routing *routing = &command->routing;
    Roads roads = {.workers = parallel_cores(), .quiet = true};
    double mark = command->began;
    if (!read_request(command, request, error) || !routing_find_servers(routing, request, &roads, error))
        return (int)error->status;
    Answer answer = {.indexed = request->indexed, .has_distances = routing_has_distances(routing, request)};
    if (!routing_measure(routing, &roads, &request->problem, error))
        return CODE_ROUTING;
    answer.loading = lap(&mark);
    int code = solve(command, request, &answer, error) ? STATUS_OK : (int)error->status;
    answer.solving = lap(&mark);
    Shapes shapes = {0};
    if (!code && routing->geometry) {
        if (roads_trace(&roads, &request->problem, &request->plan, &shapes, error))
            report_add_shapes(&answer.report, &shapes);
        else
            code = CODE_ROUTING;
        answer.routing = lap(&mark);
    }
    if (!code)
        answer_write(out, &answer);
    shapes_free(&shapes);
    report_free(&answer.report);
    return code;
}

int vroom_command_run(const VroomCommand *command, Error *error)
{
    Output output = {0};
    if (command->output && file_same(command->output, command->input ? command->input : "/dev/stdin"))
        error_input(error, "the answer would replace the problem in %s", command->output);
    else if (command->output)
        output_open(&output, command->output, error);
    FILE *out = output.stream ? output.stream : stdout;
    VroomRequest request = {0};
    int code = error->status ? (int)error->status : answer_request(command, &request, out, error);
    vroom_request_free(&request);
    if (code)
        answer_write_failure(out, code, error->message);
    if (output.stream && !output_commit(&output, error) && !code)
        answer_write_failure(stdout, code = (int)error->status, error->message);
    error_report(error);
    return code;
}
