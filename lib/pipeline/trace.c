#include "pipeline/trace.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "read/json.h"

#define SIGNATURE "# Crosstown trace, version "
#define HEADER "problem,round,seconds,progress,best_cost,cost,best_makespan,routes,unplanned"
enum { TRACE_VERSION = 1, MAX_TRACE_BYTES = 1 << 30 };

bool trace_open(Trace *trace, const char *path, Error *error)
{
    if (!output_open(&trace->file, path, error))
        return false;
    fprintf(trace->file.stream, SIGNATURE "%d\n" HEADER "\n", TRACE_VERSION);
    return true;
}

static void put_cell(FILE *stream, double value)
{
    fputc(',', stream);
    if (!isnan(value))
        fprintf(stream, "%.15g", value);
}

void trace_add(Trace *trace, TraceRow row, int round, const Envelope *current, const Envelope *best)
{
    row.seconds = rint(row.seconds * 1e6) / 1e6;
    if (!trace->error.status)
        spool_append(&trace->rows, &row, sizeof row, &trace->error);
    FILE *stream = trace->file.stream;
    if (!stream)
        return;
    fprintf(stream, "%d,%d", row.problem + 1, round);
    const double cells[] = {row.seconds, row.progress, row.cost, current->cost, best->makespan};
    for (int i = 0; i < COUNT_OF(cells); i++)
        put_cell(stream, cells[i]);
    fprintf(stream, ",%d,%d\n", best->routes, best->unplanned);
}

void pack_trace(Packer *packer, Trace *trace, Extent rows)
{
    size_t count = extent_size(rows) / sizeof(TraceRow);
    TraceRow *all = NEW(TraceRow, count);
    if (trace->error.status || !spool_read(&trace->rows, rows, all, &trace->error))
        count = 0;
    double *columns = NEW(double, 3 * count);
    for (size_t i = 0; i < count; i++) {
        columns[i] = all[i].seconds;
        columns[count + i] = all[i].cost;
        columns[2 * count + i] = all[i].progress;
    }
    free(all);
    pack_begin_map(packer, "trace");
    pack_block(packer, "seconds", BLOCK_F64, columns, count);
    pack_block(packer, "cost", BLOCK_F64, columns + count, count);
    pack_block(packer, "progress", BLOCK_F64, columns + 2 * count, count);
    pack_end(packer);
    free(columns);
}

bool trace_commit(Trace *trace, Error *error)
{
    if (trace->file.stream)
        output_commit(&trace->file, &trace->error);
    return !trace->error.status || error_fault(error, "%s", trace->error.message);
}

void trace_free(Trace *trace)
{
    output_abandon(&trace->file);
    spool_close(&trace->rows);
}

static bool add_row(Replay *replay, double problem, double progress, double cost)
{
    double previous = replay->count ? replay->rows[replay->count - 1].problem : 0;
    bool ok = problem >= previous && problem < INT_MAX && progress >= 0 && progress <= 1;
    if (ok)
        APPEND(replay->rows, replay->count, replay->capacity, (TraceRow){(int)problem, 0, progress, cost});
    return ok;
}

static double number_or_nan(const Value *value)
{
    return value && value->kind == VALUE_NUMBER ? strtod(value->text, NULL) : NAN;
}

static bool read_plan(Replay *replay, Json *json)
{
    const Value *run = value_as(json, value_at(json->root, "run"), VALUE_OBJECT);
    const Value *trace = value_as(json, value_at(run, "trace"), VALUE_OBJECT);
    const Value *rounds = value_as(json, value_at(trace, "progress"), VALUE_LIST);
    const Value *cost = value_first(value_as(json, value_at(trace, "cost"), VALUE_LIST));
    bool ok = rounds && !json->error->status;
    for (const Value *progress = value_first(rounds); ok && progress; progress = progress->next) {
        ok = add_row(replay, 0, number_or_nan(progress), number_or_nan(cost));
        cost = cost ? cost->next : NULL;
    }
    return ok || error_input(json->error, "run.trace.progress is not a list of numbers from 0 to 1");
}

static bool parse_plan(Replay *replay, const char *text, size_t size, Error *error)
{
    Json json;
    bool ok = json_parse_verbatim(text, size, 1, &json, error) && read_plan(replay, &json);
    json_free(&json);
    return ok;
}

static bool parse_row(Replay *replay, const char *line)
{
    enum { PROBLEM, ROUND, SECONDS, PROGRESS, BEST_COST, CELLS };
    double cells[CELLS];
    for (int i = 0; i < CELLS; i++) {
        char *end = NULL;
        double value = strtod(line, &end);
        if (*end != ',')
            return false;
        cells[i] = end == line ? NAN : value;
        line = end + 1;
    }
    return add_row(replay, cells[PROBLEM] - 1, cells[PROGRESS], cells[BEST_COST]);
}

bool replay_parse(Replay *replay, const char *text, size_t size, Error *error)
{
    if (text[strspn(text, " \t\r\n")] == '{')
        return parse_plan(replay, text, size, error);
    if (strncmp(text, SIGNATURE, strlen(SIGNATURE)) != 0)
        return error_input(error, "line 1: this is neither a file from --trace nor a plan in JSON");
    if (strtol(text + strlen(SIGNATURE), NULL, 10) != TRACE_VERSION)
        return error_input(error, "line 1: this version of a trace needs a newer Crosstown");
    int number = 1;
    for (const char *line = text, *end = NULL; line < text + size || number <= 2; line = end + 1, number++) {
        if (!(end = strchr(line, '\n')))
            return error_input(error, "line %d is cut short", number);
        if (number > 2 && !parse_row(replay, line))
            return error_input(error, "line %d is no row of a trace", number);
    }
    return true;
}

bool replay_load(Replay *replay, const char *path, Error *error)
{
    Contents file;
    if (!file_read(path, MAX_TRACE_BYTES, &file, error))
        return false;
    bool ok = replay_parse(replay, file.bytes, file.size, error) || error_within(error, "%s", path);
    free(file.bytes);
    return ok;
}
