/* A time for --now, a problem in JSON, and a plan in any format, with form feeds between them. */
#include "read/start.h"

#include "input.h"

/* However the problem has changed, what has begun breaks no rule, but for parcels that are still aboard. */
static void check_begun(const Problem *problem)
{
    Pricer *pricer = pricer_new(problem);
    for (int vehicle = 0; vehicle < problem->vehicle_count; vehicle++) {
        Span begun = problem->vehicles[vehicle].begun;
        const int *visits = problem->begun + begun.first;
        unsigned broken =
            begun.count
                ? route_price(pricer, vehicle, visits, begun.count - !is_stop(visits[begun.count - 1])).broken
                : 0;
        if (broken && !(broken >> RULE_PAIR & 1))
            abort();
    }
    pricer_free(pricer);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Input time = next_input(&data, &size), day = next_input(&data, &size);
    Input stored = {
        .path = "plan", .bytes = NEW(char, size + 1), .size = size}; /* a checkpoint may have form feeds */
    stored.block = stored.bytes;
    COPY(stored.bytes, data, size);
    double now = (double)(strtoul(time.bytes, NULL, 10) % 1000000);
    Problem problem = {0};
    Plan plan = {0};
    Itinerary itinerary = {.under_way = true};
    Error error = {0};
    if (vroom_read(&day, &IMPORT_DEFAULTS, &problem, &plan, &error) && problem.vehicle_count < 1000 &&
        problem_finish(&problem, &error) && itinerary_read(&stored, &problem, &itinerary, &error) &&
        start_from(&itinerary, &problem, &plan, &error) &&
        start_freeze(&itinerary, now, &problem, &plan, &error))
        check_begun(&problem);
    itinerary_free(&itinerary);
    plan_free(&plan);
    problem_free(&problem);
    input_close(&time);
    input_close(&day);
    input_close(&stored);
    return 0;
}
