#include "read/sheet.h"

#include <csv.h>
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "read/workbook.h"

/* How far down the header is looked for. */
enum { HEAD_BYTES = 1 << 17, HEAD_LINES = 50 };

typedef struct Scan {
    Sheet *sheet;
    Error *error; /* that ends the scan */
    Mistakes *mistakes;
    void (*take_row)(struct Scan *scan);
    char separator;
    int line; /* on which the row starts */
    const char *row[MAX_COLUMNS];
    int count, filled; /* the row's cells, and those up to the last that is not empty */
    KnowsHeader *knows;
    void *context;
    int most_known;
    bool lone; /* the best row so far has one cell */
} Scan;

static const char *clean_cell(Scan *scan, const char *text, size_t length)
{
    text = text_trim(text, &length);
    if (!length)
        return "";
    const char *cell = memchr(text, 0, length) ? NULL : text_clean(&scan->sheet->arena, text, length);
    if (!cell)
        error_input(
            scan->error,
            "line %d: the text is not UTF-8; save the file as \"CSV UTF-8\", or name its encoding, as in "
            "--encoding windows-1252",
            scan->line);
    return cell ? cell : "";
}

static void on_cell(void *text, size_t length, void *context)
{
    Scan *scan = context;
    const char *cell = length ? clean_cell(scan, text, length) : "";
    if (scan->count < MAX_COLUMNS) {
        scan->row[scan->count++] = cell;
        scan->filled = *cell ? scan->count : scan->filled;
    } else if (*cell) {
        error_input(scan->error, "line %d: more than the limit of %d columns", scan->line, MAX_COLUMNS);
    }
}

/* Such as ----- under a header, or the ``` around text that was pasted from a chat. */
static bool is_ruled_line(const Scan *scan)
{
    for (int i = 0; i < scan->filled; i++)
        if (*scan->row[i] && (isalnum((unsigned char)*scan->row[i]) ||
                              scan->row[i][strspn(scan->row[i], "-=_`:")] || strlen(scan->row[i]) < 3))
            return false;
    return true;
}

static void on_row(int ending, void *context)
{
    (void)ending;
    Scan *scan = context;
    if (!is_ruled_line(scan))
        scan->take_row(scan);
    scan->count = scan->filled = 0;
}

/* Strictly, because a lone quote would swallow the rows after it; but 12" in a bare cell is only text. */
static bool feed_line(struct csv_parser *parser, const char *at, const char *end, Scan *scan)
{
    while ((at += csv_parse(parser, at, (size_t)(end - at), on_cell, on_row, scan)) < end) {
        if (parser->quoted || *at != '"')
            return false;
        csv_set_opts(parser, 0);
        at += csv_parse(parser, at, 1, on_cell, on_row, scan);
        csv_set_opts(parser, CSV_STRICT | CSV_STRICT_FINI);
    }
    return true;
}

static void scan_rows(Scan *scan, const char *at, const char *end, int last_line)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser, (unsigned char)scan->separator);
    csv_set_blk_size(&parser, 1 << 16);
    scan->count = scan->filled = 0;
    bool ok = true;
    for (int line = 1; ok && at < end && line <= last_line && !scan->error->status; line++) {
        const char *next = at;
        while ((next += strcspn(next, "\r\n")) < end && !*next) /* past a NUL inside the text */
            next++;
        next = MIN(next, end);
        next += next < end ? 1 + (next[0] == '\r' && next + 1 < end && next[1] == '\n') : 0;
        if (!parser.pstate) /* between rows */
            scan->line = line;
        ok = feed_line(&parser, at, next, scan);
        at = next;
    }
    if (!ok || csv_fini(&parser, on_cell, on_row, scan) != 0)
        error_input(scan->error, "line %d: a cell's opening quote has no closing one at the cell's end",
                    scan->line);
    csv_free(&parser);
}

static void weigh_header(Scan *scan)
{
    int known = 0;
    for (int i = 0; i < scan->filled; i++)
        known += *scan->row[i] && scan->knows(scan->row[i], scan->context);
    /* A title, or a row under the wrong separator, is one cell that may start like a header. */
    if (known > scan->most_known || (known && known == scan->most_known && scan->lone && scan->filled > 1)) {
        scan->lone = scan->filled == 1;
        scan->most_known = known;
        scan->sheet->separator = scan->separator;
        scan->sheet->header_line = scan->line;
    }
}

/* A workbook's rows end with their last value, so a remark at the side may lie beyond the header. */
static void widen(Sheet *sheet, int width)
{
    RESERVE(sheet->cells, sheet->cell_capacity, sheet->row_count * width);
    for (int row = sheet->row_count - 1; row >= 0; row--)
        for (int i = width - 1; i >= 0; i--)
            sheet->cells[row * width + i] = i < sheet->width ? sheet_cell(sheet, row, i) : "";
    sheet->header = memory_resize(sheet->header, (size_t)width, sizeof *sheet->header);
    while (sheet->width < width)
        sheet->header[sheet->width++] = "";
}

static void keep_row(Scan *scan)
{
    Sheet *sheet = scan->sheet;
    if (scan->line == sheet->header_line)
        sheet->header = CLONE(scan->row, sheet->width = scan->count);
    if (scan->line <= sheet->header_line)
        return;
    if (scan->filled > sheet->width && sheet->separator) {
        mistakes_add(scan->mistakes, scan->line,
                     "%d cells under %d headers; a cell with '%c' in it needs quotes", scan->filled,
                     sheet->width, sheet->separator);
        return;
    }
    int width =
        scan->filled > sheet->width ? CLAMP(sheet->width * 5 / 4, scan->filled, MAX_COLUMNS) : sheet->width;
    if (sheet->row_count == MAX_ROWS || sheet->row_count >= MAX_CELLS / width)
        error_input(scan->error, "more than the limit of %d rows or %d cells", MAX_ROWS, MAX_CELLS);
    if (scan->error->status)
        return;
    if (width > sheet->width)
        widen(sheet, width);
    int first = sheet->row_count * width;
    RESERVE(sheet->cells, sheet->cell_capacity, first + width);
    for (int i = 0; i < width; i++)
        sheet->cells[first + i] = i < scan->filled ? scan->row[i] : "";
    APPEND(sheet->lines, sheet->row_count, sheet->line_capacity, scan->line);
}

static const char NO_HEADER[] =
    "no header row with a known column, such as lat and lon; --column THEIRS=OURS says "
    "what a header means";

static void read_csv(Scan *scan, const Input *input)
{
    Error *error = scan->error, trial;
    scan->error = &trial;
    for (const char *separator = "|\t;,"; *separator; separator++) {
        trial = (Error){0};
        scan->separator = *separator;
        scan_rows(scan, input->bytes, input->bytes + MIN(input->size, (size_t)HEAD_BYTES), HEAD_LINES);
    }
    scan->error = error;
    scan->take_row = keep_row;
    scan->separator = scan->sheet->separator;
    if (scan->most_known)
        scan_rows(scan, input->bytes, input->bytes + input->size, INT_MAX);
    else
        error_input(error, "%s", trial.status ? trial.message : NO_HEADER);
}

static bool on_workbook_cell(void *context, int row, int column, const char *text, size_t length, bool number)
{
    Scan *scan = context;
    if (row != scan->line)
        on_row(0, scan);
    scan->line = row;
    if (scan->take_row == weigh_header && row > HEAD_LINES)
        return false;
    if (column < scan->count)
        return error_input(scan->error, "the workbook is damaged: the cells of row %d are out of order", row);
    while (scan->count < MIN(column, MAX_COLUMNS))
        scan->row[scan->count++] = "";
    on_cell((void *)text, length, scan);
    const char *cell = scan->row[scan->count - 1];
    if (!number && strchr(cell, '.') && strpbrk(cell, "0123456789"))
        names_add(&scan->sheet->typed_points, cell, 0);
    return !scan->error->status;
}

static void read_workbook(Scan *scan, const Input *input)
{
    Workbook *workbook = workbook_open(input, scan->error);
    workbook_scan(workbook, on_workbook_cell, scan);
    on_row(0, scan);
    if (!scan->most_known)
        error_input(scan->error, "its first sheet has %s", NO_HEADER);
    scan->take_row = keep_row;
    workbook_scan(workbook, on_workbook_cell, scan);
    on_row(0, scan);
    workbook_free(workbook);
}

bool sheet_read(const Input *input, KnowsHeader *knows, void *context, Sheet *sheet, Mistakes *mistakes)
{
    *sheet = (Sheet){0};
    Error error = {0};
    Scan scan = {sheet, &error, mistakes, weigh_header, .knows = knows, .context = context};
    if (input->size > MAX_TEXT_BYTES)
        error_input(&error, "larger than the limit of %zu bytes", MAX_TEXT_BYTES);
    else if (input_is_workbook(input))
        read_workbook(&scan, input);
    else
        read_csv(&scan, input);
    return !error.status || mistakes_add(mistakes, 0, "%s", error.message);
}

void sheet_free(Sheet *sheet)
{
    free(sheet->header);
    free(sheet->cells);
    free(sheet->lines);
    names_free(&sheet->typed_points);
    arena_free(&sheet->arena);
}
