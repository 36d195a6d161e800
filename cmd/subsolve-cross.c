#include <stdlib.h>

#include "base/numbers.h"
#include "base/options.h"
#include "base/parallel.h"
#include "search/anneal/cross_step.h"
#include "search/anneal/rollout.h"
#include "search/anneal/round.h"
#include "search/select/pick.h"
#include "stream/stage.h"

enum { METHOD_ANNEAL, METHOD_CROSS };
static const char *const METHODS[] = {"anneal", "cross", NULL};

typedef struct {
    Workers pool;
    Arena scratch;
    bool all;
    int method, repeats;
    Neighbourhoods parts;
    Packer held; /* with `all` or METHOD_CROSS, the candidates' records */
} Solver;

/* Passes each candidate on with the gain of each repeat. */
static void write_gains(Stage *stage, Solver *solver, const Outcome *outcomes)
{
    Reader reader = reader_of_bytes(solver->held.bytes.data, solver->held.bytes.size);
    int count = solver->parts.count, repeats = solver->repeats;
    double *gains = NEW(double, count *repeats), *own = gains;
    for (int i = 0; i < count * repeats; i++)
        gains[i] = outcomes[i].last.gain;
    /* A candidate with a tactic gets the gain of a whole run instead. */
    rollouts(&stage->problem, &stage->plan, solver->parts.items, count, repeats, solver->pool.count, gains);
    for (Record record; reader_take(&reader, &record, &stage->error); own += repeats) {
        pack_begin_copy(&stage->out, &record, (const char *[]){"gains", NULL});
        pack_block(&stage->out, "gains", BLOCK_F64, own, (size_t)repeats);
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
    if (outcome->last.route_count || outcome->last.whole)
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
    int copies = solver->all ? solver->repeats : MAX(solver->pool.count / taken, 1);
    plan_sort(&stage->plan);
    Outcome *outcomes =
        round_solve(&solver->pool, &stage->problem, &stage->plan, work, count, copies, &stage->error);
    if (outcomes && solver->all)
        write_gains(stage, solver, outcomes);
    for (int i = 0; outcomes && i < taken; i++)
        write_patches(stage, solver->all ? &outcomes[chosen[i] * copies]
                                         : round_best_copy(&outcomes[i * copies], copies));
    round_free(outcomes, count * copies);
    neighbourhoods_clear(&solver->parts);
    free(work);
    free(chosen);
}

/* Anywhere, unless cross-score has chosen some. */
static Starts starts_of(const Record *record, Arena *arena, Error *error)
{
    Fields fields = record_fields(record, error);
    if (!field_find(fields, "starts"))
        return (Starts){0};
    int count = ANY_COUNT;
    const CutPair *pairs = field_block(fields, "starts", BLOCK_I32, &count, arena);
    if (count % 2)
        error_input(error, "neighbourhood record: starts must hold pairs of cuts");
    return (Starts){pairs, count / 2};
}

static void exchange_round(Stage *stage, Solver *solver)
{
    plan_sort(&stage->plan);
    Arena arena = {0};
    int count = solver->parts.count, *chosen = ARENA_NEW(&arena, int, count);
    Starts *starts = ARENA_NEW(&arena, Starts, count);
    Reader reader = reader_of_bytes(solver->held.bytes.data, solver->held.bytes.size);
    Record record;
    for (int i = 0; reader_take(&reader, &record, &stage->error); i++)
        starts[i] = starts_of(&record, &arena, &stage->error);
    int taken = round_choose(&stage->problem, solver->parts.items, count, chosen);
    for (int i = 0; i < taken && !stage->error.status; i++) {
        Patch patch = {0};
        if (cross_step(&solver->scratch, &stage->problem, &stage->plan, &solver->parts.items[chosen[i]],
                       starts[chosen[i]], &patch, &stage->error))
            pack_patch(&stage->out, &patch);
        patch_free(&patch);
    }
    reader_free(&reader);
    packer_free(&solver->held);
    neighbourhoods_clear(&solver->parts);
    arena_free(&arena);
}

static void take_record(Stage *stage, Solver *solver)
{
    Neighbourhood part;
    if (record_is(&stage->record, "neighbourhood")) {
        if (stage_neighbourhood(stage, &part))
            APPEND(solver->parts.items, solver->parts.count, solver->parts.capacity, part);
        if (solver->all || solver->method == METHOD_CROSS)
            pack_record(&solver->held, &stage->record);
        return;
    }
    if (record_is(&stage->record, "problem"))
        workers_free(&solver->pool);
    if (solver->parts.count && record_is(&stage->record, "round"))
        (solver->method == METHOD_CROSS ? exchange_round : solve_round)(stage, solver);
    else if (solver->parts.count &&
             (record_is(&stage->record, "plan") || record_is(&stage->record, "problem")))
        error_input(&stage->error, "a %s record comes before the round mark of the last", stage->record.type);
    stage_pass(stage);
}

int main(int argc, char **argv)
{
    Solver solver = {.pool.count = parallel_cores(), .repeats = 1};
    const Option options[] = {
        {"workers", "N", "threads", .integer = &solver.pool.count, .low = 1, .high = MAX_WORKERS},
        {"all", NULL, "solve every candidate, and pass it on with its gains", .flag = &solver.all},
        {"repeats", "N", "seeds for each candidate, with --all", .integer = &solver.repeats, .low = 1,
         .high = 1000},
        {"method", "NAME", "anneal, or cross for one CROSS exchange between two tours",
         .integer = &solver.method, .choices = METHODS},
        {0}};
    const Usage usage = {
        .about = "Optimises the best-ranked candidate of each group, and writes patches.\n\n"
                 "  vrp-import day.vrp | vrp-construct | nbh-gen | subsolve-cross | vc-eval | vrp-export",
        .options = options};
    options_parse(&usage, argc, argv);
    Stage stage = stage_open(STAGE_READS | STAGE_WRITES | STAGE_MATRICES);
    if (solver.all && solver.method == METHOD_CROSS)
        error_input(&stage.error, "--all needs --method anneal");
    while (stage_next(&stage))
        take_record(&stage, &solver);
    neighbourhoods_clear(&solver.parts);
    free(solver.parts.items);
    packer_free(&solver.held);
    workers_free(&solver.pool);
    arena_free(&solver.scratch);
    return stage_close(&stage);
}
