#include <ctype.h>
#include <string.h>

#include "base/decimal.h"
#include "base/numbers.h"
#include "base/text.h"
#include "model/matrix.h"
#include "read/vrplib.h"

enum { MAX_NUMBERS = 1 << 26 }; /* outside the matrix */

static const struct {
    const char *name, *alias;
    int fewest, most; /* values after the id */
} SECTIONS[TABLE_COUNT] = {
    [TABLE_NODE_COORD] = {"NODE_COORD", "", 2, 3},
    [TABLE_DISPLAY_DATA] = {"DISPLAY_DATA", "", 2, 2},
    [TABLE_DEMAND] = {"DEMAND", "LINEHAUL", 1, MAX_LOADS},
    [TABLE_BACKHAUL] = {"BACKHAUL", "", 1, MAX_LOADS},
    [TABLE_TIME_WINDOW] = {"TIME_WINDOW", "", 2, 2},
    [TABLE_SERVICE_TIME] = {"SERVICE_TIME", "", 1, 1},
    [TABLE_RELEASE_TIME] = {"RELEASE_TIME", "", 1, 1},
    [TABLE_PRIZE] = {"PRIZE", "", 1, 1},
    [TABLE_SIBLINGS] = {"", "", 2, 2},
    [TABLE_PICKUP_AND_DELIVERY] = {"PICKUP_AND_DELIVERY", "", 6, 6},
    [TABLE_CUSTOMER] = {"", "", 6, 8},
    [TABLE_CAPACITY] = {"CAPACITY", "", 1, MAX_LOADS},
    [TABLE_HOME] = {"VEHICLES_DEPOT", "", 1, 1},
    [TABLE_FIXED_COST] = {"VEHICLES_FIXED_COST", "", 1, 1},
    [TABLE_DISTANCE_COST] = {"VEHICLES_UNIT_DISTANCE_COST", "", 1, 1},
    [TABLE_MAX_DURATION] = {"VEHICLES_MAX_DURATION", "DISTANCE", 1, 1},
    [TABLE_MAX_DISTANCE] = {"VEHICLES_MAX_DISTANCE", "", 1, 1},
    [TABLE_MAX_RELOADS] = {"VEHICLES_MAX_RELOADS", "", 1, 1},
    [TABLE_RELOAD_DEPOT] = {"VEHICLES_RELOAD_DEPOT", "", 0, MAX_SITES},
    [TABLE_ALLOWED_CLIENTS] = {"VEHICLES_ALLOWED_CLIENTS", "", 0, INT_MAX},
    [TABLE_DEPOT] = {"DEPOT", "", 0, INT_MAX},
    [TABLE_GROUP] = {"MUTUALLY_EXCLUSIVE_GROUP", "", 0, INT_MAX},
};

/* Which cells of each row a layout lists. A triangle by columns is the other triangle by rows. */
static const struct {
    const char *name;
    bool lower, diagonal, upper;
} LAYOUTS[] = {
    {"FULL_MATRIX", true, true, true},     {"UPPER_ROW", false, false, true},
    {"LOWER_COL", false, false, true},     {"LOWER_ROW", true, false, false},
    {"UPPER_COL", true, false, false},     {"UPPER_DIAG_ROW", false, true, true},
    {"LOWER_DIAG_COL", false, true, true}, {"LOWER_DIAG_ROW", true, true, false},
    {"UPPER_DIAG_COL", true, true, false},
};

typedef struct {
    Vrplib *file;
    Error *error;
    const char *at;
    int line;
} Parser;

static void skip_blanks(Parser *parser)
{
    while (*parser->at == ' ' || *parser->at == '\t')
        parser->at++;
}

static bool at_line_end(const Parser *parser)
{
    return *parser->at == '\n' || *parser->at == '\r' || !*parser->at;
}

static void skip_space(Parser *parser)
{
    for (; *parser->at && (unsigned char)*parser->at <= ' '; parser->at++)
        parser->line += *parser->at == '\n' || (*parser->at == '\r' && parser->at[1] != '\n');
}

static void skip_line(Parser *parser)
{
    parser->at += strcspn(parser->at, "\r\n");
    skip_space(parser);
}

static bool at_numbers(const Parser *parser)
{
    return *parser->at && !isalpha((unsigned char)*parser->at) && *parser->at != '#';
}

static bool read_number(Parser *parser, const char *name, bool signed_, double *value)
{
    const char *end = decimal_scan(parser->at, value);
    const char *fault = !end || (unsigned char)*end > ' '  ? "not a number"
                        : !(fabs(*value) <= MAX_MAGNITUDE) ? "above the limit of 1e12"
                        : *value < 0 && !signed_           ? "negative"
                                                           : NULL;
    if (fault)
        return error_input(parser->error, "line %d: %s: \"%.*s\" is %s", parser->line, name,
                           (int)MIN(strcspn(parser->at, " \t\r\n"), 40U), parser->at, fault);
    parser->at = end;
    return true;
}

static void add_row(Table *table, TableRow row)
{
    APPEND(table->rows, table->row_count, table->row_capacity, row);
}

/* Appends the line's numbers to the file's. The first `signed_count` may be negative. */
static bool read_row(Parser *parser, const char *name, int signed_count, TableRow *row)
{
    Vrplib *file = parser->file;
    *row = (TableRow){parser->line, file->number_count, 0};
    for (; !at_line_end(parser); skip_blanks(parser), row->count++) {
        double value = 0;
        if (file->number_count >= MAX_NUMBERS)
            return error_input(parser->error, "more than the limit of %d numbers", MAX_NUMBERS);
        if (!read_number(parser, name, row->count < signed_count, &value))
            return false;
        APPEND(file->numbers, file->number_count, file->number_capacity, value);
    }
    skip_space(parser);
    return true;
}

static bool read_weights(Parser *parser)
{
    Vrplib *file = parser->file;
    const char *format = file->weight_format ? file->weight_format : "";
    int found = 0;
    while (found < COUNT_OF(LAYOUTS) && strcasecmp(LAYOUTS[found].name, format) != 0)
        found++;
    if (found == COUNT_OF(LAYOUTS) || !file->dimension || file->weights.present)
        return error_input(parser->error,
                           "line %d: EDGE_WEIGHT_SECTION must come once, after the DIMENSION and an "
                           "EDGE_WEIGHT_FORMAT such as FULL_MATRIX or LOWER_ROW",
                           parser->line);
    if (file->dimension > MAX_MATRIX_PLACES)
        return error_input(parser->error, "EDGE_WEIGHT_SECTION: more than the limit of %d nodes in a matrix",
                           MAX_MATRIX_PLACES);
    bool lower = LAYOUTS[found].lower, diagonal = LAYOUTS[found].diagonal, upper = LAYOUTS[found].upper;
    size_t size = (size_t)file->dimension;
    size_t count = size * (size - 1) / 2 * (size_t)(lower + upper) + size * diagonal;
    bool whole = strlen(parser->at) >= 2 * count;
    if (whole)
        file->weights = matrix_new(file->dimension);
    for (size_t row = 0; whole && row < size; row++) {
        size_t first = lower ? 0 : row + !diagonal, end = upper ? size : row + diagonal;
        for (size_t column = first; column < end; column++) {
            double value = 0;
            skip_space(parser);
            if (!(whole = at_numbers(parser)))
                break;
            if (!read_number(parser, "EDGE_WEIGHT_SECTION", row == column, &value))
                return false;
            if (row != column) /* where ATSP files put a number that stands for infinity */
                matrix_set(&file->weights, row * size + column, value);
        }
    }
    skip_space(parser);
    if (!whole || at_numbers(parser))
        return error_input(parser->error, "line %d: EDGE_WEIGHT_SECTION has %s than the %zu numbers of a %s",
                           parser->line, whole ? "more" : "fewer", count, format);
    uint32_t *cells = file->weights.cells;
    for (size_t row = 0; lower != upper && row < size; row++)
        for (size_t column = 0; column < row; column++)
            cells[row * size + column] = cells[column * size + row] |= cells[row * size + column];
    return true;
}

static int find_table(const char *name, size_t length)
{
    for (int i = 0; i < TABLE_COUNT; i++)
        if ((strlen(SECTIONS[i].name) == length && strncasecmp(SECTIONS[i].name, name, length) == 0) ||
            (strlen(SECTIONS[i].alias) == length && strncasecmp(SECTIONS[i].alias, name, length) == 0))
            return i;
    return NONE;
}

static bool read_section(Parser *parser, const char *name)
{
    if (strcasecmp(name, "EDGE_WEIGHT_SECTION") == 0)
        return read_weights(parser);
    int found = find_table(name, strlen(name) - strlen("_SECTION"));
    if (found == NONE)
        return error_input(parser->error, "line %d: %s is not supported", parser->line, name);
    Table *table = &parser->file->tables[found];
    if (table->line)
        return error_input(parser->error, "line %d: a second %s", parser->line, name);
    table->name = name;
    table->line = parser->line;
    int signed_count = found <= TABLE_DISPLAY_DATA || found >= TABLE_DEPOT ? INT_MAX
                       : found == TABLE_PICKUP_AND_DELIVERY                ? 2
                                                                           : 0;
    skip_space(parser);
    for (TableRow row; at_numbers(parser); add_row(table, row))
        if (!read_row(parser, name, signed_count, &row))
            return false;
    return true;
}

static bool set_count(Parser *parser, const char *name, double value, int limit, int *count)
{
    if (value < 1 || value > limit || value != floor(value))
        return error_input(parser->error, "line %d: %s must be a whole number from 1 to the limit of %d",
                           parser->line, name, limit);
    *count = (int)value;
    return true;
}

static bool read_keyword(Parser *parser, const char *name)
{
    static const char REMARKS[] = "COMMENT DISPLAY_DATA_TYPE NODE_COORD_TYPE BEST_KNOWN OPTIMAL AUTHOR";
    Vrplib *file = parser->file;
    const char **word = strcasecmp(name, "NAME") == 0                 ? &file->name
                        : strcasecmp(name, "TYPE") == 0               ? &file->type
                        : strcasecmp(name, "EDGE_WEIGHT_TYPE") == 0   ? &file->weight_type
                        : strcasecmp(name, "EDGE_WEIGHT_FORMAT") == 0 ? &file->weight_format
                                                                      : NULL;
    if (word)
        *word = arena_text(&file->arena, parser->at, strcspn(parser->at, " \t\r\n"));
    if (word || text_among(name, REMARKS))
        return true;
    int found = find_table(name, strlen(name));
    int *count = text_among(name, "DIMENSION")           ? &file->dimension
                 : text_among(name, "VEHICLES SALESMEN") ? &file->vehicles
                 : text_among(name, "SCALE")             ? &file->scale
                                                         : NULL;
    if (!count && (found == NONE || SECTIONS[found].fewest != 1))
        return error_input(parser->error, "line %d: the keyword %s is not supported", parser->line, name);
    double value = 0;
    if (!read_number(parser, name, false, &value))
        return false;
    skip_blanks(parser);
    if (!at_line_end(parser))
        return error_input(parser->error, "line %d: %s takes one number", parser->line, name);
    if (count ? *count : file->tables[found].shared)
        return error_input(parser->error, "line %d: %s is given twice", parser->line, name);
    if (count)
        return set_count(parser, name, value, count == &file->dimension ? MAX_STOPS + 1 : MAX_VEHICLES,
                         count);
    file->tables[found].name = name;
    file->tables[found].shared = true;
    file->tables[found].value = value;
    return true;
}

static bool read_tsplib(Parser *parser)
{
    for (skip_space(parser); *parser->at; skip_space(parser)) {
        if (*parser->at == '#') {
            skip_line(parser);
            continue;
        }
        size_t length = strcspn(parser->at, ": \t\r\n");
        if (!isalpha((unsigned char)*parser->at) || length > 60)
            return error_input(parser->error, "line %d: expected a VRPLIB keyword", parser->line);
        const char *name = arena_text(&parser->file->arena, parser->at, length);
        parser->at += length;
        parser->at += strspn(parser->at, ": \t");
        if (strcasecmp(name, "EOF") == 0)
            break;
        bool section = length > 8 && strcasecmp(name + length - 8, "_SECTION") == 0;
        if (!(section ? read_section(parser, name) : read_keyword(parser, name)))
            return false;
        if (!section)
            skip_line(parser);
    }
    return true;
}

/* Solomon's layout has a name and headings. Li & Lim's has none, but a speed and each node's siblings. */
static bool read_customers(Parser *parser, bool pairs)
{
    Vrplib *file = parser->file;
    Table *table = &file->tables[TABLE_CUSTOMER];
    file->from_zero = true;
    skip_space(parser);
    if (!pairs) {
        file->name = arena_text(&file->arena, parser->at, strcspn(parser->at, " \t\r\n"));
        skip_line(parser);
    }
    while (*parser->at) {
        if (!pairs && !at_numbers(parser)) {
            skip_line(parser);
            continue;
        }
        TableRow row;
        const char *name = file->vehicles ? "CUSTOMER" : "VEHICLE";
        int expected = file->vehicles ? 7 + 2 * pairs : 2 + pairs;
        if (!read_row(parser, name, file->vehicles ? 3 + pairs : 0, &row))
            return false;
        if (row.count != expected)
            return error_input(parser->error, "line %d: a %s line needs %d numbers", row.line, name,
                               expected);
        const double *numbers = file->numbers + row.first;
        if (file->vehicles) {
            table->name = name;
            table->line = row.line;
            add_row(table, row);
            file->dimension++;
            continue;
        }
        file->tables[TABLE_CAPACITY] = (Table){name, .shared = true, .value = numbers[1]};
        if (!set_count(parser, "NUMBER", numbers[0], MAX_VEHICLES, &file->vehicles))
            return false;
        if (pairs && numbers[2] != 0 && numbers[2] != 1) /* the published files have both, for a speed of 1 */
            return error_input(parser->error, "line %d: only a speed of 1 is supported", row.line);
    }
    return true;
}

/* Checks the section's shape and puts its rows in order. */
static bool index_table(Vrplib *file, int name, Error *error)
{
    Table *table = &file->tables[name];
    const char *things = name < TABLE_CAPACITY ? "nodes" : "vehicles";
    if (name >= TABLE_CAPACITY && !file->vehicles)
        file->vehicles = table->row_count;
    int count = name < TABLE_CAPACITY ? file->dimension : file->vehicles, base = !file->from_zero;
    bool partial = name == TABLE_RELOAD_DEPOT;
    if (!table->row_count || (table->row_count < count && !partial))
        return error_input(error, "line %d: %s has %d rows for %d %s", table->line, table->name,
                           table->row_count, count, things);
    TableRow *sorted = NEW(TableRow, count);
    for (int i = 0; i < table->row_count && !error->status; i++) {
        TableRow row = table->rows[i];
        double id = file->numbers[row.first];
        int values = row.count - 1,
            expected = CLAMP(table->rows[0].count - 1, SECTIONS[name].fewest, SECTIONS[name].most);
        if (id < base || id >= count + base || id != floor(id))
            error_input(error, "line %d: %s: the %s are numbered %d to %d, not %.15g", row.line, table->name,
                        things, base, count + base - 1, id);
        else if (sorted[(int)id - base].line)
            error_input(error, "line %d: %s: the id %d is repeated", row.line, table->name, (int)id);
        else if (values > SECTIONS[name].most || (SECTIONS[name].fewest && values != expected))
            error_input(error, "line %d: %s: %d values after the id, where %d are supported", row.line,
                        table->name, values, expected);
        else
            sorted[(int)id - base] = row;
    }
    free(table->rows);
    table->rows = sorted;
    table->row_count = table->row_capacity = count;
    return !error->status;
}

/* Nothing in such a file names its format: it begins with a line of three numbers and one of nine. */
bool vrplib_is_li_lim(const char *text)
{
    Vrplib file = {0};
    Parser parser = {&file, &(Error){0}, text, 1};
    TableRow fleet, depot;
    skip_space(&parser);
    bool is = read_row(&parser, "", 0, &fleet) && fleet.count == 3 &&
              read_row(&parser, "", INT_MAX, &depot) && depot.count == 9;
    vrplib_free(&file);
    return is;
}

bool vrplib_parse(const char *text, Vrplib *file, Error *error)
{
    *file = (Vrplib){0};
    Parser parser = {file, error, text, 1};
    const char *head = arena_text(&file->arena, text, strnlen(text, 4096));
    bool pairs = vrplib_is_li_lim(head);
    bool customers = pairs || (strcasestr(head, "CUST NO") && !strcasestr(head, "_SECTION"));
    if (!(customers ? read_customers(&parser, pairs) : read_tsplib(&parser)))
        return false;
    if (!file->dimension)
        return error_input(error, customers ? "no CUSTOMER lines" : "no DIMENSION");
    for (int name = 0; name < TABLE_DEPOT; name++)
        if (file->tables[name].line && !index_table(file, name, error))
            return false;
    return vrplib_part_columns(file, error);
}

void vrplib_free(Vrplib *file)
{
    for (int name = 0; name < TABLE_COUNT; name++)
        free(file->tables[name].rows);
    free(file->numbers);
    free(file->weights.cells);
    arena_free(&file->arena);
}
