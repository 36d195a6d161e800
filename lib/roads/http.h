/* Asking one server for JSON. No proxy is used and no redirect followed, so positions go nowhere else.
 * Private to lib/roads. */
#pragma once

#include "read/json.h"

/* For one thread. Set `url` and `patience`, and zero the rest. */
typedef struct {
    const char *url; /* may end in a query, such as a key, which every request then has */
    double patience; /* seconds for one request */
    void *handle;
    long status; /* of the last answer */
    Json json;   /* of the last answer */
} Http;

/* GETs the path, or POSTs the JSON body if there is one, and tries again after a failure that may pass.
 * Returns the answer, whatever its status, which lasts until the next request; or NULL. */
const Value *http_ask(Http *http, const char *path, const char *body, Error *error);

/* Prefixes a failure with the server's name, which holds no password or key. Returns false. */
bool http_blame(const Http *http, Error *error);

void http_close(Http *http);
