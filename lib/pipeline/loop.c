/* Sending a plan round the loop until time or rounds run out, and keeping the best. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/text.h"
#include "pipeline/pace.h"
#include "pipeline/parameters.h"
#include "pipeline/runner.h"

typedef struct {
    int number;
    const Job *job;
    Pace pace;
    double cutoff; /* when a round is given up */
    double next_checkpoint;
    Envelope current;    /* the last plan that came, which goes round next */
    Envelope challenger; /* the round's best, if it rivals the run's; it counts once the round is whole */
    bool has_plan, has_mark, done;
} Search;

/* For the input files that a finish stage opens again, as one does a map. The rate is that of loading a map
 * from its cache, and is only a guess for other files, so it gets at most a tenth of the time. */
static double seconds_to_reread(const Runner *runner)
{
    const Section *finish = &runner->pipeline->sections[SECTION_FINISH];
    double bytes = 0;
    for (const Command *command = finish->commands; command < finish->commands + finish->count; command++)
        for (const char **word = command->arguments; word && *word; word++)
            for (const Hash *input = runner->hashes; input < runner->hashes + runner->hash_count; input++)
                if (strchr(*word, '=') && !strcmp(strchr(*word, '=') + 1, input->path))
                    bytes += (double)input->size;
    return MIN(5e-8 * bytes, 0.1 * (runner->deadline - runner->began));
}

/* What the finish stages need, with some to spare: starting, reading the problem, writing some lines for each
 * stop in each file, and finding out why stops are left out. */
static double seconds_to_finish(const Runner *runner, const Job *job)
{
    const Pipeline *pipeline = runner->pipeline;
    int files = 0;
    for (int i = 0; i < pipeline->parameter_count; i++)
        if (pipeline->parameters[i].type == PARAMETER_OUTPUT && !pipeline->parameters[i].built_in)
            files += pipeline->parameters[i].values.count;
    double per_stop = 2e-6 + 3e-6 * MAX(files, 1) + (runner->best.unplanned ? 14e-6 : 0);
    return 0.008 + 0.002 * files + per_stop * (double)job->size + 2e-9 * (double)extent_size(job->problem);
}

static void plan_time(Runner *runner, Search *search)
{
    double now = clock_seconds();
    int rounds = (int)parameter_number(runner->pipeline, "rounds", NO_ROUND_LIMIT);
    int jobs_left = runner->job_count - search->number;
    Pace *pace = &search->pace;
    *pace = (Pace){now, INFINITY, isfinite(runner->deadline), rounds, .resume = runner->best.resume};
    runner->progress = pace->resume;
    search->cutoff = INFINITY;
    if (pace->strict) {
        double reserve = seconds_to_finish(runner, search->job) + seconds_to_reread(runner);
        pace->aim = now + (runner->deadline - now) / jobs_left - reserve;
        search->cutoff = pace->aim + 0.25 * reserve; /* a late round may have what is to spare */
    } else if (rounds == NO_ROUND_LIMIT && !*parameter_text(runner->pipeline, "replay")) {
        pace->aim = now + runner->best.seconds;
        search->cutoff = pace->aim + 3 + runner->best.seconds;
    }
    /* Giving up a round kills the loop, with whatever its stages still owe. */
    if (runner->pipeline->keep || jobs_left > 1)
        search->cutoff = INFINITY;
}

static void save_checkpoint(Runner *runner, Search *search)
{
    double began = clock_seconds();
    checkpoint_save(runner, search->job);
    double now = clock_seconds();
    search->next_checkpoint = now + CLAMP(50 * (now - began), 0.25, 10);
}

static void keep_if_wanted(Runner *runner, const Record *record)
{
    if (runner->pipeline->keep && !record_is(record, "end") &&
        text_index(runner->pipeline->keep, record->type) >= 0)
        finish_take_record(runner, record);
}

static bool take(Runner *runner, Search *search, const Record *record, Error *error)
{
    if (record_is(record, "plan")) {
        if (!envelope_read(&search->current, record, error))
            return false;
        search->has_plan = true;
        const Envelope *rival = envelope_exists(&search->challenger) ? &search->challenger : &runner->best;
        if (envelope_rivals(&search->current, rival))
            envelope_copy(&search->challenger, &search->current);
    } else if (record_is(record, "round")) {
        search->done = field_flag(record_fields(record, error), "done");
        search->has_mark = search->has_plan || error_input(error, "a round ends without a plan");
    }
    keep_if_wanted(runner, record);
    return !error->status;
}

static void take_records(Runner *runner, Search *search)
{
    Error stream = {0};
    for (Record record; !search->has_mark && reader_take(&runner->loop.output, &record, &stream);)
        if (!take(runner, search, &record, &stream))
            break;
    if (stream.status)
        blame_output(&runner->loop, stream.message, &runner->error);
}

/* Allows for a loop whose rounds are slow. Before a first round there is nothing to compare with, so busy
 * tools of ours are taken to be working. */
static bool hangs(Runner *runner, const Search *search, Watch *watch, double cpu_seconds)
{
    bool trusted = !search->pace.rounds && chain_is_ours(&runner->loop);
    return watch_finds_hang(watch, &runner->loop,
                            trusted ? INFINITY : MAX(cpu_seconds, 10 * search->pace.longest));
}

/* False if the round failed, was interrupted or ran out of time. */
static bool await_round(Runner *runner, Search *search, double began)
{
    Chain *loop = &runner->loop;
    Watch watch = {0};
    double look = began + MAX(0.1, 5 * search->pace.longest);
    while (runner_searching(runner) && !search->has_mark) {
        double redraw = display_draw(&runner->display);
        chain_wait(loop, fmin(redraw, MIN(look, search->cutoff)), &runner->error);
        take_records(runner, search);
        double now = clock_seconds();
        if (search->has_mark)
            break;
        if (loop->failed) /* a tool of ours may refuse an option or a model before its first round */
            return runner_blame(runner, loop, loop->failed->command->ours && !runner->rounds && !runner->kept,
                                &runner->error);
        if (now >= search->cutoff) {
            if (watch.begun && hangs(runner, search, &watch, 0.5 + 2e-5 * (double)search->job->size))
                blame_hang(loop, now - began, runner->deadline, &runner->error);
            return false;
        }
        if (now >= look) {
            if (chain_is_ours(loop) ? hangs(runner, search, &watch, runner->patience)
                                    : watch_finds_hang(&watch, loop, runner->patience))
                return blame_hang(loop, now - began, runner->deadline, &runner->error);
            look = MAX(now + 0.5, began + runner->patience);
        }
        if (now >= search->next_checkpoint && !chain_sending(loop))
            save_checkpoint(runner, search);
    }
    return search->has_mark && !runner->error.status;
}

static bool next_stamp(Runner *runner, Search *search, double now)
{
    if (!*parameter_text(runner->pipeline, "replay"))
        return pace_next(&search->pace, now, &runner->progress);
    const Replay *replay = &runner->replay;
    while (runner->replayed < replay->count && replay->rows[runner->replayed].problem < search->number)
        runner->replayed++;
    if (runner->replayed == replay->count || replay->rows[runner->replayed].problem > search->number)
        return false;
    runner->progress = replay->rows[runner->replayed++].progress;
    return true;
}

static void check_replay(Runner *runner, const Search *search)
{
    double expected = runner->replayed ? runner->replay.rows[runner->replayed - 1].cost : NAN;
    if (fabs(runner->best.cost - expected) > 1e-9 * fabs(expected))
        error_fault(
            &runner->error,
            "the replay leaves its trace in round %d: it needs that run's release, input, seed, workers and options",
            search->pace.rounds);
}

static bool run_round(Runner *runner, Search *search)
{
    double began = clock_seconds(), before = runner->progress, polish = runner->pipeline->polish;
    if (search->done || !runner_searching(runner) || !next_stamp(runner, search, began))
        return false;
    if (before < polish && polish <= runner->progress)
        envelope_copy(&search->current, &runner->best);
    pack_envelope(&runner->loop.outbox, &search->current, "progress", runner->progress, polish);
    search->has_plan = search->has_mark = false;
    display_update(&runner->display, (Standing){runner->progress, search->number, runner->job_count,
                                                runner->pipeline->keep ? runner->kept : -1, &runner->best});
    if (!await_round(runner, search, began)) {
        chain_stop(&runner->loop);
        return false;
    }
    double now = clock_seconds();
    pace_record(&search->pace, now - began);
    runner->rounds++;
    if (envelope_exists(&search->challenger)) {
        SWAP(runner->best, search->challenger);
        search->challenger.record.bytes.size = 0;
    }
    TraceRow row = {search->number, now - runner->began, runner->progress, runner->best.cost};
    trace_add(&runner->trace, row, search->pace.rounds, &search->current, &runner->best);
    check_replay(runner, search);
    return true;
}

/* The stages live on from problem to problem, unless its size calls for others. */
static bool send_problem(Runner *runner, const Job *job)
{
    Lineup lineup = {0};
    lineup_add(&lineup, runner->pipeline, SECTION_LOOP, job->size);
    if (memcmp(lineup.commands, runner->lineup.commands, sizeof lineup.commands) != 0)
        loop_end(runner);
    runner->lineup = lineup;
    if (!lineup.count || !runner_searching(runner) ||
        (!runner->loop.started &&
         !chain_start(&runner->loop, &lineup, TO_RUNNER, TO_RUNNER, &runner->signals, &runner->error)))
        return false;
    runner->loop.spool = &runner->spool;
    runner->loop.extent = job->preamble;
    return true;
}

static bool load_first_plan(Runner *runner, const Job *job)
{
    char *bytes = memory_resize(NULL, extent_size(job->plan), 1);
    Error error = {0};
    bool ok = spool_read(&runner->spool, job->plan, bytes, &error) &&
              envelope_parse(&runner->best, bytes, extent_size(job->plan), &error);
    free(bytes);
    return ok || error_fault(&runner->error, "%s", error.message);
}

void loop_run(Runner *runner, int job)
{
    Search search = {.number = job, .job = &runner->jobs[job], .done = runner->jobs[job].done};
    if (!load_first_plan(runner, search.job)) {
        envelope_free(&runner->best);
        return;
    }
    envelope_copy(&search.current, &runner->best);
    plan_time(runner, &search);
    if (!search.done && runner_searching(runner) && send_problem(runner, search.job))
        while (run_round(runner, &search))
            continue;
    if (runner->error.status != STATUS_BAD_INPUT)
        save_checkpoint(runner, &search);
    envelope_free(&search.current);
    envelope_free(&search.challenger);
}

void loop_end(Runner *runner)
{
    Chain *loop = &runner->loop;
    double began = clock_seconds(), until = began + runner->patience;
    bool in_haste = !runner->pipeline->keep && runner->deadline < until;
    if (in_haste)
        until = MAX(runner->deadline, began + 0.05);
    /* Half a problem cannot be followed by an end. */
    bool whole = loop->started && !extent_size(loop->extent);
    if (whole)
        chain_end_input(loop);
    while (whole && runner_searching(runner) && !chain_ended(loop)) {
        chain_wait(loop, until, &runner->error);
        Error stream = {0};
        for (Record record; reader_take(&loop->output, &record, &stream);)
            keep_if_wanted(runner, &record);
        if (stream.status)
            blame_output(loop, stream.message, &runner->error);
        else if (loop->failed)
            runner_blame(runner, loop, false, &runner->error);
        else if (clock_seconds() >= until && !chain_ended(loop))
            whole = !in_haste && blame_hang(loop, until - began, runner->deadline, &runner->error);
    }
    chain_stop(loop);
}
