#include "read/workbook.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <time.h>
#include <utf8proc.h>

#include "base/decimal.h"
#include "base/numbers.h"
#include "base/text.h"
#include "read/archive.h"
#include "read/typed.h"

/* How a style shows a number. A positive value is the count of digits in a format such as 00000. */
enum { SHOWS_NUMBER = 0, SHOWS_DATE = -1, SHOWS_TIME = -2, SHOWS_DATE_AND_TIME = -3, SHOWS_ELAPSED = -4 };
enum { MAX_CELL_BYTES = 1 << 20, LAST_ROW = 1 << 30, LAST_COLUMN = 1 << 20 };

struct Workbook {
    Archive archive;
    Arena arena;
    const char *folder;                                            /* that the links being read start from */
    const char *book_part, *sheet_part, *string_part, *style_part; /* NULL until found */
    const char *sheet_link;
    bool from_1904;

    Names formats;  /* from an id to what it shows, plus FORMAT_BIAS */
    bool in_styles; /* past the formats, at the cells' styles */
    int *styles, style_count, style_capacity;
    const char **strings;
    int string_count, string_capacity;

    /* The string or cell being read. */
    char *text;
    int length, capacity;
    bool phonetic; /* inside a reading aid, which is no part of the text */
    bool formula;  /* the text is a formula, unless its result follows */
    char type;
    int row, column, style;

    TakeCell *take;
    void *context;
    size_t taken; /* bytes: a shared string counts each time it is used */
};

static int whole(const char *text, int most)
{
    long number = strtol(text, NULL, 10);
    return (int)CLAMP(number, 0L, (long)most);
}

static bool ends_with(const char *text, const char *end)
{
    size_t length = strlen(text);
    return length >= strlen(end) && text_is(text + length - strlen(end), end);
}

static bool open_link(void *context, const char *name, const char **attributes)
{
    Workbook *book = context;
    const char *type = xml_attribute(attributes, "Type"), *target = xml_attribute(attributes, "Target");
    bool to_sheet = book->sheet_link && text_is(xml_attribute(attributes, "Id"), book->sheet_link);
    const char **part = to_sheet                             ? &book->sheet_part
                        : ends_with(type, "/officeDocument") ? &book->book_part
                        : ends_with(type, "/sharedStrings")  ? &book->string_part
                        : ends_with(type, "/styles")         ? &book->style_part
                                                             : NULL;
    if (text_is(name, "Relationship") && part && !*part)
        *part =
            text_format(&book->arena, "%s%s", *target == '/' ? "" : book->folder, target + (*target == '/'));
    return true;
}

static bool open_in_book(void *context, const char *name, const char **attributes)
{
    Workbook *book = context;
    if (text_is(name, "workbookPr"))
        book->from_1904 |= text_among(xml_attribute(attributes, "date1904"), "1 true");
    if (text_is(name, "sheet") && !text_among(xml_attribute(attributes, "state"), "hidden veryHidden"))
        book->sheet_link = arena_string(&book->arena, xml_attribute(attributes, "id"));
    return !book->sheet_link;
}

/* Quoted and escaped text, and colours and locales in brackets, say nothing of the value. */
static int shown_by_code(const char *code)
{
    size_t zeros = strspn(code, "0");
    if (!code[zeros])
        return (int)MIN(zeros, (size_t)20);
    bool date = false, time = false, months = false;
    for (const char *at = code; *at && *at != ';'; at++) {
        int letter = tolower((unsigned char)*at);
        if (letter == '[' && at[1] && at[1 + strspn(at + 1, "hHmMsS")] == ']')
            return SHOWS_ELAPSED;
        if (letter == '"' || letter == '[')
            at = strchr(at + 1, letter == '"' ? '"' : ']');
        else if (strchr("\\_*", letter) && at[1])
            at++;
        if (!at)
            break;
        date |= letter == 'y' || letter == 'd';
        time |= letter == 'h' || letter == 's';
        months |= letter == 'm';
    }
    return date && time     ? SHOWS_DATE_AND_TIME
           : time           ? SHOWS_TIME
           : date || months ? SHOWS_DATE
                            : SHOWS_NUMBER;
}

/* `formats` cannot hold -1, so its entries are raised by this. */
enum { FORMAT_BIAS = -SHOWS_ELAPSED };

/* A format that the file does not spell out is one of the standard's, in section 18.8.30. */
static int shown_by_id(const Workbook *book, const char *text)
{
    int own = names_find(&book->formats, text), id = whole(text, 1000);
    if (own >= 0)
        return own - FORMAT_BIAS;
    if (id == 22 || id == 46)
        return id == 22 ? SHOWS_DATE_AND_TIME : SHOWS_ELAPSED;
    if ((id >= 18 && id <= 21) || (id >= 32 && id <= 35) || id == 45 || id == 47)
        return SHOWS_TIME;
    return (id >= 14 && id <= 17) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? SHOWS_DATE
                                                                                      : SHOWS_NUMBER;
}

static bool open_in_styles(void *context, const char *name, const char **attributes)
{
    Workbook *book = context;
    const char *id = xml_attribute(attributes, "numFmtId");
    book->in_styles |= text_is(name, "cellXfs");
    if (!book->in_styles && text_is(name, "numFmt"))
        names_add(&book->formats, arena_string(&book->arena, id),
                  shown_by_code(xml_attribute(attributes, "formatCode")) + FORMAT_BIAS);
    if (book->in_styles && text_is(name, "xf"))
        APPEND(book->styles, book->style_count, book->style_capacity, shown_by_id(book, id));
    return true;
}

static bool close_in_styles(void *context, const char *name, const char *text, size_t length)
{
    (void)context, (void)text, (void)length;
    return !text_is(name, "cellXfs");
}

/* Characters that XML cannot hold are written as in _x000D_. */
static bool append(Workbook *book, const char *text, size_t length)
{
    if ((size_t)book->length + length > MAX_CELL_BYTES)
        return error_input(book->archive.error, "the workbook has a text longer than the limit of 1 MiB");
    RESERVE(book->text, book->capacity, book->length + (int)length + 1);
    for (const char *at = text; at < text + length; at++) {
        if (at[0] == '_' && at[1] == 'x' && strspn(at + 2, "0123456789abcdefABCDEF") == 4 && at[6] == '_') {
            utf8proc_int32_t code = (utf8proc_int32_t)strtol(at + 2, NULL, 16);
            if (code && utf8proc_codepoint_valid(code))
                book->length +=
                    (int)utf8proc_encode_char(code, (utf8proc_uint8_t *)book->text + book->length);
            at += 6;
        } else {
            book->text[book->length++] = *at;
        }
    }
    book->text[book->length] = '\0';
    return true;
}

static bool open_in_text(void *context, const char *name, const char **attributes)
{
    (void)attributes;
    ((Workbook *)context)->phonetic |= text_is(name, "rPh");
    return true;
}

/* A text is the sum of its runs. */
static bool close_in_text(Workbook *book, const char *name, const char *text, size_t length)
{
    book->phonetic &= !text_is(name, "rPh");
    return book->phonetic || !text_is(name, "t") || append(book, text, length);
}

static bool close_in_strings(void *context, const char *name, const char *text, size_t length)
{
    Workbook *book = context;
    if (!text_is(name, "si"))
        return close_in_text(book, name, text, length);
    APPEND(book->strings, book->string_count, book->string_capacity,
           book->length ? arena_text(&book->arena, book->text, (size_t)book->length) : "");
    book->length = 0;
    return true;
}

/* Days count from the end of 1899, or from 1904. A value in their first two months is a time alone. */
static void write_moment(const Workbook *book, double days, int shows, char *text, size_t size)
{
    enum { FIRST_DATE = 61, DAYS_1900_TO_1970 = 25569, DAYS_1904_TO_1970 = 24107 };
    long long seconds = llround(days * DAY);
    if (shows == SHOWS_ELAPSED || days < FIRST_DATE) {
        snprintf(text, size, "%02lld:%02lld:%02lld", seconds / HOUR, seconds / MINUTE % 60, seconds % MINUTE);
        return;
    }
    time_t moment =
        (time_t)(seconds - (book->from_1904 ? DAYS_1904_TO_1970 : DAYS_1900_TO_1970) * (long long)DAY);
    strftime(text, size, shows == SHOWS_DATE && seconds % DAY == 0 ? "%Y-%m-%d" : "%Y-%m-%d %H:%M:%S",
             gmtime_r(&moment, &(struct tm){0}));
}

/* The cell's number as the sheet shows it, but not rounded. Returns `text`, or the stored digits. */
static const char *write_number(const Workbook *book, char *text, size_t size)
{
    enum { LAST_DATE = 2958465, SURE_DIGITS = 15 }; /* 9999-12-31; what a double holds of a decimal */
    int shows = book->style < book->style_count ? book->styles[book->style] : SHOWS_NUMBER;
    double value = 0;
    const char *end = decimal_scan(book->text, &value);
    if (!end || *end)
        return book->text;
    if (shows < 0 && value >= 0 && value <= LAST_DATE)
        write_moment(book, value, shows, text, size);
    else if (shows > 1 && value == floor(value) && fabs(value) < 1e15)
        snprintf(text, size, "%0*.0f", shows, value);
    else if (value == floor(value) && fabs(value) < 1e20 && strpbrk(book->text, ".eE"))
        snprintf(text, size, "%.0f", value);
    else if (book->length > SURE_DIGITS && strchr(book->text, '.'))
        snprintf(text, size, "%.*g", SURE_DIGITS, value);
    else
        return book->text;
    return text;
}

static bool close_cell(Workbook *book)
{
    char number[48];
    const char *text = book->text;
    if (!book->length)
        return true;
    if (book->type == 's' && !book->formula) {
        int index = whole(text, book->string_count);
        if (index == book->string_count)
            return error_input(book->archive.error, "the workbook is damaged: row %d lacks a text",
                               book->row);
        text = book->strings[index];
    } else if (book->type == 'b' && !book->formula) {
        text = *text == '0' ? "FALSE" : "TRUE";
    } else if (book->type == 'n') {
        text = write_number(book, number, sizeof number);
    }
    size_t length = strlen(text);
    if ((book->taken += length) > book->archive.limit)
        return error_input(book->archive.error, "the workbook unpacks to more than the limit of %zu bytes",
                           book->archive.limit);
    return book->take(book->context, book->row, book->column, text, length, book->type == 'n');
}

/* A row or cell that does not say where it is follows the one before. */
static bool open_in_sheet(void *context, const char *name, const char **attributes)
{
    Workbook *book = context;
    if (text_is(name, "row")) {
        book->row = MAX(whole(xml_attribute(attributes, "r"), LAST_ROW), book->row + 1);
        book->column = -1;
    } else if (text_is(name, "c")) {
        int letters = 0;
        for (const char *at = xml_attribute(attributes, "r");
             *at >= 'A' && *at <= 'Z' && letters < LAST_COLUMN; at++)
            letters = letters * 26 + *at - 'A' + 1;
        book->column = letters ? letters - 1 : book->column + 1;
        const char *type = xml_attribute(attributes, "t");
        book->type = (char)(!*type ? 'n' : type[1] ? 't' : *type); /* `str` and `inlineStr` are text */
        book->style = whole(xml_attribute(attributes, "s"), book->style_count);
        book->length = 0;
        book->formula = false;
    } else if (text_is(name, "is")) {
        book->length = 0;
    }
    return open_in_text(book, name, attributes);
}

/* A formula that was never calculated stays a formula, so that it does not pass for an empty cell. */
static bool close_in_sheet(void *context, const char *name, const char *text, size_t length)
{
    Workbook *book = context;
    if (text_is(name, "v") && (length || book->type == 't')) {
        book->length = 0;
        book->formula = false;
        return append(book, text, length);
    }
    if (text_is(name, "f") && !book->length) {
        book->formula = true;
        return append(book, "=", 1) && append(book, text, length);
    }
    if (text_is(name, "c"))
        return close_cell(book);
    return !text_is(name, "sheetData") && close_in_text(book, name, text, length);
}

static bool find_parts(Workbook *book)
{
    Archive *archive = &book->archive;
    XmlHandlers links = {open_link, NULL, book};
    book->folder = "";
    if (archive_has(archive, "_rels/.rels") && !archive_parse(archive, "_rels/.rels", links))
        return false;
    if (!book->book_part || !ends_with(book->book_part, ".xml"))
        return error_input(archive->error,
                           "this archive is no .xlsx workbook; save it as one, or as \"CSV UTF-8\"");
    const char *name = basename(book->book_part);
    book->folder = arena_text(&book->arena, book->book_part, (size_t)(name - book->book_part));
    return archive_parse(archive, book->book_part, (XmlHandlers){open_in_book, NULL, book}) &&
           archive_parse(archive, text_format(&book->arena, "%s_rels/%s.rels", book->folder, name), links) &&
           (book->sheet_part || error_input(archive->error, "the workbook has no visible sheet"));
}

Workbook *workbook_open(const Input *input, Error *error)
{
    Workbook *book = NEW(Workbook, 1);
    if (!archive_open(input, &book->archive, error) || !find_parts(book))
        return book;
    if (book->style_part)
        archive_parse(&book->archive, book->style_part, (XmlHandlers){open_in_styles, close_in_styles, book});
    if (book->string_part && archive_has(&book->archive, book->string_part))
        archive_parse(&book->archive, book->string_part, (XmlHandlers){open_in_text, close_in_strings, book});
    return book;
}

bool workbook_scan(Workbook *book, TakeCell *take, void *context)
{
    book->take = take;
    book->context = context;
    book->taken = 0;
    book->row = book->length = 0;
    book->column = -1;
    book->phonetic = false;
    return !book->archive.error->status && archive_parse(&book->archive, book->sheet_part,
                                                         (XmlHandlers){open_in_sheet, close_in_sheet, book});
}

void workbook_free(Workbook *book)
{
    archive_close(&book->archive);
    names_free(&book->formats);
    arena_free(&book->arena);
    free(book->styles);
    free(book->strings);
    free(book->text);
    free(book);
}
