#include <stdlib.h>

#include "base/numbers.h"
#include "base/options.h"
#include "base/parallel.h"
#include "search/pick.h"
#include "search/round.h"
#include "stream/stage.h"

typedef struct {
    Crew crew;
    bool all;
    int repeats;
    Parts parts;
    Packer held; /* with `all`, the candidates' records */
} Solver;

/* Passes each candidate on with the gain of each repeat. */
static void write_gains(Stage *stage, Solver *solver, const Outcome *outcomes)
{
    Reader reader = reader_of_bytes(solver->held.bytes.data, solver->held.bytes.size);
    double *gains = NEW(double, solver->repeats);
    for (Record record; reader_take(&reader, &record, &stage->error);) {
        for (int i = 0; i < solver->repeats; i++)
            gains[i] = outcomes++->last.gain;
        pack_begin_copy(&stage->out, &record, (const char *[]){"gains", NULL});
        pack_block(&stage->out, "gains", BLOCK_F64, gains, (size_t)solver->repeats);
        pack_end(&stage->out);
    }
    free(gains);
    reader_free(&reader);
    packer_free(&solver->held);
}

static void write_patches(Stage *stage, const Outcome *outcome)
{
    if (outcome->peak.peak)
        pack_patch(&stage->out, &outcome->peak);
    if (outcome->last.route_count)
        pack_patch(&stage->out, &outcome->last);
}

static void solve_round(Stage *stage, Solver *solver)
{
    Neighbourhood *parts = solver->parts.items;
    int count = solver->parts.count, *chosen = NEW(int, count);
    int taken = round_choose(&stage->problem, parts, count, chosen);
    Neighbourhood *work = CLONE(parts, count);
    for (int i = 0; !solver->all && i < taken; i++)
        work[i] = parts[chosen[i]];
    count = solver->all ? count : taken;
    /* Workers that would be idle run copies. */
    int copies = solver->all ? solver->repeats : MAX(solver->crew.workers / taken, 1);
    plan_sort(&stage->plan);
    Outcome *outcomes =
        round_solve(&solver->crew, &stage->problem, &stage->plan, work, count, copies, &stage->error);
    if (outcomes && solver->all)
        write_gains(stage, solver, outcomes);
    for (int i = 0; outcomes && i < taken; i++)
        write_patches(stage, solver->all ? &outcomes[chosen[i] * copies]
                                         : round_best_copy(&outcomes[i * copies], copies));
    round_free(outcomes, count * copies);
    parts_clear(&solver->parts);
    free(work);
    free(chosen);
}

static void take_record(Stage *stage, Solver *solver)
{
    Neighbourhood part;
    if (record_is(&stage->record, "neighbourhood")) {
        if (stage_neighbourhood(stage, &part))
            APPEND(solver->parts.items, solver->parts.count, solver->parts.capacity, part);
        if (solver->all)
            pack_record(&solver->held, &stage->record);
        return;
    }
    if (record_is(&stage->record, "problem"))
        crew_rest(&solver->crew);
    if (solver->parts.count && record_is(&stage->record, "round"))
        solve_round(stage, solver);
    else if (solver->parts.count &&
             (record_is(&stage->record, "plan") || record_is(&stage->record, "problem")))
        error_input(&stage->error, "a %s record comes before the round mark of the last", stage->record.type);
    stage_pass(stage);
}

int main(int argc, char **argv)
{
    Solver solver = {.crew.workers = parallel_cores(), .repeats = 1};
    const Option options[] = {
        {"workers", "N", "threads", .integer = &solver.crew.workers, .low = 1, .high = MAX_WORKERS},
        {"all", NULL, "solve every candidate, and pass it on with its gains", .flag = &solver.all},
        {"repeats", "N", "seeds for each candidate, with --all", .integer = &solver.repeats, .low = 1,
         .high = 1000},
        {0}};
    const Usage usage = {
        .about = "Optimises the best-ranked candidate of each group, and writes patches.\n\n"
                 "  vrp-import day.vrp | vrp-construct | nbh-gen | subsolve-cross | vc-eval | vrp-export",
        .options = options};
    options_parse(&usage, argc, argv);
    Stage stage = stage_open(STAGE_READS | STAGE_WRITES | STAGE_MATRICES);
    while (stage_next(&stage))
        take_record(&stage, &solver);
    parts_clear(&solver.parts);
    free(solver.parts.items);
    packer_free(&solver.held);
    crew_rest(&solver.crew);
    return stage_close(&stage);
}
