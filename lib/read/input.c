#include "read/input.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/numbers.h"
#include "base/text.h"
#include "read/vrplib.h"

static const char BLANKS[] = " \t\r\n", SHEETS[] = "csv tsv xlsx";
static const char UTF8_MARK[] = "\xef\xbb\xbf", OLD_WORKBOOK[] = "\xd0\xcf\x11\xe0";

static const char *extension_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot ? dot + 1 : "";
}

static bool starts(const Input *input, const char *bytes)
{
    return strncmp(input->bytes, bytes, strlen(bytes)) == 0;
}

/* A large matrix's text is then paged in as it is parsed, and dropped after. The rest of the last page is
 * the terminator. */
static bool map_large(const char *path, size_t limit, Input *input)
{
    enum { LARGE = 1 << 24 };
    struct stat status;
    if (stat(path, &status) != 0 || status.st_size < LARGE || (size_t)status.st_size > limit)
        return false;
    size_t size = (size_t)status.st_size;
    int fd = open(path, O_RDONLY | O_CLOEXEC), access = PROT_READ | PROT_WRITE;
    char *room = mmap(NULL, size + 1, access, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    bool ok = room != MAP_FAILED &&
              mmap(room, size, access, MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, fd, 0) == room;
    if (ok)
        *input = (Input){path, room, size, room, size + 1};
    else if (room != MAP_FAILED)
        munmap(room, size + 1);
    close(fd);
    return ok;
}

static bool read_bytes(const char *path, size_t limit, Input *input, Error *error)
{
    bool piped = text_is(path, "-");
    if (!piped && map_large(path, limit, input))
        return true;
    Contents contents;
    bool ok = file_read(path, limit, &contents, error);
    *input = (Input){piped ? "stdin" : path, contents.bytes, contents.size, contents.bytes, 0};
    return ok;
}

static bool convert(Input *input, const char *encoding, Error *error)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return error_input(error, "--encoding %.80s: no such encoding; `iconv -l` lists them", encoding);
    size_t left = input->size, room = MIN(4 * left, MAX_TEXT_BYTES);
    char *from = input->bytes, *text = NEW(char, room + 1), *to = text;
    if (iconv(converter, &from, &left, &to, &room) == (size_t)-1) {
        int line = 1;
        for (const char *at = text; at < to; at++)
            line += *at == '\n';
        if (errno == E2BIG)
            error_input(error, "%s: larger than the limit of %zu bytes", input->path, MAX_TEXT_BYTES);
        error_input(error, "%s: line %d: the text is not %.80s, as --encoding says", input->path, line,
                    encoding);
    }
    iconv_close(converter);
    input_close(input);
    *input = (Input){input->path, text, (size_t)(to - text), text, 0};
    return !error->status;
}

static bool check_start(Input *input, Error *error)
{
    if (starts(input, OLD_WORKBOOK))
        return error_input(
            error, "%s: this workbook is an old .xls, or has a password; save it as .xlsx without one",
            input->path);
    if (starts(input, "\xff\xfe") || starts(input, "\xfe\xff"))
        return error_input(
            error, "%s: line 1: the text is UTF-16; save it as UTF-8, or give --encoding utf-16 for a CSV",
            input->path);
    if (starts(input, UTF8_MARK)) {
        input->bytes += strlen(UTF8_MARK);
        input->size -= strlen(UTF8_MARK);
    }
    return strspn(input->bytes, BLANKS) < input->size ||
           error_input(error, "%s: the file is empty", input->path);
}

bool input_open(const char *path, Input *input, Error *error)
{
    size_t limit = text_among(extension_of(path), SHEETS) ? MAX_TEXT_BYTES : MAX_FILE_BYTES;
    return read_bytes(path, limit, input, error) && check_start(input, error);
}

bool input_open_sheet(const char *path, const char *encoding, Input *input, Error *error)
{
    if (!read_bytes(path, MAX_TEXT_BYTES, input, error))
        return false;
    bool states_its_own = starts(input, UTF8_MARK) || input_is_workbook(input) || starts(input, OLD_WORKBOOK);
    return (!encoding || states_its_own || convert(input, encoding, error)) && check_start(input, error);
}

bool input_is_workbook(const Input *input)
{
    return starts(input, "PK\3\4");
}

void input_close(Input *input)
{
    if (input->mapped)
        munmap(input->block, input->mapped);
    else
        free(input->block);
    *input = (Input){.path = input->path};
}

Format input_format(const Input *input)
{
    unsigned char first = (unsigned char)input->bytes[0];
    if (first >> 4 == 8 || (first >> 1 == 0xde >> 1 && !input->bytes[1])) /* a msgpack map */
        return FORMAT_RECORDS;
    const char *extension = extension_of(input->path);
    if (text_among(extension, SHEETS) || input_is_workbook(input))
        return FORMAT_CSV;
    char head[4096] = "";
    strncat(head, input->bytes + strspn(input->bytes, BLANKS), sizeof head - 1);
    if (head[0] == '{' || head[0] == '[' || text_among(extension, "json"))
        return FORMAT_JSON;
    if (text_among(extension, "sol") || strstr(head, "Route #"))
        return FORMAT_SOL;
    if (text_among(extension, "vrp tsp atsp") || strstr(head, "DIMENSION") || strstr(head, "_SECTION") ||
        strstr(head, "CUST NO") || vrplib_is_li_lim(head))
        return FORMAT_VRPLIB;
    return FORMAT_CSV;
}
