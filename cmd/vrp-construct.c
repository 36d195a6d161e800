#include "base/options.h"
#include "base/parallel.h"
#include "roads/roads.h"
#include "search/construct/construct.h"
#include "search/construct/greedy.h"
#include "stream/stage.h"

enum { METHOD_AUTO, METHOD_GREEDY, METHOD_FINISH };
static const char *const METHODS[] = {"auto", "greedy", "finish", NULL};

typedef struct {
    int seed, workers, method;
} Settings;

static bool make_plan(Stage *stage, const Settings *settings, Score *score)
{
    if (!roads_check_addresses(&stage->problem, &stage->error))
        return false;
    if (settings->method == METHOD_FINISH)
        return construct_finish(&stage->problem, &stage->plan, score, &stage->error);
    stage->plan.seed = settings->seed;
    return (settings->method != METHOD_GREEDY ||
            construct_greedy(&stage->problem, &stage->plan, &stage->error)) &&
           construct(&stage->problem, &stage->plan, settings->workers, score, &stage->error);
}

/* Only now is it known whether a plan to start from follows the problem. */
static void write_plan(Stage *stage)
{

    Score score;
    if (!make_plan(stage, stage->context, &score))
        return;
    pack_plan(&stage->out, &stage->problem, &stage->plan, &score);
    pack_round_mark(&stage->out, stage->plan.round,
                    !stage->problem.stop_count || !stage->problem.vehicle_count);
}

int main(int argc, char **argv)
{
    Settings settings = {.seed = 1, .workers = parallel_cores()};
    const Option options[] = {
        {"seed", "N", "of the run's random numbers", .integer = &settings.seed},
        {"workers", "N", "threads", .integer = &settings.workers, .low = 1, .high = MAX_WORKERS},
        {"method", "NAME",
         "auto; greedy for the start of neuro-cross; finish for the plan that a search ends with",
         .integer = &settings.method, .choices = METHODS},
        {0}};
    const Usage usage = {.about =
                             "Writes a first plan after each problem, or mends the plan that follows it.\n\n"
                             "  vrp-import day.vrp | vrp-construct | vrp-export",
                         .options = options};
    options_parse(&usage, argc, argv);
    Stage stage = stage_open(STAGE_READS | STAGE_WRITES | STAGE_MATRICES);
    stage.context = &settings;
    stage.before_next_problem = write_plan;
    while (stage_next(&stage))
        if (!record_is(&stage.record, "plan") && !record_is(&stage.record, "round"))
            stage_pass(&stage);
    if (stage.has_problem && !stage.error.status)
        write_plan(&stage);
    return stage_close(&stage);
}
