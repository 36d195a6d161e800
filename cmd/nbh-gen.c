#include <stdlib.h>

#include "base/options.h"
#include "base/parallel.h"
#include "search/select/extremes.h"
#include "search/select/pick.h"
#include "stream/stage.h"

enum { METHOD_NEARBY, METHOD_EXTREMES, METHOD_UNTRIED, METHOD_NONE };
static const char *const METHODS[] = {"nearby", "extremes", "untried", "none", NULL};

/* The methods of neuro-cross: one neighbourhood a round, and a mark that says done when they have none. */
static int write_tours(int method, int perturbations)
{
    Stage stage = stage_open(STAGE_READS | STAGE_WRITES | STAGE_MATRICES);
    bool found = true;
    while (stage_next(&stage)) {
        if (!found && record_is(&stage.record, "round"))
            pack_round_mark(&stage.out, stage.plan.round, true);
        else
            stage_pass(&stage);
        if (!record_is(&stage.record, "plan"))
            continue;
        Neighbourhood part = {0};
        found = method == METHOD_EXTREMES
                    ? select_extremes(&stage.problem, &stage.plan, perturbations, &part)
                    : method == METHOD_UNTRIED && select_untried(&stage.problem, &stage.plan, &part);
        if (found)
            pack_neighbourhood(&stage.out, &part);
        neighbourhood_free(&part);
    }
    return stage_close(&stage);
}

int main(int argc, char **argv)
{
    PickOptions pick = {.workers = parallel_cores(), .candidates = 10, .heat = 1};

    int method = METHOD_NEARBY, perturbations = CROSS_PERTURBATIONS;
    const Option options[] = {
        {"workers", "N", "of the solver; a round is cut into a multiple of them", .integer = &pick.workers,
         .low = 1, .high = MAX_WORKERS},
        {"groups", "N", "a round; 0 suits the problem", .integer = &pick.groups, .high = 100000},
        {"candidates", "N", "in each group", .integer = &pick.candidates, .low = 1, .high = 1000},
        {"size", "STOPS", "of a neighbourhood; 0 suits the problem", .integer = &pick.size, .high = 2048},
        {"effort", "STEPS", "of search per stop; 0 suits the problem", .number = &pick.effort, .high = 1e6},
        {"heat", "FACTOR", "on the temperature; 0 keeps only improvements", .number = &pick.heat,
         .high = 1000},
        {"tactics", "HOW",
         "none; rule to choose the run's heat and population; offer to leave that to a ranker",
         .integer = &pick.tactics, .choices = (const char *[]){"none", "rule", "offer", NULL}},
        {"steps", "N", "with --tactics: chooses now, for a run of so many steps", .number = &pick.run_steps,
         .high = 1e12},
        {"method", "NAME", "nearby routes; or for neuro-cross extremes, untried or none", .integer = &method,
         .choices = METHODS},
        {"perturbations", "N", "random exchanges before extremes ends the search", .integer = &perturbations,
         .high = INT_MAX},
        {0}};
    const Usage usage = {.about = "Follows each plan with groups of candidate neighbourhoods.\n\n"
                                  "  vrp-import day.vrp | vrp-construct | nbh-gen | vrp-dump",
                         .options = options};
    options_parse(&usage, argc, argv);
    if (method != METHOD_NEARBY)
        return write_tours(method, perturbations);
    Stage stage = stage_open(STAGE_READS | STAGE_WRITES);
    Picker *picker = NULL;
    Neighbourhoods parts = {0};
    while (stage_next(&stage)) {
        stage_pass(&stage);
        if (record_is(&stage.record, "problem")) {
            picker_free(picker);
            picker = picker_new(&stage.problem);

        } else if (record_is(&stage.record, "plan")) {
            picker_pick(picker, &stage.plan, pick, &parts);
            for (int i = 0; i < parts.count; i++)
                pack_neighbourhood(&stage.out, &parts.items[i]);
            neighbourhoods_clear(&parts);
        }
    }
    picker_free(picker);
    free(parts.items);
    return stage_close(&stage);
}
