#include "format/input.h"

#include <stdlib.h>

#include "base/file.h"
#include "format/text.h"

static const char BLANKS[] = " \t\r\n", SHEETS[] = "csv tsv";

static const char *extension_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot ? dot + 1 : "";
}

static bool starts(const Input *input, const char *bytes)
{
    return strncmp(input->bytes, bytes, strlen(bytes)) == 0;
}

bool input_open(const char *path, Input *input, Error *error)
{
    Contents contents;
    bool ok = file_read(path, text_among(extension_of(path), SHEETS) ? MAX_TEXT_BYTES : MAX_FILE_BYTES,
                        &contents, error);
    *input = (Input){text_is(path, "-") ? "stdin" : path, contents.bytes, contents.size};
    if (!ok)
        return false;
    if (starts(input, "PK\3\4") || starts(input, "\xd0\xcf\x11\xe0"))
        return error_input(error, "%s: this is a workbook; save the sheet as \"CSV UTF-8\"", input->path);
    if (starts(input, "\xff\xfe") || starts(input, "\xfe\xff"))
        return error_input(error, "%s: the text is UTF-16; save it as UTF-8", input->path);
    if (starts(input, "\xef\xbb\xbf"))
        memmove(input->bytes, input->bytes + 3, (input->size -= 3) + 1);
    if (strspn(input->bytes, BLANKS) == input->size)
        return error_input(error, "%s: the file is empty", input->path);
    return true;
}

void input_close(Input *input)
{
    free(input->bytes);
    input->bytes = NULL;
}

Format input_format(const Input *input)
{
    unsigned char first = (unsigned char)input->bytes[0];
    if (first >> 4 == 8 || (first >> 1 == 0xde >> 1 && !input->bytes[1])) /* a msgpack map */
        return FORMAT_RECORDS;
    const char *extension = extension_of(input->path);
    if (text_among(extension, SHEETS))
        return FORMAT_CSV;
    char head[4096] = "";
    strncat(head, input->bytes + strspn(input->bytes, BLANKS), sizeof head - 1);
    if (head[0] == '{' || head[0] == '[' || text_among(extension, "json"))
        return FORMAT_JSON;
    if (text_among(extension, "sol") || strstr(head, "Route #"))
        return FORMAT_SOL;
    if (text_among(extension, "vrp tsp atsp") || strstr(head, "DIMENSION") || strstr(head, "_SECTION") ||
        strstr(head, "CUST NO"))
        return FORMAT_VRPLIB;
    return FORMAT_CSV;
}
