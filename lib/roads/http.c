#include "roads/http.h"

#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/list.h"
#include "base/numbers.h"

enum { ATTEMPTS = 4, MAX_ANSWER_BYTES = 64 << 20 };
static const double CONNECT_SECONDS = 10, FIRST_PAUSE = 0.5, LONGEST_PAUSE = 30;

/* Linking libcurl would load its thirty libraries at every start, also where no server is asked. */
#define CURL_FUNCTIONS(X) \
    X(global_init)        \
    X(easy_init) X(easy_setopt) X(easy_perform) X(easy_getinfo) X(easy_strerror) X(easy_cleanup)
#define DECLARE(name) __typeof__(curl_##name) *(name);
static struct {
    CURL_FUNCTIONS(DECLARE)
} curl;
static bool curl_is_loaded;

static void load_curl(void)
{
    void *library = dlopen("libcurl.so.4", RTLD_NOW);
#define LOAD(name) &&(curl.name = dlsym(library, "curl_" #name))
    curl_is_loaded = library CURL_FUNCTIONS(LOAD) && curl.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
}

typedef LIST(char) Bytes;

static size_t receive(const char *data, size_t size, size_t count, void *context)
{
    Bytes *bytes = context;
    if (size * count + (size_t)bytes->count > MAX_ANSWER_BYTES)
        return 0;
    RESERVE(bytes->items, bytes->capacity, bytes->count + (int)(size * count));
    COPY(bytes->items + bytes->count, data, size * count);
    bytes->count += (int)(size * count);
    return size * count;
}

static const char *after_scheme(const char *url)
{
    const char *end = url + strcspn(url, ":/?");
    return strncmp(end, "://", 3) == 0 ? end + 3 : url;
}

static bool open_handle(Http *http, Error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static struct curl_slist json_header = {"Content-Type: application/json", NULL};
    if (after_scheme(http->url) != http->url && strncasecmp(http->url, "http://", 7) != 0 &&
        strncasecmp(http->url, "https://", 8) != 0)
        return error_input(error, "its URL must start with http:// or https://");
    pthread_once(&once, load_curl);
    if (!curl_is_loaded || !(http->handle = curl.easy_init()))
        return error_fault(error, "asking a server needs libcurl.so.4, which cannot be loaded");
    curl.easy_setopt(http->handle, CURLOPT_PROXY, "");
    curl.easy_setopt(http->handle, CURLOPT_NOSIGNAL, 1L);
    curl.easy_setopt(http->handle, CURLOPT_USERAGENT, "crosstown/" CROSSTOWN_VERSION);
    curl.easy_setopt(http->handle, CURLOPT_HTTPHEADER, &json_header);
    curl.easy_setopt(http->handle, CURLOPT_CONNECTTIMEOUT_MS, (long)(1000 * CONNECT_SECONDS));
    curl.easy_setopt(http->handle, CURLOPT_TIMEOUT_MS, (long)ceil(1000 * http->patience));
    curl.easy_setopt(http->handle, CURLOPT_WRITEFUNCTION, receive);
    return true;
}

static char *url_of(const Http *http, const char *path, Arena *arena)
{
    const char *query = strchrnul(http->url, '?');
    int length = (int)(query - http->url);
    while (length && http->url[length - 1] == '/')
        length--;
    return text_format(arena, "%s%.*s%s%s%s", after_scheme(http->url) == http->url ? "http://" : "", length,
                       http->url, path,
                       !*query             ? ""
                       : strchr(path, '?') ? "&"
                                           : "?",
                       query + (*query != '\0'));
}

static bool may_pass(CURLcode code, long status, int attempt)
{
    switch (code) {
    case CURLE_OK:
        return status == 408 || status == 429 || status == 500 || (status >= 502 && status <= 504);
    case CURLE_OPERATION_TIMEDOUT:
        return attempt == 1;
    default:
        return code == CURLE_COULDNT_CONNECT || code == CURLE_GOT_NOTHING || code == CURLE_PARTIAL_FILE ||
               code == CURLE_SEND_ERROR || code == CURLE_RECV_ERROR;
    }
}

/* Appends the answer's body. */
static bool fetch(Http *http, Bytes *bytes, Error *error)
{
    curl.easy_setopt(http->handle, CURLOPT_WRITEDATA, bytes);
    for (int attempt = 1, start = bytes->count;; attempt++) {
        bytes->count = start;
        CURLcode code = curl.easy_perform(http->handle);
        curl_off_t asked_pause = 0;
        curl.easy_getinfo(http->handle, CURLINFO_RESPONSE_CODE, &http->status);
        curl.easy_getinfo(http->handle, CURLINFO_RETRY_AFTER, &asked_pause);
        if (attempt < ATTEMPTS && may_pass(code, http->status, attempt))
            usleep((useconds_t)(1e6 * CLAMP((double)asked_pause, FIRST_PAUSE * (1 << (attempt - 1)),
                                            LONGEST_PAUSE)));
        else if (code == CURLE_OPERATION_TIMEDOUT)
            return error_input(error, "it does not answer in time");
        else if (code == CURLE_WRITE_ERROR)
            return error_input(error, "its answer is larger than the limit of %d MiB",
                               MAX_ANSWER_BYTES >> 20);
        else
            return code == CURLE_OK || error_input(error, "%s%s", curl.easy_strerror(code),
                                                   attempt > 1 ? ", after several tries" : "");
    }
}

const Value *http_ask(Http *http, const char *path, const char *body, Error *error)
{
    /* The parser wants an object, and some answers are lists. */
    static const char OPENING[] = "{\"answer\":";
    json_free(&http->json);
    http->json = (Json){0};
    if (!http->handle && !open_handle(http, error))
        return NULL;
    Arena arena = {0};
    curl.easy_setopt(http->handle, CURLOPT_URL, url_of(http, path, &arena));
    arena_free(&arena);
    if (body)
        curl.easy_setopt(http->handle, CURLOPT_POSTFIELDS, body);
    else
        curl.easy_setopt(http->handle, CURLOPT_HTTPGET, 1L);
    Bytes bytes = {0};
    receive(OPENING, 1, strlen(OPENING), &bytes);
    if (fetch(http, &bytes, error) && http->status / 100 == 3)
        error_input(error,
                    "it redirects elsewhere (HTTP %ld), and positions go only to the URL that is given",
                    http->status);
    int length = bytes.count - (int)strlen(OPENING);
    PUSH(bytes, '}');
    PUSH(bytes, '\0');
    if (!error->status &&
        (!json_parse_verbatim(bytes.items, (size_t)bytes.count - 1, 1, &http->json, &(Error){0}) ||
         !value_at(http->json.root, "answer")))
        error_input(error, "its answer is not JSON (HTTP %ld): %.*s", http->status, MIN(length, 120),
                    bytes.items + strlen(OPENING));
    free(bytes.items);
    http->json.error = error;
    return error->status ? NULL : value_at(http->json.root, "answer");
}

bool http_blame(const Http *http, Error *error)
{
    const char *host = after_scheme(http->url), *end = host + strcspn(host, "/?");
    const char *at = memrchr(host, '@', (size_t)(end - host));
    host = at ? at + 1 : host;
    return error_within(error, "the server %.*s", (int)(end - host), host);
}

void http_close(Http *http)
{
    json_free(&http->json);
    if (http->handle)
        curl.easy_cleanup(http->handle);
}
