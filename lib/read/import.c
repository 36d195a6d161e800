#include "read/import.h"

#include "base/text.h"
#include "read/globe.h"
#include "read/start.h"
#include "stream/stage.h"

static bool read_sheets(const Input *stops, const ImportOptions *options, Problem *problem, Error *error)
{
    if (!options->fleet)
        return error_input(error, "%s is neither JSON nor VRPLIB; a sheet of stops needs --fleet FILE",
                           stops->path);
    Input fleet = {0}, sites = {0}, matrix = {0};
    bool ok = input_open_sheet(options->fleet, options->encoding, &fleet, error) &&
              (!options->sites || input_open_sheet(options->sites, options->encoding, &sites, error)) &&
              spreadsheet_read(stops, &fleet, options->sites ? &sites : NULL, options, problem, error);
    if (ok && options->matrix)
        ok = input_open(options->matrix, &matrix, error) && osrm_read(&matrix, problem, error);
    input_close(&fleet);
    input_close(&sites);
    input_close(&matrix);
    return ok;
}

static bool read_problem(const Input *input, Format format, const ImportOptions *options, Problem *problem,
                         Plan *plan, Error *error)
{
    switch (format) {
    case FORMAT_CSV:
        return read_sheets(input, options, problem, error);
    case FORMAT_JSON:
        if (!vroom_read(input, options, problem, plan, error))
            return false;
        globe_mark_positions(problem);
        return true;
    case FORMAT_VRPLIB:
        return vrplib_read(input, options, problem, error);
    default:
        return error_input(error, "%s is a plan; give the problem, and the plan as --start", input->path);
    }
}

/* Those of one id, on several days, stand together. */
static int fleet_size(const Problem *problem)
{
    int size = 0;
    for (int i = 0; i < problem->vehicle_count; i++)
        size += !i || !problem->first_day || !text_is(problem->vehicles[i].id, problem->vehicles[i - 1].id);
    return size;
}

/* `plan` is the one that came with the problem, if `planned`. */
static bool deliver(const ImportOptions *options, Problem *problem, Plan *plan, bool planned, Stage *stage)
{
    Error *error = &stage->error;
    if (options->vehicles && options->vehicles != fleet_size(problem))
        return error_input(error, "the input states %d vehicles; --vehicles is for files that state none",
                           fleet_size(problem));
    if (options->rounding != NONE && problem->source != SOURCE_VRPLIB)
        note("--rounding is ignored: it is for VRPLIB and Solomon files");
    if (options->detour > 0 && problem->geometry != GEOMETRY_GLOBE)
        note("--detour is ignored: it is for latitudes and longitudes");
    if (options->objective != NONE)
        problem->objective = options->objective;
    if (options->balance >= 0) {
        problem->balanced = true;
        problem->balance = options->balance / 100;
    }
    if (problem->balanced && problem->objective != OBJECTIVE_COST)
        return error_input(error, "--balance trades cost for even days, and cannot go with the objective %s",
                           OBJECTIVE_NAMES[problem->objective]);
    if (options->leave != NONE)
        problem->leave_early = options->leave == LEAVE_EARLY;
    if (!problem_finish(problem, error) || !start_apply(options, problem, plan, planned, error))
        return false;
    stage_write_problem(stage, problem);
    if (planned || options->start)
        pack_plan(&stage->out, problem, plan, NULL);
    return !error->status;
}

typedef struct {
    const ImportOptions *options;
    Stage *out;
} Relay;

static void relay_problem(Stage *in)
{
    const Relay *relay = in->context;
    if (!in->error.status && !deliver(relay->options, &in->problem, &in->plan, in->has_plan, relay->out))
        in->error = relay->out->error;
}

/* Each problem, with the last of its plans. */
static bool relay_records(Input *input, const ImportOptions *options, Stage *out)
{
    Stage in = {.flags = STAGE_MATRICES,
                .in = reader_of_bytes(input->bytes, input->size),
                .before_next_problem = relay_problem,
                .context = &(Relay){options, out}};
    input_close(input);
    while (stage_next(&in))
        continue;
    if (in.has_problem)
        relay_problem(&in);
    else
        error_input(&in.error, "the stream has no problem");
    if (in.error.status && !out->error.status)
        error_input(&out->error, "%s: %s", input->path, in.error.message);
    in.error = (Error){0};
    stage_close(&in);
    return !out->error.status;
}

static bool import_document(Input *input, const ImportOptions *options, Stage *stage)
{
    Format format = input_format(input);
    if (format != FORMAT_CSV && (options->fleet || options->sites || options->matrix ||
                                 options->columns.count || (options->encoding && !options->start)))
        return error_input(
            &stage->error,
            "--fleet, --sites, --matrix, --column and --encoding are for a CSV of stops, which %s is not",
            input->path);
    if (format == FORMAT_RECORDS)
        return relay_records(input, options, stage);
    Problem problem = {.name = basename(input->path)};
    Plan plan = {0};
    bool ok = read_problem(input, format, options, &problem, &plan, &stage->error);
    input_close(input);
    ok = ok && deliver(options, &problem, &plan, plan.route_count > 0, stage);
    plan_free(&plan);
    problem_free(&problem);
    return ok;
}

bool import_file(const char *path, const ImportOptions *options, Stage *stage)
{
    Input input;
    bool ok = options->fleet ? input_open_sheet(path, options->encoding, &input, &stage->error)
                             : input_open(path, &input, &stage->error);
    ok = ok && import_document(&input, options, stage);
    input_close(&input);
    return ok;
}
