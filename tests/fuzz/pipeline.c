/* A pipeline file, as far as its shell pipe. Nothing is run. */
#include <stdlib.h>
#include <string.h>

#include "pipeline/commands.h"
#include "pipeline/parameters.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Pipeline pipeline = {0};
    Error error = {0};
    /* A folder that does not exist, so that only an absolute path could reach a file; and none is tried. */
    bool ok = !memchr(data, '/', size) &&
              pipeline_parse(&pipeline, "nowhere/fuzz.yaml", (const char *)data, size, &error) &&
              parameters_complete(&pipeline, &error) && commands_resolve(&pipeline, &error);
    if (ok) {
        free(commands_as_shell(&pipeline, ANY_SIZE));
        free(commands_as_shell(&pipeline, 100));
    }
    if (ok ? error.status != STATUS_OK : error.status == STATUS_FAULT)
        abort();
    pipeline_free(&pipeline);
    return 0;
}
