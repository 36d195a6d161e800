#include "write/last.h"

#include "stream/codec.h"

typedef struct {
    void (*use)(const Report *report, void *context);
    void *context;
    Run run;
    Shapes shapes; /* of the last plan */
    bool has_shapes;
} Listener;

static void finish_problem(Stage *stage)
{
    Listener *listener = stage->context;
    if (!stage->has_plan) {
        error_input(&stage->error, "%s",
                    stage->has_problem
                        ? "the problem has no plan: add vrp-construct, or --start to vrp-import"
                        : "the stream holds no problem");
        return;
    }
    Report report = report_new(&stage->problem, &stage->plan, listener->run.release ? &listener->run : NULL);
    if (listener->has_shapes)
        report_add_shapes(&report, &listener->shapes);
    listener->use(&report, listener->context);
    report_free(&report);
    run_free(&listener->run);
}

void report_last_plans(Stage *stage, void (*use)(const Report *report, void *context), void *context)
{
    Listener listener = {.use = use, .context = context};
    stage->context = &listener;
    stage->before_next_problem = finish_problem;
    while (stage_next(stage))
        if (record_is(&stage->record, "run"))
            run_unpack(&stage->record, &listener.run, &stage->error);
        else if (record_is(&stage->record, "shapes"))
            listener.has_shapes = unpack_shapes(&stage->record, &listener.shapes, &stage->error);
        else if (record_is(&stage->record, "plan"))
            listener.has_shapes = false;
    if (!stage->error.status)
        finish_problem(stage);
    run_free(&listener.run);
    shapes_free(&listener.shapes);
    stage->context = NULL;
}
