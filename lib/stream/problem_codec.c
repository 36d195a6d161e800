/* The `problem` and `matrix` records. Each list of structs travels as a map of columns. */
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "model/geometry.h"
#include "stream/codec.h"

#define TEXT ((BlockType)0)

/* One member of a struct, `width` values wide. */
typedef struct {
    const char *key;
    BlockType type;
    size_t offset, size;
} Column;
// clang-format off
/* A member of the struct ROW. Its C type decides the block's; a Span is two I32, first and count. */
#define OF(member) {#member, BLOCK_OF(((ROW *)0)->member), offsetof(ROW, member), sizeof(((ROW *)0)->member)}
#define BLOCK_OF(value) _Generic(value, int: BLOCK_I32, Span: BLOCK_I32, uint32_t: BLOCK_U32, \
                                 double: BLOCK_F64, double *: BLOCK_F64, const char *: TEXT)
#define TABLE(key, defaults, ...) {key, sizeof(ROW), defaults, {__VA_ARGS__}}
// clang-format on

/* The first column is always written, and gives the number of rows. Others are left out where every row has
 * the default. */
typedef struct {
    const char *key;
    size_t size;
    const void *defaults;
    Column columns[40];
} Table;

static const Stop DEFAULT_STOP = STOP_DEFAULTS;
static const VehicleType DEFAULT_TYPE = TYPE_DEFAULTS;
static const Break DEFAULT_BREAK = BREAK_DEFAULTS;

#define ROW Place
static const Table PLACES = TABLE("places", &(Place){0}, OF(x), OF(y), OF(z));
static const Table SKETCH = TABLE("sketch", &(Place){0}, OF(x), OF(y));
#undef ROW
#define ROW Stop
static const Table STOPS =
    TABLE("stops", &DEFAULT_STOP, OF(place), OF(id), OF(priority), OF(service), OF(setup), OF(release),
          OF(late_cost), OF(skill_cost), OF(unplanned_cost), OF(windows), OF(skills), OF(pin), OF(task_times),
          OF(usual_vehicle), OF(bad_position), OF(aboard), OF(x), OF(y), OF(delay_in), OF(delay_out),
          OF(kind), OF(partner), OF(group), OF(max_ride), OF(last_day));
#undef ROW
#define ROW VehicleType
static const Table TYPES =
    TABLE("types", &DEFAULT_TYPE, OF(start), OF(end), OF(reload_at), OF(profile), OF(crew), OF(max_trips),
          OF(max_stops), OF(skills), OF(pace), OF(shift_start), OF(shift_end), OF(max_duration),
          OF(max_overtime), OF(max_driving), OF(max_distance), OF(reload_time), OF(rates), OF(extra_rates),
          OF(capacity), OF(overload_cost), OF(slow_length), OF(speed), OF(deliveries_first), OF(unload_last),
          OF(day), OF(reload_sites), OF(breaks), OF(rest_time), OF(rest_after_driving), OF(rest_after_work),
          OF(start_x), OF(start_y), OF(end_x), OF(end_y));
#undef ROW
#define ROW Vehicle
static const Table VEHICLES = TABLE("vehicles", &(Vehicle){0}, OF(type), OF(id), OF(description), OF(begun),
                                    OF(left_at), OF(settled_legs));
#undef ROW
#define ROW Site
static const Table SITES = TABLE("sites", &(Site){0}, OF(place), OF(id), OF(windows), OF(service));
#undef ROW
#define ROW Break
static const Table BREAKS = TABLE("breaks", &DEFAULT_BREAK, OF(duration), OF(id), OF(description),
                                  OF(skippable), OF(windows), OF(max_load), OF(taken_before));
#undef ROW
#define ROW Window
static const Table WINDOWS = TABLE("windows", &(Window){0}, OF(open), OF(close));
#undef ROW
#define ROW TaskTime
static const Table TASK_TIMES = TABLE("task_times", &(TaskTime){0}, OF(crew), OF(service), OF(setup));
#undef ROW
#define ROW Extra
static const Table EXTRAS = TABLE("extras", &(Extra){0}, OF(basis), OF(name));

/* A Matrix without its cells. */
typedef struct {
    int profile, kind, decimals;
    uint32_t top;
} MatrixHead;
#undef ROW
#define ROW MatrixHead
static const Table MATRICES =
    TABLE("matrices", &(MatrixHead){0}, OF(profile), OF(kind), OF(decimals), OF(top));

enum { CHUNK_CELLS = 1 << 16, MAX_MATRICES = MAX_PROFILES * MATRIX_KINDS };

static void pack_table(Packer *packer, const Table *table, const void *rows, int count)
{
    pack_begin_map(packer, table->key);
    for (const Column *column = table->columns; column->key; column++) {
        char *values = memory_resize(NULL, (size_t)count, column->size);
        bool needed = column == table->columns;
        for (size_t i = 0; i < (size_t)count; i++) {
            const char *value = (const char *)rows + i * table->size + column->offset;
            memcpy(values + i * column->size, value, column->size);
            needed =
                needed || memcmp(value, (const char *)table->defaults + column->offset, column->size) != 0;
        }
        if (needed && column->type == TEXT)
            pack_texts(packer, column->key, (const char *const *)values, count);
        else if (needed)
            pack_block(packer, column->key, column->type, values,
                       (size_t)count * column->size / block_width(column->type));
        free(values);
    }
    pack_end(packer);
}

/* An absent table has no rows. Absent text is "". */
static void *unpack_table(Fields record, const Table *table, int *count, int limit, Arena *arena)
{
    *count = 0;
    if (!field_find(record, table->key))
        return arena_new(arena, 0, table->size);
    Fields fields = field_map(record, table->key);
    int length = ANY_COUNT;
    field_block_bytes(fields, table->columns[0].key, table->columns[0].type, &length);
    *count = length <= limit ? length : field_invalid(record, table->key, "has more rows than the limit");
    char *rows = arena_new(arena, (size_t)*count, table->size);
    for (size_t i = 0; i < (size_t)*count; i++)
        memcpy(rows + i * table->size, table->defaults, table->size);
    for (const Column *column = table->columns; column->key; column++) {
        static const char *const NO_TEXT = "";
        const char *values = column->type == TEXT ? (const char *)&NO_TEXT : NULL;
        size_t stride = field_find(fields, column->key) ? column->size : 0;
        length = column->type == TEXT ? *count : *count * (int)(column->size / block_width(column->type));
        if (stride && column->type == TEXT)
            values = (const char *)field_texts(fields, column->key, &length, arena);
        else if (stride)
            values = field_block_bytes(fields, column->key, column->type, &length);
        for (size_t i = 0; values && fields_ok(fields) && i < (size_t)*count; i++)
            memcpy(rows + i * table->size + column->offset, values + i * stride, column->size);
    }
    return rows;
}

static int list_matrices(const Problem *problem, MatrixHead heads[MAX_MATRICES])
{
    int count = 0;
    for (int profile = 0; profile < problem->profile_count; profile++)
        for (int kind = 0; kind < MATRIX_KINDS; kind++) {
            const Matrix *matrix = &problem->profiles[profile].matrices[kind];
            if (matrix->present)
                heads[count++] = (MatrixHead){profile, kind, matrix->decimals, matrix->top};
        }
    return count;
}

static void pack_profiles(Packer *packer, const Problem *problem)
{
    const char *names[MAX_PROFILES];
    for (int i = 0; i < problem->profile_count; i++)
        names[i] = problem->profiles[i].name;
    pack_texts(packer, "profiles", names, problem->profile_count);
    MatrixHead heads[MAX_MATRICES];
    pack_table(packer, &MATRICES, heads, list_matrices(problem, heads));
}

static void unpack_profiles(Fields fields, Problem *problem)
{
    int count = ANY_COUNT;
    const char **names = field_texts(fields, "profiles", &count, &problem->arena);
    if (count > MAX_PROFILES)
        count = field_invalid(fields, "profiles", "is longer than the limit");
    problem->profiles = ARENA_NEW(&problem->arena, Profile, problem->profile_count = count);
    for (int i = 0; i < count; i++)
        problem->profiles[i].name = names[i];
    const MatrixHead *heads = unpack_table(fields, &MATRICES, &count, MAX_MATRICES, &problem->arena);
    for (const MatrixHead *head = heads; head < heads + count; head++) {
        if (head->profile < 0 || head->profile >= problem->profile_count || head->kind < 0 ||
            head->kind >= MATRIX_KINDS)
            field_invalid(fields, "matrices", "is out of range");
        else
            problem->profiles[head->profile].matrices[head->kind] =
                (Matrix){true, head->decimals, .top = head->top};
    }
}

static void pack_remarks(Packer *packer, const Problem *problem)
{
    pack_flag(packer, "estimated", problem->estimated);
    pack_flag(packer, "default_wait_cost", problem->default_wait_cost);
    pack_text(packer, "separator", (char[]){problem->separator, '\0'});
    pack_text(packer, "decimal", (char[]){problem->decimal, '\0'});
    pack_texts(packer, "warnings", problem->warnings, problem->warning_count);
}

static char unpack_mark(Fields fields, const char *key, const char *choices, Arena *arena)
{
    const char *mark = field_find(fields, key) ? field_text(fields, key, arena) : "";
    if (*mark && (mark[1] || !strchr(choices, *mark)))
        field_invalid(fields, key, "is none that a CSV may have");
    return *mark;
}

static void unpack_remarks(Fields fields, Problem *problem)
{
    problem->estimated = field_flag(fields, "estimated");
    problem->default_wait_cost = field_flag(fields, "default_wait_cost");
    problem->separator = unpack_mark(fields, "separator", ",;\t|", &problem->arena);
    problem->decimal = unpack_mark(fields, "decimal", ".,", &problem->arena);
    if (field_find(fields, "warnings")) {
        problem->warning_count = ANY_COUNT;
        problem->warnings = field_texts(fields, "warnings", &problem->warning_count, &problem->arena);
    }
}

static void pack_sites_breaks_and_days(Packer *packer, const Problem *problem)
{
    pack_table(packer, &SITES, problem->sites, problem->site_count);
    pack_block(packer, "site_lists", BLOCK_I32, problem->site_lists, (size_t)problem->site_list_count);
    pack_table(packer, &BREAKS, problem->breaks, problem->break_count);
    pack_int(packer, "first_day", problem->first_day);
}

static void unpack_sites_breaks_and_days(Fields fields, Problem *problem)
{
    problem->sites = unpack_table(fields, &SITES, &problem->site_count, MAX_SITES, &problem->arena);
    problem->breaks = unpack_table(fields, &BREAKS, &problem->break_count, INT_MAX, &problem->arena);
    problem->first_day = field_find(fields, "first_day") ? field_int(fields, "first_day", 0, INT_MAX) : 0;
    if (field_find(fields, "site_lists")) {
        problem->site_list_count = ANY_COUNT;
        problem->site_lists =
            field_block(fields, "site_lists", BLOCK_I32, &problem->site_list_count, &problem->arena);
    }
}

void pack_problem(Packer *packer, const Problem *problem)
{
    pack_begin(packer, "problem");
    pack_int(packer, "size", problem->stop_count);
    pack_int(packer, "chunks", problem_chunk_count(problem));
    pack_text(packer, "name", problem->name);
    pack_text(packer, "source", SOURCE_NAMES[problem->source]);
    pack_text(packer, "objective", OBJECTIVE_NAMES[problem->objective]);
    pack_text(packer, "geometry", GEOMETRY_NAMES[problem->geometry]);
    pack_text(packer, "rounding", ROUNDING_NAMES[problem->rounding]);
    pack_number(packer, "stretch", problem->stretch);
    pack_number(packer, "cost_scale", problem->exact->scales.cost);
    pack_number(packer, "time_scale", problem->exact->scales.time);
    pack_flag(packer, "numeric_ids", problem->numeric_ids);
    pack_flag(packer, "replanning", problem->replanning);
    pack_flag(packer, "asymmetric", problem->asymmetric);
    pack_flag(packer, "leave_early", problem->leave_early);
    if (problem->balanced)
        pack_number(packer, "balance", problem->balance);
    pack_remarks(packer, problem);
    pack_table(packer, &PLACES, problem->places, problem->place_count);
    if (problem->addresses)
        pack_texts(packer, "addresses", problem->addresses, problem->place_count);
    if (!geometry_is_complete(problem))
        pack_table(packer, &SKETCH, problem->sketch, problem->place_count);
    pack_table(packer, &STOPS, problem->stops, problem->stop_count);
    pack_table(packer, &TYPES, problem->types, problem->type_count);
    pack_table(packer, &VEHICLES, problem->vehicles, problem->vehicle_count);
    pack_table(packer, &WINDOWS, problem->windows, problem->window_count);
    pack_table(packer, &TASK_TIMES, problem->task_times, problem->task_time_count);
    pack_table(packer, &EXTRAS, problem->extras, problem->extra_count);
    pack_sites_breaks_and_days(packer, problem);
    pack_profiles(packer, problem);
    size_t loads = (size_t)problem->stop_count * (size_t)problem->load_count;
    pack_texts(packer, "loads", problem->load_names, problem->load_count);
    pack_block(packer, "deliveries", BLOCK_F64, problem->deliveries, loads);
    pack_block(packer, "pickups", BLOCK_F64, problem->pickups, loads);
    pack_texts(packer, "skill_names", problem->skill_names, problem->skill_name_count);
    pack_block(packer, "skills", BLOCK_I32, problem->skills, (size_t)problem->skill_count);
    pack_block(packer, "begun", BLOCK_I32, problem->begun, (size_t)problem->begun_count);
    pack_texts(packer, "columns", problem->column_names, problem->column_count);
    pack_texts(packer, "cells", problem->cells, problem->stop_count * problem->column_count);
    pack_end(packer);
}

/* A length that no record can have stands in for a product that overflows. */
static int table_size(int rows, int columns)
{
    return (int)MIN((int64_t)rows * columns, INT_MAX);
}

static void unpack_lists(Fields fields, Problem *problem)
{
    Arena *arena = &problem->arena;
    problem->load_count = problem->skill_name_count = problem->skill_count = ANY_COUNT;
    problem->begun_count = problem->column_count = ANY_COUNT;
    problem->load_names = field_texts(fields, "loads", &problem->load_count, arena);
    int count = table_size(problem->stop_count, problem->load_count);
    problem->deliveries = field_block(fields, "deliveries", BLOCK_F64, &count, arena);
    problem->pickups = field_block(fields, "pickups", BLOCK_F64, &count, arena);
    problem->skill_names = field_texts(fields, "skill_names", &problem->skill_name_count, arena);
    problem->skills = field_block(fields, "skills", BLOCK_I32, &problem->skill_count, arena);
    problem->begun = field_block(fields, "begun", BLOCK_I32, &problem->begun_count, arena);
    problem->column_names = field_texts(fields, "columns", &problem->column_count, arena);
    count = table_size(problem->stop_count, problem->column_count);
    problem->cells = field_texts(fields, "cells", &count, arena);
}

bool unpack_problem(const Record *record, Problem *problem, Error *error)
{
    Fields fields = record_fields(record, error);
    Arena *arena = &problem->arena;
    problem->name = field_text(fields, "name", arena);
    problem->source = field_choice(fields, "source", SOURCE_NAMES);
    problem->objective = field_choice(fields, "objective", OBJECTIVE_NAMES);
    problem->geometry = field_choice(fields, "geometry", GEOMETRY_NAMES);
    problem->rounding = field_choice(fields, "rounding", ROUNDING_NAMES);
    problem->stretch = field_number(fields, "stretch");
    problem->numeric_ids = field_flag(fields, "numeric_ids");
    problem->replanning = field_flag(fields, "replanning");
    problem->asymmetric = field_flag(fields, "asymmetric");
    /* Records without the field were planned by that rule, and keep their times. */
    problem->leave_early = !field_find(fields, "leave_early") || field_flag(fields, "leave_early");
    problem->balanced = field_find(fields, "balance") != NULL;
    problem->balance = field_number_or(fields, "balance", 0);
    unpack_remarks(fields, problem);
    problem->places = unpack_table(fields, &PLACES, &problem->place_count, MAX_PLACES, arena);
    if (field_find(fields, "addresses"))
        problem->addresses = field_texts(fields, "addresses", &(int){problem->place_count}, arena);
    if (field_find(fields, SKETCH.key)) {
        int count = 0;
        problem->sketch = unpack_table(fields, &SKETCH, &count, MAX_PLACES, arena);
        if (count != problem->place_count)
            field_invalid(fields, SKETCH.key, "has the wrong length");
    }
    problem->stops = unpack_table(fields, &STOPS, &problem->stop_count, MAX_STOPS, arena);
    problem->types = unpack_table(fields, &TYPES, &problem->type_count, MAX_VEHICLES, arena);
    problem->vehicles = unpack_table(fields, &VEHICLES, &problem->vehicle_count, MAX_VEHICLES, arena);
    problem->windows = unpack_table(fields, &WINDOWS, &problem->window_count, INT_MAX, arena);
    problem->task_times = unpack_table(fields, &TASK_TIMES, &problem->task_time_count, INT_MAX, arena);
    problem->extras = unpack_table(fields, &EXTRAS, &problem->extra_count, MAX_EXTRAS, arena);
    for (int i = 0; fields_ok(fields) && i < problem->vehicle_count; i++)
        if (!*problem->vehicles[i].description)
            problem->vehicles[i].description = NULL;
    unpack_sites_breaks_and_days(fields, problem);
    unpack_profiles(fields, problem);
    unpack_lists(fields, problem);
    return fields_ok(fields) && (problem_restore(problem, error) || error_within(error, "problem record"));
}

static size_t matrix_cells(const Problem *problem)
{
    return (size_t)problem->place_count * (size_t)problem->place_count;
}

static int chunks_per_matrix(const Problem *problem)
{
    return (int)((matrix_cells(problem) + CHUNK_CELLS - 1) / CHUNK_CELLS);
}

int problem_chunk_count(const Problem *problem)
{
    MatrixHead heads[MAX_MATRICES];
    int matrices = list_matrices(problem, heads);
    return matrices ? matrices * chunks_per_matrix(problem) : 0;
}

typedef struct {
    Matrix *matrix;
    size_t first, count;
} Chunk;

static Chunk find_chunk(const Problem *problem, int chunk)
{
    MatrixHead heads[MAX_MATRICES] = {{0}};
    list_matrices(problem, heads);
    MatrixHead head = heads[chunk / chunks_per_matrix(problem)];
    size_t first = (size_t)(chunk % chunks_per_matrix(problem)) * CHUNK_CELLS;
    return (Chunk){&problem->profiles[head.profile].matrices[head.kind], first,
                   MIN(matrix_cells(problem) - first, (size_t)CHUNK_CELLS)};
}

void pack_matrix_chunk(Packer *packer, const Problem *problem, int chunk)
{
    Chunk part = find_chunk(problem, chunk);
    pack_begin(packer, "matrix");
    pack_int(packer, "chunk", chunk);
    pack_block(packer, "cells", BLOCK_U32, part.matrix->cells + part.first, part.count);
    pack_end(packer);
}

bool unpack_matrix_chunk(const Record *record, Problem *problem, int chunk, Error *error)
{
    Fields fields = record_fields(record, error);
    Chunk part = find_chunk(problem, chunk);
    field_int(fields, "chunk", chunk, chunk);
    const char *bytes = field_block_bytes(fields, "cells", BLOCK_U32, &(int){(int)part.count});
    if (!bytes)
        return false;
    /* Doubling as the chunks arrive, so that a declared size alone allocates nothing. */
    if ((part.first & (part.first - 1)) == 0) {
        size_t room = MIN(MAX(2 * part.first, (size_t)CHUNK_CELLS), matrix_cells(problem));
        part.matrix->cells = memory_resize(part.matrix->cells, room, sizeof(uint32_t));
    }
    uint32_t *cells = memcpy(part.matrix->cells + part.first, bytes, part.count * sizeof *cells), highest = 0;
    for (size_t i = 0; i < part.count; i++)
        highest = MAX(highest, cells[i] + 1); /* UNREACHABLE wraps to 0 */
    return highest <= (uint64_t)part.matrix->top + 1 ||
           field_invalid(fields, "cells", "exceeds the matrix's top");
}
