/* A cache file is a header, then the items of each list as they lie in memory. It can be made again at any
 * time, so one that fails its checksum or is of another version is simply replaced. */
#include "roads/cache.h"

#include <errno.h>
#include <glob.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

#include "base/file.h"
#include "base/text.h"
#include "read/input.h"

/* The build adds a checksum of this folder's sources, so that no change to them meets an older cache. */
#define CACHE_VERSION "1"
#ifndef SOURCES_CHECKSUM
#define SOURCES_CHECKSUM ""
#endif
static const char MAKER[] = CROSSTOWN_VERSION " " SOURCES_CHECKSUM;

enum { MAX_LISTS = 14, ALIGNMENT = 8, DAYS_KEPT = 30, NOTEWORTHY_BYTES = 1 << 20 };

typedef struct {
    uint8_t checksum[SHA256_DIGEST_SIZE]; /* of MAKER, the file's name, and all that follows */
    int counts[MAX_LISTS];
} Header;

/* Where a struct's lists are. The last has no size. */
typedef struct {
    size_t offset, item_size;
} Layout;
typedef LIST(char) AnyList;

#define OF(list)                                            \
    {                                                       \
        offsetof(Map, list), sizeof *((Map *)0)->list.items \
    }
static const Layout MAP[MAX_LISTS] = {OF(text),      OF(points),    OF(ways),   OF(links),
                                      OF(junctions), OF(exits),     OF(bans),   OF(ban_arcs),
                                      OF(cells),     OF(addresses), OF(labels), OF(waters)};
#undef OF
#define OF(list)                                                    \
    {                                                               \
        offsetof(Network, list), sizeof *((Network *)0)->list.items \
    }
static const Layout NETWORK[MAX_LISTS] = {OF(arcs),       OF(turns),   OF(first_turns),
                                          OF(components), OF(islands), OF(ranks),
                                          OF(vertices),   OF(edges),   OF(first_edges)};
#undef OF

static AnyList list_at(const void *lists, Layout layout)
{
    AnyList list;
    memcpy(&list, (const char *)lists + layout.offset, sizeof list);
    return list;
}

static size_t padded(size_t size)
{
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static Header header_of(const char *path, const void *lists, const Layout *layout)
{
    Header header = {0};
    struct sha256_ctx hash;
    sha256_init(&hash);
    sha256_update(&hash, sizeof MAKER, (const uint8_t *)MAKER);
    sha256_update(&hash, strlen(basename(path)), (const uint8_t *)basename(path));
    for (int i = 0; layout[i].item_size; i++) {
        AnyList list = list_at(lists, layout[i]);
        if ((header.counts[i] = list.count))
            sha256_update(&hash, (size_t)list.count * layout[i].item_size, (const uint8_t *)list.items);
    }
    sha256_update(&hash, sizeof header.counts, (const uint8_t *)header.counts);
    sha256_digest(&hash, sizeof header.checksum, header.checksum);
    return header;
}

static bool lay_out(const char *path, Contents file, void *lists, const Layout *layout)
{
    Header header;
    size_t at = sizeof header;
    if (file.size < at)
        return false;
    memcpy(&header, file.bytes, sizeof header);
    for (int i = 0; layout[i].item_size; i++) {
        size_t size = padded((unsigned)header.counts[i] * layout[i].item_size);
        if (header.counts[i] < 0 || size > file.size - at)
            return false;
        memcpy((char *)lists + layout[i].offset, &(AnyList){file.bytes + at, header.counts[i], 0},
               sizeof(AnyList));
        at += size;
    }
    Header expected = header_of(path, lists, layout);
    return memcmp(&header, &expected, sizeof header) == 0;
}

/* Frees lists that lie in `file` or, if that is NULL, each in its own block. Leaves them empty. */
static void forget(char *file, void *lists, const Layout *layout)
{
    for (; layout->item_size; layout++) {
        if (!file)
            free(list_at(lists, *layout).items);
        memset((char *)lists + layout->offset, 0, sizeof(AnyList));
    }
    free(file);
}

/* The file in which the lists now lie, or NULL. */
static char *load(const char *path, void *lists, const Layout *layout)
{
    Contents file;
    if (!path || !file_read(path, SIZE_MAX / 2, &file, &(Error){0}))
        return NULL;
    if (lay_out(path, file, lists, layout)) {
        utime(path, NULL);
        return file.bytes;
    }
    forget(file.bytes, lists, layout);
    return NULL;
}

/* Each new download of an extract would otherwise add to the folder for ever. */
static void remove_unused(const char *folder)
{
    Arena arena = {0};
    glob_t found = {0};
    if (!strpbrk(folder, "*?[\\"))
        glob(text_format(&arena, "%s/*.v[0-9]*.*", folder), 0, NULL, &found);
    struct stat status;
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (lstat(found.gl_pathv[i], &status) == 0 && status.st_mtime < time(NULL) - DAYS_KEPT * 24L * 3600)
            unlink(found.gl_pathv[i]);
    globfree(&found);
    arena_free(&arena);
}

static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
        if (!strchr(slash + 1, '/'))
            remove_unused(path);
    }
}

static void save(char *path, const void *lists, const Layout *layout)
{
    if (!path)
        return;
    make_folders(path);
    Output output;
    Error error = {0};
    if (output_open(&output, path, &error)) {
        Header header = header_of(path, lists, layout);
        fwrite(&header, sizeof header, 1, output.stream);
        for (; layout->item_size; layout++) {
            AnyList list = list_at(lists, *layout);
            size_t size = (size_t)list.count * layout->item_size;
            fwrite(size ? list.items : "", 1, size, output.stream);
            fwrite((char[ALIGNMENT]){0}, 1, padded(size) - size, output.stream);
        }
        output_commit(&output, &error);
    }
    if (error.status)
        note("warning: %s; the map will be prepared again next time", error.message);
}

/* NULL if the user has no cache folder. */
static char *path_of(const Prepared *prepared, const char *part, Arena *arena)
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (!cache || *cache != '/')
        cache = home && *home ? text_format(arena, "%s/.cache", home) : NULL;
    return cache
               ? text_format(arena, "%s/crosstown/maps/%s.v" CACHE_VERSION ".%s", cache, prepared->key, part)
               : NULL;
}

static bool hash_extract(Prepared *prepared, Error *error)
{
    const char *path = prepared->path;
    struct stat status;
    if (stat(path, &status) != 0)
        return error_input(error, "%s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return error_input(error, "%s: a map must be a plain file", path);
    if (status.st_size > MAX_EXTRACT_MEGABYTES * 1000000L)
        return error_input(error, "%s: larger than the limit of %d MB; cut out a smaller area, or use --osrm",
                           path, MAX_EXTRACT_MEGABYTES);
    prepared->quiet |= status.st_size < NOTEWORTHY_BYTES;
    Input input;
    bool ok = input_open(path, &input, error);
    if (ok) {
        struct sha256_ctx hash;
        uint8_t digest[sizeof prepared->key / 2];
        sha256_init(&hash);
        sha256_update(&hash, input.size, (const uint8_t *)input.bytes);
        sha256_digest(&hash, sizeof digest, digest);
        base16_encode_update(prepared->key, sizeof digest, digest);
    }
    input_close(&input);
    return ok;
}

bool prepared_open(Prepared *prepared, const char *path, bool quiet, Error *error)
{
    *prepared = (Prepared){.path = path, .quiet = quiet};
    if (!hash_extract(prepared, error))
        return false;
    Arena arena = {0};
    char *cached = path_of(prepared, "map", &arena);
    if (!(prepared->files[0] = load(cached, &prepared->map, MAP))) {
        if (!prepared->quiet)
            note("reading %s", path);
        if (map_read(path, &prepared->map, error))
            save(cached, &prepared->map, MAP);
    }
    arena_free(&arena);
    return !error->status;
}

Router prepared_router(Prepared *prepared, Mode mode)
{
    Network *network = &prepared->networks[mode];
    Arena arena = {0};
    char *cached = path_of(prepared, MODE_NAMES[mode], &arena);
    if (!network->arcs.count && !(prepared->files[1 + mode] = load(cached, network, NETWORK))) {
        if (!prepared->quiet)
            note("preparing its %s routes, which later runs take from the cache", MODE_NAMES[mode]);
        network_add_turns(network, &prepared->map, mode);
        network_add_components(network, &prepared->map, mode);
        network_contract(network, &prepared->map, mode, !prepared->quiet);
        save(cached, network, NETWORK);
    }
    arena_free(&arena);
    return (Router){&prepared->map, network, mode};
}

void prepared_close(Prepared *prepared)
{
    forget(prepared->files[0], &prepared->map, MAP);
    for (int mode = 0; mode < MODE_COUNT; mode++)
        forget(prepared->files[1 + mode], &prepared->networks[mode], NETWORK);
    *prepared = (Prepared){0};
}
