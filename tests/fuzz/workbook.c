/* A workbook's sheet, shared strings, styles and list of sheets, with form feeds between them. They are
 * zipped here, as a fuzzer would never get past the checksums. An input that starts with PK is the archive
 * itself. */
#include <zip.h>

#include "input.h"

static const char *const PARTS[] = {"sheet.xml", "strings.xml", "styles.xml", "book.xml"};
static const char ROOT_LINKS[] = "<Relationship Type='/officeDocument' Target='book.xml'/>";
static const char BOOK_LINKS[] = "<r><Relationship Id='1' Target='sheet.xml'/>"
                                 "<Relationship Type='/sharedStrings' Target='strings.xml'/>"
                                 "<Relationship Type='/styles' Target='styles.xml'/></r>";

static void add_part(zip_t *zip, const char *name, const char *bytes, size_t size)
{
    zip_int64_t index = zip_file_add(zip, name, zip_source_buffer(zip, bytes, size, 0), 0);
    if (index < 0 || zip_set_file_compression(zip, (zip_uint64_t)index, ZIP_CM_STORE, 0) != 0)
        abort();
}

static Input zipped(const uint8_t *data, size_t size)
{
    size_t room = size + 4096;
    zip_source_t *source = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_source_keep(source);
    zip_t *zip = zip_open_from_source(source, ZIP_TRUNCATE, NULL);
    add_part(zip, "_rels/.rels", ROOT_LINKS, strlen(ROOT_LINKS));
    add_part(zip, "_rels/book.xml.rels", BOOK_LINKS, strlen(BOOK_LINKS));
    Input parts[COUNT_OF(PARTS)];
    for (int i = 0; i < COUNT_OF(PARTS); i++) {
        parts[i] = next_input(&data, &size);
        add_part(zip, PARTS[i], parts[i].bytes, parts[i].size);
    }
    if (zip_close(zip) != 0 || zip_source_open(source) != 0)
        abort();
    char *bytes = NEW(char, room + 1);
    Input input = {"input", bytes, (size_t)zip_source_read(source, bytes, room), bytes, 0};
    zip_source_close(source);
    zip_source_free(source);
    for (int i = 0; i < COUNT_OF(PARTS); i++)
        input_close(&parts[i]);
    return input;
}

static Input copied(const void *data, size_t size)
{
    char *bytes = NEW(char, size + 1);
    memory_copy(bytes, data, size);
    return (Input){"input", bytes, size, bytes, 0};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char FLEET[] = "id,x,y\nvan,0,0\n";
    Input stops = size >= 2 && memcmp(data, "PK", 2) == 0 ? copied(data, size) : zipped(data, size);
    Input fleet = copied(FLEET, strlen(FLEET));
    Problem problem = {0};
    Error error = {0};
    check_problem(spreadsheet_read(&stops, &fleet, NULL, &IMPORT_DEFAULTS, &problem, &error), &problem,
                  &error);
    input_close(&stops);
    input_close(&fleet);
    return 0;
}
