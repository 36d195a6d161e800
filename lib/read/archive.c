#include "read/archive.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

#include "base/memory.h"
#include "base/numbers.h"

/* Real sheets shrink to a tenth or a thirtieth. A file made to exhaust memory shrinks to a thousandth. */
enum { MAX_RATIO = 200, ALWAYS_ALLOWED = 1 << 25 };
enum { MAX_DEPTH = 64, MAX_TOKEN = 1 << 20, CHUNK = 1 << 16 };

typedef struct {
    Archive *archive;
    XmlHandlers handlers;
    XML_Parser parser;
    bool stopped;
    int depth;
    zip_int64_t since_tag; /* bytes fed: Expat keeps all of a tag that has not ended */
    char *text;
    int length, capacity;
} Reading;

bool archive_open(const Input *input, Archive *archive, Error *error)
{
    zip_error_t why;
    zip_error_init(&why);
    zip_source_t *source = zip_source_buffer_create(input->bytes, input->size, 0, &why);
    *archive = (Archive){source ? zip_open_from_source(source, ZIP_RDONLY, &why) : NULL,
                         CLAMP(input->size * MAX_RATIO, (size_t)ALWAYS_ALLOWED, MAX_TEXT_BYTES), error};
    if (!archive->zip) {
        zip_source_free(source);
        error_input(error, "the workbook is damaged or cut short: %s", zip_error_strerror(&why));
    }
    zip_error_fini(&why);
    return archive->zip;
}

void archive_close(Archive *archive)
{
    if (archive->zip)
        zip_discard(archive->zip);
}

bool archive_has(const Archive *archive, const char *part)
{
    return zip_name_locate(archive->zip, part, ZIP_FL_NOCASE) >= 0;
}

static const char *without_prefix(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *xml_attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(without_prefix(*attributes), name) == 0)
            return attributes[1];
    return "";
}

static void stop(Reading *reading)
{
    reading->stopped = true;
    XML_StopParser(reading->parser, XML_FALSE);
}

static void refuse(Reading *reading, const char *what)
{
    error_input(reading->archive->error, "the workbook has %s", what);
    stop(reading);
}

static void on_open(void *context, const char *name, const char **attributes)
{
    Reading *reading = context;
    reading->length = 0;
    reading->since_tag = 0;
    if (++reading->depth > MAX_DEPTH)
        refuse(reading, "XML deeper than the limit of 64 levels");
    if (!reading->stopped &&
        !reading->handlers.open(reading->handlers.context, without_prefix(name), attributes))
        stop(reading);
}

static void on_close(void *context, const char *name)
{
    Reading *reading = context;
    RESERVE(reading->text, reading->capacity, reading->length + 1);
    reading->text[reading->length] = '\0';
    if (!reading->stopped && reading->handlers.close &&
        !reading->handlers.close(reading->handlers.context, without_prefix(name), reading->text,
                                 (size_t)reading->length))
        stop(reading);
    reading->depth--;
    reading->length = 0;
}

static void on_text(void *context, const char *text, int length)
{
    Reading *reading = context;
    if (reading->length + length > MAX_TOKEN) {
        refuse(reading, "a text longer than the limit of 1 MiB");
        return;
    }
    RESERVE(reading->text, reading->capacity, reading->length + length + 1);
    COPY(reading->text + reading->length, text, length);
    reading->length += length;
}

/* No spreadsheet program writes one, and its entities could multiply the text. */
static void on_doctype(void *context, const char *name, const char *system, const char *public, int subset)
{
    (void)name, (void)system, (void)public, (void)subset;
    refuse(context, "a DOCTYPE, which is not allowed");
}

/* `size` is what the archive states, which need not be true. */
static void feed(Reading *reading, zip_file_t *file, const char *part, zip_uint64_t size)
{
    Error *error = reading->archive->error;
    char chunk[CHUNK];
    for (zip_int64_t got = 1, total = 0; got && !reading->stopped && !error->status;) {
        got = zip_fread(file, chunk, sizeof chunk);
        total += got;
        if (got < 0 || (zip_uint64_t)total > size)
            error_input(error, "the workbook is damaged: %.80s: %s", part,
                        got < 0 ? zip_file_strerror(file) : "longer than it says");
        else if (XML_Parse(reading->parser, chunk, (int)got, !got) != XML_STATUS_OK && !reading->stopped)
            error_input(error, "the workbook is damaged: %.80s: %s", part,
                        XML_ErrorString(XML_GetErrorCode(reading->parser)));
        else if ((reading->since_tag += got) > 4 * MAX_TOKEN)
            refuse(reading, "a tag longer than the limit of 4 MiB");
    }
}

bool archive_parse(Archive *archive, const char *part, XmlHandlers handlers)
{
    zip_stat_t status;
    zip_file_t *file = zip_stat(archive->zip, part, ZIP_FL_NOCASE, &status) == 0
                           ? zip_fopen_index(archive->zip, status.index, 0)
                           : NULL;
    if (!file)
        return error_input(archive->error, "the workbook is damaged: %.80s: %s", part,
                           zip_strerror(archive->zip));
    Reading reading = {archive, handlers, .parser = XML_ParserCreate(NULL)};
    if (!reading.parser) {
        error_fault(archive->error, "out of memory");
    } else if (status.size > archive->limit) {
        error_input(archive->error, "the workbook unpacks to more than the limit of %zu bytes",
                    archive->limit);
    } else {
        XML_SetUserData(reading.parser, &reading);
        XML_SetElementHandler(reading.parser, on_open, on_close);
        XML_SetCharacterDataHandler(reading.parser, on_text);
        XML_SetStartDoctypeDeclHandler(reading.parser, on_doctype);
        feed(&reading, file, part, status.size);
    }
    XML_ParserFree(reading.parser);
    free(reading.text);
    zip_fclose(file);
    return !archive->error->status;
}
