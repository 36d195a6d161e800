/* The input as a line of JSON, and as a record. What is printed once must pack, and print the same again. */
#include <stdlib.h>
#include <string.h>

#include "pipeline/json_lines.h"

/* The first record as a line, for the caller to free; or NULL. */
static char *print(const void *bytes, size_t size)
{
    Reader reader = reader_of_bytes(bytes, size);
    Record record;
    char *line = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&line, &length);
    bool ok = reader_take(&reader, &record, &(Error){0}) && json_line_print(out, &record, &(Error){0});
    fclose(out);
    reader_free(&reader);
    if (!ok)
        free(line);
    return ok ? line : NULL;
}

static char *reprint(const char *line, size_t length)
{
    Packer packer = {0};
    Arena arena = {0};
    bool ok =
        json_line_pack(&packer, arena_text(&arena, line, length), length, 1, &(bool){false}, &(Error){0});
    arena_free(&arena);
    char *again = ok ? print(packer.bytes.data, packer.bytes.size) : NULL;
    packer_free(&packer);
    if (ok && !again)
        abort();
    return again;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    free(print(data, size));
    char *line = reprint((const char *)data, size), *again = line ? reprint(line, strlen(line)) : NULL;
    if (line && (!again || strcmp(line, again) != 0))
        abort();
    free(line);
    free(again);
    return 0;
}
