#include "read/input.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "read/text.h"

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

bool input_open(const char *path, Input *input, Error *error)
{
    size_t limit = text_among(extension_of(path), SHEETS) ? MAX_TEXT_BYTES : MAX_FILE_BYTES;
    bool piped = text_is(path, "-");
    if (piped || !map_large(path, limit, input)) {
        Contents contents;
        bool ok = file_read(path, limit, &contents, error);
        *input = (Input){piped ? "stdin" : path, contents.bytes, contents.size, contents.bytes, 0};
        if (!ok)
            return false;
    }
    if (starts(input, "PK\3\4") || starts(input, "\xd0\xcf\x11\xe0"))
        return error_input(error, "%s: this is a workbook; save the sheet as \"CSV UTF-8\"", input->path);
    if (starts(input, "\xff\xfe") || starts(input, "\xfe\xff"))
        return error_input(error, "%s: the text is UTF-16; save it as UTF-8", input->path);
    if (starts(input, "\xef\xbb\xbf")) {
        input->bytes += 3;
        input->size -= 3;
    }
    return strspn(input->bytes, BLANKS) < input->size ||
           error_input(error, "%s: the file is empty", input->path);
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
